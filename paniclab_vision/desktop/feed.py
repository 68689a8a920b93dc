"""Frames from a video file, a still picture, a camera or a stream."""

import threading
import time
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass

import cv2

from paniclab_vision.desktop import links
from paniclab_vision.desktop.cameras import Kind, Source
from paniclab_vision.desktop.capture import open_capture, silence_decoders
from paniclab_vision.desktop.formats import is_photo
from paniclab_vision.desktop.photos import open_picture
from paniclab_vision.desktop.recording import Still, Video
from paniclab_vision.desktop.streaming import Arrival, Stream
from paniclab_vision.language import InputError, Text
from paniclab_vision.storage.profiles import Profile
from paniclab_vision.vision.arrays import Array

_FEWEST_LINES, _FEWEST_FPS = 720, 10
_MEASURED_FRAMES = 45


@dataclass(frozen=True)
class Frame:
    time: float
    image: Array | None
    """None while the camera is away."""


def _open(source: Source, profile: Profile) -> Still | Video | Stream:
    if source.kind is Kind.FILE and is_photo(source.address):
        return Still(open_picture(source.address, reduction=1).image)
    capture, problem = open_capture(source, profile)
    if source.kind is Kind.FILE:
        return Video(source, capture, problem)
    if source.kind is Kind.CAMERA or not links.is_file(source, capture):
        return Stream(source, profile, capture, problem)
    try:
        return Video(source, capture, problem)
    except InputError:
        # Most MP4 files end with their index, and a plain server cannot go back from there.
        copy = links.download(source, problem)
        return Video(copy, open_capture(copy, profile)[0], problem)


class Feed:
    def __init__(self, source: Source, profile: Profile) -> None:
        """Opens the source at once, so that a bad one is an error and not a silent wait."""
        silence_decoders()
        self.source, self._profile = source, profile
        self._reader = _open(source, profile)
        self.size: tuple[int, int] = self._reader.first.shape[1], self._reader.first.shape[0]
        self._arrivals: deque[float] = deque(maxlen=_MEASURED_FRAMES)
        self._closing = threading.Event()

    def frames(self, *, paced: bool = False) -> Generator[Frame, None, None]:
        """Every frame of a file, at its own speed if `paced`.

        Of a camera or a stream, every frame with the time of its capture, as long as the caller
        is less than half a second behind. Beyond that the oldest are dropped.
        """
        frames = (
            self._reader.frames(self._closing, self._note)
            if isinstance(self._reader, Stream)
            else self._play(self._reader, paced)
        )
        try:
            for moment, image in frames:
                if self._profile.mirrored and image is not None:
                    image = cv2.flip(image, 1)
                yield Frame(moment, image)
        finally:
            frames.close()

    def close(self) -> None:
        """End `frames`, from any thread."""
        self._closing.set()

    @property
    def has_end(self) -> bool:
        """Whether this is a file, or a link to one."""
        return not isinstance(self._reader, Stream)

    @property
    def damaged(self) -> bool:
        """Whether a file lost frames or was cut off. Some of that shows only at its end."""
        return self._reader.damaged

    @property
    def fps(self) -> float | None:
        """What really arrives; until that is measured, what a file states."""
        return self._measured_fps() or self._reader.rate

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
        if (fps := self._measured_fps()) and fps < _FEWEST_FPS - 0.5:
            complaints.append(self._too_slow(round(fps)))
        if self.damaged:
            complaints.append(
                Text("The video is damaged or cut off, so rolls may be missed or misread.")
            )
        return complaints

    def _too_slow(self, fps: int) -> Text:
        if self.has_end:
            return Text("The video has only {fps} pictures a second. Record with more.", fps=fps)
        if self.source.kind is Kind.URL:
            return Text(
                "Only {fps} pictures a second arrive. Check the network and the camera's settings.",
                fps=fps,
            )
        return Text(
            "Only {fps} pictures a second arrive. Add light, or try another USB port.", fps=fps
        )

    def _measured_fps(self) -> float | None:
        arrivals = list(self._arrivals)
        span = arrivals[-1] - arrivals[0] if arrivals else 0
        is_enough = span > 0.9 or (span > 0 and len(arrivals) == _MEASURED_FRAMES)
        return (len(arrivals) - 1) / span if is_enough else None

    def _note(self, moment: float, image: Array | None) -> None:
        if image is None:
            self._arrivals.clear()
        else:
            self.size = image.shape[1], image.shape[0]
            self._arrivals.append(moment)

    def _play(self, recording: Still | Video, paced: bool) -> Generator[Arrival, None, None]:
        frames, began = recording.frames(), time.monotonic()
        try:
            for moment, image in frames:
                if self._closing.wait(max(began + moment - time.monotonic(), 0) if paced else 0):
                    return
                # A still picture has no rate, and a gap that damage left is not a low one.
                if recording.rate and not recording.damaged:
                    self._note(moment, image)
                yield moment, image
        finally:
            frames.close()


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
