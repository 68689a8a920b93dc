"""Examples for the touch reader: a hand's fingers in two frames, on a tile or above it.

How far the fingers move is drawn apart from how high they are. So the reader can tell a touch only
by what one frame shows, above all the shadow, and where that shows nothing its odds are even.
"""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.tracking.hands.hand_crops import CLOSE_UP, CLOSE_UP_TILE, close_up_warp
from paniclab_vision.tracking.stabilise.view import TILE_PIXELS
from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from scripts.scenes import laying, tabletops
from scripts.scenes.camera import Camera
from scripts.scenes.exposure import exposed
from scripts.scenes.paint import clouds, log_uniform, pick
from scripts.scenes.play.gestures import PILE, Gesture, Move, any_gesture, seated
from scripts.scenes.play.limbs import any_lighting, draw_arm
from scripts.scenes.render import render
from scripts.scenes.table import TILE, Flat
from scripts.train.staging import Example, Stage, scale_at

_CLIPS_PER_TABLE = 90
_SIDE, _TABLE, _DRAWN_TILE = 144, 800, 42
"""In pixels: what is drawn of a clip, the table that it is cut from, and a tile on that."""
_NOW = 10.0
_KINDS = {"lies": 0.46, "shoves": 0.04, "hangs": 0.48, "shadow": 0.02}
"""A `shadow` is that of a hand which is not in the picture."""
_GRAIN = np.random.default_rng(0).standard_normal((2 * _SIDE, 2 * _SIDE, 3), np.float32)


def touch_clips(rng: Generator, stage: Stage) -> Iterator[Example]:
    table = stage.table(rng, pick(rng, [tabletops.TRAINING, tabletops.EVERYDAY]), real=0.15)
    table.tiles = laying.lay_ring(rng, laying.deal(rng, stage.stock.deck, hard=True))
    tilt = rng.uniform(0, 15) if rng.random() < 0.6 else rng.uniform(15, 48)
    camera = Camera(
        (_TABLE, _TABLE), 1, rng.uniform(750, 1500), np.radians(tilt), rng.uniform(0, 7)
    )
    camera = replace(camera, focal=_DRAWN_TILE / (TILE * scale_at(camera, np.zeros(2))))
    image = exposed(rng, render(rng, table, camera).image, hard=False, blur=0.3)
    for _ in range(_CLIPS_PER_TABLE):
        yield from _clip(rng, image, camera, pick(rng, table.tiles), laying.radius(table))


def _gesture(rng: Generator, radius: float) -> Gesture:
    player = seated(rng, rotation(rng.uniform(0, 7))[:, 0], radius)
    gesture = any_gesture(rng, replace(player, tremble=0, drift=0, fidget=0))
    return replace(gesture, grip=pick(rng, ["point", "flat"]), twist=rng.normal(0, 0.25))


def _arrive(rng: Generator, gesture: Gesture, at: Array, height: float, wait: float) -> None:
    """It is there at `_NOW`, and was anywhere near in the frame that is `wait` earlier."""
    moved = log_uniform(rng, 0.08, pick(rng, [3, 28])) * (rng.random() < 0.75)
    way = rotation(rng.uniform(0, 7))[:, 0]
    risen = rng.normal(0, moved) * (rng.random() < 0.4)
    gesture.moves.append(Move(0, 1, at - moved * way, 0, max(height - risen, 0)))
    gesture.moves.append(Move(_NOW - wait, _NOW, at, 0, height, rng.uniform(0.5, 1)))


