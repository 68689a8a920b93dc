"""Examples for the arm detector and the hand reader."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.stabilise.view import TILE_PIXELS
from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from scripts.scenes.paint import any_color, clouds, log_uniform, pick
from scripts.scenes.play.arm_shapes import ArmShape
from scripts.train.hands.raised_arms import NOW, View, any_gestures, under_hard_lamp
from scripts.train.hands.reaches import Lamp, Reach, any_lamps, any_reach, any_skin, any_step
from scripts.train.hands.stock import ARMS, SIDE, hand_stock
from scripts.train.staging import Example, Stage

PATCH = 128
_SIZE, _CELLS = (PATCH, PATCH), PATCH // outputs.CELL_PIXELS
_CENTERS = np.indices((_CELLS, _CELLS))[::-1] * outputs.CELL_PIXELS + (outputs.CELL_PIXELS - 1) / 2
_GRAIN = np.random.default_rng(0).standard_normal((2 * PATCH, 2 * PATCH, 3), np.float32)
_RAISED_SHARE, _LONGEST_HAND = 0.55, 4.5 * TILE_PIXELS
_MOST_HANDS, _FRAMES_PER_TABLE = 4, 80
_STOCK: deque[Example] = deque(maxlen=40)
"""The last tables and arms, which are slow to draw."""

_Drawn = tuple[Array, Array, Array]
"""An arm's marks, its fingers' step, and its alpha."""


def hand_frames(rng: Generator, stage: Stage) -> Iterator[Example]:
    """A frame, its backdrop and the frame before, as nine channels, and those at half their size.

    Of each hand: its fingers, its palm, its forearm and its step.
    """
    _STOCK.append(hand_stock(rng, stage))
    return (_any_frames(rng, _STOCK) for _ in range(_FRAMES_PER_TABLE))


def _any_frames(rng: Generator, stock: Sequence[Example]) -> Example:
    whole = pick(rng, stock)
    near = rng.choice(whole["tiles"]) - rng.uniform(16, PATCH - 16, 2)
    left, top = corner = np.clip(near, 0, SIDE - PATCH).astype(int)
    table = whole["table"][top : top + PATCH, left : left + PATCH].astype(np.float32)
    tiles = whole["tiles"] - corner
    tiles = tiles[((tiles > 6) & (tiles < PATCH - 6)).all(axis=1)]
    lamps, cloth = any_lamps(rng), np.median(table[::16, ::16], axis=(0, 1))
    reaches = _reaches(rng, stock, tiles, cloth) if rng.random() > _RAISED_SHARE else None
    backdrop = table.copy()
    _haunt(rng, backdrop, table, reaches or [], _reaches(rng, stock, tiles, cloth)[:2], lamps)
    table = _relit(rng, table)
    frame, before = _swayed(rng, table)
    images = [frame, backdrop, before]
    _strew(rng, *images)
    if rng.random() < 0.3:
        _lean_in(rng, *images)
    if rng.random() < 0.2:
        # The shadow of an arm that is out of view.
        for other in _reaches(rng, stock, tiles, cloth)[:1]:
            other.shade(frame, lamps)
            other.moved(any_step(rng, 0), np.zeros(2)).shade(before, lamps)

    wanted, hands = np.zeros((outputs.ARM_SIGMAS.start, _CELLS, _CELLS), np.float32), []
    drawn = _raised(rng, images, tiles) if reaches is None else _flat(rng, images, reaches, lamps)
    for marks, step, alpha in drawn:
        _label(wanted, marks, alpha)
        hands.append([*marks[:3], step])
    frames, corner = _filmed(rng, images, wanted)
    shown = [hand for hand in hands if any(((at > 0) & (at < corner)).all() for at in hand[:2])]
    return {
        "frames": cv2.merge(list(frames)),
        "halves": cv2.merge([OPENCV.halved(each) for each in frames]),
        "maps": wanted.astype(np.float16),
        "hands": np.array([*shown, *[np.zeros((4, 2))] * (_MOST_HANDS - len(shown))], np.float32),
        "is_shown": np.arange(_MOST_HANDS) < len(shown),
    }


def _flat(
    rng: Generator, images: list[Array], reaches: list[Reach], lamps: list[Lamp]
) -> Iterator[_Drawn]:
    (frame, _, before), shutter = images, rng.uniform(0.05, 0.7)
    for reach in reaches:
        step = any_step(rng, float(np.arctan2(reach.axes[1, 0], reach.axes[0, 0])))
        height = rng.uniform(0, 22) if length(step) > 2 else reach.height
        now = replace(reach, height=height, smear=step * shutter * rng.uniform(0.2, 1.2))
        now.moved(-step, step * shutter * rng.uniform(0.6, 1.4)).draw(before, lamps)
        yield now.marks, step, now.draw(frame, lamps)


def _raised(rng: Generator, images: list[Array], tiles: Array) -> Iterator[_Drawn]:
    (frame, backdrop, before), view = images, View.any(rng, PATCH)
    wait, goal = 1 / pick(rng, [10, 15, 20, 30, 30, 60]), _any_place(rng, tiles)
    view = replace(view, light=replace(view.light, shutter=min(wait * rng.random(), 0.03)))
    places = (
        goal + rng.normal(0, pick(rng, [1.5, 1.5, TILE_PIXELS]), 2)
        if rng.random() < 0.7
        else _any_place(rng, tiles)
        for _ in range(pick(rng, [1, 2, 2, 2, 3, 3, 4]))
    )
    gestures = any_gestures(rng, list(map(view.on_table, places)), wait)
    if rng.random() < 0.4:
        view.draw(backdrop, [replace(each, moves=[]) for each in gestures[:2]], NOW)
    if rng.random() < 0.25:
        unseen = any_gestures(rng, [view.on_table(_any_place(rng, tiles))], wait)
        lit = under_hard_lamp(rng, view)
        lit.draw(frame, unseen, NOW, is_seen=False)
        lit.draw(before, unseen, NOW - wait, is_seen=False)
    view.draw(before, gestures, NOW - wait)
    for gesture, alpha in zip(gestures, view.draw(frame, gestures, NOW), strict=True):
        marks = view.marks(gesture, NOW)
        yield marks, marks[0] - view.marks(gesture, NOW - wait)[0], alpha


def _any_place(rng: Generator, tiles: Array) -> Array:
    if len(tiles) and rng.random() < 0.5:
        return np.asarray(rng.choice(tiles) + rng.normal(0, 1.5, 2))
    return rng.uniform(6, PATCH - 6, 2)


def _reaches(rng: Generator, stock: Sequence[Example], tiles: Array, cloth: Array) -> list[Reach]:
    """Most go for one tile, and many come from nearly the same side."""
    goal, side, skin, reaches = _any_place(rng, tiles), rng.uniform(0, 7), any_skin(rng), []
    is_family = rng.random() < 0.35
    for _ in range(pick(rng, [0, 1, 1, 2, 2, 2, 3, 3, 3, 4])):
        turn = side + rng.uniform(0.25, 0.9) if rng.random() < 0.5 else rng.uniform(0, 7)
        side, fingers = turn, _any_place(rng, tiles)
        if rng.random() < 0.65:
            short = rng.uniform(-2.5, 4) * TILE_PIXELS * (rng.random() < 0.35)
            aside = rng.normal(0, pick(rng, [1.5, 1.5, TILE_PIXELS]), 2)
            fingers = np.clip(goal + aside - short * rotation(turn)[:, 0], 0, PATCH)
        arms, at = pick(rng, stock), rng.integers(ARMS)
        shape = ArmShape(arms["layers"][at], arms["marks"][at])
        own = skin if is_family else any_skin(rng)
        reaches.append(any_reach(rng, shape, fingers, turn, own, cloth))
    return [reaches[at] for at in rng.permutation(len(reaches))]


def _haunt(
    rng: Generator,
    backdrop: Array,
    table: Array,
    reaches: list[Reach],
    others: list[Reach],
    lamps: list[Lamp],
) -> None:
    """An arm that lay still was learnt as part of the table. It may have left since."""
    for other in others:
        if (luck := rng.random()) < 0.07:
            other.draw(backdrop, lamps)
            other.moved(rng.normal(0, 0.4, 2), np.zeros(2)).draw(table, lamps)
        elif luck < 0.27:
            ghost, haunted = other, backdrop.copy()
            if reaches and rng.random() < 0.6:
                reach = pick(rng, reaches)
                back = rotation(rng.normal(0, 0.5)) @ reach.axes[:, 0] / length(reach.axes[:, 0])
                ghost = reach.moved(-back * rng.uniform(8, 70), np.zeros(2))
            ghost.draw(haunted, lamps)
            backdrop += (haunted - backdrop) * min(rng.uniform(0.1, 2), 1)


def _relit(rng: Generator, table: Array) -> Array:
    """Bodies that lean in, clouds, and what is left of a change of exposure."""
    light = np.ones(_SIZE, np.float32)
    if rng.random() < 0.35:
        light += clouds(rng, _SIZE, int(rng.integers(2, 6))) * rng.uniform(0, 0.3)
    if rng.random() < 0.15:
        edge = clouds(rng, _SIZE, int(rng.integers(2, 7))) - rng.uniform(0, 0.5)
        light *= 1 + np.clip(edge * log_uniform(rng, 2, 30), 0, 1) * rng.uniform(-0.6, 0.4)
    if rng.random() < 0.1:
        light *= 1 + clouds(rng, _SIZE, 1, int(rng.integers(5, 30))) * rng.uniform(0, 0.15)
    gains = rng.normal(1, 0.02) * rng.normal(1, pick(rng, [0.003, 0.003, 0.025]), (3, 1))
    return np.asarray(table * cv2.transform(light, gains))


def _swayed(rng: Generator, table: Array) -> list[Array]:
    """Steadying is never exact, and a moving camera blurs."""
    if rng.random() < 0.6:
        return [table, table.copy()]
    slip = 0.7 * rng.random() ** 2
    warps = (
        np.eye(2, 3) + rng.normal(0, slip, (2, 3)) * (1 / PATCH, 1 / PATCH, 1) for _ in range(2)
    )
    return [cv2.warpAffine(table, warp, _SIZE, borderMode=cv2.BORDER_REPLICATE) for warp in warps]


def _strew(rng: Generator, *images: Array) -> None:
    """Dice, chips, cards and mugs that have come or gone."""
    for _ in range(pick(rng, [0, 0, 2, 4, 8])):
        side = rng.uniform(2.5, 5) if rng.random() < 0.75 else rng.uniform(5, 26)
        color = [rng.uniform(170, 255)] * 3 if rng.random() < 0.5 else any_color(rng)
        box = (
            rng.uniform(0, PATCH, 2).tolist(),
            (side, side * rng.uniform(1, 1.4)),
            90 * rng.random(),
        )
        is_round = rng.random() < 0.4
        for at in pick(rng, [(0,), (1,), (2,), (0, 2), (0, 2)]):
            if is_round:
                cv2.ellipse(images[at], box, color, -1)
            else:
                cv2.fillConvexPoly(images[at], cv2.boxPoints(box).astype(np.int32), color)


def _lean_in(rng: Generator, *images: Array) -> None:
    """Beyond the table's edge lie a dark floor and the players' laps, which never keep still."""
    way, depth = rotation(rng.uniform(0, 7))[:, 0], rng.uniform(0.3, 0.5) * PATCH
    beyond = np.tensordot(way, np.indices(_SIZE) - PATCH / 2, 1) > depth
    floor, cloth = (np.array(any_color(rng)) * rng.random() for _ in range(2))
    folds = 1 + 0.5 * rng.random() * clouds(rng, _SIZE, int(rng.integers(4, 20)))
    body = clouds(rng, _SIZE, int(rng.integers(3, 9)))
    for image, sway in zip(images, (0, 8, 2), strict=True):
        shift = rng.normal(0, sway, 2).astype(int)
        is_body = np.roll(body, shift, (0, 1))[beyond, None] > 0
        image[beyond] = np.where(
            is_body, cloth * np.roll(folds, shift, (0, 1))[beyond, None], floor
        )


def _label(wanted: Array, marks: Array, alpha: Array) -> None:
    """A cell speaks for the arm that shows most in it."""
    cover = cv2.resize(alpha, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    fingers, palm, forearm, wrist, shoulder = marks[..., None, None]
    behind = ((_CENTERS - wrist) * (forearm - wrist)).sum(0) / ((forearm - wrist) ** 2).sum()
    is_own = cover > wanted[outputs.ARM] * (1 - cover)
    is_near = np.hypot(*(_CENTERS - palm)) < _LONGEST_HAND
    share = np.minimum(1.3 * cover, 1) * np.clip(3 - 1.5 * behind, 0, 1) * is_near
    wanted[outputs.HAND, is_own] = share[is_own]
    wanted[outputs.ARM] += cover * (1 - wanted[outputs.ARM])
    way = (fingers - shoulder) / length((fingers - shoulder).ravel())
    vectors = [(point - _CENTERS) / outputs.UNIT_PIXELS for point in (palm, forearm)]
    wanted[outputs.ARM_VECTORS, is_own] = np.concatenate([*vectors, way + 0 * _CENTERS])[:, is_own]


def _filmed(rng: Generator, images: list[Array], wanted: Array) -> tuple[Array, Array]:
    """With a lens's blur, a sensor's noise and the picture's edge, whose corner is given too."""
    blur, noise = rng.uniform(0.3, 0.6 if rng.random() < 0.8 else 1), log_uniform(rng, 0.3, 4)
    gain, filmed = log_uniform(rng, 0.4, 1.3) if rng.random() < 0.3 else 1, []
    for image in images:
        x, y = rng.integers(PATCH, size=2)
        soft = cv2.GaussianBlur(image, (3, 3), blur * rng.uniform(0.9, 1.1))
        grain = _GRAIN[y : y + PATCH, x : x + PATCH]
        filmed.append(cv2.addWeighted(soft, gain, grain, noise, 0, dtype=cv2.CV_8U))
    frames, corner = np.stack(filmed), np.full(2, PATCH)
    for axis in np.flatnonzero(rng.random(2) < 0.25):
        corner[1 - axis] = edge = PATCH - int(rng.integers(1, 44))
        frames.swapaxes(0, axis + 1)[edge:] = 0
        wanted.swapaxes(1, axis + 1)[:, round(edge / outputs.CELL_PIXELS) :] = 0
    return frames, corner
