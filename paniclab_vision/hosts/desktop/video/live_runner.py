"""Following a camera on a thread of its own, and telling the session what it sees."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Protocol

import cv2

from paniclab_vision.hosts.desktop.photos import jpeg
from paniclab_vision.hosts.desktop.session_thread import SessionThread
from paniclab_vision.hosts.desktop.video.threaded_pump import Frame
from paniclab_vision.locales import Text
from paniclab_vision.session.announcer import Event
from paniclab_vision.session.camera import Camera
from paniclab_vision.session.commands import AddFrame, CloseCamera, Observe
from paniclab_vision.session.session import Session
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.table_reader import TableReader

_SHOWN_WIDTH_PIXELS = 1280  # Enough for a television, and quick to encode.
_SHOWN_QUALITY = 80
_MOST_ENCODING_FRAMES = 12  # The burst after a slow reading. Any more go without a picture.
_TICK_SECONDS = 0.1  # After a video's end, the session's timers still need the time.
_LAST_PICTURE_SECONDS = 1  # A video's last frame is tracked for this long, so that dice settle.
_STOP_SECONDS = 10


class Frames(Protocol):
    """A source of frames: a camera or a video of this computer, or a page's camera."""

    @property
    def fps(self) -> float | None:
        """The rate at which frames arrive, if it is known."""

    def frames(self, *, paced: bool) -> Iterator[Frame]:
        """Yield the frames until the source ends or is closed."""

    def complaints(self) -> list[Text]:
        """Return what is wrong with the source, for the players."""

    def close(self) -> None:
        """End `frames`, from any thread."""


def events_of(
    session: Session, frames: Iterable[Frame], reader: TableReader
) -> Iterator[list[Event]]:
    """Follow every frame in this thread, with no page, and yield each one's events."""
    camera = Camera(reader)
    for frame in frames:
        seen = run_sync(camera.see(frame.time, frame.picture, is_behind=frame.is_behind))
        yield session.apply(seen)
        camera.attend(session.view())
    yield session.apply(run_sync(camera.finish()))
    yield session.apply(CloseCamera(has_ended=True))


class LiveRunner:
    """Tracks one source's frames in the background. It waits for no lock, disk or encoder."""

    def __init__(self, source: Frames, reader: TableReader, session: SessionThread) -> None:
        self.is_wanted = True
        """False while another camera has the table."""
        self._source, self._session = source, session
        self._camera = Camera(reader)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._track_until_source_ends, daemon=True)
        self._encoder = ThreadPoolExecutor(1, "encoder")
        self._encoder_room = threading.Semaphore(_MOST_ENCODING_FRAMES)

    def start(self) -> None:
        """Begin to follow the source."""
        self._thread.start()

    def stop(self) -> None:
        """Ask the thread to end, without waiting for it."""
        self.is_wanted = False
        self._stopping.set()
        self._source.close()

    def join(self) -> None:
        """Wait for the thread to end."""
        self._thread.join(_STOP_SECONDS)

    def _track_until_source_ends(self) -> None:
        frame, seen = Frame(0, None), None
        ending = Text("The video has ended.")
        try:
            for frame in self._source.frames(paced=True):
                seen = self._track_frame(frame) or seen
                if frame.picture and self.is_wanted and self._encoder_room.acquire(blocking=False):
                    self._encoder.submit(self._encode_frame_for_screens, frame.time, frame.picture)
        except Exception:
            logging.getLogger(__name__).exception("The camera failed.")
            ending = Text("A fault in the program has stopped the camera. Start it again.")
        self._encoder.shutdown()
        self._linger(frame, seen, ending)

    def _linger(self, last: Frame, seen: Observe | None, ending: Text) -> None:
        """Leave the last picture on the table, so that its round is still called and timed."""
        began = time.monotonic() - last.time
        is_race_open = True
        while not self._stopping.wait(_TICK_SECONDS):
            now = time.monotonic() - began
            if now < last.time + _LAST_PICTURE_SECONDS:
                seen = self._track_frame(replace(last, time=now), ending) or seen
            elif seen:
                moment = replace(seen.moment, time=now, observations=(), touches_until=now)
                notices = [*self._source.complaints(), ending]
                tick = Observe(moment, has_ended=is_race_open, notices=notices, fps=seen.fps)
                self._session.tell(partial(self._apply_observation_to_session, tick))
                is_race_open = False

    def _track_frame(self, frame: Frame, *notices: Text) -> Observe | None:
        if not self.is_wanted:
            self._camera.forget()
            return None
        said = [*self._source.complaints(), *notices]
        fps, is_behind = self._source.fps, frame.is_behind
        seen = run_sync(self._camera.see(frame.time, frame.picture, said, fps, is_behind=is_behind))
        if self._camera.take_report_turn(seen):
            self._session.tell(partial(self._apply_observation_to_session, seen))
        return seen

    def _apply_observation_to_session(self, seen: Observe) -> None:
        if self.is_wanted:
            events = self._session.store.apply(seen)
            self._camera.attend(self._session.store.view())
            if events or seen.moment.observations:
                self._session.on_change()

    def _encode_frame_for_screens(self, captured: float, picture: Picture) -> None:
        try:
            image = picture.image
            while image.shape[1] > _SHOWN_WIDTH_PIXELS:
                scale = max(_SHOWN_WIDTH_PIXELS / image.shape[1], 0.5)  # More at once would alias.
                image = cv2.resize(image, None, fx=scale, fy=scale)
            self._session.tell(
                partial(self._hand_jpeg_to_session, AddFrame(captured, jpeg(image, _SHOWN_QUALITY)))
            )
        finally:
            self._encoder_room.release()

    def _hand_jpeg_to_session(self, frame: AddFrame) -> None:
        if self.is_wanted:
            self._session.store.apply(frame)
            self._session.on_picture(frame.jpeg)
