"""`watch --json`: a game, a still table, and an hour of play."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
from paniclab_vision.live.game import LiveGame

from paniclab_vision.desktop.cameras import parse_source
from paniclab_vision.desktop.feed import Feed
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.storage.profiles import default_profile
from scripts.benchmarks.figures import (
    PANICLAB,
    Figure,
    growth,
    megabytes_by_verdict,
    ratio,
    run,
    seconds,
)
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio

_HOUR = 3600


def drawn_game(path: Path, size: tuple[int, int], round_seconds: float) -> Studio:
    studio = Studio(RULEBOOK_RING, "box", size=size)
    for faces in RULEBOOK_ROLLS:
        studio.throw(faces)
        studio.hold(round_seconds)
    studio.write(path)
    return studio


def _decode(path: Path) -> float:
    """Decode every frame, and return the playing time."""
    capture, frames = cv2.VideoCapture(str(path)), 0
    while capture.read()[0]:
        frames += 1
    return frames / capture.get(cv2.CAP_PROP_FPS)


def _follow(path: Path) -> None:
    game = LiveGame(Referee(), JudgeOptions())
    for frame in Feed(parse_source(str(path)), default_profile()).frames():
        game.feed(frame)


def game(path: Path) -> Figure:
    watch, playing = partial(run, *PANICLAB, "watch", "--json", "--source", path), _decode(path)
    return ratio("A game's video", [(seconds(watch), playing) for _ in range(3)], 0.5, "its length")


def still_table(folder: Path) -> Figure:
    studio = Studio(RULEBOOK_RING, "box", size=(1920, 1080))
    studio.roll(RULEBOOK_ROLLS[0])
    studio.hold(30)
    path = studio.write(folder / "still.mp4", noise=2)
    pairs = [(seconds(partial(_follow, path)), seconds(partial(_decode, path))) for _ in range(5)]
    return ratio("A still table, 30 s", pairs, 2, "decoding")


def an_hour(folder: Path) -> Iterator[Figure]:
    # Transport streams play on when they are joined end to end.
    studio = drawn_game(part := folder / "part.ts", (1280, 720), 20)
    repeats = int(1.1 * _HOUR / studio.time) + 1
    with (whole := folder / "hour.ts").open("wb") as stream:
        for _ in range(repeats):
            stream.write(part.read_bytes())
    sizes = megabytes_by_verdict("watch", "--json", "--source", whole)
    yield Figure(
        "Rolls missed in the hour", max(repeats * len(RULEBOOK_ROLLS) - len(sizes), 0), 0, "rolls"
    )
    yield growth("Memory, an hour of video", sizes, len(sizes) // 11)
