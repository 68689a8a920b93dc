"""Tell each touch once: when the hand has lain long enough, or has left without counting on."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.game.seats import apart
from paniclab_vision.live.hands.aim import tile_chances
from paniclab_vision.live.hands.arm import Arm
from paniclab_vision.live.hands.ring import Ring
from paniclab_vision.live.hands.route import VISIT, counted, unseen_tap
from paniclab_vision.live.hands.seating import seat_hour
from paniclab_vision.live.hands.stay import Contact, Stay
from paniclab_vision.live.stabilise.stage import TILE
from paniclab_vision.vision.arrays import Array, length

STOP, _BRIEFEST = 0.45, 0.06
"""In seconds: the stay after which a finger is not counting, and the shortest that is judged."""
_LONGEST_HOP, _PAUSE = 1.0, 0.2
_COUNTED = 3
_GOES_ON = 0.01
"""What becomes of the odds of a short touch, if the hand goes on to another tile."""
_IN_REACH, _MOVED_ON, _BY_ARM, _CROWD, _HOMEWARD = 2.5, 0.8, 2.0, 3.0, 3.0
"""In tiles."""
_LEAST_CHANCE = 0.06
_LEAST_BELIEF, _SURE_HAND = 0.2, 0.6
"""That a hand is there which vanished under another; and the hand reader's chance that suffices."""
_UNSEEN_ARRIVAL = 0.1
_VAGUE, _VAGUE_BELIEF = 0.35, 0.9
"""A scrap of a hand, or fingers so many tiles in doubt, never suffice for a point or a fine."""
_SCRAP, _SCRAP_DOUBT, _SAME_SEAT = 8, 0.25, 0.6
"""In the finder's cells; and in hours."""


@dataclass(frozen=True)
class _Table:
    ring: Ring
    dice: Array
    arms: list[Arm]

    def is_in_reach(self, place: Array) -> bool:
        return bool(self.ring.gaps(place).min() < _IN_REACH)


@dataclass(frozen=True)
class _Brief:
    """A short stay. What it was depends on whether the hand goes home, or on to another tile."""

    time: float
    place: Array
    if_home: list[Touch]
    if_on: list[Touch]


class Touches:
    def __init__(self) -> None:
        self._courses: dict[Arm, _Course] = {}
        self.until = inf
        """See `Moment.touches_until`."""

    def undecided(self, arms: list[Arm], ring: Ring) -> list[Arm]:
        """Those that may be about to touch a tile."""
        landed = {arm for arm, course in self._courses.items() if course.landed}
        return [arm for arm in arms if arm not in landed and ring.gaps(arm.place).min() < _IN_REACH]

    def see(self, time: float, arms: list[Arm], ring: Ring, dice: Array) -> list[Touch]:
        """`dice` are on the stage."""
        table, told = _Table(ring, dice, arms), list[Touch]()
        for arm in [each for each in self._courses if each not in arms]:
            told += self._courses.pop(arm).lose(table)
        for arm in arms:
            told += self._courses.setdefault(arm, _Course(arm, time)).follow(time, table)
        waiting = [self._courses[arm].since for arm in self.undecided(arms, ring)]
        brief = (each.time for course in self._courses.values() for each in course.brief)
        self.until = min([*(max(since - VISIT, time - STOP) for since in waiting), *brief, inf])
        return sorted(told, key=lambda touch: touch.time)


