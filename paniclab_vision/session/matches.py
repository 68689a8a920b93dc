"""The stored matches: a file each, and a note of which one is being played."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from paniclab_vision.game.match import ConflictError, Match
from paniclab_vision.language import InputError, Text
from paniclab_vision.session.match_file import match_bytes, parse_match
from paniclab_vision.session.storage import Storage, parse_record, record_bytes, set_aside

NO_MATCH = Text("No match is being played. Start a new one, or resume one.")
_POINTER, _POINTER_FORMAT = "current-match.json", 1
# The match in play is read again and again, to notice what another program has changed.
_parsed = lru_cache(2)(parse_match)


class MatchStore:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def ids(self) -> list[str]:
        """The oldest first."""
        names = (name for name in self._storage.names("matches") if name.endswith(".json"))
        return sorted(
            (name.removesuffix(".json") for name in names),
            key=lambda name: (name[:10], len(name), name),
        )

    def every(self) -> Iterator[tuple[str, Match | InputError]]:
        for name in self.ids():
            try:
                yield name, self.load(name)
            except InputError as error:
                yield name, error

    def load(self, name: str) -> Match:
        if (data := self._read(name)) is None:
            raise InputError(
                "There is no match called {name}. See them with: paniclab match list", name=name
            )
        return _parsed(data, self._storage.place(f"matches/{name}.json"))

    def current(self) -> tuple[str, Match] | None:
        name = self._current_id()
        return (name, self.load(name)) if name and self._read(name) is not None else None

    def add(self, match: Match, *, play: bool) -> str:
        """A match that is stored already is not stored twice, unless it is to be played."""
        now = self._storage.now()
        with self._storage.locked():
            if not play and (same := next((one for one, it in self.every() if it == match), None)):
                return same
            if play:
                match = replace(match, began=now.isoformat(timespec="seconds"))
            dated = re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", match.began or "")
            day, taken, number = dated[0] if dated else str(now.date()), set(self.ids()), 1
            while (name := day + f"-{number}" * (number > 1)) in taken:
                number += 1
            self._storage.write(f"matches/{name}.json", match_bytes(match))
            if play:
                self._point_at(name)
        return name

    def resume(self, name: str | None) -> None:
        """None leaves the current match, which stays stored."""
        with self._storage.locked():
            if name is not None:
                self.load(name)
            self._point_at(name)

    def change(self, name: str | None, step: Callable[[Match], Match]) -> None:
        """Change the current match. With a `name`, only if it is still that one."""
        with self._storage.locked():
            current = self.current()
            if name is not None and (current is None or current[0] != name):
                raise ConflictError("That match is no longer being played.")
            if current is None:
                raise InputError("{one}", one=NO_MATCH)
            if (after := step(current[1])) != current[1]:
                self._storage.write(f"matches/{current[0]}.json", match_bytes(after))

    def _read(self, name: str) -> bytes | None:
        is_plain = name.isprintable() and 0 < len(name) < 200 and not set(name) & set("/\\:")
        return self._storage.read(f"matches/{name}.json") if is_plain else None

    def _current_id(self) -> str | None:
        if (data := self._storage.read(_POINTER)) is None:
            return None
        place = self._storage.place(_POINTER)
        name = parse_record(data, place, {_POINTER_FORMAT: lambda fields: fields["match"]})
        return name if isinstance(name, str) else None

    def _point_at(self, name: str | None) -> None:
        try:
            self._current_id()
        except InputError:
            set_aside(self._storage, _POINTER)
        self._storage.write(_POINTER, record_bytes(_POINTER_FORMAT, {"match": name}))
