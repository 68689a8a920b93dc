"""Accuracy on generated tables of the project's own drawings, so that it needs no ../shared."""

from collections import Counter
from dataclasses import replace

import pytest

from paniclab_vision import judge
from scripts.measure.grading import grade
from scripts.measure.suites import SUITES, make_table
from scripts.scenes.artwork.printings import Printings

SEED = 77_000_000


@pytest.mark.parametrize(
    ("suite", "count", "least_answered"),
    [("mixed", 24, 0.9), ("disputes", 24, 0.85), ("surprises", 24, 0.4), ("kit", 12, 0.9)],
)
def test_most_tables_are_answered_and_none_wrongly(suite, count, least_answered):
    marks = Counter()
    for index in range(count):
        image, label = make_table(replace(SUITES[suite], first_seed=SEED), index, Printings())
        marks.update(grade(label, judge(image).to_dict()))
    assert marks["wrong"] == 0
    assert marks["answered"] >= least_answered * marks["decidable"] > 0
