"""What the networks' outputs mean. The order is part of the model files."""

from itertools import product

import numpy as np


def _hyphenated_combinations(*parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple("-".join(words) for words in product(*parts))


_LABS = ("red", "yellow", "blue")
_SHAPES = ("circle", "square", "triangle", "star")
_COLORS = ("red", "blue", "green", "yellow")

DECK_CARDS = {
    "box": (
        *_hyphenated_combinations(
            ("tentacle", "slug"), ("orange", "purple"), ("striped", "dotted")
        ),
        *_hyphenated_combinations(("lab",), _LABS),
        "vent",
        *_hyphenated_combinations(("mutation",), ("shape", "color", "pattern")),
    ),
    "shapes": _hyphenated_combinations(_SHAPES, _COLORS),
}
CARDS = (*DECK_CARDS["box"], *DECK_CARDS["shapes"])
TILES = (*CARDS, "back", "strange", "covered", "table")
"""A strange card lies face up, and is of no known design."""
BACK = TILES.index("back")
STRANGE = TILES.index("strange")
COVERED = TILES.index("covered")
"""Something else hides the place, or parts of tiles lie there and none has its middle there."""
TABLE = TILES.index("table")
LABS = [index for index, name in enumerate(TILES) if name.startswith("lab")]
POSES = 8
"""The artwork's top faces the crop's top, right, bottom or left; then the same four mirrored."""

DECK_DICE: dict[str, dict[str, tuple[str, ...]]] = {
    "box": {
        "shape": ("tentacle", "slug"),
        "color": ("orange", "purple"),
        "pattern": ("striped", "dotted"),
        "lab": _hyphenated_combinations(_LABS, ("white", "black")),
    },
    "shapes": {
        "shape-1": _SHAPES,
        "shape-2": _SHAPES,
        "color": _COLORS,
        "direction": ("up", "down", "left", "right"),
    },
}
FACES = tuple(
    dict.fromkeys(face for dice in DECK_DICE.values() for die in dice.values() for face in die)
)
TOKENS = tuple(f"token-{number}" for number in range(1, 11))
MARKER = "start-marker"
PIECES = (*FACES, *TOKENS, MARKER, "unreadable", "nothing")
UNREADABLE = PIECES.index("unreadable")
"""A die whose top is burnt white, covered or of no known design, whatever its sides show."""
LEANING = len(PIECES)
"""The piece reader's logit after those of `PIECES`: a die that stands on an edge."""
TO_THE_TOP = slice(LEANING + 1, LEANING + 3)
"""Its last outputs: the offset from the crop's middle to a die's top, in the die's widths."""
DICE = (*FACES, "unreadable", "nothing")
"""What a die's odds are given for."""
UNREAD = DICE.index("unreadable")
DIE_KINDS = {
    deck: np.array([[name in faces for name in DICE] for faces in dice.values()])
    for deck, dice in DECK_DICE.items()
}
"""For each of a deck's dice, which of `DICE` are its faces."""
DIE_COPIES = {deck: (kinds @ kinds.T).sum(axis=1) for deck, kinds in DIE_KINDS.items()}
"""For each of them, how many dice of the deck are like it."""
DIE_WIDTHS = {"box": 0.27, "shapes": 0.32}
"""In tile sides. They are surer than the detector's guess at so small a thing."""

# The detector's maps: three of scores, what covers the table, each detection's geometry, and where
# any card shows. A cell is `STRIDE` pixels wide.
TILE_SCORE, DIE_SCORE, DISC_SCORE, COVER = range(4)
TILE_GEOMETRY = slice(4, 11)
PIECE_GEOMETRY = slice(11, 14)
OFFSETS = [part.start + axis for part in (TILE_GEOMETRY, PIECE_GEOMETRY) for axis in (0, 1)]
"""Each geometry begins with the way to the thing's middle. The rest is the same upside down."""
CARD_PIXELS = 14
DETECTOR_MAPS = 15
STRIDE = 4
