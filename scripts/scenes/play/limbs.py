"""Draw players' arms and bodies, with their shadows and their blur, on a picture of the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from scripts.scenes.camera import Camera
from scripts.scenes.paint import Color, log_uniform, shade
from scripts.scenes.play.gestures import PILE, Gesture

_FINGERS = ((-27, 74), (-9, 82), (9, 77), (26, 60))
"""From the forefinger on: how far each is from the hand's middle line, and how long."""
_KNUCKLES, _THUMB = 95, 62
_ROUNDNESS = ((1, 1), (0.78, 0.36), (0.45, 0))
"""Strokes within strokes: each one's share of the width, and of the darkness of a limb's rim."""
_TIPS, _DIGITS, _PALM, _FOREARM, _BODY = range(5)
"""Parts that lie at about one height, and so share a shadow."""
_SKY = 0.7

Bone = tuple[Array, Array, float, Color, int]
"""Its two ends, with their heights; its width, its colour and its part."""


@dataclass(frozen=True)
class Lamp:
    slant: tuple[float, float]
    """How far a shadow falls, for each millimetre of height."""
    spread: float
    """How far it blurs, likewise."""
    depth: tuple[float, ...]
    """The share of each colour that it takes."""


@dataclass(frozen=True)
class Lighting:
    lamps: tuple[Lamp, ...] = (Lamp((0.4, 0.3), 0.12, (0.3,) * 3), Lamp((0, 0), _SKY, (0.3,) * 3))
    shutter: float = 1 / 60
    rim: float = 0.28
    """How much darker a limb is at its edge."""


LIGHTS = {"bulb": 0.28, "shade": 0.28, "two-lamps": 0.2, "overhead": 0.1, "sky": 0.07, "flat": 0.07}
"""Each kind of light, with its share of all rooms.

A bare bulb throws a hard shadow and a lamp shade a soft one. A lamp overhead hides the shadow under
the hand, an overcast sky only darkens what lies close below it, and flat light throws none at all.
"""


def any_light(rng: Generator) -> str:
    """One of `LIGHTS`."""
    return str(rng.choice(list(LIGHTS), p=list(LIGHTS.values())))


def any_lighting(rng: Generator, shutter: float, kind: str | None = None) -> Lighting:
    """The lamps of one of `LIGHTS`. The last is the light of the room."""
    kind, lamps = kind or any_light(rng), []
    count = {"two-lamps": 2, "sky": 0, "flat": 0}.get(kind, 1)
    direct = rng.uniform(0.15, 0.8) * bool(count)
    spreads = {"bulb": (0.03, 0.12), "shade": (0.12, 0.5)}.get(kind, (0.03, 0.5))
    for _ in range(count):
        slant = rng.uniform(0, 0.15) if kind == "overhead" else log_uniform(rng, 0.15, 1.2)
        x, y = (slant * rotation(rng.uniform(0, 7))[:, 0]).tolist()
        tint = np.exp(rng.normal(0, 0.07) * np.array([1, 0, -1]))
        lamps.append(Lamp((x, y), log_uniform(rng, *spreads), tuple(direct / count * tint)))
    room = rng.uniform(0, 0.05) if kind == "flat" else rng.uniform(0.1, 0.8) * (1 - direct)
    return Lighting((*lamps, Lamp((0, 0), _SKY, (room,) * 3)), shutter, rng.uniform(0.08, 0.45))


class _Skeleton:
    def __init__(self, gesture: Gesture, time: float) -> None:
        player = gesture.player
        place, self.height = gesture.at(time)
        shoulder, elbow, way = gesture.joints(place, time)
        self.shoulder = np.append(shoulder, player.height)
        self.elbow = np.append(elbow, (player.height + self.height) / 2)
        axes = np.array([way, player.side * np.array([-way[1], way[0]])]) * player.size
        is_pointing = gesture.grip == "point"
        self.forefinger = _KNUCKLES + _FINGERS[0][1] * gesture.steepness
        self.fingers: tuple[float, float] = (
            (self.forefinger, _FINGERS[0][0]) if is_pointing else (_KNUCKLES + 58, 0)
        )
        self.arch = gesture.knuckles
        wrist = place - ((58, 0) if gesture.grip == "slap" else self.fingers) @ axes
        self._frame: list[list[float]] = [wrist.tolist(), *axes.tolist()]

    def joint(self, along: float, across: float, up: float) -> Array:
        """From the wrist."""
        (x, y), (a, b), (c, d) = self._frame
        return np.array((x + along * a + across * c, y + along * b + across * d, self.height + up))


