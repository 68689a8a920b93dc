"""Train the three networks from a folder of tile photos.

    python -m scripts.train --printings DIR

First without the tiles of the left-out boxes, which gives the weights that measure how an unseen
box is read; then on with every box, which gives the weights that ship. Run it again with the same
--work folder to go on where it stopped.
"""

import argparse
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
SCOUT_STEPS = 2_500


@dataclass(frozen=True)
class Stage:
    name: str
    shards: dict[str, int]
    decoy_shards: int
    steps: dict[str, int]
    rate: float
    destination: str


LEFT_OUT = Stage(
    "left-out",
    shards={"finder": 16, "pieces": 18, "tiles": 18},
    decoy_shards=3,
    steps={"finder": 34_000, "pieces": 24_000, "tiles": 14_000},
    rate=4e-3,
    destination="scripts/measure/left-out-weights",
)
EVERYTHING = Stage(
    "everything",
    shards={"finder": 4, "pieces": 7, "tiles": 8},
    decoy_shards=1,
    steps={"pieces": 11_000, "finder": 8_000, "tiles": 7_000},
    rate=1.2e-3,
    destination="models",
)


def finish(jobs: list[Future[None]]) -> None:
    for job in jobs:
        job.result()


def run(pool: Executor, stage: Stage, printings: Printings, options: argparse.Namespace) -> None:
    folder: Path = options.work / stage.name
    start = options.work / LEFT_OUT.name if stage is EVERYTHING else None
    scout = start or folder / "scout"
    for made in (folder, scout):
        made.mkdir(parents=True, exist_ok=True)

    def make(network: str, count: int, fooled: Path | None = None) -> list[Future[None]]:
        kind = "decoys" if fooled else "plain"
        paths = (
            folder / f"{network}-{kind}-{index}.npz"
            for index in range(max(round(count * options.effort), 1))
        )
        return [
            pool.submit(write_shard, path, network, printings, fooled)
            for path in paths
            if not path.exists()
        ]

    finish(make("finder", stage.shards["finder"]))
    # A briefly trained finder shows which false dice the piece reader must learn to refuse.
    scouting = (
        "finder",
        sorted(folder.glob("finder-*.npz")),
        round(SCOUT_STEPS * options.effort),
        stage.rate,
        scout,
        None,
    )
    jobs = [] if start else [pool.submit(fit, *scouting)]
    finish(jobs + make("pieces", stage.shards["pieces"]) + make("tiles", stage.shards["tiles"]))
    finish(make("pieces", stage.decoy_shards, scout / "finder.onnx"))
    training = []
    for network, steps in stage.steps.items():
        shards = sorted(folder.glob(f"{network}-*.npz"))
        if start:
            shards += sorted(start.glob(f"{network}-*.npz"))[: len(shards)]
        arguments = network, shards, round(steps * options.effort), stage.rate, folder, start
        training.append(pool.submit(fit, *arguments))
    finish(training)
    (destination := options.out / stage.destination).mkdir(parents=True, exist_ok=True)
    for model in folder.glob("*.onnx"):
        shutil.copy(model, destination)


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
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        run(pool, LEFT_OUT, some, options)
        run(pool, EVERYTHING, every, options)
    print(f"Trained in {(time.monotonic() - began) / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
