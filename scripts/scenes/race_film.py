"""A generated race as a camera films it, frame by frame, with what truly happened."""

from dataclasses import replace

import cv2
import numpy as np

from paniclab_vision.vision.arrays import Array
from scripts.scenes import laying, races, tabletops
from scripts.scenes.camera import Camera
from scripts.scenes.gestures import Gesture, seated
from scripts.scenes.limbs import Lighting, with_arms
from scripts.scenes.paint import pick
from scripts.scenes.printings import Printings
from scripts.scenes.render import render
from scripts.scenes.stock import box_stock
from scripts.scenes.table import Table

SIZE = (1280, 720)
_GRAIN = np.random.default_rng(0).standard_normal((SIZE[1] + 64, SIZE[0] + 64, 3), np.float32)
_MARGIN = 32
"""Pixels that are drawn outside the picture, for a swaying camera to see."""


class RaceFilm:
    """The answer is any tile: the dice are there to start the race, and are not ruled on."""

    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._seed, self.fps = seed, pick(rng, [15, 20, 24, 30, 30, 30, 60])
        table = Table(box_stock(rng, Printings(), 1), tabletops.tabletop(rng, tabletops.EVERYDAY))
        table.tiles = laying.lay_ring(rng, laying.deal(rng, "box", hard=False))
        self._ring = np.array([tile.at for tile in table.tiles])
        self.answer = int(rng.integers(len(self._ring)))
        self._camera = self._aim()
        self._tables = self._draw_tables(table)
        self._cast(laying.radius(table))
        shadow = rng.uniform(0.5, 0.9) * np.exp(rng.normal(0, 0.025) * np.array([1, 0, -1]))
        x, y = rng.normal(0, 0.4, 2).tolist()
        shutter = min(rng.uniform(0.3, 0.8) / self.fps, 1 / 40)
        self._light = Lighting((x, y), tuple(shadow), rng.uniform(4, 30), shutter)
        self._sway = rng.uniform(2, 9) if rng.random() < 0.3 else 0
        self._phases, self._metering = rng.uniform(0, 7, (2, 3)), rng.uniform(0, 0.9)
        self._grain = (_GRAIN * rng.uniform(1, 4)).round().astype(np.int8)
        self._half_grain = self._grain[: SIZE[1] // 2 + 64, : SIZE[0] // 2 + 64] // 2
        self._gain, self._metered = 1.0, 0.0

    def _aim(self) -> Camera:
        rng = self._rng
        focal, tilt = SIZE[0] * rng.uniform(0.7, 1.1), np.radians(rng.uniform(0, 20))
        camera = Camera(SIZE, focal, 1, tilt, rng.uniform(0, 7), rng.uniform(0, 7))
        camera = camera.framing(self._ring, rng.uniform(0.62, 0.82), rng.uniform(-0.2, 0.2, 2))
        return replace(camera, size=(SIZE[0] + 2 * _MARGIN, SIZE[1] + 2 * _MARGIN))

    def _draw_tables(self, table: Table) -> list[list[Array]]:
        """Bare, with the dice tumbling twice, and with them at rest; each at two sizes."""
        images = []
        for _ in range(4):
            image = render(np.random.default_rng(self._seed), table, self._camera).image
            image = cv2.GaussianBlur(image, (0, 0), 0.5)
            half = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            images.append([image, half])
            laying.roll(self._rng, table)
        return images

    def _cast(self, radius: float) -> None:
        rng, count = self._rng, int(self._rng.integers(2, 11))
        hours = (
            rng.uniform(0, 12) + (np.arange(count) + rng.normal(0, 0.07, count)) * 12 / count
        ) % 12
        self.seats = {chr(ord("A") + number): hour for number, hour in enumerate(hours.tolist())}
        to_table = np.linalg.inv(self._camera.axes(np.zeros(2)))
        ways = [to_table @ (np.sin(turn), -np.cos(turn)) for turn in hours * np.pi / 6]
        players = [
            seated(rng, way / np.hypot(*way), radius, in_view=rng.random() < 0.25) for way in ways
        ]
        self.landings = races.plan(rng, count, len(self._ring), self.answer)
        gestures = {
            one.player: races.act(rng, players[one.player], one, self._ring, self.answer)
            for one in self.landings
        }
        roller = int(rng.integers(count))
        throw = races.throw(rng, players[roller])
        if roller not in gestures:
            gestures[roller] = throw
        elif gestures[roller].moves[0].start > throw.moves[-1].end:
            gestures[roller].moves[:0] = throw.moves
        waiting = [Gesture(one, "flat") for at, one in enumerate(players) if at not in gestures]
        self._gestures = waiting + list(gestures.values())[:: pick(rng, [1, 1, 1, -1])]
        self.times = (np.arange(int((self.landings[-1].time + 1.1) * self.fps)) / self.fps).tolist()

    def _swayed(self, time: float) -> Array:
        """From the drawn picture's pixels to the frame's."""
        waves = np.sin(np.outer((2.3, 7.1), (1, 1.2, 0.8)) * time + self._phases)
        x, y, turn = self._sway * (waves[0] + 0.3 * waves[1])
        move = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), 0.06 * turn, 1)
        move[:, 2] += (x - _MARGIN, y - _MARGIN)
        return np.asarray(move)

    def centers(self, time: float) -> Array:
        """Of the tiles, in that frame."""
        move = self._swayed(time)
        return np.asarray(self._camera.project(self._ring) @ move[:, :2].T + move[:, 2])

    def frame(self, time: float, *, halved: bool = False) -> Array:
        """Ask in order of time: the exposure follows what the frames before have shown."""
        tumbling = 1 + int(time * self.fps + 0.5) % 2
        table = self._tables[3 if time >= races.SETTLED else tumbling * (time >= races.THROWN)]
        image = with_arms(table[halved], self._camera, self._light, self._gestures, time)
        move, (width, height) = self._swayed(time), (side // (1 + halved) for side in SIZE)
        move[:, 2] /= 1 + halved
        image = cv2.warpAffine(image, move, (width, height))
        wanted = (table[1][::8, ::8].mean() / image[::8, ::8].mean()) ** (2 * self._metering)
        self._gain += (wanted - self._gain) * min((time - self._metered) / 0.25, 1)
        self._metered = time
        y, x = np.random.default_rng([self._seed, round(1000 * time)]).integers(0, 64, 2)
        grain = (self._half_grain if halved else self._grain)[y : y + height, x : x + width]
        return cv2.addWeighted(image, self._gain, grain, 1, 0, dtype=cv2.CV_8U)
