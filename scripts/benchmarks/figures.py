"""A measured figure, and the clocks and gauges that give one."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

import psutil

PANICLAB = (sys.executable, "-m", "paniclab_vision")


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    limit: float
    unit: str
    detail: str = ""

    @property
    def is_met(self) -> bool:
        return self.value <= self.limit


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def run(*command: object) -> str:
    """Its output. An `unsure` table is no failure here."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode not in (0, 3):
        raise SystemExit(done.stderr or done.stdout)
    return done.stdout + done.stderr


def ratio(work: str, pairs: Sequence[tuple[float, float]], limit: float, bare: str) -> Figure:
    """`pairs` hold our time and the bare time, taken one right after the other."""
    ours, theirs = (1000 * median(times) for times in zip(*pairs, strict=True))
    value = median(one / other for one, other in pairs)
    return Figure(work, value, limit, f"x {bare}", f"{ours:.0f} ms, against {theirs:.1f} ms")


def megabytes_by_verdict(*arguments: object) -> list[float]:
    """The command's resident memory as each decided verdict appears."""
    command = [*PANICLAB, *map(str, arguments)]
    sizes = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        process = psutil.Process(child.pid)
        for line in child.stdout or ():
            if b'"status": "ok"' in line:
                sizes.append(process.memory_info().rss / 1e6)
    return sizes


def growth(work: str, sizes: Sequence[float], warm_up: int) -> Figure:
    window = max(len(sizes) // 20, 1)
    early, late = median(sizes[warm_up : warm_up + window]), median(sizes[-window:])
    return Figure(work, 100 * (late / early - 1), 5, "% growth", f"{early:.0f} to {late:.0f} MB")
