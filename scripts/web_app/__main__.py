"""Write the web app into a folder: python -m scripts.web_app DIR"""

import argparse
import re
import shutil
import sys
from pathlib import Path

from paniclab_vision.locales import InputError
from paniclab_vision.store.disk.files import check_replaceable, holds, write_atomically
from scripts.web_app.site import MARK, site_files


def build(folder: Path, changed: dict[str, bytes] | None = None) -> int:
    """Write the app over at most an earlier build, and return how many bytes that took."""
    check_replaceable(folder / "index.html", lambda path: holds(path, MARK, within=1000))
    files = site_files(changed or {})
    for name, data in files.items():
        write_atomically(folder / name, data)
    for old in folder.glob("app-*"):
        if re.fullmatch(r"app-[0-9a-f]{12}", old.name) and f"{old.name}/files.json" not in files:
            shutil.rmtree(old)
    return sum(map(len, files.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser("build_app.py", description="Write the web app.")
    parser.add_argument("folder", type=Path, metavar="DIR", help="any static host can serve it")
    folder = parser.parse_args().folder
    try:
        print(f"Wrote {build(folder) / 1e6:.0f} MB to {folder}.")
    except InputError as error:
        sys.exit(str(error))
