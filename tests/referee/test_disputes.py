"""Tables as a race leaves them. The answers are those of the rulebook's examples."""

import math

import cv2
import numpy as np
import pytest

from paniclab_vision import judge
from scripts.scenes import laying
from scripts.scenes.disorder import across, ring_line
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS
from scripts.scenes.table import TILE, Prop
from tests.support import RULEBOOK_ANSWERS, answered, box_table, index_at, kit_table


def verdict_of(studio, **options):
    return judge(studio.photo(), **options).to_dict()


def slide(studio, mover, onto, showing):
    """Slide one tile over its neighbour, until that share of the neighbour still shows."""
    upper, lower = studio.table.tiles[mover], studio.table.tiles[onto]
    way = (upper.at - lower.at) / math.dist(upper.at, lower.at)
    upper.at, upper.turn, upper.layer = lower.at + way * showing * TILE, lower.turn + 0.1, 1


def knock(studio, index, tiles):
    tile = studio.table.tiles[index]
    tile.at = tile.at + tiles * TILE * across(ring_line(studio.table, index))


def reframed(studio):
    studio.camera = laying.aim(studio.rng, studio.table, (1920, 1080), 10, 0.92)
    return studio


@pytest.mark.parametrize(
    ("example", "mover", "onto"),
    [(0, 6, 5), (0, 4, 5), (0, 5, 4), (1, 14, 15), (1, 9, 8), (2, 12, 11), (2, 2, 3)],
)
def test_a_half_covered_tile_keeps_its_place(example, mover, onto):
    studio = box_table(RULEBOOK_ROLLS[example])
    slide(studio, mover, onto, 0.5)
    verdict = verdict_of(studio)
    assert (answered(studio, verdict), len(verdict["ring"])) == (RULEBOOK_ANSWERS[example], 25)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_card_that_lies_half_on_its_twin_is_not_taken_for_the_same_tile(seed):
    ring = [*RULEBOOK_RING]
    twin = ring.index(ring[5], 6)
    ring[6], ring[twin] = ring[twin], ring[6]
    studio = box_table(ring=ring, seed=seed)
    studio.table.tiles[5].turn = studio.table.tiles[6].turn
    slide(studio, 6, 5, 0.45)
    assert answered(studio, verdict_of(studio)) == 5


@pytest.mark.parametrize("seed", range(4))
def test_every_tile_of_a_shingled_row_keeps_its_place(seed):
    studio = box_table(seed=seed)
    for onto in (4, 5, 6):
        slide(studio, onto + 1, onto, 0.5)
    verdict = verdict_of(studio)
    assert sorted(index_at(studio, entry["center"]) for entry in verdict["ring"]) == [*range(25)]
    assert verdict["status"] == "unsure" or answered(studio, verdict) == 5


@pytest.mark.parametrize("tiles", [-1, -0.6, 0.6, 1])
def test_a_tile_that_is_knocked_out_of_line_keeps_its_place(tiles):
    studio = box_table(RULEBOOK_ROLLS[2])
    knock(studio, 11, tiles)
    assert answered(studio, verdict_of(reframed(studio))) == RULEBOOK_ANSWERS[2]


@pytest.mark.parametrize("outline", [(1.9, 2), (2.6, 2), (1, 8), (2.2, 6)])
@pytest.mark.parametrize("example", [1, 2])
def test_ovals_and_oblongs(outline, example):
    studio = box_table()
    studio.table.tiles = laying.lay_ring(
        studio.rng, RULEBOOK_RING, outline=laying.Outline(*outline)
    )
    studio.roll(RULEBOOK_ROLLS[example])
    assert answered(studio, verdict_of(reframed(studio))) == RULEBOOK_ANSWERS[example]


@pytest.mark.parametrize(("mover", "onto"), [(6, 5), (4, 5)])
def test_an_answer_that_is_buried_under_its_neighbour_is_not_given(mover, onto):
    studio = box_table()
    slide(studio, mover, onto, 0.02)
    studio.table.tiles[mover].turn = studio.table.tiles[onto].turn
    verdict = verdict_of(studio)
    assert (verdict["status"], verdict["causes"]) == ("unsure", ["tile-unseen"])
    assert "apart" in verdict["message"]


