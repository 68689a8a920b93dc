import os
from pathlib import Path

import pytest

from paniclab_vision.locales import InputError
from paniclab_vision.store.disk import files
from tests.support import paniclab


@pytest.mark.parametrize("below", ["", "paniclab"])
def test_a_data_folder_that_is_a_file(home, monkeypatch, below):
    home.write_text("mine")
    monkeypatch.setenv("PANICLAB_HOME", str(home / below))
    with pytest.raises(InputError, match="home is not a folder"):
        files.data_folder()


def test_a_write_clears_away_what_killed_writes_left(tmp_path):
    old, young, foreign = ".0123456789ab.part", ".ba9876543210.part", "film.mp4.part"
    for name in (old, young, foreign):
        Path(name).write_text("half")
    for name in (old, foreign):
        os.utime(name, (0, 0))
    files.write_atomically(tmp_path / "score", b"1")
    assert set(os.listdir()) == {young, foreign, "score"}


def test_an_interrupted_write_leaves_nothing(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        files.write_atomically(tmp_path / "score", b"1")
    assert os.listdir() == []


def held_open(monkeypatch, method, times):
    """As on Windows, while another program has the file open."""
    real, refusals = getattr(Path, method), iter(range(times))

    def refusing(*paths):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return real(*paths)

    monkeypatch.setattr(Path, method, refusing)
    monkeypatch.setattr(files.time, "sleep", lambda _: None)


def test_a_file_that_is_held_open_for_a_moment(monkeypatch):
    held_open(monkeypatch, "replace", 3)
    held_open(monkeypatch, "read_bytes", 3)
    assert paniclab("match", "new", "A", "B").code == 0
    assert paniclab("match", "won", "B", "--json").json["players"][1]["score"] == 1


def test_a_file_that_stays_locked_is_kept(tmp_path, monkeypatch):
    Path("score").write_text("old")
    held_open(monkeypatch, "replace", 1000)
    with pytest.raises(InputError, match="Access is denied"):
        files.write_atomically(tmp_path / "score", b"new")
    assert (os.listdir(), Path("score").read_text()) == (["score"], "old")
