"""The race for a live roll: what joins it, when it ends, and what is told of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf

from paniclab_vision.game.race import Blackout, Call, Touch
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Lineup, side_of
from paniclab_vision.match.match import Match
from paniclab_vision.match.opponent import seconds_for
from paniclab_vision.match.round import LaidToken, Race
from paniclab_vision.session.announcer import Event
from paniclab_vision.session.roll import Roll

UNWATCHED = 1.0
"""The seconds that a race is taken to have gone on between two cameras."""
_THROWING = 0.3
"""In these seconds nobody knows the answer yet, so an unlikely touch is the thrower's hand."""
_MOST_TOUCHES = 60


def joined(roll: Roll, seen: Sequence[Touch | Blackout]) -> Race:
    """Its race, with what was seen since the roll and before it was closed."""
    touches, blackouts = list(roll.race.touches), {one.since: one for one in roll.race.blackouts}
    closed = inf if roll.closed_at is None else roll.closed_at
    for one in seen:
        match one:
            case Touch(time) if 0 <= time - roll.began <= closed:
                if time - roll.began > _THROWING or one.chance > 0.5:
                    touches.append(replace(one, time=round(time - roll.began, 4)))
            case Blackout(since, until) if until > roll.began and since - roll.began < closed:
                since = round(max(since - roll.began, 0), 4)
                blackouts[since] = Blackout(since, round(until - roll.began, 4))
    return replace(
        roll.race, touches=tuple(touches[:_MOST_TOUCHES]), blackouts=(*blackouts.values(),)
    )


def age_of(roll: Roll) -> float:
    """When the last thing that is known of it happened."""
    times = (*(one.time for one in roll.race.touches), *(one.until for one in roll.race.blackouts))
    return max((*times, roll.shown_at or 0, roll.closed_at or 0))


def interrupted(roll: Roll) -> Race:
    """Its race, of which a part went unseen."""
    race, age = roll.race, age_of(roll)
    if race.is_over or not (roll.is_watched or race.is_begun):
        return race
    return replace(race, blackouts=(*race.blackouts, Blackout(age + 0.1, age + UNWATCHED)))


def opposed(roll: Roll, match: Match, now: float) -> Race:
    """With the referee's own hand or token, once its time has come."""
    race, answer, player = roll.race, roll.answer, match.opponent
    if player is None or not (answer and answer.tag and roll.is_opposed):
        return race
    if race.opponent is not None or (level := match.players[player].level) is None:
        return race
    seconds = (roll.decided_at or 0) + seconds_for(level, answer.steps, _races(match, player))
    if seconds > min(now, inf if roll.closed_at is None else roll.closed_at):
        return race
    token = (LaidToken(player + 1, answer.tag, seconds),) * (match.rules is Rules.GUIDE)
    return replace(race, opponent=seconds, tokens=race.tokens + token)


def _races(match: Match, opponent: int) -> list[tuple[int, float | None]]:
    races = []
    for number, result in enumerate(match.results, 1):
        if (answer := match.round(number).answer) and result.winners:
            times = (one.seconds for one in result.placings if one.right and one.player != opponent)
            races.append((answer.steps, next(times, None)))
    return races


def call_of(roll: Roll, lineup: Lineup) -> Call:
    is_raced = roll.answer and roll.verdict.table.rules is Rules.OFFICIAL
    return roll.race.call(roll.answer, lineup) if roll.answer and is_raced else Call()


def race_fields(roll: Roll, call: Call, hour_of: Callable[[float], float]) -> Event:
    def name(owner: str) -> str:
        return owner if (side := side_of(owner)) is None else str(round(hour_of(side)) % 12 or 12)

    table = roll.verdict.table
    places = ((one, table.place_of(one.card_id) or 0) for one in call.attempts)
    return {
        "first": call.first and name(call.first),
        "close": list(map(name, call.close)),
        "wrong": list(map(name, call.wrong)),
        "hands": [
            {
                "player": name(attempt.owners[0]),
                "position": place + 1,
                "center": table.pointer(place)["center"],
                "landed": round(roll.began + attempt.touch.time, 3),
                "right": attempt.is_right,
            }
            for attempt, place in places
        ],
    }
