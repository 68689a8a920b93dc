"""A drawn table that can be played on, photographed and filmed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from paniclab_vision.vision.arrays import Array
from scripts.scenes import laying, tabletops
from scripts.scenes.camera import Camera
from scripts.scenes.printings import Printings
from scripts.scenes.render import Rendering, render
from scripts.scenes.stock import box_stock, kit_stock
from scripts.scenes.table import Table

FPS = 15


class Studio:
    """Change `table`, `camera` or `light`; then take a `photo`, or `hold` for the film."""

    def __init__(
        self, cards: Sequence[str], deck: str, seed: int = 0, size: tuple[int, int] = (1440, 1080)
    ) -> None:
        self.rng, self._seed = np.random.default_rng(seed), seed
        stock = box_stock(self.rng, Printings(), 1) if deck == "box" else kit_stock(self.rng)
        self.table = Table(stock, tabletops.tabletop(self.rng, tabletops.PLAIN))
        self.lay(cards)
        reach = laying.radius(self.table) + (50 if deck == "box" else 90)
        self.camera = Camera(size, focal=size[1] * 450 / reach, distance=900)
        self.light = 1.0
        self._shots: list[tuple[Array, int]] = []

    @property
    def time(self) -> float:
        return sum(count for _, count in self._shots) / FPS

    def lay(self, cards: Sequence[str]) -> None:
        self.table.tiles, self.table.discs = laying.lay_ring(self.rng, cards), []

    def roll(self, faces: str) -> None:
        """The four top faces, such as `slug purple dotted blue-white`."""
        laying.roll(self.rng, self.table, faces.split())

    def scene(self) -> Rendering:
        return render(np.random.default_rng(self._seed), self.table, self.camera)

    def photo(self) -> Array:
        return cv2.convertScaleAbs(
            cv2.GaussianBlur(self.scene().image, (0, 0), 0.5), alpha=self.light
        )

    def hold(self, seconds: float) -> None:
        self._shots.append((self.photo(), max(round(seconds * FPS), 1)))

    def throw(self, faces: str) -> float:
        """Film the dice tumbling, and return the time at which they come to rest."""
        for _ in range(6):
            laying.roll(self.rng, self.table)
            self.hold(0)
        self.roll(faces)
        return self.time

    def nudge(self, right: float, down: float, turn: float) -> None:
        self.camera = replace(self.camera, shift=(right, down), roll=turn)

    def write(self, path: Path) -> Path:
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), FPS, self.camera.size)
        for image, count in self._shots:
            for _ in range(count):
                writer.write(image)
        writer.release()
        return path
