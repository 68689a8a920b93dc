"""One table: each feature through each interface that has it, on a small and a large input.

The inputs are drawn from a seed that is new for every run, so nothing can be tuned to them.
"""

import compileall
import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import cv2
import httpx
from playwright.sync_api import Page, sync_playwright

import paniclab_vision
from paniclab_vision.hosts.desktop.photos import jpeg
from scripts.benchmark.figures import PANICLAB, Clock, run
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio
from scripts.web_app.__main__ import build
from scripts.web_app.driving import chromium, static_host

_INTERFACES = ("Python", "command", "HTTP", "web app")
_REQUEST = """async ([method, path, query, body]) => {
  const main = document.querySelector("[type=module]").src;
  const { request } = await import(new URL("hosts/host.js", main));
  const response = await request(method, path, query, window.file ?? body ?? undefined);
  if (!response.ok) throw new Error(await response.text());
  await response.blob();
}"""
_HOLD = "async url => void (window.file = url && (await (await fetch(url)).blob()))"


@dataclass(frozen=True)
class _Route:
    """A request that the server and the web app both answer."""

    method: str
    path: str
    body: Path | dict[str, Any] | None = None
    query: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Feature:
    """A row of the table, with the ways to do it."""

    name: str
    python: Callable[[], object] | None = None
    command: tuple[object, ...] = ()
    route: _Route | None = None
    is_repeatable: bool = True


@dataclass(frozen=True)
class _Size:
    photo_width: int
    video_size: tuple[int, int]
    ring_cards: int
    matches: int
    language: str
    practice: str


_SMALL = _Size(1280, (1280, 720), 12, 10, "en", "junior")
_LARGE = _Size(8000, (1920, 1080), 500, 1000, "fa", "full")


