"""Grade the referee on a labelled folder, or replay a file that "This was wrong" saved.

python -m scripts.evaluate build/mixed --left-out
python -m scripts.evaluate paniclab-report.zip
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from paniclab_vision.resources import MODELS
from scripts.measure.grading import LEFT_OUT_WEIGHTS, grade, judged
from scripts.measure.reports import replayed, unpack

_COUNTS = ("tables", "right", "declined", "wrong", "false tokens")
_SHARES = {
    "answered": "decidable",
    "cards read": "cards",
    "faces read": "faces",
    "tokens placed": "tokens",
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="with a labels.jsonl; or a report")
    parser.add_argument("--weights", type=Path, default=MODELS, help="a folder of ONNX files")
    parser.add_argument("--left-out", dest="weights", action="store_const", const=LEFT_OUT_WEIGHTS)
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    options = parser.parse_args()
    if options.folder.is_file():
        with TemporaryDirectory() as scratch:
            _grade(unpack(options.folder, Path(scratch)), options.weights, is_verbose=True)
            for line in replayed(Path(scratch), options.weights):
                print(line)
    elif (options.folder / "labels.jsonl").is_file():
        _grade(options.folder, options.weights, is_verbose=options.verbose)
    else:
        parser.error(f"{options.folder} has no labels.jsonl")


def _grade(folder: Path, weights: Path, *, is_verbose: bool) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for label, result in judged(folder, weights):
        marks = grade(label, verdict := result.verdict.to_dict())
        totals[label["kind"]].update(marks)
        if is_verbose and (marks["wrong"] or marks["decidable"] > marks["answered"]):
            print(
                label["file"],
                "WRONG" if marks["wrong"] else verdict["causes"],
                verdict["correction"] or verdict["confidence"],
            )
    print(f"{'':10}", *(f"{name:>12}" for name in _COUNTS), *(f"{name:>20}" for name in _SHARES))
    for kind, total in [*totals.items(), ("all", sum(totals.values(), Counter[str]()))]:
        shares = (
            f"{total[part]}/{total[whole]} {total[part] / total[whole]:.1%}"
            if total[whole]
            else "-"
            for part, whole in _SHARES.items()
        )
        print(
            f"{kind:10}",
            *(f"{total[name]:12}" for name in _COUNTS),
            *(f"{share:>20}" for share in shares),
        )


if __name__ == "__main__":
    main()
