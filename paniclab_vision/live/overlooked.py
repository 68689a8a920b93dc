"""A check on the following: a tile that stays covered, far from every arm, has a hand on it."""

import numpy as np

from paniclab_vision.live.aim import UNSEEN_ARM, Ring, hour_of
from paniclab_vision.live.arm import Arm
from paniclab_vision.live.landings import STAY, Stay
from paniclab_vision.live.masks import values_at
from paniclab_vision.live.observations import Landed
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

_ON_TILE = np.stack(np.meshgrid(*[np.arange(-4, 5, 2)] * 2), -1).reshape(-1, 2)
_LEAST_COVER, _CHANCE, _TIME_DOUBT = 0.2, 0.15, 0.1
_BESIDE, _ELBOW = 1.8 * TILE, 0.06
"""How far from its line an arm may cover a tile, and how much further at its middle."""
_ALONG = np.linspace(0, 1, 16)[:, None]
_WAYS = np.stack([f(np.linspace(0, 2 * np.pi, 72, endpoint=False)) for f in (np.cos, np.sin)], 1)
_STEPS = np.arange(0.5, 8, 0.5)[:, None] * TILE


class Overlooked:
    def __init__(self) -> None:
        self._since: dict[int, float] = {}

    def see(self, time: float, arms: list[Arm], ring: Ring, mask: Array) -> list[Stay]:
        is_covered = values_at(mask, ring.centers[:, None] + _ON_TILE).mean(axis=1) >= _LEAST_COVER
        for arm in arms:
            line = arm.pose.root + _ALONG * (arm.pose.tip - arm.pose.root)
            beside = _BESIDE + _ELBOW * arm.pose.reach * np.sin(np.pi * _ALONG.T)
            is_covered &= (length(ring.centers[:, None] - line) > beside).all(axis=1)
        places = {ring.tags[at]: ring.centers[at] for at in np.flatnonzero(is_covered)}
        self._since = {tag: self._since.get(tag, time) for tag in places}
        stays = []
        for tag, since in self._since.items():
            if time - since >= STAY:
                self._since[tag] = np.inf
                # Its arm lies where the mask goes on furthest.
                reaches = values_at(mask, places[tag] + _WAYS[:, None] * _STEPS).sum(axis=1)
                hour = hour_of(ring, places[tag], -_WAYS[reaches.argmax()])
                near = np.argsort(length(ring.centers - places[tag]))[:3]
                chances = {ring.tags[at]: _CHANCE for at in near}
                landed = Landed(since, hour, chances, _TIME_DOUBT, UNSEEN_ARM / 2)
                stays.append(Stay(landed, since))
        return stays
