"""Examples for the landing reader: the signs of hands that the product itself has followed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.networks import OnnxNetwork
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.tracking.hands.arm import Arm, Trace
from paniclab_vision.tracking.scene import Scene
from paniclab_vision.tracking.stabilise.orientation import Orientation
from paniclab_vision.tracking.stabilise.stage import TILE, tiles_of
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.networks import Networks, run_sync
from paniclab_vision.vision.reading import Reading
from paniclab_vision.vision.table_reader import TableReader
from scripts.scenes.acts import Act, any_act
from scripts.scenes.limbs import any_lighting, landmarks
from scripts.scenes.paint import pick
from scripts.scenes.race_film import RaceFilm
from scripts.training.staging import Example

FRAMES = 120
_START, _TAKES_PER_TABLE, _FIRST_SEED = 1.0, 6, 10**9
"""The measured races have smaller seeds."""
_CALM_WAIT = 0.19
_WORST_MATCH, _LOYALTY, _ON_PLACE = 3.0, 0.7, (1.3, 2.0)
"""In tiles. The last is for a hand that is seen, and for one that is hidden."""


class _Rehearsal(RaceFilm):
    """One table, at which others play again and again."""

    def recast(self, rng: Generator) -> None:
        self.fps = pick(rng, [15, 15, 20, 24, 24, 30, 30, 30, 30, 30, 30, 60])
        self._light = any_lighting(rng, min(rng.uniform(0.3, 0.8) / self.fps, 1 / 40))
        players = self._seat(float(length(self._ring).mean()))
        goal, count = int(rng.integers(len(self._ring))), pick(rng, [2, 2, 3, 3, 4])
        first = rng.uniform(1.15, 1.7) if rng.random() < 0.65 else rng.uniform(0.5, 0.7)
        times = first + np.cumsum([0, *rng.uniform(0, pick(rng, [0.15, 0.3]), count)])
        self.acts = []
        for at, time in zip(rng.permutation(len(players))[:count], times, strict=False):
            miss = pick(rng, [0, 0, 0, 0, 1, -1, *rng.integers(len(self._ring), size=2)])
            index = (goal + miss) % len(self._ring)
            self.acts.append(any_act(rng, players[at], self._ring, index, time))
        self._gestures = [act.gesture for act in self.acts][:: pick(rng, [1, 1, 1, -1])]
        for gesture in self._gestures:
            gesture.moves = [
                replace(move, start=move.start + _START, end=move.end + _START)
                for move in gesture.moves
            ]
        self.times = _START + _shown(rng, self.fps, times[len(self.acts) - 1] + 0.7)
        self._gain, self._metered = 1.0, _START
        self._codec = _codec(rng) if rng.random() < 0.35 else None

    def frame(self, time: float, *, halved: bool = False) -> Array:
        image = super().frame(time, halved=halved)
        return self._codec(image) if self._codec and halved else image

    def marks(self, time: float) -> Array:
        """Of each act's arm, in that frame."""
        points = np.array([landmarks(one.gesture, time) for one in self.acts])
        return self._in_frame(self._camera.project(points[..., :2], points[..., 2]), time)


