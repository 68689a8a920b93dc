"""What is wrong with a picture: it is too small, dark, blurred or glaring.

A flaw never decides whether a table is judged. It only explains a doubt.
"""

from dataclasses import replace

import numpy as np

from paniclab_vision.vision.detector import DetectorOutput
from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, Array, length, median, unit
from paniclab_vision.vision.imaging.blur import smoothing
from paniclab_vision.vision.imaging.crops import TILE_CROP
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading, Tile
from paniclab_vision.vision.ring.loop import Loop, loop_order
from paniclab_vision.vision.ring.plane import Plane
from paniclab_vision.vision.ring.tiles import is_colorful

DARKEST = 85
"""A card's whites, in grey levels."""
SMALLEST_TILE = 56
"""A card's side in pixels, at which a die has 15."""
_LEAST_DETAIL = 0.15
_LEAST_EVENNESS = 0.52
"""Webcam tables in focus, and held still, lie above these two."""
_BURNT_LEVEL = 248
_MOST_BURNT_SHARE = 0.35
_MOST_WASHED_OUT_SHARE = 0.25
_LEAST_LIT_SHARE = 0.01
_HOT_SPOT_SHARES = (0.015, 0.5)
"""Of the ring's inside. Four dice make a 200th of it, and a white table all of it."""
_SAMPLES = 7
_CLEAR_SCORE = 0.35
_FEWEST_IN_A_RING = 12
_WIDEST_STEP_TILES = 4
_LEAST_IN_LINE_SHARE = 0.8


def explained(picture: Picture, detected: DetectorOutput, reading: Reading) -> Reading:
    """The reading with the flaws of its picture."""
    if reading.problem == "no-color" and is_dark(picture):
        return Reading(picture.size, "no-game", flaw="dark")
    if reading.plane is None:
        return (
            _without_cards(picture, detected, reading) if reading.problem == "no-game" else reading
        )
    corners = np.array([tile.corners for tile in reading.tiles])
    burnt = iter(washed_out(card_crops(picture, corners)).tolist())
    loop = Loop(reading.on_table(corners.mean(axis=1)))
    return replace(
        reading,
        ring=[
            replace(entry, is_burnt=next(burnt)) if isinstance(entry, Tile) else entry
            for entry in reading.ring
        ],
        flaw=flaw_of(picture, corners),
        has_burnt_die=any(candidate.is_burnt for candidate in reading.die_candidates)
        or _has_hot_spot(picture, reading.plane, loop),
    )


def _without_cards(picture: Picture, detected: DetectorOutput, reading: Reading) -> Reading:
    """If the detector sees a ring of tiles and the reader none, the picture is at fault."""
    found = detected.tiles.where(detected.tiles.scores > _CLEAR_SCORE)
    if not _tiles_form_a_ring(found.centers, found.axes):
        return replace(reading, flaw="dark" if is_dark(picture) else None)
    corners = picture.in_photo(found.centers[:, None] + UNIT_SQUARE @ found.axes.transpose(0, 2, 1))
    if not (is_dark(picture) or is_colorful(card_crops(picture, corners)).any()):
        return replace(reading, problem="no-color")
    return replace(reading, flaw=flaw_of(picture, corners))


def _tiles_form_a_ring(centers: Array, axes: Array) -> bool:
    if len(centers) < _FEWEST_IN_A_RING or (plane := Plane.fit(centers, axes)) is None:
        return False
    points = plane.on_table(centers)
    loop = Loop(points[loop_order(points)])
    is_closed = length(loop.steps).max() < _WIDEST_STEP_TILES
    return is_closed and loop.is_round and len(loop.points) > _LEAST_IN_LINE_SHARE * len(points)


def card_crops(picture: Picture, corners: Array) -> Array:
    """The inside of each card. `corners` are in the full-size photo."""
    corners = corners / picture.reduction
    axes = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], 2)
    return picture.pyramid.tiles(corners.mean(axis=1), axes / 1.3)


