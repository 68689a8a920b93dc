"""What the camera leaves to the table. Each names its round, and can be answered late."""

from collections.abc import Iterator
from typing import Literal, TypedDict

from paniclab_vision.api.views.score import named, tokens
from paniclab_vision.game.seats import apart
from paniclab_vision.locales import Language, Text
from paniclab_vision.match.match import Match
from paniclab_vision.match.round import Seated
from paniclab_vision.session.state import State

Kind = Literal["seat", "close", "touched", "unscored", "offer", "moved"]


class Question(TypedDict):
    kind: Kind
    round: int
    text: str
    tokens: list[int]
    """Those who may be the answer, the likeliest first."""
    hour: float | None
    """In the picture, of the hand that is asked about."""
    roll: str | None
    """If its frames are kept."""


def questions(now: State, lang: Language) -> list[Question]:
    if (match := now.match) is None:
        return []

    def filmed(number: int) -> str | None:
        rolls = (one.roll for one in match.round(number).evidence[::-1] if one.race.is_over)
        return next((roll for roll in rolls if roll in now.clips and roll in now.rolls), None)

    return [
        {
            "kind": kind,
            "round": number,
            "text": text.say(lang),
            "tokens": tokens(players),
            "hour": hour,
            "roll": filmed(number),
        }
        for kind, number, text, players, hour in _open(now, match)
    ]


def _open(
    now: State, match: Match
) -> Iterator[tuple[Kind, int, Text, tuple[int, ...], float | None]]:
    standing, asked, everybody = match.standing, list[float](), tuple(range(len(match.players)))
    step = match.last_step
    if isinstance(step, Seated) and step is match.steps[-1] and match.has_moved(step):
        text = Text("I called the earlier rounds again from the new seats. Did you change places?")
        yield "moved", standing.round, text, (), None
    for number, result in enumerate(
        match.results[: standing.round - (standing.winner is not None)], 1
    ):
        for side in result.sides:
            if all(apart(side, other) > 0.5 for other in asked):
                asked.append(side)
                hour, seats = now.bearing.of(side), match.lineup(number).seats
                text = Text(
                    "Round {round}: whose hand came from {hour} o'clock?",
                    round=number,
                    hour=round(hour) % 12 or 12,
                )
                people = [one for one in everybody if one != match.opponent]
                people.sort(key=lambda one: match.names[one] in seats)
                yield "seat", number, text, tuple(people), hour
        if len(result.close) == 1:
            name = named(match, result.close)
            text = Text("Round {round}: did {name} touch it?", round=number, name=name)
            yield "touched", number, text, result.close, None
        elif result.close:
            text = Text("Round {round} is too close to call. Who was first?", round=number)
            yield "close", number, text, result.close, None
        elif result.offer is not None:
            text = Text(
                "Round {round}: with that correction {name} was right. Move the point?",
                round=number,
                name=match.names[result.offer],
            )
            yield "offer", number, text, (result.offer,), None
        elif result.is_unscored or _was_raced(now, match, number):
            text = Text("Round {round} ended with no point. Who was first?", round=number)
            yield "unscored", number, text, everybody, None


def _was_raced(now: State, match: Match, number: int) -> bool:
    """Its answer was shown on the live table, as after the timer, and it is still open."""
    round_ = match.round(number)
    is_played = round_.answer and round_.answer.tag and round_.evidence[-1].race.is_over
    is_open = not match.result(number).is_over and not match.undone
    return bool(is_played and is_open and now.live and now.settings.auto_score)
