"""Setting up `.venv`, with real environments and a stand-in for pip."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from scripts import environment
from tests.support import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The stand-ins are shell scripts.")

NO_WHEEL = """\
ERROR: Could not find a version that satisfies the requirement onnxruntime<2,>=1.20 \
(from paniclab-vision) (from versions: none)
ERROR: No matching distribution found for onnxruntime<2,>=1.20"""
OFFLINE = f"WARNING: Retrying (Retry(total=0)) after connection broken by ...\n{NO_WHEEL}"


@pytest.fixture
def pip(tmp_path, monkeypatch):
    """`python -m pip` finds it first, in the checkout. It fails with the text of `fault`."""
    Path("pyproject.toml").write_text("")
    Path("pip.py").write_text(
        "import os, sys\n"
        "print(*sys.argv[1:], file=open('calls', 'a'))\n"
        "sys.exit(open('fault').read() if os.path.exists('fault') else 0)\n"
    )
    create = venv.create
    monkeypatch.setattr(environment, "ROOT", tmp_path)
    monkeypatch.setattr(
        venv, "create", lambda folder, **how: create(folder, **how | {"with_pip": False})
    )
    return lambda: Path("calls").read_text().splitlines()


def another_python():
    """Put an interpreter into `.venv` that is not ours, and for which pip finds no wheel."""
    python = Path(".venv/bin/python")
    python.parent.mkdir(parents=True, exist_ok=True)
    python.unlink(missing_ok=True)
    python.write_text('#!/bin/sh\necho 3.99\n[ "$1" = -c ]\n')
    python.chmod(0o755)


def is_ours(python):
    return Path(python).resolve() == Path(sys.executable).resolve()


def test_it_installs_wheels_only_and_once(pip):
    assert environment.python_with() == environment.python_with()
    (call,) = pip()
    assert "--only-binary :all:" in call


@pytest.mark.parametrize(
    ("fault", "says", "not_said"),
    [
        (NO_WHEEL, "onnxruntime has no ready-made build for Python 3.", "network"),
        (OFFLINE, "Check the network", "ready-made"),
        ("OSError: [Errno 28] No space left on device", "disk is full", "network"),
    ],
)
def test_a_failure_names_its_cause(pip, fault, says, not_said):
    Path("fault").write_text(fault)
    with pytest.raises(SystemExit, match=says) as stopped:
        environment.python_with()
    assert not_said not in str(stopped.value)


def test_another_python_replaces_the_one_that_failed(pip):
    another_python()
    assert is_ours(environment.python_with())


def test_an_environment_that_worked_is_kept_until_it_fails(pip):
    environment.python_with()
    another_python()
    assert not is_ours(environment.python_with())
    Path("pyproject.toml").write_text("# It needs more now.")
    with pytest.raises(SystemExit):
        environment.python_with()
    assert is_ours(environment.python_with())


def test_a_system_python_that_was_upgraded(pip):
    environment.python_with()
    next(Path(".venv/lib").iterdir()).rename(".venv/lib/python3.9")
    environment.python_with()
    assert len(pip()) == 2


def test_ctrl_c_while_setting_up():
    program = f"""
import runpy, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from scripts import environment
environment.python_with = lambda: signal.raise_signal(signal.SIGINT)
runpy.run_path({str(ROOT / "scripts/run.py")!r}, run_name="__main__")
"""
    ran = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True)
    assert (ran.returncode, ran.stderr) == (-signal.SIGINT, b"")


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
@pytest.mark.parametrize("machine", ["x86_64", "arm64"])
def test_each_system_needs_one_opencv_and_one_cryptography(system, machine):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    here = {"sys_platform": system, "platform_machine": machine, "platform_release": "22.6.0"}
    names = [
        needed.name.split("-")[0]
        for needed in map(Requirement, project["dependencies"])
        if not needed.marker or needed.marker.evaluate(here)
    ]
    assert (names.count("opencv"), names.count("cryptography")) == (1, 1)
    assert names.count("av") == (2 if (system, machine) == ("darwin", "arm64") else 1)


def double_click_on_a_mac(*pythons):
    """Each Python is a stand-in that says how it was started."""
    folder = shutil.copytree(ROOT / "scripts", Path("Panic Lab/scripts"), ignore=all_but_launchers)
    (tools := Path("bin")).mkdir()
    (tools / "dirname").symlink_to(shutil.which("dirname"))
    for name in pythons:
        (tools / name).write_text(f'#!/bin/sh\n[ "$1" = -c ] || echo "{name}|$1|$2"\n')
        (tools / name).chmod(0o755)
    launcher = folder.resolve() / "start-mac.command"
    # This machine's own Pythons must not be found.
    launcher.write_text(re.sub(r"/(usr/local|opt/homebrew|Library)", "/none", launcher.read_text()))
    path = {"PATH": str(tools.resolve())}
    return subprocess.run([launcher], cwd="/", env=path, capture_output=True, text=True)


def all_but_launchers(_, names):
    return [name for name in names if not name.startswith("start-")]


def test_the_macs_launcher_opens_the_page_with_a_python_that_works():
    ran = double_click_on_a_mac("python3", "python3.15", "python3.14", "python3.12")
    assert ran.stdout == f"python3.12|{Path.cwd()}/Panic Lab/scripts/run.py|serve\n"


def test_the_macs_launcher_says_where_to_get_python():
    ran = double_click_on_a_mac("python3", "python3.15")
    assert (ran.returncode, "https://www.python.org/downloads" in ran.stdout) == (1, True)
