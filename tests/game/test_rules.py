from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paniclab_vision.game import guide, official
from paniclab_vision.game.cards import BOX, SHAPES, Amoeba, Deck, Lab
from paniclab_vision.game.dice import DICE
from paniclab_vision.game.ruling import Move
from scripts.scenes.film import RULEBOOK_RING
from tests.support import KIT_RING, paniclab

RULEBOOK, KIT = " ".join(RULEBOOK_RING), " ".join(KIT_RING)
WANTED, OTHER = "slug-purple-dotted", "slug-orange-striped"
ROLL = "slug purple dotted blue white"


def solve(ring, dice, *options):
    return paniclab("solve", "--json", "--ring", ring, "--dice", dice, *options).json


@pytest.mark.parametrize(
    ("dice", "path"),
    [
        ("slug purple dotted blue white", [1, 2, 3, 4, 5, 6]),
        ("tentacle orange striped red black", [18, 17, 16, 9, 8, 7]),
        ("tentacle purple striped yellow white", [10, 11, 12, 13, 14, 15, 16, 25, 1, 2, 3, 4]),
    ],
)
def test_the_rulebooks_examples(dice, path):
    verdict = solve(RULEBOOK, dice)
    assert verdict["path"] == path
    assert verdict["answer"] == {
        "position": path[-1],
        "card": RULEBOOK_RING[path[-1] - 1],
        "center": None,
        "outcome": "found",
    }


@pytest.mark.parametrize(
    ("ring", "path"),
    [
        pytest.param(f"lab-blue:reversed {WANTED} {OTHER} {WANTED}", [1, 4], id="a turned lab"),
        pytest.param(f"lab-blue lab-red {WANTED}", [1, 2, 3], id="labs are passed"),
        pytest.param(f"lab-blue vent {WANTED}", [1, 2, 3], id="one vent is passed"),
        pytest.param(
            f"lab-blue vent {WANTED} vent {OTHER} vent",
            [1, 2, 4, 5, 6, 2, 3],
            id="the second lap skips another stretch",
        ),
        pytest.param(
            f"lab-blue vent mutation-color vent {WANTED}", [1, 2, 4, 5], id="a skipped room"
        ),
        pytest.param(f"lab-blue vent {WANTED} vent", [], id="for ever in the duct"),
        pytest.param(f"lab-blue {OTHER}", [], id="a lost tile"),
    ],
)
def test_official_rulings(ring, path):
    verdict = solve(ring, ROLL)
    assert (verdict["path"], verdict["status"]) == (path, "ok" if path else "no_match")


def test_it_dissolves_in_the_fourth_room():
    verdict = solve("lab-blue mutation-shape mutation-color mutation-pattern", ROLL)
    assert verdict["path"] == [1, 2, 3, 4, 1, 2]
    assert verdict["answer"]["outcome"] == "dissolved"


@pytest.mark.parametrize(
    ("dice", "start", "answer", "remove"),
    [
        pytest.param("down circle blue", 1, 6, [1, 2, 3, 4, 5], id="the guide's example"),
        pytest.param("right circle triangle blue", 1, 4, [1, 2, 3], id="either shape"),
        pytest.param("up circle green", 1, 11, [1, 12], id="up is counter-clockwise"),
        pytest.param("left star red", 3, 1, [3, 2], id="another start"),
        pytest.param("down star red", 1, 1, list(range(2, 13)), id="the start comes last"),
        pytest.param("down star yellow", 1, None, [], id="no card matches"),
    ],
)
def test_guide_rulings(dice, start, answer, remove):
    verdict = solve(KIT, dice, "--start", start)
    assert (verdict["answer"] or {}).get("position") == answer
    assert (verdict["remove"], verdict["start"]["position"]) == (remove, start)
    assert f"number {start}" in verdict["message"]


def test_guide_rules_on_the_box_ignore_vents_rooms_and_the_labs_colour():
    verdict = solve(RULEBOOK, "slug orange dotted white", "--rules", "guide", "--start", 8)
    assert verdict["path"] == [8, 9, 10, 11, 12, 13]


def rolls(deck):
    return st.fixed_dictionaries({die: st.sampled_from(faces) for die, faces in DICE[deck].items()})


@st.composite
def box_rings(draw):
    """Any ring that has the three labs: tiles may be lost, and labs turned."""
    tiles = draw(st.permutations(BOX))
    kept = [tile for tile in tiles if isinstance(tile, Lab) or draw(st.integers(0, 5))]
    return [
        Lab(tile.color, draw(st.booleans())) if isinstance(tile, Lab) else tile for tile in kept
    ]


@given(st.permutations(BOX), rolls(Deck.BOX))
def test_a_whole_box_always_has_an_answer(ring, roll):
    route = official.rule(ring, roll).route
    rooms = [ring[step.place].trait for step in route if step.move is Move.MUTATE]
    amoeba = Amoeba(roll["shape"], roll["color"], roll["pattern"])
    for trait in rooms:
        amoeba = amoeba.mutated(trait)
    assert ring[route[-1].place] == amoeba or (route[-1].move, len(rooms)) == (Move.DISSOLVED, 3)


@given(box_rings(), rolls(Deck.BOX), st.integers(0, 24))
def test_turning_the_ring_keeps_the_tile(ring, roll, turn):
    turn %= len(ring)
    before, after = (official.rule(each, roll).answer for each in (ring, ring[turn:] + ring[:turn]))
    assert after == (None if before is None else (before - turn) % len(ring))


@given(box_rings(), rolls(Deck.BOX))
def test_mirroring_the_ring_keeps_the_tile(ring, roll):
    mirror = [
        replace(tile, reversed=not tile.reversed) if isinstance(tile, Lab) else tile
        for tile in reversed(ring)
    ]
    before, after = official.rule(ring, roll).answer, official.rule(mirror, roll).answer
    assert after == (None if before is None else len(ring) - 1 - before)


@given(st.permutations(SHAPES), rolls(Deck.SHAPES), st.integers(0, 24))
def test_the_guide_finds_the_same_card_in_a_mirror_and_never_removes_it(ring, roll, start):
    ruling = guide.rule(ring, roll, start)
    assert guide.rule(ring[::-1], roll, 24 - start, mirrored=True).answer == 24 - ruling.answer
    assert ruling.answer not in ruling.remove
