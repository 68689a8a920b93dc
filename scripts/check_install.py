"""Install the project outside the checkout in each supported way, and use it there.

python -m scripts.check_install

The git URL installs the last commit, not the working tree. Unless it is told otherwise, each
installer takes the highest versions allowed.
"""

import json
import os
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

import cv2

from paniclab_vision.hosts.desktop.photos import open_picture
from scripts.environment import ROOT

_UV = (sys.executable, "-m", "uv", "--quiet")
_PHOTO = ROOT / "tests/fixtures/images/webcam.heic"
_VIDEO = Path("table.mp4")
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
    sources = ("the wheel", wheel), ("the git URL", f"git+{ROOT.as_uri()}")
    for name, source in sources:
        _run(pip / _PROGRAMS / "pip", "install", "--quiet", source)
        yield f"pip, {name}", pip / _PROGRAMS
        _run(pip / _PROGRAMS / "pip", "uninstall", "--quiet", "--yes", "paniclab-vision")
        _run(*tool, source)
        yield f"uv tool, {name}", tools
        _run(*_UV, "tool", "uninstall", "paniclab-vision")
    # With the project as the one requirement, uv would count its dependencies as indirect.
    lowest = scratch / "lowest.txt"
    compile_ = (*_UV, "pip", "compile", "--python", sys.executable, "--only-binary", ":all:")
    lowest.write_bytes(_run(*compile_, "--resolution", "lowest-direct", ROOT / "pyproject.toml"))
    for name, source in sources:
        _run(*tool, "--constraints", lowest, source)
        yield f"uv tool, {name}, the lowest versions", tools
        _run(*_UV, "tool", "uninstall", "paniclab-vision")


def _write_video(path: Path) -> None:
    """A still table, stored on its side with a note to turn it, as a phone does."""
    image = cv2.rotate(open_picture(_PHOTO).image, cv2.ROTATE_90_COUNTERCLOCKWISE)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 15, image.shape[1::-1])
    for _ in range(15):
        writer.write(image)
    writer.release()
    video = bytearray(path.read_bytes())
    matrix, one = video.rindex(b"tkhd") + 44, 1 << 16
    struct.pack_into(">5i", video, matrix, 0, one, 0, -one, 0)
    path.write_bytes(video)


def _faults(paniclab: Path) -> Iterator[str]:
    if json.loads(_run(paniclab, "demo", "--json", "--out", "demo.png"))["path"][-1] != 4:
        yield "demo"
    if json.loads(_run(paniclab, "judge", "--json", _PHOTO))["path"][-1] != 7:
        yield "judge"
    events = map(json.loads, _run(paniclab, "watch", "--json", "--source", _VIDEO).splitlines())
    if [event["path"][-1] for event in events if event["event"] == "verdict"] != [7]:
        yield "watch"
    _run(paniclab, "kit", "--out", "kit.pdf", "--lang", "fa")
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
        _write_video(_VIDEO)
        for name, programs in _installs(Path(scratch)):
            if faults := list(_faults(programs / "paniclab")):
                sys.exit(f"{name}: wrong result from {', '.join(faults)}")
            print(f"ok  {name}", flush=True)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
