"""Grade the referee on a labelled folder: generated, rendered, or saved by "This was wrong".

python -m scripts.evaluate build/mixed --left-out
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from paniclab_vision.resources import MODELS
from scripts.measure.grading import LEFT_OUT_WEIGHTS, grade, judged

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
    parser.add_argument("folder", type=Path, help="with a labels.jsonl")
    parser.add_argument("--weights", type=Path, default=MODELS, help="a folder of ONNX files")
    parser.add_argument("--left-out", dest="weights", action="store_const", const=LEFT_OUT_WEIGHTS)
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    options = parser.parse_args()
    if not (options.folder / "labels.jsonl").is_file():
        parser.error(f"{options.folder} has no labels.jsonl")
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for label, result in judged(options.folder, options.weights):
        marks = grade(label, verdict := result.verdict.to_dict())
        totals[label["kind"]].update(marks)
        if options.verbose and (marks["wrong"] or marks["decidable"] > marks["answered"]):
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
