"""A measured figure, and the clocks and gauges that give one."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import psutil

PANICLAB = (sys.executable, "-m", "paniclab_vision")
Clock = Callable[[Callable[[], object]], float]
"""Does some work, and returns the seconds that it took."""


@dataclass(frozen=True)
class Figure:
    """A measured value, with the most that it may be."""

    work: str
    value: float
    limit: float
    unit: str
    detail: str = ""

    @property
    def is_met(self) -> bool:
        return self.value <= self.limit


def seconds(work: Callable[[], object]) -> float:
    """Time some work by the clock on the wall."""
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def processor_seconds(work: Callable[[], object]) -> float:
    """Time some work by what this process and all below it compute, which suits a busy machine."""

    def spent() -> float:
        total = sum(os.times()[:4])
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                total += sum(child.cpu_times()[:4])
        return total

    before = spent()
    work()
    return spent() - before


def run(*command: object) -> str:
    """Run a command and return its output. An `unsure` table is no failure here."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode not in (0, 3):
        raise SystemExit(done.stderr or done.stdout)
    return done.stdout + done.stderr


def ratio(work: str, pairs: Sequence[tuple[float, float]], limit: float, bare: str) -> Figure:
    """Return the median ratio of `pairs`: our time, and the bare time taken right after it."""
    ours, theirs = (1000 * median(times) for times in zip(*pairs, strict=True))
    value = median(one / other for one, other in pairs)
    return Figure(work, value, limit, f"x {bare}", f"{ours:.0f} ms, against {theirs:.1f} ms")


def megabytes_by_verdict(*arguments: object) -> list[float]:
    """Return the command's resident memory as each decided verdict appears."""
    command = [*PANICLAB, *map(str, arguments)]
    sizes = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        process = psutil.Process(child.pid)
        for line in child.stdout or ():
            if b'"status": "ok"' in line:
                sizes.append(process.memory_info().rss / 1e6)
    return sizes


def growth(work: str, sizes: Sequence[float], warm_up: int) -> Figure:
    """Return how much memory grew from just after `warm_up` samples to the last ones."""
    window = max(len(sizes) // 20, 1)
    early, late = median(sizes[warm_up : warm_up + window]), median(sizes[-window:])
    return Figure(work, 100 * (late / early - 1), 5, "% growth", f"{early:.0f} to {late:.0f} MB")
