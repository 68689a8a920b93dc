"""A generated race as a camera films it, frame by frame, with what truly happened."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.crops import Pyramid
from paniclab_vision.vision.imaging.picture import Picture
from scripts.measure.truth import true_ruling
from scripts.scenes import laying, races, tabletops
from scripts.scenes.camera import Camera
from scripts.scenes.gestures import Gesture, Player, seated
from scripts.scenes.limbs import any_lighting, with_arms
from scripts.scenes.paint import any_color, pick
from scripts.scenes.printings import Printings
from scripts.scenes.render import render
from scripts.scenes.stock import box_stock
from scripts.scenes.table import Table

SIZE = (1280, 720)
_GRAIN = np.random.default_rng(0).standard_normal((SIZE[1] + 64, SIZE[0] + 64, 3), np.float32)
_MARGIN = 32
"""Pixels that are drawn outside the picture, for a swaying camera to see."""


def _rolled(rng: Generator, table: Table) -> int:
    """Roll until the dice have an answer."""
    while True:
        laying.roll(rng, table)
        if (ruling := true_ruling(table)) and ruling.answer is not None:
            return ruling.answer


class RaceFilm:
    """Every other seed has players with a habit, and every third a leaning camera."""

    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._seed, self.fps = seed, pick(rng, [15, 20, 24, 30, 30, 30, 60])
        self.habit = pick(rng, races.HABITS) if seed % 2 else "tidy"
        self.is_leaning = seed % 3 == 0
        table = Table(box_stock(rng, Printings(), 1), tabletops.tabletop(rng, tabletops.EVERYDAY))
        table.tiles = laying.lay_ring(rng, laying.deal(rng, "box", hard=False))
        self._ring = np.array([tile.at for tile in table.tiles])
        self.answer = _rolled(rng, table)
        self._camera = self._aim()
        self._light = any_lighting(rng, min(rng.uniform(0.3, 0.8) / self.fps, 1 / 40))
        self._tables = self._draw_tables(table, self._cast(laying.radius(table)))
        self._sway = rng.uniform(2, 9) if rng.random() < 0.3 else 0
        self._phases, self._metering = rng.uniform(0, 7, (2, 3)), rng.uniform(0, 0.9)
        self._grain = (_GRAIN * rng.uniform(1, 4)).round().astype(np.int8)
        self._half_grain = self._grain[: SIZE[1] // 2 + 64, : SIZE[0] // 2 + 64] // 2
        self._gain, self._metered = 1.0, 0.0

    def _aim(self) -> Camera:
        rng = self._rng
        focal, tilt, roll = SIZE[0] * rng.uniform(0.7, 1.1), rng.uniform(0, 20), rng.uniform(0, 7)
        if self.is_leaning:
            tilt, roll = rng.uniform(28, 45), rng.normal(0, 0.05)
        camera = Camera(SIZE, focal, 1, np.radians(tilt), rng.uniform(0, 7), roll)
        camera = camera.framing(self._ring, rng.uniform(0.62, 0.82), rng.uniform(-0.2, 0.2, 2))
        return replace(camera, size=(SIZE[0] + 2 * _MARGIN, SIZE[1] + 2 * _MARGIN))

    def _draw_tables(self, table: Table, waiting: list[Gesture]) -> list[list[Array]]:
        """Bare, with the dice tumbling twice, and with them at rest; each at two sizes."""
        images, throws = [], [[], [], [], table.dice]
        for number in (1, 2):
            laying.roll(self._rng, table)
            throws[number] = table.dice
        for dice in throws:
            rng, laid = np.random.default_rng(self._seed), replace(table, dice=dice)
            image = render(rng, laid, self._camera).image
            image = cv2.GaussianBlur(image, (0, 0), 0.5)
            image = with_arms(image, self._camera, self._light, waiting, 0)
            half = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            images.append([image, half])
        return images

    def _seat(self, radius: float) -> list[Player]:
        """Those with habits are a family, with heads, and a seat between their shoulders."""
        rng, is_family = self._rng, self.habit != "tidy"
        count = int(rng.integers(2, 7 if is_family else 11))
        hours = (
            rng.uniform(0, 12) + (np.arange(count) + rng.normal(0, 0.07, count)) * 12 / count
        ) % 12
        self.seats = {chr(ord("A") + number): hour for number, hour in enumerate(hours.tolist())}
        to_table, players = np.linalg.inv(self._camera.axes(np.zeros(2))), []
        for turn in hours * np.pi / 6:
            way = to_table @ (np.sin(turn), -np.cos(turn))
            in_view = rng.random() < (0.6 if is_family else 0.25)
            player = seated(rng, way / np.hypot(*way), radius, in_view=in_view)
            if is_family:
                shoulder, rest = (
                    player.shoulder - player.across / 2,
                    player.rest - player.across / 3,
                )
                player = replace(player, shoulder=shoulder, rest=rest, hair=any_color(rng))
            players.append(player)
        return players

    def _cast(self, radius: float) -> list[Gesture]:
        """Returns the hands that never move, which are drawn once."""
        rng, ring, players = self._rng, self._ring, self._seat(radius)
        self.landings = races.plan(rng, len(players), len(ring), self.answer, self.habit)
        gestures = races.acted(rng, players, self.landings, ring, self.answer, self.habit)
        roller = int(rng.integers(len(players)))
        throw = races.throw(rng, players[roller])
        own = next((one for one in gestures if one.player is players[roller]), None)
        if own is None:
            gestures.insert(0, throw)
        elif own.moves[0].start > throw.moves[-1].end:
            own.moves[:0] = throw.moves
        hands = players + [one.other_hand for one in players if one.hair]
        busy = {tuple(one.player.shoulder) for one in gestures}
        self._gestures = gestures[:: pick(rng, [1, 1, 1, -1])]
        self.times = (np.arange(int((self.landings[-1].time + 1.1) * self.fps)) / self.fps).tolist()
        return [Gesture(one, "flat") for one in hands if tuple(one.shoulder) not in busy]

    def _swayed(self, time: float) -> Array:
        """From the drawn picture's pixels to the frame's."""
        waves = np.sin(np.outer((2.3, 7.1), (1, 1.2, 0.8)) * time + self._phases)
        x, y, turn = self._sway * (waves[0] + 0.3 * waves[1])
        move = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), 0.06 * turn, 1)
        move[:, 2] += (x - _MARGIN, y - _MARGIN)
        return np.asarray(move)

    def centers(self, time: float) -> Array:
        """Of the tiles, in that frame."""
        return self._in_frame(self._camera.project(self._ring), time)

    def _in_frame(self, pixels: Array, time: float) -> Array:
        move = self._swayed(time)
        return np.asarray(pixels @ move[:, :2].T + move[:, 2])

    def picture(self, time: float) -> Picture:
        return Picture(_Levels(self, time), SIZE)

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


class _Levels(Pyramid):
    """Drawn at half its size, and in full only when the table is read."""

    def __init__(self, film: RaceFilm, time: float) -> None:
        super().__init__(film.frame(time, halved=True), OPENCV)
        self._film, self._time = film, time
        self._full: Array | None = None

    def level(self, index: int) -> Array:
        if index:
            return super().level(index - 1)
        if self._full is None:
            self._full = self._film.frame(self._time)
        return self._full
