"""An award for every player, each true to the match's record."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypedDict

from paniclab_vision.locales import Language, Text
from paniclab_vision.match.match import Match
from paniclab_vision.match.result import Result


class Award(TypedDict):
    """A player's award, and why they get it."""

    player: int
    title: str
    reason: str


def awards(match: Match, lang: Language) -> list[Award]:
    """Give each player of a finished match the first award that they have earned."""
    if match.standing.winner is None:
        return []
    given: dict[int, Award] = {}
    for player, title, reason in _earned(match):
        given.setdefault(
            player, {"player": player + 1, "title": title.say(lang), "reason": reason.say(lang)}
        )
    return list(given.values())


def _earned(match: Match) -> Iterator[tuple[int, Text, Text]]:
    """Yield every award that anybody has earned, the best first: player, title and reason."""
    now, players = match.standing, range(len(match.players))
    results = [row.result for row in match.counted_rounds]
    guesses = [one for result in results for one in result.guesses]
    wins = [[player in (result.winners or ()) for result in results] for player in players]
    if now.winner is not None:
        yield now.winner, Text("Champion"), Text("Points: {count}", count=now.scores[now.winner])
    timed = [
        (one.seconds, one.player, number)
        for number, result in enumerate(results, 1)
        for one in result.guesses
        if one.right and one.seconds is not None and one.player not in result.wrong
    ]
    if timed:
        _, player, number = min(timed)
        yield player, Text("Lightning"), Text("The quickest find, in round {round}", round=number)
    streaks = [max((len(list(run)) for won, run in groupby(own) if won), default=0) for own in wins]
    for player in _players_with_highest_count(streaks, least=2):
        yield (
            player,
            Text("On a roll"),
            Text("{count} round in a row", "{count} rounds in a row", count=streaks[player]),
        )
    for player in players:
        has_tried = any(wins[player]) or any(one.player == player for one in guesses)
        has_erred = any(not one.right for one in guesses if one.player == player)
        if has_tried and not has_erred and not any(player in one.wrong for one in results):
            yield player, Text("Steady hand"), Text("Never on a wrong card")
    yield from _consolation_awards(results, wins)


def _consolation_awards(
    results: Sequence[Result], wins: Sequence[list[bool]]
) -> Iterator[tuple[int, Text, Text]]:
    guesses = [one for result in results for one in result.guesses]
    for player in range(len(wins)):
        if results and wins[player][0]:
            yield player, Text("Early bird"), Text("Won the first round")
        if count := sum(wins[player]):
            yield player, Text("Amoeba hunter"), Text("Rounds won: {count}", count=count)
        if count := sum(one.right for one in guesses if one.player == player):
            yield player, Text("Sharp eye"), Text("Right cards found: {count}", count=count)
        if count := sum(player in result.wrong for result in results):
            yield player, Text("Daredevil"), Text("Bold tries: {count}", count=count)
        yield player, Text("Good sport"), Text("Rounds played: {count}", count=len(results))


def _players_with_highest_count(counts: Sequence[int], least: int) -> list[int]:
    return [player for player, count in enumerate(counts) if count == max(*counts, least)]
