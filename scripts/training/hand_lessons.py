"""One training step of the arm finder, and of the hand reader."""

from collections import deque

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.desktop.pixels import OPENCV
from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length, rotation
from paniclab_vision.vision.hand_crops import hand_axes, hand_crops
from scripts.scenes.paint import pick
from scripts.training.hand_frames import HandFrames, hand_frames

_PATCHES, _CROPS, _FRESH, _KEPT = 16, 64, 4, 1000
_FALSE_SHARE = 0.2
_STILL, _SLOW = 0.45, 4
"""In millimetres, from one frame to the other."""


class HandLessons:
    """Examples are made as it goes. That is slow, so each is used a few times, turned over."""

    def __init__(self) -> None:
        self._examples: deque[HandFrames] = deque(maxlen=_KEPT)

    def _renew(self, rng: Generator, stock: dict[str, Array]) -> None:
        for _ in range(_FRESH if self._examples else _KEPT):
            self._examples.append(hand_frames(rng, stock))

    def finder_loss(self, rng: Generator, model: nn.Module, stock: dict[str, Array]) -> Tensor:
        self._renew(rng, stock)
        chosen = [pick(rng, self._examples) for _ in range(_PATCHES)]
        frames, wanted = _turned(
            rng,
            torch.from_numpy(np.stack([one.halves for one in chosen])),
            torch.from_numpy(np.stack([one.maps for one in chosen])),
        )
        maps, masks = model(frames).float(), slice(labels.ARM_VECTORS.start)
        misses = functional.binary_cross_entropy_with_logits(
            maps[:, masks], wanted[:, masks], reduction="none"
        ).mean((0, 2, 3))
        is_hand = wanted[:, labels.HAND] > 0.25
        cells, truths = (each.permute(0, 2, 3, 1)[is_hand] for each in (maps, wanted))
        errors = cells[:, labels.ARM_VECTORS] - truths[:, labels.ARM_VECTORS]
        placed = _misplaced(errors, cells[:, labels.ARM_DOUBTS]) @ torch.tensor([1, 0.7, 0.8])
        loss: Tensor = 8 * misses[labels.HAND] + 2 * misses[labels.ARM]
        return loss + (placed * truths[:, labels.HAND]).sum() / (_PATCHES * 80)

    def reader_loss(self, rng: Generator, model: nn.Module, stock: dict[str, Array]) -> Tensor:
        self._renew(rng, stock)
        crops, truths = list[Array](), []
        while len(crops) < _CROPS:
            if len((example := pick(rng, self._examples)).hands):
                crop, truth = _any_crop(rng, example)
                crops.append(crop)
                truths.append(truth)
        wanted = torch.from_numpy(np.array(truths, np.float32))
        read = model(torch.from_numpy(np.stack(crops))).float()
        errors = read[:, labels.HAND_VECTORS] - wanted[:, labels.HAND_VECTORS]
        placed = _misplaced(errors, read[:, labels.HAND_DOUBTS]) @ torch.tensor([1, 0.3, 0.2, 0.5])
        is_hand = wanted[:, labels.HAND]
        missed = functional.binary_cross_entropy_with_logits(read[:, labels.HAND], is_hand)
        return missed + (placed * is_hand).mean()


def touch_loss(rng: Generator, model: nn.Module, data: dict[str, Array]) -> Tensor:
    chosen = rng.integers(len(data["image"]), size=_CROPS)
    clips, (is_down, moved) = data["image"][chosen], data["truth"][chosen].T
    # Some slow hands are slowed further, or stillness would be guessed from their shadows.
    is_slowed = (moved < _SLOW) & (rng.random(_CROPS) < np.where(is_down, 0.15, 0.5))
    for at in np.flatnonzero(is_slowed):
        share, now, before = rng.random() ** 2, clips[at, ..., :3], clips[at, ..., 3:6]
        before[:] = cv2.addWeighted(before.copy(), share, now.copy(), 1 - share, 0)
        moved[at] *= share
    clips[::2] = clips[::2, ::-1]
    # Colour tells nothing of height, so any order of the channels will do.
    order = (rng.permutation(3) + np.arange(0, 12, 3)[:, None]).ravel()
    clips = np.roll(clips.take(order, axis=3), rng.integers(-2, 3, 2), (1, 2))
    wanted = np.stack([is_down, 1 / (1 + (moved / _STILL) ** 4)], axis=1)
    weights = np.stack([~is_slowed, np.ones(_CROPS)], axis=1)
    return functional.binary_cross_entropy_with_logits(
        model(torch.from_numpy(clips)).float(),
        torch.from_numpy(0.002 + 0.996 * wanted).float(),
        torch.from_numpy(weights).float(),
    )


def _misplaced(offsets: Tensor, doubts: Tensor) -> Tensor:
    errors: Tensor = (offsets.reshape(len(offsets), -1, 2).square().sum(2) + 1e-4).sqrt()
    # Likelihood alone would give up on hard hands; the root of the doubt keeps them in.
    weights = (doubts.detach().clamp(-4.5, 2) / 2).exp()
    return weights * (errors / doubts.clamp(-6, 4).exp() + doubts - doubts.detach())


def _any_crop(rng: Generator, example: HandFrames) -> tuple[Array, list[float]]:
    """Cut as carelessly as the finder will, or where it only fancies a hand."""
    hands = example.hands
    _, palm, forearm, _ = hands[own := int(rng.integers(len(hands)))]
    care = pick(rng, [0.5, 1, 1, 1.8])
    axes = hand_axes(palm, forearm) @ rotation(rng.normal(0, 0.12 * care))
    at = palm + rng.normal(0, (3 * care, 2 * care)) @ axes
    if rng.random() < _FALSE_SHARE:
        at = palm + rng.normal((-10, 0), (28, 12)) @ axes
        axes = axes @ rotation(pick(rng, [0, 0.6, 3]) * rng.normal())
    ways = np.array([hand_axes(*hand[1:3])[0] for hand in hands])
    misfits = length((hands[:, 1] - at) @ axes.T / (18, 12)) + length(ways - axes[0]) / 0.9
    own = own if misfits[own] < 1 else int(misfits.argmin())
    axes[1] *= pick(rng, [1, -1])
    vectors = (hands[own] - [at, at, at, (0, 0)]) @ axes.T / labels.HAND_UNIT
    crop = hand_crops(list(example.frames), at[None], axes[None], OPENCV)[0]
    return crop, [misfits[own] < 1.2, *vectors.ravel()]


def _turned(rng: Generator, frames: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    first = labels.ARM_VECTORS.start
    for axis in (0, 1):
        if rng.random() < 0.5:
            frames, wanted = frames.flip(2 - axis), wanted.flip(3 - axis)
            wanted[:, first + axis :: 2] *= -1
    if rng.random() < 0.5:
        order = [at ^ (at >= first) for at in range(wanted.shape[1])]
        frames, wanted = frames.transpose(1, 2).contiguous(), wanted[:, order].transpose(2, 3)
    return frames, wanted
