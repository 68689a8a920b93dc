"""From pictures to verdicts, with the shipped models."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from paniclab_vision import judge
from paniclab_vision.locales import Language
from scripts.measure.grading import grade
from scripts.measure.truth import true_ruling
from scripts.scenes import laying, tabletops
from scripts.scenes.artwork.stock import kit_stock
from scripts.scenes.artwork.styles import other_makers_dice
from scripts.scenes.exposure import exposed
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS
from scripts.scenes.table import Prop
from tests.support import (
    IMAGES,
    KIT_RING,
    LABELS,
    RULEBOOK_ANSWERS,
    answered,
    box_table,
    index_at,
    kit_table,
    position_of,
)


def verdict_of(studio, **options):
    return judge(studio.photo(), **options).to_dict()


def cover(studio, index):
    """Stand a mug on a card."""
    studio.table.props.append(Prop("mug", studio.table.tiles[index].at, 0, 4))


@pytest.mark.parametrize("kind", LABELS)
def test_the_fixtures_are_read_whole(kind):
    marks = grade(LABELS[kind], judge(IMAGES / LABELS[kind]["file"]).to_dict())
    assert marks["right"] == 1
    assert marks["cards read"] == marks["cards"] > 0
    assert marks["faces read"] == marks["faces"] > 0
    assert marks["tokens placed"] == marks["tokens"]


@pytest.mark.parametrize(
    ("roll", "answer"), list(zip(RULEBOOK_ROLLS, RULEBOOK_ANSWERS, strict=True))
)
@pytest.mark.parametrize("mirrored", [False, True])
def test_the_rulebooks_examples(roll, answer, mirrored):
    studio = box_table(roll)
    studio.camera = replace(studio.camera, mirrored=mirrored)
    verdict = verdict_of(studio)
    assert (answered(studio, verdict), verdict["mirrored"]) == (answer, mirrored)
    assert ("counter-clockwise" in verdict["message"]) == roll.endswith("black")


def test_positions_run_clockwise_from_the_top_and_corners_follow_the_artwork():
    verdict = verdict_of(studio := box_table())
    assert [entry["card"] for entry in verdict["ring"]] == list(RULEBOOK_RING)
    *others, worst = sorted(
        np.abs(entry["corners"] - studio.camera.project(tile.corners())).max()
        for entry, tile in zip(verdict["ring"], studio.table.tiles, strict=True)
        if tile.name != "vent"
    )
    assert others[-1] < 12
    assert worst < 20


def test_a_lab_that_is_turned_round_sends_it_the_other_way():
    studio = box_table("tentacle orange striped red-white")
    studio.table.tiles[17].turn += math.pi
    verdict = verdict_of(studio)
    assert (answered(studio, verdict), verdict["ring"][17]["reversed"]) == (6, True)


@pytest.mark.parametrize("without", [("mutation",), ("mutation", "vent"), ("lab-red",)])
def test_junior_rings_and_a_lost_tile(without):
    ring = [name for name in RULEBOOK_RING if not name.startswith(without)]
    verdict = verdict_of(studio := box_table(ring=ring))
    assert (answered(studio, verdict), len(verdict["ring"])) == (5, len(ring))


@pytest.mark.parametrize("tilt", [30, 45, 60])
def test_a_tilted_phone(tilt):
    studio = box_table()
    studio.camera = laying.aim(studio.rng, studio.table, (2400, 1800), tilt, 0.9)
    assert answered(studio, verdict_of(studio)) == 5


@pytest.mark.parametrize("seed", range(6))
def test_busy_cloth_poor_light_and_a_lopsided_ring(seed):
    studio, rng = box_table(seed=seed), np.random.default_rng(seed)
    studio.table.top = tabletops.tabletop(rng, tabletops.BUSY)
    studio.table.tiles = laying.lay_ring(rng, RULEBOOK_RING, messy=True)
    studio.table.tiles[0].turn = 0
    studio.table.props.append(Prop("tin", np.array([120, 120]), 1, seed))
    studio.roll(RULEBOOK_ROLLS[0])
    studio.camera = laying.aim(rng, studio.table, (1920, 1440), 20, 0.9)
    assert answered(studio, judge(exposed(rng, studio.photo(), hard=True)).to_dict()) == 5


@pytest.mark.parametrize("seed", range(3))
def test_specks_in_the_cloth_are_neither_rivals_nor_a_missing_die(seed):
    studio = kit_table("circle triangle blue left")
    studio.table.top = tabletops.specks(np.random.default_rng(seed))
    assert answered(studio, verdict_of(studio)) == 5
    del studio.table.dice[1]
    assert verdict_of(studio)["causes"][0] == "die-unseen"


def test_dice_in_a_deep_shadow_on_a_bright_table():
    studio = box_table(RULEBOOK_ROLLS[0])
    photo = studio.photo()
    light = np.ones(photo.shape[:2], np.float32)
    for center in studio.camera.project(np.array([die.at for die in studio.table.dice])):
        cv2.circle(light, center.astype(int).tolist(), 70, 0.1, -1)
    photo = (photo * cv2.GaussianBlur(light, (0, 0), 10)[..., None]).astype(np.uint8)
    assert answered(studio, judge(photo).to_dict()) == RULEBOOK_ANSWERS[0]


def test_a_hand_elsewhere_on_the_ring_does_not_matter():
    studio = box_table()
    laying.put_hand(studio.rng, studio.table, studio.table.tiles[14].at * 0.7)
    assert answered(studio, verdict_of(studio)) == 5


@pytest.mark.parametrize("how", ["covered", "face down"])
def test_the_rest_of_the_deck_names_one_hidden_tile(how):
    studio = box_table()
    if how == "covered":
        cover(studio, 2)
    else:
        studio.table.tiles[2].face_down = True
    verdict = verdict_of(studio)
    assert (answered(studio, verdict), verdict["ring"][2]["card"]) == (5, RULEBOOK_RING[2])


def test_two_hidden_tiles_that_decide_are_asked_for_and_can_be_typed():
    studio = box_table()
    studio.table.tiles[5].face_down = studio.table.tiles[19].face_down = True
    verdict = verdict_of(studio)
    assert (verdict["status"], verdict["causes"][0]) == ("unsure", "tile-unseen")
    assert (verdict["answer"], verdict["ring"][5]["card"]) == (None, None)
    assert "--set 6=" in verdict["message"]
    assert answered(studio, verdict_of(studio, corrections=["۶=slug-purple-dotted"])) == 5


@pytest.mark.parametrize("how", ["covered", "sideways"])
def test_the_start_labs_direction_is_never_assumed(how):
    studio = box_table()
    if how == "covered":
        cover(studio, 0)
    else:
        studio.table.tiles[0].turn += math.pi / 2
    verdict = verdict_of(studio)
    assert (verdict["status"], verdict["causes"][0]) == ("unsure", "lab-direction")
    position = position_of(studio, verdict, 0)
    assert verdict["ring"][position - 1]["reversed"] is None
    assert answered(studio, verdict_of(studio, corrections=[f"{position}=lab-blue"])) == 5


@pytest.mark.parametrize(("index", "die"), list(enumerate(["shape", "color", "pattern", "lab"])))
def test_a_missing_die_is_named_and_can_be_typed(index, die):
    studio = box_table()
    face = studio.table.dice.pop(index).top
    verdict = verdict_of(studio)
    assert (verdict["causes"], verdict["dice"][die]) == (["die-unseen"], None)
    assert f"the {die} die" in verdict["message"]
    assert answered(studio, verdict_of(studio, dice=face)) == 5


def test_the_printed_correction_settles_a_gap_that_may_hide_a_card():
    studio = kit_table()
    cover(studio, 2)
    del studio.table.tiles[2]
    verdict = verdict_of(studio)
    assert verdict["causes"] == ["tile-unseen"]
    assert verdict["correction"].startswith("--set 3=")
    assert answered(studio, verdict_of(studio, corrections=["3=none"])) == 4


def test_a_die_far_outside_the_ring_does_not_outvote_the_rolled_one():
    studio = box_table()
    studio.camera = replace(studio.camera, size=(2000, 1080))
    studio.table.dice.append(laying.make_die(studio.rng, ["tentacle"], np.array([590, 0])))
    assert answered(studio, verdict_of(studio)) == 5


def test_a_second_die_of_one_kind_is_not_guessed_away():
    studio = box_table()
    spot = laying.free_spot(studio.rng, studio.table, 0, 150, 20)
    studio.table.dice.append(laying.make_die(studio.rng, ["tentacle"], spot))
    assert verdict_of(studio)["causes"] == ["die-unseen"]


def test_a_ring_that_is_cut_off():
    verdict = judge(box_table().photo()[:760]).to_dict()
    assert (verdict["status"], verdict["causes"][0]) == ("unsure", "ring-cut")


def test_tiles_in_rows_are_no_game():
    studio = box_table()
    for index, tile in enumerate(studio.table.tiles):
        tile.at, tile.turn = np.array(divmod(index, 5)) * 75.0 - 150, 0
    assert verdict_of(studio)["causes"] == ["no-game"]


@pytest.mark.parametrize("spare", ["vent", "mutation-color", "slug-purple-dotted"])
def test_a_clear_card_too_many_is_played_as_it_lies(spare):
    ring = [*RULEBOOK_RING]
    ring.insert(3, spare)
    verdict = verdict_of(studio := box_table(ring=ring))
    assert [entry["card"] for entry in verdict["ring"]] == ring
    assert answered(studio, verdict) == true_ruling(studio.table).answer


def test_a_sheet_of_the_kit_that_was_printed_twice():
    verdict = verdict_of(studio := kit_table("circle triangle red right", KIT_RING[:6] * 3))
    assert (answered(studio, verdict), len(verdict["ring"])) == (2, 18)
    assert all(entry["card"] for entry in verdict["ring"])


@pytest.mark.parametrize("lang", Language)
def test_the_kit_in_either_language(lang):
    studio = kit_table("circle triangle blue left")
    studio.table.stock = kit_stock(studio.rng, lang=lang)
    studio.roll("circle triangle blue left")
    verdict = verdict_of(studio)
    assert (answered(studio, verdict), verdict["dice"]["direction"]) == (5, "left")


def test_a_rolled_lab_that_is_lost():
    verdict = verdict_of(box_table(ring=RULEBOOK_RING[1:]))
    assert (verdict["status"], verdict["causes"][0]) == ("unsure", "lab-missing")


@pytest.mark.parametrize("count", [5, 6, 12])
@pytest.mark.parametrize("mirrored", [False, True])
def test_the_kit_goes_clockwise_on_the_real_table(count, mirrored):
    studio = kit_table("circle triangle red right", KIT_RING[:count])
    studio.camera = replace(studio.camera, mirrored=mirrored)
    verdict = verdict_of(studio)
    assert (verdict["deck"], verdict["rules"], answered(studio, verdict)) == ("shapes", "guide", 2)
    removed = [verdict["ring"][position - 1]["center"] for position in verdict["remove"]]
    assert [index_at(studio, center) for center in removed] == [0, 1]


def test_without_a_marker_it_asks_for_the_start():
    verdict = verdict_of(studio := kit_table(start=None))
    assert (verdict["causes"], verdict["correction"]) == (["no-start"], "--start N")
    assert answered(studio, verdict_of(studio, start=position_of(studio, verdict, 0))) == 5


def test_tokens_tell_who_is_right_and_who_is_out():
    studio = kit_table()
    for number, index in ((3, 5), (6, 8), (9, 10)):
        laying.put_token(studio.rng, studio.table, number, index)
    verdict = verdict_of(studio)
    assert {token["token"]: token["right"] for token in verdict["tokens"]} == {
        3: True,
        6: False,
        9: False,
    }
    assert "Out for this round: token 6 and token 9." in verdict["message"]


@pytest.mark.parametrize("is_another_maker", [False, True])
def test_a_blurred_table_is_never_judged_wrongly(is_another_maker):
    studio = box_table(RULEBOOK_ROLLS[2])
    if is_another_maker:
        studio.table.stock = other_makers_dice(studio.rng, studio.table.stock)
    photo = studio.photo()
    verdicts = [
        judge(cv2.GaussianBlur(photo, (0, 0), blur)).to_dict()
        for blur in (1, 2, 2.5, 3, 3.5, 4, 5, 6.5)
    ]
    assert {answered(studio, each) for each in verdicts if each["status"] != "unsure"} == {3}
    assert verdicts[-1]["status"] == "unsure"
