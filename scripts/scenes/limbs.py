"""Draw moving arms, with their shadows and their blur, on a picture of the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from paniclab_vision.vision.arrays import Array, length
from scripts.scenes.camera import Camera
from scripts.scenes.gestures import Gesture
from scripts.scenes.paint import Color, shade

_FINGERS = ((-27, 74), (-9, 82), (9, 77), (26, 60))
"""From the forefinger on: how far each is from the hand's middle line, and how long."""
_KNUCKLES, _THUMB = 95, 62
_ROUNDNESS = ((1, 0.72), (0.78, 0.9), (0.45, 1))
"""Strokes within strokes: each one's share of the width, and its light."""

Bone = tuple[Array, Array, float, Color]
"""Its two ends, with their heights; its width and its colour."""


@dataclass(frozen=True)
class Lighting:
    slant: tuple[float, float] = (0.4, 0.3)
    """How far a shadow falls, for each millimetre of height."""
    shadow: tuple[float, float, float] = (0.7, 0.7, 0.7)
    """The light that is left in it."""
    softness: float = 14
    shutter: float = 1 / 60


def _bones(gesture: Gesture, time: float) -> Iterator[Bone]:
    player, grip = gesture.player, gesture.grip
    place, height = gesture.at(time)
    shoulder, elbow, way = gesture.joints(place)
    axes = np.array([way, player.side * np.array([-way[1], way[0]])]) * player.size
    forefinger = _KNUCKLES + _FINGERS[0][1] * gesture.steepness
    touch = {"point": (forefinger, _FINGERS[0][0]), "flat": (_KNUCKLES + 58, 0), "slap": (58, 0)}
    wrist, arch = place - touch[grip] @ axes, 45 if grip == "point" else 16

    def joint(along: float, across: float, up: float) -> Array:
        return np.append(wrist + (along, across) @ axes, height + up)

    path = [joint(0, 0, arch + 8), np.append(elbow, 110 + height / 2), np.append(shoulder, 220)]
    done = 0.0
    for start, end, widths in zip(path, path[1:], ((52, 80), (80, 95)), strict=False):
        for step in range(7):
            one, other = (start + (end - start) * (step + each) / 7 for each in (0, 1))
            is_bare = done < player.cuff
            done += float(length(other - one))
            cloth = player.stripes if player.stripes and step % 2 else player.sleeve
            width = float(np.interp(step, (0, 6), widths)) * player.size + 12 * (not is_bare)
            yield one, other, width, player.skin if is_bare else cloth
    yield path[2], np.append(1.5 * player.shoulder, 220), 130 * player.size, player.sleeve
    width = 17 * player.size
    yield joint(20, -20, arch), joint(20 + _THUMB * 0.8, -_THUMB, 10), 1.2 * width, player.hand
    for number, (across, long) in enumerate(_FINGERS):
        knuckle = joint(_KNUCKLES, across, arch)
        if grip != "point":
            end = joint(_KNUCKLES + long, across + (number - 1.4) * gesture.spread * long, 8)
        elif number:
            end = joint(_KNUCKLES + 16, across, arch - 10)
        else:
            end = joint(forefinger, across, 8)
        yield knuckle, end, width, player.hand
        yield joint(12, across * 0.5, arch + 5), knuckle, 1.6 * width, player.hand


def _stroke(image: Array, ends: Array, width: float, color: Color, kind: int = cv2.LINE_AA) -> None:
    one, other = (ends * 16).round().astype(int).tolist()
    cv2.line(image, one, other, color, max(round(width), 1), kind, 4)


def _draw_arm(image: Array, camera: Camera, light: Lighting, gesture: Gesture, time: float) -> None:
    if not camera.sees(camera.project(gesture.at(time)[0]), -150 * camera.focal / camera.distance):
        return
    bones = list(_bones(gesture, time))
    ends = np.array([bone[:2] for bone in bones])
    zoom = image.shape[1] / camera.size[0]
    seen = (camera.project(ends[..., :2], ends[..., 2]) + 0.5) * zoom - 0.5
    cast = (camera.project(ends[..., :2] + ends[..., 2:] * light.slant) + 0.5) * zoom - 0.5
    scale = zoom * camera.focal / camera.distance
    widths = [bone[2] * scale / max(1 - bone[0][2] / camera.distance, 0.3) for bone in bones]
    size, both = np.array(image.shape[1::-1]), np.concatenate([seen, cast]).reshape(-1, 2)
    low = np.maximum(both.min(axis=0) - 90 * scale, 0).astype(int)
    high = np.minimum(both.max(axis=0) + 90 * scale, size).astype(int)
    if (high - low < 4).any():
        return
    part = image[low[1] : high[1], low[0] : high[0]]

    small: Array = np.full((part.shape[0] // 2, part.shape[1] // 2, 3), 255, np.uint8)
    for line, bone in zip(cast - low, bones, strict=True):
        _stroke(small, line / 2, bone[2] * scale / 2, [255 * each for each in light.shadow], 8)
    small = cv2.blur(small, (int(light.softness * scale) | 1,) * 2)
    part[:] = cv2.multiply(part, cv2.resize(small, part.shape[1::-1]), scale=1 / 255)

    layer: Array = np.zeros((*part.shape[:2], 4), np.uint8)
    for share, gain in _ROUNDNESS:
        for line, width, bone in zip(seen - low, widths, bones, strict=True):
            _stroke(layer, line, width * share, [*shade(bone[3], gain), 255], 8)
    before, after = (gesture.at(time + each * light.shutter / 2)[0] for each in (-1, 1))
    smear = (camera.project(after) - camera.project(before)) * zoom
    layer = cv2.blur(_smeared(layer, smear), (2, 2))
    clear = cv2.cvtColor(255 - cv2.extractChannel(layer, 3), cv2.COLOR_GRAY2BGR)
    part[:] = cv2.add(cv2.multiply(part, clear, scale=1 / 255), layer[..., :3].copy())


def _smeared(layer: Array, smear: Array) -> Array:
    """Blurred along a line, by halves: each round doubles the copies."""
    while length(smear) > 3:
        smear = smear / 2
        x, y = np.round(smear / 2).astype(int).tolist()
        across, down = abs(x), abs(y)
        wide = cv2.copyMakeBorder(layer, down, down, across, across, cv2.BORDER_REPLICATE)
        one, other = (
            wide[down + sign * y :, across + sign * x :][: layer.shape[0], : layer.shape[1]]
            for sign in (-1, 1)
        )
        layer = cv2.addWeighted(one, 0.5, other, 0.5, 0)
    return layer


def with_arms(
    table: Array, camera: Camera, light: Lighting, gestures: Sequence[Gesture], time: float
) -> Array:
    """`table` may be smaller than the camera's picture. A later gesture lies on an earlier one."""
    image = table.copy()
    for gesture in gestures:
        _draw_arm(image, camera, light, gesture, time)
    return image
