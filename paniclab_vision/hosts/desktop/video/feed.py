"""Frames from a video file, a still picture, a camera or a stream."""

import shutil
import threading
import time
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, replace
from http.client import HTTPException
from tempfile import TemporaryFile
from typing import IO
from urllib.request import urlopen

import av
import cv2

from paniclab_vision.hosts.desktop.photos import is_photo, open_picture
from paniclab_vision.hosts.desktop.video.cameras import Kind, Source
from paniclab_vision.hosts.desktop.video.capture import Stamped, captured, open_capture
from paniclab_vision.hosts.desktop.video.decoding import PATIENCE_SECONDS, Decoder
from paniclab_vision.hosts.desktop.video.recording import Still, Video
from paniclab_vision.hosts.desktop.video.streaming import Arrival, Stream
from paniclab_vision.locales import InputError, Text
from paniclab_vision.store.disk.profiles import Profile
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.picture import Picture

_FEWEST_LINES, _FEWEST_FPS = 720, 10
_MEASURED_FRAMES = 45
_STAMPED_STREAMS = ("rtsp", "rtmp", "srt")
"""FFmpeg invents the stamps of MJPEG over HTTP."""


@dataclass(frozen=True)
class Frame:
    time: float
    picture: Picture | None
    """None while the camera is away."""

    @property
    def image(self) -> Array | None:
        return self.picture.image if self.picture else None


def _decoder(address: str | IO[bytes], problem: InputError) -> Decoder:
    try:
        return Decoder(address)
    except (av.FFmpegError, UnicodeError):
        raise problem from None


def _open_file(source: Source) -> Still | Video:
    if is_photo(source.address):
        return Still(open_picture(source.address, reduction=1))
    with open(source.address, "rb") as stream:
        is_mp4 = stream.read(8).endswith(b"ftyp")
    problem = (
        InputError(
            "{name} is cut off, and none of it can be played. Copy it again.", name=source.name
        )
        if is_mp4
        else InputError("{name} is not a video that I can play. Try an MP4 file.", name=source.name)
    )
    return Video(_decoder(f"file:{source.address}", problem), problem)


def _open_link(source: Source) -> Video | Stream:
    problem = InputError(
        "No video comes from {name}. Check the address, and that the camera is on.",
        name=source.name,
    )

    def streamed(decoder: Decoder) -> Stamped:
        has_stamps = source.address.lower().startswith(_STAMPED_STREAMS)
        for stamp, picture in decoder.pictures():
            yield stamp if has_stamps else None, picture

    def connect() -> Decoder:
        return _decoder(source.address, problem)

    if not (decoder := connect()).has_end:
        return Stream(streamed(decoder), lambda: streamed(connect()), problem)
    with suppress(InputError):
        return Video(decoder, problem)
    # Most MP4 files end with their index, and a plain server cannot go back from there.
    copy = TemporaryFile()  # noqa: SIM115
    try:
        with urlopen(source.address, timeout=PATIENCE_SECONDS) as answer:
            shutil.copyfileobj(answer, copy)
    except (OSError, ValueError, HTTPException):
        raise problem from None
    copy.seek(0)
    return Video(_decoder(copy, problem), problem)


def _open(source: Source, profile: Profile) -> Still | Video | Stream:
    if source.kind is not Kind.CAMERA:
        return _open_file(source) if source.kind is Kind.FILE else _open_link(source)
    capture, problem = open_capture(source, profile)
    return Stream(captured(capture), lambda: captured(open_capture(source, profile)[0]), problem)


class Feed:
    def __init__(self, source: Source, profile: Profile) -> None:
        """Opens the source at once, so that a bad one is an error and not a silent wait."""
        self.source, self._profile = source, profile
        self._reader = _open(source, profile)
        self.size = self._reader.first.size
        self._arrivals: deque[float] = deque(maxlen=_MEASURED_FRAMES)
        self._closing = threading.Event()

    def frames(self, *, paced: bool = False) -> Generator[Frame, None, None]:
        """Every frame of a file, at its own speed if `paced`.

        Of a camera or a stream, every frame with the time of its capture, as long as those that
        wait fit in the backlog. Beyond that the oldest are dropped.
        """
        frames = (
            self._reader.frames(self._closing, self._note)
            if isinstance(self._reader, Stream)
            else self._play(self._reader, paced)
        )
        try:
            for moment, picture in frames:
                if self._profile.mirrored and picture:
                    flipped = open_picture(cv2.flip(picture.image, 1))
                    picture = replace(picture, pyramid=flipped.pyramid)
                yield Frame(moment, picture)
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

    def _note(self, moment: float, picture: Picture | None) -> None:
        if picture is None:
            self._arrivals.clear()
        else:
            self.size = picture.size
            self._arrivals.append(moment)

    def _play(self, recording: Still | Video, paced: bool) -> Generator[Arrival, None, None]:
        frames, began = recording.frames(), None
        try:
            for moment, picture in frames:
                began = began or time.monotonic() - moment
                if self._closing.wait(max(began + moment - time.monotonic(), 0) if paced else 0):
                    return
                # A still picture has no rate, and a gap that damage left is not a low one.
                if recording.rate and not recording.damaged:
                    self._note(moment, picture)
                yield moment, picture
        finally:
            frames.close()


def settled_picture(feed: Feed, seconds: float = 1.5) -> Array:
    """A frame once the exposure has settled; a shorter file's last."""
    picture = None
    for frame in (frames := feed.frames()):
        if frame.picture and not frame.picture.is_damaged:
            picture = frame.picture
        if frame.time >= seconds:
            frames.close()
    if picture is None:
        raise InputError("The camera has stopped sending pictures. Check its cable.")
    return picture.image
