"""The published figures on rendered and real pictures. They need ../shared, which is not ours."""

import shlex
from runpy import run_path

import pytest

from tests.support import PANICLAB, ROOT

SHARED = ROOT.parent / "shared"
COMMAND = shlex.join(PANICLAB)
LEAST_RIGHT = {
    "webcam": 30,
    "mirrored": 10,
    "junior": 10,
    "phone": 20,
    "dim": 20,
    "messy": 20,
    "hands": 17,
}
pytestmark = pytest.mark.skipif(
    not (SHARED / "tools/score.py").is_file(), reason="../shared is not beside this checkout"
)


@pytest.fixture
def score():
    return run_path(str(SHARED / "tools/score.py"))


def test_rendered_tables(score):
    totals = score["score_photos"](SHARED / "tables", COMMAND)
    assert sum(total["wrong"] + total["error"] for total in totals.values()) == 0
    assert [kind for kind, least in LEAST_RIGHT.items() if totals[kind]["right"] < least] == []
    assert totals["refuse"]["explained"] == 15


def test_the_real_photograph(score):
    total = score["score_photos"](SHARED / "real", COMMAND)["real"]
    assert (total["right"], total["dice read"]) == (1, total["dice"])
    assert total["tiles read"] == 25


def test_the_rendered_game(score):
    total, delays = score["score_game"](SHARED / "tables", COMMAND)
    assert (total["right"], total["wrong"], total["repeated"]) == (6, 0, 0)
    assert max(delays) <= 0.5


def test_what_cameras_do_to_rendered_tables(score):
    totals = score["score_photos"](SHARED / "cameras", COMMAND)
    assert sum(total["wrong"] + total["error"] for total in totals.values()) == 0
    assert totals["readable"]["right"] >= 19
    assert (totals["kit"]["right"], totals["two-rings"]["right"]) == (4, 3)
    assert (totals["washed-out"]["explained"], totals["no-game"]["explained"]) == (5, 3)
