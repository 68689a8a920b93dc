"""Train the three networks from a folder of tile photos.

    python -m scripts.train --printings DIR

First without the tiles of the left-out boxes, which gives the weights that measure how an unseen
box is read; then on with every box and more of the kit, which gives the weights that
ship. Run it again with the same --work folder to go on where it stopped.
"""

import argparse
import os
import shutil
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from paniclab_vision.language import InputError
from scripts.scenes.printings import Printings, box_names, load_printings
from scripts.training.fit import fit
from scripts.training.shards import write_shard

ROOT = Path(__file__).resolve().parent.parent
LEFT_OUT, EVERYTHING, SCOUT = "left-out", "everything", "scout"
SHARDS = (
    (LEFT_OUT, "finder", "plain", 18),
    (LEFT_OUT, "tiles", "plain", 18),
    (LEFT_OUT, "pieces", "plain", 28),
    (EVERYTHING, "finder", "plain", 3),
    (EVERYTHING, "tiles", "plain", 7),
    (EVERYTHING, "tiles", "crowded", 5),
    (EVERYTHING, "finder", "kit", 4),
    (EVERYTHING, "pieces", "kit", 4),
)
DECOY_SHARDS = ((LEFT_OUT, "pieces", "decoys", 2), (LEFT_OUT, "tiles", "decoys", 1))
STEPS = {
    SCOUT: {"finder": 1_500},
    LEFT_OUT: {"tiles": 20_000, "finder": 38_000, "pieces": 50_000},
    EVERYTHING: {"tiles": 7_000, "finder": 6_000, "pieces": 5_000},
}
RATES = {SCOUT: 5e-3, LEFT_OUT: 3e-3, EVERYTHING: 6e-4}


@dataclass(frozen=True)
class Plan:
    work: Path
    effort: float
    printings: dict[str, Printings]

    def examples(self, pool: Executor, *orders: tuple[str, str, str, int]) -> list[Future[None]]:
        scout = self.work / SCOUT / "finder.onnx"
        return [
            pool.submit(write_shard, path, network, kind, self.printings[stage], scout)
            for stage, network, kind, count in orders
            for index in range(max(round(count * self.effort), 1))
            if not (path := self.work / stage / f"{network}-{kind}-{index}.npz").exists()
        ]

    def train(self, *lessons: tuple[str, str]) -> None:
        for stage, network in lessons:
            shards, start = sorted((self.work / LEFT_OUT).glob(f"{network}-*.npz")), None
            if stage == EVERYTHING:
                # Earlier examples stay in, so that nothing is forgotten.
                fresh = sorted((self.work / stage).glob(f"{network}-*.npz"))
                shards, start = fresh + shards[: len(fresh) + 7], self.work / LEFT_OUT
            steps = max(round(STEPS[stage][network] * self.effort), 1)
            fit(network, shards, steps, RATES[stage], self.work / stage, start)

    def run(self, pool: Executor) -> None:
        for stage in STEPS:
            (self.work / stage).mkdir(parents=True, exist_ok=True)
        _finish(self.examples(pool, SHARDS[0]))
        # A briefly trained finder shows which false finds the readers must learn to refuse.
        _finish([pool.submit(self.train, (SCOUT, "finder")), *self.examples(pool, *SHARDS[1:])])
        _finish(self.examples(pool, *DECOY_SHARDS))
        # In this order the two cores finish together.
        tiles, pieces = (pool.submit(self.train, (LEFT_OUT, each)) for each in ("tiles", "pieces"))
        finder = pool.submit(self.train, (LEFT_OUT, "finder"), (EVERYTHING, "finder"))
        _finish([tiles, pieces])
        _finish([finder, pool.submit(self.train, (EVERYTHING, "tiles"), (EVERYTHING, "pieces"))])

    def deliver(self, checkout: Path) -> None:
        for stage, folder in (
            (LEFT_OUT, "scripts/measure/left-out-weights"),
            (EVERYTHING, "models"),
        ):
            (checkout / folder).mkdir(parents=True, exist_ok=True)
            for model in (self.work / stage).glob("*.onnx"):
                shutil.copy(model, checkout / folder)


def _finish(jobs: list[Future[None]]) -> None:
    for job in jobs:
        job.result()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--printings", type=Path, required=True, help="a folder for each box")
    parser.add_argument("--leave-out", nargs="*", default=["scanned", "close-ups"], metavar="BOX")
    parser.add_argument("--work", type=Path, default=ROOT / "build/training", help="about 15 GB")
    parser.add_argument("--out", type=Path, default=ROOT, help="the checkout that gets the weights")
    parser.add_argument("--effort", type=float, default=1, help="0.05 makes a quick trial")
    options = parser.parse_args()
    began = time.monotonic()
    try:
        boxes = box_names(options.printings)
        some = load_printings(options.printings, boxes - set(options.leave_out))
        every = load_printings(options.printings, boxes)
    except InputError as error:
        parser.error(str(error))
    # glibc would hand each large tensor's memory back to the system, which costs a third of a step.
    os.environ.update(
        MALLOC_MMAP_THRESHOLD_=str(2**30),
        MALLOC_TRIM_THRESHOLD_=str(2**30),
        OPENBLAS_NUM_THREADS="1",
    )
    plan = Plan(options.work, options.effort, {LEFT_OUT: some, EVERYTHING: every})
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        plan.run(pool)
    plan.deliver(options.out)
    print(f"Trained in {(time.monotonic() - began) / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