def _shown(rng: Generator, fps: int, seconds: float) -> Array:
    """Some films stall, and some begin at the pace of a table with no race."""
    times = np.arange(int(seconds * fps)) / fps
    if rng.random() < 0.12:
        stall = rng.uniform(0.3, seconds)
        times = times[(times < stall) | (times > stall + rng.uniform(0.08, 0.35))]
    is_idle = (times < rng.uniform(-1, 0.6)) & (np.arange(len(times)) % max(fps // 7, 1) > 0)
    return times[~is_idle]


def _codec(rng: Generator) -> Callable[[Array], Array]:
    """A video codec leaves what hardly moves as it was."""
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    encoder.options = {
        "crf": str(rng.integers(16, 27)),
        "preset": "veryfast",
        "tune": "zerolatency",
    }
    encoder.pix_fmt, encoder.thread_count, decoder.thread_count = "yuv420p", 1, 1
    encoder.framerate = Fraction(30)

    def coded(image: Array) -> Array:
        if not encoder.is_open:
            encoder.height, encoder.width = image.shape[:2]
        (packet,) = encoder.encode(av.VideoFrame.from_ndarray(image, "bgr24"))
        return np.asarray(decoder.decode(packet)[0].to_ndarray(format="bgr24"))

    return coded


async def _no_landings(signs: Array) -> Array:
    return np.full((*signs.shape[:2], labels.AGE_DOUBT + 1), -9.0)


def hand_stories(weights: Path, rng: Generator) -> Iterator[Example]:
    """Those of one table. `weights` is the folder of the other networks for hands."""
    reader, networks = _networks(weights)
    film = _Rehearsal(_FIRST_SEED + int(rng.integers(_FIRST_SEED)))
    film.recast(rng)
    reading = run_sync(reader.read(film.picture(_START), thorough=False))
    if reading.problem or reading.plane is None or len(tiles_of(reading)) < 22:
        return
    for _ in range(_TAKES_PER_TABLE):
        film.recast(rng)
        yield from _followed(film, reading, networks)


@cache
def _networks(weights: Path) -> tuple[TableReader, Networks]:
    reader = load_referee(threads=1).reader
    own = {name: OnnxNetwork(weights / f"{name}.onnx", 1) for name in ("arms", "hands", "touches")}
    return reader, replace(reader.networks, **own, landings=_no_landings)


def _followed(film: _Rehearsal, reading: Reading, networks: Networks) -> Iterator[Example]:
    scene = Scene(_START, film.picture(_START), reading, networks)
    scene.place(reading, Orientation())
    owners: dict[Arm, int | None] = {}
    truths: dict[tuple[Arm, float], tuple[float, float]] = {}
    followers: dict[tuple[int, float], list[Arm]] = {}
    near = set[Arm]()
    for time in film.times[1:].tolist():
        if not run_sync(scene.follow(time, film.picture(time), calm_wait=_CALM_WAIT)):
            break
        run_sync(scene.touched(time, np.zeros((0, 2))))
        near.update(scene.near_the_ring)
        marks = scene.stage.from_frame(film.marks(time))
        owners |= _owners(scene.arms.all, marks, owners)
        for arm in scene.arms.all:
            if (own := owners[arm]) is None or (began := _landed(film.acts[own], time)) is None:
                continue
            seen_by = followers.setdefault((own, began), [])
            is_news = arm in seen_by or len(seen_by) < labels.TIMED_FRAMES
            if is_news and length(arm.place - marks[own, 0]) < _ON_PLACE[arm.is_hidden] * TILE:
                seen_by.append(arm)
                is_timed = seen_by.count(arm) <= labels.TIMED_FRAMES
                truths[arm, time] = 1, time - began if is_timed else np.nan
    for arm in owners:
        if arm in near:
            yield _example(list(arm.trail), truths, arm, has_ended=arm not in scene.arms.all)


def _landed(act: Act, time: float) -> float | None:
    """Since when, if it lies on a tile."""
    spans = ((start + _START, end + _START) for start, end in act.landings)
    return next((start for start, end in spans if start <= time <= end + 0.02), None)


def _owners(arms: list[Arm], marks: Array, before: dict[Arm, int | None]) -> dict[Arm, int | None]:
    """Which act each arm follows. A hidden one stays with its own."""
    ways = marks[:, 0] - marks[:, -1]
    ways /= length(ways)[:, None]
    owners = {arm: before.get(arm) if arm.is_hidden else None for arm in arms}
    pairs = []
    for at, arm in enumerate(arms):
        pose = arm.pose
        apart = (length(marks[:, 0] - arm.place) + length(marks[:, 2] - pose.forearm) / 2) / TILE
        misfits = apart + 2 * length(ways - pose.way) + 1 - pose.chance
        misfits -= _LOYALTY * (np.arange(len(marks)) == before.get(arm))
        pairs += [(misfit, at, own) for own, misfit in enumerate(misfits) if not arm.is_hidden]
    taken = set()
    for misfit, at, own in sorted(pairs):
        if misfit < _WORST_MATCH and own not in taken and owners[arms[at]] is None:
            owners[arms[at]] = own
            taken.add(own)
    return owners


def _example(
    trail: list[Trace],
    truths: dict[tuple[Arm, float], tuple[float, float]],
    arm: Arm,
    *,
    has_ended: bool,
) -> Example:
    """Its truth is each frame's time, whether the hand has landed, and since how long."""
    signs, truth = np.zeros((FRAMES, labels.SIGNS), np.float16), np.zeros((FRAMES, 3), np.float32)
    signs[: len(trail)] = [trace.signs for trace in trail]
    truth[: len(trail)] = [(one.time, *truths.get((arm, one.time), (0, np.nan))) for one in trail]
    return {"signs": signs, "truth": truth, "frames": np.array([len(trail), has_ended])}
