"""The hands in a frame: one network finds them, and another reads each from close by."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paniclab_vision.tracking.hands.crops import hand_axes, hand_crops
from paniclab_vision.tracking.hands.pose import Pose, Sighting
from paniclab_vision.tracking.hands.sightings import sightings
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length, sigmoid
from paniclab_vision.vision.imaging.pixels import Pixels
from paniclab_vision.vision.networks import Networks

_MULTIPLE, _ARM_LOGIT, _LEAST_CHANCE = 32, 0.3, 0.3
_SAME_HAND = 1.1 * TILE


def _as_bytes(colors: Array, in_view: Array) -> Array:
    """Channels last, with black up to a size that the arm detector takes."""
    height, width = in_view.shape
    image = np.zeros((height + -height % _MULTIPLE, width + -width % _MULTIPLE, 3), np.uint8)
    # NumPy is slow along so short an axis as the channels.
    for channel, plane in enumerate(np.minimum(colors, 255).astype(np.uint8) * in_view):
        image[:height, :width, channel] = plane
    return image


class HandDetector:
    def __init__(self, networks: Networks, pixels: Pixels, colors: Array, in_view: Array) -> None:
        self._networks, self._pixels = networks, pixels
        self._frame = self._backdrop = _as_bytes(colors, in_view)
        self._drawn_from = colors, in_view
        self._halves: list[tuple[Array, Array]] = []
        """The last pictures that the arm detector saw, each with its half. Most are seen again."""

    @property
    def staged(self) -> tuple[Array, Array]:
        """The last frame and its backdrop."""
        return self._frame, self._backdrop

    def pass_over(self, colors: Array, in_view: Array) -> None:
        """A frame in which there is nothing to find."""
        self._frame = _as_bytes(colors, in_view)

    async def find(
        self, colors: Array, backdrop: Array, in_view: Array, known: list[Pose]
    ) -> tuple[list[Pose], Array]:
        """The hands, and a mask of their arms. `known` are those at rest a frame ago."""
        before, self._frame = self._frame, _as_bytes(colors, in_view)
        if backdrop is not self._drawn_from[0] or in_view is not self._drawn_from[1]:
            self._backdrop, self._drawn_from = _as_bytes(backdrop, in_view), (backdrop, in_view)
        frames, (height, width) = (self._frame, self._backdrop, before), in_view.shape
        self._halves = [(each, self._halved(each)) for each in frames]
        halves = np.concatenate([half for _, half in self._halves], axis=2)
        maps = (await self._networks.arms(halves[None]))[0]
        arms = (maps[labels.ARM] > _ARM_LOGIT).repeat(labels.STRIDE, 0).repeat(labels.STRIDE, 1)
        poses = await self._read(frames, _merged(sightings(maps), known))
        return poses, arms[:height, :width] & in_view

    def _halved(self, image: Array) -> Array:
        known = [half for whole, half in self._halves if whole is image]
        return known[0] if known else self._pixels.halved(image)

    async def _read(self, frames: Sequence[Array], seen: list[Sighting]) -> list[Pose]:
        if not seen:
            return []
        axes = np.array([hand_axes(one.palm, one.forearm) for one in seen])
        crops = hand_crops(frames, np.array([one.palm for one in seen]), axes, self._pixels)
        read = map(_pose, seen, axes, await self._networks.hands(crops))
        poses: list[Pose] = []
        for pose in sorted(read, key=lambda pose: pose.palm_doubt / (pose.chance + 1e-6)):
            if pose.chance > _LEAST_CHANCE and all(_apart(pose, one) > _SAME_HAND for one in poses):
                poses.append(pose)
        return poses


def _apart(one: Sighting, other: Sighting) -> float:
    return float(length(one.palm - other.palm) + length(one.forearm - other.forearm))


def _merged(seen: list[Sighting], known: list[Pose]) -> list[Sighting]:
    """A hand at rest is read where it was, also when the detector loses it under another."""
    kept: list[Sighting] = []
    for pose in known:
        twins = [one for one in seen if _apart(one, pose) < _SAME_HAND]
        seen = [one for one in seen if _apart(one, pose) >= _SAME_HAND]
        own = twins[0] if twins else replace(pose, shown=0)
        kept.append(replace(own, palm=pose.palm, forearm=pose.forearm))
    return kept + seen


def _pose(seen: Sighting, axes: Array, read: Array) -> Pose:
    fingers, palm, forearm, step = labels.HAND_UNIT * read[labels.HAND_VECTORS].reshape(4, 2) @ axes
    doubts = (labels.HAND_UNIT * np.exp(np.clip(read[labels.HAND_DOUBTS], -4.5, 2))).tolist()
    return Pose(
        palm=seen.palm + palm,
        forearm=seen.palm + forearm,
        way=seen.way,
        way_doubt=seen.way_doubt,
        shown=seen.shown,
        chance=float(sigmoid(read[labels.HAND])),
        fingers=seen.palm + fingers,
        fingers_doubt=doubts[0],
        palm_doubt=doubts[1],
        step=step,
        step_doubt=doubts[3],
    )
