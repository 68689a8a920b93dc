"""Train some networks side by side for a given time, on examples that are drawn meanwhile."""

import os
import time
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from itertools import count
from multiprocessing import get_context
from pathlib import Path

from scripts.train.course import Course, Lesson
from scripts.train.pool import Pool
from scripts.train.sources import SOURCES, Supplies, drawn
from scripts.train.staging import Example

_REPORTS, _SAVE_EVERY = 24, 300
"""The latter is in seconds."""


class _Drawing:
    """Keeps the workers busy, each source for its share of their time."""

    def __init__(
        self, workers: Executor, jobs: int, supplies: Supplies, pools: Mapping[str, Pool]
    ) -> None:
        self._workers, self._count, self._supplies, self._pools = workers, jobs, supplies, pools
        self._spent = {name: 0.0 for name, source in SOURCES.items() if source.pool in pools}
        self._jobs: dict[Future[tuple[Example, float]], str] = {}
        self._seeds = ((time.time_ns(), number) for number in count())

    @property
    def seconds(self) -> float:
        """How long the workers have drawn."""
        return sum(self._spent.values())

    def collect(self, timeout: float) -> None:
        while len(self._jobs) < self._count:
            name = min(self._spent, key=lambda name: self._spent[name] / SOURCES[name].share)
            self._jobs[self._workers.submit(drawn, name, self._supplies, next(self._seeds))] = name
            # A guess, until it is done.
            self._spent[name] += 2
        for job in wait(self._jobs, timeout, FIRST_COMPLETED).done:
            name, (examples, seconds) = self._jobs.pop(job), job.result()
            self._spent[name] += seconds - 2
            self._pools[SOURCES[name].pool].add(examples)


def fit(
    lessons: Mapping[Path, Lesson],
    starts: Mapping[Path, Path],
    pools: Mapping[str, Pool],
    supplies: Supplies,
    seconds: float,
    head_start: float,
    drawing_share: float = float("inf"),
) -> None:
    """`lessons` and `starts` are by the ONNX file to be written, which is also the checkpoint.

    In the `head_start`, a share of the time, examples are only drawn. After it, the workers
    draw for at most `drawing_share` seconds for each second of training.
    """
    began, cores = time.monotonic(), max((os.cpu_count() or 1) - 1, 1)
    with ProcessPoolExecutor(cores, get_context("spawn")) as workers:
        drawing = _Drawing(workers, 2 * cores, supplies, pools)
        while time.monotonic() - began < head_start * seconds or not all(pools.values()):
            drawing.collect(1)
        courses = {
            path: Course(lesson, pools[lesson.pool], starts.get(path))
            for path, lesson in lessons.items()
        }
        saved_at = began = time.monotonic()
        drawn_before = drawing.seconds
        reports, left = 0, (1 - head_start) * seconds
        while (progress := (time.monotonic() - began) / left) < 1:
            for course in courses.values():
                course.step(progress)
            if drawing.seconds < drawn_before + drawing_share * (time.monotonic() - began):
                drawing.collect(0)
            if progress * _REPORTS > reports:
                reports += 1
                _report(progress, courses, pools)
            if time.monotonic() - saved_at > _SAVE_EVERY:
                saved_at = _save(courses)
        _report(1, courses, pools)
        _save(courses)
        workers.shutdown(cancel_futures=True)


def _save(courses: Mapping[Path, Course]) -> float:
    for path, course in courses.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        course.export(path)
    return time.monotonic()


def _report(progress: float, courses: Mapping[Path, Course], pools: Mapping[str, Pool]) -> None:
    steps = max(course.steps for course in courses.values())
    losses = ", ".join(f"{path.stem} {course.loss:.4f}" for path, course in courses.items())
    examples = ", ".join(f"{pool.seen:,} {name}" for name, pool in pools.items())
    print(f"{progress:.0%}, step {steps:,}. Loss: {losses}. Drawn: {examples}.", flush=True)
