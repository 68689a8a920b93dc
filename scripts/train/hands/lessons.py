"""One training step of the arm detector, of the hand reader and of the touch reader."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.hands.hand_crops import CLOSE_UP, LONG, PALM_AT, WIDE
from scripts.train.hands.frames import PATCH
from scripts.train.variation import either, recolored, rotations, some, uniform, warped, windows

_NEAR_MISSES, _ANYWHERE = 0.17, 0.06
_ONE_FRAME = 0.12
_STILL_MM = 0.45  # Fingers that have moved less from one frame to the other count as still.


def arm_loss(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    frames, wanted = _turned(_in_other_light(batch["halves"]), batch["maps"].float())
    maps, masks = model(frames).float(), slice(outputs.ARM_VECTORS.start)
    misses = functional.binary_cross_entropy_with_logits(
        maps[:, masks], wanted[:, masks], reduction="none"
    ).mean((0, 2, 3))
    errors = maps[:, outputs.ARM_VECTORS] - wanted[:, outputs.ARM_VECTORS]
    palm, forearm, way = _misplaced(errors, maps[:, outputs.ARM_SIGMAS])
    votes = wanted[:, outputs.HAND] * (wanted[:, outputs.HAND] > 0.25)
    placed = ((palm + 0.7 * forearm + way) * votes).sum() / (len(frames) * 80)
    return 8 * misses[outputs.HAND] + 2 * misses[outputs.ARM] + placed


def hand_loss(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    at, axes, hands, is_hand = _any_cuts(batch["hands"], batch["is_shown"])
    corners = at - float(PALM_AT[0]) * axes[:, 0] - float(PALM_AT[1]) * axes[:, 1]
    warps = torch.cat([axes.transpose(1, 2), corners[..., None]], 2)
    read = model(_in_other_light(warped(batch["frames"], warps, (LONG, WIDE), "zeros"))).float()
    hands[:, :3] -= at[:, None]
    errors = read[:, outputs.HAND_VECTORS] - _along(axes, hands).flatten(1) / outputs.UNIT_PIXELS
    fingers, palm, forearm, step = _misplaced(errors, read[:, outputs.HAND_SIGMAS])
    missed = functional.binary_cross_entropy_with_logits(read[:, outputs.HAND], is_hand.float())
    return missed + ((fingers + 0.3 * palm + 0.2 * forearm + 0.5 * step) * is_hand).mean()


def touch_loss(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    count, (is_down, moved) = len(batch["image"]), batch["truth"].T
    clips = windows(batch["image"], torch.randint(-2, 3, (count, 2)), CLOSE_UP)
    clips[::2] = clips[::2].flip(1)
    # A hand that has just arrived has no earlier close-up, and is given this one twice.
    is_alone = some(_ONE_FRAME, count)
    clips[is_alone, ..., 3:6] = clips[is_alone, ..., :3]
    # Colour tells nothing of height, so any order of the channels will do.
    clips = recolored(clips, shuffles=True)
    wanted = torch.stack([is_down, 1 / (1 + (moved * ~is_alone / _STILL_MM) ** 4)], 1)
    read = model(clips.round_()).float()
    return functional.binary_cross_entropy_with_logits(read, 0.002 + 0.996 * wanted)


def _in_other_light(frames: Tensor) -> Tensor:
    """Beyond the picture's edge it stays black."""
    return recolored(frames).round_() * (frames.amax(3, keepdim=True) > 0)


def _misplaced(offsets: Tensor, doubts: Tensor) -> tuple[Tensor, ...]:
    errors = (torch.unflatten(offsets, 1, (-1, 2)).square().sum(2) + 1e-4).sqrt()
    # Likelihood alone would give up on hard hands; the root of the doubt keeps them in.
    weights = (doubts.detach().clamp(-4.5, 2) / 2).exp()
    losses = weights * (errors / doubts.clamp(-6, 4).exp() + doubts - doubts.detach())
    return tuple(losses.unbind(1))


def _along(axes: Tensor, vectors: Tensor) -> Tensor:
    """With no matrix product, which would be made in sixteen bits."""
    return (vectors[:, :, None] * axes[:, None]).sum(3)


def _any_cuts(hands: Tensor, is_shown: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """As carelessly as the detector will cut, or where it only fancies a hand.

    Each cut's place and axes, the hand that fits it best, and whether that one fits at all.
    """
    count, rows = len(hands), torch.arange(len(hands))
    own = (torch.rand(is_shown.shape) + is_shown).argmax(1)
    ways = functional.normalize(hands[:, :, 1] - hands[:, :, 2], dim=2)
    angles, is_false = (
        torch.atan2(ways[rows, own, 1], ways[rows, own, 0]),
        some(_NEAR_MISSES, count),
    )
    care = (0.45 * torch.randn(count)).exp()
    right, down, turn, swerve = torch.randn(4, count)
    right = torch.where(is_false, 28 * right - 10, 3 * care * right)
    down = torch.where(is_false, 12 * down, 2 * care * down)
    at = (
        hands[rows, own, 1]
        + _along(rotations(angles), torch.stack([right, down], 1)[:, None])[:, 0]
    )
    angles = angles + 0.12 * care * turn + is_false * swerve * 3 * torch.rand(count) ** 3
    is_anywhere = some(_ANYWHERE, count) | ~is_shown.any(1)
    at = either(is_anywhere, uniform(0, PATCH, count, 2), at)
    axes = rotations(torch.where(is_anywhere, uniform(0, 7, count), angles)).transpose(1, 2)
    along, aside = _along(axes, hands[:, :, 1] - at[:, None]).unbind(2)
    misfits = torch.hypot(along / 18, aside / 12) + (ways - axes[:, :1]).norm(dim=2) / 0.9
    misfits = misfits + 100 * ~is_shown
    own = torch.where((misfits[rows, own] < 1) & ~is_anywhere, own, misfits.argmin(1))
    axes[:, 1] *= 1 - 2 * some(0.5, count)[:, None]
    return at, axes, hands[rows, own], misfits[rows, own] < 1.2


def _turned(frames: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    first = outputs.ARM_VECTORS.start
    for axis in (0, 1):
        is_flipped, flipped = some(0.5, len(frames)), wanted.flip(3 - axis)
        flipped[:, first + axis :: 2] *= -1
        frames = either(is_flipped, frames.flip(2 - axis), frames)
        wanted = either(is_flipped, flipped, wanted)
    is_swapped, swapped = some(0.5, len(frames)), wanted.transpose(2, 3).clone()
    swapped[:, first:] = torch.unflatten(swapped[:, first:], 1, (-1, 2)).flip(2).flatten(1, 2)
    return either(is_swapped, frames.transpose(1, 2), frames), either(is_swapped, swapped, wanted)
