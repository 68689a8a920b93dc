import re
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from reportlab.pdfbase.ttfonts import TTFont

from paniclab_vision.kit import layout, typefaces
from paniclab_vision.kit.sheets import kit_pdf, origin
from paniclab_vision.locales.catalogue import catalogue
from scripts.catalogue import sentences
from tests.support import paniclab


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_the_kit_is_a_vector_pdf_with_every_card(paper, size):
    assert paniclab("kit", "--out", "kit.pdf", "--paper", paper).code == 0
    pages = list(pypdfium2.PdfDocument(Path("kit.pdf").read_bytes()))
    assert {tuple(map(round, page.get_size())) for page in pages} == {size}
    kinds = {type(part) for page in pages for part in page.get_objects()}
    assert pypdfium2.PdfImage not in kinds
    words = Counter(
        word for page in pages[:3] for word in page.get_textpage().get_text_range().split()
    )
    assert sum(words[shape] for shape in ("circle", "square", "triangle", "star")) == 25
    assert words["15"] == 15 + 1  # One is in a heading.


def test_only_an_earlier_kit_is_overwritten():
    codes = [
        paniclab("kit", "--out", "kit.pdf", "--lang", lang).code for lang in ("en", "fa", "en")
    ]
    assert codes == [0, 0, 0]
    Path("taxes.pdf").write_text("mine")
    assert paniclab("kit", "--out", "taxes.pdf").code == 1
    assert Path("taxes.pdf").read_text() == "mine"


PIXELS_PER_MM = 4
DIRECTIONS = ("up", "down", "left", "right")


def rendered(paper, lang):
    pages = pypdfium2.PdfDocument(kit_pdf(paper, lang))
    return [page.render(PIXELS_PER_MM * 25.4 / 72).to_numpy().copy() for page in pages]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_persian_kit_has_the_same_pieces_but_for_their_words(paper):
    english, persian = rendered(paper, "en"), rendered(paper, "fa")
    left, bottom = origin(paper)
    for piece in layout.pieces():
        x = round((left + piece.x) * PIXELS_PER_MM)
        y = len(english[0]) - round((bottom + piece.y) * PIXELS_PER_MM)
        side = round(piece.size * PIXELS_PER_MM)
        one, other = (
            kit[piece.page][y - side - 2 : y + 2, x - 2 : x + side + 2]
            for kit in (english, persian)
        )
        assert one.std() > 20, piece.name
        has_a_word = piece.kind in ("card", "marker") or piece.name in DIRECTIONS
        differing = (one != other).any(axis=2).mean()
        assert 0 < differing < 0.12 if has_a_word else differing == 0, piece.name
    assert not any(map(np.array_equal, english, persian))


def test_persian_is_joined_and_runs_from_the_right():
    names = [unicodedata.name(letter) for letter in typefaces.shaped("سبز")]
    assert names == [
        "ARABIC LETTER ZAIN FINAL FORM",
        "ARABIC LETTER BEH MEDIAL FORM",
        "ARABIC LETTER SEEN INITIAL FORM",
    ]
    assert typefaces.shaped("در ۲۵ و START.") == ".START و ۲۵ رد"


@pytest.mark.parametrize("weight", ["Regular", "Bold"])
def test_the_font_has_every_letter(weight):
    font = TTFont(weight, Path(typefaces.__file__).parent / f"fonts/Vazirmatn-{weight}.ttf")
    texts = [one.english for one in sentences() if one.path.parent.name == "kit"]
    persian = [catalogue("fa").phrases[text][0] for text in texts]
    letters = {letter for text in persian for letter in typefaces.shaped(text)}
    assert len(letters) > 50
    assert {letter for letter in letters if ord(letter) not in font.face.charToGlyph} == set()


def test_the_persian_kit_has_no_english_word_but_the_command():
    assert "چاپ" in paniclab("kit", "--out", "kit.pdf", "--lang", "fa").out
    *sheets, rules = (
        set(re.findall("[A-Za-z]+", page.get_textpage().get_text_range()))
        for page in pypdfium2.PdfDocument(Path("kit.pdf").read_bytes())
    )
    assert (set().union(*sheets), rules) == (set(), {"paniclab", "watch", "lang", "fa"})
