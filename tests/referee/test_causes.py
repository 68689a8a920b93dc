"""Cheap cameras and living rooms: a verdict where a person has one, and else true advice."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from paniclab_vision import judge
from scripts.scenes import laying
from scripts.scenes.artwork.editions import other_edition
from scripts.scenes.film import RULEBOOK_ROLLS
from tests.support import WEBCAM, answered, box_table


def smaller(image, scale):
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda image: cv2.GaussianBlur(image, (0, 0), 1.8),
        lambda image: cv2.blur(image, (5, 1)),
        lambda image: cv2.transform(image, np.diag([0.45, 0.85, 1.1])),
        lambda image: cv2.convertScaleAbs(image, alpha=1.35),
        lambda image: cv2.resize(smaller(image, 4 / 9), image.shape[1::-1]),
    ],
    ids=["defocus", "shake", "warm bulb", "overexposed", "480p"],
)
def test_a_poor_picture_that_a_person_can_read(spoil):
    studio = box_table(RULEBOOK_ROLLS[2])
    assert answered(studio, judge(spoil(studio.photo())).to_dict()) == 3


@pytest.mark.parametrize("seed", range(3))
def test_an_edition_with_faint_patterns_and_other_dice(seed):
    studio = box_table(RULEBOOK_ROLLS[1])
    studio.table.stock = other_edition(np.random.default_rng(seed), studio.table.stock, fading=1)
    assert answered(studio, judge(studio.photo()).to_dict()) == 6


@pytest.mark.parametrize("die", range(4))
def test_a_burnt_top_is_glare_and_its_side_is_not_read(die):
    studio = box_table()
    studio.camera = laying.aim(studio.rng, studio.table, (2400, 1800), 45, 0.9)
    studio.table.dice[die].glare = 1
    verdict = judge(studio.photo()).to_dict()
    assert verdict["causes"] == ["die-unseen", "glare"]
    assert "flash" in verdict["message"]


@pytest.mark.parametrize(
    ("flaw", "remedy", "spoil"),
    [
        ("blur", "focus", lambda image: cv2.GaussianBlur(image, (0, 0), 5)),
        ("blur", "still", lambda image: cv2.blur(image, (13, 1))),
        ("dark", "Add light", lambda image: image // 60),
        ("too-small", "closer", lambda image: smaller(image, 0.17)),
    ],
)
def test_each_flaw_has_its_own_remedy(flaw, remedy, spoil):
    verdict = judge(spoil(box_table().photo())).to_dict()
    assert (verdict["status"], verdict["causes"][1]) == ("unsure", flaw)
    assert remedy in verdict["summary"]


@pytest.mark.parametrize(
    "spoil", [lambda image: cv2.blur(image, (9, 1)), lambda image: smaller(image, 0.3)]
)
def test_a_milder_flaw_is_read_through(spoil):
    assert judge(spoil(box_table().photo())).to_dict()["answer"]["position"] == 6


def test_an_uncovered_tile_is_not_told_to_be_uncovered():
    studio = box_table(RULEBOOK_ROLLS[1])
    tiles = dict(studio.table.stock.tiles)
    both = [f"tentacle-orange-{pattern}" for pattern in ("striped", "dotted")]
    plain = cv2.medianBlur(cv2.addWeighted(tiles[both[0]], 0.5, tiles[both[1]], 0.5, 0), 5)
    studio.table.stock = replace(studio.table.stock, tiles=tiles | dict.fromkeys(both, plain))
    verdict = judge(studio.photo()).to_dict()
    assert verdict["causes"][0] == "tile-unseen"
    assert "face up" not in verdict["message"]


@pytest.mark.parametrize("flipped", [False, True])
def test_of_two_rings_the_one_with_the_dice_is_judged(flipped):
    played, other = box_table(), box_table(seed=5)
    other.table.dice = []
    photos = [played.photo(), other.photo()]
    verdict = judge(np.hstack(photos[::-1] if flipped else photos)).to_dict()
    assert verdict["status"] == "ok", verdict["message"]
    verdict["answer"]["center"][0] -= 1440 * flipped
    assert answered(played, verdict) == 5


def test_two_rings_in_play_and_a_neighbours_dice_beside_a_cut_ring():
    one, other = box_table(), box_table(RULEBOOK_ROLLS[1], seed=5)
    assert judge(np.hstack([one.photo(), other.photo()])).to_dict()["causes"] == ["two-rings"]
    one.table.dice = []
    assert judge(np.hstack([one.photo()[:, :1280], other.photo()[:, 160:960]])).status == "unsure"


def test_eight_dice():
    studio = box_table()
    first = studio.table.dice
    studio.table.dice = []
    for number, (die, face) in enumerate(zip(first, RULEBOOK_ROLLS[1].split(), strict=True)):
        for top, y in ((die.top, -40), (face, 40)):
            studio.table.dice.append(
                laying.make_die(studio.rng, [top], np.array([50 * number - 75, y]))
            )
    assert "more than four dice" in judge(studio.photo()).message


def test_a_black_and_white_photo():
    grey = cv2.cvtColor(cv2.cvtColor(box_table().photo(), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert judge(grey).to_dict()["causes"] == ["no-color"]


def test_one_photo_gives_equal_verdicts():
    assert judge(WEBCAM) == judge(WEBCAM) != judge(WEBCAM, dice="slug")
