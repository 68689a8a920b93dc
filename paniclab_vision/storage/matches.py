"""Matches on disk: a file each, and a note of which one is being played."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from paniclab_vision.game.cards import CARDS
from paniclab_vision.game.match import Erred, Event, Match, Relaid, Rolled, Won
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError
from paniclab_vision.storage.files import data_folder, free_path, locked, read_record, write_record

FORMAT = 1


def _event_fields(event: Event) -> dict[str, Any]:
    match event:
        case Rolled(left):
            return {"event": "rolled", "left": left}
        case Erred(player):
            return {"event": "erred", "player": player}
        case Won(players):
            return {"event": "won", "players": players}
    return {"event": "relaid"}


def _parse_event(fields: object) -> Event:
    match fields:
        case {"event": "rolled", "left": [*left]} if left and all(
            name is None or name in CARDS for name in left
        ):
            return Rolled(tuple(left))
        case {"event": "erred", "player": int(player)}:
            return Erred(player)
        case {"event": "won", "players": [*players]} if all(
            isinstance(player, int) for player in players
        ):
            return Won(tuple(players))
        case {"event": "relaid"}:
            return Relaid()
    raise ValueError(fields)


def _parse(fields: dict[str, Any]) -> Match:
    match fields:
        case {
            "players": [*players],
            "rules": str(rules),
            "target": int(target),
            "events": [*events],
        }:
            parsed = replace(
                Match.begin(players, Rules(rules), target), events=tuple(map(_parse_event, events))
            )
            if parsed.standing:  # Replaying the events checks them.
                return parsed
    raise ValueError(fields)


class MatchStore:
    def __init__(self, home: Path | None = None) -> None:
        self._folder = (home or data_folder()) / "matches"
        self._pointer = self._folder.parent / "current-match.json"

    def names(self) -> list[str]:
        return sorted(
            (path.stem for path in self._folder.glob("*.json")),
            key=lambda name: (name[:10], len(name), name),
        )

    def current_name(self) -> str | None:
        if not self._pointer.exists():
            return None
        name = read_record(self._pointer, FORMAT, lambda fields: fields["match"])
        return name if name in self.names() else None

    def load(self, name: str) -> Match:
        if name not in self.names():
            raise InputError(
                "There is no match called {name}. See them with: paniclab match list", name=name
            )
        return read_record(self._folder / f"{name}.json", FORMAT, _parse)

    def current(self) -> Match:
        return self.load(self._needed_name())

    def running(self) -> Match | None:
        """The current match, unless there is none or it has been won."""
        match = self.load(name) if (name := self.current_name()) else None
        return match if match and match.standing.winner is None else None

    def begin(self, match: Match) -> None:
        with locked(self._folder):
            name = free_path(self._folder / f"{date.today()}.json").stem
            self._save(name, match)
            self._point_at(name)

    def resume(self, name: str | None) -> None:
        """None leaves the current match, which stays on disk."""
        with locked(self._folder):
            if name is not None:
                self.load(name)
            self._point_at(name)

    def change(self, step: Callable[[Match], Match]) -> Match:
        with locked(self._folder):
            before = self.load(name := self._needed_name())
            if (after := step(before)) != before:
                self._save(name, after)
            return after

    def _needed_name(self) -> str:
        if (name := self.current_name()) is None:
            raise InputError("No match is being played. Start a new one, or resume one.")
        return name

    def _point_at(self, name: str | None) -> None:
        try:
            self.current_name()
        except InputError:
            self._pointer.rename(free_path(self._pointer.with_suffix(".damaged")))
        write_record(self._pointer, FORMAT, {"match": name})

    def _save(self, name: str, match: Match) -> None:
        events = [_event_fields(event) for event in match.events]
        fields = {
            "players": match.players,
            "rules": match.rules,
            "target": match.target,
            "events": events,
        }
        write_record(self._folder / f"{name}.json", FORMAT, fields)
