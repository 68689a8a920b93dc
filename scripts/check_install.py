"""Install the project outside the checkout in each supported way, and use it there.

python -m scripts.check_install

The oldest Python of the manual gets the lowest versions allowed, and the newest the highest. Both
come from this machine or through micromamba; failing that, the nearest that can be had is used.
The git URL installs the last commit, not the working tree.
"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

import cv2

from paniclab_vision.hosts.desktop.photos import open_picture
from scripts.check_systems import promised_systems
from scripts.environment import ROOT

_UV = (sys.executable, "-m", "uv", "--quiet")
_PHOTO = ROOT / "tests/fixtures/images/webcam.heic"
_VIDEO = Path("table.mp4")
_VIDEO_TESTS = "tests/hosts/desktop/test_recordings.py"
_PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def _run(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout


def _first_python(minors: Iterable[int], scratch: Path) -> tuple[str, str]:
    """Return the version and the path of the first Python 3 of these that can be had."""
    for version in (f"3.{minor}" for minor in minors):
        find = [*_UV, "python", "find", "--system", "--no-project", version]
        if (found := subprocess.run(find, capture_output=True, text=True)).returncode == 0:
            return version, found.stdout.strip()
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(scratch / version)]
        create += ["--override-channels", "--channel", "conda-forge", f"python={version}"]
        if shutil.which("micromamba") and subprocess.run(create).returncode == 0:
            return version, str(scratch / version / ("" if os.name == "nt" else "bin") / "python")
    sys.exit("No Python of docs/install.md can be had.")


def _installs(scratch: Path) -> Iterator[tuple[str, Path]]:
    """Yield each way's name, and the folder that holds its `paniclab`."""
    linux = promised_systems()[0]
    first, last = (int(one.split(".")[1]) for one in (linux.oldest_python, linux.newest_python))
    oldest_version, oldest = _first_python(range(first, last + 1), scratch)
    newest_version, newest = _first_python(range(last, first - 1, -1), scratch)
    _run(*_UV, "build", "--python", sys.executable, "--out-dir", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")

    _run(newest, "-m", "venv", pip := scratch / "pip")
    _run(pip / _PROGRAMS / "pip", "install", "--quiet", "--no-compile", f"{wheel}[test]")
    yield f"Python {newest_version}: pip, the wheel, the highest versions", pip / _PROGRAMS
    _test_video(pip / _PROGRAMS / "python")

    # With the project as the one requirement, uv would count its dependencies as indirect.
    lowest = scratch / "lowest.txt"
    compile_ = (*_UV, "pip", "compile", "--python", oldest, "--only-binary", ":all:")
    lowest.write_bytes(_run(*compile_, "--resolution", "lowest-direct", ROOT / "pyproject.toml"))
    os.environ.update(UV_TOOL_DIR=str(scratch / "tools"), UV_TOOL_BIN_DIR=str(scratch / "bin"))
    tool = (*_UV, "tool", "install", "--python", oldest, "--constraints", lowest)
    _run(*tool, f"git+{ROOT.as_uri()}")
    yield f"Python {oldest_version}: uv tool, the git URL, the lowest versions", scratch / "bin"
    python = scratch / "tools/paniclab-vision" / _PROGRAMS / "python"
    _run(*_UV, "pip", "install", "--python", python, "pytest", "hypothesis", "pypdfium2")
    _test_video(python)


def _test_video(python: Path) -> None:
    """Run the tests of decoding, since each Python and system gets another PyAV."""
    command = [str(python), "-m", "pytest", "-q", "-p", "no:cacheprovider", _VIDEO_TESTS]
    if subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(f"{python}: videos are not decoded as they should be")


def _write_video(path: Path) -> None:
    """Write a still table, stored on its side with a note to turn it, as a phone does."""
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
    """Do each main job, and yield those that give a wrong result."""
    if json.loads(_run(paniclab, "demo", "--json", "--out", "demo.png"))["path"][-1] != 4:
        yield "demo"
    if json.loads(_run(paniclab, "judge", "--json", _PHOTO))["path"][-1] != 7:
        yield "judge"
    events = map(json.loads, _run(paniclab, "watch", "--json", "--source", _VIDEO).splitlines())
    if [event["path"][-1] for event in events if event["event"] == "verdict"] != [7]:
        yield "watch"
    _run(paniclab, "match", "new", "Sara", "Omid")
    if json.loads(_run(paniclab, "match", "won", "Omid", "--json"))["players"][1]["score"] != 1:
        yield "match"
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
    """Try each way, and exit with the first that fails."""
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
