"""What one frame shows of a hand, as the landing reader takes it. Lengths are in tiles."""

from collections.abc import Sequence
from math import asinh, hypot, log

import numpy as np

from paniclab_vision.tracking.hands.arm import Arm, Trace
from paniclab_vision.tracking.hands.flat_ring import Ring
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length

RECALLED = 1.6
"""The seconds of a hand's past that the reader is shown."""
_FAR, _CREEPING, _NUDGE, _USUAL_WAIT, _USUAL_DOUBT = 3.0, 1.0, 0.03, 1 / 30, 0.1


def signs(arm: Arm, arms: Sequence[Arm], ring: Ring) -> Array:
    """Of its last frame. Each is mostly within 3 of 0. A change needs new weights."""
    trace, pose = arm.trail[-1], arm.pose
    is_first = len(arm.trail) == 1
    before = trace if is_first else arm.trail[-2]
    wait = max(trace.time - (arm.unseen_before if is_first else before.time), 1e-3)
    (x, y), (right, down) = pose.way.tolist(), (pose.step / TILE).tolist()
    fingers, palm, was = ring.flat(np.array([trace.place, pose.palm, before.place])).tolist()
    gaps = [float(length(ring.centers - point).min()) for point in (fingers, palm)]
    round_the_ring = abs(fingers[0] * was[1] - fingers[1] * was[0]) / ring.radius
    speeds = (right * x + down * y, abs(right * y - down * x), round_the_ring)
    doubts = (pose.step_doubt, pose.fingers_doubt, pose.palm_doubt)
    return np.array(
        [
            *(1, 0, is_first, trace.is_held, arm.is_proven, log(wait / _USUAL_WAIT)),
            *(asinh(each / wait / _CREEPING) * 0.7 for each in speeds),
            *(asinh(each / _NUDGE) * 0.7 for each in (hypot(right, down), _apart(trace, before))),
            *(log(each / TILE / _USUAL_DOUBT + 0.05) for each in doubts),
            *(2 * pose.chance, pose.shown / 15, *(min(each, _FAR) for each in gaps)),
            *_neighbours(arm, arms),
            *(~np.isnan(trace.lying[:, 0])).tolist(),
            *(np.nan_to_num(trace.lying).ravel() / labels.LYING_UNIT).tolist(),
        ],
        np.float32,
    )


def _apart(one: Trace, other: Trace) -> float:
    return hypot(*(one.place - other.place).tolist()) / TILE


def _neighbours(arm: Arm, arms: Sequence[Arm]) -> list[float]:
    """Another hand may cover this one. A much alike one may be the same hand, followed twice."""
    if not (others := [each for each in arms if each is not arm]):
        return [0] * 7
    parts = np.array([(each.place, each.pose.palm, each.pose.forearm) for each in others])
    shown = np.array([[not each.is_hidden] for each in others])
    covers = np.where(shown, length(parts - arm.place) / TILE, _FAR).min(axis=0)
    offsets, ways = arm.place - parts[:, 0], np.array([each.pose.way for each in others])
    asides = abs(offsets[:, 0] * ways[:, 1] - offsets[:, 1] * ways[:, 0]) / TILE
    unlike = asides + _FAR * length(ways - arm.pose.way) + length(offsets) / TILE / 4
    twin = others[unlike.argmin()]
    likeness = max(1 - float(unlike.min()) / _FAR, 0)
    older = asinh((arm.began - twin.began) * 10)
    of_twin = (_FAR, 2 * twin.pose.chance, twin.pose.shown / 15, older)
    return [*np.maximum(_FAR - covers, 0).tolist(), *(likeness * each for each in of_twin)]


def recalled(arm: Arm) -> list[Trace]:
    return [each for each in arm.trail if arm.trail[-1].time - each.time <= RECALLED]


def batched(stories: Sequence[Array], have_ended: Sequence[bool]) -> Array:
    """As bytes, from each hand's signs by frame. They end together, with whether it is gone."""
    batch = np.zeros((len(stories), max(map(len, stories)) + 1, labels.SIGNS), np.float32)
    for rows, story, has_ended in zip(batch, stories, have_ended, strict=True):
        rows[-1 - len(story) : -1] = story
        rows[-1, labels.ENDED] = 1 if has_ended else -1
    return np.asarray(np.clip(batch * labels.SIGN_STEPS + 128.5, 0, 255).astype(np.uint8))
