"""A hand's time on the table, as the landing reader saw it: when, where, and whose it was."""

from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.game.race import LOST_TRACK, POSSIBLE, Touch
from paniclab_vision.tracking.hands.aim import tile_chances
from paniclab_vision.tracking.hands.arm import Arm, Trace
from paniclab_vision.tracking.hands.flat_ring import Ring
from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.hands.seating import seat_hour
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length, sigmoid

_LEAST_DOUBT, _ERRORS = 0.003, 3.0
"""Of a time: in seconds, and in the reader's likely errors, less the half frame that all have."""
_CROWD = 3.0
"""In tiles."""
_SCRAP, _LOST_DOUBT = 8, 0.25
"""In the detector's cells; and hours of doubt about a hand that may be confused with another."""


@dataclass(frozen=True)
class Contact:
    arm: Arm
    chance: float
    time: float
    time_doubt: float
    frame_time: float
    approach: list[Pose]
    resting: list[Pose]
    until: float
    """The last frame in which it was seen to rest."""

    @classmethod
    def of(cls, arm: Arm, story: list[Trace], rows: Array, first: int, chance: float) -> "Contact":
        """`first` is the first frame of the `story` that may show it."""
        is_down = sigmoid(rows[:, labels.LANDED]) > chance / 2
        start = first + int(is_down[first:].argmax())
        stop = start + int(np.append(is_down[start:], False).argmin())
        timed = slice(start, min(start + labels.TIMED_FRAMES, stop))
        times = np.array([trace.time for trace in story])
        errors = labels.AGE_UNIT * np.exp(rows[timed, labels.AGE_DOUBT])
        guesses = times[timed] - labels.AGE_UNIT * rows[timed, labels.AGE]
        time, error = np.average([guesses, errors], axis=1, weights=errors**-2).tolist()
        waits = np.diff(times, prepend=arm.unseen_before if story[0] is arm.trail[0] else times[0])
        wait = float(waits[min(np.searchsorted(times, time), start)])
        doubt = _LEAST_DOUBT + max(_ERRORS * error - wait / 2, time - times[first], 0)
        approach = [trace.pose for trace in arm.trail if trace.time < times[start]]
        resting = [trace.pose for trace in story[start:stop]]
        return cls(arm, chance, time, float(doubt), wait, approach, resting, story[stop - 1].time)

    @property
    def pose(self) -> Pose:
        """A frame in which the fingers lay free tells more than one with another hand on them."""
        poses = [pose for pose in self.resting if pose.chance] or self.resting[-1:]
        weights = np.array([pose.fingers_doubt**-3 for pose in poses])
        fingers, palm = np.average([(pose.fingers, pose.palm) for pose in poses], 0, weights)
        doubts = [np.hypot(pose.fingers_doubt, length(pose.fingers - fingers)) for pose in poses]
        doubt = float(np.average(doubts, weights=weights))
        return replace(poses[weights.argmax()], fingers=fingers, palm=palm, fingers_doubt=doubt)

    def touches(self, ring: Ring, dice: Array, arms: list[Arm]) -> list[Touch]:
        """The touch, if it may be on a tile. `dice` are on the stage."""
        pose, others = self.pose, (one for one in arms if one is not self.arm and one.is_proven)
        is_crowded = any(length(other.pose.palm - pose.fingers) < _CROWD * TILE for other in others)
        chances = tile_chances(ring, pose, dice, is_crowded=is_crowded)
        tiles = {tag: self.chance * chance for tag, chance in chances.items()}
        if sum(tiles.values()) < POSSIBLE:
            return []
        hour, hour_doubt = seat_hour(ring, self.approach, self.resting)
        is_scrap = np.mean([each.shown * each.chance for each in self.resting]) < _SCRAP
        is_lost = is_scrap or self.time_doubt > LOST_TRACK or not self.arm.is_proven
        hour_doubt += _LOST_DOUBT * bool(is_lost)
        return [Touch(self.time, hour, tiles, self.time_doubt, hour_doubt, self.frame_time)]
