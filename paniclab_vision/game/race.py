"""The race: who was first on the answer, who was wrong, and when the table must decide."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import inf

RACE_GOES_ON, DEAD_HEAT, LONGEST_DELAY = 0.7, 0.05, 5.0
HIDES_A_REACH = 0.6
"""Seconds of blackout in which a hand can come, touch a tile and go, all unseen."""
POSSIBLE, _SURE, _SURELY_DOWN = 0.04, 0.87, 0.985
"""The last is for a touch that costs its player the round, which a still hover must never do."""
_ENDS_RACE = 0.75
"""What may well have been a hover does not end the race for the others."""
LOST_TRACK = 0.08
"""A hand whose time is more doubtful was not followed well enough to be fined."""


@dataclass(frozen=True)
class Touch:
    """A hand has touched a tile, or may have. Each is told once, also a hand's second."""

    time: float
    hour: float
    """Where its player sits, from above 0 to 12: the top of the picture that first had the ring."""
    tiles: Mapping[str, float]
    """By tag, the chance that it touched that tile. What is left of 1 is for a hover."""
    time_doubt: float = 0.0
    """It may have been that much earlier or later, beyond what the frame rate allows."""
    hour_doubt: float = 0.0
    """The player may sit that many hours to either side."""
    frame_time: float = 1 / 30
    """The longest wait between the frames around it."""

    @property
    def chance(self) -> float:
        """That it touched any tile."""
        return sum(self.tiles.values())


@dataclass(frozen=True)
class Blackout:
    """The frames between these times were lost, or are not to be trusted."""

    since: float
    until: float


@dataclass(frozen=True)
class Attempt:
    """A touch that counts in the race."""

    touch: Touch
    owners: tuple[str, ...]
    """Whose it may be, the likeliest first."""
    tag: str
    """The likeliest tile."""
    is_right: bool


@dataclass(frozen=True)
class Call:
    first: str | None = None
    close: tuple[str, ...] = ()
    """Those whom the table must choose between. It may choose nobody."""
    wrong: tuple[str, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    """Each player's first touch, in order."""
    ends: float | None = None
    """When the race is over; None while only the table can end it."""


@dataclass(frozen=True)
class _Claim:
    """One of these players may have reached the answer between these times, as their first try."""

    names: tuple[str, ...]
    earliest: float
    latest: float
    frame_time: float = 0.0
    is_sure: bool = False


def call(
    touches: Sequence[Touch],
    owners: Sequence[tuple[str, ...]],
    answer: str | None,
    players: Collection[str],
    delays: Mapping[str, float],
    blackouts: Sequence[Blackout] = (),
) -> Call:
    """`owners[i]` are those whose `touches[i]` may be. `players` is empty if nobody knows them."""
    owned = sorted(
        ((touch, whose) for touch, whose in zip(touches, owners, strict=True) if whose),
        key=lambda pair: pair[0].time,
    )
    if answer is None:
        return _without_answer(owned)
    goes_on = RACE_GOES_ON + max(delays.values(), default=0)
    attempts, claims, wrong, ends = list[Attempt](), list[_Claim](), list[str](), None
    landed: dict[str, float] = {}
    # A doubtful touch spoils a player's later one only if it may have ended the other way.
    may_be_right, may_be_wrong = set[str](), set[str]()
    blind = [each for each in blackouts if each.until - each.since >= HIDES_A_REACH]
    blind_since = min((each.since for each in blind), default=inf)
    for touch, whose in owned:
        if ends is not None and touch.time > ends:
            break
        earliest, latest = _span(touch, blackouts)
        # Of two touches at once from one side, either may be the first, or a neighbour's.
        names = tuple(name for name in whose if landed.get(name, inf) + DEAD_HEAT > earliest)
        chance, right = touch.chance, touch.tiles.get(answer, 0)
        if not names or chance < POSSIBLE:
            continue
        is_owned, was_watched = len(whose) == 1, latest < blind_since
        if right > POSSIBLE:
            # Its owners share the chance, so a faint one is worth asking about only the likeliest.
            names = tuple(name for name in names if right > 2 * POSSIBLE or name == whose[0])
            is_sure = right > _SURE and may_be_wrong.isdisjoint(whose)
            claims.append(_Claim(names, earliest, latest, touch.frame_time, is_sure))
            may_be_right.update(names)
            wrong = [name for name in wrong if name not in names]
        elif is_owned and was_watched and chance > _SURELY_DOWN:
            # A doubtful touch may have been right, and have ended the race before this one.
            is_late = bool(claims) and latest + touch.frame_time / 2 > claims[0].earliest + goes_on
            if (
                latest - earliest < 2 * LOST_TRACK
                and not is_late
                and names[0] not in {*may_be_right, *wrong}
            ):
                wrong.append(names[0])
        may_be_wrong.update(names if chance - right > 1 - _SURE else ())
        if is_owned and (right > _SURE or chance > _SURELY_DOWN):
            landed.setdefault(names[0], latest)
        if chance > 0.5 or right > POSSIBLE:
            attempts.append(Attempt(touch, whose, _likeliest(touch), right > 0.5))
        if ends is None and right > _ENDS_RACE:
            ends = touch.time + goes_on
        elif ends is None and players and landed.keys() >= set(players):
            ends = touch.time
    for each in blind:
        free = tuple(name for name in players if landed.get(name, inf) > each.since)
        claims.append(_Claim(free, each.since, each.until))
    close = _contenders(claims, delays)
    is_clear = any(claim.is_sure and claim.names == close for claim in claims) and len(close) == 1
    first = close[0] if is_clear else None
    return Call(first, () if first else close, tuple(wrong), tuple(attempts), ends)


def _likeliest(touch: Touch) -> str:
    return max(touch.tiles, key=lambda tag: touch.tiles[tag])


def _without_answer(owned: Sequence[tuple[Touch, tuple[str, ...]]]) -> Call:
    """With no card to find no hand is wrong, and the first ends the race."""
    for touch, whose in owned:
        if touch.chance > 0.5:
            attempt = Attempt(touch, whose, _likeliest(touch), is_right=False)
            return Call(attempts=(attempt,), ends=touch.time)
    return Call()


def _span(touch: Touch, blackouts: Sequence[Blackout]) -> tuple[float, float]:
    """The earliest and the latest that it can have been."""
    earliest, latest = touch.time - touch.time_doubt, touch.time + touch.time_doubt
    for each in blackouts:
        if each.since <= latest and earliest <= each.until:
            earliest, latest = min(earliest, each.since), max(latest, each.until)
    return earliest, latest


def _contenders(claims: Sequence[_Claim], delays: Mapping[str, float]) -> tuple[str, ...]:
    """All who may have been there before every sure touch, or too soon after it to tell."""

    def is_beaten(name: str, claim: _Claim, by: _Claim) -> bool:
        margin = max(DEAD_HEAT, claim.frame_time + by.frame_time)
        latest = by.latest + max((delays.get(other, 0) for other in by.names), default=0)
        return by.is_sure and claim.earliest + delays.get(name, 0) >= latest + margin

    return tuple(
        dict.fromkeys(
            name
            for claim in claims
            for name in claim.names
            if not any(is_beaten(name, claim, other) for other in claims)
        )
    )
