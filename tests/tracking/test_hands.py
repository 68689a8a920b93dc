"""Landings, as the tracker tells them from drawn films."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from paniclab_vision.game.race import Blackout, Touch
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.tracking.observations import DiceSettled
from scripts.races import calls
from scripts.scenes.play.gestures import Move
from scripts.scenes.play.limbs import Lighting
from scripts.scenes.play.race_film import RaceFilm
from scripts.scenes.table import TILE
from tests.tracking.films import (
    card_ids,
    flickering,
    laid_table,
    play,
    swaying,
    watch,
    watch_frames,
)


@pytest.fixture
def studio():
    return laid_table(30)


def times(watched):
    return [each.time for each in watched.only(Touch)]


@pytest.mark.parametrize(
    "options",
    [{}, {"camera": swaying}, {"camera": flickering}],
    ids=["fixed", "swaying", "flickering"],
)
def test_two_hands_on_one_tile_and_one_on_another(studio, options):
    settled = play(studio, seconds=1.7)
    studio.land(9, 18, settled + 0.7)
    studio.land(3, 5, settled + 0.85, grip="flat")
    studio.land(6, 5, settled + 1)
    watched = watch(studio, **options)
    assert watched.landings(studio) == [(9, 18), (3, 5), (6, 5)]
    assert times(watched) == pytest.approx(settled + np.array([0.7, 0.85, 1]), abs=0.04)
    assert max(watched.reads) < settled + 0.75


def test_no_touch_is_told_after_its_time_was_called_safe(studio):
    settled = play(studio, seconds=1.6)
    studio.land(12, 3, settled + 0.7)
    studio.land(7, 14, settled + 0.9)
    watched = watch(studio)
    for told, touch in watched.timed(Touch):
        assert told - touch.time < 0.5
        earlier = (moment for moment in watched.moments if moment.time < told)
        assert max(moment.touches_until for moment in earlier) <= touch.time
    assert (len(times(watched)), watched.moments[-1].touches_until) == (2, watched.moments[-1].time)


def test_a_hand_in_the_air_is_no_touch_until_it_comes_down(studio):
    settled, tile, hand = play(studio, seconds=2.4), studio.table.tiles[7].at, studio.hand(3)
    hand.hover(tile, settled + 0.6, height=60)
    hand.reach(tile, settled + 1.8, takes=0.15, lift=0)
    hand.withdraw(settled + 3)
    watched = watch(studio)
    assert watched.landings(studio) == [(3, 7)]
    assert times(watched) == pytest.approx([settled + 1.8], abs=0.05)


def test_a_steady_hover_that_throws_no_shadow_is_never_sure(studio):
    settled, hand = play(studio, seconds=2.6), studio.hand(3)
    studio.lighting = Lighting(lamps=())
    hand.player = replace(hand.player, drift=0.5, tremble=0)
    hand.hover(studio.table.tiles[7].at, settled + 0.6, height=60)
    hand.withdraw(settled + 1.6)
    assert all(each.chance < 0.87 for each in watch(studio).only(Touch))


def test_the_first_of_several_jabs_is_the_landing(studio):
    settled, tile, hand = play(studio, seconds=2), studio.table.tiles[7].at, studio.hand(3)
    hand.reach(tile, settled + 0.6)
    for jab in (1, 2, 3):
        hand.reach(tile, settled + 0.6 + 0.22 * jab, takes=0.14, lift=30)
    hand.withdraw(settled + 2)
    watched = watch(studio)
    assert watched.landings(studio)[0] == (3, 7)
    assert times(watched)[0] == pytest.approx(settled + 0.6, abs=0.05)


@pytest.mark.parametrize("size", [(854, 600), (1920, 1350)])
def test_a_change_of_the_pictures_size_loses_no_touch(studio, size):
    touched = play(studio, seconds=1.5) + 0.7
    studio.land(3, 7, touched)

    def resized(time, image):
        return (
            cv2.resize(image, size, interpolation=cv2.INTER_AREA) if time > touched + 0.1 else image
        )

    watched = watch(studio, resized)
    (roll,), (touch,) = watched.only(DiceSettled), watched.only(Touch)
    assert touch.tiles[str(card_ids(studio, roll.reading)[7])] > 0.9
    assert (len(watched.story), watched.only(Blackout)) == (1, [])


def test_a_quick_slap_counts(studio):
    studio.land(6, 12, play(studio, seconds=1.2) + 0.6, stay=0.17, grip="flat")
    assert watch(studio).landings(studio) == [(6, 12)]


def test_a_hand_that_flies_over_a_tile_does_not_touch_it(studio):
    settled, tiles, hand = play(studio, seconds=1.5), studio.table.tiles, studio.hand(6)
    hand.hover(tiles[5].at, settled + 0.6, height=50)
    hand.reach(tiles[8].at, settled + 0.95, takes=0.25)
    hand.withdraw(settled + 2)
    assert watch(studio).landings(studio) == [(6, 8)]


@pytest.mark.parametrize("fault", ["dropped", "repeated", "damaged"])
def test_a_touch_in_frames_that_were_lost_lies_in_a_blackout(studio, fault):
    touched = play(studio, seconds=1.5) + 0.8
    studio.land(3, 7, touched)
    frames = [(number / 30, image) for number, image in enumerate(studio.frames())]
    lost = [at for at, (time, _) in enumerate(frames) if -0.12 < time - touched < 0.15]
    damaged = [frames[at][0] for at in lost if fault == "damaged"]
    if fault == "dropped":
        del frames[lost[0] : lost[-1] + 1]
    elif fault == "repeated":
        frames[lost[0] : lost[-1] + 1] = [(frames[at][0], frames[lost[0] - 1][1]) for at in lost]
    watched = watch_frames(frames, damaged=damaged, mended=touched + 0.15)
    (blackout,) = watched.only(Blackout)
    assert (blackout.since, blackout.until) == pytest.approx(
        touched + np.array([-0.15, 0.17]), abs=0.04
    )
    assert blackout.since <= times(watched)[-1] <= blackout.until
    assert watched.landings(studio)[-1] == (3, 7)


def test_a_slap_that_a_stall_hid_is_a_doubt(studio):
    touched = play(studio, seconds=1.3) + 0.7
    studio.land(3, 7, touched, stay=0.1, grip="flat")
    frames = ((number / 30, image) for number, image in enumerate(studio.frames()))
    watched = watch_frames(each for each in frames if not -0.09 < each[0] - touched < 0.18)
    card_id = str(card_ids(studio, watched.last_read.reading)[7])
    assert 0.05 < max(each.tiles.get(card_id, 0) for each in watched.only(Touch)) < 0.9


@pytest.mark.parametrize(
    ("turned", "turn", "is_flipped"),
    [(lambda image: np.rot90(image, -1), 3, False), (lambda image: image[::-1], 6, True)],
    ids=["turned", "mirrored"],
)
def test_a_seat_stays_on_its_side_of_the_table(studio, turned, turn, is_flipped):
    studio.hold(0.4)
    studio.land(9, 18, play(studio, seconds=1.2) + 0.6)
    watched = watch(studio, lambda time, image: turned(image).copy() if time > 0.3 else image)
    last = watched.moments[-1]
    assert (last.turn, last.is_flipped) == (turn, is_flipped)
    assert [each.hour for each in watched.only(Touch)] == pytest.approx([9], abs=0.4)


def test_a_seat_is_kept_when_the_camera_is_moved_and_leans(studio):
    studio.hold(0.2)
    studio.camera = replace(studio.camera, tilt=0.6, heading=2.0, distance=1000)
    studio.hold(0.4)
    studio.land(9, 18, play(studio, seconds=1.2) + 0.6)
    assert [each.hour for each in watch(studio).only(Touch)] == pytest.approx([9], abs=0.5)


def test_a_palm_counts_when_the_fingers_reach_past_the_ring(studio):
    studio.land(9, 19, play(studio, seconds=1.2) + 0.7, grip="slap")
    assert watch(studio).landings(studio) == [(9, 19)]


def test_a_counting_finger_lands_where_it_stops_and_a_second_try_is_told(studio):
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


def test_a_hand_that_was_there_when_the_dice_fell_is_no_landing_but_a_quick_one_is(studio):
    settled = play(studio, seconds=1)
    studio.land(6, 12, settled - 0.15)
    studio.land(12, 1, settled + 0.12)
    watched = watch(studio)
    (roll,), told = (
        watched.only(DiceSettled),
        zip(times(watched), watched.landings(studio), strict=True),
    )
    assert [landing for time, landing in told if time > roll.since] == [(12, 1)]


def test_a_hand_of_the_tables_very_colour_is_not_missed(studio):
    settled, hand = play(studio, seconds=1.3), studio.hand(9)
    table = studio.photo()[400:500, 590:690].mean(axis=(0, 1)).tolist()
    hand.player = replace(hand.player, skin=table, hand=table, sleeve=table, stripes=None)
    hand.reach(studio.table.tiles[16].at, settled + 0.7)
    hand.withdraw(settled + 2)
    watched = watch(studio)
    card_id = str(card_ids(studio, watched.last_read.reading)[16])
    (landed,) = watched.only(Touch)
    assert landed.tiles[card_id] > 0.9
    assert landed.hour == pytest.approx(9, abs=0.3)


@pytest.mark.parametrize(
    ("seed", "habit"),
    [(7, "pile"), (21, "poised"), (127, "counts"), (61, "traces"), (195, "dithers")],
)
def test_a_race_with_a_habit_is_called_right(seed, habit):
    film = RaceFilm(seed)
    assert film.habit == habit
    assert calls.called(film, load_referee().reader) == calls.true_outcome(film)


@pytest.mark.parametrize(("seed", "is_leaning"), [(1, False), (9, True), (87, True)])
def test_a_hand_that_lands_on_another_is_called_right_or_asked_about(seed, is_leaning):
    film = RaceFilm(seed)
    assert film.is_leaning == is_leaning
    assert len({each.index for each in film.landings}) < len(film.landings)
    made, wanted = calls.called(film, load_referee().reader), calls.true_outcome(film)
    assert wanted.first in (made.first, *made.close)
    assert made.wrong <= wanted.wrong


def test_a_doubtful_touch_is_told_once():
    film = RaceFilm(100392)
    touches = watch_frames((time, film.frame(time)) for time in film.times).only(Touch)
    told = [(round(each.time, 3), round(each.hour)) for each in touches]
    assert len(told) == len(set(told)) >= len(film.landings)


def test_a_hand_that_waits_on_the_table_beside_a_tile_has_not_touched_it(studio):
    settled, tile, hand = play(studio, seconds=2), studio.table.tiles[7].at, studio.hand(3)
    hand.reach(tile + 0.7 * TILE * tile / np.linalg.norm(tile), settled + 0.6)
    hand.withdraw(settled + 3)
    assert all(touch.chance < 0.5 for touch in watch(studio).only(Touch))


@pytest.mark.parametrize(("seed", "throw"), [(700294, "thrown-again"), (700746, "slid-die")])
def test_the_throwers_hand_that_lingers_over_a_tile_makes_no_round_of_a_first_throw(seed, throw):
    film = RaceFilm(seed)
    assert film.throw == throw
    made, wanted = calls.called(film, load_referee().reader), calls.true_outcome(film)
    assert made.first == wanted.first


@pytest.mark.parametrize("seed", [900350, 900381])
def test_a_winner_who_is_only_half_seen_before_being_covered_is_not_passed_over(seed):
    film = RaceFilm(seed)
    made, wanted = calls.called(film, load_referee().reader), calls.true_outcome(film)
    assert wanted.first in (made.first, *made.close)