class _Course:
    """One arm, from stay to stay."""

    def __init__(self, arm: Arm, time: float) -> None:
        self._arm, self.since = arm, time
        """The start of its present stay."""
        self.landed: tuple[Array, float] | None = None
        """Where it has been told to lie, and how far it had travelled by then."""
        self.brief: list[_Brief] = []
        self._is_doubted = False
        """Whether this stay has been told as a possible touch."""
        self._is_accounted_for = False
        """Whether it has rested, or turned back, since it last reached forward."""

    def follow(self, time: float, table: _Table) -> list[Touch]:
        arm, told = self._arm, list[Touch]()
        if self.landed:
            place, travel = self.landed
            if min(float(length(arm.place - place)), 2 * (arm.travel - travel)) < _MOVED_ON * TILE:
                return []
            self._begin_stay(time)
        if arm.is_leaving and arm.is_proven and not self._is_accounted_for:
            told, self._is_accounted_for = unseen_tap(arm, table.ring), True
        self._is_accounted_for &= not arm.is_reaching
        if self.since < time and (stay := Stay(arm, self.since)).is_left:
            self._end_stay(Stay(arm, self.since, has_ended=True), table)
            self._begin_stay(time)
        elif not table.is_in_reach(arm.place):
            self._begin_stay(time)
        elif self.since < time and stay.seconds >= _BRIEFEST:
            self._is_accounted_for = True
            told += self._judge(time, stay, table)
        return self._release_brief(time, table) + told

    def lose(self, table: _Table) -> list[Touch]:
        if not self.landed:
            self._end_stay(Stay(self._arm, self.since), table)
        return self._gone_home()

    def _begin_stay(self, time: float) -> None:
        self.since, self.landed, self._is_doubted = time, None, False

    def _judge(self, time: float, stay: Stay, table: _Table) -> list[Touch]:
        if stay.seconds < STOP - VISIT:
            return []
        if (contact := stay.contact()).chance > 0.5:
            if time - contact.time < STOP:
                return []
            self.landed = stay.place, self._arm.travel
            return self._touch(contact, table)
        if self._is_doubted:
            return []
        told = self._touch(stay.contact(before=time - STOP), table)
        self._is_doubted = bool(told)
        return told

    def _end_stay(self, stay: Stay, table: _Table) -> None:
        if stay.seconds < _BRIEFEST or not table.is_in_reach(stay.place):
            return
        if if_home := self._touch(contact := stay.contact(), table):
            odds = (
                _GOES_ON ** float(np.interp(stay.seconds, (_PAUSE, STOP), (1, 0))) * contact.chance
            )
            if_on = self._touch(replace(contact, chance=odds / (odds + 1 - contact.chance)), table)
            self.brief.append(_Brief(contact.time, stay.place, if_home, if_on))

    def _release_brief(self, time: float, table: _Table) -> list[Touch]:
        """A counting finger touches only the tile where it stops."""
        if not self.brief:
            return []
        arm, briefs = self._arm, self.brief
        if len(route := counted(arm, table.ring)) >= _COUNTED:
            briefs = [each for each in briefs if each.time >= route[-1] - VISIT]
        if not briefs or self.landed or time - self.since >= STOP:
            self.brief = []
            return [touch for each in briefs for touch in each.if_on]
        retreat = (briefs[-1].place - arm.place) @ arm.pose.way
        is_home = bool(retreat > _HOMEWARD * TILE) and not table.is_in_reach(arm.place)
        is_home |= arm.is_hidden and arm.is_leaving
        self.brief = briefs
        return self._gone_home() if is_home or time - briefs[-1].time > _LONGEST_HOP else []

    def _gone_home(self) -> list[Touch]:
        briefs, self.brief = self.brief, []
        onward = (touch for each in briefs[:-1] for touch in each.if_on)
        return [*onward, *(briefs[-1].if_home if briefs else [])]

    def _touch(self, contact: Contact, table: _Table) -> list[Touch]:
        """The touch, if it may be one."""
        if contact.chance < (0.5 if self._is_doubted else _LEAST_CHANCE):
            return []
        arm, ring, pose, resting = self._arm, table.ring, contact.pose, contact.resting
        others = [other for other in table.arms if other is not arm and other.is_proven]
        is_crowded = any(length(other.pose.palm - pose.fingers) < _CROWD * TILE for other in others)
        chances = tile_chances(ring, pose, table.dice, is_crowded=is_crowded)
        is_hand = np.mean([each.chance for each in resting])
        belief = contact.chance * float(np.interp(is_hand, (0, _SURE_HAND), (_LEAST_BELIEF, 1)))
        if not arm.is_proven:
            belief /= 2
            contact = replace(contact, time_doubt=contact.time_doubt + _UNSEEN_ARRIVAL)
        is_scrap = np.mean([each.shown * each.chance for each in resting]) < _SCRAP
        belief *= _VAGUE_BELIEF if is_scrap or pose.fingers_doubt > _VAGUE * TILE else 1
        has_vanished = not resting[-1].chance and (arm.is_leaving or not is_crowded)
        if has_vanished or belief * sum(chances.values()) < _LEAST_CHANCE:
            return []
        hour, hour_doubt = seat_hour(ring, contact.approach, resting)
        is_twin = (is_scrap or not arm.is_proven) and any(
            _is_twin(arm, hour, hour_doubt, other, ring) for other in others
        )
        if is_twin or (is_scrap and is_crowded and not arm.is_proven):
            return []
        hour_doubt += _SCRAP_DOUBT * bool(is_scrap or not arm.is_proven)
        tiles = {tag: belief * chance for tag, chance in chances.items()}
        return [
            Touch(contact.time, hour, tiles, contact.time_doubt, hour_doubt, contact.frame_time)
        ]


def _is_twin(arm: Arm, hour: float, doubt: float, other: Arm, ring: Ring) -> bool:
    """Whether it is only a part of another arm from the same seat, its shadow or its past."""
    if other.is_hidden or arm.was_beside(other):
        return False
    offset = other.place - arm.place
    aside = length(offset - max(offset @ other.pose.way, 0) * other.pose.way)
    if aside > _BY_ARM * TILE:
        return False
    *moving, last = (trace.pose for trace in other.trail)
    return apart(seat_hour(ring, moving, [last])[0], hour) < _SAME_SEAT + doubt
