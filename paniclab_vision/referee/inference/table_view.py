"""Make the table that the players are shown: each position's likeliest card, dice and tokens."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from paniclab_vision.game.cards import Card, Deck, Lab
from paniclab_vision.game.dice import DICE
from paniclab_vision.locales import InputError
from paniclab_vision.referee.inference.scenarios import Chances
from paniclab_vision.referee.inference.slots import EMPTY, KINDS, Layout, PossibleRing, Slot
from paniclab_vision.referee.table import Place, Point, Spot, Token
from paniclab_vision.vision.imaging.arrays import Array, length, softmax
from paniclab_vision.vision.reading import Reading, Tile

_NAMED_CHANCE = 0.6
_TOKEN_REACH_TILES = 0.75
"""How far from a card's middle a token may lie, and still be on that card."""
_TOKEN_MARGIN_TILES = 0.08
"""How much nearer it must be to that card than to the next."""
_MARKER_REACH_TILES = 1.8
_MARKER_SIGMA_TILES = 0.035


def _rounded_point(pixel: Array) -> Point:
    x, y = pixel.round(1).tolist()
    return x, y


def places(
    slots: Sequence[Slot], layout: Layout, deck: Deck, rings: Sequence[tuple[float, PossibleRing]]
) -> tuple[Place, ...]:
    """Each position of the ring, with its card if that is likely enough to name."""
    shares, kinds = (
        np.array([share for share, _ in rings]),
        np.array([possible for _, possible in rings]),
    )
    ring = []
    outlines = layout.corners.round(1).tolist()
    for index, center, corners in zip(layout.slots, layout.centers, outlines, strict=True):
        chances = np.bincount(kinds[:, index] - EMPTY, shares, 2)[1:]
        chance = float(chances[best := int(chances.argmax())])
        card: Card | None = KINDS[deck][best] if chance > _NAMED_CHANCE else None
        if isinstance(card, Lab):
            clockwise, counter, _ = slots[index].white_arrows
            card = Lab(
                card.color, counter > clockwise if max(clockwise, counter) > _NAMED_CHANCE else None
            )
        source = slots[index].source
        covered = source.covered if isinstance(source, Tile) else 1.0
        ring.append(
            Place(
                card,
                round(chance, 4),
                _rounded_point(center),
                tuple(map(tuple, corners)),
                covered,
                slots[index].card_id,
            )
        )
    return tuple(ring)


def dice_chances(reading: Reading, deck: Deck, typed: Mapping[str, str]) -> dict[str, Chances]:
    """The chance of each die's faces, with those that were typed taken as certain."""
    dice: dict[str, Chances] = {}
    for die, faces in DICE[deck].items():
        if typed.get(die, faces[0]) not in faces:
            raise InputError(
                "'{word}' is not a value that {name} takes.", word=typed[die], name=die
            )
        chances: dict[str | None, float] = defaultdict(float)
        for seen, chance in reading.dice["lab" if die == "arrow" else die].faces.items():
            chances[next(word for word in seen.split("-") if word in faces)] += chance
        dice[die] = (
            {typed[die]: 1}
            if die in typed
            else {**chances, None: max(1 - sum(chances.values()), 0)}
        )
    return dice


def faces(dice: Mapping[str, Chances]) -> dict[str, str | None]:
    """Each die's face, if one is likely enough to name."""
    return {
        die: next((face for face, chance in chances.items() if chance > _NAMED_CHANCE), None)
        for die, chances in dice.items()
    }


def dice_spots(reading: Reading) -> dict[str, Spot]:
    """Where each die that was seen lies."""
    return {
        name: Spot(_rounded_point(die.piece.center), round(die.piece.size, 1))
        for name, die in reading.dice.items()
        if die.piece
    }


def tokens(reading: Reading, layout: Layout, players: Sequence[str]) -> tuple[Token, ...]:
    """The tokens that lie on one card. One beside the ring or between two cards is no guess."""
    laid = []
    for number, piece in reading.tokens.items():
        reach = length(reading.on_table(layout.centers) - reading.on_table(piece.center))
        nearest, second = np.sort(reach)[:2]
        if nearest < _TOKEN_REACH_TILES and second - nearest > _TOKEN_MARGIN_TILES:
            player = players[number - 1] if number <= len(players) else None
            laid.append(Token(number, _rounded_point(piece.center), int(reach.argmin()), player))
    return tuple(laid)


def marked_starts(reading: Reading, layout: Layout) -> dict[int, float]:
    """How likely the start marker means each place. Empty without exactly one at the ring."""
    reaches = [
        length(reading.on_table(layout.centers) - reading.on_table(marker.center))
        for marker in reading.markers
    ]
    reaches = [reach for reach in reaches if reach.min() < _MARKER_REACH_TILES]
    return (
        dict(enumerate(softmax(-reaches[0] / _MARKER_SIGMA_TILES).tolist()))
        if len(reaches) == 1
        else {}
    )
