"""Train the networks from a folder of tile photos.

    python -m scripts.train reading --printings DIR --photos DIR --minutes 10
    python -m scripts.train hands --printings DIR --photos DIR --minutes 10

Each part goes on from the checkout's weights, and replaces them every five minutes.
New weights for hands need a new landing reader: see `scripts.train.landings`.
"""

import argparse
import os
import shutil
from functools import partial
from pathlib import Path

import torch

from paniclab_vision.locales import InputError
from paniclab_vision.tracking.hands.hand_crops import CLOSE_UP, LONG, WIDE
from paniclab_vision.vision.imaging.crops import PIECE_CROP, TILE_CROP
from scripts.environment import ROOT
from scripts.scenes.artwork.printings import box_names, load_printings
from scripts.train.course import Lesson
from scripts.train.fit import fit
from scripts.train.hands.lessons import arm_loss, hand_loss, touch_loss
from scripts.train.pool import Pool
from scripts.train.reading.detector_lesson import detector_loss
from scripts.train.reading.reader_lessons import piece_loss, tile_loss
from scripts.train.sources import Supplies

SHIPPED, LEFT_OUT = Path("models"), Path("scripts/measure/left-out-weights")
_TILE = (TILE_CROP, TILE_CROP, 3)
PARTS = {
    "reading": {
        SHIPPED / "detector.onnx": Lesson(
            "detector", "detector", detector_loss, 2, 3e-4, (160, 160, 3)
        ),
        SHIPPED / "tiles.onnx": Lesson("tiles", "tiles", tile_loss, 36, 4e-4, _TILE),
        LEFT_OUT / "tiles.onnx": Lesson(
            "tiles", "tiles", partial(tile_loss, leaves_out=True), 36, 4e-4, _TILE
        ),
        SHIPPED / "pieces.onnx": Lesson(
            "pieces", "pieces", piece_loss, 128, 4e-4, (PIECE_CROP, PIECE_CROP, 3)
        ),
    },
    "hands": {
        SHIPPED / "arms.onnx": Lesson("arms", "hands", arm_loss, 32, 1e-3, (64, 64, 9)),
        SHIPPED / "hands.onnx": Lesson("hands", "hands", hand_loss, 64, 1e-3, (WIDE, LONG, 9)),
        SHIPPED / "touches.onnx": Lesson(
            "touches", "touches", touch_loss, 48, 1e-3, (CLOSE_UP, CLOSE_UP, 12)
        ),
    },
}
POOLS = {"detector": 4, "tiles": 3, "pieces": 3, "hands": 4, "touches": 1}
"""Their shares of the memory."""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--printings", type=Path, required=True, help="a folder for each box")
    parser.add_argument("--photos", type=Path, required=True, help="real photos of other things")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--gigabytes", type=float, default=8, help="for the newest examples")
    parser.add_argument(
        "--drawing", type=float, default=float("inf"), help="the most cores that draw examples"
    )
    parser.add_argument("--only", nargs="*", metavar="NETWORK", help="of that part")
    parser.add_argument("--afresh", nargs="*", default=[], metavar="NETWORK", help="from nothing")
    parser.add_argument("--leave-out", nargs="*", default=["scanned", "close-ups"], metavar="BOX")
    parser.add_argument("--out", type=Path, default=ROOT, help="the checkout that gets the weights")
    options = parser.parse_args()
    try:
        load_printings(options.printings, box_names(options.printings))
    except InputError as error:
        parser.error(str(error))
    # glibc would hand each large array's memory back to the system, which is slow.
    os.environ.update(
        MALLOC_MMAP_THRESHOLD_=str(2**30),
        MALLOC_TRIM_THRESHOLD_=str(2**30),
        OPENBLAS_NUM_THREADS="1",
    )
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    lessons = {
        path: lesson
        for path, lesson in PARTS[options.part].items()
        if not options.only or path.stem in options.only
    }
    shares = {lesson.pool: POOLS[lesson.pool] for lesson in lessons.values()}
    unit = 1e9 * options.gigabytes / sum(shares.values())
    fit(
        {options.out / path: lesson for path, lesson in lessons.items()},
        {options.out / path: ROOT / path for path in lessons if path.stem not in options.afresh},
        {name: Pool(share * unit) for name, share in shares.items()},
        Supplies(options.printings, frozenset(options.leave_out), options.photos, ROOT / SHIPPED),
        60 * options.minutes,
        0.03,
        options.drawing,
    )
    if options.part == "reading":
        # These learn from no tile of the boxes that are left out, so they serve in both folders.
        for name in {"detector.onnx", "pieces.onnx"} & {path.name for path in lessons}:
            (options.out / LEFT_OUT).mkdir(parents=True, exist_ok=True)
            shutil.copy(options.out / SHIPPED / name, options.out / LEFT_OUT)


if __name__ == "__main__":
    main()
