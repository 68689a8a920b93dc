"""A check on the networks: a tile that stays covered, with no arm found, may have a hand on it."""

import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.live.aim import Ring
from paniclab_vision.live.landings import Stay
from paniclab_vision.live.masks import values_at
from paniclab_vision.live.seating import hour_of
from paniclab_vision.live.stage import TILE
from paniclab_vision.live.trail import STAY
from paniclab_vision.vision.arrays import Array, length

_ON_TILE = np.stack(np.meshgrid(*[np.arange(-4, 5, 2)] * 2), -1).reshape(-1, 2)
_LEAST_COVER, _CHANCE, _TIME_DOUBT, _HOUR_DOUBT = 0.3, 0.15, 0.1, 0.75
_WAYS = np.stack([f(np.linspace(0, 2 * np.pi, 72, endpoint=False)) for f in (np.cos, np.sin)], 1)
_STEPS = np.arange(0.5, 8, 0.5)[:, None] * TILE


class Overlooked:
    def __init__(self) -> None:
        self._since: dict[int, float] = {}

    def see(self, time: float, ring: Ring, mask: Array) -> list[Stay]:
        is_covered = values_at(mask, ring.centers[:, None] + _ON_TILE).mean(axis=1) >= _LEAST_COVER
        places = {ring.tags[at]: ring.centers[at] for at in np.flatnonzero(is_covered)}
        self._since = {tag: self._since.get(tag, time) for tag in places}
        stays = []
        for tag, since in self._since.items():
            if time - since >= STAY:
                self._since[tag] = np.inf
                # Its arm lies where the mask goes on furthest.
                reaches = values_at(mask, places[tag] + _WAYS[:, None] * _STEPS).sum(axis=1)
                hour = float(hour_of(ring, places[tag], -_WAYS[reaches.argmax()]))
                near = np.argsort(length(ring.centers - places[tag]))[:3]
                chances = {str(ring.tags[at]): _CHANCE for at in near}
                landed = Touch(since, hour, chances, _TIME_DOUBT, _HOUR_DOUBT)
                stays.append(Stay(landed, since))
        return stays
