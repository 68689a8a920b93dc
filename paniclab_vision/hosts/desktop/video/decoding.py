"""Decode a video file or a network stream, with its true times and its damage."""

import logging
import re
from collections.abc import Generator
from contextlib import suppress
from functools import cache
from math import inf
from typing import IO, Any

import av
import av.logging
import cv2
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import VideoReformatter

from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.crops import Pyramid
from paniclab_vision.vision.imaging.picture import Picture, check_pixels

PATIENCE_SECONDS = 4
REORDERED_SECONDS = 2.0
"""After damage the decoder gives a few frames out of order. Further back, the clock restarted."""
_SLACK_SECONDS = 0.25
"""How far short of its stated length a sound video may end."""
_OPTIONS = {"rtsp_flags": "prefer_tcp", "analyzeduration": "1000000"}
_ANY_METADATA: dict[str, Any] = (
    {"metadata_errors": "replace"} if av.__version__.startswith(("17.", "18.")) else {}
)
"""Python 3.11 gets PyAV 18, which refuses a title that is not UTF-8. PyAV 19 has no such option."""
_MOST_B_FRAMES = 17
_HOLE = re.compile(rb"\0{12}[^\0\1]")
"""H.264 and HEVC escape every run of zeros, yet their decoders take a zeroed block in silence."""
_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
_BT709, _BT601, _BT2020, _PQ, _FULL_RANGE = 1, 5, 9, 16, 2
_LUMA_SHARES = {_BT709: (0.2126, 0.0722), _BT601: (0.299, 0.114), _BT2020: (0.2627, 0.0593)}
_DEPTHS = {"yuv420p": 8, "yuvj420p": 8, "yuv420p10le": 10}
_FROM_BT2020 = np.array([(1.119, -0.101, -0.018), (-0.008, 1.133, -0.125), (-0.073, -0.588, 1.661)])
_PQ_ROOTS = np.linspace(0, 1, 256) ** (1 / 78.84)
_NITS = 1e4 * (np.maximum(_PQ_ROOTS - 0.8359, 0) / (18.8516 - 18.6875 * _PQ_ROOTS)) ** (1 / 0.1593)
_FROM_PQ = (255 * np.tanh(_NITS / 230) ** (1 / 2.4)).astype(np.uint8)

av.logging.set_level(av.logging.ERROR)
logging.getLogger("libav").setLevel(logging.CRITICAL + 1)  # Its complaints would drown ours.


def _halve(plane: Array) -> Array:
    return OPENCV.halved(plane[: plane.shape[0] & ~1, : plane.shape[1] & ~1])


@cache
def _to_bgr(colorspace: int, *, is_full_range: bool, depth: int) -> Array:
    """The affine map from Y, U and V."""
    red, blue = _LUMA_SHARES.get(colorspace, _LUMA_SHARES[_BT601])
    luma = np.array([blue, 1 - red - blue, red])
    chroma = (np.eye(3)[[0, 2]] - luma) / (2 - 2 * luma[[0, 2], None])
    black, spans = (0, (255, 255, 255)) if is_full_range else (16, (219, 224, 224))
    matrix = np.linalg.inv(np.vstack([luma, chroma])) * 255 / np.array(spans)
    return np.column_stack([matrix / 2 ** (depth - 8), -matrix @ (black, 128, 128)])


