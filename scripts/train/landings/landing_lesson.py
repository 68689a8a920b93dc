"""Train the landing reader on tracks, cut off wherever the product might ask about them."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.touches.features import EVIDENCE, EVIDENCE_UNIT, STEP
from paniclab_vision.vision.imaging.arrays import Array
from scripts.train.half import halve
from scripts.train.landings.sequences import Example
from scripts.train.muon import Optimizer

_BATCH = 48
_BATCHES_SORTED = 8  # So many are drawn together and sorted by length, to save padding.
_RATE = 3e-3
_FILMED_SHARE = 0.2  # More, and the few filmed tracks would be learnt by heart.
_LONGEST_AGE_SECONDS = 0.5
_FIRST_MEASURE = 5  # The features before this one are flags.
_JITTER = 0.05
# The weights depend on no label, or the chances would not be true ones.
_STOPPING_WEIGHT = 3.0  # The frames just after a hand stops decide a race.
_YOUNG_WEIGHT = 0.3  # Frames with little hindsight only hold a race open.


class LandingReader(nn.Module):
    """From a track's features by frame: each frame is judged by what came before it and after."""

    def __init__(self, width: int = 40) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(outputs.FEATURES, 64), nn.ReLU(), nn.Linear(64, 48), nn.Tanh()
        )
        self.memory = nn.LSTM(48, width, batch_first=True, bidirectional=True)
        self.head = nn.Sequential(
            nn.Linear(2 * width + 48, 48), nn.ReLU(), nn.Linear(48, outputs.AGE_SIGMA + 1)
        )

    def forward(self, levels: Tensor) -> Tensor:
        frames = self.body((levels.float() - outputs.FEATURE_ZERO) / outputs.FEATURE_STEPS)
        read: Tensor = self.head(torch.cat([self.memory(frames)[0], frames], 2))
        return read


class Committee(nn.Module):
    """The mean of readers that were trained apart. They seldom share a sure mistake."""

    def __init__(self, readers: Sequence[LandingReader]) -> None:
        super().__init__()
        self.readers = nn.ModuleList(readers)

    def forward(self, levels: Tensor) -> Tensor:
        return torch.stack([reader(levels) for reader in self.readers]).mean(0)


class Cuts:
    """All examples end to end, from which batches are cut."""

    def __init__(self, filmed: Sequence[Example], sketched: Sequence[Example]) -> None:
        examples = [*filmed, *sketched]
        self._sizes = np.array([len(one.times) for one in examples])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._has_ended = np.array([one.has_ended for one in examples])
        self._features = np.concatenate([one.features for one in examples])
        self._times = np.concatenate([one.times + 100 * at for at, one in enumerate(examples)])
        ages = np.concatenate([one.ages for one in examples])
        self._is_down = ~np.isnan(ages)
        self._ages = (
            np.minimum(np.nan_to_num(ages), _LONGEST_AGE_SECONDS) / outputs.AGE_UNIT_SECONDS
        )
        frames, is_first = np.arange(len(ages)), np.zeros(len(ages), bool)
        is_first[self._starts] = True
        is_onset = self._is_down & (is_first | ~np.roll(self._is_down, 1))
        since = frames - np.maximum.accumulate(frames * is_onset)
        self._is_timed = self._is_down & (since < outputs.TIMED_FRAMES)
        is_moving = (self._features[:, STEP] > 1) | is_first
        rested = self._times - self._times[np.maximum.accumulate(frames * is_moving)]
        waits = np.minimum(np.diff(self._times, prepend=0) * 30, 2)
        self._weights = waits * np.where(rested < 0.25, 1, 1 / _STOPPING_WEIGHT)
        shares = np.sqrt(self._sizes + 15)  # False tracks are short, and must not be rare.
        shares[: len(filmed)] *= _FILMED_SHARE / shares[: len(filmed)].sum()
        shares[len(filmed) :] *= (1 - _FILMED_SHARE) / shares[len(filmed) :].sum()
        self._bounds = np.cumsum(shares / shares.sum())[:-1]

    def batches(self, rng: Generator) -> Iterator[tuple[Tensor, Tensor]]:
        """Without end: what the reader is shown, and each frame's truths and weights."""
        while True:
            chosen = np.searchsorted(self._bounds, rng.random(_BATCH * _BATCHES_SORTED))
            sizes = self._sizes[chosen]
            kept = np.minimum((rng.uniform(0.15, 1.2, len(sizes)) * sizes).astype(int) + 2, sizes)
            lasts = self._starts[chosen] + kept - 1
            firsts = np.searchsorted(self._times, self._times[lasts] - outputs.RECALLED_SECONDS)
            has_ended = self._has_ended[chosen] & (kept == sizes)
            for group in rng.permutation(np.argsort(lasts - firsts).reshape(-1, _BATCH)):
                yield self._batch(rng, firsts[group], lasts[group], has_ended[group])

    def _batch(
        self, rng: Generator, firsts: Array, lasts: Array, has_ended: Array
    ) -> tuple[Tensor, Tensor]:
        frames = lasts[:, None] + np.arange(-(lasts - firsts).max(), 2)
        is_real = (frames >= firsts[:, None]) & (frames <= lasts[:, None])
        frames = np.where(is_real, frames, 0)
        features = _varied(rng, self._features[frames].astype(np.float32)) * is_real[..., None]
        features[:, -1, outputs.HAS_ENDED] = 2 * has_ended - 1
        hindsight = self._times[lasts, None] - self._times[frames]
        is_young = (hindsight < SETTINGS.touch.stop_seconds) & ~has_ended[:, None]
        weights = self._weights[frames] * np.where(is_young, _YOUNG_WEIGHT, 1) * is_real
        is_timed = self._is_timed[frames] & is_real
        wanted = np.stack([self._is_down[frames], weights, self._ages[frames], is_timed])
        levels = np.clip(features * outputs.FEATURE_STEPS + outputs.FEATURE_ZERO, 0, 255)
        return torch.from_numpy(levels), torch.from_numpy(wanted.astype(np.float32))


