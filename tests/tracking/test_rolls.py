"""Rolls and the ring, as the tracker tells them from drawn films."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from paniclab_vision.game.race import Blackout
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.tracking.observations import DiceGone, DiceSettled, Restless, TableRead
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.view import tiles_of
from scripts.scenes import laying
from scripts.scenes.film import RULEBOOK_ROLLS
from scripts.scenes.table import Prop
from tests.tracking.films import (
    card_ids,
    faces,
    flickering,
    laid_table,
    play,
    swaying,
    watch,
    watch_frames,
)

FIRST, SECOND, _ = RULEBOOK_ROLLS


@pytest.fixture
def studio():
    return laid_table()


@pytest.mark.parametrize("camera", [lambda time, image: image, swaying, flickering])
def test_each_roll_is_told_once_with_one_read(studio, camera):
    settled = [play(studio, each) for each in (FIRST, FIRST, SECOND)]
    watched = watch(studio, camera)
    assert watched.story == [FIRST, "gone", FIRST, "gone", SECOND]
    for (time, roll), then in zip(watched.timed(DiceSettled), settled, strict=True):
        assert roll.since == pytest.approx(then, abs=0.07)
        assert time - then < 0.5
    assert len(watched.reads) <= 6
    assert not watched.only(Restless)


def test_gathered_dice_are_missed_from_an_empty_table(studio):
    play(studio)
    studio.table.dice, gathered = [], studio.time
    studio.hold(0.6)
    ((time, _),) = watch(studio).timed(DiceGone)
    assert 0 <= time - gathered < 0.3


def test_dice_gathered_one_by_one(studio):
    play(studio)
    for _ in range(4):
        studio.table.dice.pop()
        studio.hold(0.6)
    assert watch(studio).story == [FIRST, "lifted", "gone"]


def test_a_hidden_die_is_not_the_last_rolls_and_is_read_when_it_shows(studio):
    play(studio)
    settled, hand = studio.throw(SECOND), studio.hand(9, "slap")
    for number, die in enumerate(studio.table.dice):
        die.at = np.array([50.0 * number - 50, 110] if number < 3 else [-100, 0])
    hand.hover(studio.table.dice[3].at, settled - 0.1, height=25)
    hand.withdraw(settled + 1)
    studio.hold(2)
    watched = watch(studio)
    assert watched.story == [FIRST, "gone", "tentacle orange striped"]
    assert (watched.last_read.has_roll, faces(watched.last_read.reading)) == (True, SECOND)


def test_dice_that_no_look_is_sure_of_are_read_from_several(studio):
    sureness = iter([0.9, 0.93, 0.9, 0.95, 0.92, 0.94, 0.91])

    class ShortSighted:
        networks = load_referee().reader.networks

        async def read(self, picture, recall, thorough):
            reading, chance = await load_referee().reader.read(picture, recall), next(sureness)
            shape = replace(reading.dice["shape"], faces={"tentacle": 1 - chance, "slug": chance})
            return replace(reading, dice={**reading.dice, "shape": shape})

    play(studio, seconds=1.5)
    watched = watch(studio, reader=ShortSighted())
    assert (len(watched.story), watched.last_read.has_roll) == (1, True)
    assert watched.last_read.reading.dice["shape"].faces["slug"] > 0.97


def test_a_hand_close_to_the_dice_as_they_fall_does_not_take_them_away(studio):
    settled, hand = studio.throw(FIRST), studio.hand(9, "flat")
    for number, die in enumerate(studio.table.dice):
        die.at = np.array([-40.0 * number, 62])
    hand.reach(np.array([40.0, 0]), settled - 0.1)
    hand.withdraw(settled + 0.6)
    studio.hold(1.6)
    watched = watch(studio)
    assert (len(watched.story), faces(watched.last_read.reading)) == (1, FIRST)


def test_the_dice_are_not_read_while_the_focus_hunts(studio):
    settled = play(studio, seconds=1.2)

    def hunting(time, image):
        return cv2.GaussianBlur(image, (0, 0), 3) if 0.1 < time - settled < 0.7 else image

    watched = watch(studio, hunting)
    ((time, roll),) = watched.timed(DiceSettled)
    assert not [each for each in watched.reads if 0.1 < each - settled < 0.7]
    assert (watched.story, time - settled < 1.1) == ([FIRST], True)
    assert roll.since - settled < 0.4


def test_a_picture_that_stays_blurred_is_read_in_the_end(studio):
    settled = play(studio, seconds=2.8)
    soft = watch(studio, lambda time, image: cv2.blur(image, (5, 5)) if time > settled else image)
    assert len(soft.story) == 1


def smeared(image):
    """The lower half runs down from one row, as when a decoder loses it."""
    return np.concatenate([image[:450], image[450:451].repeat(450, axis=0)])


def test_a_long_smear_ends_the_roll_and_nothing_is_read_from_it(studio):
    play(studio)
    since = studio.time
    play(studio, SECOND, seconds=2.4)
    times = np.arange(round(15 * studio.time)) / 15
    spoilt = times[(since <= times) & (times < since + 2)].tolist()
    frames = zip(times.tolist(), studio.frames(), strict=True)
    frames = [(time, smeared(image) if time in spoilt else image) for time, image in frames]
    watched = watch_frames(frames, damaged=spoilt[:1])
    assert watched.story == [FIRST, "gone", SECOND]
    assert watched.only(Blackout)[-1].since == watched.only(DiceSettled)[-1].since < since
    assert not set(watched.reads) & set(spoilt)


def test_damage_that_leaves_no_mark_costs_no_roll(studio):
    studio.hold(0.5)
    settled = play(studio)
    watched = watch(studio, damaged=[0.35])
    assert watched.story == [FIRST]
    assert all(each.until < settled for each in watched.only(Blackout))


def test_a_die_turned_over_after_a_race_makes_a_new_roll(studio):
    studio.land(3, 7, play(studio, seconds=1.6) + 0.6, stay=0.4, grip="flat")
    studio.table.dice[0].top = "tentacle"
    studio.table.dice[0].at += 12
    studio.hold(0.8)
    assert watch(studio).story == [FIRST, "gone", FIRST.replace("slug", "tentacle")]


def test_a_die_turned_on_its_spot_while_the_camera_was_away_is_read_anew(studio):
    play(studio)
    frames = [(number / 15, image) for number, image in enumerate(studio.frames())]
    studio.table.dice[0].top = "tentacle"
    frames += [(5 + number / 15, studio.photo()) for number in range(15)]
    assert watch_frames(frames).story == [FIRST, "lifted", FIRST.replace("slug", "tentacle")]


def test_a_nudged_camera_keeps_the_roll_and_the_card_ids_and_moves_the_marks(studio):
    play(studio)
    before = card_ids(studio, watch(studio).last_read.reading)
    for step in (20, 45, 140):
        studio.nudge(step, -step / 3, step / 1500)
        studio.hold(0.7)
        watched = watch(studio)
        assert card_ids(studio, watched.last_read.reading) == before
    assert (watched.story, watched.last_read.has_roll) == ([FIRST], True)


def test_a_turned_phone_and_a_pause_keep_the_roll_and_the_card_ids(studio):
    play(studio)
    frames = [(number / 15, image) for number, image in enumerate(studio.frames())]
    turned = np.ascontiguousarray(np.rot90(frames[-1][1]))
    watched = watch_frames(frames + [(30 + number / 15, turned) for number in range(9)])
    first, *_, last = (each.reading for each in watched.only(TableRead))
    assert (watched.story, last.size) == ([FIRST], (900, 1280))
    assert {tile.card_id for tile in tiles_of(first)} == {tile.card_id for tile in tiles_of(last)}


def test_swapped_cards_get_new_ids_and_an_unreadable_one_keeps_its_own(studio):
    studio.table.tiles[9].face_down = True
    studio.hold(0.6)
    play(studio)
    before = card_ids(studio, watch(studio).last_read.reading)
    one, other = studio.table.tiles[1], studio.table.tiles[5]
    one.name, other.name = other.name, one.name
    studio.hold(0.6)
    studio.table.props = [Prop("hand", studio.table.tiles[9].at * 0.8, -0.9, 1)]
    play(studio)
    studio.table.props = []
    play(studio)
    after = card_ids(studio, watch(studio).last_read.reading)
    assert [index for index in range(25) if before[index] != after[index]] == [1, 5]
    assert None not in after and not {after[1], after[5]} & set(before)


def test_a_wildly_shaken_camera_still_gives_the_roll(studio):
    studio.roll(FIRST)
    image, rng = studio.photo(), np.random.default_rng(0)
    frames = [(n / 15, np.roll(image, rng.integers(-90, 90, 2), (0, 1))) for n in range(20)]
    assert watch_frames(frames).story == [FIRST]


def test_a_clock_that_starts_at_a_whole_number_keeps_its_fractions(studio):
    """A browser's 0 arrives as an integer."""
    settled = play(studio)
    frames = ((number and number / 15, image) for number, image in enumerate(studio.frames()))
    (roll,) = watch_frames(frames).only(DiceSettled)
    assert roll.since == pytest.approx(settled, abs=0.1)


