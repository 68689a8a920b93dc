"""One training step of each network: a batch, its targets and the loss."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.vision import labels, squares
from paniclab_vision.vision.arrays import Array
from paniclab_vision.vision.crops import DIE_CROP, DIE_PIXELS
from scripts.scenes.paint import clouds, to_bytes
from scripts.training.die_crops import PLAY
from scripts.training.finder_scenes import SCENE
from scripts.training.staging import NO_POSE

PATCH, PATCHES, CROPS, DICE = 160, 16, 96, 96
_CELLS = PATCH // labels.STRIDE
_CELL_CENTERS = ((np.arange(_CELLS) + 0.5) * labels.STRIDE).astype(np.float32)
# How much of a tile, a die and a disc may be hidden: surely found up to one, never past the other.
_FOUND_UP_TO, _LOST_FROM = (0.55, 0.3, 0.35), (0.8, 0.65, 0.7)


def _recolored(rng: Generator, image: Array) -> Array:
    vivid = rng.uniform(0.8, 1.2)
    mix = (np.eye(3) * vivid + (1 - vivid) / 3 + rng.normal(0, 0.02, (3, 3))) * rng.uniform(
        0.85, 1.12
    )
    return cv2.transform(image, np.column_stack([mix, np.full(3, rng.normal(0, 5))]))


def _shadowed(rng: Generator, image: Array) -> Array:
    """A body's shadow, in a picture that is exposed for the lit part."""
    shadow = np.clip(0.5 + clouds(rng, image.shape[:2], 5) * rng.uniform(2, 10), 0, 1)
    light = to_bytes(255 - shadow * rng.uniform(130, 235))
    return cv2.multiply(image, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)


def _worsened(rng: Generator, crop: Array) -> Array:
    """Now and then blurred past reading or in deep shade, so that it learns where sight ends."""
    if (luck := rng.random()) < 0.05:
        crop = cv2.GaussianBlur(crop, (0, 0), rng.uniform(1, 5))
        return cv2.add(crop, rng.normal(0, rng.uniform(0, 3), crop.shape), dtype=cv2.CV_8U)
    return cv2.convertScaleAbs(crop, alpha=rng.uniform(0.15, 0.7)) if luck < 0.12 else crop


def _jogged(rng: Generator, crop: Array) -> Array:
    middle = (len(crop) - 1) / 2
    warp: Array = cv2.getRotationMatrix2D(
        (middle, middle), rng.normal(0, 4), rng.uniform(0.96, 1.1)
    )
    warp[:, 2] += rng.uniform(-1.5, 1.5, 2)
    return cv2.warpAffine(crop, warp, crop.shape[:2], borderMode=cv2.BORDER_REPLICATE)


