"""The kit as a PDF: the pieces with their cut lines, and the rules sheet."""

from io import BytesIO
from pathlib import Path

from reportlab.lib.colors import gray
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from paniclab_vision.kit import layout
from paniclab_vision.kit.artwork import INK, placed
from paniclab_vision.kit.lettering import Lettering
from paniclab_vision.kit.rules_sheet import draw_rules
from paniclab_vision.kit.typefaces import font_of
from paniclab_vision.locales import Language, Text
from paniclab_vision.store.disk.files import has_signature

PAPERS = {"a4": A4, "letter": LETTER}
_TITLE = "Amoeba Chase, the printable game of Panic Lab Vision"
_HEADINGS = (
    Text("Cards. Cut along the grey lines."),
    Text("Cards. The ones marked 15 make the small ring."),
    Text("The last card, the start marker and ten tokens."),
    Text("Four dice. Cut the solid lines, fold the dashed ones, glue the tabs inside."),
    Text("Or stickers, for four blank white dice of 16 mm or more. One row is one die."),
)


def origin(paper: str) -> tuple[float, float]:
    """Where the printed area begins on the paper, in millimetres from its lower left."""
    width, height = PAPERS[paper]
    return (width / mm - layout.WIDTH) / 2, (height / mm - layout.HEIGHT) / 2


def is_kit(path: Path) -> bool:
    """Whether a file is an earlier kit, and so may be replaced."""
    return has_signature(path, _TITLE, within=2_000_000)


def kit_pdf(paper: str = "a4", lang: str = "en") -> bytes:
    """Return the whole kit as a PDF, for that paper and language."""
    stream, font = BytesIO(), font_of(Language.EN, bold=False)
    # The stubs take the font's name for a number.
    pen = Canvas(stream, PAPERS[paper], initialFontName=font, invariant=True)  # type: ignore[arg-type]
    pen.setTitle(_TITLE)
    pen.setViewerPreference("PrintScaling", "None")
    (left, bottom), lettering = origin(paper), Lettering(pen, Language(lang))
    for page, heading in enumerate(_HEADINGS):
        with placed(pen, left * mm, bottom * mm, mm):
            lettering.line(3, 255.5, 3.8, heading, bold=True)
            for piece in layout.pieces(Language(lang)):
                if piece.page == page:
                    _draw_piece(pen, piece)
            if page == layout.NETS_PAGE:
                for x, y in layout.NET_ORIGINS:
                    _draw_net(pen, x, y)
            _draw_ruler(pen, lettering)
        pen.showPage()
    with placed(pen, left * mm, bottom * mm, mm):
        draw_rules(pen, lettering)
    pen.showPage()
    pen.save()
    return stream.getvalue()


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


def _draw_ruler(pen: Canvas, lettering: Lettering) -> None:
    left = lettering.left_of(3, 100)
    pen.setStrokeColor(INK)
    pen.setLineWidth(0.2)
    pen.line(left, 3, left + 100, 3)
    for step in range(101):
        pen.line(left + step, 3, left + step, 4.2 if step % 10 else 6.5)
    lettering.line(107, 3, 3, Text("This ruler is 10 cm long. If not, print at 100%."))
