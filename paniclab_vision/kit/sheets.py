"""The kit as a PDF: the pieces with their cut lines, and the rules sheet."""

from io import BytesIO
from pathlib import Path

from reportlab.lib.colors import gray
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from paniclab_vision.game.cards import CREATURE_COLORS, CREATURE_SHAPES, Creature
from paniclab_vision.kit import artwork, layout
from paniclab_vision.kit.artwork import BOLD, INK, REGULAR, placed
from paniclab_vision.storage.files import holds

PAPERS = {"a4": A4, "letter": LETTER}
_TITLE = "Amoeba Chase, the printable game of Panic Lab Vision"
_HEADINGS = (
    "Cards. Cut along the grey lines.",
    "Cards. The ones marked 15 make the small ring.",
    "The last card, the start marker and ten tokens.",
    "Four dice. Cut the solid lines, fold the dashed ones, glue the tabs inside.",
    "Or stickers, for four blank white dice of 16 mm or more. One row is one die.",
    "",
)
_RULES = (
    (
        "Lay the ring",
        "Shuffle the 25 cards, or the ones marked 15, and lay them in a ring, pictures outward. "
        "Put the start marker just outside one card. Everybody takes a token: "
        "2 to 10 can play.",
    ),
    (
        "Roll the four dice",
        "They tell two shapes, a colour and a way. Right and down go clockwise. Left and up go "
        "counter-clockwise. The curled arrow shows it too.",
    ),
    (
        "Chase the amoeba",
        "It leaves the start card and hops from card to card. It stops on the first card with the "
        "rolled colour and either rolled shape. The start card counts last. If no card fits, "
        "roll again.",
    ),
    (
        "Be the first",
        "Put your token on that card! The first right token scores a point. On a wrong card? Take "
        "your token back: you are out until the next roll.",
    ),
    (
        "The ring shrinks",
        "Take away the start card and every card that the amoeba hopped over. The found card "
        "always stays: move the marker to it and close up the ring. With fewer than 5 cards "
        "left, shuffle them all and lay a new ring.",
    ),
    (
        "Win",
        "The first to 5 points wins, or to 7 if you like. If two get there together, play on "
        "until one is ahead.",
    ),
)


def origin(paper: str) -> tuple[float, float]:
    """Where the printed area begins on the paper, in millimetres from its lower left."""
    width, height = PAPERS[paper]
    return (width / mm - layout.WIDTH) / 2, (height / mm - layout.HEIGHT) / 2


def is_kit(path: Path) -> bool:
    """Whether a file is an earlier kit, and so may be replaced."""
    return holds(path, _TITLE, within=2_000_000)


def kit_pdf(paper: str = "a4") -> bytes:
    stream = BytesIO()
    # The stubs take the font's name for a number.
    pen = Canvas(stream, PAPERS[paper], initialFontName=REGULAR, invariant=True)  # type: ignore[arg-type]
    pen.setTitle(_TITLE)
    pen.setViewerPreference("PrintScaling", "None")
    left, bottom = origin(paper)
    for page, heading in enumerate(_HEADINGS):
        with placed(pen, left * mm, bottom * mm, mm):
            _write(pen, 3, 255.5, 3.8, heading, BOLD)
            for piece in layout.pieces():
                if piece.page == page:
                    _draw_piece(pen, piece)
            if page == layout.NETS_PAGE:
                for x, y in layout.NET_ORIGINS:
                    _draw_net(pen, x, y)
            if heading:
                _draw_ruler(pen)
            else:
                _draw_rules(pen)
        pen.showPage()
    pen.save()
    return stream.getvalue()


def _write(pen: Canvas, x: float, y: float, size: float, text: str, font: str = REGULAR) -> None:
    pen.setFillColor(INK)
    pen.setFont(font, size)
    pen.drawString(x, y, text)


def _draw_piece(pen: Canvas, piece: layout.Piece) -> None:
    with placed(pen, piece.x, piece.y, piece.size / 100):
        piece.draw(pen)
    pen.setStrokeColor(gray)
    pen.setLineWidth(0.15)
    if piece.kind in ("card", "sticker"):
        pen.rect(piece.x, piece.y, piece.size, piece.size)


def _draw_net(pen: Canvas, x: float, y: float) -> None:
    """The outline, folds and seven glue tabs of a cube's net."""
    side = layout.NET_FACE
    tabs = {(0, 2): (0, 1, 2), (2, 2): (0, 2, 3), (1, 3): (0,)}
    for column, row in layout.NET_CELLS:
        for edge, (dx, dy) in enumerate(((0, 1), (-1, 0), (0, -1), (1, 0))):
            joined = (column + dx, row + dy) in layout.NET_CELLS
            if joined and edge > 1:
                continue
            has_tab = edge in tabs.get((column, row), ())
            with placed(pen, x + side * (column + 0.5), y + side * (row + 0.5), turn=90 * edge):
                half = side / 2
                if has_tab:
                    corners = [(-half, half), (5 - half, half + 5), (half - 5, half + 5)]
                    for start, end in zip(corners, [*corners[1:], (half, half)], strict=True):
                        pen.line(*start, *end)
                if joined or has_tab:
                    pen.setDash(1, 1)
                pen.line(-half, half, half, half)


def _draw_ruler(pen: Canvas) -> None:
    pen.setStrokeColor(INK)
    pen.setLineWidth(0.2)
    pen.line(3, 3, 103, 3)
    for step in range(101):
        pen.line(3 + step, 3, 3 + step, 4.2 if step % 10 else 6.5)
    _write(pen, 107, 3, 3, "This ruler is 10 cm long. If not, print at 100%.")


def _draw_rules(pen: Canvas) -> None:
    _write(pen, 3, 244, 15, "Amoeba Chase", BOLD)
    _write(pen, 3, 235, 4.6, "An amoeba has run away. Who finds it first?")
    y = 220.0
    for number, (title, text) in enumerate(_RULES, 1):
        with placed(pen, 3, y - 9, 0.14):
            artwork.token(pen, number)
        _write(pen, 22, y, 5.4, title, BOLD)
        for line in simpleSplit(text, REGULAR, 3.9, 160):
            y -= 5.8
            _write(pen, 22, y, 3.9, line)
        y -= 12
    cues = ("red has spots", "blue has waves", "green has stripes", "yellow is plain")
    for index, traits in enumerate(zip(CREATURE_SHAPES, CREATURE_COLORS, strict=True)):
        with placed(pen, 25 + 45 * index, 34, 0.42):
            artwork.creature(pen, Creature(*traits))
        pen.setFillColor(INK)
        pen.setFont(BOLD, 3.6)
        pen.drawCentredString(25 + 45 * index, 12, cues[index])
    _write(
        pen, 3, 2, 3.2, "No quarrels: 'paniclab watch' referees with a webcam and keeps the score."
    )
