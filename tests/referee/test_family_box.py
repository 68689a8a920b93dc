"""What the table corrects is known from then on."""

import json
import math
from dataclasses import replace
from functools import cache

import cattrs
import cv2
import numpy as np
import pytest

from paniclab_vision.game.cards import CARDS
from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.referee.inference.decide import decide
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.teaching import taught
from paniclab_vision.vision.learning.family_box import FamilyBox
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.reading import Gap
from scripts.scenes.artwork.styles import STYLES, beads, lettered, restyled
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS
from scripts.scenes.table import Flat
from scripts.scenes.tabletops import checks, tabletop
from tests.support import RULEBOOK_ANSWERS, answered, box_table, index_at

NOTHING = FamilyBox()
OWN_CARDS = ("lab-blue", "mutation-shape", "vent")


@cache
def table(seed, own=None, roll=RULEBOOK_ROLLS[0], turned=False, style=lettered):
    """The same box each time, on another top, with the dice lying elsewhere."""
    studio, cards, dice = (
        box_table(roll, seed=seed),
        OWN_CARDS * (own == "cards"),
        ["shape"] * (own == "die"),
    )
    studio.table.stock = restyled(
        np.random.default_rng(0), box_table().table.stock, style, cards, dice
    )
    studio.table.tiles[0].turn += math.pi * turned
    return studio, studio.photo()


def read(photo, box):
    return run_sync(replace(load_referee().reader, box=lambda: box).read(open_picture(photo)))


def verdict_of(reading):
    return decide(reading, Terms(), Corrections(), load_referee().calibration)


def judged(scene, box):
    """The answer's index, or None when it asks."""
    verdict = verdict_of(read(scene[1], box))
    return answered(scene[0], verdict.to_dict()) if verdict.decided else None


def told(box, occasion, scene, cards=(), mistaken_for=None, **dice):
    studio, reading = scene[0], read(scene[1], box)
    laid = {
        place.card_id: RULEBOOK_RING[index_at(studio, place.center)]
        for place in verdict_of(reading).table.ring
    }
    names = {name: name for name in cards} | (mistaken_for or {})
    said = {card_id: CARDS[names[name]] for card_id, name in laid.items() if name in cards}
    return taught(box, occasion, reading, Corrections(said, dice))


@pytest.fixture(scope="module")
def slug_twice():
    once = told(NOTHING, "monday", table(1, "die"), shape="slug")
    return told(once, "friday", table(2, "die"), shape="slug")


def test_two_corrections_of_a_face_end_the_asking(slug_twice):
    assert judged(table(3, "die"), NOTHING) is None
    assert judged(table(3, "die"), slug_twice) == 5


def test_a_correction_put_back_is_unlearnt(slug_twice):
    once = told(slug_twice, "friday", table(2, "die"))
    assert once == slug_twice.without("friday") != NOTHING
    assert judged(table(3, "die"), once) is None


def test_one_correction_said_twice_counts_once():
    box = NOTHING
    for _ in range(2):
        box = told(box, "monday", table(1, "die"), shape="slug")
    assert judged(table(3, "die"), box) is None


def test_the_other_face_is_still_asked_about(slug_twice):
    assert judged(table(3, "die", RULEBOOK_ROLLS[1]), slug_twice) is None


def test_one_correction_is_enough_for_a_face_that_is_plainly_not_the_other():
    def tentacle(seed):
        return table(seed, "die", RULEBOOK_ROLLS[1], style=beads)

    box = told(NOTHING, "sunday", tentacle(4), shape="tentacle")
    assert judged(tentacle(3), box) is None
    for seed in (1, 2):
        box = told(box, f"day {seed}", table(seed, "die", style=beads), shape="slug")
    assert judged(tentacle(3), box) == RULEBOOK_ANSWERS[1]


def test_a_blurred_die_is_neither_learnt_nor_recognised(slug_twice):
    studio, photo = table(3, "die")
    blurred = studio, cv2.GaussianBlur(photo, (0, 0), 3.5)
    assert told(NOTHING, "monday", blurred, shape="slug") == NOTHING
    assert judged(blurred, slug_twice) is None


@pytest.mark.parametrize("own", [None, "die"])
def test_one_mistaken_correction_brings_no_wrong_verdict(own):
    box = told(NOTHING, "monday", table(1, own), shape="tentacle")
    assert box != NOTHING
    assert judged(table(3, own), box) in (None, 5)


@pytest.fixture(scope="module")
def mistaken_twice():
    once = told(NOTHING, "monday", table(1), shape="tentacle")
    return told(once, "friday", table(2), shape="tentacle")


@pytest.mark.parametrize("seed", range(1, 6))
def test_mistaken_corrections_of_a_face_never_overrule_a_sure_reading(mistaken_twice, seed):
    assert judged(table(seed), mistaken_twice) in (None, 5)


def test_the_answer_ends_the_question_that_mistaken_corrections_raise(mistaken_twice):
    assert judged(table(3), mistaken_twice) is None
    box = told(mistaken_twice, "saturday", table(3), shape="slug")
    assert [judged(table(seed), box) for seed in range(1, 6)] == [5] * 5


