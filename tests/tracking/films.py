"""Play a studio's film to a tracker."""

from dataclasses import dataclass
from math import inf

import cv2
import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.tracking.observations import DiceGone, DiceLifted, DiceSettled, TableRead
from paniclab_vision.tracking.pacing import Attention
from paniclab_vision.tracking.stabilise.view import tiles_of
from paniclab_vision.tracking.tracker import Tracker
from paniclab_vision.vision.imaging.crops import Pyramid
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import run_sync
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio


def laid_table(fps=15):
    studio = Studio(RULEBOOK_RING, "box", 2, (1280, 900), fps, room=110)
    studio.hold(0.3)
    return studio


def play(studio, faces=RULEBOOK_ROLLS[0], seconds=0.6):
    settled = studio.throw(faces)
    studio.hold(seconds)
    return settled


def faces(reading):
    """As a roll is typed, without the dice that are in doubt."""
    sure = (face for die in reading.dice.values() for face, p in die.faces.items() if p > 0.9)
    return " ".join(sure)


def card_ids(studio, reading):
    """Of the studio's cards, in its order."""
    tiles = tiles_of(reading)
    places = studio.camera.project(np.array([tile.at for tile in studio.table.tiles]))
    gaps = np.linalg.norm(places[:, None] - [tile.center for tile in tiles], axis=2)
    return [tiles[row.argmin()].card_id if row.min() < 20 else None for row in gaps]


@dataclass
class Watched:
    moments: list
    reads: list
    """The times at which the networks looked."""

    def timed(self, *kinds):
        told = ((moment.time, each) for moment in self.moments for each in moment.observations)
        return [(time, each) for time, each in told if isinstance(each, kinds)]

    def only(self, *kinds):
        return [each for _, each in self.timed(*kinds)]

    @property
    def story(self):
        """Each roll's faces, with `lifted` and `gone` between."""
        words = {DiceLifted: "lifted", DiceGone: "gone"}
        told = self.only(DiceSettled, *words)
        return [words.get(type(each)) or faces(each.reading) for each in told]

    @property
    def last_read(self):
        return self.only(TableRead)[-1]

    def landings(self, studio):
        """Each one's hour, and its card if that is sure."""
        known = card_ids(studio, self.last_read.reading)
        return [
            (
                int(str(round(each.hour) % 12 or 12)),
                next((known.index(int(t)) for t, p in each.tiles.items() if p > 0.9), None),
            )
            for each in self.only(Touch)
        ]


def watch_frames(frames, pixels=OPENCV, eager=False, reader=None, damaged=(), mended=inf):
    """Faults hit the frames at the `damaged` times. A sound key frame comes when it is `mended`."""
    tracker, watched = Tracker(reader or load_referee().reader), Watched([], [])
    doubts = True  # As a session, whose verdict needs every die.
    for time, image in frames:
        faults = sum(each <= time for each in damaged)
        size = image.shape[1::-1]
        picture = Picture(
            Pyramid(image, pixels), size, is_damaged=faults > 0 and time < mended, faults=faults
        )
        moment = run_sync(tracker.see(time, picture, Attention(tokens=eager, doubts=doubts)))
        watched.moments.append(moment)
        for each in moment.observations:
            if isinstance(each, TableRead | DiceSettled):
                doubts = any(max(die.faces.values()) < 0.99 for die in each.reading.dice.values())
        watched.reads += [time] * (tracker.last_read_frame is picture)
    watched.moments.append(run_sync(tracker.finish()))
    return watched


def watch(studio, camera=lambda time, image: image, **options):
    timed = ((number / studio.fps, image) for number, image in enumerate(studio.frames()))
    return watch_frames(((time, camera(time, image)) for time, image in timed), **options)


def swaying(time, image, reach=14):
    move = cv2.getRotationMatrix2D((640, 450), 0.6 * np.sin(3 * time), 1)
    move[:, 2] += reach * np.sin(5 * time), reach * np.sin(3.7 * time)
    return cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def flickering(time, image):
    """A mains lamp's rolling bands, under an exposure that breathes."""
    bands = 0.85 + 0.14 * np.sin(np.arange(len(image)) / 30 + 29 * time)
    return (
        image * (bands * (0.9 + 0.1 * np.sin(4 * time))).astype(np.float32)[:, None, None]
    ).astype(np.uint8)
