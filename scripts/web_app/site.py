"""The web app's files: the page, the engine and the models, under a folder named by their hash."""

import hashlib
import json
import re
from pathlib import Path

import cv2
import numpy as np

from paniclab_vision.kit.sheets import PAPERS, kit_pdf
from paniclab_vision.locales import Language
from paniclab_vision.locales.persian.page import PHRASES
from paniclab_vision.resources import DEMO_PICTURE, MODELS, PAGE, THRESHOLDS
from scripts.environment import ROOT
from scripts.scenes.paint import Sketch, oval, rounded
from scripts.web_app.third_party import Files, third_party, zipped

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
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob:; "
    "base-uri 'none'; form-action 'self'"
)
_NIGHT, _LIME = "#2d2456", (74, 232, 166)
_ICON_SIDES = (192, 512)
_LATER = ("models/dice.onnx",)
"""Few first photos need these."""


def site_files(changed: Files) -> Files:
    """By their paths. The page and the service worker come last, since they name the rest.

    The `changed` files stand in for the page's own, to try an update.
    """
    files, licences = third_party()
    files |= _read(PAGE, "**/*.*") | {
        f"models/{n}": data for n, data in _read(MODELS, "*.onnx").items()
    }
    files |= changed
    page, service_worker = (
        files.pop(name).decode() for name in ("index.html", "hosts/app/service-worker.js")
    )
    boot = files["boot.js"]
    del files["hosts/http.js"], files["core/types.d.ts"]
    files |= {
        "engine.zip": zipped(_engine()),
        "thresholds.json": THRESHOLDS.read_bytes(),
        "fa.json": json.dumps(PHRASES, ensure_ascii=False).encode(),
        "demo.jpg": DEMO_PICTURE.read_bytes(),
        "manifest.json": _manifest(),
        **{f"icon-{side}.png": _icon(side) for side in _ICON_SIDES},
        **{
            f"kit-{paper}-{lang}.pdf": kit_pdf(paper, lang) for paper in PAPERS for lang in Language
        },
    }
    everything = b"".join(name.encode() + files[name] for name in sorted(files))
    digest = hashlib.sha256(everything + (page + service_worker + _POLICY).encode()).hexdigest()
    version = f"app-{digest[:12]}"
    files["index.html"] = _page(page, version).encode()
    listing = {name: _listed(name, data) for name, data in files.items()}
    files = {f"{version}/{name}": data for name, data in files.items()}
    ours = b"\n".join((ROOT / name).read_bytes() for name in ("LICENSE", "NOTICE"))
    licences |= {"paniclab-vision.txt": ours, "vazirmatn.txt": _FONT_LICENCE.read_bytes()}
    licences["resnet18.txt"] = (MODELS / "Apache-2.0.txt").read_bytes()
    return {
        **files,
        **{f"licences/{name}": text for name, text in licences.items()},
        f"{version}/files.json": json.dumps(listing).encode(),
        # Outside the build's folder, so that a cached page finds it when its build is gone.
        "boot.js": boot,
        "index.html": files[f"{version}/index.html"],
        "service-worker.js": service_worker.replace("VERSION_FROM_THE_BUILD", version).encode(),
    }


_FONT_LICENCE = PAGE.parent / "kit/fonts/OFL.txt"


def _listed(name: str, data: bytes) -> dict[str, object]:
    hashed = {"hash": hashlib.sha256(data).hexdigest()[:24], "size": len(data)}
    wanted = "if-asked" if name.startswith("kit-") else "later" if name in _LATER else None
    return hashed | {"wanted": wanted} if wanted else hashed


def _read(folder: Path, pattern: str) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob(pattern)}


def _engine() -> Files:
    patterns = ("__init__.py", "hosts/__init__.py", *(f"{folder}/**/*.py" for folder in _ENGINE))
    return {
        name: data
        for pattern in patterns
        for name, data in _read(ROOT, f"paniclab_vision/{pattern}").items()
        if "/store/disk/" not in name
    }


def _page(page: str, version: str) -> str:
    head = f"""<meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="{_POLICY}">
  <meta {MARK} content="./app/client.js">
  <link rel="manifest" href="manifest.json">
  <link rel="apple-touch-icon" href="icon-192.png">"""
    page = page.replace('<meta charset="utf-8">', head)
    return re.sub(r'\b(src|href|data-main)="(?!#|boot)', rf'\1="{version}/', page)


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
    sketch.fill(rounded(np.array([*body, (36, 74), (10, 84), (30, 62)])), _LIME)
    sketch.fill(oval(50, 40, 12, 12), (255, 255, 255))
    sketch.disc(51, 40, 6, (59, 29, 34))
    return cv2.imencode(".png", sketch.image)[1].tobytes()
