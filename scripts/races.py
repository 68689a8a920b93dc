"""Generate races, and grade the calls that a session makes of them.

python -m scripts.races --count 300 --seed 1000
"""

import argparse
from collections import Counter, defaultdict
from contextlib import suppress
from statistics import median

import cv2

from paniclab_vision.hosts.desktop.referee import load_referee
from scripts.measure.races import GRADES, called, grade, true_outcome
from scripts.scenes.race_film import RaceFilm


def _groups(film: RaceFilm) -> list[str]:
    gap, players = "one hand", len(film.seats)
    if len(film.landings) > 1:
        seconds = film.landings[1].time - film.landings[0].time
        bands = ((0.05, "gap 0-50 ms"), (0.15, "gap 50-150 ms"), (0.3, "gap 150-300 ms"))
        gap = next((name for most, name in bands if seconds < most), "gap over 300 ms")
    crowd = "2-4" if players <= 4 else "5-7" if players <= 7 else "8-10"
    camera = "camera leaning" if film.is_leaning else "camera above"
    return [camera, gap, f"habit {film.habit}", f"players {crowd}", f"rate {film.fps} fps", "total"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0, help="the first race's")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    reader, errors = load_referee(threads=1).reader, []
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    # A long run that is stopped still reports what it has.
    with suppress(KeyboardInterrupt):
        for seed in range(options.seed, options.seed + options.count):
            film = RaceFilm(seed)
            made, wanted = called(film, reader), true_outcome(film)
            result, landed = grade(made, wanted), made.landed if made else {}
            errors += [
                abs(landed[name] - wanted.landed[name])
                for name in landed.keys() & wanted.landed.keys()
            ]
            for group in _groups(film):
                totals[group].update(["races", result])
            if options.verbose and result != "right":
                print(seed, film.habit, result, made, "for", wanted, flush=True)
    print(f"{'':18}", *(f"{name:>10}" for name in ("races", *GRADES)))
    for group, total in sorted(totals.items()):
        print(f"{group:18}", *(f"{total[name]:10}" for name in ("races", *GRADES)))
    if errors:
        print(f"landing times: median error {1000 * median(errors):.0f} ms")


if __name__ == "__main__":
    main()
