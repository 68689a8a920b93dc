"""`watch --json`: a game, races, a still table, and an hour of play."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

import cv2
import psutil

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.tracking.pacing import Attention
from paniclab_vision.tracking.tracker import Tracker
from paniclab_vision.vision.networks import run_sync
from scripts.benchmark.figures import PANICLAB, Figure, growth, ratio, run, seconds
from scripts.environment import ROOT
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio

_SEATS: dict[str, float] = {"A": 3, "B": 6, "C": 9}
_ANSWERS = (5, 6, 3)
"""To RULEBOOK_ROLLS."""
_HOUR = 3600


def drawn_game(path: Path, size: tuple[int, int], round_seconds: float) -> Studio:
    studio = Studio(RULEBOOK_RING, "box", size=size)
    for faces in RULEBOOK_ROLLS:
        studio.throw(faces)
        studio.hold(round_seconds)
    studio.write(path)
    return studio


def drawn_races(path: Path, size: tuple[int, int], fps: int = 30, pause: float = 0) -> Studio:
    """Three rounds, with their labels beside the video. A wins each, B is second and C wrong."""
    studio, rounds = Studio(RULEBOOK_RING, "box", 2, size, fps, room=80), []
    studio.hold(0.3)
    for faces, answer in zip(RULEBOOK_ROLLS, _ANSWERS, strict=True):
        won = studio.throw(faces) + 1
        studio.land(_SEATS["C"], 18, won - 0.1)
        studio.land(_SEATS["A"], answer, won, grip="flat")
        studio.land(_SEATS["B"], answer, won + 0.3)
        studio.hold(3.2 + pause)
        rounds.append({"first": "A", "hands": [{"player": "A", "time": won}]})
    studio.write(path)
    path.with_suffix(".json").write_text(json.dumps({"seats": _SEATS, "rounds": rounds}))
    return studio


def _decode(path: Path, tracker: Tracker | None = None) -> float:
    """Decode every frame, and return the playing time."""
    capture, frames = cv2.VideoCapture(str(path)), 0
    rate = capture.get(cv2.CAP_PROP_FPS)
    while (image := capture.read()[1]) is not None:
        if tracker:
            run_sync(tracker.see(frames / rate, open_picture(image), Attention()))
        frames += 1
    return frames / rate


def _follow(path: Path) -> None:
    _decode(path, Tracker(load_referee().reader))


def _watch(path: Path, seats: dict[str, float]) -> list[tuple[dict[str, Any], float]]:
    """Each race, and the command's resident megabytes when it was told."""
    options = [word for name, hour in seats.items() for word in ("--seat", f"{name}={hour}")]
    command, races = [*PANICLAB, "watch", "--json", "--source", str(path), *options], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        process = psutil.Process(child.pid)
        for event in map(json.loads, child.stdout or ()):
            if event["event"] == "race":
                races.append((event, process.memory_info().rss / 1e6))
    return races


def races(path: Path) -> Iterator[Figure]:
    """A video with labels beside it."""
    labels, began = json.loads(path.with_suffix(".json").read_text()), time.perf_counter()
    told = _watch(path, labels["seats"])
    yield ratio(
        "A video of races", [(time.perf_counter() - began, _decode(path))], 0.5, "its length"
    )
    won = [
        (hand["player"], hand["time"])
        for each in labels["rounds"]
        for hand in each["hands"]
        if hand["player"] == each["first"]
    ]
    waits = [
        min(
            (
                race["time"] - then
                for race, _ in told
                if race["first"] == name and race["time"] > then
            ),
            default=inf,
        )
        for name, then in won
    ]
    yield Figure("The winner named, slowest", max(waits), 1.2, "s after landing")
    yield Figure(
        "Memory, a video of races", max((size for _, size in told), default=inf), 400, "MB"
    )


def races_beside(checkout: Path, path: Path) -> Figure:
    def processor_time(folder: Path) -> float:
        before, command = (
            os.times(),
            [*PANICLAB, "watch", "--json", "--source", str(path.resolve())],
        )
        environment = {**os.environ, "PYTHONPATH": str(folder.resolve())}
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
        after = os.times()
        return sum(after[2:4]) - sum(before[2:4])

    pairs = [(processor_time(ROOT), processor_time(checkout)) for _ in range(3)]
    return ratio("A video of races, processor time", pairs, 0.7, "the release")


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
    studio = drawn_races(part := folder / "part.ts", (1280, 900), fps=15, pause=15)
    repeats = int(1.1 * _HOUR / studio.time) + 1
    with (whole := folder / "hour.ts").open("wb") as stream:
        for _ in range(repeats):
            stream.write(part.read_bytes())
    sizes = [size for race, size in _watch(whole, _SEATS) if race["first"] == "A"]
    missed = abs(repeats * len(RULEBOOK_ROLLS) - len(sizes))
    yield Figure("Races missed in the hour", missed, 0, "races")
    yield growth("Memory, an hour of video", sizes, len(sizes) // 11)
