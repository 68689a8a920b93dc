"""Examples for the landing reader: each track's features by frame, with the truth."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.touches.features import features_of
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.vision.imaging.arrays import Array, length
from scripts.train.landings.filmed_tracks import Take

_ON_PLACE_TILES = 1.3  # A track whose fingers are further from the true ones is not on their tile.
_HIDDEN_ON_PLACE_TILES = 2.0


@dataclass(frozen=True)
class Example:
    """One track.

    Attributes:
        ages: In each frame, how long the hand has been on a tile, or NaN.
        has_ended: Whether the hand went out of sight, as against the film ending.
        kinds: The race's habit and its light.
    """

    features: Array
    times: Array
    ages: Array
    has_ended: bool
    kinds: tuple[str, str]


def examples_of(
    hands: Array, times: Array, ages: Array, ring: FlatRing, kinds: tuple[str, str]
) -> list[Example]:
    """One for each track that comes near a tile. `hands` has a column of measurements for each."""
    features, examples = features_of(hands, ring).astype(np.float16), []
    for first, column in zip(*np.nonzero(hands["is_first"]), strict=True):
        stop = first + int(np.append(hands["is_tracked"][first:, column], False).argmin())
        own = np.s_[first:stop, column]
        if length(hands["place"][own][:, None] - ring.centers).min() < SETTINGS.touch.reach_tiles:
            has_ended = stop < len(times)
            examples.append(Example(features[own], times[first:stop], ages[own], has_ended, kinds))
    return examples


def filmed_examples(take: Take) -> list[Example]:
    """Those of a take. A landing that one track has shown is no news from a second one."""
    ages = np.take_along_axis(take.truth.ages, take.owners, axis=1)
    reach = np.where(take.hands["chance"] > 0, _ON_PLACE_TILES, _HIDDEN_ON_PLACE_TILES)
    ages[(take.owners < 0) | (take.misses > reach)] = np.nan
    followers: dict[tuple[int, float], list[int]] = {}
    for frame, column in zip(*np.nonzero(~np.isnan(ages)), strict=True):
        landing = take.owners[frame, column], round(take.times[frame] - ages[frame, column], 3)
        seen_by = followers.setdefault(landing, [])
        if column in seen_by or len(seen_by) < outputs.TIMED_FRAMES:
            seen_by.append(column)
        else:
            ages[frame, column] = np.nan
    return examples_of(take.hands, take.times, ages, take.ring, (take.habit, take.light))
