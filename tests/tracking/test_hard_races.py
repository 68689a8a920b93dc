"""Races in which hands are hard to follow. Each is called right, or left to the table."""

from dataclasses import replace

import numpy as np
import pytest

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from scripts.races import calls
from scripts.scenes.film import RULEBOOK_ROLLS
from scripts.scenes.play.gestures import Move
from scripts.scenes.play.limbs import Lamp, Lighting
from scripts.scenes.play.races import Landing
from tests.support import RULEBOOK_ANSWERS
from tests.tracking.films import laid_table

ANSWER = RULEBOOK_ANSWERS[0]


class Race:
    """Three players: A sits at the answer, B beside A, and C across the table."""

    def __init__(self):
        self.studio = laid_table(fps=24)
        self.fps, self.answer, self.landings = 24, ANSWER, []
        self.width = None
        self.settled = self.studio.throw(RULEBOOK_ROLLS[0])
        x, y = self.tile(ANSWER)
        near = np.arctan2(x, -y) * 6 / np.pi
        self.seats = {name: (near + past) % 12 for name, past in (("A", 0), ("B", 1.7), ("C", 6))}

    def tile(self, index):
        return self.studio.table.tiles[index % 25].at

    def hand(self, name, grip="point"):
        return self.studio.hand(self.seats[name], grip)

    def land(self, name, index, after, grip="point", hand=None, takes=0.4):
        """A hand that is made later lies on top."""
        hand = hand or self.hand(name, grip)
        hand.reach(self.tile(index), self.settled + after, takes)
        hand.withdraw(self.settled + 3)
        self.landings.append(Landing(list(self.seats).index(name), index, self.settled + after))
        self.landings.sort(key=lambda landing: landing.time)
        return hand

    def film(self):
        self.studio.hold(self.landings[-1].time - self.settled + 1.2)
        self._frames = self.studio.frames()
        self.times = np.arange(round(self.studio.time * self.fps)) / self.fps
        return self

    def picture(self, time):
        return open_picture(next(self._frames)[:, : self.width].copy())


def skin_of_the_tables_colour(race):
    table = race.studio.photo()[400:500, 590:690].mean(axis=(0, 1)).tolist()
    hand = race.land("C", ANSWER, 0.8)
    hand.player = replace(hand.player, skin=table, hand=table, sleeve=table, stripes=None)
    race.land("A", ANSWER, 1, "flat")


def a_finger_that_shows_late(race):
    race.width = round(race.studio.camera.project(race.tile(ANSWER))[0] + 90)
    race.land("A", ANSWER, 0.8, takes=0.2)
    race.land("C", ANSWER, 1)


def an_arm_that_comes_in_over_another(race):
    race.land("A", ANSWER + 12, 0.7, "flat")
    race.land("B", ANSWER - 3, 0.9)
    race.land("C", ANSWER, 1.1)


def pale_dice_in_an_arms_shadow(race):
    race.studio.lighting = Lighting((Lamp((0.1, 0.7), 0.1, (0.6,) * 3),))
    thrower = race.hand("C", "flat")
    thrower.hover(race.studio.table.dice[0].at - (0, 70), race.settled - 0.1, height=90)
    race.land("C", ANSWER, 0.9, hand=thrower)


def a_hand_under_a_neighbours(race):
    under = race.hand("B")
    race.land("A", ANSWER + 1, 0.7, "flat")
    race.land("B", ANSWER, 0.9, hand=under)
    race.land("C", ANSWER, 1.2)


def an_arm_over_the_dice_as_they_stop(race):
    sweeping, die = race.hand("A", "flat"), race.studio.table.dice[0].at
    sweeping.hover(1.5 * die - race.tile(ANSWER) / 2, race.settled + 0.1, height=70)
    sweeping.withdraw(race.settled + 0.2)
    race.land("C", ANSWER, 0.7)


def a_hand_that_is_covered_as_it_lands(race):
    race.land("C", ANSWER, 0.8)
    race.land("A", ANSWER, 0.9, "flat")


def a_hand_that_comes_in_beside_a_tracing_finger(race):
    tracing = race.hand("B")
    tracing.hover(race.tile(ANSWER + 4), race.settled + 0.5, height=50)
    for step in (1, 2, 3):
        there = race.settled + 0.5 + 0.2 * step
        tracing.moves.append(Move(there - 0.15, there, race.tile(ANSWER + 4 - step), 0, 50))
    race.land("A", ANSWER, 1.1, "flat")
    race.land("B", ANSWER, 1.4, hand=tracing, takes=0.15)


def a_hand_that_is_covered_as_it_comes_into_view(race):
    under, above = race.hand("A"), race.hand("B", "flat")
    above.hover(1.3 * race.tile(ANSWER - 2), race.settled + 0.5, height=90)
    above.withdraw(race.settled + 1.1)
    race.land("A", ANSWER, 0.8, hand=under)
    race.land("C", ANSWER, 1.1)


def a_dead_heat_with_one_arm_along_the_other(race):
    race.seats["B"] = (race.seats["A"] + 1.2) % 12
    race.land("A", ANSWER, 0.8, "flat")
    race.land("B", ANSWER, 0.81)


@pytest.mark.parametrize(
    "script",
    [
        skin_of_the_tables_colour,
        a_finger_that_shows_late,
        an_arm_that_comes_in_over_another,
        pale_dice_in_an_arms_shadow,
        a_hand_under_a_neighbours,
        an_arm_over_the_dice_as_they_stop,
        a_hand_that_is_covered_as_it_lands,
        a_hand_that_comes_in_beside_a_tracing_finger,
        a_hand_that_is_covered_as_it_comes_into_view,
        a_dead_heat_with_one_arm_along_the_other,
    ],
)
def test_a_hard_race_is_called_right_or_left_to_the_table(script):
    script(race := Race())
    made = calls.called(race.film(), load_referee().reader)
    assert calls.grade(made, calls.true_outcome(race)) in ("right", "asked")
