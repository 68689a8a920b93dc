import json
import shutil
import subprocess
import sys

import pytest

from paniclab_vision.storage.profiles import Profile, stored_profile
from tests.support import ROOT, paniclab

SCORER = """
from paniclab_vision.desktop.session import open_session
session = open_session()
while True:
    session.won([])
    print(session.scorer.match.standing.round, flush=True)
"""


def test_format_1_opens_whole(home):
    """These files stand for what users have stored. Never edit them; add later formats beside."""
    shutil.copytree(ROOT / "tests/fixtures/stored/format-1", home)
    board = paniclab("match", "show", "--json").json
    players = [(player["name"], player["score"], player["out"]) for player in board["players"]]
    assert players == [("سارا", 1, False), ("Omid", 2, False), ("Mina", 0, True)]
    assert (board["rules"], board["target"], board["round"]) == ("guide", 7, 4)
    assert board["ring"] == ["circle-blue", "star-red", None, "square-green", "star-blue"]
    assert stored_profile() == Profile("HD Webcam", 1280, 720, 30, True)


@pytest.mark.parametrize("rounds", [1, 4, 9])
def test_a_kill_loses_no_finished_round(rounds):
    paniclab("match", "new", "A", "B")
    with subprocess.Popen([sys.executable, "-c", SCORER], stdout=subprocess.PIPE) as child:
        finished = [int(child.stdout.readline()) for _ in range(rounds)]
        child.kill()
        finished += map(int, child.stdout.read().split())
    assert paniclab("match", "skip", "--json").json["round"] - finished[-1] in (1, 2)


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda fields: "", "damaged"),
        (lambda fields: json.dumps(fields)[:30], "damaged"),
        (lambda fields: json.dumps([fields]), "damaged"),
        (
            lambda fields: json.dumps(
                fields | {"entries": [{"round": 1, "result": {"wrong": [7]}}]}
            ),
            "damaged",
        ),
        (lambda fields: json.dumps(fields | {"format": 3}), "newer version"),
    ],
)
def test_a_damaged_match_is_reported_and_kept(home, spoil, says):
    paniclab("match", "new", "A", "B")
    (path,) = home.glob("matches/*.json")
    path.write_text(spoilt := spoil(json.loads(path.read_text())))
    ran = paniclab("match", "won", "A")
    assert ran.code == 1
    assert says in ran.err
    assert paniclab("match", "new", "A", "B").code == 0
    assert says in paniclab("match", "list").out
    assert path.read_text() == spoilt
