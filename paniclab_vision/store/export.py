"""Every match in one text, a part at a time. Those that do not open are added to `left_out`."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from io import StringIO

from paniclab_vision.locales import InputError
from paniclab_vision.match.match import Match
from paniclab_vision.store.match_file import FORMAT, match_bytes, without_secret
from paniclab_vision.store.match_repository import Stored

Export = Callable[[Iterable[Stored], list[tuple[str, InputError]]], Iterator[str]]
_COLUMNS = (
    *("match", "rules", "round", "player", "token", "result"),
    *("score", "seconds", "position", "card", "slip"),
)
HEADING = ",".join(_COLUMNS)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_NOT_TEXT = re.compile(rf"[\W\d_]|(true|false)$|({_MONTHS})[a-z]*\W*\d", re.IGNORECASE)
"""What a spreadsheet would take for a formula, a number or a date."""


def spreadsheet(stored: Iterable[Stored], left_out: list[tuple[str, InputError]]) -> Iterator[str]:
    """Yield the matches as CSV, with a row for each player in each round."""
    # The mark at its start tells Excel that the names are not Latin-1.
    yield f"\ufeff{HEADING}\r\n"
    for name, match in stored:
        if isinstance(match, InputError):
            left_out.append((name, match))
        elif not match.is_removed:
            csv.writer(text := StringIO()).writerows(_csv_rows(name, match))
            yield text.getvalue()


def bundle(stored: Iterable[Stored], left_out: list[tuple[str, InputError]]) -> Iterator[str]:
    """Yield the matches' own files as one, which another device can load."""
    yield f'{{"format":{FORMAT},"matches":['
    comma = ""
    for name, match in stored:
        if isinstance(match, InputError):
            left_out.append((name, match))
        elif not match.is_removed:
            yield comma + match_bytes(without_secret(match)).decode().rstrip()
            comma = ","
    yield "]}"


def _csv_rows(name: str, match: Match) -> Iterator[list[object]]:
    now, standings = match.standing, match.standings
    name = name if re.fullmatch(r"[0-9][0-9-]+", name) else _escape_for_spreadsheet(name)
    is_begun = now.winner is None and (now.round == 1 or bool(match.result(now.round).wrong))
    for number in range(1, now.round + is_begun):
        result, scores = match.result(number), standings[min(number, len(standings) - 1)].scores
        close = (*result.close, *result.claimants)
        outcomes = (("won", result.winners or ()), ("close", close), ("wrong", result.wrong))
        for player, called in enumerate(match.names):
            outcome = next((word for word, players in outcomes if player in players), "")
            seen = next((one for one in result.guesses if one.player == player), None)
            guess = (
                [seen.seconds, seen.position, seen.card, _escape_for_spreadsheet(seen.slip or "")]
                if seen
                else []
            )
            row = [
                name,
                match.rules.value,
                number,
                _escape_for_spreadsheet(called),
                player + 1,
                outcome,
            ]
            yield [*row, scores[player], *(guess or [""] * 4)]


def _escape_for_spreadsheet(words: str) -> str:
    return f"'{words}" if _NOT_TEXT.match(words) else words
