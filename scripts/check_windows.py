"""Run the tests of the command line, storage and the server on the Windows wheels, under Wine.

python -m scripts.check_windows [pytest's options]

It needs `wine` and `micromamba` on the path, and keeps what it sets up in build/windows. Wine
shows paths, locks, encodings and the event loop, but no camera.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.environment import ROOT

_PYTHON_VERSION = "3.11"
_FOLDER = ROOT / "build/windows"
_PYTHON = _FOLDER / "python"
_TESTS = ("tests/hosts/cli", "tests/store", "tests/hosts/server")
# Wine 8 lacks bcryptprimitives.dll, without which `cryptography` cannot make a certificate.
_WITHOUT_HTTPS = ("-k", "not the_door_is_shut and not damaged_certificate")


def _windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def _wine(*command: object, path: tuple[Path, ...] = (_PYTHON,)) -> "subprocess.Popen[bytes]":
    """Start a program. Under Wine, Python can write to a pipe but not to a file."""
    environment = os.environ | {
        "WINEPREFIX": str(_FOLDER / "wine"),
        "WINEDEBUG": "-all",
        # NumPy needs Microsoft's C library. Without the other two, Wine offers to download them.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
        "WINEPATH": ";".join(map(_windows_path, (*path, _PYTHON / "Library/bin"))),
        "PYTHONPATH": _windows_path(ROOT),
    }
    return subprocess.Popen(
        ["wine", *map(str, command)],
        cwd=ROOT,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def _set_up() -> None:
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:12]
    if (stamp := _FOLDER / f"installed-{recipe}").exists():
        return
    if not (_PYTHON / "python.exe").exists():
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(_PYTHON)]
        create += ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
        subprocess.run([*create, f"python={_PYTHON_VERSION}"], check=True)
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable]
    install += ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", _PYTHON_VERSION]
    install += ["--only-binary=:all:", "--target", str(_PYTHON / "Lib/site-packages")]
    subprocess.run([*install, "--editable", ".[test]"], cwd=ROOT, check=True)
    _wine("winecfg", "-v", "win10").communicate()
    stamp.touch()


def _launcher_works() -> bool:
    """Try the launcher with and without a Python, beside a stand-in for `run.py`."""
    (folder := _FOLDER / "Panic Lab (1)").mkdir(exist_ok=True)
    launcher = _windows_path(Path(shutil.copy(ROOT / "scripts/start-windows.bat", folder)))
    (folder / "run.py").write_text("import sys; print('started', *sys.argv[1:])")
    with_python = _wine("cmd", "/c", "call", launcher).communicate(b"\n")[0]
    without = _wine("cmd", "/c", "call", launcher, path=()).communicate(b"\n")[0]
    if not (works := b"started serve" in with_python and b"python.org" in without):
        print("The launcher said:", with_python, without, sep="\n")
    return works


def main() -> None:
    """Set Wine up unless that is done, and exit with the tests' status."""
    if missing := [name for name in ("wine", "micromamba") if not shutil.which(name)]:
        sys.exit(f"This check needs {' and '.join(missing)}.")
    _set_up()
    launcher_works = _launcher_works()
    chosen = sys.argv[1:] or (*_TESTS, *_WITHOUT_HTTPS)
    with _wine(_PYTHON / "python.exe", "-m", "pytest", "-q", *chosen) as tests:
        for line in tests.stdout or ():
            print(line.decode(errors="replace").rstrip(), flush=True)
    sys.exit(tests.returncode or not launcher_works)


if __name__ == "__main__":
    main()
