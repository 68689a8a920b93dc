"""The game's words as they are typed in Persian."""

import re

_SPELLINGS = {
    "tentacle": ("هشت پا", "اختاپوس"),
    "slug": ("حلزون",),
    "orange": ("نارنجی",),
    "purple": ("بنفش",),
    "striped": ("راه راه",),
    "dotted": ("خال خالی", "خال خال", "خال دار"),
    "red": ("قرمز", "سرخ"),
    "yellow": ("زرد",),
    "blue": ("آبی",),
    "green": ("سبز",),
    "white": ("سفید",),
    "black": ("سیاه", "مشکی"),
    "circle": ("دایره",),
    "square": ("مربع",),
    "triangle": ("مثلث",),
    "star": ("ستاره",),
    "up": ("بالا",),
    "down": ("پایین",),
    "left": ("چپ",),
    "right": ("راست",),
    "lab": ("آزمایش گاه",),
    "vent": ("دریچه",),
    "mutation": ("اتاق جهش", "جهش"),
    "shape": ("شکل",),
    "color": ("رنگ",),
    "pattern": ("طرح",),
    "arrow": ("پیکان", "فلش"),
    "reversed": ("بر عکس", "وارونه"),
    "none": ("هیچ",),
    "and": ("و",),
}
# Arabic keyboards have their own yeh and kaf, and the parts of a word may be joined or apart.
_VARIANTS = str.maketrans({"ی": "[یيىئ]", "ک": "[کك]", "آ": "[آاأ]", "ه": "[هۀةەھ]", " ": "[ -]*"})
_VOWELS_AND_KASHIDA = re.compile("[\u064b-\u0655\u0670\u0640]")
_EZAFE = "(?: ?[یيىء])?"
_LETTER = r"[^\W\d]"
_WORD = re.compile(
    f"(?<!{_LETTER})(?:"
    + "|".join(
        f"(?P<{english}>{'|'.join(form.translate(_VARIANTS) for form in forms)})"
        for english, forms in _SPELLINGS.items()
    )
    + f"){_EZAFE}(?!{_LETTER})"
)


def in_english(text: str) -> str:
    """Return typed text with the game's Persian words put into English."""
    return _WORD.sub(lambda word: str(word.lastgroup), _VOWELS_AND_KASHIDA.sub("", text))


def in_persian(word: str) -> str:
    """Return the usual Persian spelling of one of the game's words."""
    return _SPELLINGS[word][0] if word in _SPELLINGS else word
