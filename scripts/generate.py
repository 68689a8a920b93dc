"""Write a suite of generated tables as a labelled folder.

python -m scripts.generate mixed build/mixed --printings DIR
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2

from paniclab_vision.hosts.desktop.photos import jpeg
from paniclab_vision.locales import InputError
from paniclab_vision.store.disk.files import write_atomically
from scripts.measure.suites import SUITES, Suite, make_table
from scripts.scenes.artwork.printings import Printings, load_printings
from scripts.scenes.photographed_tops import photos_in

_OTHER_THINGS = "other-things"


def _list_photos(photos: Path, folder: Path) -> None:
    """Those that training never used. No game is in them, so any verdict is wrong."""
    labels = (
        {"format": 1, "file": str(path.resolve()), "kind": "no-game", "answer": None}
        for path in photos_in(photos, for_training=False)
    )
    lines = "".join(json.dumps(label) + "\n" for label in labels)
    write_atomically(folder / "labels.jsonl", lines.encode())


def _write(suite: Suite, printings: Printings, folder: Path, index: int) -> str:
    cv2.setNumThreads(1)
    image, label = make_table(suite, index, printings)
    (folder / (name := f"{index:04}.jpg")).write_bytes(jpeg(image, 93))
    return json.dumps({"format": 1, "file": name, **label}) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("suite", choices=[*SUITES, _OTHER_THINGS])
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--printings", type=Path, help="without it, the box is the project's drawings"
    )
    parser.add_argument(
        "--box", default="scanned", help="the folder in --printings whose tiles are laid"
    )
    parser.add_argument("--photos", type=Path, help=f"real photos, for the suite {_OTHER_THINGS}")
    parser.add_argument("--count", type=int, help="fewer tables than the suite has")
    parser.add_argument("--seed", type=int, help="in place of the suite's first seed")
    options = parser.parse_args()
    if options.suite == _OTHER_THINGS:
        _list_photos(options.photos or parser.error("This suite needs --photos."), options.folder)
        return
    try:
        printings = (
            load_printings(options.printings, [options.box]) if options.printings else Printings()
        )
    except (InputError, OSError) as error:
        parser.error(str(error))
    suite = SUITES[options.suite]
    suite = replace(suite, first_seed=options.seed or suite.first_seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        lines = pool.map(
            partial(_write, suite, printings, options.folder),
            range(options.count or suite.count),
            chunksize=25,
        )
        (options.folder / "labels.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
