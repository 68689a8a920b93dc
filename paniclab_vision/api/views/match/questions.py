"""What the referee leaves to the players. Each question names its round, and can wait."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypedDict

from paniclab_vision.api.views.match.score import named, player_numbers
from paniclab_vision.game.seats import apart
from paniclab_vision.locales import Language, Text
from paniclab_vision.match.match import Match
from paniclab_vision.match.seat_plan import SAME_HAND_HOURS
from paniclab_vision.session.state import State

Kind = Literal["seat", "close", "touched", "penalty", "same-roll"]


class Question(TypedDict):
    """A question, with what its answer must name."""

    kind: Kind
    round: int
    text: str
    players: list[int]
    """Those who may be the answer, the likeliest first."""
    side: float | None
    """What an answer names the hand by."""
    hour: float | None
    """In the picture, of the hand that is asked about."""
    position: int | None
    """Of the card that it was on."""
    replay: str | None
    """The roll's ID, while its frames are kept."""


class _UntranslatedQuestion(NamedTuple):
    kind: Kind
    round: int
    text: Text
    players: tuple[int, ...] = ()
    side: float | None = None
    position: int | None = None


def questions(now: State, lang: Language) -> list[Question]:
    """Return the open questions. Those about the roll on the table come last."""
    if (match := now.match) is None:
        return []
    filmed = {
        number: roll
        for roll, number in now.rounds.items()
        if roll in now.clips and now.rolls[roll].is_shown
    }
    return [
        {
            "kind": one.kind,
            "round": one.round,
            "text": one.text.say(lang),
            "players": player_numbers(one.players),
            "side": one.side,
            "hour": None if one.side is None else now.bearing.of(one.side),
            "position": one.position,
            "replay": filmed.get(one.round),
        }
        for one in (*_questions_about_undecided_rounds(now, match), *_about_last_roll(now, match))
    ]


def _questions_about_undecided_rounds(now: State, match: Match) -> Iterator[_UntranslatedQuestion]:
    asked: list[tuple[int, float]] = []
    rows = [
        (at, row)
        for at, row in enumerate(match.counted_rounds, 1)
        if row.result.sides or row.result.close
    ]
    for number, row in rows:
        result, moves = row.result, row.seats.moves
        for side in result.sides:
            # One answer settles every round that asks about this hand.
            if not any(
                then == moves and apart(side, other) <= SAME_HAND_HOURS for then, other in asked
            ):
                asked.append((moves, side))
                hour = round(now.bearing.of(side)) % 12 or 12
                text = Text(
                    "Round {round}: whose hand came from {hour} o'clock?", round=number, hour=hour
                )
                people = [one for one in range(len(match.players)) if one != match.opponent]
                people.sort(key=row.seats.hours.__contains__)
                yield _UntranslatedQuestion("seat", number, text, tuple(people), side)
        if len(result.close) == 1:
            text = Text(
                "Round {round}: did {name} touch it?", round=number, name=named(match, result.close)
            )
            yield _UntranslatedQuestion("touched", number, text, result.close)
        elif result.close:
            text = Text("Round {round} is too close to call. Who was first?", round=number)
            yield _UntranslatedQuestion("close", number, text, result.close)


def _about_last_roll(now: State, match: Match) -> Iterator[_UntranslatedQuestion]:
    """Yield the questions that leave the screen at the next roll."""
    roll = now.live.last if now.live else now.photo
    number = now.rounds.get(roll.id) if roll else None
    if number is None or number != len(match.rounds):
        return
    row = match.round(number)
    if row.evidence and (earlier := row.evidence.may_repeat):
        yield _UntranslatedQuestion(
            "same-roll", number, Text("Is this the same roll as in round {round}?", round=earlier)
        )
    for player in row.result.proposed:
        position = next(
            (one.position for one in row.result.guesses if one.player == player and not one.right),
            None,
        )
        text = Text("Did {name} touch a wrong card?", name=match.names[player])
        yield _UntranslatedQuestion("penalty", number, text, (player,), position=position)
