"""A session with its storage. Every change is stored, and other programs' changes are noticed."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta

from paniclab_vision.game.names import name_key
from paniclab_vision.locales import ConflictError, InputError, Text
from paniclab_vision.match.match import Match
from paniclab_vision.match.seat_plan import SeatPlan
from paniclab_vision.session.announcer import Event
from paniclab_vision.session.commands import AddFrame, Command, Observe, OpenMatch
from paniclab_vision.session.session import Session
from paniclab_vision.session.state import Snapshot, State, TableState
from paniclab_vision.store.match_file import MatchWriter
from paniclab_vision.store.match_repository import MatchRepository
from paniclab_vision.store.storage import MISFITS, Storage, locked_if_possible
from paniclab_vision.store.table_file import TableFiles

_RETRY_AFTER = timedelta(seconds=5)  # Waiting for a held lock at every frame would stop the game.
_TROUBLE_SHOWN_FOR = timedelta(minutes=5)  # Long enough to be read, and then out of the way.
_RECENT_MATCHES = 5  # How many are tried for the last seats, should some not open.


class SessionStore:
    """The door to a session for every host. It stores on change, and never on a mere frame."""

    def __init__(
        self, storage: Storage, restore: Callable[[Snapshot], Session], *, has_table: bool
    ) -> None:
        """Only the program that `has_table` keeps what lies on it."""
        self._storage, self._has_table = storage, has_table
        self.matches, self._files = MatchRepository(storage), TableFiles(storage)
        self.unopened: Text | None = None
        """Why the match cannot be opened."""
        self.unstored: Text | None = None
        """Why the last changes are only in memory. Storing them is tried again and again."""
        self._data: bytes | None = None
        self._writer, self._started_at = MatchWriter(), storage.now()
        self._locked_out_until = datetime.min
        self._stored = self._files.load(with_table=has_table)
        self._read_match()
        try:
            self._session = restore(self._stored)
        except MISFITS:
            if self._stored.table == TableState():
                raise
            self._files.reject_table()
            self._stored = replace(self._stored, table=TableState())
            self._session = restore(self._stored)
        for trouble in self.troubles:
            logging.getLogger(__name__).warning("%s", trouble.say())

    @property
    def troubles(self) -> list[Text]:
        """What to say of the settings, the table or the box, if they did not open at the start."""
        troubles = self._files.troubles.values()
        is_news = troubles and self._storage.now() - self._started_at < _TROUBLE_SHOWN_FOR
        return list(troubles) if is_news else []

    def apply(self, command: Command) -> list[Event]:
        """Carry out a command and store its effect. While the lock is held, a tap is refused."""
        if isinstance(command, AddFrame):
            return self._session.apply(command)
        if isinstance(command, Observe):
            if command.moment.observations:
                self._take_in_outside_changes()
            events = self._session.apply(command)
            if command.moment.observations or not self.unstored:
                self._store_if_changed()
            return events
        with self._changing():
            return self._session.apply(command)

    def view(self) -> State:
        """Return the session's state, with no look at the files."""
        return self._session.view()

    def refresh(self) -> State:
        """Return the session's state, with other programs' changes."""
        self._store_if_changed()
        self._take_in_outside_changes()
        return self.view()

    def check(self) -> None:
        """Try once more to store, and raise InputError if that fails. Call it before ending."""
        self._locked_out_until = datetime.min
        self._store_if_changed()
        self._raise_if_unstored()

    def begin(self, match: Match, rematch_of: str | None = None) -> None:
        """Play a new match, in which whoever played the last keeps their seat.

        A second device that asks for the same rematch finds it begun, and changes nothing.
        """
        with self._changing():
            self._raise_if_unstored()
            if rematch_of and self._stored.id not in (None, rematch_of):
                return
            last = self._stored.match or next(self._recent_matches(), None)
            seats = last.lineup().seats if last else {}
            known = {name_key(name): hour for name, hour in seats.items()}
            keys = enumerate(map(name_key, match.names))
            plan = SeatPlan({player: known[key] for player, key in keys if key in known})
            self._set_current_match(
                self.matches.add(replace(match, seats=plan, began=self._iso_timestamp()))
            )

    def resume(self, match_id: str | None) -> None:
        """Play a stored match. None leaves the match, which stays stored."""
        with self._changing():
            self._raise_if_unstored()
            if match_id is not None and (match := self.matches.load(match_id)).is_removed:
                self.matches.store(match_id, replace(match, is_removed=False))
            self._set_current_match(match_id)

    def remove(self, match_id: str, *, is_removed: bool = True) -> None:
        """Take a match out of the lists, or bring it back. Its file stays."""
        with self._changing():
            self._raise_if_unstored()
            self.matches.store(
                match_id, replace(self.matches.load(match_id), is_removed=is_removed)
            )
            if is_removed and match_id == self._stored.id:
                self._set_current_match(None)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Hold the lock round a change: take in others' changes before it, and store it after."""
        with locked_if_possible(self._storage):
            self._store()
            self._take_in_outside_changes()
            try:
                yield
            finally:
                self._store()

    def _raise_if_unstored(self) -> None:
        if self.unstored:
            raise InputError("The last changes are not stored. {why}", why=self.unstored)

    def _set_current_match(self, match_id: str | None) -> None:
        self.matches.point_at(match_id)
        self._take_in_outside_changes()

    def _take_in_outside_changes(self) -> None:
        """Take in what another program has stored, unless we have a score to store first."""
        if self._session.snapshot().match is self._stored.match and self._read_match():
            self._session.apply(OpenMatch(self._stored.id, self._stored.match))

    def _read_match(self) -> bool:
        """Read the match in play, and return whether it has changed since we read or wrote it."""
        try:
            match_id = self.matches.current()
            data = self.matches.data(match_id) if match_id else None
            is_known = (match_id if data else None, data) == (self._stored.id, self._data)
            if is_known and not self.unopened:
                return False
            match = self.matches.load(match_id, data) if match_id and data is not None else None
            self.unopened = None
        except InputError as error:
            match_id, data, match, self.unopened = None, None, None, error.text
        self._data = data
        self._stored = replace(self._stored, id=match_id if match else None, match=match)
        return True

    def _store_if_changed(self) -> None:
        new, old = self._session.snapshot(), self._stored
        is_same = new.match is old.match and (
            not self._has_table or replace(new, match=None) == replace(old, match=None)
        )
        if is_same:
            self.unstored = None
        elif self._storage.now() >= self._locked_out_until:
            try:
                with locked_if_possible(self._storage):
                    self._store()
            except ConflictError as error:
                self.unstored = error.text
                self._locked_out_until = self._storage.now() + _RETRY_AFTER

    def _store(self) -> None:
        """Write the match and the table, or note in `unstored` why that failed."""
        try:
            self._store_match()
            new = self._session.snapshot()
            if self._has_table:
                self._files.store(new, self._stored)
            self._stored, self.unstored = new, None
        except InputError as error:
            self.unstored = error.text

    def _store_match(self) -> None:
        """Write the match if it has changed, without losing what another program stored."""
        now = self._session.snapshot()
        if not (now.id and now.match) or now.match is self._stored.match:
            return
        if (data := self.matches.data(now.id)) not in (None, self._data):
            theirs = self.matches.load(now.id, data)
            if not self.unstored:
                # It came between two frames. The camera writes what it saw on their sheet instead.
                self._data, self._stored = data, replace(self._stored, match=theirs)
                self._session.apply(OpenMatch(now.id, theirs))
                self._store_match()
                return
            # Another program has stored its own score while ours could not be.
            self.matches.add(replace(theirs, is_removed=True))
        stamp = self._iso_timestamp() if now.match.rounds else None
        data = self._writer.bytes_of(replace(now.match, last_played=stamp))
        self.matches.write(now.id, data)
        self._data, self._stored = data, replace(self._stored, match=now.match)

    def _recent_matches(self) -> Iterator[Match]:
        stored = self.matches.every(self.matches.recent_ids(_RECENT_MATCHES)[::-1])
        return (match for _, match in stored if isinstance(match, Match))

    def _iso_timestamp(self) -> str:
        return self._storage.now().isoformat(timespec="milliseconds")
