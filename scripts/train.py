"""Train the three networks from a folder of tile photos.

    python -m scripts.train --printings DIR

First without the tiles of the left-out boxes, which gives the weights that measure how an unseen
box is read; then on with every box, which gives the weights that ship. Run it again with the same
--work folder to go on where it stopped.
"""

import argparse
import shutil
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from paniclab_vision.language import InputError
from scripts.scenes.printings import Printings, box_names, load_printings
from scripts.training.fit import fit
from scripts.training.shards import write_shard

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Stage:
    name: str
    shards: dict[str, int]
    steps: dict[str, int]
    rate: float
    destination: str


LEFT_OUT = Stage(
    "left-out",
    shards={"finder": 14, "pieces": 16, "tiles": 20},
    steps={"finder": 24_000, "pieces": 24_000, "tiles": 18_000},
    rate=4e-3,
    destination="scripts/measure/left-out-weights",
)
EVERYTHING = Stage(
    "everything",
    shards={"finder": 4, "pieces": 8, "tiles": 10},
    steps={"pieces": 8_000, "finder": 6_000, "tiles": 8_000},
    rate=1.2e-3,
    destination="models",
)


def run(pool: Executor, stage: Stage, printings: Printings, options: argparse.Namespace) -> None:
    folder: Path = options.work / stage.name
    folder.mkdir(parents=True, exist_ok=True)
    making = [
        pool.submit(write_shard, path, network, printings)
        for network, count in stage.shards.items()
        for index in range(max(round(count * options.effort), 1))
        if not (path := folder / f"{network}-{index}.npz").exists()
    ]
    for job in making:
        job.result()
    start = options.work / LEFT_OUT.name if stage is EVERYTHING else None
    training = []
    for network, steps in stage.steps.items():
        shards = sorted(folder.glob(f"{network}-*.npz"))
        if start:
            shards += sorted(start.glob(f"{network}-*.npz"))[: len(shards)]
        arguments = network, shards, round(steps * options.effort), stage.rate, folder, start
        training.append(pool.submit(fit, *arguments))
    for job in training:
        job.result()
    (destination := options.out / stage.destination).mkdir(parents=True, exist_ok=True)
    for model in folder.glob("*.onnx"):
        shutil.copy(model, destination)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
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
