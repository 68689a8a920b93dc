"""Train the landing reader, and measure how it does on play that it has never seen.

    python -m scripts.train.landings film TAKES --tables 200
    python -m scripts.train.landings train TAKES
    python -m scripts.train.landings surprise TAKES

`film` adds filmed races to the folder TAKES, with the checkout's other three networks for hands.
`train` learns from them and from sketched races, and replaces models/landings.onnx.
`surprise` leaves each habit and each light out in turn, and calls the filmed races that have it.
"""

import argparse
import pickle
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import torch

from paniclab_vision.hosts.desktop.networks import OnnxNetwork
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.resources import MODELS
from scripts.races.calls import Tally, grade, true_outcome
from scripts.scenes.play.habits import HABITS
from scripts.scenes.play.limbs import LIGHTS
from scripts.train.landings.filmed_tracks import Take, filmed_takes
from scripts.train.landings.landing_lesson import Committee, Cuts, LandingReader, export, train
from scripts.train.landings.replay import outcome_of, replayed_touches
from scripts.train.landings.sequences import Example, filmed_examples
from scripts.train.landings.sketched_tracks import Errors, sketch

_READERS = 3
"""In the shipped committee. `surprise` trains only one for each habit and light."""


def film(folder: Path, tables: int) -> None:
    """Film the tables that the folder lacks, so that a stopped run can go on."""
    folder.mkdir(parents=True, exist_ok=True)
    reader = load_referee(threads=1).reader
    for number in range(tables):
        if not (path := folder / f"{number}.pickle").exists():
            path.write_bytes(pickle.dumps(list(filmed_takes(reader, number))))


def load_takes(folder: Path) -> list[Take]:
    """The takes that `film` has stored there."""
    paths = sorted(folder.glob("*.pickle"))
    return [take for path in paths for take in pickle.loads(path.read_bytes())]


def sketches(takes: list[Take], races: int) -> list[Example]:
    """The examples of so many sketched races, round the takes' rings and with their errors."""
    rng, errors = np.random.default_rng(0), Errors(takes)
    rings = (takes[at].ring for at in rng.integers(len(takes), size=races))
    return [example for ring in rings for example in sketch(rng, errors, ring)]


def _trained(
    filmed: Iterable[Example], sketched: Iterable[Example], steps: int, count: int = 1
) -> Committee:
    cuts, readers = Cuts(list(filmed), list(sketched)), []
    for seed in range(count):
        torch.manual_seed(seed)
        readers.append(LandingReader())
        print(f"Loss {train(readers[-1], cuts, steps, seed):.4f}.", flush=True)
    return Committee(readers)


def surprise(
    takes: list[Take], filmed: list[Example], sketched: list[Example], steps: int
) -> Tally:
    """Grade each habit's and each light's takes by a reader that has seen none like them."""
    tally = Tally()
    for kind, group in (*((one, "habit") for one in HABITS), *((one, "light") for one in LIGHTS)):
        other_filmed = [one for one in filmed if kind not in one.kinds]
        other_sketched = [one for one in sketched if kind not in one.kinds]
        with TemporaryDirectory() as folder:
            export(
                _trained(other_filmed, other_sketched, steps), path := Path(folder, "landings.onnx")
            )
            network = OnnxNetwork(path, threads=1)
        for take in (take for take in takes if kind in (take.habit, take.light)):
            made = outcome_of(take, replayed_touches(take, network))
            tally.add(grade(made, true_outcome(take)), [f"{group} {kind}", f"total of {group}s"])
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=["film", "train", "surprise"])
    parser.add_argument("takes", type=Path, help="the folder of filmed races")
    parser.add_argument("--tables", type=int, default=200, help="each has five races")
    parser.add_argument("--sketches", type=int, default=20_000, help="races")
    parser.add_argument("--steps", type=int, help="10,000, or 1,000 for each of `surprise`")
    parser.add_argument("--out", type=Path, default=MODELS / "landings.onnx")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    if options.job == "film":
        film(options.takes, options.tables)
        return
    if not (takes := load_takes(options.takes)):
        parser.error(f"{options.takes} holds no takes. Run `film` first.")
    filmed = [example for take in takes for example in filmed_examples(take)]
    sketched = sketches(takes, options.sketches)
    print(f"{len(takes)} takes: {len(filmed)} filmed tracks and {len(sketched)} sketched ones.")
    if options.job == "train":
        export(_trained(filmed, sketched, options.steps or 10_000, _READERS), options.out)
    else:
        print(surprise(takes, filmed, sketched, options.steps or 1000))


if __name__ == "__main__":
    main()
