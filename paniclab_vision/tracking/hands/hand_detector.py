"""The hands in a frame: one network finds them, and another reads each from close by."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.hands.hand_crops import hand_axes, hand_crops
from paniclab_vision.tracking.hands.pose import HandDetection, Pose
from paniclab_vision.tracking.hands.votes import detect_hands, sigmas_of
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.vision.imaging.arrays import Array, length, sigmoid
from paniclab_vision.vision.imaging.masks import square_at
from paniclab_vision.vision.imaging.pixels import Pixels
from paniclab_vision.vision.networks import Networks

_SIZE_MULTIPLE_PIXELS = 32  # The arm detector halves its input so often.
_FINGER_SAMPLES = 8  # From the palm to the fingertip, about three pixels apart.
_SETTINGS = SETTINGS.hands


class HandDetector:
    """Runs the arm detector and the hand reader on a frame, its background and the frame before."""

    def __init__(self, networks: Networks, pixels: Pixels, colors: Array, in_frame: Array) -> None:
        self._networks, self._pixels = networks, pixels
        self._frame = self._background = _as_bytes(colors, in_frame)
        self._background_source = colors, in_frame
        self._halves: list[tuple[Array, Array]] = []
        """The last pictures that the arm detector saw, each with its half. Most are seen again."""

    @property
    def context(self) -> tuple[Array, Array]:
        """The last frame and its background, as bytes."""
        return self._frame, self._background

    def pass_over(self, colors: Array, in_frame: Array) -> None:
        """Take a frame in which there is nothing to find."""
        self._frame = _as_bytes(colors, in_frame)

    async def find(
        self, colors: Array, background: Array, in_frame: Array, resting: list[Pose]
    ) -> tuple[list[Pose], Array]:
        """Return the hands and the mask of their arms. `resting` lay still a frame ago."""
        before, self._frame = self._frame, _as_bytes(colors, in_frame)
        old_background, old_mask = self._background_source
        if background is not old_background or in_frame is not old_mask:
            self._background = _as_bytes(background, in_frame)
            self._background_source = background, in_frame
        frames, (height, width) = (self._frame, self._background, before), in_frame.shape
        self._halves = [(each, self._halved_cached(each)) for each in frames]
        halves = np.concatenate([half for _, half in self._halves], axis=2)
        maps = (await self._networks.arms(halves[None]))[0]
        cells = maps[outputs.ARM] > _SETTINGS.arm_log_odds
        arms = cells.repeat(outputs.CELL_PIXELS, 0).repeat(outputs.CELL_PIXELS, 1)
        poses = await self._read(frames, _with_resting(detect_hands(maps), resting))
        for pose in poses:
            # A pointing finger is thinner than the detector's cells.
            for point in np.linspace(pose.palm, pose.fingers, _FINGER_SAMPLES):
                square_at(arms, point, 1)[:] = True
        return poses, arms[:height, :width] & in_frame

    def _halved_cached(self, image: Array) -> Array:
        known = [half for whole, half in self._halves if whole is image]
        return known[0] if known else self._pixels.halved(image)

    async def _read(self, frames: Sequence[Array], found: list[HandDetection]) -> list[Pose]:
        """Run the hand reader on each detection, and return the likely poses, each hand once."""
        if not found:
            return []
        axes = np.array([hand_axes(one.palm, one.forearm) for one in found])
        crops = hand_crops(frames, np.array([one.palm for one in found]), axes, self._pixels)
        read = map(_decode_pose, found, axes, await self._networks.hands(crops))
        poses: list[Pose] = []
        for pose in sorted(read, key=lambda pose: pose.palm_sigma / (pose.chance + 1e-6)):
            is_new = not any(_is_same_hand(pose, other) for other in poses)
            if is_new and pose.chance > _SETTINGS.least_chance:
                poses.append(pose)
        return poses


def _as_bytes(colors: Array, in_frame: Array) -> Array:
    """The view with its channels last, and with black up to a size that the arm detector takes."""
    height, width = in_frame.shape
    padded = (side + -side % _SIZE_MULTIPLE_PIXELS for side in (height, width))
    image = np.zeros((*padded, 3), np.uint8)
    # NumPy is slow along so short an axis as the channels.
    for channel, plane in enumerate(np.minimum(colors, 255).astype(np.uint8) * in_frame):
        image[:height, :width, channel] = plane
    return image


def _is_same_hand(one: HandDetection, other: HandDetection) -> bool:
    apart = length(one.palm - other.palm) + length(one.forearm - other.forearm)
    return bool(apart < _SETTINGS.same_hand_pixels)


def _with_resting(found: list[HandDetection], resting: list[Pose]) -> list[HandDetection]:
    """A hand at rest is read where it was, also when the detector loses it under another."""
    kept: list[HandDetection] = []
    for pose in resting:
        own = next((one for one in found if _is_same_hand(one, pose)), replace(pose, cells=0))
        found = [one for one in found if not _is_same_hand(one, pose)]
        kept.append(replace(own, palm=pose.palm, forearm=pose.forearm))
    return kept + found


def _decode_pose(found: HandDetection, axes: Array, read: Array) -> Pose:
    vectors = outputs.UNIT_PIXELS * read[outputs.HAND_VECTORS].reshape(4, 2) @ axes
    fingers, palm, forearm, step = vectors
    sigmas = outputs.UNIT_PIXELS * sigmas_of(read[outputs.HAND_SIGMAS])
    fingers_sigma, palm_sigma, _, step_sigma = sigmas.tolist()
    return Pose(
        palm=found.palm + palm,
        forearm=found.palm + forearm,
        way=found.way,
        way_sigma=found.way_sigma,
        cells=found.cells,
        chance=float(sigmoid(read[outputs.HAND])),
        fingers=found.palm + fingers,
        fingers_sigma=fingers_sigma,
        palm_sigma=palm_sigma,
        step=step,
        step_sigma=step_sigma,
    )
