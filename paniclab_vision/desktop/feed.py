"""Frames from a video file, a camera or a stream."""

import os
import threading
import time
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass

import cv2

from paniclab_vision.desktop.cameras import Kind, Source, backend, find_camera, why_not_open
from paniclab_vision.language import InputError, Text
from paniclab_vision.storage.profiles import Profile
from paniclab_vision.vision.arrays import Array

_FEWEST_LINES, _FEWEST_FPS = 720, 10
_PATIENCE_MS = 4000
_RETRY_SECONDS = 0.5
_SILENCE_SECONDS = 2.0


@dataclass(frozen=True)
class Frame:
    time: float
    image: Array | None
    """None while the camera is away."""


class Feed:
    def __init__(self, source: Source, profile: Profile) -> None:
        """Opens the source at once, so that a bad one is an error and not a silent wait."""
        # The decoders' own complaints would drown ours.
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self.source, self._profile = source, profile
        self._capture, first = self._open()
        self.size: tuple[int, int] = first.shape[1], first.shape[0]
        self._newest = Frame(0, first)
        self._arrivals: deque[float] = deque(maxlen=30)
        self._arrived, self._closing = threading.Condition(), threading.Event()

    def frames(self, *, paced: bool = False) -> Generator[Frame, None, None]:
        """Every frame of a file, at its own speed if `paced`; of a camera, always the newest."""
        frames = self._play(paced) if self.source.kind is Kind.FILE else self._follow()
        try:
            for frame in frames:
                if self._profile.mirrored and frame.image is not None:
                    yield Frame(frame.time, cv2.flip(frame.image, 1))
                else:
                    yield frame
        finally:
            frames.close()

    def close(self) -> None:
        """End `frames`, from any thread."""
        self._closing.set()

    @property
    def fps(self) -> float | None:
        """What really arrives."""
        arrivals = list(self._arrivals)
        span = arrivals[-1] - arrivals[0] if arrivals else 0
        return (len(arrivals) - 1) / span if span > 0.9 else None

    def complaints(self) -> list[Text]:
        complaints, (width, height) = [], self.size
        if min(self.size) < _FEWEST_LINES:
            complaints.append(
                Text(
                    "The picture is only {width} by {height}; the dice need 1280 by 720 or more.",
                    width=width,
                    height=height,
                )
            )
        if (fps := self.fps) and fps < _FEWEST_FPS - 0.5:
            complaints.append(
                Text(
                    "Only {fps} pictures a second arrive. Add light, or try another USB port.",
                    fps=round(fps),
                )
            )
        return complaints

    def _open(self) -> tuple[cv2.VideoCapture, Array]:
        if self.source.kind is Kind.CAMERA:
            camera = find_camera(self.source.address)
            capture, problem = cv2.VideoCapture(camera.number, backend()), why_not_open(camera)
            # In this order: some drivers forget the format when the size is set after it.
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._profile.width)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._profile.height)
            capture.set(cv2.CAP_PROP_FPS, self._profile.fps)
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        elif self.source.kind is Kind.STREAM:
            limits = [
                cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
                _PATIENCE_MS,
                cv2.CAP_PROP_READ_TIMEOUT_MSEC,
                _PATIENCE_MS,
            ]
            capture = cv2.VideoCapture(self.source.address, cv2.CAP_FFMPEG, limits)
            problem = InputError(
                "No video comes from {name}. Check the address, and that the camera is on.",
                name=self.source.name,
            )
        else:
            problem = InputError(
                "{name} is not a video that I can play. Try an MP4 file.", name=self.source.name
            )
            # OpenCV crashes on a name that is not valid UTF-8.
            capture = cv2.VideoCapture(self.source.address.encode(errors="replace").decode())
        got, image = capture.read()
        if not got:
            capture.release()
            raise problem
        return capture, image

    def _play(self, paced: bool) -> Generator[Frame, None, None]:
        frame, began = self._newest, time.monotonic()
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        step = 1 / rate if 0 < rate < 1000 else 1 / 30
        try:
            while not self._closing.wait(
                max(began + frame.time - time.monotonic(), 0) if paced else 0
            ):
                self._arrivals.append(frame.time)
                yield frame
                got, image = self._capture.read()
                if not got:
                    return
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                frame = Frame(stamp if stamp > frame.time else frame.time + step, image)
        finally:
            self._capture.release()

    def _follow(self) -> Generator[Frame, None, None]:
        began, last = time.monotonic(), None
        reader = threading.Thread(target=self._keep_newest, args=(began,), daemon=True)
        reader.start()
        try:
            while not self._closing.is_set():
                with self._arrived:
                    if self._newest is last:
                        self._arrived.wait(_SILENCE_SECONDS)
                    is_new, last = self._newest is not last, self._newest
                yield last if is_new else Frame(time.monotonic() - began, None)
        finally:
            self._closing.set()
            reader.join(_PATIENCE_MS / 1000 + 1)

    def _keep_newest(self, began: float) -> None:
        while not self._closing.is_set():
            got, image = self._capture.read()
            with self._arrived:
                self._newest = Frame(time.monotonic() - began, image if got else None)
                self._arrived.notify()
            if got:
                self.size = image.shape[1], image.shape[0]
                self._arrivals.append(self._newest.time)
            else:
                self._reopen()
        self._capture.release()

    def _reopen(self) -> None:
        self._capture.release()
        self._arrivals.clear()
        while not self._closing.wait(_RETRY_SECONDS):
            try:
                self._capture, _ = self._open()
            except InputError:
                continue
            return


def settled_picture(feed: Feed, seconds: float = 1.5) -> Array:
    """A frame once the exposure has settled; a shorter file's last."""
    image = None
    for frame in (frames := feed.frames()):
        image = image if frame.image is None else frame.image
        if frame.time >= seconds:
            frames.close()
    if image is None:
        raise InputError("The camera has stopped sending pictures. Check its cable.")
    return image
