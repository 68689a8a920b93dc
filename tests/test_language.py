import ast
import re
from string import Formatter

from paniclab_vision.game.dice import DICE
from paniclab_vision.locales.persian import PAGE_PHRASES, PHRASES
from tests.support import ROOT


def templates():
    for path in (ROOT / "paniclab_vision").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(
                    ast.Name("Text" | "InputError" | "ConflictError" | "MissingError"),
                    [ast.Constant(str(template)), *_],
                ):
                    yield template


def page_templates():
    for path in (ROOT / "paniclab_vision/page").rglob("*.js"):
        for _, text in re.findall(
            r"""\b(?:t|Trouble)\(\s*(?:\w+ \?\? )?(["'])(.+?)\1[,)\s]""", path.read_text("utf-8")
        ):
            yield text
        for pair in re.findall(r'\btn\(\s*"(.+?)",\s*"(.+?)"', path.read_text("utf-8")):
            yield from pair
    markup = (ROOT / "paniclab_vision/page/index.html").read_text("utf-8")
    for attributes, text in re.findall(r"<([^<>]* data-t\b[^<>]*)>([^<]*)", markup):
        yield (re.findall('aria-label="(.*?)"', attributes) or [text])[0]


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_sentence_and_face_is_in_persian():
    worded = {
        template
        for template in templates()
        if any(letter.isalpha() for text, *_ in Formatter().parse(template) for letter in text)
    }
    faces = {face for dice in DICE.values() for die in dice.values() for face in die}
    assert len(worded) > 100
    assert (worded | faces) - PHRASES.keys() == set()


def test_no_persian_sentence_is_left_over():
    assert {template for template in PHRASES if " " in template} - set(templates()) == set()


def test_the_page_has_each_of_its_sentences_in_persian_and_no_other():
    assert set(page_templates()) ^ PAGE_PHRASES.keys() == set()


def test_both_languages_have_the_same_fields():
    both = PHRASES | PAGE_PHRASES
    assert [one for one, other in both.items() if fields(one) != fields(other)] == []
