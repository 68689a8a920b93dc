"""Ctrl+C at awkward moments, and libraries that do not load."""

import json
import subprocess
import sys

import pytest

from tests.support import ROOT, WEBCAM

PRELUDE = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def press(): signal.raise_signal(signal.SIGINT)
def on_import(wanted, action):
    class HandDetector:
        def find_spec(name, *_):
            if name == wanted: action()
    sys.meta_path.insert(0, HandDetector)
def instead_of_solving(action):
    from paniclab_vision.referee import typed_table
    typed_table.solve = lambda *_: action()
"""
SOLVE = ("solve", "--ring", "vent vent", "--dice", "slug")


def run_after(code, *words):
    program = f"{PRELUDE}\n{code}\nrunpy.run_module('paniclab_vision', run_name='__main__')"
    command = [sys.executable, "-c", program, *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT)


@pytest.mark.parametrize(
    "module", ["paniclab_vision.hosts.cli.main", "typer", "numpy._core.multiarray"]
)
def test_ctrl_c_during_an_import(module):
    ran = run_after(f"on_import({module!r}, press)", "judge", "--json", WEBCAM)
    assert (ran.returncode, ran.stdout, ran.stderr) == (130, "", "")


TWICE = """
def work():
    try: press()
    finally:
        print("tidying", flush=True)
        press()
        print("not stopped")
instead_of_solving(work)
"""
IN_A_FINALIZER = """
class Thing:
    def __del__(self): press()
instead_of_solving(lambda: Thing() and None)
"""
WHILE_EXITING = "import atexit; atexit.register(press); instead_of_solving(sys.exit)"


@pytest.mark.parametrize(
    ("code", "out"),
    [
        ("instead_of_solving(press)", ""),
        (TWICE, "tidying"),
        (IN_A_FINALIZER, ""),
        (WHILE_EXITING, ""),
    ],
    ids=["once", "twice", "in a finalizer", "while exiting"],
)
def test_ctrl_c_during_a_command(code, out):
    ran = run_after(code, *SOLVE)
    assert (ran.returncode, ran.stdout.strip(), ran.stderr.strip()) == (130, out, "")


def refusing(module, reason):
    return f"def refuse(): raise ImportError({reason!r})\non_import({module!r}, refuse)"


def test_windows_without_the_visual_cpp_runtime():
    reason = "DLL load failed while importing onnxruntime_pybind11_state: module not found."
    ran = run_after(refusing("onnxruntime", reason), "judge", "--json", WEBCAM)
    assert (ran.returncode, ran.stderr) == (1, "")
    assert "Visual C++" in json.loads(ran.stdout)["message"]


def test_another_library_that_does_not_load():
    ran = run_after(refusing("cv2", "libGL.so.1 is missing"), "demo", "--lang", "fa")
    assert ran.returncode == 1
    (line,) = ran.stderr.splitlines()
    assert "بارگذاری نمی‌شود: libGL.so.1 is missing" in line


def test_importing_the_package_imports_nothing_until_it_is_used():
    program = """
import sys
before = set(sys.modules)
import paniclab_vision
print(*set(sys.modules) - before, paniclab_vision.Verdict.__name__)
"""
    out = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert out.split() == ["paniclab_vision", "Verdict"]
