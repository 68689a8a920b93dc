"""Know a ring and a roll again, in a second photo or through another camera."""

import cmath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import lru_cache
from itertools import combinations
from math import dist, pi

from paniclab_vision.game.cards import Names
from paniclab_vision.game.seats import Bearing
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.labels import DECK_CARDS
from paniclab_vision.vision.reading import Reading, Tile

FEWEST_DICE = 2  # Fewer tell nothing of a roll.
_SURE_DICE = 3  # Two dice may fall as before by chance.
_SURE = 0.9  # The chance from which a card or a face counts as read.
_SAME_RING_SHARE = 0.7  # Of the cards, in the same order. Hands may hide the rest.
_FEWEST_PAIRS = 3  # Cards that it takes to tell a turn from a mirror image.
_SAME_CARD_TILES = 0.7  # A shoved card is still nearer to its place than to a neighbour's.
_SAME_DIE_TILES = 0.6  # A die's top is above the table, so it shifts as the camera leans.
_SAME_DISTANCE_TILES = 0.3  # Between two dice, which shift alike.
Spot = tuple[float, float]


@dataclass(frozen=True)
class Arrangement:
    """How the cards and the dice lay, in tile sides."""

    card_ids: tuple[int, ...]
    cards: Names
    centers: tuple[Spot, ...]
    dice: tuple[tuple[str | None, Spot], ...]

    @classmethod
    def of(cls, reading: Reading) -> "Arrangement":
        """Reduce a reading to what is sure in it."""

        def spot(pixel: Array) -> Spot:
            """Return where a pixel lies on the table, in tile sides."""
            x, y = reading.on_table(pixel)
            return round(float(x), 2), round(float(y), 2)

        def card(tile: Tile) -> str | None:
            """Return a tile's card, or None unless it is read surely."""
            is_sure = reading.deck and tile.cards.max() > _SURE * tile.cards.sum()
            return DECK_CARDS[reading.deck or ""][tile.cards.argmax()] if is_sure else None

        tiles = [entry for entry in reading.ring if isinstance(entry, Tile)]
        return cls(
            tuple(int(tile.card_id) for tile in tiles),
            tuple(map(card, tiles)),
            tuple(spot(tile.center) for tile in tiles),
            tuple(
                (
                    next((face for face in die.faces if die.faces[face] > _SURE), None),
                    spot(at.center),
                )
                for die in reading.dice.values()
                if (at := die.piece)
            ),
        )


class Sameness(Enum):
    """Whether two readings show the same thing."""

    SAME = auto()
    UNSURE = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Registration:
    """How a new arrangement lies on an old one."""

    ring: Sameness = Sameness.OTHER
    """Unsure for a ring of as many cards that plainly has another card somewhere."""
    dice: Sameness = Sameness.OTHER
    """Whether the same faces lie in the same places of that ring."""
    card_ids: Mapping[int, int] = field(default_factory=dict)
    """The old card ID for each new one."""
    bearing: Bearing = field(default_factory=Bearing)
    """From the old picture's hours to the new one's."""
    has_same_pattern: bool = False
    """Whether the same faces lie as far from each other as before, whatever the cards did."""


def register(old: Arrangement, new: Arrangement, said: Collection[str] = ()) -> Registration:
    """Compare two readings. `said` are faces that the old dice were corrected to."""
    has_same_pattern = _has_same_pattern(old, new, said)
    pairs, is_flipped = _paired(old.cards, new.cards)
    if len(pairs) < max(_SAME_RING_SHARE * max(len(old.cards), len(new.cards)), _FEWEST_PAIRS):
        return Registration(has_same_pattern=has_same_pattern)

    def point(spot: Spot) -> complex:
        """Return an old spot as a complex number, mirrored if the new picture is."""
        return complex(-spot[0] if is_flipped else spot[0], spot[1])

    # The least-squares turn, scale and shift, with points as complex numbers.
    ours = [point(old.centers[index]) for index, _ in pairs]
    theirs = [complex(*new.centers[index]) for _, index in pairs]
    here, there = sum(ours) / len(pairs), sum(theirs) / len(pairs)
    turn = sum((b - there) * (a - here).conjugate() for a, b in zip(ours, theirs, strict=True))
    turn /= sum(abs(a - here) ** 2 for a in ours) or 1

    def is_near(before: Spot, after: Spot, reach: float) -> bool:
        """Tell whether an old spot, carried into the new picture, is within reach of a new one."""
        return abs((point(before) - here) * turn + there - complex(*after)) < reach

    card_ids = {
        new.card_ids[after]: old.card_ids[before]
        for before, after in pairs
        if is_near(old.centers[before], new.centers[after], _SAME_CARD_TILES)
    }
    has_swap = len(old.cards) == len(new.cards) and any(
        not _may_be_same_name(card, shown, ()) and is_near(spot, at, _SAME_CARD_TILES)
        for shown, at, card_id in zip(new.cards, new.centers, new.card_ids, strict=True)
        if card_id not in card_ids
        for card, spot in zip(old.cards, old.centers, strict=True)
    )
    unmoved = sum(
        any(
            is_near(spot, at, _SAME_DIE_TILES) and _may_be_same_name(face, shown, said)
            for face, spot in old.dice
        )
        for shown, at in new.dice
    )
    return Registration(
        Sameness.UNSURE if has_swap else Sameness.SAME,
        _dice_sameness(unmoved, min(len(old.dice), len(new.dice))),
        card_ids,
        Bearing(round(cmath.phase(turn) * 6 / pi, 2), is_flipped),
        has_same_pattern,
    )


