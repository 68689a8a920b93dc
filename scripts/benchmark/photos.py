"""Photos: warm, cold, and the memory that they take."""

import compileall
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir
from functools import partial
from inspect import iscoroutinefunction
from itertools import cycle, islice
from pathlib import Path
from pkgutil import resolve_name
from subprocess import PIPE, Popen
from time import perf_counter
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np

import paniclab_vision
from paniclab_vision.hosts.desktop.referee import judge_photo, load_referee
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.vision.networks import run_sync
from scripts.benchmark.figures import (
    PANICLAB,
    Figure,
    growth,
    megabytes_by_verdict,
    ratio,
    run,
    seconds,
)
from scripts.environment import ROOT
from scripts.learn.families import fully_taught
from scripts.measure.grading import LEFT_OUT_WEIGHTS, labels_of
from scripts.measure.truth import Label

_STAGES = {
    "decode": "paniclab_vision.hosts.desktop.referee.open_picture",
    "detect": "paniclab_vision.vision.table_reader.detect",
    "read tiles": "paniclab_vision.vision.table_reader.read_tiles",
    "order the ring": "paniclab_vision.vision.table_reader.arrange",
    "read dice": "paniclab_vision.vision.dice.reader.DiceReader.read",
    "weigh the verdict": "paniclab_vision.referee.photo.decide",
}
_TIMER = """import pathlib, sys, time, paniclab_vision, paniclab_vision.resources
if sys.argv[1:]:
    paniclab_vision.resources.MODELS = pathlib.Path(sys.argv[1]).resolve()
for line in sys.stdin:
    data, began = open(line.strip(), "rb").read(), time.perf_counter()
    paniclab_vision.judge(data).to_dict()
    print(time.perf_counter() - began, flush=True)"""
_WARM_UP = 100
_PHOTOS = 1000
_MOST_LEFT_OUT = 120
# A child's peak includes its parent's at the fork, so a small process stands between.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def _judge(data: bytes) -> None:
    paniclab_vision.judge(data).to_dict()


