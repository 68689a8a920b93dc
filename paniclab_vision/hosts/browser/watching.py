"""The page's camera. Its frames wait with their capture times, so a slow phone only calls later."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from paniclab_vision.api.routes.matches import Pause
from paniclab_vision.api.routes.page_camera import DROPPING, SILENCE, TOLD_FOR, FrameRate
from paniclab_vision.hosts.browser.bridge import Js, frame_picture
from paniclab_vision.session.backlog import Backlog
from paniclab_vision.session.camera import Camera, attention_of
from paniclab_vision.session.commands import AddFrame, Observe
from paniclab_vision.store.session_store import SessionStore
from paniclab_vision.vision.imaging.pixels import Pixels
from paniclab_vision.vision.table_reader import TableReader

_WAITING_BYTES = 120_000_000
_BEHIND = 4
"""In frames that wait."""
_TICK = 0.1
"""Seconds between the frames that the session hears of when they show nothing new."""
_FILMED_ON, _FILMED_EVERY = 0.7, 1.0
"""In seconds: after a race, and between the pictures of a table with none."""


class Watching:
    def __init__(
        self,
        keeper: SessionStore,
        reader: TableReader,
        pixels: Pixels,
        pause: Pause,
        on_change: Callable[[], object],
    ) -> None:
        self._keeper, self._pause, self._on_change = keeper, pause, on_change
        self._camera, self._rate = Camera(reader), FrameRate()
        self._pixels = pixels
        self._waiting = Backlog[tuple[float, Js]](_WAITING_BYTES)
        self._work: asyncio.Task[None] | None = None
        self._newest, self._arrived_at, self._dropped_at = -1.0, monotonic(), -TOLD_FOR
        self._is_on, self._delivered = True, 0.0
        self._raced_at = self._filmed_at = -_FILMED_EVERY

    def take(self, time: float, image: Js, *, after_drops: bool) -> bool:
        if time <= self._newest:
            return False
        self._newest, self._arrived_at = time, monotonic()
        self._rate.note(time)
        dropped = self._waiting.put((time, image), image.bytes)
        for _, old in dropped:
            if old:
                old.giveBack(True)
        if dropped or after_drops:
            self._dropped_at = monotonic()
        self._go_on()
        return True

    def film(self, time: float, jpeg: bytes) -> None:
        self._keeper.apply(AddFrame(time, jpeg))

    def notice_silence(self) -> None:
        if self._newest >= 0 and monotonic() - self._arrived_at > SILENCE and not self._waiting:
            self._waiting.put((self._newest, None), 0)
            self._go_on()

    def stop(self) -> None:
        self._is_on = False

    def _go_on(self) -> None:
        if self._work is None or self._work.done():
            self._work = asyncio.ensure_future(self._see_all())

    async def _see_all(self) -> None:
        while self._waiting:
            time, image = self._waiting.take()
            picture = frame_picture(image, self._pixels) if image else None
            notices = [DROPPING] * (monotonic() - self._dropped_at < TOLD_FOR)
            sighting = await self._camera.see(time, picture, notices, self._rate.fps)
            # The camera may have been switched while the networks ran.
            if not self._is_on:
                return
            self._deliver(sighting)
            if image:
                image.giveBack(picture is not self._camera.looked_at, self._is_filmed(time))
            await self._pause()

    def _is_filmed(self, time: float) -> bool:
        """Only a race is replayed."""
        if self._camera.attention.hands or self._camera.attention.tokens:
            self._raced_at = time
        if is_due := time - self._raced_at < _FILMED_ON or time - self._filmed_at >= _FILMED_EVERY:
            self._filmed_at = time
        return is_due

    def _deliver(self, sighting: Observe) -> None:
        time, has_news = sighting.moment.time, bool(sighting.moment.observations)
        if has_news or sighting.is_fresh or sighting.is_away or time - self._delivered > _TICK:
            self._delivered = time
            if self._keeper.apply(sighting) or has_news:
                self._on_change()
            attention, is_behind = attention_of(self._keeper.view()), len(self._waiting) > _BEHIND
            self._camera.attention = replace(attention, is_behind=is_behind)
