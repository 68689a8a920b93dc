"""A decoded frame at each size that the engine asks for, upright and in ordinary colours."""

from functools import cache
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.crops import Pyramid

# FFmpeg's numbers for colour spaces, curves and ranges.
_BT709 = 1
_BT601 = 5
_BT2020 = 9
_PQ = 16
_FULL_RANGE = 2

_BYTE_BITS = 8
_DEPTHS_BITS = {"yuv420p": 8, "yuvj420p": 8, "yuv420p10le": 10}  # The formats that are halved here.
_LUMA_SHARES = {_BT709: (0.2126, 0.0722), _BT601: (0.299, 0.114), _BT2020: (0.2627, 0.0593)}
_SCALING: dict[str, Any] = (
    {"dst_colorspace": "ITU601"} if av.__version__.startswith(("15.", "16.")) else {"threads": 1}
)
"""PyAV's scaler would ignore a frame's colour space before version 17, and start threads after."""
_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
_FROM_BT2020 = np.array([(1.119, -0.101, -0.018), (-0.008, 1.133, -0.125), (-0.073, -0.588, 1.661)])
# From HDR's curve (SMPTE 2084) to an ordinary screen's, on which paper is about 230 nits.
_PQ_ROOTS = np.linspace(0, 1, 256) ** (1 / 78.84)
_NITS = 1e4 * (np.maximum(_PQ_ROOTS - 0.8359, 0) / (18.8516 - 18.6875 * _PQ_ROOTS)) ** (1 / 0.1593)
_FROM_PQ = (255 * np.tanh(_NITS / 230) ** (1 / 2.4)).astype(np.uint8)


class FramePyramid(Pyramid):
    """Makes each size straight from the decoder's planes, and only when it is asked for.

    Attributes:
        size: The upright frame's width and height.
    """

    def __init__(self, frame: av.VideoFrame, codec: Any) -> None:
        self.pixels, self._frame = OPENCV, frame
        # Before PyAV 17, only the codec tells these.
        self._is_pq = codec.color_trc == _PQ
        self._is_bt2020 = codec.color_primaries == _BT2020
        self._made: dict[int, Array] = {}
        self._planes: dict[int, list[Array]] = {}
        is_sideways = frame.rotation % 360 in _TURNS and frame.rotation % 180
        self.size = (frame.height, frame.width) if is_sideways else (frame.width, frame.height)

    def level(self, index: int) -> Array:
        """Return the frame as BGR, halved so many times."""
        if index not in self._made:
            frame, image = self._frame, self._bgr_at_level(index)
            # FFmpeg's own tone mapping takes longer than three frames last.
            if self._is_pq:
                image = cv2.LUT(image, _FROM_PQ)
            if self._is_bt2020:
                image = cv2.transform(image, _FROM_BT2020)
            turn = _TURNS.get(frame.rotation % 360)
            self._made[index] = image if turn is None else cv2.rotate(image, turn)
        return self._made[index]

    def _bgr_at_level(self, index: int) -> Array:
        frame = self._frame
        width, height = (max(side >> index, 1) for side in (frame.width, frame.height))
        if not index or 1 in (width, height) or frame.format.name not in _DEPTHS_BITS:
            scaler = VideoReformatter()
            made = scaler.reformat(
                frame,
                width,
                height,
                "bgr24",
                interpolation="AREA",
                src_color_range=frame.color_range,
                **_SCALING,
            )
            return np.ascontiguousarray(made.to_ndarray())
        is_full_range = frame.color_range == _FULL_RANGE or frame.format.name == "yuvj420p"
        depth = _DEPTHS_BITS[frame.format.name]
        matrix = _to_bgr(frame.colorspace, is_full_range=is_full_range, depth=depth)
        return cv2.convertScaleAbs(
            cv2.transform(cv2.merge(self._yuv_planes_at_level(index)), matrix)
        )

    def _yuv_planes_at_level(self, index: int) -> list[Array]:
        """Y, U and V at one size. This is three times as fast as FFmpeg's scaler."""
        if index not in self._planes:
            if index > 1:
                planes = [_halve(plane) for plane in self._yuv_planes_at_level(index - 1)]
            else:
                luma, *colors = map(self._array_of, self._frame.planes)
                luma = _halve(luma)
                planes = [luma, *(each[: luma.shape[0], : luma.shape[1]] for each in colors)]
            self._planes[index] = planes
        return self._planes[index]

    def _array_of(self, plane: av.video.plane.VideoPlane) -> Array:
        kind = np.uint16 if _DEPTHS_BITS[self._frame.format.name] > _BYTE_BITS else np.uint8
        rows = np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1)
        return rows[:, : plane.width]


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
    return np.column_stack([matrix / 2 ** (depth - _BYTE_BITS), -matrix @ (black, 128, 128)])
