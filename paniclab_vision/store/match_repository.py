"""The stored matches: a file each, and a note of which one is being played."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from paniclab_vision.locales import InputError
from paniclab_vision.match.match import Match
from paniclab_vision.store.match_file import match_bytes, parse_match
from paniclab_vision.store.storage import Storage, read_record, write_record

Stored = tuple[str, Match | InputError]
_POINTER, _POINTER_FORMAT = "current-match.json", 1
# The match in play is read again and again, to notice what another program has changed.
_parsed = lru_cache(2)(parse_match)


def in_order(name: str) -> tuple[str, int, str]:
    """By date, and then by number."""
    return name[:10], len(name), name


class MatchRepository:
    """Whoever changes it holds the storage's lock."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def ids(self) -> list[str]:
        """The oldest first."""
        names = (name for name in self._storage.names("matches") if name.endswith(".json"))
        return sorted((name.removesuffix(".json") for name in names), key=in_order)

    def every(self, ids: list[str] | None = None) -> Iterator[Stored]:
        for name in self.ids() if ids is None else ids:
            try:
                yield name, parse_match(self._needed(name), self._place(name))
            except InputError as error:
                yield name, error

    def data(self, name: str) -> bytes | None:
        is_plain = name.isprintable() and 0 < len(name) < 200 and not set(name) & set("/\\:")
        return self._storage.read(f"matches/{name}.json") if is_plain else None

    def load(self, name: str) -> Match:
        return _parsed(self._needed(name), self._place(name))

    def store(self, name: str, match: Match) -> bytes:
        self._storage.write(f"matches/{name}.json", data := match_bytes(match))
        return data

    def add(self, match: Match) -> str:
        dated = re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", match.began or "")
        day, taken, number = dated[0] if dated else str(self._storage.now().date()), self.ids(), 1
        while (name := day + f"-{number}" * (number > 1)) in taken:
            number += 1
        self.store(name, match)
        return name

    def merge(self, match: Match) -> str:
        """A match that is stored already stays one match: the later of the two.

        If the earlier one went another way, it is kept as a removed match.
        """
        # Its ID begins with its date.
        near = [one for one in self.ids() if one.startswith((match.began or "")[:10])]
        copies = [
            (name, one)
            for name, one in self.every(near)
            if isinstance(one, Match) and _is_same(one, match)
        ]
        if not copies:
            return self.add(replace(match, is_removed=False))
        name, stored = min(copies, key=lambda copy: copy[1].is_removed)
        later, earlier = (match, stored) if match.revision > stored.revision else (stored, match)
        others = [later, *(one for other, one in copies if other != name)]
        if not any(_leads_to(earlier, one) for one in others):
            self.add(replace(earlier, is_removed=True))
        if later is match or stored.is_removed:
            self.store(name, replace(later, is_removed=False))
        return name

    def current(self) -> str | None:
        name = read_record(self._storage, _POINTER, {_POINTER_FORMAT: _pointed_at})
        return name if isinstance(name, str) else None

    def point_at(self, name: str | None) -> None:
        write_record(self._storage, _POINTER, {_POINTER_FORMAT: _pointed_at}, {"match": name})

    def _needed(self, name: str) -> bytes:
        if (data := self.data(name)) is None:
            raise InputError(
                "There is no match called {name}. See them with: paniclab match list", name=name
            )
        return data

    def _place(self, name: str) -> str:
        return self._storage.place(f"matches/{name}.json")


def _pointed_at(fields: dict[str, object]) -> object:
    return fields["match"]


def _is_same(one: Match, other: Match) -> bool:
    if (one.names, one.began, one.target) != (other.names, other.began, other.target):
        return False
    # Format 1 has no date.
    return one.began is not None or _leads_to(one, other) or _leads_to(other, one)


def _leads_to(earlier: Match, later: Match) -> bool:
    """Whether the later one holds every point and fine of the earlier."""
    return all(
        result.winners in (None, then.winners) and set(result.wrong) <= set(then.wrong)
        for number, result in enumerate(earlier.results, 1)
        for then in [later.result(number)]
    )
