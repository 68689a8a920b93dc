"""A static host, a browser and a pretend webcam, for the tests and the benchmark."""

import os
import shutil
import subprocess
import threading
import time
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
from playwright.sync_api import Browser, Page, Playwright

from paniclab_vision.vision.imaging.arrays import Array

_LOADING = 15
"""In seconds."""
_ALONE = (
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--remote-debugging-port=0",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


class _Quiet(SimpleHTTPRequestHandler):
    sent: list[Path]

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.sent.append(Path(getattr(source, "name", "")))
        with suppress(ConnectionError):
            super().copyfile(source, outputfile)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def static_host(folder: Path, sent: list[Path] | None = None) -> Iterator[str]:
    """Each file that it serves is added to `sent`."""
    handler = type("Handler", (_Quiet,), {"sent": [] if sent is None else sent})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _executable() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("PANICLAB_BROWSER") or next(filter(None, map(shutil.which, names)), None)


def _flags(camera: Path | None) -> list[str]:
    flags = ["--disable-quic", "--use-fake-device-for-media-stream"]
    if camera:
        flags += ["--use-fake-ui-for-media-stream", f"--use-file-for-fake-video-capture={camera}"]
    return flags


def chromium(playwright: Playwright, camera: Path | None = None) -> Browser:
    return playwright.chromium.launch(executable_path=_executable(), args=_flags(camera))


@contextmanager
def loaded_alone(playwright: Playwright, url: str, camera: Path | None = None) -> Iterator[Page]:
    """Joined only once loaded: a driver keeps copies of what a page fetches in its memory."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        program = _executable() or playwright.chromium.executable_path
        command = [program, *_ALONE, *_flags(camera), f"--user-data-dir={profile}", url]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                time.sleep(_LOADING)
                port = (Path(profile) / "DevToolsActivePort").read_text("ascii").split()[0]
                browser = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
                yield browser.contexts[0].pages[0]
            finally:
                process.terminate()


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
