"""Take in request bodies with bounded memory."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from io import BytesIO
from tempfile import SpooledTemporaryFile

from starlette.requests import ClientDisconnect, Request

from paniclab_vision.api.routes.exchange import RefusedError
from paniclab_vision.api.views.setup import MOST_PHOTO_BYTES
from paniclab_vision.locales import Text

_MOST_UPLOADS = 32  # Each may fill 100 MB of the disk.
_IN_MEMORY_BYTES = 1_000_000  # A larger photo waits in a temporary file.
_UPLOAD_SECONDS = 120  # Enough for the largest photo on poor Wi-Fi.


def _check_length(request: Request, most: int, too_large: Text) -> None:
    if int(request.headers.get("content-length", 0)) > most:
        raise RefusedError(413, too_large)


async def _copy_body_within_limits(
    request: Request, write: Callable[[bytes], int], most: int, too_large: Text
) -> None:
    size = 0
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            async for chunk in request.stream():
                if (size := size + len(chunk)) > most:
                    raise RefusedError(413, too_large)
                write(chunk)
    except (TimeoutError, ClientDisconnect):
        raise RefusedError(408, Text("The upload stopped before its end. Try again.")) from None
    except OSError:
        raise RefusedError(507, Text("The computer's disk is full.")) from None


async def small_body(request: Request, most: int) -> bytes:
    """Read a body into memory, or refuse one of more than `most` bytes."""
    _check_length(request, most, too_large := Text("The request is too large."))
    await _copy_body_within_limits(request, (body := BytesIO()).write, most, too_large)
    return body.getvalue()


class Uploads:
    """The photos that are arriving. Each waits on the disk, so a slow sender holds up nobody."""

    def __init__(self) -> None:
        self._count = 0

    @asynccontextmanager
    async def photo(self, request: Request) -> AsyncIterator[Callable[[], bytes]]:
        """Receive a whole photo, and yield the function that reads it."""
        too_large = Text(
            "The photo is larger than {most} MB. Send a smaller copy.",
            most=MOST_PHOTO_BYTES // 10**6,
        )
        _check_length(request, MOST_PHOTO_BYTES, too_large)
        if self._count >= _MOST_UPLOADS:
            raise RefusedError(429, Text("Too many photos at once. Try again in a moment."))
        self._count += 1
        try:
            with SpooledTemporaryFile(_IN_MEMORY_BYTES) as spool:
                await _copy_body_within_limits(request, spool.write, MOST_PHOTO_BYTES, too_large)
                spool.seek(0)
                yield spool.read
        finally:
            self._count -= 1
