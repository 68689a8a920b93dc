"""Share out the pixels of arms that touch. Each hand is first found again by its likeness."""

from dataclasses import dataclass, field

import numpy as np

from paniclab_vision.live.arm import Arm
from paniclab_vision.live.likeness import LENGTH, Found
from paniclab_vision.live.masks import grown, points_of, values_at
from paniclab_vision.live.pose import HAND, sideways, unit
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

_TURNS = np.radians(np.arange(-60, 61, 3))
_LANES = np.array([-0.35, 0, 0.35]) * TILE
_HALF_WIDTH, _LONGEST_GAP = 0.8 * TILE, 3.5 * TILE
_LEFT = 0.07
_BARE, _TAKEN = -1.0, 0.45
"""What a pixel is worth to a hand, beside 1 for one that no other arm explains."""


def _alike(colors: Array, others: Array, darkest: float = 0.88) -> Array:
    """Whether each of some colours is the other one, in light down to `darkest` of what it had."""
    light = (colors * others).sum(axis=0) / ((others * others).sum(axis=0) + 1)
    errors = np.abs(colors - np.clip(light, darkest, 1.12) * others).max(axis=0)
    return np.asarray(errors < 7 + 0.04 * others.max(axis=0))


@dataclass
class Parting:
    """One frame's arms."""

    time: float
    mask: Array
    faint: Array
    """The mask, with what may be a shadow or a sleeve of the table's colour."""
    colors: Array
    on_ring: Array
    found: dict[Arm, Found] = field(default_factory=dict)

    def chart(self, points: Array) -> Array:
        height, width = self.mask.shape
        x, y = (points + 0.5).astype(np.intp).T
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        chart = np.zeros_like(self.mask)
        chart[y[inside], x[inside]] = True
        return chart

    def _hand(self, arm: Arm, reach: float) -> tuple[float, float]:
        """The shares of its hand's last pixels that look as they did, and that it has left."""
        gaps = length(points_of(arm.body, self.mask.shape[1]) - arm.pose.tip)
        hand = arm.body[gaps < gaps.min() + reach]
        now, before = (each.reshape(3, -1).take(hand, 1) for each in (self.colors, arm.colors))
        is_alike = _alike(now, before)
        return float(is_alike.mean()), float((~is_alike & ~self.mask.take(hand)).mean())

    def _goes_on(self, arm: Arm) -> bool:
        """Whether the way ahead has filled: a forearm now lies where its hand was, and looks it."""
        ahead = arm.pose.tip + np.arange(0.4, 1.4, 0.2)[:, None] * TILE * arm.pose.way
        return bool(values_at(self.mask, ahead).all())

    def lies_as_before(self, arm: Arm, reach: float = LENGTH) -> bool:
        if not arm.trail:
            return False
        if length(arm.step(self.time)) > TILE and self._goes_on(arm):
            return False
        alike, left = self._hand(arm, reach)
        return left < _LEFT and alike > (0.8 if arm.is_resting else 0.9)

    def find_hands(self, arms: list[Arm]) -> None:
        """The slowest first: what it explains is worth less to the others."""
        worth = np.where(self.mask, np.float32(1), np.float32(_BARE))
        moving = [arm for arm in arms if arm.trail and not self.lies_as_before(arm)]
        for arm in arms:
            if arm.trail and arm not in moving:
                arm.is_resting = True
                worth.ravel()[arm.body[self.mask.take(arm.body)]] = _TAKEN
        for arm in sorted(moving, key=lambda arm: arm.stride(self.time)):
            was_resting, arm.is_resting = arm.is_resting, False
            last, step, slack = arm.pose.tip, arm.step(self.time), arm.slack(self.time)
            if not arm.likeness:
                continue
            if found := arm.likeness.find(arm.root, last, step, slack, worth, self.colors):
                self.found[arm] = found
                # Another hand on top of it spoils its likeness, but does not move it.
                is_covered = was_resting and self._hand(arm, LENGTH)[1] < _LEFT
                near = (0.3 if found.shown > 0.75 else 1.5) if is_covered else 0.1
                arm.is_resting = bool(length(found.tip - last) < near * TILE)
                worth[self.chart(found.points) & self.mask] = _TAKEN

    def accounted_for(self, arm: Arm, places: Array) -> Array:
        """Which pixels a resting arm explains, allowing for its trembling and for shadows on it."""
        body = np.zeros_like(self.mask)
        body.ravel()[arm.body] = True
        explained = grown(body).take(places)
        near, width = places[explained], body.shape[1]
        now, before = self.colors.reshape(3, -1)[:, near], arm.colors.reshape(3, -1)
        fits = ~body.take(near) | _alike(now, before[:, near], 0.65)
        for step in (-1, 1, -width, width):
            rest = np.flatnonzero(~fits)
            beside = before.take(near[rest] + step, axis=1, mode="clip")
            fits[rest] = _alike(now[:, rest], beside, 0.65)
        explained[explained] = fits
        return np.asarray(explained)

    def misfits(self, arm: Arm, points: Array) -> Array:
        """How badly each point fits an arm: by its line, and by how far it reaches."""
        found = self.found.get(arm)
        if arm.is_resting or found:
            tip = found.tip if found else arm.pose.tip
            reach, way = float(length(tip - arm.root)), unit(tip - arm.root)
            # A hand that has only just come in may have shown no more than its fingertips.
            stride = 0.5 * TILE if arm.has_shown_hand else max(arm.slack(self.time), 0.5 * TILE)
            way = self._line(arm, way, reach - HAND, 0.3) if reach > 2 * HAND else way
        else:
            reach, stride = arm.pose.reach if arm.trail else 0, arm.stride(self.time)
            before = unit(arm.pose.tip - arm.root) if reach > TILE else arm.inward
            way = self._line(arm, before, reach + min(stride, 2 * TILE) / 2, 1)
        offsets = points - arm.root
        along, across = offsets @ way, offsets @ sideways(way)
        past, behind = np.maximum(along - reach, 0) / stride, np.minimum(along + TILE, 0) / TILE
        misfits = (across / _HALF_WIDTH) ** 2 + past**2 * (1 + past**2) + behind**2
        if found and not arm.is_resting:
            hand = self.chart(found.points)
            is_beyond_wrist = along > reach - HAND
            misfits = np.minimum(
                misfits + is_beyond_wrist, 0.3 + length(points - found.tip) ** 2 / 20
            )
            misfits = np.where(values_at(grown(hand, 2), points), np.minimum(misfits, 0.5), misfits)
            misfits[values_at(hand, points)] = -0.5
        return np.asarray(misfits)

    def miss_ahead(self, arm: Arm, points: Array) -> float:
        """How far some points lie off the line on which an arm goes on; 1 is too far."""
        if not arm.trail or arm.pose.reach < TILE:
            return np.inf
        if arm.pose.shown > 0.6 and not arm.pose.hidden and arm.is_resting and arm.travel > TILE:
            return np.inf
        tip = self.found[arm].tip if arm in self.found else arm.pose.tip
        offset, reach = points.mean(axis=0) - arm.root, float(length(tip - arm.root))
        line = arm.root + np.linspace(0, 1, 24)[:, None] * offset
        gap = float(length(points - tip).min())
        if (
            gap > _LONGEST_GAP
            or length(offset) < reach
            or values_at(self.faint, line).mean() < 0.85
        ):
            return np.inf
        aside = abs(float(offset @ sideways(unit(tip - arm.root))))
        return aside / (TILE + 0.25 * (float(length(offset)) - reach))

    def _line(self, arm: Arm, before: Array, reach: float, freedom: float) -> Array:
        """The way from its root along which the mask goes on furthest, up to `reach`."""
        turns = _TURNS * freedom
        angles = np.arctan2(before[1], before[0]) + turns
        ways = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        steps = np.linspace(0, max(reach, TILE), 16)
        lanes = (ways[:, ::-1] * (-1, 1))[:, None] * _LANES[:, None]
        points = arm.root + lanes[:, :, None] + (ways[:, None] * steps[:, None])[:, None]
        scores = values_at(self.mask, points).mean(axis=(1, 2)) - 0.12 * np.abs(turns)
        best = (scores > scores.max() - 0.03) & (np.abs(turns - turns[scores.argmax()]) < 0.25)
        return unit(ways[best].mean(axis=0))