def is_sharp(crops: Array) -> bool:
    """Whether cards have enough fine detail, as a share of all their contrast."""
    grey = crops[:: max(len(crops) // _SAMPLES, 1)].mean(axis=3)
    fine, coarse = _blurred(grey, 0.7), _blurred(grey, 1.4)
    shares = (fine - coarse).std(axis=(1, 2)) / (grey.std(axis=(1, 2)) + 1)
    return median(shares) >= _LEAST_DETAIL


def _blurred(grey: Array, sigma: float) -> Array:
    blur = smoothing(TILE_CROP, sigma)
    return np.asarray(blur @ grey @ blur.T)


def _is_shaken(picture: Picture, corners: Array) -> bool:
    """Tell motion blur: cards' edges lie every way round, unless the camera moved along some."""
    grey = _blurred(card_crops(picture, corners).astype("f") @ np.full(3, 1 / 3, "f"), 0.7)
    slopes = np.stack([np.gradient(grey, axis=axis) for axis in (2, 1)], -1).reshape(
        len(grey), -1, 2
    )
    slopes = (slopes @ unit(corners[:, [1, 3]] - corners[:, :1])).reshape(-1, 2)
    least, most = np.linalg.eigvalsh(slopes.T @ slopes)
    return bool(least < _LEAST_EVENNESS * most)


def blacks_and_whites(crops: Array) -> tuple[Array, Array]:
    """The levels of each card's darkest and brightest fiftieth."""
    ordered = np.sort(crops[:, ::3, ::3].max(axis=3).reshape(len(crops), -1), axis=1)
    return ordered[:, ordered.shape[1] // 50], ordered[:, -ordered.shape[1] // 50]


def washed_out(crops: Array) -> Array:
    """Whether glare lies on each card: it lifts the blacks that every card has."""
    burnt = (crops[:, ::3, ::3].min(axis=3) > _BURNT_LEVEL).mean(axis=(1, 2))
    blacks, whites = blacks_and_whites(crops)
    return np.asarray((blacks > 0.72 * whites) | (burnt > _MOST_BURNT_SHARE + 1.5 * median(burnt)))


def is_dark(picture: Picture) -> bool:
    """Whether a picture is dark, with no cards to go by."""
    small = picture.pyramid.level(3)
    return bool((small.max(axis=2) > 0.6 * DARKEST).mean() < _LEAST_LIT_SHARE)


def flaw_of(picture: Picture, corners: Array) -> str | None:
    """The flaw that is most worth mending, judged by the cards with those corners."""
    if median(length(corners[:, 2] - corners[:, 0])) < SMALLEST_TILE * 2**0.5:
        return "too-small"
    crops = card_crops(picture, corners[:: max(len(corners) // _SAMPLES, 1)])
    if median(blacks_and_whites(crops)[1].astype(int)) < DARKEST:
        return "dark"
    if washed_out(crops).mean() > _MOST_WASHED_OUT_SHARE:
        return "glare"
    return None if is_sharp(crops) and not _is_shaken(picture, corners) else "blur"


def _has_hot_spot(picture: Picture, plane: Plane, loop: Loop) -> bool:
    """Whether a part of the ring's inside is so bright that a die could vanish in it."""
    middle = loop.points.mean(axis=0)
    rim = (loop.points + np.linspace(0, 0.75, 4)[:, None, None] * loop.steps).reshape(-1, 2)
    points = middle + (rim - middle) * 0.85 * np.linspace(0.02, 1, 18)[:, None, None] ** 0.5
    last = np.array(picture.image.shape[1::-1]) - 1
    x, y = np.clip(plane.in_picture(points.reshape(-1, 2)), 0, last).astype(int).T
    share = (picture.image[y, x].min(axis=1) > _BURNT_LEVEL).mean()
    return bool(_HOT_SPOT_SHARES[0] < share < _HOT_SPOT_SHARES[1])
