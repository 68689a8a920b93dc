"""The generated tables that the published figures are measured on."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length
from scripts.measure.truth import Label, label_of, true_ruling
from scripts.scenes import laying, tabletops
from scripts.scenes.editions import other_edition
from scripts.scenes.exposure import exposed
from scripts.scenes.faults import FAULTS
from scripts.scenes.paint import pick
from scripts.scenes.printings import Printings
from scripts.scenes.render import render
from scripts.scenes.stock import Stock, box_stock, kit_stock
from scripts.scenes.styles import other_makers_dice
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


_FAULTS = (*FAULTS, "480p", "wide-lens", "faint")
_BLURS = (1, 2, 2.5, 3, 3.5, 4, 5)
SUITES = {
    "mixed": Suite(3000, 2_400_000, ("webcam", "phone", "hard")),
    "kit": Suite(1000, 3_500_000, ("webcam", "phone"), ("shapes",), tabletops.UNSEEN),
    "harsh": Suite(400, 5_300_000, ("hard",), ("box", "box", "box", "shapes"), harsh=True),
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
    """Each table is of another box, unless it is laid from one family's `own`."""
    rng = np.random.default_rng(suite.first_seed + index)
    kind, deck = suite.kinds[index % len(suite.kinds)], suite.decks[index % len(suite.decks)]
    hard = kind == "hard"
    stock = own or (
        box_stock(rng, printings, 0, reprint=False) if deck == "box" else kit_stock(rng)
    )
    if suite.blurs:
        stock = other_makers_dice(rng, stock)
    fault = suite.faults[index % len(suite.faults)] if suite.faults else None
    if fault and deck == "box":
        stock = other_edition(rng, stock, fading=float(fault == "faint"))
    ring = laying.lay_ring(
        rng, laying.deal(rng, deck, hard=hard), messy=hard and rng.random() < 0.7
    )
    tops = (*tabletops.TRAINING, *tabletops.UNSEEN) if hard else suite.tops
    table = Table(stock, tabletops.tabletop(rng, tops), ring)
    if deck == "shapes":
        laying.put_marker(rng, table, int(rng.integers(len(ring))))
    laying.roll(rng, table, hard=hard)
    if deck == "shapes" and (ruling := true_ruling(table)):
        for number in rng.permutation(10)[: rng.integers(0, 5)]:
            is_right = ruling.answer is not None and rng.random() < 0.3
            laying.put_token(
                rng,
                table,
                int(number) + 1,
                ruling.answer or 0 if is_right else int(rng.integers(len(ring))),
            )
    laying.clutter(rng, table, hard=hard)
    if kind == "webcam" or (hard and rng.random() < 0.5):
        size, tilt = (
            (1280, 720) if hard and rng.random() < 0.4 else (1920, 1080),
            rng.uniform(0, 15),
        )
    else:
        size, tilt = pick(rng, [(2016, 1512), (1512, 2016)]), rng.uniform(10, 60 if hard else 45)
    camera = laying.aim(rng, table, size, tilt, rng.uniform(0.82, 0.97))
    if fault == "480p":
        camera = laying.aim(rng, table, size := (854, 480), rng.uniform(0, 15), 0.95)
    elif fault == "wide-lens":
        corners = np.vstack([tile.corners() for tile in table.tiles])
        wide = replace(camera, focal=max(size) * 0.4, barrel=rng.uniform(0.3, 0.8))
        camera = wide.framing(corners, 0.9 if deck == "box" else 0.75, np.zeros(2))
    at = index % len(table.dice)
    lost = [table.dice.pop(at)] if fault == "lost-die" else []
    if fault == "burnt-die":
        table.dice[at].glare = 1
    elif fault == "finger":
        laying.put_hand(rng, table, table.dice[at].at + rng.normal(0, 8, 2))
    scene = render(rng, table, replace(camera, mirrored=kind == "webcam" and rng.random() < 0.1))
    blur = min(size) / (1700 if hard and not suite.harsh else 1200)
    image = exposed(rng, scene.image, hard=hard, blur=blur, metered=not suite.harsh)
    if fault in FAULTS:
        image = FAULTS[fault](rng, image, TILE * float(length(camera.axes(np.zeros(2)).T).max()))
    if suite.blurs:
        spread = suite.blurs[index % len(suite.blurs)]
        image, kind = cv2.GaussianBlur(image, (0, 0), spread), f"blur-{spread}"
    table.dice[at:at] = lost
    label = label_of(scene)
    label["decidable"] &= fault not in ("lost-die", "burnt-die")
    return image, {"kind": fault or kind, **label}
