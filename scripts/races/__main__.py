"""Generate races, and grade the calls that a session makes of them.

python -m scripts.races --count 300 --seed 1000
"""

import argparse
import ast
from contextlib import suppress
from statistics import median

import cv2

from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.tracking.settings import SETTINGS
from scripts.races.calls import Tally, called, grade, true_outcome
from scripts.scenes.play.race_film import RaceFilm


def change_setting(text: str) -> None:
    """Change one of the tracker's settings, from a text such as `touch.stop_seconds=0.3`."""
    path, _, value = text.partition("=")
    group, _, name = path.partition(".")
    if not hasattr(getattr(SETTINGS, group, None), name):
        raise argparse.ArgumentTypeError(f"The tracker has no setting {path}.")
    setattr(getattr(SETTINGS, group), name, ast.literal_eval(value))


def _groups(film: RaceFilm) -> list[str]:
    camera = "camera leaning" if film.is_leaning else "camera above"
    kinds = f"habit {film.habit}", f"light {film.light}", f"throw {film.throw}"
    return [camera, *kinds, f"rate {film.fps} fps", "total"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0, help="the first race's")
    parser.add_argument("--set", type=change_setting, action="append", metavar="SETTING=VALUE")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    reader, tally, errors = load_referee(threads=1).reader, Tally(), []
    # A long run that is stopped still reports what it has.
    with suppress(KeyboardInterrupt):
        for seed in range(options.seed, options.seed + options.count):
            film = RaceFilm(seed)
            made, wanted = called(film, reader), true_outcome(film)
            result, landed = grade(made, wanted), made.landed if made else {}
            errors += [
                abs(landed[one] - wanted.landed[one]) for one in landed.keys() & wanted.landed
            ]
            tally.add(result, _groups(film))
            if options.verbose and result != "right":
                print(seed, *_groups(film)[1:5], result, made, "for", wanted, flush=True)
    print(tally)
    if errors:
        print(f"landing times: median error {1000 * median(errors):.0f} ms")


if __name__ == "__main__":
    main()
