"""A drawn table that can be played on, photographed and filmed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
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
RULEBOOK_RING = (
    *("lab-blue", "slug-orange-striped", "tentacle-purple-striped", "tentacle-orange-dotted"),
    *("slug-purple-striped", "slug-purple-dotted", "tentacle-orange-striped"),
    *("tentacle-purple-dotted", "vent", "lab-yellow", "slug-purple-dotted", "mutation-pattern"),
    *("slug-orange-dotted", "slug-orange-striped", "mutation-color", "vent", "slug-orange-dotted"),
    *("lab-red", "tentacle-purple-striped", "tentacle-orange-dotted", "tentacle-purple-dotted"),
    *("tentacle-orange-striped", "mutation-shape", "slug-purple-striped", "vent"),
)
RULEBOOK_ROLLS = (
    "slug purple dotted blue-white",
    "tentacle orange striped red-black",
    "tentacle purple striped yellow-white",
)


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

    def write(self, path: Path, noise: float = 0) -> Path:
        """`noise` is a sensor's, in grey levels: with it no two frames running are alike."""
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), FPS, self.camera.size)
        shape = (7 if noise else 0, *self.camera.size[::-1], 3)
        grains = (self.rng.standard_normal(shape, np.float32) * noise).round().astype(np.int16)
        for image, count in self._shots:
            frames = [cv2.add(image, grain, dtype=cv2.CV_8U) for grain in grains] or [image]
            for frame in islice(cycle(frames), count):
                writer.write(frame)
        writer.release()
        return path
