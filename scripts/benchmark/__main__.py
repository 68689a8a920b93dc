"""Measure speed and memory against their limits. Run it on an idle machine.

python -m scripts.benchmark [--tables DIR] [--races DIR] [--release DIR] [--only PART] [--quick]

It ends with a table of every feature through each interface.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image

from paniclab_vision.hosts.desktop.photos import jpeg
from scripts.benchmark import matches, photos, video
from scripts.benchmark.figures import Clock, Figure, processor_seconds, seconds
from scripts.scenes.exposure import exposed
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio


def _draw_tables(folder: Path) -> Path:
    for seed in range(4):
        for kind, size in (("webcam", (1920, 1080)), ("phone", (2016, 1512))):
            studio = Studio(RULEBOOK_RING, "box", seed, size)
            studio.roll(RULEBOOK_ROLLS[seed % len(RULEBOOK_ROLLS)])
            zoom = 2 if kind == "phone" else 1
            image = cv2.resize(studio.photo(), None, fx=zoom, fy=zoom)
            image = exposed(np.random.default_rng(seed), image, hard=False)
            (folder / f"{kind}-{seed}.jpg").write_bytes(jpeg(image, 92))
    video.drawn_game(folder / "game.mp4", (1920, 1080), 4)
    return folder


def _is_large(path: Path) -> bool:
    with Image.open(path) as photo:
        return photo.width * photo.height > 11_000_000


def _photos(tables: Path, scratch: Path, options: argparse.Namespace) -> Iterator[Figure]:
    webcam = sorted(tables.glob("webcam-*.jpg"))
    large = [path for path in sorted(tables.glob("phone-*.jpg")) if _is_large(path)]
    if not webcam or not large:
        sys.exit(f"{tables} needs webcam-*.jpg, 12-megapixel phone-*.jpg and game.mp4.")
    for name, paths, limit in (("1080p", webcam, 6), ("12 megapixels", large, 2)):
        yield photos.warm(f"Warm, {name}", paths, limit)
        shares = photos.stage_shares(paths).items()
        print("    " + ", ".join(f"{stage} {share:.0%}" for stage, share in shares))
    if options.release:
        yield photos.beside("Warm, 1080p", options.release, webcam, 1)
        yield photos.beside("Warm, 12 megapixels", options.release, large, 1)
        yield photos.cold_beside(options.release, webcam[0])
    if options.left_out:
        yield photos.with_lessons(options.left_out)
    if options.left_out and options.release:
        yield photos.left_out_beside(options.release, options.left_out)
    yield from photos.cold(webcam[0])
    yield from matches.stored_matches(scratch)
    if not options.quick:
        yield from photos.memory(large)


def _video(tables: Path, scratch: Path, options: argparse.Namespace) -> Iterator[Figure]:
    yield video.game(tables / "game.mp4")
    yield video.still_table(scratch)
    races = (options.races or scratch) / "four.mp4"
    if not options.races:
        video.drawn_races(races, (1920, 1080))
    yield from video.races(races)
    if options.release:
        yield video.races_beside(options.release, races)
    if not options.quick:
        yield from video.an_hour(scratch)


def _app(tables: Path, scratch: Path, options: argparse.Namespace) -> Iterator[Figure]:
    from scripts.benchmark.app import web_app

    race = options.races and options.races / "three.json"
    yield from web_app(tables, race, options.release, scratch, quick=options.quick)


def _start(tables: Path, scratch: Path, options: argparse.Namespace) -> Iterator[Figure]:
    from scripts.benchmark.app import second_visit

    if options.release:
        yield second_visit(
            min(tables.glob("webcam-*.jpg")), options.release, scratch, _clock(options)
        )


def _interfaces(_: Path, scratch: Path, options: argparse.Namespace) -> Iterator[Figure]:
    from scripts.benchmark.interfaces import print_table

    print_table(scratch, _clock(options))
    yield from ()


def _clock(options: argparse.Namespace) -> Clock:
    return processor_seconds if options.busy else seconds


_PARTS = {
    "photos": _photos,
    "video": _video,
    "app": _app,
    "start": _start,
    "interfaces": _interfaces,
}


def main() -> None:
    """Print each figure, and exit with 1 if any is over its limit."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--tables", type=Path, help="photos and a game; by default they are drawn")
    parser.add_argument("--races", type=Path, help="with four.mp4, three.mp4 and their labels")
    parser.add_argument(
        "--release", type=Path, help="a checkout of the last release, to compare with"
    )
    parser.add_argument("--left-out", type=Path, help="the generated suite `mixed`")
    parser.add_argument("--only", choices=_PARTS)
    parser.add_argument("--quick", action="store_true", help="leave out the long memory runs")
    parser.add_argument(
        "--busy", action="store_true", help="time `start` and `interfaces` by the processor's clock"
    )
    options, is_met = parser.parse_args(), True
    with TemporaryDirectory() as scratch:
        os.environ["PANICLAB_HOME"] = f"{scratch}/home"  # Nothing is learnt there.
        tables = options.tables or _draw_tables(Path(scratch))
        parts = [_PARTS[options.only]] if options.only else _PARTS.values()
        for figure in (one for part in parts for one in part(tables, Path(scratch), options)):
            is_met &= figure.is_met
            print(
                f"{'ok' if figure.is_met else '!!'}  {figure.work:27} {figure.value:7.2f}",
                f"{figure.unit:15} (limit {figure.limit:g})  {figure.detail}",
                flush=True,
            )
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