def _patch(rng: Generator, data: dict[str, Array]) -> tuple[Array, Array, Array]:
    index = rng.integers(len(data["image"]))
    if rng.random() < 0.45 and labels.DISC_HEAT not in data["things"][index, :, 0]:
        # Tokens are rare, and hard to tell from the cards that they lie on.
        index = rng.integers(len(data["image"]))
    things = data["things"][index]
    things = things[things[:, 0] >= 0].copy()
    middle = things[rng.integers(len(things)), 1:3] + rng.uniform(-70, 70, 2)
    if rng.random() < 0.22:
        middle = rng.uniform(0, SCENE)
    x, y = (np.clip(middle - PATCH / 2, 0, np.array(SCENE) - PATCH) // labels.STRIDE).astype(int)
    left, top = x * labels.STRIDE, y * labels.STRIDE
    image = data["image"][index, top : top + PATCH, left : left + PATCH]
    cover = data["cover"][index, y : y + _CELLS, x : x + _CELLS]
    things[:, 1:3] -= (left, top)
    for axis in (0, 1):
        if rng.random() < 0.5:
            image, cover = cv2.flip(image, 1 - axis), cv2.flip(cover, 1 - axis)
            things[:, 1 + axis] = PATCH - things[:, 1 + axis]
            things[:, [6, 8]] *= -1
    if rng.random() < 0.5:
        image, cover = cv2.transpose(image), cover.T
        things[:, 1:3] = things[:, 2:0:-1].copy()
        things[:, [5, 8]] *= -1
    near = (np.abs(things[:, 1:3] - PATCH / 2) < PATCH / 2 + 12).all(1)
    if rng.random() < 0.2:
        image = _shadowed(rng, image)
    return _recolored(rng, image), cover, things[near]


def _targets(cover: Array, things: Array) -> tuple[Array, Array]:
    """What each map should hold, and how much each of its cells counts."""
    wanted = np.zeros((labels.FINDER_MAPS, _CELLS, _CELLS), np.float32)
    weight = np.zeros_like(wanted)
    wanted[labels.COVER], weight[: labels.COVER + 1] = cover / 255, 1
    for kind, x, y, hidden, *code in things.tolist():
        kind, is_tile = int(kind), kind == labels.TILE_HEAT
        if hidden > _LOST_FROM[kind]:
            continue
        size = np.exp(code[0]) * (squares.USUAL_SIDE if is_tile else squares.USUAL_PIECE)
        spread = max(size * (0.13 if is_tile else 0.18), 2.4)
        dx, dy = x - _CELL_CENTERS, y - _CELL_CENTERS
        heat = np.outer(np.exp(-0.5 * (dy / spread) ** 2), np.exp(-0.5 * (dx / spread) ** 2))
        inside = min(x, y) >= 0 and max(x, y) < PATCH
        if hidden > _FOUND_UP_TO[kind] or min(x, y, PATCH - x, PATCH - y) < 2:
            weight[kind, heat > 0.03] = 0
        if not inside:
            continue
        heat /= heat.max()
        np.maximum(wanted[kind], heat, out=wanted[kind])
        rows, columns = np.nonzero(heat > 0.35)
        maps = labels.TILE_GEOMETRY if is_tile else labels.PIECE_GEOMETRY
        geometry, counts = wanted[maps], weight[maps]
        geometry[:2, rows, columns] = dx[columns] / labels.STRIDE, dy[rows] / labels.STRIDE
        geometry[2:, rows, columns] = np.array(code[: len(geometry) - 2])[:, None]
        emphasis = [20 / size, 20 / size, 3, 3, 3, 0.7, 0.7] if is_tile else [0.8, 0.8, 1.5]
        counts[:, rows, columns] = np.outer(
            emphasis, heat[rows, columns] / heat[rows, columns].sum()
        )
    return wanted, weight


def finder_loss(rng: Generator, model: nn.Module, data: dict[str, Array]) -> Tensor:
    images, covers, things = zip(*(_patch(rng, data) for _ in range(PATCHES)), strict=True)
    targets = zip(*map(_targets, covers, things), strict=True)
    wanted, weight = (torch.from_numpy(np.stack(maps)) for maps in targets)
    maps = model(torch.from_numpy(np.stack(images))).float().contiguous()
    heat, cover, geometry = slice(labels.COVER), labels.COVER, slice(labels.COVER + 1, None)
    miss = functional.binary_cross_entropy_with_logits(
        maps[:, : cover + 1], wanted[:, : cover + 1], reduction="none"
    )
    focus = (maps[:, heat].sigmoid() - wanted[:, heat]).square() + 0.02
    found = (miss[:, heat] * focus * weight[:, heat]).sum()
    placed = ((maps[:, geometry] - wanted[:, geometry]).abs() * weight[:, geometry]).sum()
    loss: Tensor = (3 * found + 0.7 * placed) / (PATCHES * 6) + 3 * miss[:, cover].mean()
    return loss


def reader_loss(rng: Generator, model: nn.Module, data: dict[str, Array]) -> Tensor:
    chosen = rng.integers(len(data["image"]), size=CROPS)
    crops, wanted = data["image"][chosen], data["label"][chosen]
    has_poses = bool((wanted[:, 1] != NO_POSE).any())
    for crop, label in zip(crops, wanted, strict=True):
        turns, mirrored = int(rng.integers(4)) * has_poses, rng.random() < 0.5
        turned = _recolored(rng, crop)
        if not has_poses:
            turned = _worsened(rng, _jogged(rng, turned))
        elif turns:
            turned = cv2.rotate(turned, turns - 1)
        crop[:] = cv2.flip(turned, 1) if mirrored else turned
        if label[1] != NO_POSE:
            top = label[1] + turns
            label[1] = 4 + -top % 4 if mirrored else top % 4
    logits, truth = model(torch.from_numpy(crops)).float(), torch.from_numpy(wanted)
    if not has_poses:
        return functional.cross_entropy(logits, truth[:, 0], label_smoothing=0.002)
    names, poses = logits[:, : -labels.POSES], logits[:, -labels.POSES :]
    loss = functional.cross_entropy(names, truth[:, 0], label_smoothing=0.002)
    return loss + 0.5 * functional.cross_entropy(
        poses, truth[:, 1], ignore_index=NO_POSE, label_smoothing=0.002
    )


def die_loss(rng: Generator, model: nn.Module, data: dict[str, Array]) -> Tensor:
    chosen = rng.integers(len(data["image"]), size=DICE)
    crops, ways = np.empty((DICE, DIE_CROP, DIE_CROP, 3), np.uint8), data["way"][chosen]
    for crop, way, index in zip(crops, ways, chosen, strict=True):
        left, top = shift = rng.integers(2 * PLAY + 1, size=2)
        way -= (shift - PLAY) / DIE_PIXELS
        crop[:] = _recolored(
            rng, data["image"][index, top : top + DIE_CROP, left : left + DIE_CROP]
        )
        if rng.random() < 0.5:
            crop[:], way[0] = cv2.flip(crop, 1), -way[0]
    read, truth = model(torch.from_numpy(crops)).float(), torch.from_numpy(data["label"][chosen])
    misses = (read[:, labels.TO_THE_TOP] - torch.from_numpy(ways).float()).abs().sum(1)
    named = functional.cross_entropy(read[:, : len(labels.DICE)], truth, label_smoothing=0.001)
    loss: Tensor = named + (misses * (truth != labels.DICE.index("nothing"))).mean()
    return loss