def _picture_features(size: _Size, folder: Path, seed: int) -> Iterator[_Feature]:
    studio = Studio(RULEBOOK_RING, "box", seed, (1600, 1200))
    studio.roll(RULEBOOK_ROLLS[seed % len(RULEBOOK_ROLLS)])
    image = cv2.resize(studio.photo(), (size.photo_width, size.photo_width * 3 // 4))
    megapixels = f"{image.size / 3e6:.0f} MP"
    (photo := folder / "photo.jpg").write_bytes(jpeg(image, 92))
    (screenshot := folder / "photo.png").write_bytes(cv2.imencode(".png", image)[1].tobytes())
    for kind, path in (("JPEG", photo), ("PNG", screenshot)):
        judge = partial(paniclab_vision.judge, path)
        command = "judge", "--json", path
        yield _Feature(
            f"Judge a {kind}, {megapixels}", judge, command, _Route("POST", "judge", path)
        )
    yield _Feature(
        f"Judge with a correction, {megapixels}",
        partial(paniclab_vision.judge, photo, dice="blue"),
        ("judge", "--json", "--dice", "blue", photo),
        _Route("POST", "judge", photo, {"dice": "blue"}),
    )
    marked = "judge", "--json", "--out", folder / "marked.jpg", photo
    yield _Feature(f"Show a photo, {megapixels}", None, marked, _Route("POST", "photos", photo))
    film = Studio(RULEBOOK_RING, "box", seed, size.video_size)
    film.throw(RULEBOOK_ROLLS[0])
    film.hold(1)
    video, lines = film.write(folder / "video.mp4"), f"{size.video_size[1]}p"
    for name, words in (("Watch a throw", "watch"), ("Snap", "snap"), ("Calibrate", "calibrate")):
        yield _Feature(f"{name}, {lines}", command=(words, "--json", "--source", video))


def _other_features(size: _Size, folder: Path, seed: int) -> Iterator[_Feature]:
    cards = [card for card in RULEBOOK_RING if str(card).startswith(("slug", "tentacle"))]
    ring = " ".join(["lab-red", *map(str, Random(seed).choices(cards, k=size.ring_cards - 1))])
    solve = "solve", "--json", "--ring", ring, "--dice", "slug orange dotted red white"
    yield _Feature(f"Solve, {size.ring_cards} cards", command=solve)
    yield _Feature(
        f"Print the kit, {size.language}",
        command=("kit", "--out", folder / "kit.pdf", "--lang", size.language),
        route=_Route("GET", "kit.pdf", query={"paper": "a4", "lang": size.language}),
    )
    practice = {"level": size.practice, "seed": str(seed)}
    yield _Feature(f"Practise, {size.practice}", route=_Route("GET", "practice", query=practice))
    count = f"{size.matches:,} matches"
    load = _Route("POST", "matches", _write_matches(folder, size.matches))
    yield _Feature(f"Load {count}", route=load, is_repeatable=False)
    new = _Route("POST", "match", {"players": ["Sara", "Omid"], "target": 99})
    yield _Feature(f"Begin, beside {count}", None, ("match", "new", "A", "B", "--target", 99), new)
    won = _Route("POST", "match/won", {"tokens": [1]})
    yield _Feature(f"Score, beside {count}", None, ("match", "won", "1"), won)
    yield _Feature(f"List {count}", None, ("match", "list"), _Route("GET", "matches"))
    yield _Feature(f"Standings of {count}", route=_Route("GET", "history"))
    yield _Feature(f"Export {count}", None, ("match", "export"), _Route("GET", "export/csv"))
    yield _Feature(f"Save {count}", route=_Route("GET", "export/json"))


def _write_matches(folder: Path, count: int) -> Path:
    """Play one match through a server of its own, and write a file of `count` like it."""
    with patch.dict(os.environ, PANICLAB_HOME=str(folder / "played")), _server() as client:
        client.post("match", json={"players": ["Sara", "Omid"]})
        for turn in range(9):
            client.post("match/won", json={"tokens": [1 + turn % 2]})
        saved = json.loads(client.get("export/json").json()["text"])
    (match,) = saved["matches"]
    days = (f"20{10 + at // 28 % 15}-{1 + at % 12:02}-{1 + at % 28:02}" for at in range(count))
    matches = [match | {"began": f"{day}T18:00:00.{count + at:06}"} for at, day in enumerate(days)]
    (path := folder / "matches.json").write_text(json.dumps(saved | {"matches": matches}))
    return path


@contextmanager
def _server() -> Iterator[httpx.Client]:
    command = [*PANICLAB, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            (url,) = re.findall(r"http://\S+", next(iter(server.stdout or ())))
            with httpx.Client(base_url=f"{url}api/", trust_env=False, timeout=600) as client:
                yield client
        finally:
            server.kill()


def _over_http(client: httpx.Client, route: _Route) -> Callable[[], object]:
    body = route.body.read_bytes() if isinstance(route.body, Path) else json.dumps(route.body)
    content = body if route.body else None
    ask = partial(client.request, route.method, route.path, params=route.query, content=content)
    return lambda: ask().raise_for_status()


def _in_app(page: Page, route: _Route) -> Callable[[], object]:
    file = route.body if isinstance(route.body, Path) else None
    page.evaluate(_HOLD, file and f"../{file.parent.name}/{file.name}")
    body = json.dumps(route.body) if route.body and not file else None
    return partial(page.evaluate, _REQUEST, [route.method, route.path, route.query, body])


def _times(feature: _Feature, client: httpx.Client, page: Page, clock: Clock) -> dict[str, float]:
    """Return each interface's seconds: the better of two tries, but one for a command."""
    ways = (
        feature.python,
        partial(run, *PANICLAB, *feature.command) if feature.command else None,
        _over_http(client, feature.route) if feature.route else None,
        _in_app(page, feature.route) if feature.route else None,
    )
    tries = 2 if feature.is_repeatable else 1
    return {
        name: min(clock(way) for _ in range(1 if name == "command" else tries))
        for name, way in zip(_INTERFACES, ways, strict=True)
        if way
    }


def print_table(scratch: Path, clock: Clock) -> None:
    """Measure every feature and print the table in Markdown, in milliseconds."""
    seed = Random().randrange(10**6)
    build(scratch / "app")
    # Installing compiles the package, but a checkout may not have been.
    compileall.compile_dir(Path(paniclab_vision.__file__).parent, quiet=1)
    print(f"\n| In ms, with seed {seed} | {' | '.join(_INTERFACES)} |\n{'|---' * 5}|")
    with (
        patch.dict(os.environ, PANICLAB_HOME=str(scratch / "interfaces")),
        static_host(scratch) as address,
        sync_playwright() as driver,
        chromium(driver) as browser,
        _server() as client,
    ):
        (page := browser.new_page()).goto(f"{address}/app/")
        page.wait_for_function("() => window.paniclab")
        # Or the warming up of its networks would be counted.
        page.evaluate("""async () => {
          const main = document.querySelector("[type=module]").src;
          await (await (await import(new URL("hosts/host.js", main))).host()).prepare();
        }""")
        for size in (_SMALL, _LARGE):
            (folder := scratch / f"inputs-{size.matches}").mkdir()
            rows = *_picture_features(size, folder, seed), *_other_features(size, folder, seed)
            for feature in rows:
                times = _times(feature, client, page, clock)
                cells = (f"{1000 * times[one]:,.0f}" if one in times else "" for one in _INTERFACES)
                print(f"| {feature.name} | {' | '.join(cells)} |", flush=True)
