"""The race: who was first on the answer, who was wrong, and when the players must decide."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import inf

RACE_GOES_ON_S = 0.7  # After the first right touch, as ruled.
DEAD_HEAT_S = 0.05  # Two right touches closer than this are a close call, as ruled.
LONGEST_DELAY_S = 5.0  # The largest handicap, as ruled.
HIDES_A_REACH_S = 0.6  # In so long a blackout a hand can come, touch and go, all unseen.
LOST_TRACK_S = 0.08  # A hand whose time is more doubtful was not followed well.
POSSIBLE = 0.04  # A smaller chance of a touch is not worth a question.
LIKELY = 0.5  # Above this chance a touch is reported as one.
_DOUBT_GOES_ON_S = 1.0  # What may be a hover leaves the others so much longer to get there.
_SURELY_DOWN = 0.965  # A hand that is less likely to have touched wins nothing and costs nothing.
_SURE = 0.87  # A right touch must also be so likely to be on the answer, and not beside it.


@dataclass(frozen=True)
class Touch:
    """A hand has touched a tile, or may have. Each is told once, also a hand's second."""

    time: float
    hour: float
    """Where its player sits, from above 0 to 12: the top of the picture that first had the ring."""
    tiles: Mapping[str, float]
    """By card ID, the chance that it touched that tile. What is left of 1 is for a hover."""
    time_margin: float = 0.0
    """It may have been that much earlier or later, beyond what the frame rate allows."""
    hour_sigma: float = 0.0
    """The player may sit that many hours to either side."""
    frame_time: float = 1 / 30
    """The longest wait between the frames around it."""

    @property
    def chance(self) -> float:
        """The chance that the hand touched any tile."""
        return sum(self.tiles.values())

    @property
    def earliest(self) -> float:
        """The earliest time that its margin allows."""
        return self.time - self.time_margin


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
    card_id: str
    """The likeliest tile."""
    is_right: bool


