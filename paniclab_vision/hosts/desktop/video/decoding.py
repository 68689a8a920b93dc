"""Decode a video file or a network stream, with its true times and its damage."""

import logging
import re
from collections.abc import Generator
from contextlib import suppress
from math import inf
from typing import IO, Any

import av
import av.logging
import cv2
from av.video.frame import PictureType

from paniclab_vision.hosts.desktop.video.frame_pyramid import FramePyramid
from paniclab_vision.vision.imaging.picture import Picture, check_pixels

PATIENCE_SECONDS = 4  # A source that is silent for longer has gone.
REORDERED_SECONDS = 2.0  # Damage puts a few frames out of order. Further back, the clock restarted.
_SLACK_SECONDS = 0.25  # How far short of its stated length a sound video may end.
_OPTIONS = {"rtsp_flags": "prefer_tcp", "analyzeduration": "1000000"}
_STRICT_VERSIONS = ("15.", "16.", "17.", "18.")  # macOS 13 gets PyAV 15, and Python 3.11 gets 18.
_ANY_METADATA: dict[str, Any] = (
    {"metadata_errors": "replace"} if av.__version__.startswith(_STRICT_VERSIONS) else {}
)
"""Those refuse a title that is not UTF-8. PyAV 19 has no such option."""
_MOST_B_FRAMES = 17  # H.264 allows no more in a row.
# H.264 and HEVC escape every run of zeros, yet their decoders take a zeroed block in silence.
_HOLE = re.compile(rb"\0{12}[^\0\1]")
_TRANSPORT_PACKET_BYTES = (188, 192, 204)

av.logging.set_level(av.logging.ERROR)
logging.getLogger("libav").setLevel(logging.CRITICAL + 1)  # Its complaints would drown ours.


class Decoder:
    """The pictures of one video. It raises `av.FFmpegError` for what it cannot open."""

    def __init__(self, address: str | IO[bytes]) -> None:
        self._container = container = av.open(
            address, "r", options=_OPTIONS, timeout=PATIENCE_SECONDS, **_ANY_METADATA
        )
        cv2.setNumThreads(1)  # A frame's steps are too short to repay waking more.
        self._video = container.streams.best("video")
        self.rate = float(self._video.guessed_rate or 0) or None if self._video else None
        self.seconds = (container.duration or 0) / av.time_base
        self.has_end = (container.size or 0) > 0 and self.seconds > _SLACK_SECONDS
        self._faults, self.is_damaged = 0, False
        """Whether it lost frames or was cut off. The latter shows only at its end."""

    def close(self) -> None:
        """Let go of the file or the stream."""
        self._container.close()

    def pictures(self) -> Generator[tuple[float | None, Picture], None, None]:
        """Yield each with its time. Damage may smear all that follows, up to a sound key frame."""
        container, spoilt_at, stamp = self._container, None, -inf
        # Only a broadcast's clock starts anywhere.
        is_broadcast = av.format.Flags.ts_discont in av.format.Flags(container.format.flags)
        start = (container.start_time or 0) / av.time_base if is_broadcast else 0
        group: list[av.VideoFrame] = []
        try:
            for time, frames, is_sound in self._decoded():
                if time < stamp - REORDERED_SECONDS:
                    stamp, spoilt_at = time, None if spoilt_at is None else time
                stamp = max(stamp, time)
                if not is_sound or any(frame.is_corrupt for frame in frames):
                    spoilt_at, self.is_damaged = stamp, True
                    self._faults += 1
                for frame in frames:
                    group.append(frame)
                    # A B-frame is made from a later frame, whose damage is not yet known.
                    if frame.pict_type == PictureType.B and len(group) < _MOST_B_FRAMES:
                        continue
                    for each in group:
                        shown = stamp if each.time is None else each.time
                        if each.key_frame and spoilt_at is not None and shown > spoilt_at:
                            spoilt_at = None
                        # A fault shows only when its own frame does, which may be a few later.
                        self._faults += spoilt_at is not None and shown <= spoilt_at
                        picture = self._wrap_frame_as_picture(
                            each, is_damaged=spoilt_at is not None
                        )
                        yield None if each.time is None else each.time - start, picture
                    group = []
            for each in group:  # A trimmed or cut-off file can end in B-frames.
                picture = self._wrap_frame_as_picture(each, is_damaged=spoilt_at is not None)
                yield None if each.time is None else each.time - start, picture
        finally:
            self.close()

    def _decoded(self) -> Generator[tuple[float, list[av.VideoFrame], bool], None, None]:
        """For each packet its time, the frames that it frees, and whether it was sound."""
        container, video, time, end = self._container, self._video, 0.0, 0.0
        if not isinstance(video, av.VideoStream) or not video.codec_context:
            return
        codec = video.codec_context
        codec.thread_count = 1
        if codec.name == "hevc":  # It marks no frame as corrupt.
            codec.options = {"err_detect": "explode"}
        packets, has_lost = container.demux(), False
        while True:
            with av.logging.Capture() as complaints:
                try:
                    packet = next(packets, None)
                except av.FFmpegError:
                    self.is_damaged = True
                    break
            if packet is None:
                break
            has_lost |= any(name == container.format.name for _, name, _ in complaints)
            if packet.pts is not None and packet.time_base:
                time = float(packet.pts * packet.time_base)
                end = max(end, time + float((packet.duration or 0) * packet.time_base))
            if packet.stream is not video or not packet.size:
                continue
            is_holed = codec.name in ("h264", "hevc") and _HOLE.search(bytes(packet))
            try:
                yield time, codec.decode(packet), not (has_lost or is_holed or packet.is_corrupt)
            except av.FFmpegError:
                yield time, [], False
            has_lost = False
        with suppress(av.FFmpegError):  # The decoder holds a few frames back, to reorder them.
            flush = av.Packet()
            flush.time_base = video.time_base
            yield time, codec.decode(flush), not has_lost
        # An AVI file counts its frames, and a transport stream its packets' bytes.
        kind, size = container.format.name, container.size or 0
        slack = 1 / (self.rate or 1) + _SLACK_SECONDS * (kind != "avi")
        is_torn = (
            kind == "mpegts" and size > 0 and all(size % each for each in _TRANSPORT_PACKET_BYTES)
        )
        self.is_damaged |= is_torn or end + slack < self.seconds

    def _wrap_frame_as_picture(self, frame: av.VideoFrame, *, is_damaged: bool) -> Picture:
        check_pixels(frame.width * frame.height)
        pyramid = FramePyramid(frame, self._video and self._video.codec_context)
        return Picture(pyramid, pyramid.size, is_damaged=is_damaged, faults=self._faults)
