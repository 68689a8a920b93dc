"""Scores and history: the evening's standings, each player's form, and every match."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TypedDict

from paniclab_vision.api.views.score import Board, PlayerView, scoreboard
from paniclab_vision.game.names import name_key
from paniclab_vision.locales import InputError, Language
from paniclab_vision.match.match import Match
from paniclab_vision.referee.explain.coach import SLIP_NAMES
from paniclab_vision.store.match_repository import in_order

_NIGHT_ENDS, _CHARTED = timedelta(hours=6), 40


class Unopened(TypedDict):
    id: str
    error: str


class Tally(TypedDict):
    name: str
    matches: int
    wins: int
    points: int


class Form(TypedDict):
    name: str
    times: list[float]
    slip: str | None


class HistoryView(TypedDict):
    matches: list[Board]
    unopened: list[Unopened]
    evening: str | None
    standings: list[Tally]
    players: list[Form]


class Regulars(TypedDict):
    """Those who have played before, the latest first, each as in their last match."""

    players: list[PlayerView]
    last: Board | None


@dataclass
class _Totals:
    name: str
    matches: int = 0
    wins: int = 0
    points: int = 0
    times: list[float] = field(default_factory=list)
    slips: Counter[str] = field(default_factory=Counter)


class History:
    """It takes the matches one at a time, so that a long one holds nothing up."""

    def __init__(self, lang: Language) -> None:
        self._lang = lang
        self._boards: list[Board] = []
        self._unopened: list[Unopened] = []
        self._ever: dict[str, _Totals] = {}
        self._evenings: dict[str, dict[str, _Totals]] = {}

    def add(self, name: str, match: Match | InputError) -> None:
        if isinstance(match, InputError):
            self._unopened.append({"id": name, "error": match.text.say(self._lang)})
            return
        self._boards.append(scoreboard(name, match, self._lang))
        if not match.is_removed:
            _count(self._ever, match)
            _count(self._evenings.setdefault(_evening(name, match), {}), match)

    def view(self) -> HistoryView:
        last = max(self._evenings, default=None)
        slips = {kind.value: text.say(self._lang) for kind, text in SLIP_NAMES.items()}
        return {
            "matches": self._boards,
            "unopened": self._unopened,
            "evening": last,
            "standings": [
                {"name": one.name, "matches": one.matches, "wins": one.wins, "points": one.points}
                for one in _ranked(self._evenings.get(last or "", {}))
            ],
            "players": [
                {
                    "name": one.name,
                    "times": one.times[-_CHARTED:],
                    "slip": next((slips.get(slip) for slip, _ in one.slips.most_common(1)), None),
                }
                for one in _ranked(self._ever)
            ],
        }

    def listing(self, *, removed: bool = False) -> list[Board | Unopened]:
        """The oldest first."""
        both: list[Board | Unopened] = [
            *(one for one in self._boards if one["removed"] == removed),
            *self._unopened,
        ]
        return sorted(both, key=lambda one: in_order(one["id"]))

    def regulars(self) -> Regulars:
        boards = [board for board in self._boards[::-1] if not board["removed"]]
        players: dict[str, PlayerView] = {}
        for player in (one for board in boards for one in board["players"] if not one["level"]):
            players.setdefault(name_key(player["name"]), player)
        return {"players": list(players.values()), "last": boards[0] if boards else None}


def _evening(name: str, match: Match) -> str:
    """The last on which it was played. An evening goes on past midnight."""
    try:
        time = datetime.fromisoformat(match.last_played or match.began or "")
        return str((time - _NIGHT_ENDS).date())
    except (ValueError, OverflowError):
        return name[:10]


def _count(totals: dict[str, _Totals], match: Match) -> None:
    now = match.standing
    own = [totals.setdefault(name_key(name), _Totals(name)) for name in match.names]
    for player, one in enumerate(own):
        one.matches += 1
        one.wins += player == now.winner
        one.points += now.scores[player]
    for result in match.results[: now.round - 1]:
        for placing in result.placings:
            if placing.right and placing.seconds is not None:
                own[placing.player].times.append(placing.seconds)
            elif placing.slip and placing.player not in (result.winners or ()):
                own[placing.player].slips[placing.slip] += 1


def _ranked(totals: dict[str, _Totals]) -> list[_Totals]:
    return sorted(totals.values(), key=lambda one: (-one.wins, -one.points))
