"""The web app's files: the page, the engine and the models, under a folder named by their hash."""

import hashlib
import json
import re
from base64 import b64encode
from pathlib import Path

import cv2
import numpy as np

from paniclab_vision.kit.sheets import PAPERS, kit_pdf
from paniclab_vision.locales import Language
from paniclab_vision.locales.for_page import page_files
from paniclab_vision.resources import DEMO_PICTURE, MODELS, PAGE, THRESHOLDS
from scripts.environment import ROOT
from scripts.scenes.paint import Sketch, oval, rounded
from scripts.web_app.archives import Files, compiled_archive
from scripts.web_app.third_party import pyodide_files, third_party

MARK = 'name="paniclab-host"'
_ENGINE = (
    "api",
    "game",
    "hosts/browser",
    "locales",
    "match",
    "referee",
    "session",
    "store",
    "tracking",
    "vision",
)
_POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval' 'sha256-{boot}'; "
    "img-src 'self' blob:; base-uri 'none'; form-action 'self'"
)
_NIGHT = "#2d2456"
_LIME_BGR = (74, 232, 166)
_ICON_SIDES = (192, 512)
_FONT_LICENCE = PAGE.parent / "kit/fonts/OFL.txt"
_SIBLING_IMPORT = re.compile(r'(?m)^import .* from "\./(.+)";$')


def site_files(changed: Files) -> Files:
    """Return the site by its paths. The page and the service worker, which name the rest, are last.

    The `changed` files stand in for the page's own, to try an update.
    """
    pyodide = pyodide_files()
    files, licences = third_party(pyodide)
    files |= _read(PAGE, "**/*.*") | _generated(pyodide) | changed
    page, boot, worker = (
        files.pop(name).decode().replace("\r\n", "\n")
        for name in ("index.html", "boot.js", "hosts/app/service-worker.js")
    )
    del files["hosts/http.js"], files["core/types.d.ts"]
    everything = b"".join(name.encode() + files[name] for name in sorted(files))
    digest = hashlib.sha256(everything + (page + boot + worker + _POLICY).encode()).hexdigest()
    version = f"app-{digest[:12]}"
    # Some hosts rewrite whatever ends in .html, and its hash would then be wrong.
    files["index.page"] = _page(page, boot, version).encode()
    listing = {
        name: {"hash": hashlib.sha256(data).hexdigest()[:24], "size": len(data)}
        for name, data in files.items()
    }
    worker = _with_imports_inlined(worker, files).replace("VERSION_FROM_THE_BUILD", version)
    return {
        **{f"{version}/{name}": data for name, data in files.items()},
        **{f"licences/{name}": text for name, text in (licences | _own_licences()).items()},
        f"{version}/files.json": json.dumps(listing).encode(),
        "index.html": files["index.page"],
        "service-worker.js": worker.encode(),
    }


def _with_imports_inlined(script: str, files: Files) -> str:
    """Return a script of `hosts/app/` as one that needs no modules."""

    def inlined(found: re.Match[str]) -> str:
        module = files[f"hosts/app/{found[1]}"].decode().replace("\r\n", "\n")
        return _with_imports_inlined(re.sub(r"(?m)^export ", "", module), files)

    return _SIBLING_IMPORT.sub(inlined, script)


def _generated(pyodide: Files) -> Files:
    """Return what the app needs beside the page. Every model in the folder is a network."""
    return {
        **{f"models/{name}": data for name, data in _read(MODELS, "*.onnx").items()},
        "engine.pack": compiled_archive("engine", engine_sources(), pyodide),
        "thresholds.json": THRESHOLDS.read_bytes(),
        **page_files((PAGE / "boot.js").read_text("utf-8")),
        "demo.jpg": DEMO_PICTURE.read_bytes(),
        "manifest.json": _manifest(),
        **{f"icon-{side}.png": _icon(side) for side in _ICON_SIDES},
        **{
            f"kit-{paper}-{lang}.pdf": kit_pdf(paper, lang) for paper in PAPERS for lang in Language
        },
    }


def _own_licences() -> Files:
    ours = b"\n".join((ROOT / name).read_bytes() for name in ("LICENSE", "NOTICE"))
    models = {f"models-{name}": text for name, text in _read(MODELS, "*.txt").items()}
    return {"paniclab-vision.txt": ours, "vazirmatn.txt": _FONT_LICENCE.read_bytes(), **models}


def _read(folder: Path, pattern: str) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob(pattern)}


def engine_sources() -> Files:
    """Return the part of the package that runs in a browser."""
    patterns = (
        "__init__.py",
        "hosts/__init__.py",
        "locales/*.po",
        *(f"{folder}/**/*.py" for folder in _ENGINE),
    )
    return {
        name: data
        for pattern in patterns
        for name, data in _read(ROOT, f"paniclab_vision/{pattern}").items()
        if "/store/disk/" not in name
    }


def _page(page: str, boot: str, version: str) -> str:
    """Point the page at its build, and put `boot.js` inside it, where no cut can part the two."""
    policy = _POLICY.format(boot=b64encode(hashlib.sha256(boot.encode()).digest()).decode())
    head = f"""<meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="{policy}">
  <meta {MARK} content="./app/client.js">
  <link rel="manifest" href="manifest.json">
  <link rel="apple-touch-icon" href="icon-192.png">"""
    page = re.sub(r' *<script defer src="boot.js".*\n', "", page)
    page = page.replace('<meta charset="utf-8">', head)
    page = re.sub(r'\b(src|href)="(?!#)', rf'\1="{version}/', page)
    return page.replace("</body>", f'<script data-main="{version}/main.js">{boot}</script></body>')


def _manifest() -> bytes:
    icons = [
        {"src": f"icon-{side}.png", "sizes": f"{side}x{side}", "type": "image/png"}
        for side in _ICON_SIDES
    ]
    names = {"name": "Panic Lab Vision", "short_name": "Panic Lab"}
    looks = {"display": "standalone", "background_color": _NIGHT, "theme_color": _NIGHT}
    return json.dumps(names | looks | {"start_url": "../", "scope": "../", "icons": icons}).encode()


def _icon(side: int) -> bytes:
    sketch = Sketch(list(bytes.fromhex(_NIGHT[1:])[::-1]), side)
    body = [(32, 14), (68, 14), (70, 62), (90, 84), (64, 74), (58, 92), (50, 74), (42, 92)]
    sketch.fill(rounded(np.array([*body, (36, 74), (10, 84), (30, 62)])), _LIME_BGR)
    sketch.fill(oval(50, 40, 12, 12), (255, 255, 255))
    sketch.disc(51, 40, 6, (59, 29, 34))
    return cv2.imencode(".png", sketch.image)[1].tobytes()
