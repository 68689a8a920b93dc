import json
import shutil
import subprocess
import sys

import pytest

from paniclab_vision.hosts.desktop.session_thread import open_store
from paniclab_vision.session.commands import Claim, Settings, Undo
from paniclab_vision.store.disk.profiles import CameraProfile, stored_camera_profile
from tests.support import ROOT, paniclab

SCORER = """
from paniclab_vision.hosts.desktop.session_thread import open_store
from paniclab_vision.session.commands import DeclareWin
store = open_store()
while True:
    store.apply(DeclareWin(()))
    print(store.view().match.standing.round, flush=True)
"""


def test_format_1_opens_whole(home):
    """These files stand for what users have stored. Never edit them; add later formats beside."""
    shutil.copytree(ROOT / "tests/fixtures/stored/format-1", home)
    board = paniclab("match", "show", "--json").json
    players = [(player["name"], player["score"], player["out"]) for player in board["players"]]
    assert players == [("سارا", 1, False), ("Omid", 2, False), ("Mina", 0, True)]
    assert (board["rules"], board["target"], board["round"]) == ("guide", 7, 4)
    assert board["ring"] == ["circle-blue", "star-red", None, "square-green", "star-blue"]
    assert stored_camera_profile() == CameraProfile("HD Webcam", 1280, 720, 30, True)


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
                fields | {"rounds": [{"entries": [{"kind": "won", "players": [7]}]}]}
            ),
            "damaged",
        ),
        (lambda fields: json.dumps(fields | {"format": 5}), "newer version"),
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


def test_format_1_is_undone_and_played_on_as_it_was(home):
    """Everybody was out in its first round, and a name has a mark that is no longer accepted."""
    erred = [{"event": "erred", "player": player} for player in (0, 1)]
    won = [{"event": "won", "players": players} for players in ([], [], [1])]
    fields = {"players": ["سارا\u200f", "سارا"], "rules": "guide", "target": 5}
    (home / "matches").mkdir(parents=True)
    path = home / "matches/2026-01-01.json"
    path.write_text(stored := json.dumps({"format": 1, **fields, "events": erred + won}))
    board = paniclab("match", "resume", "2026-01-01", "--json").json
    assert (board["round"], path.read_text()) == (4, stored)
    boards = [paniclab("match", "undo", "--json").json for _ in range(3)]
    assert [board["round"] for board in boards] == [3, 2, 1]
    assert [player["out"] for player in boards[-1]["players"]] == [True, False]
    board = paniclab("match", "won", "سارا", "--json").json
    assert [(one["name"], one["score"]) for one in board["players"]] == [
        ("سارا\u200f", 0),
        ("سارا", 1),
    ]


def test_format_2_opens_whole(home):
    shutil.copytree(ROOT / "tests/fixtures/stored/format-2", home)
    board = paniclab("match", "redo", "--json").json
    assert [
        [player[field] for field in ("name", "score", "target", "no_fines", "delay", "seat")]
        for player in board["players"]
    ] == [["علی‌رضا", 1, 5, False, 0, 3], ["Lena", 0, 3, True, 0, 6], ["Tom", 1, 5, False, 0.4, 9]]
    assert board["close_calls"] == [{"round": 2, "tokens": [1, 2]}]
    assert "Lena,2,wrong,0,0.3,11,slug-purple-dotted,wrong-lab" in paniclab("match", "export").out
    assert open_store().view().settings == Settings(timer=10, hints_first=True)


def test_format_3_opens_whole_and_can_be_resolved_again(home):
    shutil.copytree(ROOT / "tests/fixtures/stored/format-3", home)
    board = paniclab("match", "redo", "--json").json
    assert [(one["score"], one["seat"]) for one in board["players"]] == [(2, 3), (1, 6), (0, None)]
    assert board["close_calls"] == [{"round": 3, "tokens": [3]}]
    (store := open_store(has_table=True)).apply(Claim(3, 10, 3))
    assert (store.view().match.standing.scores, store.view().settings.timer) == ((2, 1, 1), 30)
    store.apply(Undo())
    assert paniclab("match", "undo", "--json").json["players"][0]["score"] == 1


def test_a_match_that_another_program_changed_is_listed_as_it_now_is():
    paniclab("match", "new", "A", "B")
    matches = open_store().matches
    ((_, before),) = matches.every()
    paniclab("match", "won", "A")
    ((_, after),) = matches.every()
    assert after.revision > before.revision
