"""A race, hand by hand and frame by frame. Times are seconds from the roll."""

from typing import TypedDict

from paniclab_vision.api.views.sheet import result_text
from paniclab_vision.game.race import Call
from paniclab_vision.game.seats import Lineup, side_of
from paniclab_vision.locales import Language, MissingError, Text, listed
from paniclab_vision.referee.table import Point
from paniclab_vision.session.live.racing import call_of
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import State


class HandView(TypedDict):
    """A hand or a token that landed."""

    name: str
    seconds: float
    position: int
    center: Point
    hour: float | None
    """In the picture, where its arm came from."""
    right: bool


class Finish(TypedDict):
    """A race's hands, and the times of its frames."""

    roll: str
    round: int | None
    message: str | None
    size: tuple[int, int]
    side: float
    """Of a card, in pixels."""
    answer: list[Point] | None
    times: list[float]
    hands: list[HandView]


def photo_finish(now: State, name: str, lang: Language) -> Finish:
    """Return a roll's race, or raise MissingError while it is secret or no longer kept."""
    roll, number = now.rolls.get(name), now.rounds.get(name)
    if roll is None or not roll.is_shown or name not in now.clips:
        raise MissingError("That round's pictures are no longer kept.")
    table, answer = roll.verdict.table, roll.verdict.answer
    corners = table.ring[answer or 0].corners or ((0, 0), (1, 0))
    return {
        "roll": name,
        "round": number,
        "message": race_message(now, roll, lang),
        "size": table.size or (0, 0),
        "side": abs(complex(*corners[0]) - complex(*corners[1])),
        "answer": None if answer is None else list(corners),
        "times": sorted(now.clips[name]),
        "hands": hands(now, roll, lang),
    }


def hands(now: State, roll: Roll, lang: Language) -> list[HandView]:
    """Return the hands and tokens of a race, in the order in which they landed."""
    table, lineup = roll.verdict.table, _lineup(now, roll)
    landed: list[tuple[float, Text, str, float | None]] = [
        (one.touch.time, _either(now, one.owners), one.card_id, one.touch.hour or None)
        for one in call_of(roll, lineup).attempts
    ]
    for token in roll.race.tokens:
        name = Text("token {number}", number=token.number)
        name = (
            listed([lineup.names[token.number - 1]]) if token.number <= len(lineup.names) else name
        )
        landed.append((token.time or 0, name, token.card_id, None))
    return [
        {
            "name": name.say(lang),
            "seconds": round(time, 3),
            "position": place + 1,
            "center": table.ring[place].center or (0, 0),
            "hour": hour and now.bearing.of(hour),
            "right": place == roll.verdict.answer,
        }
        for time, name, card_id, hour in sorted(landed, key=lambda one: one[0])
        if (place := table.place_of(card_id)) is not None
    ]


def race_message(now: State, roll: Roll, lang: Language) -> str | None:
    """Say the round's result, or else what the camera saw."""
    match, number = now.match, now.rounds.get(roll.id)
    if match and number and (result := result_text(match, number)):
        return result.say(lang)
    text = _call_text(now, call_of(roll, _lineup(now, roll))) if roll.race.is_over else None
    return text.say(lang) if text else None


def _lineup(now: State, roll: Roll) -> Lineup:
    number = now.rounds.get(roll.id)
    return now.match.lineup(number) if now.match and number else now.lineup


def _who(now: State, owner: str) -> Text:
    if (side := side_of(owner)) is None:
        return listed([owner])
    return Text("the hand from {hour} o'clock", hour=round(now.bearing.of(side)) % 12 or 12)


def _either(now: State, owners: tuple[str, ...]) -> Text:
    first, *others = (_who(now, owner) for owner in owners)
    return Text("{one} or {other}", one=first, other=others[0]) if others else first


def _call_text(now: State, call: Call) -> Text | None:
    if call.first:
        return Text("First on the card: {name}.", name=_who(now, call.first))
    if len(call.close) == 1:
        return Text("Did {name} touch it?", name=_who(now, call.close[0]))
    if call.close:
        return Text(
            "Too close to call: {names}.", names=listed(_who(now, one) for one in call.close)
        )
    return Text("No hand is on the right card.") if call.attempts else None
