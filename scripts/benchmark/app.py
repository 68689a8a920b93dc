"""The web app in Chromium: its first load, its photos beside the desktop's, and a race's video."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import psutil
from playwright.sync_api import Page, Playwright, sync_playwright

import paniclab_vision
from paniclab_vision.resources import PAGE
from scripts.benchmark.figures import Clock, Figure, growth, ratio, seconds
from scripts.measure.grading import labels_of, outcome, place_at
from scripts.web_app.__main__ import build
from scripts.web_app.driving import chromium, judged_in, loaded_alone, static_host, write_webcam

_PHOTOS = 200  # Enough for a leak to show.
_WARM_UP = 30  # Photos after which the browser has compiled what they use.
_ROUNDS_NEEDED = 9
_VISITS = 3
_MOST_LIVE_MEGABYTES = 500  # A cheap phone closes a tab that takes more.
_TIMED = """async url => {
  const photo = await (await fetch(url)).blob();
  const began = performance.now();
  await paniclab.judge(photo);
  return (performance.now() - began) / 1000;
}"""
_ASK = """async ([name, ...values]) => {
  const main = document.querySelector("script[type=module]").src;
  return (await import(new URL("hosts/host.js", main)))[name](...values);
}"""
_WATCH = """async () => {
  const main = document.querySelector("script[type=module]").src;
  const { onView } = await import(new URL("core/state.js", main));
  Object.assign(window, { calls: {}, stalls: [0] });
  onView(({ last_call: call, rounds, verdict, roll }) => {
    const result = rounds.find(({ round, over }) => over && round === call?.round);
    const time = document.querySelector("video").currentTime;
    if (result && call.roll === roll) calls[roll] ??= { ...result, answer: verdict.answer, time };
  });
  let last = performance.now();
  setInterval(() => stalls.push(-last + (last = performance.now())), 50);
}"""


def _megabytes() -> float:
    """Return the resident size of the page's process, which holds its workers too."""
    children = psutil.Process().children(recursive=True)
    pages = (one for one in children if "--type=renderer" in " ".join(one.cmdline()))
    return max(one.memory_info().rss for one in pages) / 1e6


@contextmanager
def _opened(driver: Playwright, address: str, camera: Path | None = None) -> Iterator[Page]:
    with loaded_alone(driver, address, camera) as page:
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
    yield Figure("App: memory, photos", max(sizes), 550, "MB at the peak")
    if not quick:
        yield growth("App: 200 photos", sizes, _WARM_UP)


def _beside(ours: Page, theirs: Page, paths: Sequence[Path]) -> Figure:
    names = [f"../tables/{path.name}" for path in paths[:_WARM_UP]]
    pairs = [(ours.evaluate(_TIMED, name), theirs.evaluate(_TIMED, name)) for name in names * 2]
    return ratio("App: beside the release", pairs[len(names) :], 0.6, "its time")


@contextmanager
def _on_half_a_core() -> Iterator[None]:
    """Make the whole browser share one core with a busy loop."""
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error, OSError):
                for thread in process.threads():
                    os.sched_setaffinity(thread.id, {0})
        try:
            yield
        finally:
            busy.kill()


def _races(address: str, labels: Path, scratch: Path) -> Iterator[Figure]:
    game = json.loads(labels.read_text(encoding="utf-8"))
    capture = cv2.VideoCapture(str(labels.with_name(game["file"])))
    length = capture.get(cv2.CAP_PROP_FRAME_COUNT) / game["fps"]
    frames = (capture.retrieve()[1] for _ in iter(capture.grab, False))
    camera = write_webcam(scratch / "camera.y4m", frames, game["fps"])
    for name, pace in (("App", nullcontext), ("Half a core", _on_half_a_core)):
        with sync_playwright() as driver, _opened(driver, address, camera) as page, pace():
            yield from _played(name, page, game, length)


