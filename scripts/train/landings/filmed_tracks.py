"""Film races with no throw, and keep what the product's own tracking makes of each hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

import av
import numpy as np
from numpy.random import Generator

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.hands.track import Track
from paniclab_vision.tracking.hands.tracks import Tracks
from paniclab_vision.tracking.scene import Scene
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.orientation import Orientation
from paniclab_vision.tracking.stabilise.view import TILE_PIXELS, tiles_of
from paniclab_vision.tracking.touches.features import MEASUREMENT, measure
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.reading import Reading
from paniclab_vision.vision.table_reader import TableReader
from scripts.scenes.paint import pick
from scripts.scenes.play import races
from scripts.scenes.play.habits import HABITS, TIDY
from scripts.scenes.play.limbs import landmarks
from scripts.scenes.play.race_film import RaceFilm
from scripts.train.landings.situations import Truth, truth_of

_TAKES_PER_TABLE = 5
_FIRST_SEED = 10**9  # The races of `scripts.races` have smaller seeds.
_WORST_MATCH_TILES = 3.0
_LOYALTY_TILES = 0.7  # A track keeps to its act, unless another fits so much better.


@dataclass
class Take:
    """A filmed race, as tracking saw it, and as it was.

    Attributes:
        poses: For each frame the hands that were found, or None if it repeated the last.
        hands: The `MEASUREMENT` of each track in each frame, with a column for a track.
        owners: Likewise the act that the track follows, or -1.
        misses: Likewise how many tiles lie between its fingers and that act's.
        card_ids: What tracking calls each of the film's tiles.
    """

    habit: str
    light: str
    fps: int
    seats: dict[str, float]
    answer: int
    landings: list[races.Landing]
    ring: FlatRing
    card_ids: list[str]
    times: Array
    truth: Truth
    poses: list[list[Pose] | None] = field(default_factory=list)
    hands: Array = field(default_factory=lambda: np.zeros(0))
    owners: Array = field(default_factory=lambda: np.zeros(0))
    misses: Array = field(default_factory=lambda: np.zeros(0))


class _Rehearsal(RaceFilm):
    """One table, at which others play again and again."""

    def recast(self) -> None:
        rng = self._rng
        self._set_up()
        self.habit = pick(rng, [*HABITS, TIDY, TIDY])
        acts = races.any_race(rng, self._seat(), self._ring, self.answer, self.habit, 0.03)
        self.landings = races.first_landings(acts)
        self.acts = list(acts.values())[:: pick(rng, [1, 1, 1, -1])]
        self._gestures, self._shots = [act.gesture for act in self.acts], self._shots[:1]
        seconds = max(self.landings[-1].time + 0.5, self.landings[0].time + 0.9)
        self.times = (np.arange(int(seconds * self.fps)) / self.fps).tolist()
        self._codec = _any_codec(rng) if rng.random() < 0.3 else None

    def frame(self, time: float, *, halved: bool = False) -> Array:
        image = super().frame(time, halved=halved)
        return self._codec(image) if self._codec and halved else image

    def marks(self, time: float) -> Array:
        """The landmarks of each act's arm, in that frame."""
        points = np.array([landmarks(one.gesture, time) for one in self.acts])
        return self._in_frame(self._camera.project(points[..., :2], points[..., 2]), time)


def _any_codec(rng: Generator) -> Callable[[Array], Array]:
    """A video codec leaves what hardly moves as it was."""
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    quality = str(rng.integers(16, 27))
    encoder.options = {"crf": quality, "preset": "veryfast", "tune": "zerolatency"}
    encoder.pix_fmt, encoder.thread_count, decoder.thread_count = "yuv420p", 1, 1
    encoder.framerate = Fraction(30)

    def coded(image: Array) -> Array:
        if not encoder.is_open:
            encoder.height, encoder.width = image.shape[:2]
        (packet,) = encoder.encode(av.VideoFrame.from_ndarray(image, "bgr24"))
        return np.asarray(decoder.decode(packet)[0].to_ndarray(format="bgr24"))

    return coded


