"""Install the project outside the checkout in each supported way, and use it there.

python -m scripts.check_install

The git URL installs the last commit, not the working tree.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

from scripts.environment import ROOT

_UV = (sys.executable, "-m", "uv", "--quiet")
_PHOTO = ROOT / "tests/fixtures/images/webcam.heic"
_PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def _run(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout


def _installs(scratch: Path) -> Iterator[tuple[str, Path]]:
    """Each way's name, and the folder that holds its `paniclab`."""
    _run(*_UV, "build", "--python", sys.executable, "--out-dir", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")
    _run(sys.executable, "-m", "venv", pip := scratch / "pip")
    tools = scratch / "bin"
    os.environ.update(UV_TOOL_DIR=str(scratch / "tools"), UV_TOOL_BIN_DIR=str(tools))
    tool = (*_UV, "tool", "install", "--python", sys.executable)
    for name, source in (("the wheel", wheel), ("the git URL", f"git+{ROOT.as_uri()}")):
        _run(pip / _PROGRAMS / "pip", "install", "--quiet", source)
        yield f"pip, {name}", pip / _PROGRAMS
        _run(pip / _PROGRAMS / "pip", "uninstall", "--quiet", "--yes", "paniclab-vision")
        _run(*tool, source)
        yield f"uv tool, {name}", tools
        _run(*_UV, "tool", "uninstall", "paniclab-vision")
    _run(*tool, "--resolution", "lowest-direct", wheel)
    yield "uv tool, the wheel, the lowest versions", tools


def _faults(paniclab: Path) -> Iterator[str]:
    if json.loads(_run(paniclab, "demo", "--json", "--out", "demo.png"))["path"][-1] != 4:
        yield "demo"
    if json.loads(_run(paniclab, "judge", "--json", _PHOTO))["path"][-1] != 7:
        yield "judge"
    _run(paniclab, "kit", "--out", "kit.pdf")
    if not Path("kit.pdf").read_bytes().startswith(b"%PDF"):
        yield "kit"
    command = [str(paniclab), "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            (url,) = re.findall(r"http://\S+", next(iter(server.stdout or ())))
            fetch = build_opener(ProxyHandler({})).open
            if b"main.js" not in fetch(url, timeout=60).read():
                yield "serve: the page"
            if json.load(fetch(f"{url}api/judge", _PHOTO.read_bytes(), 60))["path"][-1] != 7:
                yield "serve: /api/judge"
        finally:
            server.kill()


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    with TemporaryDirectory() as scratch:
        os.environ["PANICLAB_HOME"] = scratch
        os.chdir(scratch)
        for name, programs in _installs(Path(scratch)):
            if faults := list(_faults(programs / "paniclab")):
                sys.exit(f"{name}: wrong result from {', '.join(faults)}")
            print(f"ok  {name}", flush=True)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
