import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support import IMAGES, PANICLAB, WEBCAM, paniclab


def test_demo_tells_the_verdict_and_saves_a_picture():
    ran = paniclab("demo")
    assert ran.code == 0
    assert ran.out.startswith("The orange dotted tentacle (number 4)")
    assert ran.out.endswith("demo-verdict.jpg\n")
    assert Image.open("demo-verdict.jpg").width == 1800


def test_json_saves_a_picture_only_when_asked(tmp_path):
    assert paniclab("judge", WEBCAM, "--json").json["marked"] is None
    assert list(tmp_path.iterdir()) == []
    verdict = paniclab("judge", WEBCAM, "--json", "--out", "marked.png").json
    # The answer alone keeps its light.
    photo, marked = (
        np.array(Image.open(path).convert("L"), float) for path in (WEBCAM, "marked.png")
    )
    kept = []
    for entry in verdict["ring"]:
        (x, y), (u, v) = (
            np.multiply(entry["center"], scale).astype(int) for scale in (1, 1800 / 1920)
        )
        kept.append(
            marked[v - 9 : v + 9, u - 9 : u + 9].mean()
            / photo[y - 10 : y + 10, x - 10 : x + 10].mean()
        )
    assert list(np.flatnonzero(np.array(kept) > 0.85) + 1) == [verdict["answer"]["position"]]


def test_a_photo_is_never_overwritten():
    for name in ("table.jpg", "table-verdict.jpg"):
        shutil.copy(WEBCAM, name)
    refused = paniclab("judge", "table.jpg", "--out", "table.jpg")
    assert refused.code == 1
    assert "will not overwrite" in refused.err
    assert "table-verdict-2.jpg" in paniclab("judge", "table.jpg").out
    assert (
        Path("table.jpg").read_bytes()
        == Path("table-verdict.jpg").read_bytes()
        == WEBCAM.read_bytes()
    )


def test_one_bad_file_does_not_stop_the_others():
    Image.new("RGB", (99, 99)).save("dark.png")
    names = [str(WEBCAM), "missing.jpg", "dark.png", str(IMAGES / "kit.jpg")]
    ran = paniclab("judge", "--json", *names)
    statuses = ["ok", "error", "unsure", "ok"]
    assert [(line["source"], line["status"]) for line in ran.lines] == list(
        zip(names, statuses, strict=True)
    )
    assert (ran.code, paniclab("judge", "--json", WEBCAM, "dark.png").code) == (1, 3)


def test_a_folder_gets_a_progress_bar_on_standard_error():
    for name in ("a.jpg", "b.JPG", "notes.txt"):
        shutil.copy(WEBCAM, name)
    for _ in range(2):
        done = subprocess.run([*PANICLAB, "judge", "."], capture_output=True, text=True, check=True)
        assert "2/2" in done.stderr
        assert done.stdout.count("Marked picture") == 2


@pytest.mark.parametrize(
    ("options", "path"),
    [
        (["--dice", "slug purple dotted blue white"], [1, 2, 3, 4, 5, 6]),
        (["--set", "18=lab-red:reversed"], [18, 19, 20, 21, 22]),
        (
            ["--set", "8=tentacle-orange-striped", "--set", "7=tentacle-purple-dotted"],
            [18, 17, 16, 9, 8],
        ),
        (["--rules", "guide", "--start", "10"], [10, 9, 8, 7]),
    ],
)
def test_corrections(options, path):
    assert paniclab("judge", WEBCAM, "--json", *options).json["path"] == path


@pytest.mark.parametrize(
    ("option", "says"),
    [("99=vent", "no position 99"), ("3=vant", "'vent'"), ("3", "not a correction")],
)
def test_a_bad_correction_says_why(option, says):
    ran = paniclab("judge", WEBCAM, "--set", option)
    assert ran.code == 1
    assert says in ran.err
