"""The truth about hands in each frame, in the terms by which the networks' errors differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.vision.imaging.arrays import Array, length
from scripts.scenes.play.gestures import PILE
from scripts.scenes.play.habits import Act
from scripts.scenes.play.limbs import LIGHTS

# The bounds between the classes, in millimetres.
_STEPS = (0.4, 1.5, 3.5, 8, 18, 35, 70)
_DRIFTS = (0.1, 0.25, 0.5, 1, 2.5, 8, 27)
_HEIGHTS = (8, 17, PILE + 1, 50, 75)
_NEAR = 60
_COVERS = 3  # Free, on or beside another hand, and under one.


@dataclass(frozen=True)
class Truth:
    """Some hands through some frames. Each array has a row for a frame and a column for a hand.

    Attributes:
        points: The fingers, the palm and the forearm, each with its height, in millimetres.
        steps: How far the fingers have moved since the frame before.
        ages: How long the hand has been on a tile, or NaN.
        classes: For its pose, for its shadow and for its stillness over each span, a number that
            is the same wherever the networks have the same task.
    """

    points: Array
    steps: Array
    ages: Array
    classes: Array


def truth_of(acts: Sequence[Act], times: Array, light: str) -> Truth:
    """Work out the truth. A later act's hand lies on an earlier one's, unless that is high."""
    befores = [np.append(times[0], times[:-1]), *(times - span for span in outputs.SPANS_SECONDS)]
    paths = [act.gesture.path(np.stack([times, *befores])) for act in acts]
    places, heights = (np.stack(each, axis=2) for each in zip(*paths, strict=True))
    points = np.stack([_points(act, places[0, :, at]) for at, act in enumerate(acts)], axis=1)
    points[..., 2] += heights[0, ..., None]
    # Seen from above, a hand that rises moves by about a third as much.
    moved = np.hypot(length(places[1:] - places[0]), (heights[1:] - heights[0]) / 3)

    layers = np.arange(len(acts)) + 100 * (heights[0] > PILE)
    apart = length(points[:, :, None, :1, :2] - points[:, None, :, :, :2]).min(axis=3)
    is_near = (apart < _NEAR) & ~np.eye(len(acts), dtype=bool)
    is_under = is_near & (layers[:, None] > layers[..., None])
    cover = is_near.any(axis=2).astype(int) + is_under.any(axis=2)

    is_pointing = np.array([act.gesture.grip == "point" for act in acts])
    step = np.digitize(moved[0], _STEPS)
    pose = (2 * step + is_pointing) * _COVERS + cover
    shadow = list(LIGHTS).index(light) * (len(_HEIGHTS) + 1) + np.digitize(heights[0], _HEIGHTS)
    shadow = 2 * (2 * shadow + (cover == _COVERS - 1)) + (step >= _STEPS.index(8))
    stillness = np.digitize(moved[1:], _DRIFTS) * _COVERS + cover
    ages = np.full(step.shape, np.nan)
    for at, act in enumerate(acts):
        for stay in act.stays:
            is_on = (stay.start <= times) & (times <= stay.end + 0.02)
            ages[is_on, at] = times[is_on] - stay.start
    return Truth(points, moved[0], ages, np.stack([pose, shadow, *stillness], axis=2))


def _points(act: Act, places: Array) -> Array:
    """Roughly as `limbs.landmarks`, for all frames at once, above the hand's own height."""
    gesture, size = act.gesture, act.gesture.player.size
    ways = places - gesture.player.shoulder
    ways /= length(ways)[:, None]
    fingers = 95 * (gesture.grip == "slap")
    arch = gesture.knuckles
    along = size * (fingers - np.array([0, 102, 257]))
    flat = places[:, None] + along[:, None] * ways[:, None]
    rises = np.broadcast_to(np.array([10, arch, arch + 40])[:, None], (*flat.shape[:2], 1))
    return np.concatenate([flat, rises], axis=2)
