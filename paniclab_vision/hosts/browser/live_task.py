"""Following the page's camera in a task of the worker's event loop."""

import asyncio
from collections.abc import Callable
from time import monotonic

from paniclab_vision.api.routes.matches import Pause
from paniclab_vision.hosts.browser.bridge import Js, frame_picture
from paniclab_vision.session.camera import Camera
from paniclab_vision.session.commands import AddFrame
from paniclab_vision.session.pump import BROWSER_BYTES, FramePump, Queued
from paniclab_vision.store.session_store import SessionStore
from paniclab_vision.vision.imaging.pixels import Pixels
from paniclab_vision.vision.table_reader import TableReader


class LiveTask:
    """Drives the frame pump for one camera. Each frame is given back to JavaScript for reuse."""

    def __init__(
        self,
        store: SessionStore,
        reader: TableReader,
        pixels: Pixels,
        pause: Pause,
        on_change: Callable[[], object],
    ) -> None:
        self._store, self._pixels = store, pixels
        self._pause, self._on_change = pause, on_change
        self._camera = Camera(reader)
        self._pump = FramePump[Js](BROWSER_BYTES)
        self._task: asyncio.Task[None] | None = None
        self._is_on = True

    def put(self, time: float, image: Js, *, after_drops: bool) -> None:
        """Add a frame with the time of its capture."""
        if after_drops:
            self._pump.note_loss(monotonic())
        for dropped in self._pump.put(Queued(time, image, image.bytes), monotonic()):
            _return_frame_to_javascript(dropped.content)
        self.wake()

    def keep_for_replay(self, time: float, jpeg: bytes) -> None:
        """Hand the session a frame that JavaScript has encoded."""
        self._store.apply(AddFrame(time, jpeg))

    def wake(self) -> None:
        """Start tracking the waiting frames, unless that runs. It also notices a silent camera."""
        if self._task is None or self._task.done():
            self._task = asyncio.ensure_future(self._track_waiting_frames())

    def stop(self) -> None:
        """Tell the session of no further frame."""
        self._is_on = False

    async def _track_waiting_frames(self) -> None:
        while frame := self._pump.take(monotonic()):
            if self._is_on:
                await self._track_frame(frame.time, frame.content)
                await self._pause()
            else:
                _return_frame_to_javascript(frame.content)

    async def _track_frame(self, time: float, image: Js) -> None:
        camera, pump = self._camera, self._pump
        picture = frame_picture(image, self._pixels) if image else None
        notices = pump.notices(monotonic())
        seen = await camera.see(time, picture, notices, pump.fps, is_behind=pump.is_behind)
        # The camera may have been switched while the networks ran.
        if self._is_on and camera.take_report_turn(seen):
            if self._store.apply(seen) or seen.moment.observations:
                self._on_change()
            camera.attend(self._store.view())
        is_filmed = camera.should_film(time)
        _return_frame_to_javascript(
            image, is_free=picture is not camera.last_read_frame, is_filmed=is_filmed
        )


def _return_frame_to_javascript(
    image: Js, *, is_free: bool = True, is_filmed: bool = False
) -> None:
    if image:
        image.giveBack(is_free, is_filmed)
