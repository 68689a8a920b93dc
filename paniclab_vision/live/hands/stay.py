"""A hand's stay at one place: whether it touched the table there, and when."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from paniclab_vision.live.hands.arm import Arm, Trace
from paniclab_vision.live.hands.pose import Lying, Pose
from paniclab_vision.live.stabilise.stage import TILE
from paniclab_vision.vision.arrays import Array, length

_REACH, _AT_REST = 0.55 * TILE, 0.25 * TILE
"""From the place of a stay."""
_CREEPING, _SHOVING = 1.3 * TILE, 4 * TILE
"""In a second."""
_BRAKED = 0.3
"""The share of its speed that a hand keeps at most, if the table stops it."""
_STILL_DOUBT = TILE / 16
"""A step that is more doubtful may hide a move."""
_RECALLED, _SETTLING, _LIFTING = 1.0, 0.25, 0.12
"""In seconds: how far back a stay is judged, and its first and last stretch."""
_LEAST_DOUBT, _FRAME_DOUBT = 0.003, 0.12
"""Of a time: in seconds, and as a share of the wait between frames."""

_FRESH_LOOK, _SUREST = 0.1, 6.0
"""The reader's answers share their errors, so those of so many seconds count as one."""
_DOWN_WEIGHT, _STILL_WEIGHT, _LEANING = 0.8, 0.3, -0.3
_MOST_FOR, _MOST_FOR_BRIEF = np.array([1.0, 2.0, 3.0]), np.array([3.0, 3.0, 3.0])
"""The most that the answers over each span add to the log odds of a touch, the shortest first."""
_MOST_AGAINST = np.array([2.0, 5.0, inf])
"""A tremble shows over a short span, and only a drift grows with it."""
_TRUST = {False: ((TILE / 8, TILE / 3), (1, 0.1)), True: ((TILE / 15, TILE / 6), (0.7, 0.1))}
"""What its answers count for, by the doubt of the fingers' place: alone, and among other hands."""
_LEAST_SUPPORT = 0.4
"""The same for answers that say down. Other hands make fingers seem to move, not to rest."""
_DESCENDING, _UNSEEN_DESCENT = -3.0, 0.1
"""The log odds of stillness for a hand that comes down; and the chance that it shows no move."""
_ON_ARRIVAL, _LATER = 2.0, 0.4
"""Odds against a hover: that a hand touches as it arrives, and in any later second."""
_LIFTED_IN_PLACE = 0.005
"""What becomes of those if it must have risen again and stayed there."""
_SLIPPING, _SURELY_ALOFT = 0.075, -10.0
"""A finger on a tile may tremble as if in the air, so it keeps a chance down to some log odds."""
_UNLIKELY = 0.03


@dataclass(frozen=True)
class Contact:
    chance: float
    time: float
    time_doubt: float
    frame_time: float
    approach: list[Pose]
    resting: list[Pose]

    @property
    def pose(self) -> Pose:
        """A frame in which the fingers lay free tells more than one with another hand on them."""
        poses = [pose for pose in self.resting if pose.chance] or self.resting[-1:]
        weights = np.array([pose.fingers_doubt**-3 for pose in poses])
        fingers, palm = np.average([(pose.fingers, pose.palm) for pose in poses], 0, weights)
        doubts = [np.hypot(pose.fingers_doubt, length(pose.fingers - fingers)) for pose in poses]
        doubt = float(np.average(doubts, weights=weights))
        return replace(poses[weights.argmax()], fingers=fingers, palm=palm, fingers_doubt=doubt)


