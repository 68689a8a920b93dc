"""Arms of every build, grip and dress, without their colours. Lengths are in millimetres.

The networks learn from these. The generated races that measure it draw theirs in `limbs.py`.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from scripts.scenes.paint import clouds, log_uniform, pick, to_bytes

SIZE, PIXELS_PER_MM = (256, 128), 0.25
_FINE = 2 * PIXELS_PER_MM
_WRIST = np.array([790.0, 230.0])
_FINGERS = np.array([(-27, 75), (-9, 82), (9, 77), (26, 61)])
"""From the forefinger on: how far each is from the hand's middle line, and how long."""
_GRIPS = {"point": 0.38, "flat": 0.4, "cupped": 0.1, "two": 0.05, "fist": 0.07}
_HAND, _SLEEVE, _TRIM = np.eye(3)

Stroke = tuple[Array, Array, float, float, Array]
"""Its two ends, its widths there, and its share of each of the three colours."""


@dataclass(frozen=True)
class ArmShape:
    """It reaches from the left, with its thumb upward."""

    layers: Array
    """How much of the hand's, the sleeve's and a third colour each pixel shows, and its alpha."""
    marks: Array
    """In pixels: where the fingers touch, the palm, the forearm, the wrist and the shoulder."""


def _hand(rng: Generator) -> tuple[list[Stroke], Array]:
    """Along x from the wrist, and the place that it means."""
    grip = rng.choice(list(_GRIPS), p=list(_GRIPS.values()))
    stretched = {"point": 1, "two": 2, "fist": 0}.get(grip, 4)
    knuckles, broad = rng.uniform(84, 104), rng.uniform(0.85, 1.15)
    width, spread = rng.uniform(14, 20), rng.uniform(-0.03, 0.27)
    shown = rng.uniform(*{"flat": (0.9, 1.1), "cupped": (0.5, 0.9)}.get(grip, (0.6, 1.15)))
    curled, arch = rng.uniform(5, 35), rng.uniform(0, 12)
    strokes, touches = list[Stroke](), []
    for number, (across, long) in enumerate(_FINGERS):
        knuckle = np.array([knuckles - arch * ((number - 0.8) / 2.2) ** 2, across * broad])
        way = rotation((number - 1.4) * spread * (stretched > 1) + rng.normal(0, 0.07))[:, 0]
        reach = long * shown * rng.uniform(0.94, 1.06) if number < stretched else curled
        strokes.append((knuckle, knuckle + way * reach, width, width * rng.uniform(0.8, 1), _HAND))
        if number < stretched or not stretched:
            touches.append(knuckle + way * reach * {1: 1, 2: 0.92}.get(stretched, 0.79))
    ball = np.array([rng.uniform(15, 30), -20 * broad])
    out = rng.uniform(0.15, 0.8) if rng.random() < 0.75 else rng.uniform(0, 1.25)
    joint = ball + rotation(-out - rng.uniform(0, 0.3))[:, 0] * rng.uniform(30, 45)
    thumb = joint + rotation(-out + rng.uniform(-0.2, 0.5))[:, 0] * rng.uniform(20, 50)
    strokes += [(ball, joint, width * rng.uniform(1.2, 1.9), 1.2 * width, _HAND)]
    strokes += [(joint, thumb, 1.2 * width, width, _HAND)]
    back = [(np.array([10, one[1] / 2]), one, 30, 1.5 * width, _HAND) for one, *_ in strokes[:4]]
    return strokes + back, np.mean(touches, axis=0)


