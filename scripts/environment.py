"""The checkout's own virtual environment. Standard library only: it runs before any install.

It uses no new syntax, so that an old Python gets as far as being told that it is too old.
"""

import hashlib
import os
import platform
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_OLDEST = (3, 11)
_IDENTITY = "import sys, sysconfig; print(sys.base_prefix, sys.version, sysconfig.get_platform())"
_NETWORK = re.compile(
    r"Retrying|ConnectionError|ProxyError|SSLError|timed out|HTTP error|IncompleteRead"
    # The build tool has a wheel for every system, so only the network can be why it is missing.
    r"|distribution found for hatchling"
)
_NO_WHEEL = re.compile(r"No matching distribution found for ([\w.-]+)|ResolutionImpossible")
_WHAT_WORKS = (
    "What has all the libraries: 64-bit Python 3.11 to 3.13 on Linux, Windows, or macOS 13 and\n"
    "later; and 3.14, except on Intel Macs and macOS 13. Run this command again with one of them,\n"
    "such as python3.13 or py -3.13. See docs/install.md."
)


def python_with(*extras: str) -> str:
    """Install the project and those extras, unless that is done, and return its Python."""
    if sys.version_info < _OLDEST:
        sys.exit("Panic Lab Vision needs Python 3.11 or later.")
    folder = ROOT / ".venv"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()[:12]
    stamps = [folder / f"installed-{recipe}-{part}" for part in ("project", *extras)]
    is_intact = python.exists() and not _was_upgraded(folder, python)
    if is_intact and all(stamp.exists() for stamp in stamps):
        return str(python)
    print("Setting up .venv. This needs the network, once.", file=sys.stderr, flush=True)
    # An environment that has worked is kept. One that has not gives way to this interpreter.
    if not (is_intact and any(folder.glob("installed-*"))):
        _create(folder, afresh=not is_intact or _identity(python) != _identity(sys.executable))
    for stamp in folder.glob("installed-*"):
        if recipe not in stamp.name:
            stamp.unlink()
    _install(python, f".[{','.join(extras)}]" if extras else ".")
    for stamp in stamps:
        stamp.touch()
    return str(python)


def _was_upgraded(folder: Path, python: Path) -> bool:
    """The link may now lead to a newer Python, which does not see the installed libraries."""
    libraries = folder.glob("lib/python{}.{}*".format(*sys.version_info))
    return python.resolve() == Path(sys.executable).resolve() and not (
        os.name == "nt" or any(libraries)
    )


def _identity(python: "Path | str") -> bytes:
    try:
        return subprocess.run([str(python), "-c", _IDENTITY], capture_output=True).stdout
    except OSError:
        return b""


def _create(folder: Path, *, afresh: bool) -> None:
    try:
        venv.create(folder, clear=afresh, with_pip=True, symlinks=os.name != "nt")
    except OSError as error:
        sys.exit(f"I cannot make {folder}: {error.strerror}.")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit(
            "This Python cannot make an environment. On Debian or Ubuntu, install python3-venv."
        )


def _install(python: Path, wanted: str) -> None:
    # Without --only-binary pip prefers the newest release, and compiles it if it has no wheel.
    command = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command += ["--only-binary", ":all:", "--editable", wanted]
    pip = subprocess.run(command, cwd=ROOT, capture_output=True, errors="replace")
    if pip.returncode:
        print(pip.stdout + pip.stderr, file=sys.stderr)
        sys.exit(f"Setting up failed. {why_not_installed(pip.stdout + pip.stderr)}")


def why_not_installed(output: str) -> str:
    if "No space left" in output or "not enough space" in output:
        return "The disk is full."
    if _NETWORK.search(output):
        return "The libraries cannot be downloaded. Check the network and any proxy."
    missing = _NO_WHEEL.search(output)
    if missing:
        system = f"{platform.system()} {platform.machine()}, {platform.architecture()[0]}"
        return (
            f"{missing[1] or 'A library'} has no ready-made build for Python "
            f"{platform.python_version()} on {system}.\n{_WHAT_WORKS}"
        )
    return "The reason is in pip's lines above. See docs/install.md."


def run(command: "list[str]") -> int:
    """Hand over to a command, which then answers Ctrl+C by itself."""
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)
