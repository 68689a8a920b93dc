"""One training step of the readers of tiles and of pieces: a batch, and its loss."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.crops import DIE_MARGIN, PIECE_CROP
from scripts.train.reading.piece_crops import ANY_DIE
from scripts.train.staging import NO_POSE
from scripts.train.variation import either, jogged, recolored, some, worsened

_DOUBT = 0.001
"""Label smoothing."""
_OWN_DECK = 0.7
_OFFSET_WEIGHT = 0.6
_DICE = [*range(len(labels.FACES)), labels.UNREADABLE, labels.LEANING]


def tile_loss(model: nn.Module, batch: dict[str, Tensor], *, leaves_out: bool = False) -> Tensor:
    """If it `leaves_out` some boxes, their tiles teach it nothing."""
    crops, (names, poses), count = batch["image"], batch["label"].T, len(batch["image"])
    if leaves_out:
        # Even unscored, they would shape the batch norms.
        kept = torch.cummax(torch.arange(count) * ~batch["is_left_out"], 0)[0]
        kept = torch.maximum(kept, (~batch["is_left_out"]).int().argmax())
        crops, names, poses = crops[kept], names[kept], poses[kept]
    quarter, half, mirrored = (some(0.5, count) for _ in range(3))
    crops = either(quarter, crops.transpose(1, 2).flip(2), crops)
    crops = either(half, crops.flip(1, 2), crops)
    tops = poses + quarter + 2 * half
    tops = torch.where(poses == NO_POSE, poses, torch.where(mirrored, 4 + -tops % 4, tops % 4))
    logits = model(recolored(either(mirrored, crops.flip(2), crops))).float()
    named = functional.cross_entropy(logits[:, : -labels.POSES], names, label_smoothing=_DOUBT)
    return named + 0.5 * functional.cross_entropy(
        logits[:, -labels.POSES :], tops, ignore_index=NO_POSE, label_smoothing=_DOUBT
    )


def piece_loss(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    """The loss of the three things that the piece reader tells: presence, name and offset."""
    count, truth = len(batch["image"]), batch["label"]
    ways, has_way = batch["way"][:, :2].clone(), batch["way"][:, 2]
    mirrored, is_jogged = some(0.5, count), some(0.5, count)
    crops = recolored(either(mirrored, batch["image"].flip(2), batch["image"]))
    ways[:, 0] *= 1 - 2 * mirrored
    moved, moved_ways = jogged(crops, ways * PIECE_CROP / DIE_MARGIN)
    ways = either(is_jogged, moved_ways * DIE_MARGIN / PIECE_CROP, ways)
    read = model(worsened(either(is_jogged, moved, crops))).float()
    logits, is_named = read[:, : labels.TO_THE_TOP.start], truth != ANY_DIE
    unnamed = logits[~is_named].log_softmax(1)[:, _DICE].logsumexp(1)
    misses = (read[:, labels.TO_THE_TOP] - ways).abs().sum(1) * has_way
    named = _named(logits[is_named], truth[is_named])
    loss: Tensor = named - unnamed.sum() / count + _OFFSET_WEIGHT * misses.mean()
    return loss


def _named(logits: Tensor, truth: Tensor) -> Tensor:
    """The ring tells the deck, so a face must above all be told from those of its own."""
    among_own = functional.cross_entropy(logits - _foreign(logits.shape[1])[truth], truth)
    among_all = functional.cross_entropy(logits, truth, label_smoothing=_DOUBT)
    return _OWN_DECK * among_own + (1 - _OWN_DECK) * among_all


@cache
def _foreign(names: int) -> Tensor:
    """For each label, what rules out the other deck's faces."""
    box, kit = (torch.tensor(kinds.any(axis=0)) for kinds in labels.DIE_KINDS.values())
    is_foreign = box[:, None] & kit
    return functional.pad(30.0 * (is_foreign | is_foreign.T), (0, names - len(box)) * 2)
