"""A session with its storage. Every change is stored, and other programs' changes are noticed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from paniclab_vision.game.names import name_key
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import InputError, Text
from paniclab_vision.match.match import Match
from paniclab_vision.match.result import Player
from paniclab_vision.session.announcer import Event
from paniclab_vision.session.commands import AddFrame, Command, OpenMatch
from paniclab_vision.session.session import Session
from paniclab_vision.session.state import Snapshot, State
from paniclab_vision.store.match_repository import MatchRepository
from paniclab_vision.store.storage import Storage
from paniclab_vision.store.table_file import load_snapshot, store_snapshot


class SessionStore:
    def __init__(
        self, storage: Storage, restore: Callable[[Snapshot], Session], *, has_table: bool
    ) -> None:
        """Only the program that `has_table` keeps what lies on it."""
        self._storage, self.shelf, self._has_table = storage, MatchRepository(storage), has_table
        self.unopened: Text | None = None
        """Why the match cannot be opened."""
        self.unstored: Text | None = None
        """Why the last changes are only in memory. Storing them is tried again and again."""
        self._data: bytes | None = None
        self._stored = load_snapshot(storage, with_table=has_table)
        self._read_match()
        self._session = restore(self._stored)

    def apply(self, command: Command) -> list[Event]:
        if isinstance(command, AddFrame):
            return self._session.apply(command)
        with self._changing():
            return self._session.apply(command)

    def view(self) -> State:
        return self._session.view()

    def refresh(self) -> State:
        with self._changing():
            pass
        return self.view()

    def check(self) -> None:
        """For a program that is about to end, or to turn to another match."""
        if self.unstored:
            raise InputError("{one}", one=self.unstored)

    def begin(self, players: Sequence[Player], rules: Rules | None, target: int) -> None:
        """Whoever played the last match keeps their seat."""
        with self._changing():
            self.check()
            last = self.view().match or next(self._recent(), None)
            seats = last.lineup(last.standing.round).seats if last else {}
            known = {name_key(name): hour for name, hour in seats.items()}
            seated = [replace(one, seat=known.get(name_key(one.name))) for one in players]
            match = replace(Match.begin(seated, rules, target), began=self._now())
            self._play(self.shelf.add(match))

    def resume(self, name: str | None) -> None:
        """None leaves the match, which stays stored."""
        with self._changing():
            self.check()
            if name is not None:
                match = self.shelf.load(name)
                if match.is_removed:
                    self.shelf.store(name, replace(match, is_removed=False))
            self._play(name)

    def remove(self, name: str, *, is_removed: bool = True) -> None:
        """Its file stays, so that it can be brought back."""
        with self._changing():
            self.check()
            self.shelf.store(name, replace(self.shelf.load(name), is_removed=is_removed))
            if is_removed and name == self._stored.id:
                self._play(None)

    def load(self, match: Match) -> str:
        with self._changing():
            self.check()
            name = self.shelf.merge(match)
            self._notice()
            return name

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with ExitStack() as stack:
            # Where no lock can be made no file can be written either, and that is told.
            with suppress(InputError):
                stack.enter_context(self._storage.locked())
            self._store()
            self._notice()
            try:
                yield
            finally:
                self._store()

    def _play(self, name: str | None) -> None:
        self.shelf.point_at(name)
        self._notice()

    def _notice(self) -> None:
        if self._session.snapshot().match is self._stored.match and self._read_match():
            self._session.apply(OpenMatch(self._stored.id, self._stored.match))

    def _read_match(self) -> bool:
        """Whether it is another than was last read or written."""
        try:
            name = self.shelf.current()
            data = self.shelf.data(name) if name else None
            if (name if data else None, data) == (
                self._stored.id,
                self._data,
            ) and not self.unopened:
                return False
            match = self.shelf.load(name) if name and data is not None else None
            self.unopened = None
        except InputError as error:
            name, data, match, self.unopened = None, None, None, error.text
        self._data = data
        self._stored = replace(self._stored, id=name if match else None, match=match)
        return True

    def _store(self) -> None:
        new, old = self._session.snapshot(), self._stored
        try:
            if new.id and new.match and new.match is not old.match:
                self._store_match(new.id, new.match)
            if self._has_table:
                store_snapshot(self._storage, new, old)
            self._stored, self.unstored = new, None
        except InputError as error:
            self.unstored = error.text

    def _store_match(self, name: str, match: Match) -> None:
        if match != self._stored.match:
            if self.shelf.data(name) not in (None, self._data):
                # Another program has stored its own score while ours could not be.
                self.shelf.add(replace(self.shelf.load(name), is_removed=True))
            stamp = self._now() if match.steps else None
            self._data = self.shelf.store(name, replace(match, last_played=stamp))
        self._stored = replace(self._stored, match=match)

    def _recent(self) -> Iterator[Match]:
        stored = self.shelf.every(self.shelf.ids()[:-6:-1])
        return (match for _, match in stored if isinstance(match, Match))

    def _now(self) -> str:
        return self._storage.now().isoformat(timespec="milliseconds")
