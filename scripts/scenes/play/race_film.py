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
from scripts.scenes import laying, tabletops
from scripts.scenes.artwork.printings import Printings
from scripts.scenes.artwork.stock import box_stock
from scripts.scenes.camera import Camera
from scripts.scenes.paint import pick
from scripts.scenes.play import races
from scripts.scenes.play.gestures import Gesture, Player
from scripts.scenes.play.habits import HABITS, TIDY
from scripts.scenes.play.limbs import any_light, any_lighting, with_arms
from scripts.scenes.play.throws import ODD_THROWS, PLAIN, any_throw
from scripts.scenes.render import render
from scripts.scenes.table import Die, Table

FRAME_RATES = (15, 20, 24, 30, 30, 30, 30, 60)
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
    """Every other seed has players with a habit, and every third a leaning camera.

    A third of the throws are odd ones.
    """

    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._seed, self.is_leaning = seed, seed % 3 == 0
        self.habit = pick(rng, list(HABITS)) if seed % 2 else TIDY
        self.throw = pick(rng, list(ODD_THROWS)) if rng.random() < 1 / 3 else PLAIN
        top = tabletops.tabletop(rng, tabletops.EVERYDAY)
        self._table = table = Table(box_stock(rng, Printings(), 1), top)
        table.tiles = laying.lay_ring(rng, laying.deal(rng, "box", hard=False))
        self._ring = np.array([tile.at for tile in table.tiles])
        self.answer = _rolled(rng, table)
        self._camera = self._aim()
        self._set_up()
        self._cast()
        self._images: dict[int, list[Array]] = {}
        self._sway = rng.uniform(2, 9) if rng.random() < 0.3 else 0
        self._phases, self._metering = rng.uniform(0, 7, (2, 3)), rng.uniform(0, 0.9)
        self._grain_levels = rng.uniform(1, 4)
        self._grains: dict[bool, Array] = {}

    def _set_up(self) -> None:
        """Choose the frame rate and the light."""
        rng = self._rng
        self.fps, self.light = pick(rng, FRAME_RATES), any_light(rng)
        self._lighting = any_lighting(
            rng, min(rng.uniform(0.3, 0.8) / self.fps, 1 / 40), self.light
        )
        self._gain, self._metered = 1.0, 0.0

    def _aim(self) -> Camera:
        rng = self._rng
        focal, tilt, roll = SIZE[0] * rng.uniform(0.7, 1.1), rng.uniform(0, 20), rng.uniform(0, 7)
        if self.is_leaning:
            tilt, roll = rng.uniform(28, 45), rng.normal(0, 0.05)
        camera = Camera(SIZE, focal, 1, np.radians(tilt), rng.uniform(0, 7), roll)
        camera = camera.framing(self._ring, rng.uniform(0.62, 0.82), rng.uniform(-0.2, 0.2, 2))
        return replace(camera, size=(SIZE[0] + 2 * _MARGIN, SIZE[1] + 2 * _MARGIN))

    def _table_with(self, dice: list[Die]) -> list[Array]:
        """The table with those dice and the hands that never move, at two sizes."""
        if id(dice) not in self._images:
            rng, laid = np.random.default_rng(self._seed), replace(self._table, dice=dice)
            image = cv2.GaussianBlur(render(rng, laid, self._camera).image, (0, 0), 0.5)
            image = with_arms(image, self._camera, self._lighting, self._waiting, 0)
            half = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            self._images[id(dice)] = [image, half]
        return self._images[id(dice)]

    def _seat(self) -> list[Player]:
        """Those with habits are a family."""
        rng, is_family, radius = self._rng, self.habit != TIDY, laying.radius(self._table)
        hours = races.any_seats(rng, is_family=is_family)
        self.seats = {chr(ord("A") + number): hour for number, hour in enumerate(hours.tolist())}
        turns = hours * np.pi / 6
        to_table = np.linalg.inv(self._camera.axes(np.zeros(2)))
        ways = np.stack([np.sin(turns), -np.cos(turns)], axis=1) @ to_table.T
        return [
            races.any_player(rng, way / np.hypot(*way), radius, is_family=is_family) for way in ways
        ]

    def _cast(self) -> None:
        rng, players = self._rng, self._seat()
        order = [players[at] for at in rng.permutation(len(players))]
        throwing = any_throw(rng, self._table, order, self.throw)
        self.settled, self._shots = throwing.settled, throwing.shots
        acts = races.any_race(rng, players, self._ring, self.answer, self.habit, throwing.ready)
        self.landings = races.first_landings(acts)
        gestures = [act.gesture for act in acts.values()]
        if own := next((one for one in gestures if one.player is order[0]), None):
            own.moves[:0] = throwing.moves
        else:
            gestures.insert(0, Gesture(order[0], "flat", moves=throwing.moves))
        self._gestures = throwing.others + gestures[:: pick(rng, [1, 1, 1, -1])]
        hands = players + [one.other_hand for one in players if one.hair]
        busy = {tuple(one.player.shoulder) for one in self._gestures}
        self._waiting = [Gesture(one, "flat") for one in hands if tuple(one.shoulder) not in busy]
        # Most races are called before the end. One with no right hand ends with the film.
        is_won = any(one.index == self.answer for one in self.landings)
        seconds = self.landings[-1].time + (1.8 if is_won else 1.1)
        self.times = (np.arange(int(seconds * self.fps)) / self.fps).tolist()

    def _swayed(self, time: float) -> Array:
        """From the drawn picture's pixels to the frame's."""
        waves = np.sin(np.outer((2.3, 7.1), (1, 1.2, 0.8)) * time + self._phases)
        x, y, turn = self._sway * (waves[0] + 0.3 * waves[1])
        move = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), 0.06 * turn, 1)
        move[:, 2] += (x - _MARGIN, y - _MARGIN)
        return np.asarray(move)

    def centers(self, time: float) -> Array:
        """The tiles' centres in that frame."""
        return self._in_frame(self._camera.project(self._ring), time)

    def _in_frame(self, pixels: Array, time: float) -> Array:
        move = self._swayed(time)
        return np.asarray(pixels @ move[:, :2].T + move[:, 2])

    def picture(self, time: float) -> Picture:
        return Picture(_Levels(self, time), SIZE)

    def frame(self, time: float, *, halved: bool = False) -> Array:
        """Ask in order of time: the exposure follows what the frames before have shown."""
        takes = next(takes for since, takes in reversed(self._shots) if since <= time)
        table = self._table_with(takes[int(time * self.fps + 0.5) % len(takes)])
        image = with_arms(table[halved], self._camera, self._lighting, self._gestures, time)
        move, (width, height) = self._swayed(time), (side // (1 + halved) for side in SIZE)
        move[:, 2] /= 1 + halved
        image = cv2.warpAffine(image, move, (width, height))
        wanted = (table[1][::8, ::8].mean() / image[::8, ::8].mean()) ** (2 * self._metering)
        self._gain += (wanted - self._gain) * min((time - self._metered) / 0.25, 1)
        self._metered = time
        y, x = np.random.default_rng([self._seed, round(1000 * time)]).integers(0, 64, 2)
        if halved not in self._grains:
            levels = _GRAIN[: height + 64, : width + 64] * (self._grain_levels / (1 + halved))
            self._grains[halved] = levels.round().astype(np.int8)
        grain = self._grains[halved][y : y + height, x : x + width]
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
