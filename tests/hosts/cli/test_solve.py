import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.main import get_command

from paniclab_vision.hosts.cli.commands import app
from scripts.scenes.film import RULEBOOK_RING
from tests.support import PANICLAB, paniclab

RULEBOOK, ROLL = " ".join(RULEBOOK_RING), "slug purple dotted blue white"


@pytest.mark.parametrize(
    ("ring", "dice"),
    [
        (RULEBOOK.upper(), ROLL.title()),
        (", ".join(RULEBOOK_RING), "white;blue;dotted;purple;slug"),
        ("\r\n".join(RULEBOOK_RING) + "\r\n", "slug\tpurple\ndotted / blue | white"),
        ("\ufeff" + "،\u00a0".join(RULEBOOK_RING), "\u200fslug\u2009purple\u200bdotted blue white"),
        (RULEBOOK.replace("-", "\u2011"), "slug-purple-dotted blue\u2013white"),
        (RULEBOOK.replace("-", "_").replace("color", "colour"), f'"{ROLL}"'),
        (
            " ".join(
                f"{chr(0x6F1)} {name}" if not at else name for at, name in enumerate(RULEBOOK_RING)
            ),
            ROLL,
        ),
        ("\n".join(f"{at}. {name}" for at, name in enumerate(RULEBOOK_RING, 1)), ROLL),
    ],
)
def test_typed_and_pasted_forms(ring, dice):
    verdict = paniclab("solve", "--json", "--ring", ring, "--dice", dice).json
    assert [entry["card"] for entry in verdict["ring"]] == list(RULEBOOK_RING)
    assert verdict["answer"]["position"] == 6


@pytest.mark.parametrize(
    ("ring", "dice", "options", "says"),
    [
        ("lab-blue slug-purpel-doted", ROLL, (), "Did you mean 'slug-purple-dotted'?"),
        ("lab-blue doted-orange-slug", ROLL, (), "Did you mean 'slug-orange-dotted'?"),
        ("red cirle blue star", ROLL, (), "Did you mean 'circle'?"),
        ("red circle, blue, star green", ROLL, (), "'blue' is not a whole card"),
        ("lab-blue purple slug vent", ROLL, (), "'purple slug' is not a whole card"),
        ("دایره قرمز، مثلس آبی", ROLL, (), "Did you mean 'مثلث'?"),
        (RULEBOOK, "slug purple doted blue white", (), "Did you mean 'dotted'?"),
        (RULEBOOK, "slug purple dotted blue", (), "white/black"),
        (RULEBOOK, f"{ROLL} tentacle", (), "both 'slug' and 'tentacle'"),
        (RULEBOOK, "circle blue down", (), "other deck"),
        ("lab-red vent", ROLL, (), "blue lab was rolled"),
        ("lab-blue lab-blue", ROLL, (), "more than one blue lab"),
        ("lab-blue star-red", ROLL, (), "one deck"),
        ("lab-blue vent:reversed", ROLL, (), "Only a lab"),
        ("", ROLL, (), "at least two cards"),
        ("star-red star-blue", "star red up", ("--start", "۳"), "no position 3"),
        ("star-red star-blue", "star red up", ("--rules", "official"), "need the box"),
    ],
)
def test_a_table_that_cannot_be_played_says_why(ring, dice, options, says):
    ran = paniclab("solve", "--json", "--ring", ring, "--dice", dice, *options)
    assert (ran.code, ran.json["status"], ran.json["answer"]) == (1, "error", None)
    assert says in ran.json["message"]


WORDS = st.lists(st.sampled_from([*RULEBOOK_RING, *ROLL.split(), ":", "=", "-", "1"]) | st.text())


@given(WORDS, WORDS)
def test_any_text_gets_one_line_of_json(ring, dice):
    ran = paniclab("solve", "--json", f"--ring={' '.join(ring)}", f"--dice={' '.join(dice)}")
    assert ran.code == (ran.json["status"] == "error")


@pytest.mark.parametrize(
    ("lang", "steps"),
    [("en", ["now dotted", "Into the vent", "Out of the vent"]), ("fa", ["شمارهٔ ۴", "دریچه"])],
)
def test_the_route_is_told_step_by_step(lang, steps):
    dice = "tentacle purple striped yellow white"
    out = paniclab("solve", "--ring", RULEBOOK, "--dice", dice, "--lang", lang).out
    assert [step for step in steps if step not in out] == []


def test_wrong_usage_exits_with_2():
    assert paniclab("solve", "--ring", RULEBOOK).code == 2


@pytest.mark.parametrize("words", [["--help"], ["solve", "--ring", RULEBOOK, "--dice", ROLL]])
def test_light_commands_import_no_picture_library(words):
    command = [PANICLAB[0], "-X", "importtime", *PANICLAB[1:], *words]
    imported = set(
        subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    )
    assert "typer" in imported
    assert not imported & {"cv2", "onnxruntime", "numpy"}


def commands(command, path=()):
    yield path
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*path, name))


@pytest.mark.parametrize("path", list(commands(get_command(app))), ids=" ".join)
def test_every_help_has_an_example(path):
    assert f"Example: paniclab {' '.join(path)}".strip() in paniclab(*path, "--help").out