def landmarks(gesture: Gesture, time: float) -> Array:
    """The fingers, the palm, the forearm, the wrist and the shoulder, with their heights."""
    bones = _Skeleton(gesture, time)
    wrist = bones.joint(0, 0, bones.arch + 8)
    back = bones.elbow - wrist
    forearm = wrist + back / length(back[:2]) * 100 * gesture.player.size
    fingers, palm = bones.joint(*bones.fingers, 10), bones.joint(55, 0, bones.arch)
    return np.array([fingers, palm, forearm, wrist, bones.shoulder])


def bones_of(gesture: Gesture, time: float) -> Iterator[Bone]:
    """From the lowest in the picture to the topmost."""
    player, grip, bones = gesture.player, gesture.grip, _Skeleton(gesture, time)
    joint, arch, forefinger, top = bones.joint, bones.arch, bones.forefinger, bones.shoulder
    width, hand = player.finger * player.size, player.hand
    thumb = _THUMB * np.array([np.cos(gesture.thumb), -np.sin(gesture.thumb)]) * 1.2 + (20, -20)
    yield joint(20, -20, arch), joint(thumb[0], thumb[1], 0.6 * arch), 1.2 * width, hand, _DIGITS
    for number, (across, long) in enumerate(_FINGERS):
        knuckle = joint(_KNUCKLES, across, arch)
        if grip == "point" and number:
            yield knuckle, joint(_KNUCKLES + 16, across, 0.8 * arch), width, hand, _PALM
        else:
            splay = (number - 1.4) * gesture.spread * long * (grip != "point")
            end = joint(forefinger if grip == "point" else _KNUCKLES + long, across + splay, 7)
            middle = 0.4 * knuckle + 0.6 * end
            yield middle, end, 0.9 * width, hand, _TIPS
            yield knuckle, middle, width, hand, _DIGITS
        yield joint(12, across * 0.5, arch + 5), knuckle, 28 * player.size, hand, _PALM
    path, done = [joint(0, 0, arch + 8), bones.elbow, top], 0.0
    for start, end, widths, part, steps in (
        (path[0], path[1], (52, 80), _FOREARM, 6),
        (path[1], path[2], (80, 95), _BODY, 3),
    ):
        for step in range(steps):
            one, other = (start + (end - start) * (step + each) / steps for each in (0, 1))
            is_bare = done < player.cuff
            done += float(length(other - one))
            cloth = player.stripes if player.stripes and step % 2 else player.sleeve
            width = float(np.interp(step, (0, steps - 1), widths)) * player.size
            yield one, other, width + 12 * (not is_bare), player.skin if is_bare else cloth, part
    yield top, np.append(1.3 * player.shoulder, 60), 150 * player.size, player.sleeve, _BODY
    if player.hair:
        chest = np.append(player.across, 0)
        yield top, top + chest, 170 * player.size, player.sleeve, _BODY
        head = top + chest / 2 + np.append(-0.06 * player.shoulder, 170 * player.size)
        yield head, head * (1.04, 1.04, 1), 160 * player.size, player.hair, _BODY


def _stroke(image: Array, ends: list[list[int]], width: float, color: Color, kind: int) -> None:
    cv2.line(image, ends[0], ends[1], color, min(max(round(width), 1), 2000), kind, 4)


def _fixed(points: Array) -> list[list[list[int]]]:
    """In sixteenths of a pixel."""
    fixed: list[list[list[int]]] = (np.clip(points, -1e4, 1e4) * 16).round().astype(int).tolist()
    return fixed


