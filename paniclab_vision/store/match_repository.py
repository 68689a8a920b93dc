"""The stored matches: a file each, and a note of which one is being played."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

from paniclab_vision.game.names import cleaned
from paniclab_vision.locales import InputError
from paniclab_vision.match.match import Match
from paniclab_vision.store.match_file import match_bytes, parse_match
from paniclab_vision.store.storage import Storage, read_record, write_record

Stored = tuple[str, Match | InputError]
_POINTER = "current-match.json"
_POINTER_FORMAT = 1
_LONGEST_ID = 200  # Characters: file systems allow little more.
_MOST_REMEMBERED_BYTES = 4_000_000  # Of files: years of matches, and little memory once opened.


def in_order(match_id: str) -> tuple[str, int, str]:
    """Return a key that sorts IDs by date, and then by number."""
    return match_id[:10], len(match_id), match_id


class MatchRepository:
    """The matches' files. Whoever changes them holds the storage's lock."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self._free_from: dict[str, int] = {}
        """For each day, a number below which every ID is taken."""
        self._opened: dict[str, tuple[bytes, Match]] = {}
        """Each file as `every` last read it. Reading one is far quicker than opening it."""
        self._opened_bytes = 0

    def ids(self) -> list[str]:
        """Return every match's ID, the oldest first."""
        names = (name for name in self.storage.names("matches") if name.endswith(".json"))
        return sorted((name.removesuffix(".json") for name in names), key=in_order)

    def recent_ids(self, count: int) -> list[str]:
        """Return the last few IDs. One from a clock that ran ahead is not taken for the latest."""
        today = str(self.storage.now().date())
        return sorted(self.ids(), key=lambda match_id: match_id[:10] <= today)[-count:]

    def every(self, ids: list[str] | None = None) -> Iterator[Stored]:
        """Yield each of these matches, or of all, or else why it does not open."""
        for match_id in self.ids() if ids is None else ids:
            try:
                yield match_id, self._load_cached(match_id)
            except InputError as error:
                yield match_id, error

    def _load_cached(self, match_id: str) -> Match:
        data = self.data(match_id)
        if (known := self._opened.get(match_id)) and known[0] == data:
            return known[1]
        match = self.load(match_id, data)
        if data and self._opened_bytes < _MOST_REMEMBERED_BYTES:
            self._opened[match_id] = data, match
            self._opened_bytes += len(data) - (len(known[0]) if known else 0)
        return match

    def data(self, match_id: str) -> bytes | None:
        """Return a match's file, or None if there is none."""
        is_plain = match_id.isprintable() and not set(match_id) & set("/\\:")
        is_sized = 0 < len(match_id) < _LONGEST_ID
        return self.storage.read(f"matches/{match_id}.json") if is_plain and is_sized else None

    def load(self, match_id: str, data: bytes | None = None) -> Match:
        """Open a match, from its file's `data` if that has been read already."""
        if data is None and (data := self.data(match_id)) is None:
            raise InputError(
                "There is no match called {name}. See them with: paniclab match list", name=match_id
            )
        return parse_match(data, self.storage.file_location(f"matches/{match_id}.json"))

    def write(self, match_id: str, data: bytes) -> None:
        """Replace a match's file."""
        self.storage.write(f"matches/{match_id}.json", data)

    def store(self, match_id: str, match: Match) -> None:
        """Replace a match."""
        self.write(match_id, match_bytes(match))

    def add(self, match: Match) -> str:
        """Store a match under a new ID, which is its date and perhaps a number, and return that."""
        dated = re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", match.began or "")
        day = dated[0] if dated else str(self.storage.now().date())
        number = self._free_from.get(day, 1)
        while self.data(match_id := day + f"-{number}" * (number > 1)) is not None:
            number += 1
        self.store(match_id, match)
        self._free_from[day] = number
        return match_id

    def current(self) -> str | None:
        """Return the ID of the match that is being played."""
        match_id = read_record(self.storage, _POINTER, {_POINTER_FORMAT: _parse_current_match_id})
        return match_id if isinstance(match_id, str) else None

    def point_at(self, match_id: str | None) -> None:
        """Note which match is being played."""
        write_record(
            self.storage, _POINTER, {_POINTER_FORMAT: _parse_current_match_id}, {"match": match_id}
        )


class Kept(StrEnum):
    """Which copy of a loaded match is now the match."""

    NEW = "new"
    SAME = "same"
    FILE = "file"
    STORED = "stored"


class Merger:
    """Loads matches from a file. A match that is stored already stays one match."""

    def __init__(self, matches: MatchRepository) -> None:
        self._matches = matches
        self._ids = defaultdict[object, list[str]](list)

    def note(self, match_id: str, match: Match | InputError) -> None:
        """Take note of a stored match, so that its copy is known."""
        if isinstance(match, Match):
            self._ids[_identity(match)].append(match_id)

    def merge(self, match: Match) -> tuple[str, Kept]:
        """Keep the later copy. An earlier one with points of its own is kept as a removed match."""
        copies = [
            (match_id, one)
            for match_id, one in self._matches.every(self._ids[_identity(match)])
            # Format 1 has no date.
            if isinstance(one, Match)
            and (one.began or _leads_to(one, match) or _leads_to(match, one))
        ]
        if not copies:
            return self._store_as_new_match(replace(match, is_removed=False)), Kept.NEW
        match_id, stored = min(copies, key=lambda copy: copy[1].is_removed)
        later, earlier = (match, stored) if match.revision > stored.revision else (stored, match)
        others = [later, *(one for other, one in copies if other != match_id)]
        if not any(_leads_to(earlier, one) for one in others):
            self._store_as_new_match(replace(earlier, is_removed=True))
        if later is match or stored.is_removed:
            self._matches.store(match_id, replace(later, is_removed=False))
        if _leads_to(earlier, later) and _leads_to(later, earlier):
            return match_id, Kept.SAME
        return match_id, Kept.FILE if later is match else Kept.STORED

    def _store_as_new_match(self, match: Match) -> str:
        self.note(match_id := self._matches.add(match), match)
        return match_id


def _parse_current_match_id(fields: dict[str, object]) -> object:
    return fields["match"]


def _identity(match: Match) -> object:
    """Return a key that is equal for copies of one match: its names, start and target."""
    return tuple(map(cleaned, match.names)), match.began, match.target


def _leads_to(earlier: Match, later: Match) -> bool:
    """Tell whether the later match holds every point and penalty of the earlier."""
    return all(
        (result.winners in (None, then.winners) or result.is_unscored)
        and set(result.wrong) <= set(then.wrong)
        for number, row in enumerate(earlier.rounds, 1)
        for result, then in [(row.result, later.result(number))]
    )
