"""The generated tables that the published figures are measured on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, length
from scripts.measure.truth import Label, label_of, true_ruling
from scripts.scenes import disorder, laying, tabletops
from scripts.scenes.artwork.editions import other_edition
from scripts.scenes.artwork.printings import Printings
from scripts.scenes.artwork.stock import Stock, box_stock, kit_stock
from scripts.scenes.artwork.styles import other_makers_dice
from scripts.scenes.camera import Camera
from scripts.scenes.exposure import exposed
from scripts.scenes.faults import FAULTS
from scripts.scenes.paint import pick
from scripts.scenes.render import render
from scripts.scenes.surprises import SURPRISES
from scripts.scenes.table import TILE, Table


@dataclass(frozen=True)
class Suite:
    count: int
    first_seed: int
    kinds: tuple[str, ...]
    decks: tuple[str, ...] = ("box",)
    tops: tuple[tabletops.Family, ...] = tabletops.EVERYDAY
    """A hard table may lie on any top: also rugs, carpets and printed cloth."""
    harsh: bool = False
    """Whether a hard table gets training's worst darkness and blur, which can wipe out a die."""
    faults: tuple[str, ...] = ()
    """Each table is taken with one of these, and is of another edition."""
    blurs: tuple[float, ...] = ()
    """Each table has another maker's dice, and one of these Gaussian blurs, in pixels."""
    is_disputed: bool = False
    """Whether each table lies as a race has left it."""
    surprises: tuple[str, ...] = ()
    """Each table has one of these kinds of mess on the amoeba's route."""


T = TypeVar("T")
_FAULTS = (*FAULTS, "480p", "wide-lens", "faint")
_BLURS = (1, 2, 2.5, 3, 3.5, 4, 5)
SUITES = {
    "mixed": Suite(3000, 2_400_000, ("webcam", "phone", "hard")),
    "kit": Suite(1000, 3_500_000, ("webcam", "phone"), ("shapes",), tabletops.UNSEEN),
    "harsh": Suite(400, 5_300_000, ("hard",), ("box", "box", "box", "shapes"), harsh=True),
    "disputes": Suite(2000, 20_000_000, ("webcam", "phone"), is_disputed=True),
    "surprises": Suite(800, 21_000_000, ("webcam", "phone", "phone"), surprises=tuple(SURPRISES)),
    "calibration-disputes": Suite(
        600, 22_000_000, ("webcam", "phone"), ("box",) * 6 + ("shapes",), is_disputed=True
    ),
    "calibration": Suite(
        1200,
        4_000_000,
        ("webcam", "hard", "phone", "hard", "hard"),
        ("box", "box", "box", "shapes"),
        harsh=True,
    ),
    "cameras": Suite(560, 6_200_000, ("webcam", "webcam", "phone"), faults=_FAULTS),
    "focus": Suite(420, 8_050_000, ("webcam",), blurs=_BLURS),
    "calibration-focus": Suite(420, 9_000_000, ("webcam",), blurs=_BLURS),
    "calibration-cameras": Suite(
        900,
        7_000_000,
        ("webcam", "webcam", "phone"),
        ("box", "box", "box", "box", "shapes"),
        faults=(*_FAULTS, "lost-die", "burnt-die", "finger"),
    ),
}


def make_table(
    suite: Suite, index: int, printings: Printings, own: Stock | None = None
) -> tuple[Array, Label]:
    """A suite's picture with its label. Each is of another box, unless `own` gives one."""
    rng = np.random.default_rng(suite.first_seed + index)
    kind, deck = _nth(suite.kinds, index), _nth(suite.decks, index)
    fault = _nth(suite.faults, index) if suite.faults else None
    stock = own or _stock(rng, suite, deck, fault, printings)
    table = _laid(rng, suite, stock, is_hard=kind == "hard")
    if suite.is_disputed:
        _dispute(rng, table)
    if surprise := _nth(suite.surprises, index) if suite.surprises else None:
        SURPRISES[surprise](rng, table, _on_the_route(rng, table))
    camera = _aimed(rng, table, kind, fault)
    at = index % len(table.dice)
    lost = [table.dice.pop(at)] if fault == "lost-die" else []
    if fault == "burnt-die":
        table.dice[at].glare = 1
    elif fault == "finger":
        laying.put_hand(rng, table, table.dice[at].at + rng.normal(0, 8, 2))
    scene = render(rng, table, replace(camera, mirrored=kind == "webcam" and rng.random() < 0.1))
    blur = min(camera.size) / (1700 if kind == "hard" and not suite.harsh else 1200)
    image = exposed(rng, scene.image, hard=kind == "hard", blur=blur, metered=not suite.harsh)
    if fault in FAULTS:
        image = FAULTS[fault](rng, image, TILE * float(length(camera.axes(np.zeros(2)).T).max()))
    if suite.blurs:
        sigma = _nth(suite.blurs, index)
        image, kind = cv2.GaussianBlur(image, (0, 0), sigma), f"blur-{sigma}"
    table.dice[at:at] = lost
    label = label_of(scene)
    label["decidable"] &= fault not in ("lost-die", "burnt-die")
    return image, {"kind": fault or surprise or kind, **label}


