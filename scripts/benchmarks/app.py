"""The web app in Chromium: its first load, its photos beside the desktop's, and a race's video."""

import gzip
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import psutil
from playwright.sync_api import Page, sync_playwright

import paniclab_vision
from scripts.benchmarks.figures import Figure, growth, ratio, seconds
from scripts.measure.grading import labels_of, outcome, place_at
from scripts.web_app.__main__ import build
from scripts.web_app.driving import judged_in, loaded_alone, static_host, write_webcam

_PHOTOS, _WARM_UP, _ROUNDS_NEEDED = 200, 30, 8
_TIMED = """async url => {
  const photo = await (await fetch(url)).blob();
  const began = performance.now();
  await paniclab.judge(photo);
  return (performance.now() - began) / 1000;
}"""
_ASK = """async ([name, ...values]) => {
  const page = document.querySelector("script[src]").src;
  return (await import(new URL("host.js", page)))[name](...values);
}"""
_WATCH = """async () => {
  const { onView } = await import(new URL("state.js", document.querySelector("script[src]").src));
  Object.assign(window, { calls: {}, stalls: [0] });
  onView(({ last_call: call, verdict, roll }) => {
    if (call?.result && call.roll === roll)
      calls[roll] = { ...call.result, answer: verdict.answer };
  });
  let last = performance.now();
  setInterval(() => stalls.push(-last + (last = performance.now())), 50);
}"""


def _megabytes() -> float:
    """Of the page's process, which holds its workers too."""
    children = psutil.Process().children(recursive=True)
    pages = (one for one in children if "--type=renderer" in " ".join(one.cmdline()))
    return max(one.memory_info().rss for one in pages) / 1e6


@contextmanager
def _opened(address: str, camera: Path | None = None) -> Iterator[Page]:
    with sync_playwright() as driver, loaded_alone(driver, f"{address}/app/", camera) as page:
        page.set_viewport_size({"width": 390, "height": 750})
        page.locator("#match-message:not(:empty)").wait_for(timeout=120_000)
        yield page


def _same_verdicts(page: Page, tables: Path) -> Iterator[Figure]:
    wrong = other = 0
    for label in labels_of(tables):
        theirs = judged_in(page, tables / label["file"])
        ours = paniclab_vision.judge(tables / label["file"]).to_dict()
        cards = (
            one["answer"] and place_at(label, one["answer"]["center"]) for one in (theirs, ours)
        )
        wrong += outcome(label, theirs) == "wrong"
        other += theirs["status"] != ours["status"] or len(set(cards)) > 1
    yield Figure("App: wrong verdicts", wrong, 0, "tables")
    yield Figure("App: unlike the desktop's", other, 2, "tables")


def _photos(page: Page, paths: Sequence[Path], *, quick: bool) -> Iterator[Figure]:
    pairs, sizes = [], []
    for count in range(_WARM_UP + (0 if quick else _PHOTOS)):
        path = paths[count % len(paths)]
        theirs = page.evaluate(_TIMED, f"../tables/{path.name}")
        pairs.append((theirs, seconds(partial(paniclab_vision.judge, path.read_bytes()))))
        sizes.append(_megabytes())
    yield ratio("App: warm, 1080p", pairs[3:], 12, "the desktop")
    yield Figure("App: memory, photos", max(sizes), 700, "MB at the peak")
    if not quick:
        yield growth("App: 200 photos", sizes, _WARM_UP)


def _races(address: str, labels: Path, scratch: Path) -> Iterator[Figure]:
    game = json.loads(labels.read_text(encoding="utf-8"))
    capture = cv2.VideoCapture(str(labels.with_name(game["file"])))
    length = capture.get(cv2.CAP_PROP_FRAME_COUNT) / game["fps"]
    frames = (capture.retrieve()[1] for _ in iter(capture.grab, False))
    with _opened(address, write_webcam(scratch / "camera.y4m", frames, game["fps"])) as page:
        yield from _played(page, game, length)


def _played(page: Page, game: dict[str, Any], length: float) -> Iterator[Figure]:
    names = list(game["seats"])
    page.evaluate(_ASK, ["post", "match", {"players": names, "target": 99}])
    for token, hour in enumerate(game["seats"].values(), 1):
        page.evaluate(_ASK, ["post", "match/seat", {"token": token, "hour": hour}])
    page.evaluate(_WATCH)
    page.locator("#camera-on").click()
    peak, ends = 0.0, time.monotonic() + length + 1.5
    while time.monotonic() < ends:
        page.wait_for_timeout(1000)
        peak = max(peak, _megabytes())
    calls: list[dict[str, Any]] = list(page.evaluate("calls").values())
    right = wrong = 0
    for label in game["rounds"]:
        if not (
            calls and place_at(label, calls[0]["answer"]["center"]) == label["answer"]["index"]
        ):
            continue
        call = calls.pop(0)
        won, close, fined = (
            {names[one - 1] for one in call[key]} for key in ("won", "close", "wrong")
        )
        first = {label["first"]} - {None}
        right += (won, close, fined) == (first, set(label["close"]), set(label["wrong"]))
        earned = first | set(label["close"])
        wrong += bool(won - first or fined - set(label["wrong"]) or earned - won - close)
    rounds = len(game["rounds"])
    yield Figure("App: races not right", rounds - right, rounds - _ROUNDS_NEEDED, f"of {rounds}")
    yield Figure("App: races wrong", wrong + len(calls), 0, f"of {rounds}")
    yield Figure("App: longest stall", max(page.evaluate("stalls")) - 50, 250, "ms")
    yield Figure("App: memory, live", peak, 700, "MB at the peak")


def web_app(tables: Path, race: Path | None, scratch: Path, *, quick: bool) -> Iterator[Figure]:
    build(scratch / "app")
    (scratch / "tables").symlink_to(tables.resolve())
    files = (path for path in (scratch / "app").rglob("*.*") if path.parent.name != "licences")
    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in files)
    yield Figure("App: first load", size / 1e6, 25, "MB, gzipped")
    with static_host(scratch) as address:
        with _opened(address) as page:
            yield from _photos(page, sorted(tables.glob("webcam-*.jpg")), quick=quick)
            if not quick and (tables / "labels.jsonl").exists():
                yield from _same_verdicts(page, tables)
        if race:
            yield from _races(address, race, scratch)
