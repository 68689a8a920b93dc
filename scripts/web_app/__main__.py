"""Write the web app into a folder: python -m scripts.web_app DIR"""

import argparse
import re
import shutil
import sys
from io import BytesIO
from pathlib import Path

import segno

from paniclab_vision.locales import InputError
from paniclab_vision.store.disk.files import check_replaceable, has_signature, write_atomically
from scripts.web_app.site import MARK, site_files


def build(folder: Path, changed: dict[str, bytes] | None = None) -> int:
    """Write the app over at most an earlier build, and return how many bytes that took."""
    check_replaceable(folder / "index.html", lambda path: has_signature(path, MARK, within=1000))
    files = site_files(changed or {})
    for name, data in files.items():
        write_atomically(folder / name, data)
    for old in folder.glob("app-*"):
        if re.fullmatch(r"app-[0-9a-f]{12}", old.name) and f"{old.name}/files.json" not in files:
            shutil.rmtree(old)
    return sum(map(len, files.values()))


def write_invitation(folder: Path, url: str) -> str:
    """Add a QR code for the app's address to the site, and return Markdown that shows both."""
    url = url.rstrip("/") + "/"
    segno.make(url, micro=False).save(code := BytesIO(), kind="png", scale=6)
    write_atomically(folder / "qr-code.png", code.getvalue())
    link = f"**[Open the referee]({url})**, or scan this with a phone:"
    return f"{link}\n\n![QR code]({url}qr-code.png)"


def _https_url(typed: str) -> str:
    # GitHub reports http until "Enforce HTTPS" is set, but a phone lends its camera only to https.
    if not (match := re.fullmatch(r"https?://([^\s()<>]+)", typed)):
        raise argparse.ArgumentTypeError("give the whole address, such as https://example.org/app/")
    return f"https://{match[1]}"


def main() -> None:
    """Build the app. With an address, print the lines that lead a README's reader to it."""
    parser = argparse.ArgumentParser("build_app.py", description="Write the web app.")
    parser.add_argument("folder", type=Path, metavar="DIR", help="any static host can serve it")
    parser.add_argument("--url", type=_https_url, help="where it will be served, for a QR code")
    options = parser.parse_args()
    try:
        print(f"Wrote {build(options.folder) / 1e6:.0f} MB to {options.folder}.")
        if options.url:
            lines = write_invitation(options.folder, options.url)
            print(f"\n{lines}\n\nFor the README:\n\n```markdown\n{lines}\n```")
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
