"""Write the kit's sentences in either language. Positions are those of the English page."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from paniclab_vision.kit import layout
from paniclab_vision.kit.artwork import BOLD, INK, REGULAR
from paniclab_vision.language import Language, Text

_FONTS = Path(__file__).parent / "fonts"
# Numbers and English words keep their direction. The kit's sentences mix in nothing else.
_FROM_THE_LEFT = re.compile(r"\d+|[A-Za-z]+(?:[ -]+[A-Za-z]+)*")
_BRACKETS = str.maketrans("()«»", ")(»«")


@cache
def _persian_font(bold: bool) -> str:
    name = "Vazirmatn-Bold" if bold else "Vazirmatn-Regular"
    pdfmetrics.registerFont(TTFont(name, str(_FONTS / f"{name}.ttf")))
    return name


@cache
def shaped(line: str) -> str:
    """A PDF draws letters as they come, from the left: join them and put them in that order."""
    from arabic_reshaper import ArabicReshaper

    # The font lacks some isolated forms, which look like the plain letters anyway.
    reshaper = ArabicReshaper({"use_unshaped_instead_of_isolated": True})
    # The reshaper drops a loose hamza, but has the joined forms of the single letter.
    joined = reshaper.reshape(line.replace("\u0647\u0654", "\u06c0"))
    backwards = joined.replace("\N{ZERO WIDTH NON-JOINER}", "")[::-1].translate(_BRACKETS)
    return _FROM_THE_LEFT.sub(lambda run: run[0][::-1], backwards)


class Lettering:
    def __init__(self, pen: Canvas, lang: Language) -> None:
        self._pen, self._lang = pen, lang
        self.from_the_right = lang is Language.FA

    def left_of(self, x: float, width: float) -> float:
        """Where something that begins `x` into a line has its left edge."""
        return layout.WIDTH - x - width if self.from_the_right else x

    def line(self, x: float, y: float, size: float, text: Text | str, bold: bool = False) -> None:
        letters = self._letters(text)
        self._draw(self.left_of(x, self._width(letters, size, bold)), y, size, letters, bold)

    def centred(self, x: float, y: float, size: float, text: Text, bold: bool = False) -> None:
        letters = self._letters(text)
        self._draw(
            self.left_of(x, 0) - self._width(letters, size, bold) / 2, y, size, letters, bold
        )

    def wrapped(self, text: Text, size: float, width: float) -> Iterator[str]:
        line, *words = text.say(self._lang).split(" ")
        for word in words:
            if self._width(self._letters(f"{line} {word}"), size, False) > width:
                yield line
                line = word
            else:
                line = f"{line} {word}"
        yield line

    def _letters(self, text: Text | str) -> str:
        line = text.say(self._lang) if isinstance(text, Text) else text
        return shaped(line) if self.from_the_right else line

    def _font(self, bold: bool) -> str:
        return _persian_font(bold) if self.from_the_right else BOLD if bold else REGULAR

    def _width(self, letters: str, size: float, bold: bool) -> float:
        return pdfmetrics.stringWidth(letters, self._font(bold), size)

    def _draw(self, x: float, y: float, size: float, letters: str, bold: bool) -> None:
        self._pen.setFillColor(INK)
        self._pen.setFont(self._font(bold), size)
        self._pen.drawString(x, y, letters)
