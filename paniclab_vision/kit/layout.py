"""Which piece is printed where. Millimetres, from the lower left of the printed area."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from reportlab.pdfgen.canvas import Canvas

from paniclab_vision.game.cards import SHAPES, SMALL_RING
from paniclab_vision.kit import artwork
from paniclab_vision.locales import Language

# Fits both A4 and Letter inside a home printer's margins.
WIDTH = 186.0
HEIGHT = 260.0

# The side of each kind of piece.
CARD = 60.0
NET_FACE = 22.0
STICKER = 14.0
TOKEN = 26.0
MARKER = 38.0

DICE = (
    ("circle", "square", "triangle", "star", "circle", "square"),
    ("circle", "square", "triangle", "star", "triangle", "star"),
    ("red", "blue", "green", "yellow", "red", "blue"),
    ("up", "right", "down", "left", "right", "left"),
)
NET_CELLS = ((1, 0), (1, 1), (1, 2), (1, 3), (0, 2), (2, 2))
NET_ORIGINS = ((13.0, 140.0), (107.0, 140.0), (13.0, 28.0), (107.0, 28.0))
NETS_PAGE = 3
STICKERS_PAGE = 4


@dataclass(frozen=True)
class Piece:
    """One thing to cut out: its page, its lower left corner, its side, and how it is drawn."""

    kind: str
    name: str
    page: int
    x: float
    y: float
    size: float
    draw: Callable[[Canvas], None]


def pieces(lang: Language = Language.EN) -> Iterator[Piece]:
    """Yield every card, token, marker and die face of the kit."""
    for index, card in enumerate(SHAPES):
        page, place = divmod(index, 12)
        x, y = 3 + CARD * (place % 3), 192 - CARD * (place // 3)
        draw = partial(artwork.card, which=card, lang=lang, small_ring=index < SMALL_RING)
        yield Piece("card", card.name, page, x, y, CARD, draw)
    for number in range(1, 11):
        row, column = divmod(number - 1, 5)
        draw = partial(artwork.token, number=number)
        yield Piece("token", f"token-{number}", 2, 8 + 36 * column, 130 - 36 * row, TOKEN, draw)
    draw = partial(artwork.start_marker, lang=lang)
    yield Piece("marker", "start-marker", 2, 108, 203, MARKER, draw)
    for die, (faces, (left, bottom)) in enumerate(zip(DICE, NET_ORIGINS, strict=True)):
        for index, (face, (column, row)) in enumerate(zip(faces, NET_CELLS, strict=True)):
            draw = partial(artwork.die_face, face=face, lang=lang)
            x, y = left + NET_FACE * column, bottom + NET_FACE * row
            yield Piece("net", face, NETS_PAGE, x, y, NET_FACE, draw)
            yield Piece(
                "sticker", face, STICKERS_PAGE, 40 + 20 * index, 218 - 22 * die, STICKER, draw
            )
