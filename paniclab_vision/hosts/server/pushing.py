"""Push the table and its picture to the screens. A slow screen skips to the newest."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.responses import StreamingResponse

from paniclab_vision.api.routes.exchange import Reply
from paniclab_vision.api.routes.taps import view
from paniclab_vision.hosts.desktop.session_thread import SessionThread
from paniclab_vision.locales import Language

_OTHER_PROGRAMS, _STILL_THERE = 0.5, 10
"""Seconds between looks at the stored match, and between signs of life."""
_FRAME_WAIT = 0.04


class _Bell:
    def __init__(self) -> None:
        self._loop, self.next = asyncio.get_running_loop(), asyncio.Event()

    def ring(self) -> None:
        """From any thread."""
        with suppress(RuntimeError):  # The program is ending.
            self._loop.call_soon_threadsafe(self._ring)

    def _ring(self) -> None:
        rung, self.next = self.next, asyncio.Event()
        rung.set()


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)


class Pusher:
    """Make it inside the server's event loop."""

    def __init__(self, table: SessionThread) -> None:
        self._table, self._changed, self._filmed = table, _Bell(), _Bell()
        table.on_change, table.on_picture = self._changed.ring, self._film
        self._newest = b""

    def _film(self, jpeg: bytes) -> None:
        self._newest = jpeg
        self._filmed.ring()

    def views(self, lang: Language) -> StreamingResponse:
        def body() -> bytes:
            return Reply.of(view(self._table.keeper, lang)).body

        async def events() -> AsyncIterator[bytes]:
            yield b"retry: 1000\n\n"
            sent, idle = b"", 0.0
            while True:
                change = self._changed.next
                if (now := await asyncio.wrap_future(self._table.ask(body))) != sent:
                    yield b"data: " + (sent := now) + b"\n\n"
                elif (idle := idle + _OTHER_PROGRAMS) > _STILL_THERE:
                    idle = 0
                    yield b":\n\n"
                await _wait(change, _OTHER_PROGRAMS)

        return StreamingResponse(events(), media_type="text/event-stream")

    def pictures(self) -> StreamingResponse:
        async def parts() -> AsyncIterator[bytes]:
            # A browser shows a part once the next one begins, so each ends with the next's head.
            head = b"\r\n--frame\r\nContent-Type: image/jpeg\r\n\r\n"
            yield head.lstrip()
            while True:
                filmed = self._filmed.next
                if self._newest:
                    yield self._newest + head
                await asyncio.sleep(_FRAME_WAIT)
                await _wait(filmed, 1)

        return StreamingResponse(parts(), media_type="multipart/x-mixed-replace; boundary=frame")
