"""A race, hand by hand and frame by frame. Times are seconds from the roll."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from paniclab_vision.api.views.match.sheet import result_text
from paniclab_vision.game.race import Call
from paniclab_vision.game.seats import Lineup, side_of
from paniclab_vision.locales import Language, MissingError, Text, listed
from paniclab_vision.match.match import Match
from paniclab_vision.referee.table import Point
from paniclab_vision.session.live.racing import call_of
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import State

_LEAST_MARGIN_S = 0.05  # Anything closer is for the players to call.


class HandView(TypedDict):
    """A hand or a token that landed."""

    name: str
    player: int | None
    """Their number, if it is known whose it is."""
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


class _Landing(NamedTuple):
    """A hand or a token on a card: when it came down, and whose it is."""

    seconds: float
    name: Text
    player: int | None
    card_id: str
    hour: float | None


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
    table = roll.verdict.table
    return [
        {
            "name": one.name.say(lang),
            "player": one.player,
            "seconds": round(one.seconds, 3),
            "position": place + 1,
            "center": table.ring[place].center or (0, 0),
            "hour": one.hour and now.bearing.of(one.hour),
            "right": place == roll.verdict.answer,
        }
        for one in sorted(_landings(now, roll), key=lambda one: one.seconds)
        if (place := table.place_of(one.card_id)) is not None
    ]


def _landings(now: State, roll: Roll) -> Iterator[_Landing]:
    """Yield each hand and token that came down on a card in a roll's race."""
    lineup = _lineup(now, roll)
    numbers = {name: number for number, name in enumerate(lineup.names, 1)}
    for one in call_of(roll, lineup).attempts:
        name = _possible_owners_text(now, one.owners)
        player = numbers.get(one.owners[0]) if len(one.owners) == 1 else None
        yield _Landing(one.touch.time, name, player, one.card_id, one.touch.hour or None)
    for token in roll.race.tokens:
        name = Text("token {number}", number=token.number)
        if token.number <= len(lineup.names):
            name = listed([lineup.names[token.number - 1]])
        yield _Landing(token.time or 0, name, token.number, token.card_id, None)


def winning_margin_s(match: Match, number: int) -> float | None:
    """Return by how much a round's winner beat the next right hand, where the camera shows that."""
    result = match.result(number)
    right = sorted(
        (one.seconds, one.player) for one in result.guesses if one.right and one.seconds is not None
    )
    if not right[1:] or any(match.players[player].delay for _, player in right):
        return None
    (first_s, first), (second_s, _) = right[:2]
    margin_s = round(second_s - first_s, 2)
    return margin_s if result.winners == (first,) and margin_s >= _LEAST_MARGIN_S else None


def race_message(now: State, roll: Roll, lang: Language) -> str | None:
    """Say the round's result, or else what the camera saw."""
    match, number = now.match, now.rounds.get(roll.id)
    if match and number and (result := result_text(match, number)):
        return result.say(lang)
    text = _call_text(now, call_of(roll, _lineup(now, roll))) if roll.race.is_over else None
    return text.say(lang) if text else None


def _lineup(now: State, roll: Roll) -> Lineup:
    """Return the players and seats of a roll's round, or else the present ones."""
    number = now.rounds.get(roll.id)
    return now.match.lineup(number) if now.match and number else now.lineup


def _hand_owner_text(now: State, owner: str) -> Text:
    if (side := side_of(owner)) is None:
        return listed([owner])
    return Text("the hand from {hour} o'clock", hour=round(now.bearing.of(side)) % 12 or 12)


def _possible_owners_text(now: State, owners: tuple[str, ...]) -> Text:
    first, *others = (_hand_owner_text(now, owner) for owner in owners)
    return Text("{one} or {other}", one=first, other=others[0]) if others else first


def _call_text(now: State, call: Call) -> Text | None:
    """Say who the camera saw first on the right card, or that it cannot tell."""
    if call.first:
        return Text("First on the card: {name}.", name=_hand_owner_text(now, call.first))
    if len(call.close) == 1:
        return Text("Did {name} touch it?", name=_hand_owner_text(now, call.close[0]))
    if call.close:
        return Text(
            "Too close to call: {names}.",
            names=listed(_hand_owner_text(now, one) for one in call.close),
        )
    return Text("No hand is on the right card.") if call.attempts else None