def may_be_same_roll(old: Arrangement, new: Arrangement, said: Collection[str] = ()) -> bool:
    """Tell from the faces alone whether `register` could find the dice the same. It is quick."""
    fitting = sum(
        any(_may_be_same_name(face, shown, said) for face, _ in old.dice) for shown, _ in new.dice
    )
    return _dice_sameness(fitting, min(len(old.dice), len(new.dice))) is not Sameness.OTHER


def with_card_ids(reading: Reading, card_ids: Mapping[int, int], first_new: int) -> Reading:
    """Renumber a reading's tiles. One that is not in `card_ids` is numbered from `first_new`."""
    ring = [
        replace(one, card_id=card_ids.get(one.card_id, one.card_id + first_new))
        if isinstance(one, Tile)
        else one
        for one in reading.ring
    ]
    return replace(reading, ring=ring)


def _dice_sameness(unmoved: int, in_both: int) -> Sameness:
    """Decide from how many dice lie as they did. One that does not may have been knocked."""
    if unmoved >= max(in_both, _SURE_DICE):
        return Sameness.SAME
    return Sameness.UNSURE if unmoved >= max(in_both - 1, FEWEST_DICE) else Sameness.OTHER


def _has_same_pattern(old: Arrangement, new: Arrangement, said: Collection[str]) -> bool:
    """Tell whether the dice show the same faces, and lie as far from each other as before."""

    def distances(one: Arrangement) -> list[float]:
        """Return the distance between each two dice, sorted."""
        return sorted(dist(a, b) for (_, a), (_, b) in combinations(one.dice, 2))

    return (
        len(old.dice) == len(new.dice) >= _SURE_DICE
        and all(
            any(_may_be_same_name(face, shown, said) for face, _ in old.dice)
            for shown, _ in new.dice
        )
        and all(
            abs(before - after) < _SAME_DISTANCE_TILES
            for before, after in zip(distances(old), distances(new), strict=True)
        )
    )


def _may_be_same_name(before: str | None, after: str | None, said: Collection[str]) -> bool:
    """Tell whether two readings of a card or a face agree. An unread or corrected one does."""
    return (
        None in (before, after) or before == after or bool(said and _is_corrected_face(after, said))
    )


def _is_corrected_face(face: str | None, said: Collection[str]) -> bool:
    return any(word in said for word in (face or "").split("-"))


@lru_cache(maxsize=16)  # A ring seldom changes between rolls.
def _paired(old: Names, new: Names) -> tuple[list[tuple[int, int]], bool]:
    """Pair the places of the same cards, wherever the ring begins and whichever way it runs."""
    count = len(new)
    orders = [
        ([(first + way * step) % count for step in range(count)], way < 0)
        for way in (1, -1)
        for first in range(count)
    ]
    tries = [(_runs(old, new, order), is_flipped) for order, is_flipped in orders]
    (_, pairs), is_flipped = max(tries, key=lambda one: one[0][0], default=((0, []), False))
    return pairs, is_flipped


def _runs(old: Names, new: Names, order: Sequence[int]) -> tuple[int, list[tuple[int, int]]]:
    """Count the cards that are alike, and pair them. A card that was not read pairs too."""
    alike, pairs = 0, []
    for kind, a, end, b, stop in SequenceMatcher(
        None, old, [new[at] for at in order]
    ).get_opcodes():
        for one, other in zip(range(a, end), order[b:stop], strict=False):
            is_unread = end - a == stop - b and None in (old[one], new[other])
            pairs += [(one, other)] * (kind == "equal" or is_unread)
            alike += kind == "equal"
    return alike, pairs