class Stay:
    def __init__(self, arm: Arm, since: float, *, has_ended: bool = False) -> None:
        """From the frame at `since` to the arm's last, or to the one before if it `has_ended`."""
        self._traces: list[Trace] = list(arm.trail)[: -1 if has_ended else None]
        self._has_ended = has_ended
        self._times = times = np.array([trace.time for trace in self._traces])
        self._waits = np.maximum(np.diff(times, prepend=arm.unseen_before), 1e-6)
        self._steps = np.array([trace.pose.step for trace in self._traces])
        self._doubts = np.array([trace.pose.step_doubt for trace in self._traces])
        self._places = np.array([trace.place for trace in self._traces])
        recalled = max(since, times[-1] - _RECALLED)
        self._first = min(int(np.searchsorted(times, recalled)), len(times) - 1)
        self._has_arrival = self._first == 0 or times[self._first - 1] < since
        self.place = _middle(self._places[self._first :])
        self.seconds = float(self._waits[self._first + 1 :].sum())

    @property
    def is_left(self) -> bool:
        """Whether the last frame shows the hand elsewhere."""
        before = slice(self._first, -1)
        return len(self._times[before]) > 0 and self._gaps(before)[-1] > _REACH

    def _gaps(self, frames: slice) -> Array:
        """From where the hand was in those frames. It has moved only if it also stepped."""
        path = self._steps.cumsum(axis=0)
        unseen = np.maximum(self._doubts - _STILL_DOUBT, 0).cumsum()
        stepped = 1.5 * length(path - _middle(path[frames])) + abs(unseen - unseen[frames][-1])
        return np.asarray(np.minimum(length(self._places - _middle(self._places[frames])), stepped))

    def contact(self, before: float = inf) -> Contact:
        """Each frame may be the first on the table. The reader's answers weigh them.

        The chance is that of a touch `before` that time.
        """
        arrived, arrival, arrival_doubt = self._arrival()
        frames = np.arange(arrived, len(self._times))
        waits = self._waits[frames]
        times, doubts, priors = self._times[frames] - waits / 2, waits / 2, _LATER * waits
        priors *= [1 if self._is_descending(at) else _UNSEEN_DESCENT for at in frames.tolist()]
        if self._has_arrival:
            times[0], doubts[0], priors[0] = arrival, arrival_doubt, _ON_ARRIVAL
        evidence = self._evidence(frames)
        # However often the fingers seem still for a moment, one longer look may show them drifting.
        most = _MOST_FOR_BRIEF if self._has_ended else _MOST_FOR
        sums = evidence.cumsum(axis=2)
        bounded = np.clip(sums, -_MOST_AGAINST[:, None, None], most[:, None, None])
        odds = priors * self._best_end(frames, bounded)
        weights = priors * self._best_end(frames, sums)
        shares = weights.cumsum() / weights.sum()
        early, usual, late = np.searchsorted(shares, (_UNLIKELY, 0.5, 1 - _UNLIKELY)).tolist()
        if usual == 0 and self._has_arrival:
            late = 0  # It is seen to stop then, so a later touch came straight down, unseen.
        earliest, latest = times[early] - doubts[early], times[late] + doubts[late]
        chance = float(odds[times < before].sum() / (odds.sum() + 1))
        is_aloft = bounded[:, 0, -1].sum() < _SURELY_ALOFT
        may_slip = self._has_arrival and not (self._has_ended or is_aloft)
        return Contact(
            chance=max(chance, _SLIPPING * bool(may_slip and times[0] < before)),
            time=float(earliest + latest) / 2,
            time_doubt=float(latest - earliest) / 2,
            frame_time=float(waits[usual]),
            approach=[trace.pose for trace in self._traces[: frames[usual]]],
            resting=[trace.pose for trace in self._traces[frames[usual] :]],
        )

    def _is_descending(self, frame: int) -> bool:
        lying = next(iter(self._traces[frame].since.values()), None)
        return lying is None or lying.still < _DESCENDING

    def _evidence(self, frames: Array) -> Array:
        """By span, by the first frame on the table, and by frame: log odds against a hover."""
        times, evidence = self._times[frames], np.zeros((len(_MOST_FOR), len(frames), len(frames)))
        for column, frame in enumerate(frames.tolist()):
            trace, weight = self._traces[frame], min(self._waits[frame] / _FRESH_LOOK, 1)
            trust = float(np.interp(trace.pose.fingers_doubt, *_TRUST[trace.is_crowded]))
            for span, (since, lying) in enumerate(trace.since.items()):
                odds = _log_odds(lying)
                odds *= max(trust, _LEAST_SUPPORT) if odds > 0 else trust
                # The frame in which a hand stops may show it blurred, or not quite there.
                counts = times <= since if odds > 0 else times < since
                evidence[span, :, column] = counts * weight * odds
        return evidence

    def _best_end(self, frames: Array, sums: Array) -> Array:
        """For each first frame on the table, the likelihood of the best last one."""
        times = self._times[frames]
        is_last = times >= times[-1] - (_LIFTING if self._has_ended else 0)
        ends = sums.sum(axis=0) + np.where(is_last, 0, np.log(_LIFTED_IN_PLACE))
        is_after = times[None] >= np.minimum(times[:, None] + _LIFTING, times[is_last][0])
        return np.asarray(np.exp(np.where(is_after, ends, -inf).max(axis=1)))

    def _arrival(self) -> tuple[int, float, float]:
        """The first frame at rest; the time, between two frames; and the doubt of that."""
        times, waits, doubts = self._times, self._waits, self._doubts
        if not self._has_arrival:
            return self._first, times[self._first], waits[self._first]
        settling = slice(self._first, int(np.searchsorted(times, times[self._first] + _SETTLING)))
        frame = self._first + int((self._gaps(settling)[settling] <= _AT_REST).argmax())
        way = self._steps[max(frame - 1, 0) : frame + 1].sum(axis=0)
        speeds = self._steps @ (way / (length(way) + 1e-9)) / waits

        def moves_on(frame: int) -> bool:
            """A hand that lands may go on to shove its tile."""
            fastest = speeds[max(frame - 1, 0) : frame + 1].max()
            return bool(speeds[frame + 1] > np.clip(_BRAKED * fastest, _CREEPING, _SHOVING))

        while frame + 1 < len(times) and moves_on(frame):
            frame += 1
        while frame and speeds[frame] < _CREEPING and doubts[frame] < _STILL_DOUBT:
            frame -= 1
        share = 0.5
        if frame and speeds[frame - 1] > _CREEPING:
            # It slows down as it comes in.
            share = float(np.clip(1.5 * speeds[frame] / speeds[frame - 1], 0.2, 1.1))
        # Until its steps are surely none, a hand that is hard to see may still be moving.
        is_still = doubts[frame + 1 :] < 1.5 * _STILL_DOUBT
        unsure = float(waits[frame + 1 :][: is_still.argmax() if is_still.any() else None].sum())
        wait = float(waits[frame])
        time = times[frame] - (1 - min(share, 1)) * wait + min(unsure / 2, wait)
        return frame, float(time), _LEAST_DOUBT + unsure / 2 + _FRAME_DOUBT * wait


def _log_odds(lying: Lying) -> float:
    odds = _DOWN_WEIGHT * lying.down + _STILL_WEIGHT * lying.still + _LEANING
    return min(max(odds, -_SUREST), _SUREST)


def _middle(points: Array) -> Array:
    return np.asarray(np.sort(points, axis=0)[len(points) // 2])