def warm(work: str, paths: Sequence[Path], limit: float) -> Figure:
    files = [path.read_bytes() for path in paths]
    _judge(files[0])
    pairs = []
    for data in files * 5:
        decode = partial(cv2.imdecode, np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
        bare = seconds(decode)
        pairs.append((seconds(partial(_judge, data)), bare))
    return ratio(work, pairs, limit, "cv2.imdecode")


def beside(work: str, checkout: Path, paths: Sequence[Path], limit: float) -> Figure:
    """The median time of a photo, beside the release's."""
    return ratio(work, _taking_turns(checkout, [*paths] * 5), limit, "the release")


def left_out_beside(checkout: Path, suite: Path) -> Figure:
    """The mean time of a photo of an unseen box, doubtful ones included, beside the release's."""
    paths = [suite / label["file"] for label in _webcam_labels(suite)]
    pairs = _taking_turns(checkout, [*paths[:3], *paths], LEFT_OUT_WEIGHTS.relative_to(ROOT))
    ours, theirs = np.mean(pairs[3:], axis=0).tolist()
    return ratio("Mean 1080p, a left-out box", [(ours, theirs)], 0.5, "the release")


def with_lessons(suite: Path) -> Figure:
    """The mean time of a photo with as many lessons as are kept, beside that with none."""
    labels, plain = _webcam_labels(suite), load_referee(LEFT_OUT_WEIGHTS)
    half = len(labels) // 2
    box = fully_taught(plain, ((suite / label["file"], label) for label in labels[:half]))
    taught = Referee(plain.reader.networks, plain.calibration, lambda: box)
    judges = [partial(judge_photo, options=JudgeOptions(), referee=it) for it in (taught, plain)]
    files = [(suite / label["file"]).read_bytes() for label in labels[half:]]
    pairs = [[seconds(partial(judge, data)) for judge in judges] for data in files * 2]
    ours, none = np.mean(pairs[len(files) :], axis=0).tolist()
    work = f"With {len(box.cards) + len(box.rolls)} lessons"
    return ratio(work, [(ours, none)], 1.3, "none")


def _webcam_labels(suite: Path) -> list[Label]:
    return [label for label in labels_of(suite) if label["kind"] == "webcam"][:_MOST_LEFT_OUT]


def _taking_turns(
    checkout: Path, paths: Sequence[Path], *models: Path
) -> list[tuple[float, float]]:
    """Time each photo in both versions, each in a process of its own."""
    command = [sys.executable, "-c", _TIMER, *map(str, models)]
    with ExitStack() as stack:
        timers = [
            stack.enter_context(Popen(command, cwd=folder, stdin=PIPE, stdout=PIPE, text=True))
            for folder in (ROOT, checkout)
        ]

        def timed(timer: "Popen[str]", path: Path) -> float:
            print(path.resolve(), file=timer.stdin, flush=True)
            return float(next(iter(timer.stdout or ())))

        return [(timed(timers[0], path), timed(timers[1], path)) for path in paths]


def cold_beside(checkout: Path, path: Path) -> Figure:
    def cold_in(folder: Path) -> float:
        compileall.compile_dir(folder / "paniclab_vision", quiet=1)
        with chdir(folder):
            return seconds(partial(run, *PANICLAB, "judge", "--json", photo))

    photo = path.resolve()
    pairs = [(cold_in(ROOT), cold_in(checkout)) for _ in range(11)]
    return ratio("Cold judge --json", pairs, 1, "the release")


def stage_shares(paths: Sequence[Path]) -> dict[str, float]:
    spent: dict[str, float] = defaultdict(float)

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., object]:
        is_awaited = iscoroutinefunction(function)

        def call(*values: object, **named: object) -> object:
            began = perf_counter()
            result = function(*values, **named)
            result = run_sync(result) if is_awaited else result
            spent[stage] += perf_counter() - began
            return result

        async def awaited(*values: object, **named: object) -> object:
            return call(*values, **named)

        return awaited if is_awaited else call

    with ExitStack() as patches:
        for stage, name in _STAGES.items():
            patches.enter_context(patch(name, timed(stage, resolve_name(name))))
        whole = sum(seconds(partial(_judge, path.read_bytes())) for path in paths)
    spent["the rest"] = whole - sum(spent.values())
    return {stage: time / whole for stage, time in spent.items()}


def cold(path: Path) -> Iterator[Figure]:
    # Installing compiles the package, as it did the libraries; a checkout may not have been.
    compileall.compile_dir(Path(paniclab_vision.__file__).parent, quiet=1)
    ours = partial(run, *PANICLAB, "judge", "--json", path)
    bare = partial(run, sys.executable, "-c", "import cv2, numpy, onnxruntime")
    pairs = [(seconds(ours), seconds(bare)) for _ in range(11)]
    yield ratio("Cold judge --json", pairs, 2.5, "the imports")
    solve = "solve", "--ring", "star-red circle-blue", "--dice", "circle blue down"
    traced = sys.executable, "-X", "importtime", *PANICLAB[1:]
    imported = {*run(*traced, "--help").split(), *run(*traced, *solve).split()}
    yield Figure("--help and solve", len(imported & {"cv2", "onnxruntime"}), 0, "heavy imports")


def memory(paths: Sequence[Path]) -> Iterator[Figure]:
    if sys.platform != "win32":
        peak = int(run(sys.executable, "-c", _PEAK, *PANICLAB, "judge", "--json", *paths))
        unit = 1 if sys.platform == "darwin" else 1024
        yield Figure("Memory, 12 megapixels", peak * unit / 1e6, 400, "MB at the peak")
    sizes = megabytes_by_verdict("judge", "--json", *islice(cycle(paths), _WARM_UP + _PHOTOS))
    yield growth("Memory, 1,000 such photos", sizes, _WARM_UP)
