"""What the landing reader is shown of each hand in each frame. A change needs new weights.

Tracks are first measured on the table's plane, in tiles. The features are made from those
measurements alone, so training can also make them for hands that were never filmed.
"""

from collections.abc import Sequence

import numpy as np

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.hands.track import Track
from paniclab_vision.tracking.stabilise.view import TILE_PIXELS
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.vision.imaging.arrays import Array, length

MEASUREMENT = np.dtype(
    [
        *((name, bool) for name in ("is_tracked", "is_first", "is_repeat", "is_confirmed")),
        *((name, "f4") for name in ("wait", "age", "chance", "cells")),
        *((name, "f4", 2) for name in ("place", "earlier_place", "step", "palm", "forearm", "way")),
        ("sigmas", "f4", 3),  # Of the step, the fingers and the palm.
        ("evidence", "f4", 1 + len(outputs.SPANS_SECONDS)),
    ]
)
"""One hand in one frame. `Track`, `TrackPoint` and `Pose` explain the fields."""
STEP = 9  # The feature that grows with the fingers' step. It is 1 for about 4 mm.
EVIDENCE = slice(28, 31)  # The features that are the touch reader's log odds.
EVIDENCE_UNIT = 3  # Those are divided by this.

# These scales bring each feature within about 3 of nought.
_FAR_TILES = 3.0
_NUDGE_TILES = 0.03
_USUAL_WAIT_SECONDS = 1 / 30
_USUAL_SIGMA_TILES = 0.1
_USUAL_CELLS = 15


def measure(tracks: Sequence[Track], ring: FlatRing) -> Array:
    """Return the `MEASUREMENT` of each track's last point."""
    rows = []
    for track in tracks:
        point, pose = track.last, track.pose
        is_first = len(track.points) == 1
        earlier = point.place if is_first else track.points[-2].place
        seen = [point.place, earlier, point.place - pose.step, pose.palm, pose.forearm]
        place, earlier, behind, palm, forearm, ahead = ring.flat(
            np.array([*seen, point.place + pose.way])
        )
        flags = (True, is_first, point.is_repeat, track.is_confirmed)
        numbers = (point.wait, point.time - track.began, pose.chance, pose.cells)
        way = (ahead - place) / (length(ahead - place) + 1e-9)
        vectors = (place, earlier, place - behind, palm, forearm, way)
        sigmas = np.array([pose.step_sigma, pose.fingers_sigma, pose.palm_sigma]) / TILE_PIXELS
        rows.append((*flags, *numbers, *vectors, sigmas, point.evidence))
    return np.array(rows, MEASUREMENT)


def features_of(hands: Array, ring: FlatRing) -> Array:
    """Return the features of measurements whose last axis runs over the hands of one frame."""
    place, step, way, wait = hands["place"], hands["step"], hands["way"], hands["wait"]
    features = np.zeros((*hands.shape, outputs.FEATURES), np.float32)
    features[..., 0] = 1  # Padding has 0.
    for column, flag in enumerate(("is_first", "is_repeat", "is_confirmed"), 2):
        features[..., column] = hands[flag]
    features[..., 5] = np.log(wait / _USUAL_WAIT_SECONDS)

    # How it moves: along its arm, across it and round the ring; and how far in this frame.
    features[..., 6] = (step * way).sum(axis=-1) / wait
    features[..., 7] = np.abs(_cross(step, way)) / wait
    features[..., 8] = np.abs(_cross(place, hands["earlier_place"])) / ring.radius / wait
    features[..., STEP] = length(step) / _NUDGE_TILES
    features[..., 10] = length(place - hands["earlier_place"]) / _NUDGE_TILES
    features[..., 6:11] = 0.7 * np.arcsinh(features[..., 6:11])

    # How well it is seen.
    features[..., 11:14] = np.log(hands["sigmas"] / _USUAL_SIGMA_TILES + 0.05)
    features[..., 14] = 2 * hands["chance"]
    features[..., 15] = hands["cells"] / _USUAL_CELLS

    # Where it is. Fingers in the air seem to lie beside their tile, away from the camera's foot.
    gaps = length(place[..., None, :] - ring.centers)
    features[..., 16] = gaps.min(axis=-1)
    features[..., 17] = length(hands["palm"][..., None, :] - ring.centers).min(axis=-1)
    features[..., 16:18] = np.minimum(features[..., 16:18], _FAR_TILES)
    parallax, offset = ring.parallax(place), place - ring.centers[gaps.argmin(axis=-1)]
    features[..., 31] = 3 * np.tanh((offset * parallax).sum(axis=-1) / (length(parallax) + 0.05))
    features[..., 32] = 2 * np.minimum(length(parallax), 1.5)
    features[..., 33] = np.minimum(length(place - hands["palm"]), _FAR_TILES)

    if hands.shape[-1] > 1:
        features[..., 18:25] = _neighbours(hands)
    is_asked = ~np.isnan(hands["evidence"])
    features[..., 25:28] = is_asked
    features[..., EVIDENCE] = np.where(is_asked, hands["evidence"], 0) / EVIDENCE_UNIT
    return features


def _cross(one: Array, other: Array) -> Array:
    return np.asarray(one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0])


def _neighbours(hands: Array) -> Array:
    """Another hand may cover this one. A much alike one may be the same hand, followed twice."""
    own, others = hands[..., None], hands[..., None, :]
    is_other = others["is_tracked"] & ~np.eye(hands.shape[-1], dtype=bool)
    is_shown = is_other & (others["chance"] > 0)
    found = np.zeros((*hands.shape, 7), np.float32)
    for column, part in enumerate(("place", "palm", "forearm")):
        nearness = _FAR_TILES - length(others[part] - own["place"])
        found[..., column] = np.maximum(nearness * is_shown, 0).max(axis=-1)
    offsets = own["place"] - others["place"]
    unlike = np.abs(_cross(offsets, others["way"])) + length(offsets) / 4
    likeness = (1 - unlike / _FAR_TILES - length(others["way"] - own["way"])) * is_other
    twin = np.take_along_axis(hands, likeness.argmax(axis=-1), axis=-1)
    found[..., 3] = _FAR_TILES
    found[..., 4] = 2 * twin["chance"]
    found[..., 5] = twin["cells"] / _USUAL_CELLS
    found[..., 6] = np.arcsinh(10 * (twin["age"] - hands["age"]))
    found[..., 3:] *= np.maximum(likeness.max(axis=-1), 0)[..., None]
    return found


def batch_of(sequences: Sequence[Array], have_ended: Sequence[bool]) -> Array:
    """Return sequences of features as bytes. They end together, with whether each hand is gone."""
    shape = len(sequences), max(map(len, sequences)) + 1, outputs.FEATURES
    batch = np.zeros(shape, np.float32)
    for rows, sequence, has_ended in zip(batch, sequences, have_ended, strict=True):
        rows[-1 - len(sequence) : -1] = sequence
        rows[-1, outputs.HAS_ENDED] = 1 if has_ended else -1
    levels = batch * outputs.FEATURE_STEPS + (outputs.FEATURE_ZERO + 0.5)
    return np.asarray(np.clip(levels, 0, 255).astype(np.uint8))
