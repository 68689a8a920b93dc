"""Measure what ten corrected rolls teach, on generated boxes in styles that training never saw.

python -m scripts.learn --printings DIR
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from paniclab_vision.hosts.desktop.referee import load_referee
from scripts.learn.families import Family, photos_of
from scripts.scenes.artwork.printings import Printings, load_printings
from scripts.scenes.artwork.styles import STYLES

_ROLLS = 10
_FRESH = 20
_SEEDS_A_BOX = 100
_USUAL = "usual"
"""In place of a style: a box that the networks know."""
_FAMILIES = {
    "at first": (0, 0, False),
    "corrected": (_ROLLS, 0, False),
    "1 in 10 mistaken": (_ROLLS, 0.1, False),
    "half mistaken, meddling": (_ROLLS, 0.5, True),
}


def _measured(
    printings: Printings, own: tuple[int, int], style: str, seed: int
) -> list[Counter[str]]:
    cv2.setNumThreads(1)
    referee, marks = load_referee(threads=1), []
    style, own = (next(iter(STYLES)), (0, 0)) if style == _USUAL else (style, own)
    photos = photos_of(referee, style, seed, _ROLLS + _FRESH, printings, *own)
    for rolls, mistaken, is_meddling in _FAMILIES.values():
        family = Family(referee, np.random.default_rng(seed), mistaken, is_meddling)
        family.play(photos[:rolls])
        marks.append(family.marks(photos[_ROLLS:]))
    return marks


def _cell(marks: Counter[str]) -> str:
    """A table is spoilt if it was right with nothing learnt, and is wrong now."""
    return "{answered}/{decidable}, {wrong} wrong, {spoilt} spoilt".format_map(marks)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--printings", type=Path, help="without it, the rest is drawn too")
    parser.add_argument("--boxes", type=int, default=3, help="of each style")
    parser.add_argument("--cards", type=int, default=4, help="kinds of card in the style, up to 15")
    parser.add_argument("--dice", type=int, default=1, help="dice in the style, up to 3")
    parser.add_argument("--seed", type=int, default=12_000_000)
    options = parser.parse_args()
    printings = load_printings(options.printings, ["scanned"]) if options.printings else Printings()
    print(f"{'':14}", *(f"{name:>28}" for name in _FAMILIES))
    with ProcessPoolExecutor() as pool:
        for index, style in enumerate([*STYLES, _USUAL]):
            boxes = range(index * options.boxes, (index + 1) * options.boxes)
            seeds = [options.seed + _SEEDS_A_BOX * box for box in boxes]
            columns = zip(
                *pool.map(
                    partial(_measured, printings, (options.cards, options.dice), style), seeds
                ),
                strict=True,
            )
            totals = (sum(column, Counter[str]()) for column in columns)
            cells = map(_cell, totals)
            print(f"{style:14}", *(f"{cell:>28}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