class _RecordedTracks(Tracks):
    def __init__(self, poses: list[list[Pose] | None]) -> None:
        super().__init__(0)
        self._recorded = poses

    def see(self, time: float, poses: list[Pose] | None) -> None:
        self._recorded.append(poses)
        super().see(time, poses)


def filmed_takes(reader: TableReader, number: int) -> Iterator[Take]:
    """The takes at the table with that number. One that cannot be read has none."""
    film = _Rehearsal(_FIRST_SEED + number)
    film.recast()
    reading = run_sync(reader.read(film.picture(0), thorough=False))
    if reading.problem or reading.plane is None or len(tiles_of(reading)) != len(film.centers(0)):
        return
    reading = replace(
        reading, ring=[replace(one, card_id=at) for at, one in enumerate(tiles_of(reading))]
    )
    for _ in range(_TAKES_PER_TABLE):
        film.recast()
        if take := _follow(film, reading, reader):
            yield take


def _follow(film: _Rehearsal, reading: Reading, reader: TableReader) -> Take | None:
    scene = Scene(0, film.picture(0), reading, reader.networks)
    scene.place(reading, Orientation())
    centers = np.array([tile.center for tile in tiles_of(reading)])
    card_ids = list(map(str, length(film.centers(0)[:, None] - centers).argmin(axis=1)))
    times = np.array(film.times[1:])
    facts = film.habit, film.light, film.fps, film.seats, film.answer, film.landings
    take = Take(*facts, scene.ring, card_ids, times, truth_of(film.acts, times, film.light))
    scene.tracks = _RecordedTracks(take.poses)
    owners: dict[Track, int] = {}
    seen = []
    for frame, time in enumerate(times.tolist()):
        if not run_sync(
            scene.follow(time, film.picture(time), calm_wait=SETTINGS.pace.idle_seconds)
        ):
            return None
        tracks, marks = scene.tracks.all, scene.view.from_frame(film.marks(time))
        owners |= _owners(tracks, marks, owners)
        for track, row in zip(tracks, measure(tracks, scene.ring), strict=True):
            miss = length(track.last.place - marks[owners[track], 0]) / TILE_PIXELS
            seen.append((frame, list(owners).index(track), row, owners[track], miss))
    shape = len(times), len(owners)
    take.hands, take.owners = np.zeros(shape, MEASUREMENT), np.full(shape, -1)
    take.hands["wait"], take.misses = outputs.AGE_UNIT_SECONDS, np.zeros(shape, np.float32)
    for frame, column, *known in seen:
        take.hands[frame, column], take.owners[frame, column], take.misses[frame, column] = known
    return take if owners and len(set(card_ids)) == len(card_ids) else None


def _owners(tracks: list[Track], marks: Array, before: dict[Track, int]) -> dict[Track, int]:
    """Which act each track follows, or -1. A hidden one stays with its own."""
    ways = marks[:, 0] - marks[:, -1]
    ways /= length(ways)[:, None]
    owners = {track: before.get(track, -1) if track.is_hidden else -1 for track in tracks}
    pairs = []
    for at, track in enumerate(tracks):
        pose = track.pose
        apart = length(marks[:, 0] - track.last.place) + length(marks[:, 2] - pose.forearm) / 2
        misfits = apart / TILE_PIXELS + 2 * length(ways - pose.way) + 1 - pose.chance
        misfits -= _LOYALTY_TILES * (np.arange(len(marks)) == before.get(track))
        pairs += [(misfit, at, act) for act, misfit in enumerate(misfits) if not track.is_hidden]
    taken = set()
    for misfit, at, act in sorted(pairs):
        if misfit < _WORST_MATCH_TILES and act not in taken and owners[tracks[at]] < 0:
            owners[tracks[at]] = act
            taken.add(act)
    return owners
