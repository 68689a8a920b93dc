"""Landings, as the watcher tells them from drawn films."""

from dataclasses import replace

import numpy as np
import pytest

from paniclab_vision.desktop.referee import load_referee
from paniclab_vision.game.race import Touch
from paniclab_vision.live.watcher import Watcher
from scripts.measure import races
from scripts.scenes.gestures import Move
from scripts.scenes.race_film import RaceFilm
from tests.live.films import flickering, laid_table, play, swaying, tags, watch


@pytest.fixture
def studio():
    return laid_table(30)


def times(watched):
    return [each.time for each in watched.only(Touch)]


@pytest.mark.parametrize(
    "options",
    [{}, {"camera": swaying}, {"camera": flickering}],
    ids=["fixed", "swaying", "flickering", "browser"],
)
def test_two_hands_on_one_tile_and_one_on_another(studio, options):
    settled = play(studio, seconds=1.7)
    studio.land(9, 18, settled + 0.7)
    studio.land(3, 5, settled + 0.85, grip="flat")
    studio.land(6, 5, settled + 1)
    watched = watch(studio, **options)
    assert watched.landings(studio) == [(9, 18), (3, 5), (6, 5)]
    assert times(watched) == pytest.approx(settled + np.array([0.7, 0.85, 1]), abs=0.04)
    assert max(watched.looks) < settled + 0.5


def test_no_landing_is_told_after_its_time_was_called_safe(studio):
    settled = play(studio, seconds=1.6)
    studio.land(12, 3, settled + 0.7)
    studio.land(7, 14, settled + 0.9)
    watched = watch(studio)
    for told, landed in watched.timed(Touch):
        assert 0.25 < told - landed.time < 0.4
        earlier = (moment for moment in watched.moments if moment.time < told)
        assert max(moment.touches_until for moment in earlier) <= landed.time
    assert (len(times(watched)), watched.moments[-1].touches_until) == (2, watched.moments[-1].time)


def test_a_palm_counts_when_the_fingers_reach_past_the_ring(studio):
    studio.land(9, 19, play(studio, seconds=1.2) + 0.7, grip="slap")
    assert watch(studio).landings(studio) == [(9, 19)]


def test_pausing_and_tracing_are_no_landings_but_a_second_try_is_told(studio):
    settled, tiles, hand = play(studio, seconds=2.8), studio.table.tiles, studio.hand(6)
    hand.reach(tiles[5].at, settled + 0.6)
    hand.moves.append(Move(settled + 0.72, settled + 0.9, tiles[6].at, 0))
    for step in (1, 2, 3):
        hand.reach(tiles[6 + step].at, settled + 0.9 + 0.17 * step)
    hand.reach(tiles[14].at, settled + 2.3, takes=0.3)
    hand.withdraw(settled + 3)
    assert watch(studio).landings(studio) == [(6, 9), (6, 14)]


def test_a_hand_that_stays_in_view_can_land_on_the_same_tile_again(studio):
    settled, tile, hand = play(studio, seconds=3), studio.table.tiles[7].at, studio.hand(3)
    hand.reach(tile, settled + 0.6)
    hand.reach(0.4 * tile, settled + 1.5)
    hand.reach(tile, settled + 2.3)
    hand.withdraw(settled + 3)
    assert watch(studio).landings(studio) == [(3, 7), (3, 7)]


def test_an_arm_across_the_ring_is_no_landing(studio):
    settled, hand = play(studio, seconds=1.5), studio.hand(3, "flat")
    hand.reach(np.zeros(2), settled + 0.6)
    hand.withdraw(settled + 2)
    watched = watch(studio)
    assert (len(watched.story), times(watched)) == (1, [])


def test_a_hand_that_was_there_when_the_dice_fell_is_none_but_a_quick_one_counts(studio):
    settled = play(studio, seconds=1)
    studio.land(6, 12, settled - 0.15)
    studio.land(12, 1, settled + 0.12)
    assert watch(studio).landings(studio) == [(12, 1)]


def test_a_hand_of_the_tables_very_colour_is_not_missed(studio):
    settled, hand = play(studio, seconds=1.3), studio.hand(9)
    table = studio.photo()[400:500, 590:690].mean(axis=(0, 1)).tolist()
    hand.player = replace(hand.player, skin=table, hand=table, sleeve=table, stripes=None)
    hand.reach(studio.table.tiles[16].at, settled + 0.7)
    hand.withdraw(settled + 2)
    watched = watch(studio)
    tag = str(tags(studio, watched.last_look.reading)[16])
    (landed,) = watched.only(Touch)
    assert landed.tiles[tag] > 0.9
    assert landed.hour == pytest.approx(9, abs=0.3)


@pytest.mark.parametrize(
    "seed",
    [20032, 20065, 20126, 20138, 20157, 20228, 30104, 30181, 20038, 20227],
    ids=[
        "skin of the table's colour",
        "a finger that shows late",
        "an arm that comes in over another",
        "pale dice in an arm's shadow",
        "a hand under a neighbour's",
        "an arm over the dice as they stop",
        "a hand that is covered as it lands",
        "a hand that comes in beside a tracing finger",
        "a hand that is covered as it comes into view",
        "a dead heat with one arm along the other",
    ],
)
def test_a_hard_race_is_called_right_or_left_to_the_table(seed):
    film = RaceFilm(seed)
    made = races.called(film, races.watched(film, Watcher(load_referee().reader)))
    assert races.graded(film, made).grade in ("right", "asked")


def test_an_arm_that_the_networks_miss_still_raises_a_doubt(studio):
    reader = load_referee().reader

    async def blind(frames):
        return await reader.networks.arms(frames) - 100

    studio.land(3, 7, play(studio, seconds=1.3) + 0.6, grip="flat")
    watched = watch(studio, reader=replace(reader, networks=replace(reader.networks, arms=blind)))
    tag = str(tags(studio, watched.last_look.reading)[7])
    assert 0.05 < max(each.tiles.get(tag, 0) for each in watched.only(Touch)) < 0.5
