"""Ask the landing reader about each hand's last frames, and tell each touch once."""

from dataclasses import dataclass
from math import inf

import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.tracking.hands.arm import Arm, Trace
from paniclab_vision.tracking.hands.contact import Contact
from paniclab_vision.tracking.hands.flat_ring import Ring
from paniclab_vision.tracking.hands.signs import batched, recalled, signs
from paniclab_vision.tracking.hands.unseen_tap import unseen_tap
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length, sigmoid
from paniclab_vision.vision.networks import Network

STOP, _LONGEST_DOUBT = 0.42, 0.9
"""In seconds: the stay after which a finger is not counting, and the longest wait to be sure."""
_ASK_EVERY, _RISE = 0.06, 0.2
"""In seconds: between questions, and that in which a chance rises for one and the same touch."""
_RULED_OUT, _DOUBTFUL, _LIKELIER, _LANDED, _SURE = 0.02, 0.04, 0.15, 0.9, 0.98
"""Chances. A hand that stays where it is is told again only if it has become likelier."""
_IN_REACH, _MOVED_ON, _AT_REST = 2.5, 0.8, 0.1
"""In tiles; the last in a frame."""


class Touches:
    def __init__(self, network: Network) -> None:
        self._network, self._asked_at = network, -inf
        self._courses: dict[Arm, _Course] = {}
        self.until = inf
        """See `Moment.touches_until`."""

    def undecided(self, arms: list[Arm], ring: Ring) -> list[Arm]:
        """Those that may be about to touch a tile."""
        landed = {arm for arm, course in self._courses.items() if course.has_landed}
        return [arm for arm in arms if arm not in landed and ring.gaps(arm.place).min() < _IN_REACH]

    async def see(self, time: float, arms: list[Arm], ring: Ring, dice: Array) -> list[Touch]:
        """`dice` are on the stage."""
        told, near = list[Touch](), self.undecided(arms, ring)
        for arm in arms:
            arm.trail[-1].signs = signs(arm, arms, ring)
            told += self._courses.setdefault(arm, _Course(arm)).follow(ring, is_near=arm in near)
        is_due = time - self._asked_at >= _ASK_EVERY
        self._asked_at = time if is_due else self._asked_at
        asked = [
            course
            for arm, course in self._courses.items()
            if course.is_open and (is_due or arm not in arms)
        ]
        if asked:
            stories = [recalled(course.arm) for course in asked]
            ends = [course.arm not in arms for course in asked]
            batch = batched([np.array([each.signs for each in one]) for one in stories], ends)
            answers = await self._network(batch)
            for course, story, rows, has_ended in zip(asked, stories, answers, ends, strict=True):
                for contact in course.judge(story, rows[-1 - len(story) : -1], has_ended=has_ended):
                    told += contact.touches(ring, dice, arms)
        self._courses = {arm: self._courses[arm] for arm in arms}
        self.until = min((one.until for one in self._courses.values() if one.is_open), default=inf)
        return sorted(told, key=lambda touch: touch.time)


@dataclass(frozen=True)
class _Told:
    chance: float
    until: float
    place: Array
    travel: float
    """The arm's, by then."""

    def is_left_in(self, trace: Trace) -> bool:
        apart = float(length(trace.place - self.place))
        return trace.time > self.until and apart > _MOVED_ON * TILE


class _Course:
    """One arm, from touch to touch."""

    def __init__(self, arm: Arm) -> None:
        self.arm = arm
        self._judged = self._near_at = self.until = arm.unseen_before
        """The last frame that is dealt with; that in which the hand was near a tile; and the
        earliest that a touch which is yet to be told can have been."""
        self._told: _Told | None = None
        self._is_accounted_for = False
        """Whether it has rested, or turned back, since it last reached forward."""

    @property
    def is_open(self) -> bool:
        return self._near_at > self._judged

    @property
    def has_landed(self) -> bool:
        return self._told is not None and self._told.chance > _LANDED

    def follow(self, ring: Ring, *, is_near: bool) -> list[Touch]:
        arm, told, time = self.arm, list[Touch](), self.arm.trail[-1].time
        if self._told and self.has_landed:
            # A hand under another may seem to jump. It has moved only if it also stepped.
            apart = float(length(arm.place - self._told.place))
            moved = min(apart, 2 * (arm.travel - self._told.travel))
            self._told = None if moved > _MOVED_ON * TILE else self._told
        if is_near:
            self._near_at = time
        elif not self.is_open:
            self._judged = self.until = time
        if arm.is_leaving and arm.is_proven and not self._is_accounted_for:
            told, self._is_accounted_for = unseen_tap(arm, ring), True
        is_at_rest = not arm.is_hidden and bool(length(arm.pose.step) < _AT_REST * TILE)
        self._is_accounted_for = is_at_rest or (self._is_accounted_for and not arm.is_reaching)
        return told

    def judge(self, story: list[Trace], rows: Array, *, has_ended: bool) -> list[Contact]:
        """`rows` are the landing reader's, for the frames of the `story`."""
        times, chances = np.array([each.time for each in story]), sigmoid(rows[:, labels.LANDED])
        now, contacts = story[-1].time, []
        for at in np.flatnonzero(times > self._judged).tolist():
            age, told = inf if has_ended else now - times[at], self._told
            if told and age >= STOP and told.is_left_in(story[at]):
                told = self._told = None
            if chances[at] > (told.chance + _LIKELIER if told else _DOUBTFUL):
                rise = slice(at, int(np.searchsorted(times, times[at] + _RISE, "right")))
                chance = float(chances[rise].max())
                if age < (STOP if chance > _SURE else _LONGEST_DOUBT):
                    break
                contacts.append(contact := Contact.of(self.arm, story, rows, at, chance))
                self._told = _Told(chance, contact.until, contact.pose.fingers, self.arm.travel)
                if self.has_landed and (chances[rise.stop - 1 :] > _DOUBTFUL).all():
                    self._judged = now
                    break
            elif age < STOP:
                break
            self._judged = times[at]
        waiting = np.flatnonzero((times > self._judged) & (chances > _RULED_OUT))
        self.until = float(times[max(waiting[0] - 1, 0)] if len(waiting) else now - _ASK_EVERY)
        return contacts
