"""The race for a live roll: what joins it, when it ends, and what is told of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import inf

from paniclab_vision.game.race import Blackout, Call, Touch
from paniclab_vision.game.rules import rule_set
from paniclab_vision.game.seats import Lineup, side_of
from paniclab_vision.match.evidence import LaidToken, Race
from paniclab_vision.match.match import Match
from paniclab_vision.match.opponent import seconds_for
from paniclab_vision.session.announcer import Event
from paniclab_vision.session.roll import Roll

UNWATCHED_S = 1.0  # How long a race is taken to have gone on between two cameras.
_LAST_SEEN_S = 0.1  # A blackout begins this long after the last thing that was seen.
_MOST_TOUCHES = 60  # Bounds a round's record, however restless the hands.


def joined(roll: Roll, seen: Sequence[Touch | Blackout]) -> Race:
    """Return a roll's race with the touches and blackouts from its start to its close."""
    touches, blackouts = list(roll.race.touches), {one.since: one for one in roll.race.blackouts}
    closed = inf if roll.closed_at is None else roll.closed_at
    for one in seen:
        match one:
            case Touch(time) if 0 <= time - roll.began <= closed:
                touches.append(replace(one, time=round(time - roll.began, 4)))
            case Blackout(since, until) if until > roll.began and since - roll.began < closed:
                since = round(max(since - roll.began, 0), 4)
                blackouts[since] = Blackout(since, round(until - roll.began, 4))
    return replace(
        roll.race, touches=tuple(touches[:_MOST_TOUCHES]), blackouts=(*blackouts.values(),)
    )


def age_of(roll: Roll) -> float:
    """Return the seconds from a roll to the last thing that is known of it."""
    times = (*(one.time for one in roll.race.touches), *(one.until for one in roll.race.blackouts))
    return max((*times, roll.shown_at or 0, roll.closed_at or 0))


def interrupted(roll: Roll) -> Race:
    """Return a roll's race with a blackout for the part that went unseen."""
    race, age = roll.race, age_of(roll)
    if race.is_over or not (race.is_begun or roll.is_watched):
        return race
    return replace(
        race, blackouts=(*race.blackouts, Blackout(age + _LAST_SEEN_S, age + UNWATCHED_S))
    )


def opposed(roll: Roll, match: Match, now: float) -> Race:
    """Return a roll's race with the referee's own hand or token, once its time has come."""
    race, answer, player = roll.race, roll.answer, match.opponent
    if player is None or not (answer and answer.card_id and roll.is_watched):
        return race
    if race.opponent is not None or (level := match.players[player].level) is None:
        return race
    seconds = (roll.decided_at or 0) + seconds_for(level, answer.steps, _races(match, player))
    if seconds > min(now, inf if roll.closed_at is None else roll.closed_at):
        return race
    token = (LaidToken(player + 1, answer.card_id, seconds),) * (not match.rule_set.races_by_hand)
    return replace(race, opponent=seconds, tokens=race.tokens + token)


def _races(match: Match, opponent: int) -> Iterator[tuple[int, float | None]]:
    """Yield each won round's steps, and the seconds of a person who found the card, if any."""
    for row in match.rounds:
        if row.answer and row.result.winners:
            times = (
                one.seconds for one in row.result.guesses if one.right and one.player != opponent
            )
            yield row.answer.steps, next(times, None)


def call_of(roll: Roll, lineup: Lineup) -> Call:
    """Call a roll's race, as far as it has gone."""
    by_hand = rule_set(roll.verdict.table.rules).races_by_hand
    return roll.race.call(roll.answer, lineup) if roll.answer and by_hand else Call()


def race_fields(roll: Roll, call: Call, hour_of: Callable[[float], float]) -> Event:
    """Return the fields of the `race` event."""

    def name(owner: str) -> str:
        """Return a player's name, or for an unknown hand its hour in the picture."""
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
