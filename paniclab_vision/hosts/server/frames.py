"""The frames that a page's camera posts to the server."""

import time
from collections import deque
from collections.abc import Iterator
from io import BytesIO

from PIL.JpegImagePlugin import JpegImageFile

from paniclab_vision.api.routes.exchange import RefusedError
from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.video.threaded_pump import Frame, ThreadedPump
from paniclab_vision.locales import InputError, Text

MOST_FRAME_BYTES = 2_000_000  # Several times a 1080p JPEG.
_MOST_SIDE_PIXELS = 2560
_MOST_FPS = 60
_COUNTED_FRAMES = 2 * _MOST_FPS
_COUNTED_SECONDS = 1.8  # Two seconds, less the network's jitter.


class PostedFrames:
    """A source of frames that requests fill. They wait in the pump as JPEGs."""

    def __init__(self) -> None:
        self._pump = ThreadedPump[bytes]()
        self._arrivals: deque[float] = deque(maxlen=_COUNTED_FRAMES)
        self._is_closed = False

    @property
    def fps(self) -> float | None:
        """The rate at which frames arrive."""
        return self._pump.fps

    def post(self, captured: float, jpeg: bytes, *, after_drops: bool) -> None:
        """Add a frame with the time of its capture, or refuse it."""
        now, size = time.monotonic(), _checked_size(jpeg)
        if len(self._arrivals) == _COUNTED_FRAMES and now - self._arrivals[0] < _COUNTED_SECONDS:
            raise RefusedError(429, Text("Send at most {most} frames a second.", most=_MOST_FPS))
        self._arrivals.append(now)
        if after_drops:
            self._pump.note_loss()
        self._pump.put(captured, jpeg, size)

    def frames(self, *, paced: bool) -> Iterator[Frame]:
        """Yield the frames, decoded, until this is closed."""
        while not self._is_closed:
            if not (queued := self._pump.take()):
                continue
            try:
                picture = open_picture(queued.content, reduction=1) if queued.content else None
            except InputError:
                self._pump.note_loss()
            else:
                yield Frame(queued.time, picture, self._pump.is_behind)

    def complaints(self) -> list[Text]:
        """Return a notice while frames are being lost."""
        return self._pump.notices()

    def close(self) -> None:
        """End `frames`, from any thread."""
        self._is_closed = True


def _checked_size(jpeg: bytes) -> tuple[int, int]:
    """Return a posted JPEG's width and height, or refuse one that is broken or too large."""
    try:
        size = JpegImageFile(BytesIO(jpeg)).size
    except (SyntaxError, OSError, ValueError):
        raise InputError("A frame must be a JPEG picture.") from None
    if max(size) > _MOST_SIDE_PIXELS:
        raise RefusedError(
            413, Text("A frame may be at most {most} pixels wide.", most=_MOST_SIDE_PIXELS)
        )
    return size
