"""The archives of Python that the web app unpacks, with their modules compiled beforehand.

Compiling in the browser, at every visit, would take longer than all the rest of a start.
"""

import gzip
import hashlib
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from platformdirs import user_cache_path

Files = dict[str, bytes]
CACHE = user_cache_path("paniclab-vision", appauthor=False)
_COMPILER = Path(__file__).with_name("compile.mjs")


def zipped(files: Files) -> bytes:
    """Return an uncompressed ZIP file with no dates, so that the same files make the same bytes."""
    with ZipFile(stream := BytesIO(), "w") as archive:
        for name, data in sorted(files.items()):
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, on whatever system this runs.
            archive.writestr(entry, data)
    return stream.getvalue()


def unzipped(data: bytes) -> Files:
    """Return the files in a ZIP file, by their paths."""
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def compiled_archive(name: str, files: Files, pyodide: Files) -> bytes:
    """Return a gzipped ZIP file of `files`, in which each module is bytecode for that Pyodide.

    Compressing it as a whole saves a sixth, and lets the browser unpack it natively.
    The last archive of each `name` is kept in the user's cache, for the next build.
    """
    digest = hashlib.sha256(_COMPILER.read_bytes())
    for path, data in (*sorted(files.items()), *sorted(pyodide.items())):
        digest.update(path.encode() + hashlib.sha256(data).digest())
    kept = CACHE / f"compiled-{name}-{digest.hexdigest()}.pack"
    if kept.exists():
        return kept.read_bytes()
    sources = {path: data for path, data in files.items() if path.endswith(".py")}
    others = {path: data for path, data in files.items() if path not in sources}
    archive = gzip.compress(zipped(others | _compile(sources, pyodide)), mtime=0)
    for old in CACHE.glob(f"compiled-{name}-*.pack"):
        if old != kept:
            old.unlink(missing_ok=True)
    keep(kept, archive)
    return archive


def keep(path: Path, data: bytes) -> None:
    """Put a file into the cache whole, since two builds may run at once."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=CACHE) as folder:
        (part := Path(folder, "part")).write_bytes(data)
        part.replace(path)


def _compile(sources: Files, pyodide: Files) -> Files:
    with TemporaryDirectory() as folder:
        for name, data in (pyodide | {"sources.zip": zipped(sources)}).items():
            Path(folder, name).write_bytes(data)
        try:
            done = subprocess.run(["node", _COMPILER, folder], capture_output=True, text=True)
        except FileNotFoundError:
            sys.exit("Building the web app needs Node.js 20 or later.")
        if done.returncode:
            sys.exit(f"{done.stderr[-2000:]}\nCompiling failed. It needs Node.js 20 or later.")
        return unzipped(Path(folder, "compiled.zip").read_bytes())
