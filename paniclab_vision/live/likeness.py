"""A hand as it looked while it was clear of the others, to find it again among them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paniclab_vision.live.masks import grown, points_of
from paniclab_vision.live.pose import Pose
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length, rotation

LENGTH = 3.6 * TILE
"""The hand and its wrist."""
_SAMPLES = 70
_NEXT_TO = np.stack(np.meshgrid(*[np.arange(-1, 2)] * 2), -1).reshape(-1, 2)
_ALONG_ARM = np.linspace(0.1, 0.9, 8)[:, None]


@dataclass(frozen=True)
class Found:
    tip: Array
    points: Array
    """Where the hand's pixels would be, seen or not."""
    shown: float
    """The share of its outline that lies on bare table, and so holds it in place."""


def _some(values: Array) -> Array:
    return values[:: len(values) // _SAMPLES + 1]


def _places(shape: tuple[int, ...], tips: Array, offsets: Array) -> Array:
    x, y = (
        np.minimum(np.maximum(tips[:, axis, None] + offsets[:, axis], 0), count - 1)
        for axis, count in enumerate(shape[::-1])
    )
    return np.asarray(y * shape[1] + x)


@dataclass(frozen=True)
class Likeness:
    pose: Pose
    body: Array
    colors: Array
    """The whole stage's."""

    @cached_property
    def _parts(self) -> tuple[Array, Array]:
        """The places of the hand, and of the table just round it."""
        shape = self.colors.shape[1:]
        mask = np.zeros(shape, bool)
        mask.ravel()[self.body] = True
        near = grown(mask)
        rim = np.flatnonzero(grown(near) & ~near)
        hand, outline = (
            each[length(points_of(each, shape[1]) - self.pose.tip) < LENGTH]
            for each in (self.body, rim)
        )
        return hand, outline

    def find(
        self, root: Array, last: Array, step: Array, slack: float, worth: Array, colors: Array
    ) -> Found | None:
        """Look within `slack` of the way from its `last` tip to a `step` further.

        `worth` says of each pixel how well it suits a hand: below 0 on bare table.
        """
        hand, outline = self._parts
        if len(hand) < 8 or len(outline) < 8:
            return None
        width, pose = worth.shape[1], self.pose
        # A long arm swings about its shoulder, and turns the hand with it.
        (x, y), (u, v) = pose.tip - pose.root, last + step / 2 - root
        turn = np.arctan2(x * v - y * u, x * u + y * v) * min(pose.reach / (6 * TILE), 1) ** 2
        inside, round_it = (
            ((points_of(each, width) - pose.tip) @ rotation(0.8 * turn).T).round().astype(np.int32)
            for each in (hand, outline)
        )
        is_bare, looks = (worth < 0).ravel(), self.colors.reshape(3, -1)[:, _some(hand)]

        def scores(tips: Array) -> Array:
            fill = worth.take(_places(worth.shape, tips, _some(inside))).mean(axis=1)
            shown = is_bare.take(_places(worth.shape, tips, _some(round_it))).mean(axis=1)
            stray = length(tips - last - 0.7 * step) / (slack + 0.5 * float(length(step)))
            return np.asarray(fill + shown - 0.12 * stray**2)

        def likeness(tips: Array) -> Array:
            seen = colors.reshape(3, -1)[:, _places(worth.shape, tips, _some(inside))]
            errors = np.abs(seen - looks[:, None]).sum(axis=0) / (0.2 * looks.sum(axis=0) + 25)
            arm = (root + _ALONG_ARM * (tips[:, None] - root)).astype(np.int32).reshape(-1, 2)
            is_cut = is_bare.take(_places(worth.shape, arm, np.zeros((1, 2), np.int32))).reshape(
                len(tips), -1
            )
            return np.asarray(-0.7 * np.minimum(errors, 1).mean(axis=1) - 0.2 * is_cut.mean(axis=1))

        ends = np.array([last, last + 1.3 * step])
        low, high = ends.min(axis=0) - slack, ends.max(axis=0) + slack
        pitch = max(int(np.sqrt(np.prod(high - low) / 400)) + 1, 2)
        grid = np.stack(np.meshgrid(*map(np.arange, low, high, (pitch, pitch))), -1)
        tips = np.vstack([grid.reshape(-1, 2), last]).round().astype(np.int32)
        tips = tips[np.argsort(-scores(tips))[:16]]
        for reach in (*range(pitch // 2, 1, -1), 1, 1):
            best = tips[np.argsort(-scores(tips) - likeness(tips))[:2]]
            tips = (best[:, None] + reach * _NEXT_TO).reshape(-1, 2)
        tip = tips[(scores(tips) + likeness(tips)).argmax()]
        if is_bare.take(_places(worth.shape, tip[None], inside)).mean() > 0.45:
            return None
        shown = is_bare.take(_places(worth.shape, tip[None], round_it)).mean()
        return Found(tip.astype(float), tip + inside, float(shown))
