"""A tap that may lie between two frames."""

import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.tracking.hands.arm import Arm
from paniclab_vision.tracking.hands.flat_ring import Ring
from paniclab_vision.tracking.hands.seating import seat_hour
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision.imaging.arrays import length

_ON_TILE, _LONGEST_DART = 0.6, 6.0
"""In tiles."""
_TURNING_FRAMES, _TAP_CHANCE, _MOST_TAP_CHANCE = 4, 0.1, 0.4
_SHORTEST_TAP, _BLIND = 0.06, 0.12
"""In seconds. With no gap of the latter, a hand first seen leaving was only lost and found."""


def unseen_tap(arm: Arm, ring: Ring) -> list[Touch]:
    """A hand that has turned back with no rest may have tapped a tile between two frames."""
    traces = list(arm.trail)[-_TURNING_FRAMES:]
    is_new = len(arm.trail) < _TURNING_FRAMES
    times = np.array([*[arm.unseen_before] * is_new, *(trace.time for trace in traces)])
    if (unseen := float(np.diff(times).max())) < (_BLIND if is_new else _SHORTEST_TAP):
        return []
    furthest = max(traces, key=lambda trace: float(trace.place @ arm.pose.way))
    dart = min(arm.speed * unseen / 2, _LONGEST_DART * TILE) * (unseen >= _BLIND)
    line = ring.flat(furthest.place + np.linspace(0, dart, 12)[:, None] * arm.pose.way)
    tiles = np.flatnonzero(length(ring.centers[:, None] - line).min(axis=1) < _ON_TILE)
    if not len(tiles):
        return []
    chances = {ring.tags[at]: min(_TAP_CHANCE, _MOST_TAP_CHANCE / len(tiles)) for at in tiles}
    time = times[np.diff(times).argmax()] + unseen / 2 if dart else furthest.time
    hour, hour_doubt = seat_hour(ring, [], [furthest.pose])
    return [Touch(float(time), hour, chances, unseen / 2, hour_doubt)]
