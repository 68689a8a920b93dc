"""Scores and history: the evening's standings, each player's form, and every match."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TypedDict

from paniclab_vision.api.views.match.score import Board, PlayerView, scoreboard
from paniclab_vision.game.names import name_key
from paniclab_vision.locales import InputError, Language
from paniclab_vision.match.match import Match
from paniclab_vision.referee.explain.coach import SLIP_NAMES
from paniclab_vision.store.match_repository import in_order

_NIGHT_ENDS = timedelta(hours=6)  # An evening goes on past midnight.
_CHARTED_TIMES = 40  # As many as a small chart can show.


class Unopened(TypedDict):
    """A match whose file does not open, and why."""

    id: str
    error: str


class Tally(TypedDict):
    """A player's line in the evening's standings."""

    name: str
    matches: int
    wins: int
    points: int


class Form(TypedDict):
    """A player's last times, and their usual slip."""

    name: str
    times: list[float]
    slip: str | None


class HistoryView(TypedDict):
    """Every match, the last evening's standings, and each player's form."""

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
class _PlayerTotals:
    name: str
    matches: int = 0
    wins: int = 0
    points: int = 0
    times: list[float] = field(default_factory=list)
    slips: Counter[str] = field(default_factory=Counter)


class History:
    """Past matches and standings, gathered a match at a time so that nothing is held up."""

    def __init__(self, lang: Language, now: datetime) -> None:
        self._lang, self._today = lang, str(now.date())
        self._boards: list[Board] = []
        self._unopened: list[Unopened] = []
        self._ever: dict[str, _PlayerTotals] = {}
        self._evenings: dict[str, dict[str, _PlayerTotals]] = {}

    def add(self, name: str, match: Match | InputError) -> None:
        """Take in a match. One with no round counts in no standings."""
        if isinstance(match, InputError):
            self._unopened.append({"id": name, "error": match.text.say(self._lang)})
            return
        self._boards.append(scoreboard(name, match, self._lang))
        if not match.is_removed and any(row.entries or row.result.winners for row in match.rounds):
            _add_match_to_totals(self._ever, match)
            _add_match_to_totals(self._evenings.setdefault(_evening(name, match), {}), match)

    def view(self) -> HistoryView:
        """Return every match, the last evening's standings, and each player's form."""
        # An evening that is yet to come was played with a clock that ran ahead.
        last = max(self._evenings, key=lambda day: (day <= self._today, day), default=None)
        slips = {kind.value: text.say(self._lang) for kind, text in SLIP_NAMES.items()}
        return {
            "matches": self._boards,
            "unopened": self._unopened,
            "evening": last,
            "standings": [
                {"name": one.name, "matches": one.matches, "wins": one.wins, "points": one.points}
                for one in _ranked_by_wins_and_points(self._evenings.get(last or "", {}))
            ],
            "players": [
                {
                    "name": one.name,
                    "times": one.times[-_CHARTED_TIMES:],
                    "slip": next((slips.get(slip) for slip, _ in one.slips.most_common(1)), None),
                }
                for one in _ranked_by_wins_and_points(self._ever)
            ],
        }

    def listing(self, *, removed: bool = False) -> list[Board | Unopened]:
        """Return the matches, or the removed ones, the oldest first."""
        both: list[Board | Unopened] = [
            *(one for one in self._boards if one["removed"] == removed),
            *self._unopened,
        ]
        return sorted(both, key=lambda one: in_order(one["id"]))

    def recent_players_and_last_match(self) -> Regulars:
        """Return those who have played before, and the last match."""
        boards = [board for board in self._boards[::-1] if not board["removed"]]
        players: dict[str, PlayerView] = {}
        for player in (one for board in boards for one in board["players"] if not one["level"]):
            players.setdefault(name_key(player["name"]), player)
        return {"players": list(players.values()), "last": boards[0] if boards else None}


def _evening(name: str, match: Match) -> str:
    """Return the date of the last evening on which a match was played."""
    try:
        time = datetime.fromisoformat(match.last_played or match.began or "")
        return str((time - _NIGHT_ENDS).date())
    except (ValueError, OverflowError):
        return name[:10]


def _add_match_to_totals(totals: dict[str, _PlayerTotals], match: Match) -> None:
    now = match.standing
    own = [totals.setdefault(name_key(name), _PlayerTotals(name)) for name in match.names]
    for player, one in enumerate(own):
        one.matches += 1
        one.wins += player == now.winner
        one.points += now.scores[player]
    for result in (row.result for row in match.rounds[: now.round - 1]):
        for guess in result.guesses:
            if guess.right and guess.seconds is not None:
                own[guess.player].times.append(guess.seconds)
            elif guess.slip and guess.player not in (result.winners or ()):
                own[guess.player].slips[guess.slip] += 1


def _ranked_by_wins_and_points(totals: dict[str, _PlayerTotals]) -> list[_PlayerTotals]:
    return sorted(totals.values(), key=lambda one: (-one.wins, -one.points))
