"""A drawn table that can be played on, photographed and filmed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from paniclab_vision.vision.imaging.arrays import Array
from scripts.scenes import laying, tabletops
from scripts.scenes.artwork.printings import Printings
from scripts.scenes.artwork.stock import box_stock, kit_stock
from scripts.scenes.camera import Camera
from scripts.scenes.play.gestures import Gesture, Grip, seated
from scripts.scenes.play.limbs import Lighting, with_arms
from scripts.scenes.render import Rendering, render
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
    """Change `table`, `camera` or `light`; then take a `photo`, or `hold` for the film.

    A race is scripted beside the shots, and `hold` films it:

        studio = Studio(RULEBOOK_RING, "box", size=(1280, 720), fps=30, room=120)
        settled = studio.throw(RULEBOOK_ROLLS[0])
        studio.land(hour=3, index=5, time=settled + 1)
        studio.land(hour=9, index=5, time=settled + 1.2, grip="flat")
        studio.hold(3)
        studio.write(path)
    """

    def __init__(
        self,
        cards: Sequence[str],
        deck: str,
        seed: int = 0,
        size: tuple[int, int] = (1440, 1080),
        fps: int = FPS,
        room: float = 0,
    ) -> None:
        """`room` is how many more millimetres of table show above and below the ring."""
        self.rng, self._seed = np.random.default_rng(seed), seed
        stock = box_stock(self.rng, Printings(), 1) if deck == "box" else kit_stock(self.rng)
        self.table = Table(stock, tabletops.tabletop(self.rng, tabletops.PLAIN))
        self.lay(cards)
        reach = laying.radius(self.table) + (50 if deck == "box" else 90) + room
        self.camera = Camera(size, focal=size[1] * 450 / reach, distance=900)
        self.light, self.fps = 1.0, fps
        self.lighting = Lighting()
        self.gestures: list[Gesture] = []
        self._shots: list[tuple[Array, Camera, int]] = []

    @property
    def time(self) -> float:
        return sum(count for *_, count in self._shots) / self.fps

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
        self._shots.append((self.photo(), self.camera, max(round(seconds * self.fps), 1)))

    def throw(self, faces: str) -> float:
        """Film the dice tumbling, and return the time at which they come to rest."""
        for _ in range(6):
            laying.roll(self.rng, self.table)
            self.hold(1 / FPS)
        self.roll(faces)
        return self.time

    def hand(self, hour: float, grip: Grip = "point") -> Gesture:
        """A hand of the player who sits at that hour. It is in the film while it moves."""
        way = np.array([np.sin(hour * np.pi / 6), -np.cos(hour * np.pi / 6)])
        rng = np.random.default_rng([self._seed, round(100 * hour)])
        player = seated(rng, way, laying.radius(self.table))
        player = replace(
            player, shoulder=way * (player.shoulder @ way), rest=way * 750, tremble=0.5, fidget=0
        )
        self.gestures.append(Gesture(player, grip))
        return self.gestures[-1]

    def land(
        self, hour: float, index: int, time: float, stay: float = 1.2, grip: Grip = "point"
    ) -> None:
        """That player's hand arrives on a card at that time, and leaves `stay` seconds later."""
        gesture = self.hand(hour, grip)
        gesture.reach(self.table.tiles[index].at, time)
        gesture.withdraw(time + stay)

    def frames(self) -> Iterator[Array]:
        shots = ((image, camera) for image, camera, count in self._shots for _ in range(count))
        for number, (image, camera) in enumerate(shots):
            time = number / self.fps
            moving = [one for one in self.gestures if one.moves[0].start < time < one.moves[-1].end]
            yield with_arms(image, camera, self.lighting, moving, time) if moving else image

    def nudge(self, right: float, down: float, turn: float) -> None:
        self.camera = replace(self.camera, shift=(right, down), roll=turn)

    def write(self, path: Path, noise: float = 0) -> Path:
        """`noise` is a sensor's, in grey levels: with it no two frames running are alike."""
        codec = cv2.VideoWriter.fourcc(*"mp4v")
        writer = cv2.VideoWriter(str(path), codec, self.fps, self.camera.size)
        shape = (7 if noise else 0, *self.camera.size[::-1], 3)
        grains = (self.rng.standard_normal(shape, np.float32) * noise).round().astype(np.int16)
        for number, frame in enumerate(self.frames()):
            grain = grains[number % len(grains)] if noise else None
            writer.write(frame if grain is None else cv2.add(frame, grain, dtype=cv2.CV_8U))
        writer.release()
        return path
