"""Storage keeps its word: old files open whole, and nothing is lost without saying so."""

import json
import shutil

import pytest
from filelock import FileLock

from paniclab_vision.locales import InputError
from paniclab_vision.store.disk import files
from scripts.scenes.film import RULEBOOK_ROLLS
from tests.session.scripted import Evening, Memory
from tests.support import ROOT, paniclab

STORED = ROOT / "tests/fixtures/stored"
PLAYED_3 = STORED / "format-3-played"


def storage_of(folder):
    storage = Memory()
    for path in folder.rglob("*.*"):
        storage.files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return storage


def brief(board):
    scores, out = ([player[field] for player in board["players"]] for field in ("score", "out"))
    return [board["round"], scores, out, board["winner"]]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_match_has_the_scores_that_its_own_release_gave(number):
    folder = STORED / f"format-{number}-played"
    table = Evening(live=False, storage=storage_of(folder))
    for name, (stored, *undone) in json.loads((folder / "expected.json").read_bytes()).items():
        assert brief(table.post("match/resume", id=name)["match"]) == stored
        assert [brief(table.post("match/undo")["match"]) for _ in undone] == undone
        table.restart()
        for _ in undone:
            table.post("match/redo")
        assert brief(table.get("match")["match"]) == stored


def test_format_3_keeps_its_rounds_when_it_is_written_as_4():
    table = Evening(live=False, storage=storage_of(PLAYED_3))
    other = Evening(live=False)
    other.post("matches", body=table.get("export/json")["text"].encode())
    for device in (table, other):
        assert device.get("export/csv")["text"].encode() == (PLAYED_3 / "expected.csv").read_bytes()


def test_the_table_the_box_and_the_settings_of_format_3_open_whole():
    table = Evening(live=False, storage=storage_of(PLAYED_3))
    view = table.view
    assert json.loads((PLAYED_3 / "expected-table.json").read_bytes()) == {
        "answer": view["verdict"]["answer"],
        "faces": view["table"]["faces"],
        "learnt": view["learnt"],
        "settings": view["settings"],
    }
    assert (view["notices"], view["round"]["round"], view["round"]["won"]) == ([], 2, [1])
    assert table.tap("Correct", roll=view["roll"], die="shape")["learnt"] == view["learnt"] - 1
    before = table.view
    table.restart()
    assert table.view == before


WRONG_LETTERS = {
    "box.json": [(b'"cards"', b'"carts"'), (b'"slug"', b'"slog"')],
    "settings.json": [(b"timer", b"tymer"), (b"official", b"offycial")],
    "table.json": [
        (b'"box"', b'"bax"'),
        (b'"pattern":', b'"pattorn":'),
        (b'"time":"2', b'"time":"z'),
    ],
}


@pytest.mark.parametrize("name", WRONG_LETTERS)
def test_a_file_that_does_not_open_is_reported_and_kept(name):
    whole = (PLAYED_3 / name).read_bytes()
    changes = [(b'"format":1', b'"format":9'), *WRONG_LETTERS[name]]
    for spoilt in (b"", whole[: len(whole) // 2], *(whole.replace(*pair) for pair in changes)):
        storage = storage_of(PLAYED_3)
        storage.files[name] = spoilt
        table = Evening(live=False, storage=storage)
        assert (name in table.view["notices"][0], table.scores) == (True, [1, 1])
        table.post("settings", timer=5)
        table.photo(RULEBOOK_ROLLS[0])
        table.tap("Forget")
        assert spoilt in storage.files.values()


def test_frames_that_change_nothing_touch_no_file():
    (table := Evening()).begin(seats=(3, 6, 9))
    table.roll(RULEBOOK_ROLLS[0])
    table.storage.read = table.storage.write = table.storage.locked = pytest.fail
    for _ in range(30):
        table.wait(0.03)


def test_another_programs_point_between_two_frames_is_kept():
    (table := Evening()).begin(seats=(3, 6, 9))
    table.roll(RULEBOOK_ROLLS[0])
    table.land(3, 5)
    Evening(live=False, storage=table.storage).post("match/won", tokens=[2])
    table.wait(1)
    assert (table.scores, len(table.get("history")["matches"])) == ([0, 1, 0], 1)


def test_a_disk_that_is_freed_before_the_end_gets_the_points():
    (table := Evening(live=False)).begin()
    table.storage.is_full = True
    table.tap("Win", players=[1], **table.aim)
    with pytest.raises(InputError, match=r"not stored.*No space left"):
        table.store.check()
    table.storage.is_full = False
    table.store.check()
    table.restart()
    assert table.scores == [1, 0, 0]


def test_a_held_lock_is_a_refusal_that_names_it(home, monkeypatch):
    shutil.copytree(STORED / "format-1", home)
    monkeypatch.setattr(files, "_LOCK_SECONDS", 0.05)
    before = paniclab("match", "show", "--json").json
    with FileLock(home / "matches/.lock"):
        ran = paniclab("match", "won", "Omid")
        assert (ran.code, "has locked" in ran.err) == (1, True)
        assert paniclab("match", "show", "--json").json == before


def saved(table):
    return table.get(f"matches/{table.aim['match']}/file")


@pytest.mark.parametrize("player", [{"name": None}, {"name": "C", "delay": float("nan")}])
def test_a_loaded_value_that_cannot_be_is_refused(player):
    (table := Evening(live=False)).begin("A", "B")
    file = saved(table) | {"players": [{"name": "A"}, player]}
    assert table.ask("POST", "matches", body=json.dumps(file).encode())[0] == 400


def test_a_loaded_name_is_cleaned_as_a_typed_one_is():
    (table := Evening(live=False)).begin("A", "B")
    file = saved(table) | {"players": [{"name": "A"}, {"name": "\u202eBen"}]}
    (name,) = table.post("matches", body=json.dumps(file).encode())["ids"]
    assert table.post("match/resume", id=name)["match"]["players"][1]["name"] == "Ben"


def test_loading_a_match_that_was_undone_since_says_which_was_kept():
    (table := Evening(live=False)).begin("A", "B")
    table.post("match/won", tokens=[1])
    file = json.dumps(saved(table)).encode()
    table.post("match/undo")
    assert "2026-12-25 on this device is newer" in table.post("matches", body=file)["message"]
    assert [one["removed"] for one in table.get("history")["matches"]] == [False, True]