def _arm(rng: Generator, elbow: Array, shoulder: Array) -> list[Stroke]:
    joints = np.array([(0, 0), elbow, shoulder, shoulder + np.array([-700, rng.normal(0, 120)])])
    along = np.append(0, np.cumsum(length(np.diff(joints, axis=0))))
    widths = np.array([rng.uniform(44, 60), rng.uniform(70, 100), rng.uniform(90, 130), 170])
    cuff = rng.uniform(-10, 110) if rng.random() < 0.6 else rng.uniform(150, 500)
    loose, creased = log_uniform(rng, 5, 45), rng.uniform(0, 6) * (rng.random() < 0.5)
    # The third colour is for a band or stripes, or for the bare arm behind a glove.
    trim = pick(rng, ["none"] * 5 + ["stripes", "stripes", "band", "glove"])
    pitch, band = rng.uniform(15, 70), rng.uniform(0, cuff + 20)
    strokes, stops = list[Stroke](), np.arange(0, along[-1], 14.0)
    places = np.stack([np.interp(stops, along, each) for each in joints.T], axis=1)
    for at, one, other in zip(stops, places, places[1:], strict=False):
        width, color = float(np.interp(at, along, widths)), _TRIM if trim == "glove" else _HAND
        if at >= cuff:
            width, color = width + loose + rng.normal(0, creased), _SLEEVE
            color = _TRIM if trim == "stripes" and at // pitch % 2 else color
        color = _TRIM if trim == "band" and abs(at - band) < 12 else color
        strokes.append((one, other, width, width, color))
    if rng.random() < 0.3:
        chest = shoulder - (rng.uniform(60, 150), 0)
        strokes.append((chest, chest - (40, 330), 200, 220, pick(rng, [_SLEEVE, _TRIM])))
    return strokes


def _draw(image: Array, stroke: Stroke, *, is_round: bool) -> None:
    one, other = 16 * _FINE * (_WRIST + stroke[:2])
    widths, color = 16 * _FINE * np.array(stroke[2:4]), [*(255 * stroke[4]), 255]
    x, y = (other - one) / (2 * length(other - one) + 1e-6)
    first, last = (np.array([-y, x]) * width for width in widths)
    corners = np.array([one + first, other + last, other - last, one - first])
    cv2.fillConvexPoly(image, corners.astype(np.int32), color, cv2.LINE_8, 4)
    for end, width in zip((one, other), widths, strict=True) if is_round else ():
        cv2.circle(image, end.astype(int).tolist(), int(width / 2), color, -1, cv2.LINE_8, 4)


def _light(rng: Generator, alpha: Array, is_cloth: Array) -> Array:
    """Round limbs under a lamp on any side, with folds in the cloth."""
    size = alpha.shape[1::-1]
    swell = cv2.GaussianBlur(alpha, (0, 0), rng.uniform(1.2, 4)) - 0.5
    slopes = (cv2.Sobel(swell, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    light = 1 - rng.uniform(0, 0.9) * (0.5 - swell)
    light += sum(slope * rng.normal(0, 0.2) for slope in slopes)
    light += clouds(rng, size, 20, 10) * rng.uniform(0, 0.15)
    folds = clouds(rng, size, *rng.integers(15, 100, 2).tolist())
    return np.asarray(light + folds * is_cloth * 0.5 * rng.random() ** 3)


def arm_shape(rng: Generator) -> ArmShape:
    span = rng.uniform(430, 800)
    bend = rng.uniform(-0.02, 0.12) if rng.random() < 0.65 else rng.uniform(-50, 170) / span
    elbow, shoulder = span * np.array([-rng.uniform(0.45, 0.62), bend]), np.array([-span, 0])
    twist = rng.normal(0, pick(rng, [0.15, 0.15, 0.35]))
    turn = rotation(np.arctan2(-elbow[1], -elbow[0]) + np.clip(twist, -0.7, 0.7))
    hand, touch = _hand(rng)
    image = np.zeros((2 * SIZE[1], 2 * SIZE[0], 4), np.uint8)
    for one, other, first, last, color in hand:
        stroke = (turn @ one, turn @ other, first, last, color * rng.uniform(0.93, 1))
        _draw(image, stroke, is_round=True)
    arm = _arm(rng, elbow, shoulder)
    for is_round in (True, False):
        for stroke in arm[2 * is_round * (rng.random() < 0.6) :]:
            _draw(image, stroke, is_round=is_round)
    layers = cv2.resize(image, SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    if rng.random() < 0.15:
        is_print = clouds(rng, SIZE, across := int(rng.integers(15, 90)), across // 2) > 0.1
        layers[is_print, 1:3] = layers[is_print, 2:0:-1]
    light = _light(rng, layers[..., 3] / 255, 1 - layers[..., 0] / 300)
    layers[..., :3] *= 0.8 * np.maximum(light, 0.2)[..., None]
    marks = [turn @ touch, turn @ (55, 0), 100 * elbow / length(elbow), (0, 0), shoulder]
    return ArmShape(to_bytes(layers), (_WRIST + np.array(marks)) * PIXELS_PER_MM - 0.25)
