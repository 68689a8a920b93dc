"""The session on a computer, and the one thread that may touch it."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from random import Random
from typing import TypeVar

from paniclab_vision.game.seats import Seats
from paniclab_vision.hosts.desktop.calibration import load_calibration
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.session.session import Session
from paniclab_vision.session.state import Snapshot
from paniclab_vision.store.disk.folder import Folder
from paniclab_vision.store.session_store import SessionStore

T = TypeVar("T")


def new_session(
    snapshot: Snapshot, options: JudgeOptions | None = None, seats: Seats | None = None
) -> Session:
    """Return a session with the shipped calibration and real chance."""
    return Session(snapshot, load_calibration(), Random(), options, seats)


def open_store(
    options: JudgeOptions | None = None, seats: Seats | None = None, *, has_table: bool = False
) -> SessionStore:
    """Open the session that is stored in the data folder."""
    return SessionStore(
        Folder(), lambda stored: new_session(stored, options, seats), has_table=has_table
    )


class SessionThread:
    """The thread that runs every job on the session, in order, so that it needs no lock."""

    def __init__(self, store: SessionStore) -> None:
        self.store = store
        self.on_change: Callable[[], object] = lambda: None
        self.on_picture: Callable[[bytes], object] = lambda _: None
        self._thread = ThreadPoolExecutor(1, "session")

    def ask(self, job: Callable[[], T]) -> "Future[T]":
        """Queue a job, and return its future result."""
        return self._thread.submit(job)

    def tell(self, job: Callable[[], object]) -> None:
        """Queue a job whose result nobody takes, and log it if it fails."""
        with suppress(RuntimeError):  # The program is ending.
            self._thread.submit(_run_and_log_failure, job)

    def close(self) -> None:
        """Drop the jobs that wait. A score that is being stored is finished first."""
        self._thread.shutdown(cancel_futures=True)


def _run_and_log_failure(job: Callable[[], object]) -> None:
    try:
        job()
    except Exception:
        logging.getLogger(__name__).exception("The table could not be updated.")