def test_mistaken_corrections_of_cards_bring_no_wrong_verdict_and_one_answer_ends_any_question():
    twins = ("slug-purple-striped", "slug-purple-dotted")
    swapped, box = dict(zip(twins, twins[::-1], strict=True)), NOTHING
    for seed in (1, 2):
        box = told(box, f"day {seed}", table(seed), twins, swapped)
    assert {judged(table(seed), box) for seed in (1, 2, 3)} <= {None, 5}
    box = told(box, "day 3", table(3), twins)
    assert [judged(table(seed), box) for seed in (1, 2, 3, 4)] == [5] * 4


def test_a_contrary_correction_stops_the_verdict_until_three_outvote_it(slug_twice):
    box = told(slug_twice, "saturday", table(4, "die"), shape="tentacle")
    assert judged(table(4, "die"), box) is None
    box = told(box, "sunday", table(3, "die"), shape="slug")
    assert judged(table(4, "die"), box) == 5


@pytest.fixture(scope="module")
def dice_named():
    once = told(NOTHING, "saturday", table(1, "cards"), shape="slug", pattern="dotted")
    other = table(2, "cards", RULEBOOK_ROLLS[1])
    return told(once, "sunday", other, shape="tentacle", pattern="striped")


def test_the_drawn_dice_of_a_box_with_strange_cards_are_asked_about_until_they_are_named(
    dice_named,
):
    def asked_dice(box):
        for seed in (1, 2):
            box = told(box, f"day {seed}", table(seed, "cards"), OWN_CARDS)
        return {doubt.die for doubt in verdict_of(read(table(3, "cards")[1], box)).doubts}

    assert asked_dice(NOTHING) == {"shape", "pattern"}
    assert asked_dice(dice_named) == set()


def test_cards_are_learnt_and_a_lab_with_its_direction(dice_named):
    box = told(dice_named, "monday", table(1, "cards"), OWN_CARDS)
    assert judged(table(3, "cards"), box) is None
    box = told(box, "friday", table(2, "cards"), OWN_CARDS)
    assert judged(table(3, "cards"), box) == 5
    assert judged(table(3, "cards", "slug purple dotted blue-black", turned=True), box) == 5


def test_a_learnt_card_does_not_lend_its_name_to_its_like():
    box = told(NOTHING, "monday", table(1), ["slug-purple-striped"])
    ring = verdict_of(read(table(3)[1], box)).table.ring
    assert len(box.cards) == 2
    assert [place.card.name for place in ring] == list(RULEBOOK_RING)


def test_it_is_stored_as_json_and_damage_is_refused(slug_twice):
    text = json.dumps(cattrs.unstructure(slug_twice))
    assert cattrs.structure(json.loads(text), FamilyBox) == slug_twice
    with pytest.raises(ValueError, match="pixels square"):
        replace(slug_twice.rolls[0], thumbnails=("AAAA",))


@pytest.mark.parametrize("seed", [22, 147])
def test_a_strange_card_that_looks_like_the_cloth_is_not_left_out_of_the_ring(seed):
    studio, style = box_table(seed=seed), STYLES["stained-glass"]
    studio.table.top = tabletop(studio.rng, (checks,))
    studio.table.stock = restyled(
        np.random.default_rng(seed), studio.table.stock, style, ["vent"], []
    )
    assert len(verdict_of(read(studio.photo(), NOTHING)).table.ring) == 25


@pytest.mark.parametrize("seed", range(4))
def test_cards_that_pass_for_a_patterned_cloth_can_be_corrected(seed):
    studio, own = box_table(seed=seed), ["vent", "mutation-color"]
    studio.table.stock = restyled(np.random.default_rng(seed), studio.table.stock, beads, own, [])
    scene = studio, studio.photo()
    assert len(told(NOTHING, "monday", scene, own).cards) == 4


def test_a_learnt_card_beside_a_short_ring_is_not_played_as_part_of_it(dice_named):
    box = told(dice_named, "monday", table(1, "cards"), OWN_CARDS)
    box = told(box, "friday", table(2, "cards"), OWN_CARDS)
    ring = [*RULEBOOK_RING]
    ring.remove("mutation-shape")
    studio = box_table(ring=ring, seed=4)
    studio.table.stock = table(3, "cards")[0].table.stock
    beside = studio.table.tiles[2]
    inward = 1 - 1.3 * beside.size / np.linalg.norm(beside.at)
    studio.table.strays.append(Flat("mutation-shape", beside.at * inward, beside.turn))
    assert judged((studio, studio.photo()), box) in (None, 5)


def test_a_hint_of_a_hidden_tile_is_not_believed_once_the_learnt_ring_is_whole(dice_named):
    box = told(dice_named, "monday", table(1, "cards"), OWN_CARDS)
    box = told(box, "friday", table(2, "cards"), OWN_CARDS)
    studio, photo = table(3, "cards")
    reading = read(photo, box)
    ring = []
    for tile in reading.tiles:
        ring.append(tile)
        if index_at(studio, tile.center) == 2:
            corners = [np.zeros((0, 4, 2)), tile.corners[None]]
            ring.append(Gap(np.array([1.0, 12]), corners, outside=False))
    assert answered(studio, verdict_of(replace(reading, ring=ring)).to_dict()) == 5
