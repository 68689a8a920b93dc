"""The engine's pixel operations, by NumPy alone. Tests hold them to OpenCV's results."""

import numpy as np

from paniclab_vision.vision.arrays import Array

_STEPS = 32
"""Between two pixels. So few keep a warp's sums within 16 bits."""
_PAIR = 0x00FF00FF


class NumpyPixels:
    def halved(self, image: Array) -> Array:
        rows = np.add(image[::2], image[1::2], dtype=np.uint16)
        halved = np.empty((len(rows), rows.shape[1] // 2, rows.shape[2]), np.uint8)
        # NumPy is slow along so short an axis as the channels.
        for channel in range(rows.shape[2]):
            halved[..., channel] = (rows[:, ::2, channel] + rows[:, 1::2, channel] + 2) >> 2
        return halved

    def resized(self, image: Array, scale: float) -> Array:
        height, width, channels = image.shape
        above, below, shares = _between(height, scale)
        rows = image.reshape(height, -1)
        rows = rows[above] * (1 - shares[:, None]) + rows[below] * shares[:, None]
        left, right, shares = _between(width, scale)
        left, right = (
            (at[:, None] * channels + np.arange(channels)).ravel() for at in (left, right)
        )
        shares = np.repeat(shares, channels)
        mixed = rows.take(left, 1) * (1 - shares) + rows.take(right, 1) * shares + 0.5
        return np.asarray(mixed.astype(np.uint8).reshape(len(rows), -1, channels))

    def amplified(self, image: Array, gain: float) -> Array:
        return np.minimum(np.arange(256) * gain + 0.5, 255).astype(np.uint8).take(image)

    def cut(self, image: Array, warps: Array, side: int) -> Array:
        height, width, channels = image.shape
        grid = np.stack([*np.indices((side, side))[::-1], np.ones((side, side))]).reshape(3, -1)
        x, y = (warps @ grid).transpose(1, 0, 2).reshape(2, -1).astype(np.float32)
        flat, crops = image.reshape(-1), np.full((channels, len(x)), 0.5, np.float32)
        for rows, down in _sides(y, height):
            for columns, across in _sides(x, width):
                places, shares = (rows * width + columns) * channels, down * across
                for channel in range(channels):
                    crops[channel] += flat[channel:].take(places) * shares
        return np.ascontiguousarray(crops.T, np.uint8).reshape(len(warps), side, side, channels)

    def warped(self, image: Array, warp: Array, size: tuple[int, int]) -> Array:
        height, width, channels = image.shape
        across, down = (np.arange(count, dtype=np.float32) for count in size)
        (left, right_share), (top, lower_share) = (
            _steps(a * across + (b * down + c)[:, None], count)
            for (a, b, c), count in zip(warp.astype(np.float32), (width, height), strict=True)
        )
        places, right, below = top * width + left, int(width > 1), width * (height > 1)
        # A pixel as one word, in which two channels are blended at a time.
        words = np.ndarray(height * width, "<u4", image.tobytes() + bytes(3), strides=(channels,))
        words, left_share, upper_share = words.copy(), _STEPS - right_share, _STEPS - lower_share
        corners = [(words[start:][places], words[start + right :][places]) for start in (0, below)]
        warped = np.zeros(places.shape, "<u4")
        for shift in (0, 8):
            upper, lower = (
                ((one >> shift & _PAIR) * left_share + (other >> shift & _PAIR) * right_share) >> 3
                & 0x03FF03FF
                for one, other in corners
            )
            warped |= ((upper * upper_share + lower * lower_share + 0x500050) >> 7 & _PAIR) << shift
        return warped.view(np.uint8).reshape(*places.shape, 4)[..., :channels]


def _steps(places: Array, count: int) -> tuple[Array, Array]:
    """The pixel before each place, and how many of `_STEPS` it lies past that one."""
    steps = (np.clip(places, 0, count - 1) * _STEPS + 0.5).astype(np.int32)
    before = np.minimum(steps >> 5, max(count - 2, 0))
    return before, (steps - before * _STEPS).astype(np.uint32)


def _between(count: int, scale: float) -> tuple[Array, Array, Array]:
    """For each new pixel, the two old ones that it lies between, and the second one's share."""
    places = np.clip((np.arange(round(count * scale)) + 0.5) / scale - 0.5, 0, count - 1)
    before = places.astype(np.intp)
    return before, np.minimum(before + 1, count - 1), (places - before).astype(np.float32)


def _sides(places: Array, count: int) -> list[tuple[Array, Array]]:
    """The pixels before and after each place, with their shares: none outside the image."""
    places = np.clip(places, -2, count + 1)
    before = np.floor(places)
    return [
        (np.clip(at, 0, count - 1).astype(np.intp), share * ((at >= 0) & (at < count)))
        for at, share in ((before, 1 - places + before), (before + 1, places - before))
    ]
