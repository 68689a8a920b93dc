"""The record of all matches: the evening's standings, each player's form, and a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from io import StringIO
from typing import Any

from paniclab_vision.game.match import Match
from paniclab_vision.game.names import name_key
from paniclab_vision.language import InputError, Language
from paniclab_vision.referee.coach import SLIP_NAMES
from paniclab_vision.session.matches import MatchStore
from paniclab_vision.session.scoreboard import listed_board

_NIGHT_ENDS, _CHARTED = timedelta(hours=6), 40
_COLUMNS = (
    *("match", "rules", "round", "player", "token", "result"),
    *("score", "seconds", "position", "card", "slip"),
)
HEADING = ",".join(_COLUMNS)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_NOT_TEXT = re.compile(rf"[\W\d_]|(true|false)$|({_MONTHS})[a-z]*\W*\d", re.IGNORECASE)
"""What a spreadsheet would take for a formula, a number or a date."""


@dataclass
class _Form:
    name: str
    matches: int = 0
    wins: int = 0
    points: int = 0
    times: list[float] = field(default_factory=list)
    slips: Counter[str] = field(default_factory=Counter)


def _evening(name: str, match: Match) -> str:
    """An evening goes on past midnight."""
    try:
        return str((datetime.fromisoformat(match.began or "") - _NIGHT_ENDS).date())
    except (ValueError, OverflowError):
        return name[:10]


def _forms(matches: Iterable[Match]) -> list[_Form]:
    forms: dict[str, _Form] = {}
    for match in matches:
        now = match.standing
        own = [forms.setdefault(name_key(name), _Form(name)) for name in match.names]
        for player, form in enumerate(own):
            form.matches += 1
            form.wins += player == now.winner
            form.points += now.scores[player]
        for result in match.results[: now.round - 1]:
            for guess in result.guesses:
                if guess.right and guess.seconds is not None:
                    own[guess.player].times.append(guess.seconds)
                elif guess.slip and guess.player not in (result.winners or ()):
                    own[guess.player].slips[guess.slip] += 1
    return sorted(forms.values(), key=lambda form: (-form.wins, -form.points))


def record(store: MatchStore, lang: Language) -> dict[str, Any]:
    stored = list(store.every())
    matches = [(_evening(name, one), one) for name, one in stored if isinstance(one, Match)]
    last = max((evening for evening, _ in matches), default=None)
    slip_names = {kind.value: text.say(lang) for kind, text in SLIP_NAMES.items()}
    return {
        "matches": [listed_board(name, match, lang) for name, match in stored],
        "evening": last,
        "standings": [
            {"name": form.name, "matches": form.matches, "wins": form.wins, "points": form.points}
            for form in _forms(match for evening, match in matches if evening == last)
        ],
        "players": [
            {
                "name": form.name,
                "times": form.times[-_CHARTED:],
                "slip": next((slip_names.get(slip) for slip, _ in form.slips.most_common(1)), None),
            }
            for form in _forms(match for _, match in matches)
        ],
    }


def spreadsheet(matches: Iterable[tuple[str, Match | InputError]]) -> str:
    """CSV, with a row for each player in each round."""
    writer = csv.writer(text := StringIO())
    writer.writerow(_COLUMNS)
    for name, match in matches:
        writer.writerows(_rows(name, match) if isinstance(match, Match) else ())
    return text.getvalue()


def _rows(name: str, match: Match) -> Iterator[list[object]]:
    now = match.standing
    is_begun = now.winner is None and (now.round == 1 or bool(match.result(now.round).wrong))
    for number in range(1, now.round + is_begun):
        result, scores = match.result(number), match.scoring.standing(match.results[:number]).scores
        outcomes = (("won", result.winners or ()), ("close", result.close), ("wrong", result.wrong))
        for player, called in enumerate(match.names):
            outcome = next((word for word, players in outcomes if player in players), "")
            guess = next((guess for guess in result.guesses if guess.player == player), None)
            yield [
                name if re.fullmatch(r"[0-9][0-9-]+", name) else _as_text(name),
                *(match.rules.value, number, _as_text(called), player + 1, outcome, scores[player]),
                *(
                    (guess.seconds, guess.position, guess.card, _as_text(guess.slip or ""))
                    if guess
                    else [""] * 4
                ),
            ]


def _as_text(words: str) -> str:
    return f"'{words}" if _NOT_TEXT.match(words) else words
