"""The generated tables that the published figures are measured on."""

from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.vision.arrays import Array
from scripts.measure.truth import Label, label_of, true_ruling
from scripts.scenes import laying, tabletops
from scripts.scenes.exposure import exposed
from scripts.scenes.paint import pick
from scripts.scenes.printings import Printings
from scripts.scenes.render import render
from scripts.scenes.stock import box_stock, kit_stock
from scripts.scenes.table import Table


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


SUITES = {
    "unseen-box": Suite(500, 1_000_000, ("webcam",)),
    "mixed": Suite(3000, 2_100_000, ("webcam", "phone", "hard")),
    "kit": Suite(1000, 3_200_000, ("webcam", "phone"), ("shapes",), tabletops.UNSEEN),
    "harsh": Suite(400, 5_000_000, ("hard",), ("box", "box", "box", "shapes"), harsh=True),
    "calibration": Suite(
        1200,
        4_000_000,
        ("webcam", "hard", "phone", "hard", "hard"),
        ("box", "box", "box", "shapes"),
        harsh=True,
    ),
}


def make_table(suite: Suite, index: int, printings: Printings) -> tuple[Array, Label]:
    rng = np.random.default_rng(suite.first_seed + index)
    kind, deck = suite.kinds[index % len(suite.kinds)], suite.decks[index % len(suite.decks)]
    hard = kind == "hard"
    stock = box_stock(rng, printings, 0, reprint=False) if deck == "box" else kit_stock(rng)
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
    scene = render(rng, table, replace(camera, mirrored=kind == "webcam" and rng.random() < 0.1))
    blur = min(size) / (1700 if hard and not suite.harsh else 1200)
    image = exposed(rng, scene.image, hard=hard, blur=blur, metered=not suite.harsh)
    return image, {"kind": kind, **label_of(scene)}
