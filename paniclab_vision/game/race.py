"""The race: who was first on the answer, who was wrong, and when the table must decide."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

STAY, RACE_GOES_ON, DEAD_HEAT, LONGEST_DELAY = 0.3, 0.7, 0.05, 1.0
_POSSIBLE, _SURE, _SURELY_WRONG = 0.05, 0.9, 0.93
"""A fine that is left out costs less than a point that is."""
_LOST_TRACK = 0.08
"""A hand whose time is more doubtful was not followed well enough to be fined."""


@dataclass(frozen=True)
class Hand:
    """A landing."""

    time: float
    owners: tuple[str, ...]
    """Whose it may be, the likeliest first."""
    place: int
    """The likeliest tile."""
    right: float
    wrong: float
    """The chances that it is on the answer, and on another tile. The rest is for no tile."""
    time_doubt: float = 0.0
    hour: float = 12.0

    @property
    def is_right(self) -> bool:
        return self.right > 0.5

    @property
    def is_surely_wrong(self) -> bool:
        return self.wrong > _SURELY_WRONG and self.time_doubt < _LOST_TRACK


@dataclass(frozen=True)
class Call:
    first: str | None = None
    close: tuple[str, ...] = ()
    """Those whom the table must choose between. It may choose nobody."""
    wrong: tuple[str, ...] = ()
    hands: tuple[Hand, ...] = ()
    """Each player's first landing, in order."""
    ends: float | None = None
    """When the race is over; None while only the table can end it."""


def call(
    hands: Sequence[Hand], players: Collection[str], delays: Mapping[str, float], frame_time: float
) -> Call:
    """`players` may be empty, when nobody knows who plays."""
    counted: list[Hand] = []
    # For each hand that may be on the answer, who may have put it there as their first try.
    claims: list[tuple[Hand, list[str], bool]] = []
    landed, wrong, ends = set[str](), list[str](), None
    # A doubtful hand spoils a player's later one only if it may have ended the other way.
    may_be_right, may_be_wrong = set[str](), set[str]()
    goes_on = RACE_GOES_ON + max(delays.values(), default=0)
    for hand in sorted(hands, key=lambda hand: hand.time):
        if ends is not None and hand.time > ends:
            break
        owners = [name for name in hand.owners if name not in landed]
        hand = _with_rival(hand, hands)
        on_a_tile = hand.right + hand.wrong
        if not owners or on_a_tile < 1 - _SURE:
            continue
        is_owned = len(hand.owners) == 1
        # A doubtful hand may have been right, and have ended the race before this one came.
        is_late = bool(claims) and hand.time > claims[0][0].time + goes_on
        if hand.right > _POSSIBLE:
            is_sure = hand.right > _SURE and may_be_wrong.isdisjoint(hand.owners)
            claims.append((hand, owners, is_sure))
            may_be_right.update(owners)
        elif is_owned and hand.is_surely_wrong and not is_late and owners[0] not in may_be_right:
            wrong.append(owners[0])
        may_be_wrong.update(owners if hand.wrong > 1 - _SURE else ())
        landed.update(owners if is_owned and on_a_tile > _SURE else ())
        counted += [hand] * (on_a_tile > 0.5 or hand.right > _POSSIBLE)
        if ends is None and hand.is_right:
            ends = hand.time + goes_on
        elif ends is None and players and landed.issuperset(players):
            ends = hand.time
    close = _contenders(claims, delays, max(DEAD_HEAT, 2 * frame_time))
    is_clear = len(close) == 1 and any(
        is_sure and hand.owners == close for hand, _, is_sure in claims
    )
    first = close[0] if is_clear else None
    return Call(first, () if first else close, tuple(wrong), tuple(counted), ends)


def _with_rival(hand: Hand, hands: Sequence[Hand]) -> Hand:
    """One hand cannot stay on two tiles at once. Seen so, it may have been on either."""
    rights = [
        other.right
        for other in hands
        if other.owners == hand.owners and 0 < other.time - hand.time < STAY
    ]
    if hand.is_right or (right := max(rights, default=0) / 2) <= hand.right:
        return hand
    return replace(hand, right=right, wrong=min(hand.wrong, 1 - right))


def _contenders(
    claims: Sequence[tuple[Hand, list[str], bool]], delays: Mapping[str, float], margin: float
) -> tuple[str, ...]:
    """All who may have been there before the first sure hand, or too soon after it to tell."""
    latest = min(
        (
            hand.time + hand.time_doubt + max(delays.get(name, 0) for name in owners)
            for hand, owners, is_sure in claims
            if is_sure
        ),
        default=float("inf"),
    )
    return tuple(
        dict.fromkeys(
            name
            for hand, owners, _ in claims
            for name in owners
            if hand.time - hand.time_doubt + delays.get(name, 0) < latest + margin
        )
    )
