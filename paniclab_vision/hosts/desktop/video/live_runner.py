"""Follow a camera in the background. Reading its frames waits for no lock, disk or encoder."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Protocol

import cv2

from paniclab_vision.hosts.desktop.photos import jpeg
from paniclab_vision.hosts.desktop.session_thread import SessionThread
from paniclab_vision.hosts.desktop.video.feed import Frame
from paniclab_vision.hosts.desktop.video.handover import Handover
from paniclab_vision.locales import Text
from paniclab_vision.session.announcer import Event
from paniclab_vision.session.camera import Camera, attention_of
from paniclab_vision.session.commands import AddFrame, CloseCamera, Observe
from paniclab_vision.session.session import Session
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.table_reader import TableReader

_MOST_WIDTH, _UNFILMED_BYTES, _TICK, _LAST_PICTURE_SECONDS = 1280, 60_000_000, 0.1, 1


class Frames(Protocol):
    """A camera or a video of this computer, or a page's camera."""

    @property
    def fps(self) -> float | None: ...

    def frames(self, *, paced: bool) -> Iterator[Frame]: ...

    def complaints(self) -> list[Text]: ...

    def close(self) -> None: ...


def events_of(
    session: Session, frames: Iterable[Frame], reader: TableReader
) -> Iterator[list[Event]]:
    """Follow every frame in this thread, with no page, and give each one's events."""
    camera = Camera(reader)
    for frame in frames:
        yield session.apply(run_sync(camera.see(frame.time, frame.picture)))
        camera.attention = attention_of(session.view())
    yield session.apply(CloseCamera(has_ended=True))


class LiveRunner:
    def __init__(self, source: Frames, reader: TableReader, table: SessionThread) -> None:
        self.source, self._camera, self._table = source, Camera(reader), table
        self.is_wanted = True
        """False while another camera has the table."""
        self._stopping = threading.Event()
        self._unfilmed = Handover[tuple[float, Picture]](_UNFILMED_BYTES)
        self._threads = [
            threading.Thread(target=job, daemon=True) for job in (self._follow, self._encode)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self.is_wanted = False
        self._stopping.set()
        self.source.close()

    def join(self) -> None:
        for thread in self._threads:
            thread.join(10)

    def _follow(self) -> None:
        frame, seen, ending = Frame(0, None), None, Text("The video has ended.")
        try:
            for frame in self.source.frames(paced=True):
                seen = self._take(frame) or seen
                if frame.picture and self.is_wanted:
                    size = 3 * frame.picture.size[0] * frame.picture.size[1]
                    self._unfilmed.put((frame.time, frame.picture), size)
        except Exception:
            logging.getLogger(__name__).exception("The camera failed.")
            ending = Text("A fault in the program has stopped the camera. Start it again.")
        # The last picture stays on the table: its round can still be called, shown and timed.
        since, has_raced = time.monotonic() - frame.time, False
        while not self._stopping.wait(_TICK):
            if (now := time.monotonic() - since) < frame.time + _LAST_PICTURE_SECONDS:
                seen = self._take(replace(frame, time=now), ending) or seen
            elif seen:
                moment = replace(seen.moment, time=now, observations=(), touches_until=now)
                notices = [*self.source.complaints(), ending]
                sighting = Observe(moment, has_ended=not has_raced, notices=notices, fps=seen.fps)
                self._table.tell(partial(self._deliver, sighting))
                has_raced = True

    def _take(self, frame: Frame, *notices: Text) -> Observe | None:
        if not self.is_wanted:
            self._camera.forget()
            return None
        said = [*self.source.complaints(), *notices]
        sighting = run_sync(self._camera.see(frame.time, frame.picture, said, self.source.fps))
        self._table.tell(partial(self._deliver, sighting))
        return sighting

    def _deliver(self, sighting: Observe) -> None:
        if self.is_wanted:
            events = self._table.keeper.apply(sighting)
            self._camera.attention = attention_of(self._table.keeper.view())
            if events or sighting.moment.observations:
                self._table.on_change()

    def _encode(self) -> None:
        while not self._stopping.is_set():
            if taken := self._unfilmed.take(_TICK):
                image = taken[1].image
                while image.shape[1] > _MOST_WIDTH:
                    scale = max(_MOST_WIDTH / image.shape[1], 0.5)
                    image = cv2.resize(image, None, fx=scale, fy=scale)
                self._table.tell(partial(self._film, AddFrame(taken[0], jpeg(image, 80))))

    def _film(self, film: AddFrame) -> None:
        if self.is_wanted:
            self._table.keeper.apply(film)
            self._table.on_picture(film.jpeg)
