"""A feed: the frames of a video file, a still picture, a camera or a stream."""

import threading
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

import cv2

from paniclab_vision.hosts.desktop.photos import is_photo, open_picture
from paniclab_vision.hosts.desktop.video import macos
from paniclab_vision.hosts.desktop.video.cameras import Kind, Source
from paniclab_vision.hosts.desktop.video.capture import captured, open_capture
from paniclab_vision.hosts.desktop.video.still import Still
from paniclab_vision.hosts.desktop.video.streaming import Stream
from paniclab_vision.hosts.desktop.video.threaded_pump import Frame
from paniclab_vision.locales import InputError, Text
from paniclab_vision.session.pump import FrameRate
from paniclab_vision.store.disk.profiles import CameraProfile
from paniclab_vision.vision.imaging.arrays import Array

if TYPE_CHECKING:
    from paniclab_vision.hosts.desktop.video.recording import Video

__all__ = ["Feed", "Frame", "settled_picture"]

_FEWEST_LINES = 720  # With fewer, a die's face is too small to read.
_LEAST_FPS = 9.5  # Ten frames a second, less the jitter in measuring them.
_EXPOSURE_SECONDS = 1.5  # A webcam's first frames are dark.


def _open_source(source: Source, profile: CameraProfile) -> "Still | Video | Stream":
    if source.kind is Kind.CAMERA:
        capture, problem = open_capture(source, profile)
        return Stream(
            captured(capture), lambda: captured(open_capture(source, profile)[0]), problem
        )
    if source.kind is Kind.FILE and is_photo(source.address):
        return Still(open_picture(source.address, reduction=1))
    # FFmpeg is loaded only when it is needed.
    with macos.without_loader_warnings():
        from paniclab_vision.hosts.desktop.video.containers import open_link, open_video
    return open_video(source) if source.kind is Kind.FILE else open_link(source)


class Feed:
    """An open source of frames. A bad source is an error at once, and not a silent wait."""

    def __init__(self, source: Source, profile: CameraProfile) -> None:
        self.source, self._profile = source, profile
        self._reader = _open_source(source, profile)
        self.size = self._reader.first.size
        self._played_rate = FrameRate()
        self._closing = threading.Event()

    def frames(self, *, paced: bool = False) -> Generator[Frame, None, None]:
        """Yield a live source's frames through the pump, or every frame of a file.

        A file plays at its own speed if `paced`, and otherwise as fast as it is taken.
        """
        if isinstance(self._reader, Stream):
            frames = self._reader.frames(self._closing)
        else:
            frames = self._play(self._reader, paced)
        with closing(frames):
            for frame in frames:
                self.size = frame.picture.size if frame.picture else self.size
                yield _mirrored(frame) if self._profile.mirrored else frame

    def pause(self, is_paused: bool) -> None:
        """Let go of a live source, so that another program can open it; or take it again."""
        if isinstance(self._reader, Stream):
            self._reader.is_paused = is_paused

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
        """The rate that really arrives; until that is measured, the one that a file states."""
        return self._measured_fps() or self._reader.rate

    def complaints(self) -> list[Text]:
        """Return what is wrong with the source so far, for the players."""
        complaints = []
        if min(self.size) < _FEWEST_LINES:
            complaints.append(
                Text(
                    "The picture is only {width} by {height}; the dice need 1280 by 720 or more.",
                    width=self.size[0],
                    height=self.size[1],
                )
            )
        if (fps := self._measured_fps()) and fps < _LEAST_FPS:
            complaints.append(self._low_frame_rate_text(round(fps)))
        if self.damaged:
            complaints.append(
                Text("The video is damaged or cut off, so rolls may be missed or misread.")
            )
        if isinstance(self._reader, Stream):
            complaints += self._reader.pump.notices()
        return complaints

    def _low_frame_rate_text(self, fps: int) -> Text:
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
        return self._reader.pump.fps if isinstance(self._reader, Stream) else self._played_rate.fps

    def _play(self, recording: "Still | Video", paced: bool) -> Generator[Frame, None, None]:
        """Yield a file's frames, at its own speed if `paced`, and measure their rate."""
        began = None
        with closing(recording.frames()) as frames:
            for moment, picture in frames:
                began = began or time.monotonic() - moment
                if self._closing.wait(max(began + moment - time.monotonic(), 0) if paced else 0):
                    return
                # A still picture has no rate, and a gap that damage left is not a low one.
                if recording.rate and not recording.damaged:
                    self._played_rate.note(moment)
                yield Frame(moment, picture)


def _mirrored(frame: Frame) -> Frame:
    if frame.picture is None:
        return frame
    flipped = open_picture(cv2.flip(frame.picture.image, 1))
    return replace(frame, picture=replace(frame.picture, pyramid=flipped.pyramid))


def settled_picture(feed: Feed) -> Array:
    """Return a frame from after the exposure has settled, or a shorter file's last."""
    picture = None
    for frame in (frames := feed.frames()):
        if frame.picture and not frame.picture.is_damaged:
            picture = frame.picture
        if frame.time >= _EXPOSURE_SECONDS or frame.picture is None:
            frames.close()
    if picture is None:
        raise InputError("The camera has stopped sending pictures. Check its cable.")
    return picture.image