def _nth(values: Sequence[T], index: int) -> T:
    return values[index % len(values)]


def _stock(
    rng: Generator, suite: Suite, deck: str, fault: str | None, printings: Printings
) -> Stock:
    stock = box_stock(rng, printings, 0, reprint=False) if deck == "box" else kit_stock(rng)
    if suite.blurs:
        stock = other_makers_dice(rng, stock)
    if fault and deck == "box":
        stock = other_edition(rng, stock, fading=float(fault == "faint"))
    return stock


def _laid(rng: Generator, suite: Suite, stock: Stock, *, is_hard: bool) -> Table:
    names = laying.deal(rng, stock.deck, hard=is_hard)
    outline = disorder.any_outline(rng) if suite.is_disputed else laying.Outline()
    ring = laying.lay_ring(rng, names, messy=is_hard and rng.random() < 0.7, outline=outline)
    tops = (*tabletops.TRAINING, *tabletops.UNSEEN) if is_hard else suite.tops
    table = Table(stock, tabletops.tabletop(rng, tops), ring)
    if stock.deck == "shapes":
        laying.put_marker(rng, table, int(rng.integers(len(ring))))
    laying.roll(rng, table, hard=is_hard)
    if stock.deck == "shapes" and (ruling := true_ruling(table)):
        for number in rng.permutation(10)[: rng.integers(0, 5)]:
            is_right = ruling.answer is not None and rng.random() < 0.3
            place = ruling.answer or 0 if is_right else int(rng.integers(len(ring)))
            laying.put_token(rng, table, int(number) + 1, place)
    laying.clutter(rng, table, hard=is_hard)
    return table


def _on_the_route(rng: Generator, table: Table) -> int:
    """The answer half of the time, and else another place that the amoeba visits."""
    ruling = true_ruling(table)
    route = [step.place for step in ruling.route] if ruling and ruling.route else [0]
    return route[-1] if rng.random() < 0.5 else pick(rng, route)


def _dispute(rng: Generator, table: Table) -> None:
    """Hands have hit the cards on the route and elsewhere, and the dice may lie badly."""
    places = disorder.disturb(rng, table, int(rng.integers(1, 4)), _on_the_route(rng, table))
    if rng.random() < 0.2:
        tile = table.tiles[pick(rng, places)]
        laying.put_hand(rng, table, tile.at + rng.normal(0, 15, 2))
    if (luck := rng.random()) < 0.2:
        disorder.land_on_tile(rng, table, pick(rng, table.dice))
    elif luck < 0.25:
        disorder.cock(rng, table, pick(rng, table.dice))


def _aimed(rng: Generator, table: Table, kind: str, fault: str | None) -> Camera:
    is_hard = kind == "hard"
    if kind == "webcam" or (is_hard and rng.random() < 0.5):
        size = (1280, 720) if is_hard and rng.random() < 0.4 else (1920, 1080)
        tilt = rng.uniform(0, 15)
    else:
        size = pick(rng, [(2016, 1512), (1512, 2016)])
        tilt = rng.uniform(10, 60 if is_hard else 45)
    camera = laying.aim(rng, table, size, tilt, rng.uniform(0.82, 0.97))
    if fault == "480p":
        return laying.aim(rng, table, (854, 480), rng.uniform(0, 15), 0.95)
    if fault == "wide-lens":
        corners = np.vstack([tile.corners() for tile in table.tiles])
        wide = replace(camera, focal=max(size) * 0.4, barrel=rng.uniform(0.3, 0.8))
        return wide.framing(corners, 0.9 if table.stock.deck == "box" else 0.75, np.zeros(2))
    return camera