@dataclass(frozen=True)
class Call:
    """The camera's call of a race."""

    first: str | None = None
    close: tuple[str, ...] = ()
    """Those whom the players must choose between. They may choose nobody."""
    wrong: tuple[str, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    """Each player's first touch, in order."""
    ends: float | None = None
    """When the race is over; None while only the players can end it."""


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
    """Call a race for the card whose ID is `answer`.

    `owners[i]` are those whose `touches[i]` may be. `players` is empty if nobody knows them.
    """
    owned = sorted(
        ((touch, whose) for touch, whose in zip(touches, owners, strict=True) if whose),
        key=lambda pair: pair[0].time,
    )
    if answer is None:
        return _without_answer(owned)
    race = _Race(answer, players, delays, blackouts)
    for touch, whose in owned:
        if race.ends is not None and touch.time > race.ends:
            break
        race.add(touch, whose)
    return race.call()


class _Race:
    """A race in which touches are added in order of time."""

    def __init__(
        self,
        answer: str,
        players: Collection[str],
        delays: Mapping[str, float],
        blackouts: Sequence[Blackout],
    ) -> None:
        self._answer, self._players = answer, players
        self._delays, self._blackouts = delays, blackouts
        self._goes_on = RACE_GOES_ON_S + max(delays.values(), default=0)
        self._blind = [each for each in blackouts if each.until - each.since >= HIDES_A_REACH_S]
        self._attempts: list[Attempt] = []
        self._claims: list[_Claim] = []
        self._wrong: list[str] = []
        self._landed: dict[str, float] = {}
        # A doubtful touch spoils a player's later one only if it may have ended the other way.
        self._may_be_right: set[str] = set()
        self._may_be_wrong: set[str] = set()
        self.ends: float | None = None

    def add(self, touch: Touch, whose: tuple[str, ...]) -> None:
        """Enter a touch as right, wrong or doubtful, and bring the race's end forward if due."""
        earliest, latest = _span(touch, self._blackouts)
        # Of two touches at once from one side, either may be the first, or a neighbour's.
        names = tuple(one for one in whose if self._landed.get(one, inf) + DEAD_HEAT_S > earliest)
        chance, right = touch.chance, touch.tiles.get(self._answer, 0)
        if not names or chance < POSSIBLE:
            return
        is_owned, is_down = len(whose) == 1, chance > _SURELY_DOWN
        is_right = is_down and right > _SURE
        # A hand that may have lain there since before the start has not surely landed.
        is_new = touch.earliest > 0
        if right > POSSIBLE:
            # Its owners share the chance, so a faint one is worth asking about only the likeliest.
            names = tuple(name for name in names if right > 2 * POSSIBLE or name == whose[0])
            is_sure = is_right and is_new and self._may_be_wrong.isdisjoint(whose)
            self._claims.append(_Claim(names, earliest, latest, touch.frame_time, is_sure))
            self._may_be_right.update(names)
            self._wrong = [name for name in self._wrong if name not in names]
        elif is_owned and self._is_surely_wrong(touch, names[0]):
            self._wrong.append(names[0])
        self._may_be_wrong.update(names if chance - right > 1 - _SURE else ())
        if is_owned and is_down:
            self._landed.setdefault(names[0], latest)
        if chance > LIKELY or right > POSSIBLE:
            self._attempts.append(
                Attempt(touch, whose, _likeliest_touched_card_id(touch), right > LIKELY)
            )
        if right > LIKELY and is_new:
            self._end_no_later_than(
                touch.time + self._goes_on + (0 if is_right else _DOUBT_GOES_ON_S)
            )
        elif not self._is_won and self._players and self._landed.keys() >= set(self._players):
            self._end_no_later_than(touch.time)

    @property
    def _is_won(self) -> bool:
        return any(attempt.is_right for attempt in self._attempts)

    def _end_no_later_than(self, time: float) -> None:
        self.ends = time if self.ends is None else min(self.ends, time)

    def call(self) -> Call:
        """Return who was first, who is too close to call, and who was wrong."""
        claims = list(self._claims)
        for each in self._blind:
            free = tuple(one for one in self._players if self._landed.get(one, inf) > each.since)
            claims.append(_Claim(free, each.since, each.until))
        close = _contenders(claims, self._delays)
        is_clear = len(close) == 1 and any(one.is_sure and one.names == close for one in claims)
        first = close[0] if is_clear else None
        return Call(
            first, () if first else close, tuple(self._wrong), tuple(self._attempts), self.ends
        )

    def _is_surely_wrong(self, touch: Touch, name: str) -> bool:
        earliest, latest = _span(touch, self._blackouts)
        was_watched = all(latest < each.since for each in self._blind)
        # A doubtful touch may have been right, and have ended the race before this one.
        may_have_ended = self._claims[0].earliest + self._goes_on if self._claims else inf
        return (
            was_watched
            and touch.chance > _SURELY_DOWN
            and latest - earliest < 2 * LOST_TRACK_S
            and latest + touch.frame_time / 2 <= may_have_ended
            and name not in {*self._may_be_right, *self._wrong}
        )


def _likeliest_touched_card_id(touch: Touch) -> str:
    return max(touch.tiles, key=lambda card_id: touch.tiles[card_id])


def _without_answer(owned: Sequence[tuple[Touch, tuple[str, ...]]]) -> Call:
    """Call a race with no card to find: no hand is wrong, and the first ends it."""
    for touch, whose in owned:
        if touch.chance > LIKELY:
            attempt = Attempt(touch, whose, _likeliest_touched_card_id(touch), is_right=False)
            return Call(attempts=(attempt,), ends=touch.time)
    return Call()


def _span(touch: Touch, blackouts: Sequence[Blackout]) -> tuple[float, float]:
    """Return the earliest and the latest time at which a touch can have been."""
    earliest, latest = touch.earliest, touch.time + touch.time_margin
    for each in blackouts:
        if each.since <= latest and earliest <= each.until:
            earliest, latest = min(earliest, each.since), max(latest, each.until)
    return earliest, latest


def _contenders(claims: Sequence[_Claim], delays: Mapping[str, float]) -> tuple[str, ...]:
    """Return all who may have come before every sure touch, or too soon after it to tell."""

    def is_beaten(name: str, claim: _Claim, by: _Claim) -> bool:
        """Tell whether another's sure touch came clearly before this one, handicaps counted."""
        margin = max(DEAD_HEAT_S, claim.frame_time + by.frame_time)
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
