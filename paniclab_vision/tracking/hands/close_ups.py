"""Ask the touch reader whether fingers have lain on the table from one frame to another."""

from collections.abc import Sequence

import numpy as np

from paniclab_vision.tracking.hands.arm import Arm, Shot, Trace
from paniclab_vision.tracking.hands.crops import CLOSE_UP, close_up_warp, hand_axes
from paniclab_vision.tracking.stabilise.stage import TILE, Stage
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length, median
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.imaging.pixels import Pixels
from paniclab_vision.vision.networks import Network

_LONGEST_SPAN = 0.42
"""In seconds."""
_FURTHEST, _MOVED = 0.45 * TILE, -6
"""Fingers that have come further have not lain still, and are given these log odds unasked."""
_SHOT = 2.6 * TILE
"""How far what is kept of a frame reaches round the fingers."""


async def read_close_ups(
    network: Network, arms: list[Arm], stage: Stage, picture: Picture, staged: Sequence[Array]
) -> None:
    """Note the answers on each arm's last trace. `staged` are the frame and the backdrop."""
    clips, asked = [], []
    for arm in arms:
        trace = arm.trail[-1]
        trace.shot = Shot(*stage.close_by(picture, arm.place, _SHOT))
        befores = {}
        for span, before in _earlier(arm):
            trace.lying[span] = _MOVED
            if before.shot and length(before.place - arm.place) < _FURTHEST:
                befores[span] = before.shot
        if befores:
            clips += _clips(arm, trace.shot, list(befores.values()), staged, picture.pyramid.pixels)
            asked += [(trace, span) for span in befores]
    if clips:
        for (trace, span), odds in zip(asked, await network(np.stack(clips)), strict=True):
            trace.lying[span] = odds


def _earlier(arm: Arm) -> list[tuple[int, Trace]]:
    """For each span, the latest frame that long ago. Older shots are let go."""
    now, found = arm.trail[-1].time, dict[int, Trace]()
    for trace in arm.trail:
        if now - trace.time > _LONGEST_SPAN:
            trace.shot = None
        else:
            found |= {at: trace for at, span in enumerate(labels.SPANS) if now - trace.time >= span}
    return list(found.items())


def _clips(
    arm: Arm, shot: Shot, befores: list[Shot], staged: Sequence[Array], pixels: Pixels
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
