"""One training step of the landing reader."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.tracking.hands.signs import RECALLED, batched
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array

_LEAST_HINDSIGHT = 0.4
_LYING = slice(-2 * len(labels.SPANS), None)
_FIRST_MEASURE, _JITTER = 5, 0.06
_FIRST_FRAMES, _FIRST_WEIGHT, _YOUNG_WEIGHT = 0.25, 3.0, 0.3
"""A landing's first seconds decide a race. Frames with little hindsight only hold it open."""


def landing_loss(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    rng = np.random.default_rng(int(torch.randint(2**31, ())))
    data, count = {key: rows.numpy() for key, rows in batch.items()}, len(batch["frames"])
    cuts = sorted((_any_cut(rng, data, at) for at in range(count)), key=lambda cut: len(cut[0]))
    # Half are a few frames long, and would be mostly padding beside the rest.
    return _loss(model, cuts[: count // 2]) + _loss(model, cuts[count // 2 :])


def _loss(model: nn.Module, cuts: list[tuple[Array, Array, bool]]) -> Tensor:
    stories, truths, ends = zip(*cuts, strict=True)
    read = model(torch.from_numpy(batched(stories, ends))).float()
    wanted = np.zeros((*read.shape[:2], 4), np.float32)
    for rows, truth in zip(wanted, truths, strict=True):
        rows[-1 - len(truth) : -1] = truth
    landed, weights, ages, is_timed = torch.from_numpy(wanted).unbind(2)
    misses = functional.binary_cross_entropy_with_logits(
        read[..., labels.LANDED], landed, weights, reduction="sum"
    )
    doubts = read[..., labels.AGE_DOUBT].clamp(-3, 3)
    errors = (read[..., labels.AGE] - ages).abs() / doubts.exp() + doubts
    loss: Tensor = (misses + 0.3 * (errors * is_timed).sum()) / (20 * len(cuts))
    return loss


def _any_cut(rng: Generator, data: dict[str, Array], at: int) -> tuple[Array, Array, bool]:
    """What the reader would be shown at some moment; its truth; and whether the hand is gone."""
    count, has_ended = data["frames"][at].tolist()
    stop = count if rng.random() < 0.35 or count < 8 else int(rng.integers(4, count + 1))
    times, landed, ages = data["truth"][at, :stop].T
    start, has_ended = (
        int(np.searchsorted(times, times[-1] - RECALLED)),
        has_ended and stop == count,
    )
    waits = np.minimum(np.diff(times, prepend=times[0] - 1 / 30) * 30, 2)
    onsets = np.where(np.diff(landed, prepend=0) > 0, times, -np.inf)
    is_old = (times - np.maximum.accumulate(onsets) > _FIRST_FRAMES) & (landed > 0)
    is_young = (times[-1] - times < _LEAST_HINDSIGHT) & (not has_ended)
    weights = waits * np.where(is_old, 1 / _FIRST_WEIGHT, 1) * np.where(is_young, _YOUNG_WEIGHT, 1)
    truth = np.stack([landed, weights, np.nan_to_num(ages) / labels.AGE_UNIT, ages == ages], 1)
    return _varied(rng, data["signs"][at, start:stop]), truth[start:], bool(has_ended)


def _varied(rng: Generator, signs: Array) -> Array:
    """Real hands will leave the other networks less sure, and wrong in their own ways."""
    signs, shape = signs.astype(np.float32), (1, labels.SIGNS - _FIRST_MEASURE)
    measures, lying = signs[:, _FIRST_MEASURE:], signs[:, _LYING]
    slips = rng.normal(0, 2 * _JITTER, shape) + rng.normal(0, _JITTER, measures.shape)
    is_asked = lying != 0
    measures += slips * (measures != 0)
    lying += np.tile(rng.normal(0, (0.3, 0.2)), len(labels.SPANS)) * is_asked
    lying *= rng.uniform(0.7, 1.1)
    return signs
