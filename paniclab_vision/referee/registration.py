"""Know a ring and a roll again, in a second photo or through another camera."""

import cmath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from math import pi

from paniclab_vision.game.cards import Names
from paniclab_vision.game.seats import Bearing
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.labels import DECK_CARDS
from paniclab_vision.vision.reading import Reading, Tile

_SURE, _SAME_RING, _FEWEST_DICE = 0.9, 0.7, 2
_SAME_CARD, _SAME_DIE = 0.7, 0.6
"""In tile sides. A die's top is above the table, so it shifts as the camera leans."""
Spot = tuple[float, float]


@dataclass(frozen=True)
class Arrangement:
    """How the cards and the dice lay, in tile sides."""

    tags: tuple[int, ...]
    cards: Names
    centers: tuple[Spot, ...]
    dice: tuple[tuple[str | None, Spot], ...]

    @classmethod
    def of(cls, reading: Reading) -> "Arrangement":
        def spot(pixel: Array) -> Spot:
            x, y = reading.on_table(pixel)
            return round(float(x), 2), round(float(y), 2)

        def card(tile: Tile) -> str | None:
            is_sure = reading.deck and tile.cards.max() > _SURE * tile.cards.sum()
            return DECK_CARDS[reading.deck or ""][tile.cards.argmax()] if is_sure else None

        tiles = [entry for entry in reading.ring if isinstance(entry, Tile)]
        return cls(
            tuple(int(tile.tag) for tile in tiles),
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


@dataclass(frozen=True)
class Likeness:
    """How a new arrangement lies on an old one of the same ring."""

    tags: dict[int, int]
    """The old tag for each new one."""
    bearing: Bearing
    """From the old picture's hours to the new one's."""
    has_same_dice: bool
    has_swap: bool
    """Whether a ring of as many cards plainly has another card somewhere."""


def likeness(old: Arrangement, new: Arrangement, said: Collection[str] = ()) -> Likeness | None:
    """None for another ring. `said` are faces that the old dice were corrected to."""
    pairs, is_flipped = _paired(old.cards, new.cards)
    if len(pairs) < max(_SAME_RING * max(len(old.cards), len(new.cards)), 3):
        return None

    def point(spot: Spot) -> complex:
        return complex(-spot[0] if is_flipped else spot[0], spot[1])

    # The least-squares turn, scale and shift, with points as complex numbers.
    ours = [point(old.centers[index]) for index, _ in pairs]
    theirs = [complex(*new.centers[index]) for _, index in pairs]
    here, there = sum(ours) / len(pairs), sum(theirs) / len(pairs)
    turn = sum((b - there) * (a - here).conjugate() for a, b in zip(ours, theirs, strict=True))
    turn /= sum(abs(a - here) ** 2 for a in ours) or 1

    def is_near(before: Spot, after: Spot, reach: float) -> bool:
        return abs((point(before) - here) * turn + there - complex(*after)) < reach

    def fits(before: str | None, after: str | None) -> bool:
        return None in (before, after) or before == after or bool(said and _is_among(after, said))

    kept = sum(
        any(is_near(spot, at, _SAME_DIE) and fits(face, shown) for face, spot in old.dice)
        for shown, at in new.dice
    )
    return Likeness(
        {
            tag: old.tags[index]
            for tag, at in zip(new.tags, new.centers, strict=True)
            for index, spot in enumerate(old.centers)
            if is_near(spot, at, _SAME_CARD) and (index, new.tags.index(tag)) in pairs
        },
        Bearing(round(cmath.phase(turn) * 6 / pi, 2), is_flipped),
        kept >= max(min(len(old.dice), len(new.dice)), _FEWEST_DICE),
        len(old.cards) == len(new.cards)
        and not all(
            fits(card, shown)
            for card, spot in zip(old.cards, old.centers, strict=True)
            for shown, at in zip(new.cards, new.centers, strict=True)
            if is_near(spot, at, _SAME_CARD)
        ),
    )


def retagged(reading: Reading, tags: Mapping[int, int], first_new: int) -> Reading:
    """A tile that is not among the `tags` is numbered on from `first_new`."""
    ring = [
        replace(one, tag=tags.get(one.tag, one.tag + first_new)) if isinstance(one, Tile) else one
        for one in reading.ring
    ]
    return replace(reading, ring=ring)


def _is_among(face: str | None, said: Collection[str]) -> bool:
    return any(word in said for word in (face or "").split("-"))


def _paired(old: Names, new: Names) -> tuple[list[tuple[int, int]], bool]:
    """The places of the same cards, whichever comes first and whichever way round they go."""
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
    """How many are alike, and the pairs. A card that one of them could not read pairs too."""
    alike, pairs = 0, []
    for kind, a, end, b, stop in SequenceMatcher(
        None, old, [new[at] for at in order]
    ).get_opcodes():
        for one, other in zip(range(a, end), order[b:stop], strict=False):
            is_unread = end - a == stop - b and None in (old[one], new[other])
            pairs += [(one, other)] * (kind == "equal" or is_unread)
            alike += kind == "equal"
    return alike, pairs