def test_dice_that_never_lie_still_are_restless(studio):
    studio.roll(FIRST)
    images = []
    for _ in range(2):
        images.append(studio.photo())
        for die in studio.table.dice:
            die.at += 7
    watched = watch_frames((number / 15, images[number % 2]) for number in range(25))
    assert (watched.story, len(watched.only(Restless))) == ([], 1)


def test_tokens_are_looked_for_only_while_something_moves(studio):
    play(studio)
    studio.land(6, 12, studio.time + 0.4, stay=0.1)
    studio.hold(2.5)
    calm, eager = (np.array(watch(studio, eager=each).reads) for each in (False, True))
    assert ((calm > 1.3).sum(), (eager > 2.7).sum()) == (0, 0)
    assert (eager > 1.3).sum() >= 4


def test_any_picture_at_any_time_is_survived(studio):
    laying.put_hand(studio.rng, studio.table, studio.table.tiles[0].at * 0.6)
    table, rng = studio.photo(), np.random.default_rng(0)
    odd = [np.zeros_like(table), np.full_like(table, 255), table[:450], table[:1, :1], table[:, :3]]
    odd += [rng.integers(0, 256, table.shape, np.uint8), table[::-1], table[::6, ::6]]
    images = [np.ascontiguousarray(each) for image in odd for each in (table, table, image, image)]
    times = np.cumsum(rng.choice([0, 0.03, 0.8, 0.8, -2, 100], len(images))).tolist()
    frames = [*zip(times, images, strict=True)]
    studio.table.props = []
    play(studio)
    frames += [(times[-1] + 1 + n / 15, image) for n, image in enumerate(studio.frames())]
    assert watch_frames(frames).story == [FIRST]


def test_the_same_roll_after_a_bare_table_is_a_new_one(studio):
    bare = studio.photo()
    studio.roll(FIRST)
    images = ([bare] * 10 + [studio.photo()] * 10) * 2
    watched = watch_frames((number / 15, image) for number, image in enumerate(images))
    assert watched.story == [watched.story[0], "gone", watched.story[0]]


def test_a_throw_is_looked_at_though_its_dice_hardly_show_on_the_cloth(studio, monkeypatch):
    monkeypatch.setattr(SETTINGS.background, "least_thing_pixels", 10**6)
    settled, hand = play(studio, seconds=1.5), studio.hand(9, "flat")
    hand.hover(np.array([-120.0, 0]), settled - 0.2, height=80)
    hand.withdraw(settled - 0.1)
    assert watch(studio).story == [FIRST]