def _varied(rng: Generator, features: Array) -> Array:
    """Real hands will leave the other networks less sure, and wrong in their own ways."""
    count, measures = len(features), features[..., _FIRST_MEASURE:]
    evidence = features[..., EVIDENCE]
    is_asked = evidence != 0
    slips = 2 * rng.standard_normal((count, 1, measures.shape[2]), np.float32)
    slips = slips + rng.standard_normal(measures.shape[1:], np.float32)
    measures += _JITTER * slips * (measures != 0)
    down, still = (rng.standard_t(4, (count, 2)) * (0.8, 0.5)).T / EVIDENCE_UNIT
    evidence += np.stack([down, still, still], axis=1)[:, None] * is_asked
    evidence *= rng.uniform(0.7, 1.1, (count, 1, 1))
    return features


def train(model: LandingReader, cuts: Cuts, steps: int, seed: int = 0) -> float:
    """Take so many steps, and return the mean loss of the last tenth."""
    optimizer, losses = Optimizer(model), []
    for step, (levels, wanted) in enumerate(
        islice(cuts.batches(np.random.default_rng(seed)), steps)
    ):
        read, (is_down, weights, ages, is_timed) = model(levels), wanted
        misses = functional.binary_cross_entropy_with_logits(
            read[..., outputs.LANDED], is_down, weights, reduction="sum"
        )
        sigmas = read[..., outputs.AGE_SIGMA].clamp(-3, 3)
        errors = (read[..., outputs.AGE] - ages).abs() / sigmas.exp() + sigmas
        model.zero_grad()
        torch.autograd.backward((misses + 0.3 * (errors * is_timed).sum()) / (10 * _BATCH))
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step(_RATE * min((step + 1) / 50, 1, 1.3 * (1 - step / steps)))
        losses.append(misses.item() / weights.sum().item())
    return float(np.mean(losses[-max(steps // 10, 1) :]))


def export(model: Committee, path: Path) -> None:
    """Write it as the product loads it."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model,
            (torch.zeros(1, 20, outputs.FEATURES, dtype=torch.uint8),),
            path,
            input_names=["bgr"],
            output_names=["output"],
            dynamic_axes={"bgr": {0: "batch", 1: "frames"}},
            opset_version=17,
            dynamo=False,
        )
    halve(path)
