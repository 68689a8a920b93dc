"""The kit's fonts, and Persian letters in the order in which a PDF draws them."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from paniclab_vision.locales import Language
from paniclab_vision.locales.catalogue import catalogue

_FONTS = Path(__file__).parent / "fonts"
# Numbers and English words keep their direction. The kit's sentences mix in nothing else.
_FROM_THE_LEFT = re.compile(r"\d+|[A-Za-z]+(?:[ -]+[A-Za-z]+)*")
_BRACKETS = str.maketrans("()«»", ")(»«")


@cache
def font_of(lang: Language, *, bold: bool) -> str:
    """Register and name a language's font. It is embedded, so every printer draws it alike."""
    if catalogue(lang).is_right_to_left:
        name = "Vazirmatn-Bold" if bold else "Vazirmatn-Regular"
        pdfmetrics.registerFont(TTFont(name, str(_FONTS / f"{name}.ttf")))
    else:
        name = "VeraBd" if bold else "Vera"
        pdfmetrics.registerFont(TTFont(name, f"{name}.ttf"))
    return name


@cache
def _arabic_letter_joiner() -> Callable[[str], str]:
    from arabic_reshaper import ArabicReshaper

    # The font lacks some isolated forms, which look like the plain letters anyway.
    reshaper = ArabicReshaper({"use_unshaped_instead_of_isolated": True})
    join: Callable[[str], str] = reshaper.reshape
    return join


@cache
def shaped(line: str) -> str:
    """A PDF draws letters as they come, from the left: join them and put them in that order."""
    # The reshaper drops a loose hamza, but has the joined forms of the single letter.
    joined = _arabic_letter_joiner()(line.replace("\u0647\u0654", "\u06c0"))
    backwards = joined.replace("\N{ZERO WIDTH NON-JOINER}", "")[::-1].translate(_BRACKETS)
    return _FROM_THE_LEFT.sub(lambda run: run[0][::-1], backwards)
