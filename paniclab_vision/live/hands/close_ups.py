"""Ask the touch reader whether fingers have lain on the table from one frame to another."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from paniclab_vision.live.hands.arm import Arm
from paniclab_vision.live.hands.pose import Lying
from paniclab_vision.live.stabilise.stage import TILE
from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length, median
from paniclab_vision.vision.hand_crops import CLOSE_UP, close_up_warp, hand_axes
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.pixels import Pixels

_SPANS = (0.045, 0.16, 0.32)
"""In seconds, from the earlier frame. The shortest catches a slap, and the longest a drift."""
_LONGEST_SPAN = 0.42
_FURTHEST = 0.45 * TILE
"""Fingers that have come further have not lain still, and the reader is not asked."""
_MOVED = Lying(-6, -6)


@dataclass(frozen=True)
class Shot:
    time: float
    image: Array
    from_stage: Array


class CloseUps:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._shots: deque[Shot] = deque()

    async def read(self, shot: Shot, arms: list[Arm], staged: list[Array], pixels: Pixels) -> None:
        """Note the answers on each arm's last trace. `staged` are the frame and the backdrop."""
        while self._shots and shot.time - self._shots[0].time > _LONGEST_SPAN:
            self._shots.popleft()
        earlier = [
            old[-1]
            for span in _SPANS
            if (old := [each for each in self._shots if shot.time - each.time >= span])
        ]
        self._shots.append(shot)
        clips, asked = [], []
        for arm in arms:
            places = {trace.time: trace.place for trace in arm.trail}
            befores = [each for each in earlier if each.time in places]
            arm.trail[-1].since.update({each.time: _MOVED for each in befores})
            befores = [one for one in befores if length(places[one.time] - arm.place) < _FURTHEST]
            if befores:
                clips += _clips(arm, shot, befores, staged, pixels)
                asked += [(arm, each.time) for each in befores]
        if clips:
            answers = (await self._network(np.stack(clips))).tolist()
            for (arm, since), odds in zip(asked, answers, strict=True):
                arm.trail[-1].since[since] = Lying(odds[labels.DOWN], odds[labels.STILL])


def _clips(
    arm: Arm, shot: Shot, befores: list[Shot], staged: list[Array], pixels: Pixels
) -> list[Array]:
    warp = close_up_warp(arm.place, hand_axes(arm.pose.palm, arm.pose.forearm), TILE)

    def cut(image: Array, from_stage: Array) -> Array:
        return np.asarray(pixels.cut(image, (from_stage @ warp)[None, :2], CLOSE_UP)[0])

    now, context = cut(shot.image, shot.from_stage), [cut(each, np.eye(3)) for each in staged]
    clips = []
    for before in (cut(each.image, each.from_stage) for each in befores):
        gain = median(((now[::4, ::4, 1] + 1.0) / (before[::4, ::4, 1] + 1.0)).ravel())
        clips.append(np.concatenate([now, pixels.amplified(before, gain), *context], axis=2))
    return clips
