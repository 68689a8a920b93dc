"""When the race begins, and which touches count for it, in drawn films of odd throws."""

from dataclasses import replace

import numpy as np
import pytest

from paniclab_vision.game.race import Touch
from paniclab_vision.tracking.observations import DiceGone, DiceLifted, DiceSettled
from scripts.scenes.film import RULEBOOK_ROLLS
from scripts.scenes.play.gestures import Move
from tests.tracking.films import laid_table, play, watch

FIRST = RULEBOOK_ROLLS[0]
TURNED = FIRST.replace("slug", "tentacle")


@pytest.fixture
def studio():
    return laid_table(20)


def thrown(studio, seconds=0.6):
    """The first roll, in a row across the ring's middle."""
    settled = studio.throw(FIRST)
    for number, die in enumerate(studio.table.dice):
        die.at = np.array([70.0 * number - 105, 0])
    studio.hold(seconds)
    return settled


def throw_again(studio, number, top=None):
    """That die is away for a moment, and then lies elsewhere. Returns when it does."""
    die = studio.table.dice.pop(number)
    studio.hold(0.6)
    studio.table.dice.insert(
        number, replace(die, at=die.at + np.array([0, 90]), top=top or die.top)
    )
    return studio.time


def counted(watched):
    """The likely touches that the session is told of for the last roll."""
    told = watched.only(DiceSettled, DiceLifted, Touch)
    start = max(at for at, each in enumerate(told) if isinstance(each, DiceSettled))
    touches = (each for each in told[start + 1 :] if isinstance(each, Touch))
    return [round(one.hour) for one in touches if one.chance > 0.5 and one.time > told[start].since]


@pytest.mark.parametrize(("top", "faces"), [("tentacle", TURNED), ("slug", FIRST)])
def test_a_die_that_is_thrown_again_goes_on_with_the_same_throw(studio, top, faces):
    thrown(studio)
    settled = throw_again(studio, 0, top)
    studio.hold(0.6)
    watched = watch(studio)
    assert watched.story == [FIRST, "lifted", faces]
    assert watched.only(DiceSettled)[-1].since == pytest.approx(settled, abs=0.11)


def test_a_landing_before_a_lost_die_is_thrown_again_is_void(studio):
    settled = studio.throw(FIRST)
    lost = studio.table.dice.pop()
    studio.land(3, 7, settled + 0.7, stay=0.3, grip="flat")
    studio.hold(1.6)
    studio.table.dice.append(lost)
    studio.land(9, 18, studio.time + 0.7)
    studio.hold(1.4)
    watched = watch(studio)
    assert (watched.story, counted(watched)) == (["slug purple dotted", "lifted", FIRST], [9])


def test_two_dice_at_a_time_after_a_race_make_one_new_roll(studio):
    studio.land(3, 7, thrown(studio, seconds=1.4) + 0.6, stay=0.4, grip="flat")
    for pair in (studio.table.dice[:2], studio.table.dice[2:]):
        studio.table.dice = [
            die for die in studio.table.dice if not any(die is one for one in pair)
        ]
        studio.hold(0.3)
        studio.table.dice += [replace(die, at=die.at + np.array([0, 90])) for die in pair]
        studio.hold(0.7)
    assert watch(studio).story == [FIRST, "gone", FIRST, "lifted", FIRST]


def test_sliding_a_die_changes_nothing(studio):
    settled, hand = thrown(studio, seconds=0.8), studio.hand(9)
    die = studio.table.dice[0]
    hand.hover(die.at, settled + 0.7, height=14)
    hand.moves.append(Move(settled + 0.8, settled + 1.1, die.at + np.array([0, 60]), 0, 14))
    hand.withdraw(settled + 1.2)
    for _ in range(3):
        die.at = die.at + np.array([0, 20])
        studio.hold(0.1)
    studio.land(3, 7, settled + 1.8)
    studio.hold(1.5)
    watched = watch(studio)
    assert (watched.story, counted(watched)) == ([FIRST], [3])


def test_a_die_that_is_knocked_over_in_the_race_does_not_undo_it(studio):
    settled = thrown(studio, seconds=0.7)
    studio.land(3, 7, settled + 0.8, stay=1.5, grip="flat")
    die = studio.table.dice[0]
    die.top, die.at = "tentacle", die.at + np.array([0, 60])
    studio.hold(1.2)
    watched = watch(studio)
    assert (watched.story, counted(watched)) == ([FIRST], [3])


def test_the_race_waits_for_a_die_that_spins_where_it_lies(studio):
    thrown(studio, seconds=0.05)
    for _ in range(16):
        studio.table.dice[0].turn += 1
        studio.hold(0.05)
    stopped = studio.time - 0.05
    studio.hold(0.7)
    ((time, roll),) = watch(studio).timed(DiceSettled)
    assert stopped < time
    assert roll.since == pytest.approx(stopped, abs=0.2)


def test_a_touch_is_told_before_the_dice_that_are_gathered_at_once_are_gone(studio):
    studio.land(3, 7, play(studio, seconds=0.8) + 0.7, stay=0.3, grip="flat")
    studio.table.dice = []
    studio.hold(1)
    told = watch(studio).only(Touch, DiceGone)
    assert [type(each) for each in told] == [Touch, DiceGone]


def test_a_touch_is_told_when_the_video_ends_just_after_it(studio):
    studio.land(3, 7, play(studio, seconds=1) + 0.75, grip="flat")
    assert counted(watch(studio)) == [3]