def _clip(
    rng: Generator, table: Array, camera: Camera, tile: Flat, radius: float
) -> Iterator[Example]:
    """Its truth is whether the fingers lie, and by how many millimetres they have moved."""
    kind = str(rng.choice(list(_KINDS), p=list(_KINDS.values())))
    is_down, wait = kind in ("lies", "shoves"), log_uniform(rng, 0.045, 0.25)
    own, at = _gesture(rng, radius), tile.at + rng.normal(0, pick(rng, [8, 8, 22]), 2)
    others, is_on_top = [], rng.random() < 0.5
    for _ in range(pick(rng, [0, 0, 0, 1, 1, 1, 2])):
        other, near = _gesture(rng, radius), at + rng.normal(0, pick(rng, [12, 45]), 2)
        if other.joints(near)[2] @ own.joints(at)[2] < 0.92:
            lying = rng.uniform(0, 7 if is_on_top else PILE)
            _arrive(rng, other, near, lying if rng.random() < 0.7 else rng.uniform(33, 100), wait)
            others.append(other)
    # Fingers may lie on another hand, and a hand may rest on its thumb or its heel.
    lying = rng.uniform(0, PILE if others and is_on_top else pick(rng, [5, 10, 20]))
    _arrive(rng, own, at, lying if is_down else log_uniform(rng, 33, 130), wait)
    gestures = [*others, own] if is_on_top else [own, *others]
    gestures.sort(key=lambda each: each.at(_NOW)[1] > PILE)

    place, height = own.at(_NOW)
    fingers = camera.project(place, height)
    way = fingers - camera.project(place - 60 * own.joints(place)[2], height + 12)
    x, y = corner = np.clip(fingers - _SIDE / 2, 0, _TABLE - _SIDE).astype(int)
    shift = (_TABLE - _SIDE) / 2 - corner
    camera = replace(camera, size=(_SIDE, _SIDE), shift=(shift[0], shift[1]))
    bare, light = table[y : y + _SIDE, x : x + _SIDE], any_lighting(rng, rng.uniform(0.005, 0.03))
    now, before = (camera.project(*own.at(time)) for time in (_NOW, _NOW - wait))
    moved = float(length(now - before)) * TILE / _DRAWN_TILE
    truth = np.array([is_down, 100 if kind == "shadow" else moved], np.float32)
    frames, pushed = [], own.joints(at)[2] @ rotation(rng.normal(0, 0.5)) * rng.uniform(3, 22)
    for time in (_NOW, _NOW - wait):
        frames.append(frame := bare.copy())
        if kind == "shoves":
            step = camera.project(own.at(time)[0]) - camera.project(at - pushed)
            _shove(frame, camera.project(tile.corners()), step)
        for each in gestures:
            draw_arm(frame, camera, light, each, time, is_seen=each is not own or kind != "shadow")
    # Drawing the arms is most of the work, so the clip is also played backwards.
    was_down = own.at(_NOW - wait)[1] <= PILE
    plays = [(now, frames)]
    if was_down == is_down:
        plays.append((before, frames[::-1]))
    for middle, played in plays:
        axes = rotation(np.arctan2(way[1], way[0]) + rng.normal(0, 0.15)).T
        aim = middle + rng.normal(0, pick(rng, [2.5, 2.5, 6]), 2)
        warp = close_up_warp(aim, axes, _DRAWN_TILE * log_uniform(rng, 0.75, 1.2))
        yield {"image": _filmed(rng, played, bare, warp), "truth": truth}


def _shove(image: Array, corners: Array, step: Array) -> None:
    """Move a tile, and leave the table's colour where it lay."""
    shifted = cv2.warpAffine(image, np.column_stack([np.eye(2), step]), image.shape[1::-1])
    cloth = np.median(image[::8, ::8], axis=(0, 1)).tolist()
    cv2.fillConvexPoly(image, corners.round().astype(np.int32), cloth)
    mask: Array = np.zeros(image.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, (corners + step).round().astype(np.int32), [1])
    cv2.copyTo(shifted, mask, image)


def _filmed(rng: Generator, frames: list[Array], bare: Array, warp: Array) -> Array:
    """The two frames from close by; then the later, and the bare table, as the stage has them."""

    def cut(image: Array, scale: float, slip: float) -> Array:
        small = cv2.resize(image, None, fx=scale, fy=scale)
        to_small = warp[:2] * scale
        to_small[:, 2] += (scale - 1) / 2 + rng.normal(0, slip * scale, 2)
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (CLOSE_UP, CLOSE_UP)
        return cv2.warpAffine(small, to_small, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def mottle(cells: int, depth: float) -> Array:
        return cv2.merge([1 + depth * clouds(rng, (_SIDE, _SIDE), cells)] * 3)

    blur, noise, quality = rng.uniform(0.5, 1.4), 7 * rng.random() ** 2, int(rng.integers(35, 99))
    light = mottle(3, 0.25 * rng.random() ** 2) * rng.normal(1, 0.04)
    # Skin and cloth have a grain of their own.
    grain = mottle(int(rng.integers(20, 60)), 0.2 * rng.random() ** 2) - 1
    is_hand = cv2.absdiff(frames[0], bare).max(axis=2, keepdims=True) > 40
    light *= 1 + grain * is_hand
    filmed, flicker, crawl = [], pick(rng, [0, 0.01, 0.05]), pick(rng, [0, 0, 0.15]) * rng.random()
    for frame in frames:
        x, y = rng.integers(_SIDE, size=2)
        image: Array = cv2.GaussianBlur(frame, (0, 0), blur) * light
        if crawl:  # A codec blotches what has moved, and differently in each frame.
            image *= 1 + (mottle(int(rng.integers(20, 60)), crawl) - 1) * is_hand
        image = cv2.addWeighted(
            *(image, rng.normal(1, flicker), _GRAIN[y : y + _SIDE, x : x + _SIDE], noise, 0),
            dtype=cv2.CV_8U,
        )
        if quality < 75:
            jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
            image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
        filmed.append(image)
    slip, fine = pick(rng, [0, 0, 0.1, 0.3]), rng.uniform(0.9, 1.6) * CLOSE_UP_TILE / _DRAWN_TILE
    coarse = TILE_PIXELS / _DRAWN_TILE
    staged = (cv2.GaussianBlur(each, (0, 0), 1.2) for each in (filmed[0], cv2.blur(bare, (3, 3))))
    close = [cut(each, fine, slip) for each in filmed]
    return np.concatenate([*close, *(cut(each, coarse, slip) for each in staged)], axis=2)
