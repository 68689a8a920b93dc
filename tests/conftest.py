import re
import subprocess
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tests.support import PANICLAB

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
