from itertools import permutations

import pytest

from paniclab_vision.game.cards import CARDS, Deck, Lab
from paniclab_vision.game.dice import DICE
from paniclab_vision.game.parsing import parse_card, parse_corrections, parse_faces, parse_ring
from paniclab_vision.locales import InputError, Text

KEYBOARDS = {
    "persian": {},
    "arabic": {"ی": "ي", "ک": "ك"},
    "joined": {"\u200c": ""},
    "spaced": {"\u200c": " "},
    "no madda": {"آ": "ا"},
}


@pytest.mark.parametrize("joint", ["-", " ", "_"])
def test_a_names_words_come_in_any_order(joint):
    orders = [
        (order, card) for name, card in CARDS.items() for order in permutations(name.split("-"))
    ]
    ring = [(joint.join(order), card) for order, card in orders]
    assert [parse_card(typed) for typed, _ in ring] == [card for _, card in ring]


@pytest.mark.parametrize("keyboard", KEYBOARDS)
def test_every_word_that_the_referee_says_in_persian_can_be_typed(keyboard):
    def typed(word):
        persian = "اتاق جهش" if word == "mutation" else Text(word).say("fa")
        assert not persian.isascii()
        return persian.translate(str.maketrans(KEYBOARDS[keyboard]))

    for name, card in CARDS.items():
        assert parse_card(" ".join(map(typed, name.split("-")))) == card
    for deck, dice in DICE.items():
        for face in {face for faces in dice.values() for face in faces}:
            assert parse_faces(typed(face), deck) == parse_faces(face, deck)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Red Circle blue star square green", "circle-red star-blue square-green"),
        ("1. red circle\n2. blue star", "circle-red star-blue"),
        ("۱. دایرهٔ قرمز، ۲. ستاره\u200cی آبي و مربعِ سبز", "circle-red star-blue square-green"),
        ("هشت\u200cپای بنفش خال-خالی دریچه", "tentacle-purple-dotted vent"),
        ("the colour mutation room and the vent", "mutation-color vent"),
        ("blue lab reversed, red-lab-reversed", "lab-blue:reversed lab-red:reversed"),
        ("آزمایشگاه آبی برعکس آزمایشگاه زرد:برعكس", "lab-blue:reversed lab-yellow:reversed"),
    ],
)
def test_rings(typed, names):
    assert parse_ring(typed) == parse_ring(names)


def test_dice_in_persian():
    roll = parse_faces("حلزون بنفش خال‌خالی، آزمایشگاه آبی، پیکان مشکی", Deck.BOX)
    assert list(roll.values()) == ["slug", "purple", "dotted", "blue", "black"]


def test_corrections_of_several_words():
    assert parse_corrections(
        ["7=red circle ۸=آزمایشگاه قرمز برعکس", "9=هیچ, 10=dotted-orange-slug"]
    ) == {
        7: CARDS["circle-red"],
        8: Lab("red", reversed=True),
        9: None,
        10: CARDS["slug-orange-dotted"],
    }


@pytest.mark.parametrize("typed", ["7=red 8=circle", "7=red red circle", "7=vent vent", "7=the"])
def test_a_correction_is_never_guessed(typed):
    with pytest.raises(InputError):
        parse_corrections([typed])
