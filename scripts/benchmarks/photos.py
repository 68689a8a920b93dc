"""Photos: warm, cold, and the memory that they take."""

import compileall
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from pkgutil import resolve_name
from time import perf_counter
from unittest.mock import patch

import cv2
import numpy as np

import paniclab_vision
from scripts.benchmarks.figures import (
    PANICLAB,
    Figure,
    growth,
    megabytes_by_verdict,
    ratio,
    run,
    seconds,
)

_STAGES = {
    "decode": "paniclab_vision.referee.photo.open_picture",
    "find": "paniclab_vision.vision.table.find",
    "read tiles": "paniclab_vision.vision.table.read_tiles",
    "order the ring": "paniclab_vision.vision.table.arrange",
    "read dice": "paniclab_vision.vision.pieces.PieceReader.read",
    "weigh the verdict": "paniclab_vision.referee.photo.hear",
}
_WARM_UP, _PHOTOS = 100, 1000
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


def stage_shares(paths: Sequence[Path]) -> dict[str, float]:
    spent: dict[str, float] = defaultdict(float)

    def timed(stage: str, function: Callable[..., object]) -> Callable[..., object]:
        def call(*values: object) -> object:
            began = perf_counter()
            result = function(*values)
            spent[stage] += perf_counter() - began
            return result

        return call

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
