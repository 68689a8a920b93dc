from collections import Counter
from pathlib import Path

import pypdfium2
import pytest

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
    assert [paniclab("kit", "--out", "kit.pdf").code for _ in range(2)] == [0, 0]
    Path("taxes.pdf").write_text("mine")
    assert paniclab("kit", "--out", "taxes.pdf").code == 1
    assert Path("taxes.pdf").read_text() == "mine"