def _played(name: str, page: Page, game: dict[str, Any], length: float) -> Iterator[Figure]:
    names = list(game["seats"])
    page.evaluate(_ASK, ["post", "match", {"players": names, "target": 99}])
    for player, hour in enumerate(game["seats"].values(), 1):
        page.evaluate(_ASK, ["post", "table/Seat", {"player": player, "hour": hour}])
    page.evaluate(_WATCH)
    page.locator("#welcome .camera-on").click()
    peak, ends = 0.0, time.monotonic() + length + 2.5
    while time.monotonic() < ends:
        time.sleep(0.1)  # The browser's compiler peaks for under a second.
        peak = max(peak, _megabytes())
    calls: list[dict[str, Any]] = list(page.evaluate("calls").values())
    right, wrong, waits = 0, 0, [0.0]
    for label in game["rounds"]:
        if not (
            calls and place_at(label, calls[0]["answer"]["center"]) == label["answer"]["index"]
        ):
            continue
        call = calls.pop(0)
        won, close, fined = (
            {names[one - 1] for one in players}
            for players in (call["won"], call["close"], call["wrong"] + call["proposed"])
        )
        first = {label["first"]} - {None}
        right += (won, close, fined) == (first, set(label["close"]), set(label["wrong"]))
        landed = [hand["time"] for hand in label["hands"] if hand["player"] == label["first"]]
        waits += [call["time"] - time for time in landed]
        earned = first | set(label["close"])
        wrong += bool(won - first or fined - set(label["wrong"]) or earned - won - close)
    rounds = len(game["rounds"])
    yield Figure(
        f"{name}: races not right", rounds - right, rounds - _ROUNDS_NEEDED, f"of {rounds}"
    )
    yield Figure(f"{name}: races wrong", wrong + len(calls), 0, f"of {rounds}")
    yield Figure(f"{name}: longest wait", max(waits), 4, "s")
    yield Figure(f"{name}: longest stall", max(page.evaluate("stalls")) - 50, 250, "ms")
    yield Figure(f"{name}: memory, live", peak, _MOST_LIVE_MEGABYTES, "MB at the peak")


def _zipped_megabytes(sent: Sequence[Path]) -> float:
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in sent if path.is_file()) / 1e6


def _update(page: Page, scratch: Path, sent: list[Path]) -> Figure:
    style = "styles/base.css"
    build(scratch / "app", {style: (PAGE / style).read_bytes() + b"\n"})
    sent.clear()
    page.evaluate("""async () => {
      const changed = new Promise(done => (navigator.serviceWorker.oncontrollerchange = done));
      await (await navigator.serviceWorker.ready).update();
      await changed;
    }""")
    page.reload()
    page.locator("#match-message:not(:empty)").wait_for(timeout=120_000)
    return Figure("App: update of one file", _zipped_megabytes(sent), 2, "MB, gzipped")


def _build_release(release: Path, folder: Path) -> None:
    command = [sys.executable, "-m", "scripts.web_app", str(folder)]
    environment = os.environ | {"PYTHONPATH": str(release.resolve())}
    subprocess.run(command, cwd=release, env=environment, check=True, capture_output=True)


def second_visit(photo: Path, release: Path, scratch: Path, clock: Clock) -> Figure:
    """Time a later visit from its address to its first verdict, in turns with the release's app."""
    build(scratch / "app")
    _build_release(release, scratch / "release")
    shutil.copy(photo, scratch / "first.jpg")

    def visit(page: Page, url: str) -> None:
        page.goto(url)
        page.wait_for_function("() => window.paniclab")
        page.evaluate(_TIMED, "../first.jpg")

    def timed(page: Page, url: str) -> float:
        took = clock(partial(visit, page, url))
        page.goto("about:blank")
        page.wait_for_timeout(2500)  # Its workers take a moment to end.
        return took

    with static_host(scratch) as address, sync_playwright() as driver, chromium(driver) as browser:
        apps = [(browser.new_page(), f"{address}/{name}/") for name in ("app", "release")]
        pairs = [(timed(*apps[0]), timed(*apps[1])) for _ in range(1 + _VISITS)]
    return ratio("App: second visit", pairs[1:], 0.6, "the release")


def web_app(
    tables: Path, race: Path | None, release: Path | None, scratch: Path, *, quick: bool
) -> Iterator[Figure]:
    """Yield the figures for loading, photos and updating, and for races if there are labels."""
    build(scratch / "app")
    (scratch / "tables").symlink_to(tables.resolve())
    photos, sent = sorted(tables.glob("webcam-*.jpg")), list[Path]()
    with static_host(scratch, sent) as address:
        with sync_playwright() as driver, _opened(driver, f"{address}/app/") as page:
            judged_in(page, photos[0])
            yield Figure("App: first load", _zipped_megabytes(sent), 18, "MB, gzipped")
            yield from _photos(page, photos, quick=quick)
            if not quick and (tables / "labels.jsonl").exists():
                yield from _same_verdicts(page, tables)
            if release:
                _build_release(release, scratch / "release")
                with _opened(driver, f"{address}/release/") as theirs:
                    yield _beside(page, theirs, photos)
            yield _update(page, scratch, sent)
        if race:
            yield from _races(f"{address}/app/", race, scratch)
