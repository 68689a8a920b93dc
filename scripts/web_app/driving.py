"""A static host, a browser and a pretend webcam, for the tests and the benchmark."""

import os
import shutil
import threading
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import cv2
from playwright.sync_api import Browser, Page, Playwright

from paniclab_vision.vision.arrays import Array


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def static_host(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def chromium(playwright: Playwright, camera: Path | None = None) -> Browser:
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("PANICLAB_BROWSER") or next(filter(None, map(shutil.which, names)), None)
    flags = ["--disable-quic", "--use-fake-device-for-media-stream"]
    if camera:
        flags += ["--use-fake-ui-for-media-stream", f"--use-file-for-fake-video-capture={camera}"]
    return playwright.chromium.launch(executable_path=path, args=flags)


def write_webcam(path: Path, frames: Iterable[Array], fps: float) -> Path:
    """As Y4M, which Chromium plays round and round as a camera."""
    with path.open("wb") as stream:
        for frame in frames:
            if not stream.tell():
                size = f"W{frame.shape[1]} H{len(frame)}"
                stream.write(f"YUV4MPEG2 {size} F{round(fps)}:1 Ip A1:1 C420jpeg\n".encode())
            stream.write(b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())
    return path.resolve()


def judged_in(page: Page, photo: Path) -> Any:
    return page.evaluate(
        "text => paniclab.judge(new Blob([Uint8Array.from(atob(text), one => one.charCodeAt())]))",
        b64encode(photo.read_bytes()).decode(),
    )
