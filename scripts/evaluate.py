"""Grade the referee on a labelled folder, or replay a file that "Report a mistake" saved.

python -m scripts.evaluate build/mixed --left-out
python -m scripts.evaluate paniclab-report.zip
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from paniclab_vision.game.ruling import Rules
from paniclab_vision.hosts.desktop.referee import judge_photo, load_referee
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.resources import MODELS
from paniclab_vision.store.report import LABELS
from scripts.measure.grading import LEFT_OUT_WEIGHTS, grade, judged, labels_of
from scripts.measure.reports import replayed, unpack

_COUNTS = ("tables", "right", "declined", "wrong", "false tokens")
_SHARES = {
    "answered": "decidable",
    "cards read": "cards",
    "faces read": "faces",
    "tokens placed": "tokens",
}


def main() -> None:
    """Grade what the command line names."""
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


def _outcome(verdict: dict[str, Any]) -> str:
    faces = " ".join(str(face or "?") for face in verdict["dice"].values())
    answer = verdict["answer"]["card"] if verdict["answer"] else verdict["status"]
    return f"{answer}, from {len(verdict['ring'])} cards and the dice {faces}"


def _compare_disputed(folder: Path, weights: Path) -> None:
    """Print the reported verdict beside today's, where nobody has said what is right."""
    for label in map(json.loads, (folder / LABELS).read_text(encoding="utf-8").splitlines()):
        if then := label.get("disputed"):
            options = JudgeOptions(Rules(then["rules"]) if then["rules"] else None, then["start"])
            now = judge_photo(folder / label["file"], options, load_referee(weights)).verdict
            print(f"{label['file']} was reported but not corrected, so it cannot be graded.")
            print(f"  then: {_outcome(then)}\n  now:  {_outcome(now.to_dict())}")


def _grade(folder: Path, weights: Path, *, is_verbose: bool) -> None:
    _compare_disputed(folder, weights)
    if not labels_of(folder):
        return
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
