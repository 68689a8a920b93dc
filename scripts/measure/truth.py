"""The label of a generated table: what lies there, the true answer, and whether it can be seen."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from paniclab_vision.game import cards, guide, official
from paniclab_vision.game.cards import Card, Deck, Lab
from paniclab_vision.game.dice import DICE
from paniclab_vision.game.ruling import Ruling
from paniclab_vision.locales import InputError
from paniclab_vision.referee.table import dice_fields
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import length, unit
from scripts.scenes.disorder import LEANING_RADIANS, ring_line
from scripts.scenes.render import Rendering
from scripts.scenes.table import TILE, Table

Label = dict[str, Any]
_HIDDEN_TILE, _HIDDEN_DIE, _MOST_FILLINGS = 0.5, 0.3, 5000
_BURIED_SHARE = 0.7
_ABREAST_TILES = 0.2
_SIDEWAYS_COSINE = 0.5


def ring_of(table: Table) -> list[Card]:
    ring = [cards.CARDS[tile.name] for tile in table.tiles]
    for place, (card, tile) in enumerate(zip(ring, table.tiles, strict=True)):
        if isinstance(card, Lab):
            along = table.tiles[(place + 1) % len(ring)].at - table.tiles[place - 1].at
            ring[place] = Lab(card.color, bool(along @ (np.cos(tile.turn), np.sin(tile.turn)) < 0))
    return ring


def roll_of(table: Table) -> dict[str, str]:
    faces = [word for die in table.dice for word in die.top.split("-")]
    return dict(zip(DICE[Deck(table.stock.deck)], faces, strict=True))


def nearest_place(table: Table, disc: str) -> int | None:
    centers = np.array([tile.at for tile in table.tiles])
    return next(
        (int(length(centers - flat.at).argmin()) for flat in table.discs if flat.name == disc), None
    )


def true_ruling(table: Table, ring: list[Card] | None = None) -> Ruling | None:
    """The `guide` rules where there is a start marker. None when the rolled lab is lost."""
    ring, roll, start = ring or ring_of(table), roll_of(table), nearest_place(table, labels.MARKER)
    try:
        return official.rule(ring, roll) if start is None else guide.rule(ring, roll, start)
    except InputError:
        return None


def _fillings(table: Table, hidden: list[int]) -> Iterator[list[Card]]:
    ring, names = ring_of(table), Counter(tile.name for tile in table.tiles)
    sets = (cards.BOX_WITHOUT_VENTS, cards.BOX_WITHOUT_ROOMS, cards.BOX, cards.SHAPES)
    dealt = next(
        counts for each in sets if names <= (counts := Counter(card.name for card in each))
    )
    spare = list(
        (
            dealt - Counter(card.name for place, card in enumerate(ring) if place not in hidden)
        ).elements()
    )
    if len(spare) ** len(hidden) <= _MOST_FILLINGS:
        orders = set(permutations(spare, len(hidden)))
    else:
        rng = np.random.default_rng(0)
        orders = {tuple(rng.permutation(spare)[: len(hidden)]) for _ in range(_MOST_FILLINGS)}
    for order in orders:
        filled = dict(zip(hidden, order, strict=True))
        yield [
            cards.CARDS[filled[place]] if place in filled else card
            for place, card in enumerate(ring)
        ]


def _is_decidable(scene: Rendering, ruling: Ruling, hidden: list[int]) -> bool:
    table = scene.table
    markers = [disc for disc in table.discs if disc.name == labels.MARKER]
    if any(scene.die_hidden(die) > _HIDDEN_DIE for die in table.dice):
        return False
    if any(scene.hidden(disc.at, disc.size) > _HIDDEN_DIE for disc in markers) or (
        not markers and ruling.start in hidden
    ):
        return False
    if any(die.lean >= LEANING_RADIANS[0] for die in table.dice):
        return False
    if not markers and _is_sideways(table, ruling.start):
        return False
    if ruling.answer is not None and _is_buried(scene, ruling.answer):
        return False
    others = (true_ruling(table, ring) for ring in _fillings(table, hidden))
    is_settled = all(other and other.answer == ruling.answer for other in others)
    return is_settled and all(_swaps_freely(table, ruling, at) for at in _unordered(scene))


def _is_sideways(table: Table, place: int) -> bool:
    turn = table.tiles[place].turn
    return bool(abs(ring_line(table, place) @ (np.cos(turn), np.sin(turn))) < _SIDEWAYS_COSINE)


def _is_buried(scene: Rendering, place: int) -> bool:
    """Whether too little of a tile shows from under others to tell where its middle is."""
    return bool(scene.overlapped(scene.table.tiles[place]).mean() > _BURIED_SHARE)


def _unordered(scene: Rendering) -> Iterator[int]:
    """The places whose tile cannot be seen to come before the next."""
    tiles = scene.table.tiles
    for place, tile in enumerate(tiles):
        after, beyond = (place + 1) % len(tiles), (place + 2) % len(tiles)
        step, line = tiles[after].at - tile.at, unit(tiles[beyond].at - tiles[place - 1].at)
        is_piled = length(step) < TILE / 2 and (
            _is_buried(scene, place) or _is_buried(scene, after)
        )
        if is_piled or step @ line < _ABREAST_TILES * TILE:
            yield place


def _swaps_freely(table: Table, ruling: Ruling, place: int) -> bool:
    """Whether the same tile is the answer when that one changes places with the next."""
    ring, order = ring_of(table), list(range(len(table.tiles)))
    after = (place + 1) % len(order)
    order[place], order[after] = after, place
    other = true_ruling(table, [ring[index] for index in order])
    return bool(other and (None if other.answer is None else order[other.answer]) == ruling.answer)


def label_of(scene: Rendering) -> Label:
    table, ruling = scene.table, true_ruling(scene.table)
    shares = [
        1.0 if tile.face_down else scene.card_hidden(tile, litter=True) for tile in table.tiles
    ]
    hidden = [place for place, share in enumerate(shares) if share > _HIDDEN_TILE]
    answer = ruling.answer if ruling else None
    tokens = {
        str(number): nearest_place(table, name) for number, name in enumerate(labels.TOKENS, 1)
    }
    return {
        "status": "unsure" if ruling is None else "no_match" if answer is None else "ok",
        "decidable": ruling is not None and _is_decidable(scene, ruling, hidden),
        "ring": [
            {
                "card": tile.name,
                "center": scene.camera.project(tile.at).round(1).tolist(),
                "hidden": round(share, 2),
            }
            for tile, share in zip(table.tiles, shares, strict=True)
        ],
        "dice": dice_fields(Deck(table.stock.deck), roll_of(table)),
        "tops": [
            {
                "face": die.top,
                "is_leaning": bool(die.lean >= LEANING_RADIANS[0]),
                "center": scene.camera.project(die.at, table.stock.die_size / 2).round(1).tolist(),
            }
            for die in table.dice
        ],
        "answer": None if answer is None else {"index": answer, "card": table.tiles[answer].name},
        "tokens": {number: place for number, place in tokens.items() if place is not None},
    }
