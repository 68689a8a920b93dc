"""Examples for the touch reader: a hand's fingers in two frames, on a tile or above it."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.tracking.hands.crops import CLOSE_UP, CLOSE_UP_TILE, close_up_warp
from paniclab_vision.tracking.stabilise import stage as live
from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from scripts.scenes import laying, tabletops
from scripts.scenes.camera import Camera
from scripts.scenes.exposure import exposed
from scripts.scenes.gestures import Gesture, Move, seated
from scripts.scenes.limbs import any_lighting, draw_arm
from scripts.scenes.paint import clouds, log_uniform, pick
from scripts.scenes.races import any_gesture
from scripts.scenes.render import render
from scripts.scenes.table import TILE, Flat
from scripts.training.staging import Example, Stage, scale_at

_CLIPS_PER_TABLE, _FILMED_PER_CLIP = 60, 2
_SIDE, _TABLE, _DRAWN_TILE = 144, 800, 42
"""In pixels: what is drawn of a clip, the table that it is cut from, and a tile on that."""
_NOW = 10.0
_DOWN = {"lies": 0.26, "raised": 0.17, "shoves": 0.05, "slips": 0.02}
"""Raised fingers lie on another hand, or their hand rests on its thumb or its heel."""
_NOT_DOWN = {"hangs": 0.33, "lands": 0.07, "lifts": 0.04, "passes": 0.03, "shadow": 0.03}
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
    gesture = any_gesture(rng, player)
    return replace(gesture, grip=pick(rng, ["point", "flat"]), twist=rng.normal(0, 0.25))


def _act(rng: Generator, gesture: Gesture, kind: str, at: Array, wait: float) -> None:
    """The two frames are `wait` apart, and the later is at `_NOW`."""
    height = {"raised": rng.uniform(7, 20), "hangs": log_uniform(rng, 30, 130)}.get(kind)
    gesture.moves.append(Move(0, 1, at, 0, rng.uniform(0, 7) if height is None else height))
    away = at + rng.normal(0, pick(rng, [8, 40, 150]), 2)
    takes, between = rng.uniform(0.12, 0.4), _NOW - wait * rng.uniform(0, 0.7)
    if kind in ("shoves", "slips"):
        speed = log_uniform(rng, 25, 220) if kind == "shoves" else rng.uniform(3, 20)
        to = at + gesture.joints(at)[2] @ rotation(rng.normal(0, 0.5)) * speed * 0.1
        gesture.moves.append(Move(_NOW - 0.13, _NOW + 0.06, to, 0, 3))
    elif kind in ("lands", "passes"):
        gesture.moves[0] = Move(0, 1, away, 0, rng.uniform(35, 90))
        end = between if kind == "lands" else _NOW + rng.uniform(0, 0.1)
        above = rng.uniform(30, 80) * (kind == "passes" and rng.random() < 0.6)
        gesture.moves.append(Move(end - takes, end, at, 10, above, rng.uniform(0.65, 0.9)))
    elif kind == "lifts":
        start = _NOW - rng.uniform(0.025, 0.07)
        gesture.moves.append(Move(start, start + takes, away, 60, 40))


def _clip(
    rng: Generator, table: Array, camera: Camera, tile: Flat, radius: float
) -> Iterator[Example]:
    """Its truth is whether the fingers lie, and by how many millimetres they have moved."""
    kinds = _DOWN | _NOT_DOWN
    kind = str(rng.choice(list(kinds), p=list(kinds.values())))
    wait = log_uniform(rng, 0.045, 0.25)
    own, at = _gesture(rng, radius), tile.at + rng.normal(0, pick(rng, [8, 8, 22]), 2)
    _act(rng, own, kind, at, wait)
    gestures = [own]
    for _ in range(pick(rng, [0, 0, 0, 1, 1, 2])):
        other, near = _gesture(rng, radius), at + rng.normal(0, pick(rng, [12, 45]), 2)
        if other.joints(near)[2] @ own.joints(at)[2] < 0.92:
            _act(rng, other, pick(rng, ["lies", "lies", "hangs", "lands", "passes"]), near, wait)
            gestures.insert(int(rng.integers(len(gestures) + 1)), other)
    gestures.sort(key=lambda each: each.at(_NOW)[1] > 25)

    place, height = own.at(_NOW)
    fingers = camera.project(place, height)
    way = fingers - camera.project(place - 60 * own.joints(place)[2], height + 12)
    x, y = corner = np.clip(fingers - _SIDE / 2, 0, _TABLE - _SIDE).astype(int)
    shift = (_TABLE - _SIDE) / 2 - corner
    camera = replace(camera, size=(_SIDE, _SIDE), shift=(shift[0], shift[1]))
    bare, light = table[y : y + _SIDE, x : x + _SIDE], any_lighting(rng, rng.uniform(0.005, 0.03))
    if rng.random() < 0.25:
        # Light from all round throws hardly any shadow.
        faint = rng.uniform(0, 0.4)
        lamps = (replace(one, depth=tuple(faint * np.array(one.depth))) for one in light.lamps)
        light = replace(light, lamps=tuple(lamps))
    now, before = (camera.project(*own.at(time)) for time in (_NOW, _NOW - wait))
    moved = float(length(now - before)) * TILE / _DRAWN_TILE
    truth = np.array([kind in _DOWN, 100 if kind == "shadow" else moved], np.float32)
    frames = []
    for time in (_NOW, _NOW - wait):
        frames.append(frame := bare.copy())
        if kind == "shoves":
            corners = camera.project(tile.corners())
            _shove(frame, corners, camera.project(own.at(time)[0]) - camera.project(at))
        for each in gestures:
            draw_arm(frame, camera, light, each, time, is_seen=each is not own or kind != "shadow")
    for _ in range(_FILMED_PER_CLIP):
        axes = rotation(np.arctan2(way[1], way[0]) + rng.normal(0, 0.15)).T
        middle = fingers - corner + rng.normal(0, pick(rng, [2.5, 2.5, 6]), 2)
        warp = close_up_warp(middle, axes, _DRAWN_TILE * log_uniform(rng, 0.75, 1.2))
        yield {"image": _filmed(rng, frames, bare, warp), "truth": truth}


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
    coarse = live.TILE / _DRAWN_TILE
    staged = (cv2.GaussianBlur(each, (0, 0), 1.2) for each in (filmed[0], cv2.blur(bare, (3, 3))))
    close = [cut(each, fine, slip) for each in filmed]
    return np.concatenate([*close, *(cut(each, coarse, slip) for each in staged)], axis=2)
