import ast
from string import Formatter

from paniclab_vision.game.dice import DICE
from paniclab_vision.language.persian import PHRASES
from tests.support import ROOT


def templates():
    for path in (ROOT / "paniclab_vision").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(
                    ast.Name("Text" | "InputError" | "ConflictError"),
                    [ast.Constant(str(template)), *_],
                ):
                    yield template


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


def test_both_languages_have_the_same_fields():
    assert [one for one, other in PHRASES.items() if fields(one) != fields(other)] == []
