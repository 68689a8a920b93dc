"""The catalogues hold exactly the code's sentences."""

from string import Formatter

import polib
import pytest

from scripts.catalogue import LOCALES, sentences
from scripts.scenes.film import RULEBOOK_RING
from tests.support import paniclab

pytestmark = pytest.mark.parametrize(
    "path", sorted(LOCALES.glob("*.po")), ids=lambda path: path.name
)


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_sentence_is_translated_and_none_is_left_over(path):
    """If not, run `python -m scripts.catalogue`, and fill in what it lists."""
    wanted = {(one.english, one.plural) for one in sentences()}
    done = {(one.msgid, one.msgid_plural) for one in polib.pofile(path).translated_entries()}
    assert len(wanted) > 500
    assert wanted ^ done == set()


def test_a_translation_has_its_sentences_fields(path):
    for entry in polib.pofile(path):
        wanted = fields(entry.msgid_plural or entry.msgid)
        for form in entry.msgstr_plural.values() or [entry.msgstr]:
            # A singular may spell its one out.
            assert wanted - fields(form) <= ({"count"} if entry.msgid_plural else set()), form
            assert fields(form) <= wanted, form


def test_a_verdict_has_no_english_left(path):
    ring, dice = " ".join(RULEBOOK_RING), "tentacle purple striped yellow white"
    said = paniclab("solve", "--ring", ring, "--dice", dice, "--lang", path.stem).out
    assert said
    assert not {"The", "the", "tentacle", "clockwise"} & set(said.split())