def _shadow(
    size: Array, lines: Array, widths: Array, parts: Array, blurs: Array, coarse: int
) -> Array:
    """How much of a lamp each pixel loses, from 0 to 255. The higher a part, the softer."""
    labels: Array = np.zeros(size[::-1] // coarse + 1, np.uint8)
    ends = _fixed((lines + 0.5) / coarse - 0.5)
    for at in np.argsort(-parts).tolist():
        _stroke(labels, ends[at], widths[at] / coarse, [int(parts[at]) + 1], cv2.LINE_8)
    shadow: Array = np.zeros_like(labels)
    for part in set(parts.tolist()):
        box = (int(2.4 * blurs[parts == part].mean() / coarse) | 1,) * 2
        mask = cv2.inRange(labels, np.array(part + 1), np.array(part + 1))
        shadow = cv2.add(shadow, cv2.blur(cv2.blur(mask, box), box))
    return shadow


def draw_arm(
    image: Array,
    camera: Camera,
    light: Lighting,
    gesture: Gesture,
    time: float,
    *,
    is_seen: bool = True,
    alpha: Array | None = None,
) -> None:
    """An arm that is not seen still throws its shadow. `alpha` is given what the arm covers."""
    bones = list(bones_of(gesture, time))
    ends, parts = np.array([bone[:2] for bone in bones]), np.array([bone[4] for bone in bones])
    zoom, size = image.shape[1] / camera.size[0], np.array(image.shape[1::-1])

    def pixels(points: Array, heights: Array | float = 0) -> Array:
        return np.asarray((camera.project(points, heights) + 0.5) * zoom - 0.5)

    seen, heights = pixels(ends[..., :2], ends[..., 2]), ends[..., 2].mean(axis=1)
    scale = zoom * camera.focal / camera.distance
    thick = scale * np.array([bone[2] for bone in bones])
    widths = thick * camera.nearness(ends[:, 0, :2], ends[:, 0, 2])
    casts = [pixels(ends[..., :2] + ends[..., 2:] * lamp.slant) for lamp in light.lamps]
    every = np.concatenate([seen, *casts]).reshape(-1, 2)
    low = np.maximum(every.min(axis=0) - 130 * scale, 0).astype(int)
    high = np.minimum(every.max(axis=0) + 130 * scale, size).astype(int)
    if (high - low < 4).any():
        return
    part, coarse = image[low[1] : high[1], low[0] : high[0]], max(round(3 * scale), 2)

    left: Array | None = None
    for lamp, cast in zip(light.lamps, casts, strict=True):
        blurs = scale * (1 + lamp.spread * heights)
        shadow = _shadow(high - low, cast - low, thick, parts, blurs, coarse)
        lost = cv2.merge([cv2.convertScaleAbs(shadow, alpha=depth) for depth in lamp.depth])
        left = cv2.bitwise_not(lost) if left is None else cv2.subtract(left, lost)
    if left is not None:
        left = cv2.resize(left, None, fx=coarse, fy=coarse)[: part.shape[0], : part.shape[1]]
        part[:] = cv2.multiply(part, left, scale=1 / 255)
    margins = widths[:, None] / 2
    shown = ((seen.max(axis=1) + margins > 0) & (seen.min(axis=1) - margins < size)).all(axis=1)
    if not (is_seen and shown.any()):
        return

    low = np.maximum((seen.min(axis=1) - margins)[shown].min(axis=0) - 30 * scale, 0).astype(int)
    high = np.minimum((seen.max(axis=1) + margins)[shown].max(axis=0) + 30 * scale, size)
    box = np.s_[low[1] : int(high[1]) + 1, low[0] : int(high[0]) + 1]
    part = image[box]
    layer: Array = np.zeros((*part.shape[:2], 4), np.uint8)
    lines = _fixed(seen - low)
    for share, rim in _ROUNDNESS:
        for at in np.flatnonzero(shown):
            color = [*shade(bones[at][3], 1 - rim * light.rim), 255]
            kind = cv2.LINE_AA if share == 1 and parts[at] < _BODY else cv2.LINE_8
            _stroke(layer, lines[at], widths[at] * share - (kind == cv2.LINE_AA), color, kind)
    before, after = (pixels(*gesture.at(time + each * light.shutter / 2)) for each in (-1, 1))
    layer = _smeared(layer, after - before)
    if alpha is not None:
        alpha[box] = layer[..., 3]
    clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(layer, 3)), cv2.COLOR_GRAY2BGR)
    part[:] = cv2.add(
        cv2.multiply(part, clear, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR)
    )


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
    """`table` may be smaller than the camera's picture. A later gesture lies on an earlier one,
    unless that is well above it."""
    image = table.copy()
    for gesture in sorted(gestures, key=lambda each: each.at(time)[1] > PILE):
        draw_arm(image, camera, light, gesture, time)
    return image
