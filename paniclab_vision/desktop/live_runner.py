"""Follow a camera in the background. Reading its frames waits for no lock, disk or encoder."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, Full, Queue
from typing import Protocol

import cv2

from paniclab_vision.desktop.feed import Feed, Frame
from paniclab_vision.desktop.photos import jpeg
from paniclab_vision.desktop.referee import load_referee
from paniclab_vision.desktop.session import SessionThread
from paniclab_vision.language import Text
from paniclab_vision.live.observations import Moment
from paniclab_vision.session.camera import Camera, Report
from paniclab_vision.session.rounds import Event
from paniclab_vision.session.session import Session
from paniclab_vision.vision.arrays import Array
from paniclab_vision.vision.networks import finished
from paniclab_vision.vision.table import TableReader

_MOST_WIDTH, _WAITING_FRAMES, _TICK = 1280, 12, 0.1


class Frames(Protocol):
    """A camera or a video of this computer, or a page's camera."""

    def frames(self, *, paced: bool) -> Iterator[Frame]: ...

    def complaints(self) -> list[Text]: ...

    def close(self) -> None: ...


def events_of(session: Session, feed: Feed) -> Iterator[list[Event]]:
    """Follow every frame in this thread, with no page, and give each one's events."""
    camera = Camera(load_referee().reader)
    for frame in feed.frames():
        _report(camera, session, frame, feed.complaints()).deliver(session)
        yield session.take_events()
    session.close_camera()
    session.notices = feed.complaints()
    yield session.take_events()


def _report(camera: Camera, session: Session, frame: Frame, notices: list[Text]) -> Report:
    live = session.live  # Only read: from another thread, a stale answer costs one look.
    eager = bool(live and live.wants_tokens)
    return finished(camera.report(frame.time, frame.picture, notices, eager=eager))


class LiveRunner:
    def __init__(self, source: Frames, reader: TableReader, table: SessionThread) -> None:
        self.source, self._camera, self._table = source, Camera(reader), table
        self.is_wanted = True
        """False while another camera has the table."""
        self._stopping = threading.Event()
        self._to_encode: Queue[tuple[float, Array]] = Queue(_WAITING_FRAMES)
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
        frame, ending = Frame(0, None), Text("The video has ended.")
        try:
            for frame in self.source.frames(paced=True):
                self._take(frame)
        except Exception:
            logging.getLogger(__name__).exception("The camera failed.")
            ending = Text("A fault in the program has stopped the camera. Start it again.")
        # The last picture stays on the table: its round can still be called, shown and timed.
        since, has_raced = time.monotonic() - frame.time, False
        while not self._stopping.wait(_TICK):
            now = time.monotonic() - since
            if now < frame.time + 1:
                self._take(replace(frame, time=now), ending, is_filmed=False)
                continue
            report = Report(Moment(now), notices=[*self.source.complaints(), ending])
            self._table.tell(partial(self._deliver, report, ends_race=not has_raced))
            has_raced = True

    def _take(self, frame: Frame, *notices: Text, is_filmed: bool = True) -> None:
        if not self.is_wanted:
            self._camera.forget()
            return
        said = [*self.source.complaints(), *notices]
        report = _report(self._camera, self._table.session, frame, said)
        self._table.tell(partial(self._deliver, report))
        if frame.image is not None and is_filmed:
            with suppress(Full):
                self._to_encode.put_nowait((frame.time, frame.image))

    def _deliver(self, report: Report, *, ends_race: bool = False) -> None:
        session = self._table.session
        if self.is_wanted and (report.deliver(session) or ends_race):
            if ends_race and session.live:
                session.live.end_race()
            self._table.on_change()

    def _encode(self) -> None:
        while not self._stopping.is_set():
            with suppress(Empty):
                moment, image = self._to_encode.get(timeout=_TICK)
                while image.shape[1] > _MOST_WIDTH:
                    scale = max(_MOST_WIDTH / image.shape[1], 0.5)
                    image = cv2.resize(image, None, fx=scale, fy=scale)
                self._table.tell(partial(self._film, moment, jpeg(image, 80)))

    def _film(self, moment: float, data: bytes) -> None:
        if self.is_wanted:
            self._table.session.rounds.reel.add(moment, data)
            self._table.on_picture()
