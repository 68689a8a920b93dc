"""The kit's artwork. The models are trained on it: after a visible change, train again.

Every function draws one piece into the square from (0, 0) to (100, 100), y upward.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from reportlab.lib.colors import Color, HexColor, white
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from paniclab_vision.game.cards import CREATURE_SHAPES, Creature
from paniclab_vision.kit.typefaces import font_of, shaped
from paniclab_vision.locales import Language, Text
from paniclab_vision.locales.catalogue import catalogue

INK = HexColor("#221d3b")
PAINTS = {
    "red": HexColor("#e5252f"),
    "blue": HexColor("#1668dc"),
    "green": HexColor("#1fa23c"),
    "yellow": HexColor("#ffd21a"),
}
TINTS = {"red": "#ffe9e6", "blue": "#e3f0ff", "green": "#e6f8e2", "yellow": "#fff9dc"}
TOKEN_PAINTS = (
    *("#e5252f", "#1668dc", "#ffd21a", "#17913a", "#8a35c9"),
    *("#ff8a1c", "#5fe0ee", "#ff9ed2", "#6e4020", "#ffffff"),
)
_DARK_DIGITS = (3, 6, 7, 8, 10)
_ARROW_TURNS = {"right": 0, "up": 90, "left": 180, "down": 270}

Points = Sequence[tuple[float, float]]


@contextmanager
def placed(pen: Canvas, x: float, y: float, scale: float = 1, turn: float = 0) -> Iterator[None]:
    """Draw with the origin at (x, y), scaled, and turned by so many degrees."""
    pen.saveState()
    pen.translate(x, y)
    pen.rotate(turn)
    pen.scale(scale, scale)
    yield
    pen.restoreState()


def polygon(pen: Canvas, points: Points) -> PDFPathObject:
    """Return the closed path through some points."""
    path = pen.beginPath()
    path.moveTo(*points[0])
    for point in points[1:]:
        path.lineTo(*point)
    path.close()
    return path


def _fill_polygon(pen: Canvas, color: Color, points: Points) -> None:
    pen.setFillColor(color)
    pen.drawPath(polygon(pen, points), stroke=0, fill=1)


def _draw_disc(pen: Canvas, color: Color, x: float, y: float, radius: float) -> None:
    pen.setFillColor(color)
    pen.circle(x, y, radius, stroke=0, fill=1)


def _set_line_style(pen: Canvas, color: Color, width: float) -> None:
    pen.setStrokeColor(color)
    pen.setLineWidth(width)
    pen.setLineCap(1)
    pen.setLineJoin(1)


def _draw_centred_text(
    pen: Canvas, color: Color, x: float, y: float, size: float, text: str
) -> None:
    pen.setFillColor(color)
    pen.setFont(font_of(Language.EN, bold=True), size)
    pen.drawCentredString(x, y, text)


def _draw_translated_word(
    pen: Canvas, color: Color, y: float, size: float, word: str, lang: Language
) -> None:
    if not catalogue(lang).is_right_to_left:
        _draw_centred_text(pen, color, 50, y, size, word)
        return
    # Persian letters are smaller for their size, and hang further below the line.
    pen.setFillColor(color)
    pen.setFont(font_of(lang, bold=True), 1.1 * size)
    pen.drawCentredString(50, y + 0.14 * size, shaped(word))


def _polar_to_xy(radius: float, degrees: float) -> tuple[float, float]:
    return radius * math.cos(math.radians(degrees)), radius * math.sin(math.radians(degrees))


def _outline(pen: Canvas, shape: str) -> PDFPathObject:
    """A shape round the origin, about 70 wide."""
    path = pen.beginPath()
    match shape:
        case "circle":
            path.circle(0, 0, 31)
        case "square":
            path.roundRect(-28, -28, 56, 56, 2)
        case "triangle":
            path = polygon(pen, [(-37, -28), (37, -28), (0, 36)])
        case _:
            tips = [_polar_to_xy(18.5 if step % 2 else 38, 90 + 36 * step) for step in range(10)]
            path = polygon(pen, [(x, y - 2) for x, y in tips])
    return path


def _paint(pen: Canvas, path: PDFPathObject, color: str) -> None:
    """Fill with a colour and its cue: red spots, blue waves, green stripes, plain yellow."""
    pen.saveState()
    pen.setFillColor(PAINTS[color])
    pen.clipPath(path, stroke=0, fill=1)
    _set_line_style(pen, white, 2.2)
    for row, y in enumerate(range(-48, 49, 12)):
        for x in range(-48, 49, 12):
            if color == "red":
                _draw_disc(pen, white, x + 6 * (row % 2), y, 2.4)
            elif color == "blue":
                pen.bezier(x, y, x + 4, y + 6, x + 8, y - 6, x + 12, y)
        if color == "green":
            pen.line(y, -50, y, 50)
    pen.restoreState()


def _draw_eyes_and_mouth(pen: Canvas, shape: str) -> None:
    eyes = {"circle": [-11, 11], "square": [-15, 0, 15], "triangle": [0], "star": [-8, 8]}[shape]
    radius = 9.5 if len(eyes) == 1 else 7
    _set_line_style(pen, INK, 1.3)
    for x in eyes:
        pen.setFillColor(white)
        pen.circle(x, 5, radius, stroke=1, fill=1)
        _draw_disc(pen, INK, x + 1.4, 4.4, radius / 2)
        _draw_disc(pen, white, x + 2.5, 5.8, radius / 6)
    pen.setFillColor(INK)
    pen.wedge(-9, -16, 9, 2, 180, 180, stroke=1, fill=1)
    _fill_polygon(pen, white, [(-5, -7), (-0.5, -7), (-2.7, -11.5)])
    _draw_disc(pen, HexColor("#ff8fa8"), 2.5, -12.6, 2.7)


def creature(pen: Canvas, card: Creature) -> None:
    """Draw the creature alone, round the origin."""
    _set_line_style(pen, INK, 2.4)
    for side in (-1, 1):
        pen.line(side * 13, -18, side * 11, -36)
        pen.setFillColor(INK)
        pen.ellipse(side * 9, -39, side * 21, -34, stroke=0, fill=1)
    body = _outline(pen, card.shape)
    _paint(pen, body, card.color)
    pen.drawPath(body, stroke=1, fill=0)
    with placed(pen, 0, -7 if card.shape == "triangle" else 0):
        _draw_eyes_and_mouth(pen, card.shape)


def card(pen: Canvas, which: Creature, lang: Language, *, small_ring: bool) -> None:
    """Draw a creature card. Those of the `small_ring` are marked with a 15."""
    pen.setFillColor(HexColor(TINTS[which.color]))
    _set_line_style(pen, INK, 2.4)
    pen.roundRect(2.5, 2.5, 95, 95, 5, stroke=1, fill=1)
    # The bar and the one dark corner show the camera whether its picture is mirrored.
    _fill_polygon(pen, INK, [(3, 3), (97, 3), (97, 15), (3, 15)])
    _fill_polygon(pen, INK, [(3, 97), (3, 66), (34, 97)])
    with placed(pen, 12.5, 87.5, 0.16):
        pen.setFillColor(white)
        pen.drawPath(_outline(pen, which.shape), stroke=0, fill=1)
    with placed(pen, 52, 55):
        creature(pen, which)
    name = Text("{color} {shape}", color=Text(which.color), shape=Text(which.shape))
    _draw_translated_word(pen, white, 6, 6.5, name.say(lang), lang)
    if small_ring:
        _draw_disc(pen, white, 90, 8.5, 4.6)
        _draw_centred_text(pen, INK, 90, 6.7, 5, "15")


def die_face(pen: Canvas, face: str, lang: Language) -> None:
    """Draw one face of a die: a direction, a shape or a colour."""
    if face in _ARROW_TURNS:
        _draw_direction_die_face(pen, face, lang)
    elif face in CREATURE_SHAPES:
        with placed(pen, 50, 50, 1.15):
            pen.setFillColor(INK)
            pen.drawPath(_outline(pen, face), stroke=0, fill=1)
    else:
        with placed(pen, 50, 50, 1.45):
            patch = pen.beginPath()
            patch.roundRect(-27, -27, 54, 54, 10)
            _paint(pen, patch, face)


def _draw_direction_die_face(pen: Canvas, direction: str, lang: Language) -> None:
    # Clockwise faces are dark, so the way round survives blur and a mirror.
    clockwise = direction in ("right", "down")
    ink = white if clockwise else INK
    if clockwise:
        pen.setFillColor(INK)
        pen.roundRect(4, 4, 92, 92, 10, stroke=0, fill=1)
    pen.setFillColor(HexColor("#ff8a1c"))
    pen.roundRect(8, 7, 84, 18, 5, stroke=0, fill=1)
    _draw_translated_word(pen, INK, 11, 14, Text(direction).say(lang).upper(), lang)
    with placed(pen, 50, 59, turn=_ARROW_TURNS[direction]):
        _fill_polygon(pen, ink, [(-21, -6), (0, -6), (0, -17), (23, 0), (0, 17), (0, 6), (-21, 6)])
    with placed(pen, 50, 59):
        pen.scale(1 if clockwise else -1, 1)
        _set_line_style(pen, ink, 3)
        pen.arc(-31, -30, 31, 30, 10, 200)
        _fill_polygon(pen, ink, [(23, 8), (39, 9), (32, -6)])


def token(pen: Canvas, number: int) -> None:
    """Draw a player's numbered token."""
    _draw_disc(pen, INK, 50, 50, 50)
    _draw_disc(pen, white, 50, 50, 44)
    _draw_disc(pen, HexColor(TOKEN_PAINTS[number - 1]), 50, 50, 40)
    ink = INK if number in _DARK_DIGITS else white
    size = 62 if len(str(number)) == 1 else 46
    _draw_centred_text(pen, ink, 50, 50 - 0.36 * size, size, str(number))
    if number in (6, 9):
        _fill_polygon(pen, ink, [(36, 18), (64, 18), (64, 23), (36, 23)])


def start_marker(pen: Canvas, lang: Language) -> None:
    """Draw the marker that lies beside the start card."""
    _draw_disc(pen, INK, 50, 50, 50)
    pen.setFillColor(white)
    for angle in range(0, 360, 45):
        pen.wedge(3, 3, 97, 97, angle, 22.5, stroke=0, fill=1)
    _draw_disc(pen, INK, 50, 50, 34)
    _draw_disc(pen, HexColor("#e0218a"), 50, 50, 31.5)
    _fill_polygon(pen, white, [(41, 51), (41, 75), (63, 63)])
    _draw_translated_word(pen, white, 35, 14, Text("START").say(lang), lang)
