"""Write the kit's sentences in either language. Positions are those of the English page."""

from collections.abc import Iterator

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from paniclab_vision.kit import layout
from paniclab_vision.kit.artwork import INK
from paniclab_vision.kit.typefaces import font_of, shaped
from paniclab_vision.locales import Language, Text
from paniclab_vision.locales.catalogue import catalogue


class Lettering:
    """Writes on a page, mirroring the layout for a language that runs from the right."""

    def __init__(self, pen: Canvas, lang: Language) -> None:
        self._pen, self._lang = pen, lang
        self.from_the_right = catalogue(lang).is_right_to_left

    def left_of(self, x: float, width: float) -> float:
        """Where something that begins `x` into a line has its left edge."""
        return layout.WIDTH - x - width if self.from_the_right else x

    def line(self, x: float, y: float, size: float, text: Text | str, bold: bool = False) -> None:
        """Write one line that begins at `x`."""
        letters = self._translated_and_shaped(text)
        self._draw(self.left_of(x, self._width(letters, size, bold)), y, size, letters, bold)

    def centred(self, x: float, y: float, size: float, text: Text, bold: bool = False) -> None:
        """Write one line with its middle at `x`."""
        letters = self._translated_and_shaped(text)
        self._draw(
            self.left_of(x, 0) - self._width(letters, size, bold) / 2, y, size, letters, bold
        )

    def wrapped(self, text: Text, size: float, width: float) -> Iterator[str]:
        """Break a text into lines that fit the width."""
        line, *words = text.say(self._lang).split(" ")
        for word in words:
            if self._width(self._translated_and_shaped(f"{line} {word}"), size, False) > width:
                yield line
                line = word
            else:
                line = f"{line} {word}"
        yield line

    def _translated_and_shaped(self, text: Text | str) -> str:
        line = text.say(self._lang) if isinstance(text, Text) else text
        return shaped(line) if self.from_the_right else line

    def _width(self, letters: str, size: float, bold: bool) -> float:
        return pdfmetrics.stringWidth(letters, font_of(self._lang, bold=bold), size)

    def _draw(self, x: float, y: float, size: float, letters: str, bold: bool) -> None:
        self._pen.setFillColor(INK)
        self._pen.setFont(font_of(self._lang, bold=bold), size)
        self._pen.drawString(x, y, letters)
