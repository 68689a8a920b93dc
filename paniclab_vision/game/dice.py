"""The dice of both decks."""

from collections.abc import Mapping

from paniclab_vision.game.cards import CREATURE_COLORS, CREATURE_SHAPES, LAB_COLORS, TRAITS, Deck

Faces = Mapping[str, str]
"""The face that each die shows. The box's lab die counts as two: `lab` and `arrow`."""

SHAPE_DICE = ("shape-1", "shape-2")
DICE: dict[Deck, dict[str, tuple[str, ...]]] = {
    Deck.BOX: {**TRAITS, "lab": LAB_COLORS, "arrow": ("white", "black")},
    Deck.SHAPES: {
        **dict.fromkeys(SHAPE_DICE, CREATURE_SHAPES),
        "color": CREATURE_COLORS,
        "direction": ("up", "down", "left", "right"),
    },
}
