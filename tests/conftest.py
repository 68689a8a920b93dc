import re
import subprocess
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tests.support import PANICLAB, ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

QUICK = (
    "tests/game/",
    "tests/match/",
    "tests/session/",
    "tests/store/",
    "tests/hosts/cli/test_judge.py",
    "tests/hosts/cli/test_solve.py",
    "tests/test_language.py",
    "tests/vision/test_pixels.py",
)
"""The rules, the score sheet, storage and a few photos."""
IN_REAL_TIME = ("tests/page/test_app.py", "tests/page/test_live_page.py")
"""These follow a camera as it plays, and two at once would lose frames on two cores."""


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only what takes under a minute in all")


def pytest_ignore_collect(collection_path, config):
    if config.getoption("--quick") and collection_path.name.startswith("test_"):
        return not collection_path.relative_to(ROOT).as_posix().startswith(QUICK) or None
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(IN_REAL_TIME):
            item.add_marker(pytest.mark.xdist_group("real-time"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's data folder or writes into the checkout."""
    monkeypatch.setenv("PANICLAB_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def serve(home):
    """Start the real server, and return the address that it prints."""
    with ExitStack() as stack:

        def start(*words):
            command = [*PANICLAB, *map(str, words or ["serve"]), "--port", "0", "--no-browser"]
            child = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
            stack.enter_context(child)
            stack.callback(child.kill)
            return re.search(r"http://127\S+", child.stdout.readline())[0]

        yield start