def test_a_buried_mutation_room_on_the_route_is_not_left_out():
    studio = box_table(RULEBOOK_ROLLS[2])
    slide(studio, 12, 11, 0.02)
    studio.table.tiles[12].turn = studio.table.tiles[11].turn
    assert verdict_of(studio)["causes"] == ["tile-unseen"]


def test_a_buried_tile_far_from_the_route_does_not_matter():
    studio = box_table()
    slide(studio, 19, 20, 0.02)
    assert answered(studio, verdict_of(studio)) == 5


def test_a_buried_card_of_the_kit_is_noticed_by_what_shows_of_it():
    studio = kit_table()
    slide(studio, 6, 5, 0.2)
    verdict = verdict_of(studio)
    assert verdict["status"] == "unsure" or answered(studio, verdict) == 5


def test_a_room_that_was_flung_far_from_the_route_is_not_left_out():
    studio = box_table(RULEBOOK_ROLLS[2])
    knock(studio, 11, 3)
    assert verdict_of(studio)["causes"] == ["tile-unseen"]


@pytest.mark.parametrize("strength", [0.06, 0.08, 0.1])
def test_a_faint_false_tile_does_not_hide_the_vacancy_that_a_flung_room_has_left(strength):
    studio = box_table(RULEBOOK_ROLLS[2], seed=1)
    room = studio.table.tiles[11]
    name, room.name = room.name, "slug-orange-dotted"
    ghost, room.name = studio.photo(), name
    knock(studio, 11, 3)
    photo = cv2.addWeighted(ghost, strength, studio.photo(), 1 - strength, 0)
    assert judge(photo).to_dict()["causes"] == ["tile-unseen"]


def test_two_tiles_abreast_whose_order_decides_get_no_verdict():
    studio = box_table("slug purple striped blue-white")
    room, twin = studio.table.tiles[3], studio.table.tiles[4]
    room.name, studio.table.tiles[11].name = studio.table.tiles[11].name, room.name
    way = ring_line(studio.table, 3)
    room.at = (room.at + twin.at) / 2 - 0.55 * TILE * across(way)
    twin.at = room.at + 1.1 * TILE * across(way)
    verdict = verdict_of(studio)
    assert verdict["causes"] == ["tile-unseen"]
    assert "back in line" in verdict["message"]


def test_a_short_ring_is_played_as_it_lies_and_less_surely():
    whole = verdict_of(box_table())
    studio = box_table(ring=[name for name in RULEBOOK_RING if name != "mutation-color"])
    short = verdict_of(studio)
    assert answered(studio, short) == 5
    assert "color mutation room" in short["message"]
    assert "could not find" not in whole["message"]
    assert short["confidence"] < whole["confidence"]


@pytest.mark.parametrize(("die", "tile"), [(0, 2), (1, 14), (2, 11), (3, 9)])
def test_a_die_on_a_tile_counts(die, tile):
    studio = box_table()
    studio.table.dice[die].at = studio.table.tiles[tile].at + np.array([8, -6])
    assert answered(studio, verdict_of(studio)) == 5


@pytest.mark.parametrize("die", range(4))
@pytest.mark.parametrize("tilt", [5, 35])
def test_a_die_on_its_edge_is_rolled_again(die, tilt):
    studio = box_table()
    studio.table.dice[die].lean = math.pi / 4
    studio.camera = laying.aim(studio.rng, studio.table, (2016, 1512), tilt, 0.9)
    verdict = verdict_of(studio)
    assert verdict["causes"][0] == "die-unseen"
    assert "Roll it again" in verdict["message"]


def test_fingers_on_a_card_are_told_to_lift():
    studio = box_table()
    studio.table.props.append(Prop("hand", studio.table.tiles[0].at * 0.6, math.pi, 3))
    message = verdict_of(studio)["message"]
    assert "Lift your hands" in message
    assert "face up" not in message
