"""The checkout's own virtual environment. Standard library only: it runs before any install."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_FOLDER = ROOT / ".venv"
_OLDEST = (3, 11)


def python_with(*extras: str) -> str:
    """Install the project and those extras, unless that is done, and return its Python."""
    if sys.version_info < _OLDEST:
        sys.exit("Panic Lab Vision needs Python 3.11 or later.")
    python = _FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()[:12]
    stamps = [_FOLDER / f"installed-{recipe}-{part}" for part in ("project", *extras)]
    if python.exists() and all(stamp.exists() for stamp in stamps):
        return str(python)
    print("Setting up .venv. This needs the network, once.", file=sys.stderr)
    wanted = f".[{','.join(extras)}]" if extras else "."
    try:
        if not python.exists() or not any(_FOLDER.glob("installed-*")):
            venv.create(_FOLDER, with_pip=True, symlinks=os.name != "nt")
        install = [str(python), "-m", "pip", "install", "--quiet", "--editable", wanted]
        subprocess.run(install, cwd=ROOT, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit("Setting up failed. Check the network; on Debian or Ubuntu, install python3-venv.")
    for stamp in stamps:
        stamp.touch()
    return str(python)


def run(command: "list[str]", folder: "Path | None" = None) -> int:
    with subprocess.Popen(command, cwd=folder) as child:
        while True:
            try:
                return child.wait()
            except KeyboardInterrupt:
                continue  # The child has had the Ctrl+C too, and ends by itself.