class _Levels(Pyramid):
    """Each size is made straight from the decoder's planes, and only when it is asked for."""

    def __init__(self, frame: av.VideoFrame) -> None:
        self.pixels, self._frame = OPENCV, frame
        self._made: dict[int, Array] = {}
        self._planes: dict[int, list[Array]] = {}

    def _halved(self, index: int) -> list[Array]:
        """Y, U and V at one size. This is three times as fast as FFmpeg's scaler."""
        if index not in self._planes:
            if index > 1:
                planes = [_halve(plane) for plane in self._halved(index - 1)]
            else:
                kind = np.uint16 if _DEPTHS[self._frame.format.name] > 8 else np.uint8
                luma, *colors = (
                    np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1)[
                        :, : plane.width
                    ]
                    for plane in self._frame.planes
                )
                luma = _halve(luma)
                planes = [luma, *(each[: luma.shape[0], : luma.shape[1]] for each in colors)]
            self._planes[index] = planes
        return self._planes[index]

    def _converted(self, index: int) -> Array:
        frame = self._frame
        width, height = (max(side >> index, 1) for side in (frame.width, frame.height))
        if not index or min(width, height) < 2 or frame.format.name not in _DEPTHS:
            scaler = VideoReformatter()
            made = scaler.reformat(frame, width, height, "bgr24", interpolation="AREA", threads=1)
            return np.ascontiguousarray(made.to_ndarray())
        is_full_range = frame.color_range == _FULL_RANGE or frame.format.name == "yuvj420p"
        matrix = _to_bgr(
            frame.colorspace, is_full_range=is_full_range, depth=_DEPTHS[frame.format.name]
        )
        return cv2.convertScaleAbs(cv2.transform(cv2.merge(self._halved(index)), matrix))

    def level(self, index: int) -> Array:
        if index not in self._made:
            frame, image = self._frame, self._converted(index)
            # FFmpeg's own tone mapping takes longer than three frames last.
            if frame.color_trc == _PQ:
                image = cv2.LUT(image, _FROM_PQ)
            if frame.color_primaries == _BT2020:
                image = cv2.transform(image, _FROM_BT2020)
            turn = _TURNS.get(frame.rotation % 360)
            self._made[index] = image if turn is None else cv2.rotate(image, turn)
        return self._made[index]


class Decoder:
    """Raises `av.FFmpegError` for what it cannot open."""

    def __init__(self, address: str | IO[bytes]) -> None:
        self._container = container = av.open(
            address, "r", options=_OPTIONS, timeout=PATIENCE_SECONDS, **_ANY_METADATA
        )
        cv2.setNumThreads(1)  # A frame's steps are too short to repay waking more.
        self._video = container.streams.best("video")
        self.rate = float(self._video.guessed_rate or 0) or None if self._video else None
        self.seconds = (container.duration or 0) / av.time_base
        self.has_end = (container.size or 0) > 0 and self.seconds > _SLACK_SECONDS
        self.is_damaged = False
        """Whether it lost frames or was cut off. The latter shows only at its end."""

    def close(self) -> None:
        self._container.close()

    def pictures(self) -> Generator[tuple[float | None, Picture], None, None]:
        """Each with its time stamp. Damage smears all that follows, up to a sound key frame."""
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
                for frame in frames:
                    group.append(frame)
                    # A B-frame is made from a later frame, whose damage is not yet known.
                    if frame.pict_type == PictureType.B and len(group) < _MOST_B_FRAMES:
                        continue
                    for each in group:
                        shown = stamp if each.time is None else each.time
                        if each.key_frame and spoilt_at is not None and shown > spoilt_at:
                            spoilt_at = None
                        picture = self._picture(each, is_damaged=spoilt_at is not None)
                        yield None if each.time is None else each.time - start, picture
                    group = []
            for each in group:  # A trimmed or cut-off file can end in B-frames.
                picture = self._picture(each, is_damaged=spoilt_at is not None)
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
        is_torn = kind == "mpegts" and size > 0 and all(size % each for each in (188, 192, 204))
        self.is_damaged |= is_torn or end + slack < self.seconds

    def _picture(self, frame: av.VideoFrame, *, is_damaged: bool) -> Picture:
        check_pixels(frame.width * frame.height)
        size = (
            (frame.height, frame.width)
            if frame.rotation % 180 == 90
            else (frame.width, frame.height)
        )
        return Picture(_Levels(frame), size, is_damaged=is_damaged)
