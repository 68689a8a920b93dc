"""The pieces of one family's game, as sprites: a box, or a kit from a home printer."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.kit import layout, sheets
from paniclab_vision.locales import Language
from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, Array
from scripts.scenes.artwork.drawn_box import DrawnBox
from scripts.scenes.artwork.printings import SIDE, Printings, reprinted, with_black_arrow
from scripts.scenes.paint import clouds, oval, pick, rounded_square, to_bytes, with_alpha

_PIXELS_PER_MM = 5


@dataclass(frozen=True)
class Stock:
    deck: str
    tiles: dict[str, Array]
    faces: dict[str, Array]
    """BGR, on white."""
    discs: dict[str, Array]
    tin: Array | None
    die_size: float
    die_roundness: float
    print_size: float
    """The share of a die's side that its artwork spans."""


def box_stock(rng: Generator, printings: Printings, drawn: float, *, reprint: bool = True) -> Stock:
    """A box whose tiles are the project's drawings with probability `drawn`, else photos."""
    drawings = DrawnBox(rng)
    tiles, faces = drawings.tiles(), drawings.faces()
    if rng.random() >= drawn:
        for name, photos in printings.tiles.items():
            if name != "back" or rng.random() < 0.5:
                photo = pick(rng, photos)
                tiles[name] = (
                    reprinted(rng, photo, name) if reprint and rng.random() < 0.85 else photo
                )
    if rng.random() < 0.5:
        for name, photo in printings.faces.items():
            faces[name] = photo
            if name.endswith("-white"):
                faces[name.replace("white", "black")] = with_black_arrow(rng, photo)
    corner = pick(rng, [0, 0.02, rng.uniform(0.03, 0.13)])
    sprites = {
        name: with_alpha(art, rounded_square(len(art), corner)) for name, art in tiles.items()
    }
    size, roundness, span = rng.uniform((14, 0.15, 0.72), (18.5, 1, 1))
    return Stock("box", sprites, faces, kit_stock(rng).discs, printings.tin, size, roundness, span)


@cache
def _kit_cuttings(lang: Language) -> dict[tuple[str, str], list[Array]]:
    """Every piece, cut from the rasterised PDF."""
    import pypdfium2  # A plain install lacks it, and grades reports all the same.

    document = pypdfium2.PdfDocument(sheets.kit_pdf("a4", lang))
    pages = [
        page.render(_PIXELS_PER_MM * 25.4 / 72).to_numpy()[..., :3].copy() for page in document
    ]
    left, bottom = sheets.origin("a4")
    cuttings: dict[tuple[str, str], list[Array]] = {}
    for piece in layout.pieces():
        page, side = pages[piece.page], round(piece.size * _PIXELS_PER_MM)
        x = round((left + piece.x) * _PIXELS_PER_MM)
        y = len(page) - round((bottom + piece.y) * _PIXELS_PER_MM) - side
        size = (SIDE, SIDE) if piece.kind == "card" else (80, 80)
        cutting = cv2.resize(page[y : y + side, x : x + side], size, interpolation=cv2.INTER_AREA)
        cuttings.setdefault((piece.kind, piece.name), []).append(cutting)
    return cuttings


def _scissored(rng: Generator, art: Array, outline: Array, wobble: float) -> Array:
    side = len(art)
    points = (outline + rng.normal(0, wobble, outline.shape) + 0.5) * side * 16
    alpha = np.zeros((side, side), np.uint8)
    cv2.fillPoly(alpha, [points.astype(np.int32)], (255,), cv2.LINE_AA, 4)
    return with_alpha(art, alpha)


def kit_stock(rng: Generator, tin: Array | None = None, lang: Language | None = None) -> Stock:
    """The kit with faded or banded ink, off-white paper, crooked edges and curled cards."""
    strength = np.clip(rng.uniform(0.6, 1.1) * rng.uniform(0.8, 1.1, 3), 0, 1).astype(np.float32)
    paper = (rng.uniform(0.88, 1) * rng.uniform((0.84, 0.96, 0.97), 1)).astype(np.float32)
    banding, wobble, curl = rng.random(3) ** 2 * (0.55, 0.022, 0.3)
    weak_ink = np.maximum(np.eye(3, dtype=np.float32)[rng.integers(3)], rng.random())

    def printed(art: Array) -> Array:
        bands = np.sin(np.arange(len(art)) * rng.uniform(0.15, 0.6) + rng.uniform(0, 6)) > 0.6
        ink = (strength * (1 - banding * bands[:, None, None] * weak_ink)).astype(np.float32)
        return to_bytes((255 - (255 - art) * ink) * paper)

    def curled(art: Array) -> Array:
        down, across = np.indices((SIDE, SIDE), np.float32)
        bend = clouds(rng, (SIDE, SIDE), 3) * float(curl)
        art = cv2.remap(art, across + bend * 14, down + bend.T * 14, cv2.INTER_LINEAR, None, 1)
        return to_bytes(art * (1 - np.abs(bend))[..., None])

    tiles, faces, discs = {}, {}, {}
    edges = np.stack([UNIT_SQUARE, (UNIT_SQUARE + np.roll(UNIT_SQUARE, -1, 0)) / 2], 1)
    dice = pick(rng, ["net", "sticker"])
    for (kind, name), cuttings in _kit_cuttings(
        lang or pick(rng.spawn(1)[0], list(Language))
    ).items():
        art = pick(rng, cuttings)
        if kind == "card":
            tiles[name] = _scissored(rng, curled(printed(art)), edges.reshape(-1, 2), wobble)
        elif kind == dice:
            faces[name] = printed(art)
        elif kind in ("token", "marker"):
            discs[name] = _scissored(rng, printed(art), oval(0, 0, 0.5, 0.5), wobble)
    blank = printed(np.full((SIDE, SIDE, 3), 255, np.uint8))
    tiles["back"] = _scissored(rng, curled(blank), edges.reshape(-1, 2), wobble)
    if dice == "net":
        return Stock("shapes", tiles, faces, discs, tin, layout.NET_FACE, 0, 1)
    size = rng.uniform(16, 19)
    return Stock(
        "shapes", tiles, faces, discs, tin, size, rng.uniform(0.1, 0.6), layout.STICKER / size
    )
