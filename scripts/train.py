"""Train the networks from a folder of tile photos.

    python -m scripts.train --printings DIR --photos DIR

First without the tiles of the left-out boxes, which gives the weights that measure how an unseen
box is read; then on with every box, which gives the weights that ship. It goes on from the
checkout's left-out weights unless --afresh. The four networks for hands always start from nothing.
Run it again with the same --work folder to go on where it stopped.
"""

import argparse
import os
import shutil
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from paniclab_vision.language import InputError
from scripts.scenes.photos import photos_in
from scripts.scenes.printings import Printings, box_names, load_printings
from scripts.training.blend import blend
from scripts.training.fit import fit
from scripts.training.shards import write_shard, write_stories

ROOT = Path(__file__).resolve().parent.parent
LEFT_OUT, EVERYTHING, SCOUT, RACE = "left-out", "everything", "scout", "race"
LEFT_OUT_WEIGHTS = "scripts/measure/left-out-weights"
SHARDS = {
    (LEFT_OUT, "pieces"): {"plain": 13, "hardest": 4, "decoys": 2},
    (LEFT_OUT, "tiles"): {"plain": 6, "crowded": 2, "decoys": 1},
    (LEFT_OUT, "finder"): {"plain": 9},
    (LEFT_OUT, "dice"): {"plain": 38, "decoys": 4},
    (EVERYTHING, "tiles"): {"plain": 4},
    (SCOUT, "finder"): {"plain": 3},
    (RACE, "hands"): {"plain": 6},
    (RACE, "touches"): {"plain": 16},
    (RACE, "landings"): {"plain": 38},
}
STEPS = {
    SCOUT: {"finder": 500},
    LEFT_OUT: {"tiles": 2_500, "finder": 9_000, "pieces": 11_000, "dice": 11_000},
    EVERYTHING: {"tiles": 1_200},
    RACE: {"arms": 42_000, "hands": 38_000, "touches": 24_000, "landings": 10_000},
}
RATES = {SCOUT: 5e-3, LEFT_OUT: 5e-4, EVERYTHING: 3e-4, RACE: 3e-3}
_DIE_RATE = 1.6e-3
"""The die reader always starts from its pretrained network."""


@dataclass(frozen=True)
class Plan:
    work: Path
    effort: float
    start: Path | None
    printings: dict[str, Printings]
    photos: list[Path]

    def examples(self, stage: str, network: str) -> list[Callable[[], None]]:
        scout = self.start or self.work / SCOUT
        return [
            partial(write_stories, path)
            if network == "landings"
            else partial(
                write_shard, path, network, kind, self.printings[stage], self.photos, scout
            )
            for kind, count in SHARDS[stage, network].items()
            for index in range(max(round(count * min(self.effort, 1.5)), 1))
            if not (path := self.work / stage / f"{network}-{kind}-{index}.npz").exists()
        ]

    def train(self, *lessons: tuple[str, str]) -> None:
        for stage, network in lessons:
            for write in self.examples(stage, network):
                write()
            shards, start = sorted((self.work / stage).glob(f"{network}-*.npz")), self.start
            if stage == EVERYTHING:
                # Earlier examples stay in, so that nothing is forgotten.
                start = self.work / LEFT_OUT
                shards += sorted(start.glob(f"{network}-*.npz"))[: len(shards) + 3]
            steps = max(round(STEPS[stage][network] * self.effort), 1)
            rate = _DIE_RATE if network == "dice" else RATES[stage]
            fit(network, shards, steps, rate, self.work / stage, start)

    def train_for_races(self, network: str) -> None:
        """Always from nothing. The arm finder and the hand reader share their examples."""
        steps = max(round(STEPS[RACE][network] * min(self.effort, 1)), 1)
        examples = "hands" if network == "arms" else network
        shards = sorted((self.work / RACE).glob(f"{examples}-*.npz"))
        fit(network, shards, steps, RATES[RACE], self.work / RACE, None)

    def run(self, pool: Executor) -> None:
        for stage in STEPS:
            (self.work / stage).mkdir(parents=True, exist_ok=True)
        if self.start is None:
            # A briefly trained finder shows which false finds the readers must learn to refuse.
            _finish([pool.submit(self.train, (SCOUT, "finder"))])
        _finish([pool.submit(write) for write in self.examples(LEFT_OUT, "pieces")])
        others = (LEFT_OUT, "tiles"), (LEFT_OUT, "finder"), (EVERYTHING, "tiles")
        pieces = (LEFT_OUT, "pieces"), (LEFT_OUT, "dice")
        _finish([pool.submit(self.train, *pieces), pool.submit(self.train, *others)])
        writes = self.examples(RACE, "hands") + self.examples(RACE, "touches")
        _finish([pool.submit(write) for write in writes])
        _finish([pool.submit(self.train_for_races, one) for one in ("arms", "hands", "touches")])
        # The landing reader learns from what those three make of a hand.
        _finish([pool.submit(write) for write in self.examples(RACE, "landings")])
        _finish([pool.submit(self.train_for_races, "landings")])

    def deliver(self, checkout: Path) -> None:
        """Only the tile reader gains from more boxes, so both folders share the other readers."""
        kept = self.work / "pieces-start.onnx"
        if self.start and not kept.exists():
            # The start itself is about to be replaced.
            shutil.copy(self.start / "pieces.onnx", kept)
        shipped = [LEFT_OUT, EVERYTHING, RACE]
        for stages, folder in (([LEFT_OUT], LEFT_OUT_WEIGHTS), (shipped, "models")):
            (checkout / folder).mkdir(parents=True, exist_ok=True)
            for model in (
                model for stage in stages for model in (self.work / stage).glob("*.onnx")
            ):
                if model.stem == "pieces" and self.start:
                    blend(model, kept, checkout / folder / model.name)
                else:
                    shutil.copy(model, checkout / folder)


def _finish(jobs: list[Future[None]]) -> None:
    for job in jobs:
        job.result()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--printings", type=Path, required=True, help="a folder for each box")
    parser.add_argument("--photos", type=Path, required=True, help="real photos of other things")
    parser.add_argument("--afresh", action="store_true", help="from nothing; use --effort 4")
    parser.add_argument("--leave-out", nargs="*", default=["scanned", "close-ups"], metavar="BOX")
    parser.add_argument("--work", type=Path, default=ROOT / "build/training", help="about 18 GB")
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
    plan = Plan(
        options.work,
        options.effort,
        None if options.afresh else ROOT / LEFT_OUT_WEIGHTS,
        {SCOUT: some, LEFT_OUT: some, EVERYTHING: every, RACE: some},
        photos_in(options.photos, for_training=True),
    )
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        plan.run(pool)
    plan.deliver(options.out)
    print(f"Trained in {(time.monotonic() - began) / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
