"""Tables and tools that many tests use."""

import json
import math
import sys
from dataclasses import dataclass
from pathlib import Path

from typer.testing import CliRunner

from paniclab_vision.hosts.cli.main import app
from paniclab_vision.hosts.desktop.photos import jpeg
from scripts.scenes import laying
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "tests/fixtures/images"
LABELS = {
    label["kind"]: label
    for label in map(json.loads, (IMAGES / "labels.jsonl").read_text().splitlines())
}
WEBCAM = IMAGES / "webcam.jpg"
PANICLAB = (sys.executable, "-m", "paniclab_vision")
RULEBOOK_ANSWERS = (5, 6, 3)
"""For each of RULEBOOK_ROLLS, an index into RULEBOOK_RING."""
KIT_RING = (
    *("star-red", "square-green", "circle-red", "triangle-blue", "circle-yellow", "circle-blue"),
    *("square-red", "star-green", "triangle-yellow", "square-blue", "circle-green", "star-blue"),
)


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (only,) = self.lines
        return only


def paniclab(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    return Ran(result.exit_code, result.stdout, result.stderr)


def box_table(roll=RULEBOOK_ROLLS[0], ring=RULEBOOK_RING, seed=2):
    studio = Studio(ring, "box", seed)
    studio.roll(roll)
    return studio


def kit_table(roll="circle circle blue down", ring=KIT_RING, start=0):
    studio = Studio(ring, "shapes", 4)
    if start is not None:
        laying.put_marker(studio.rng, studio.table, start)
    studio.roll(roll)
    return studio


def save(studio, path):
    path.write_bytes(jpeg(studio.photo(), 92))
    return path


def index_at(studio, point):
    """Which of the studio's cards lies at a pixel."""
    centers = [studio.camera.project(tile.at) for tile in studio.table.tiles]
    index = min(range(len(centers)), key=lambda index: math.dist(centers[index], point))
    assert math.dist(centers[index], point) < 0.4 * math.dist(centers[index], centers[index - 1])
    return index


def answered(studio, verdict):
    assert verdict["status"] == "ok", verdict["message"]
    return index_at(studio, verdict["answer"]["center"])


def position_of(studio, verdict, index):
    ring = verdict["ring"]
    return next(entry["position"] for entry in ring if index_at(studio, entry["center"]) == index)
