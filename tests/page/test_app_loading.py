"""Getting the web app and keeping it: faults on the way, updates, and a second tab."""

import json
import shutil
import threading
from contextlib import suppress
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scripts.web_app.__main__ import build
from scripts.web_app.driving import judged_in, write_webcam
from tests.page.films import film
from tests.page.pages import (
    SLOW,
    begin,
    choose,
    has_points,
    press,
    says,
    screenshot,
    tap_card,
    use_camera,
)
from tests.support import ROOT, WEBCAM

RELEASED = ROOT / "tests/fixtures/app-558183b"
"""That release's own scripts, unchanged."""
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  const coming = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(coming.state))
    await new Promise(done => (coming.onstatechange = done));
  return coming.state;
}"""
BUILDS = """async () => {
  const keys = await (await caches.open("paniclab-files /")).keys();
  return keys.map(({ url }) => url.split("/")[3]).filter(name => name.startsWith("app-"));
}"""
STREAMS = """
window.streams = [];
const open = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
if (open) navigator.mediaDevices.getUserMedia = async wanted =>
  (streams[streams.length] = await open(wanted));
"""
FULL = """
window.isFull = true;
const put = Cache.prototype.put;
Cache.prototype.put = function (...values) {
  if (isFull) return Promise.reject(new DOMException("", "QuotaExceededError"));
  return put.apply(this, values);
};
"""


class Host(SimpleHTTPRequestHandler):
    """A static host. `server.faults` says by a file's name what befalls it halfway."""

    def copyfile(self, source, output):
        name, data = self.path.rpartition("/")[2], source.read()
        self.server.sent.append(name)
        fault, half = self.server.faults.get(name), len(data) // 2
        with suppress(ConnectionError):
            output.write(data[:half])
            while self.server.faults.get(name) == "stall":
                self.server.ended.wait(0.05)
            if fault != "cut":
                output.write(bytes(len(data) - half) if fault == "damage" else data[half:])

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def host():
    """It serves the folder `site`."""
    handler = partial(Host, directory=Path("site").resolve())
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.faults, server.sent, server.ended = {}, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.faults.clear()
        server.shutdown()


def is_loaded(page):
    expect(page.locator("#loading")).to_have_js_property("value", 1, **SLOW)
    expect(page.locator("#banner")).not_to_have_attribute("data-state", "error")
    expect(page.locator("#retry")).to_be_hidden()


def start_offline(page, host):
    shutil.rmtree("site")
    page.goto(host.url)
    is_loaded(page)
    assert judged_in(page, WEBCAM)["answer"]["position"] == 7


def test_each_fault_of_the_network_is_told_and_its_button_works(built, host, browser):
    shutil.copytree(built, "site")
    with browser.new_page() as page:
        page.clock.install()
        host.faults = {"main.js": "stall"}
        page.goto(host.url, wait_until="domcontentloaded")
        page.clock.fast_forward(20_000)
        says(page, "Loading is slow, or has stopped")
        for name, fault, message in (
            ("client.js", "cut", "could not be loaded"),
            ("files.json", "damage", "could not be loaded"),
            ("tiles.onnx", "cut", "could not be loaded"),
            ("tiles.onnx", "damage", "arrived damaged"),
        ):
            host.faults, host.sent = {name: fault}, []
            press(page, "Try again")
            while name not in host.sent:
                page.wait_for_timeout(50)
            says(page, message, **SLOW)
        page.locator("#language").click()
        says(page, "خراب")
        page.locator("#language").click()

        host.faults, host.sent = {"tiles.onnx": "stall"}, []
        press(page, "Try again")
        for _ in range(200):
            page.clock.fast_forward(20_000)
            page.wait_for_timeout(100)
            if "tiles.onnx" in host.sent and page.locator("#retry").is_visible():
                break
        says(page, "Loading is slow, or has stopped")
        host.faults = {}
        is_loaded(page)
        assert "pyodide.asm.wasm" not in host.sent, "What had come whole was fetched again."
        expect(page.locator("#not-stored")).to_be_hidden()


def test_with_full_storage_it_runs_says_so_and_is_stored_later(built, host, visit):
    shutil.copytree(built, "site")
    page = visit(host.url, script=FULL)
    expect(page.locator("#not-stored")).to_contain_text("storage is full")
    screenshot(page, "app-not-stored")
    assert judged_in(page, WEBCAM)["status"] == "ok"
    host.faults = {"service-worker.js": "cut"}
    page.evaluate("isFull = false")
    press(page, "Store it now")
    expect(page.locator("#not-stored")).to_contain_text("could not be stored")
    host.faults = {}
    press(page, "Store it now")
    expect(page.locator("#not-stored")).to_be_hidden()
    assert host.sent.count("tiles.onnx") == 1


def test_updates_never_take_a_file_from_the_running_app(built, host, visit):
    site = shutil.copytree(built, Path("site"))
    (running,) = (folder.name for folder in site.glob("app-*"))
    page = visit(host.url)
    begin(page)
    choose(page, WEBCAM)
    says(page, "(number 7)", **SLOW)
    tap_card(page, 8)
    page.locator("#misread").press("Enter")
    press(page, "orange striped tentacle")
    says(page, "(number 8)")
    page.locator("[data-key=won-1]").click()
    has_points(page, 1, 0)
    fetch_style = f"async () => (await fetch('{running}/styles/base.css')).text()"
    style = page.evaluate(fetch_style)
    for number, (fault, outcome) in enumerate(
        [(None, "activated"), ("damage", "redundant"), (None, "activated")]
    ):
        build(site, {"styles/base.css": f"{style}/* {number} */".encode()})
        host.faults, host.sent = {"base.css": fault}, []
        assert page.evaluate(UPDATE) == outcome
        assert set(host.sent) <= {"service-worker.js", "files.json", "index.page", "base.css"}
        assert page.evaluate(fetch_style) == style
    (newest,) = (folder.name for folder in site.glob("app-*"))
    start_offline(page, host)
    assert newest in page.content()
    says(page, "(number 8)")
    has_points(page, 1, 0)
    expect(page.locator("#stage")).to_be_visible()
    for _ in range(100):
        if (builds := page.evaluate(BUILDS)) != [newest]:
            page.wait_for_timeout(100)
    assert builds == [newest]


def write_released_site(built):
    """The released service worker, installer and database, under a page that only calls them."""
    version, (ours,) = "app-558183b00000", built.glob("app-*")
    files = {
        "hosts/app/install.js": (RELEASED / "install.js").read_bytes(),
        "hosts/app/storage.js": (RELEASED / "storage.js").read_bytes(),
        "index.html": b"<!doctype html><p>The last release",
        **{
            name: (ours / name).read_bytes()
            for name in ("vendor/idb-keyval.js", "demo.jpg", "models/tiles.onnx")
        },
    }
    listing = {
        name: {"hash": sha256(data).hexdigest()[:24], "size": len(data)}
        for name, data in files.items()
    }
    for name, data in (files | {"files.json": json.dumps(listing).encode()}).items():
        (path := Path("site", version, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    Path("site/index.html").write_bytes(files["index.html"])
    worker = (RELEASED / "service-worker.js").read_text("utf-8")
    Path("site/service-worker.js").write_text(worker.replace("VERSION_FROM_THE_BUILD", version))
    return version


def test_an_upgrade_under_the_service_worker_of_the_last_release(built, host, browser):
    old = write_released_site(built)
    stored = ROOT / "tests/fixtures/stored/format-3"
    files = {
        path.relative_to(stored).as_posix(): path.read_text("utf-8")
        for path in stored.rglob("*.json")
    }
    with browser.new_page() as page:
        host.faults = {"tiles.onnx": "damage"}  # That release stored whatever came.
        page.goto(host.url)
        page.evaluate(
            """async ([folder, files]) => {
              await (await import(`./${folder}/hosts/app/install.js`)).install(() => {});
              const { openStorage } = await import(`./${folder}/hosts/app/storage.js`);
              const storage = await openStorage();
              for (const name in files) storage.write(name, new TextEncoder().encode(files[name]));
              await storage.isStored();
            }""",
            [old, files],
        )
        shutil.rmtree("site")
        shutil.copytree(built, "site")
        host.faults, host.sent = {}, []
        page.reload()
        expect(page.locator("p")).to_have_text("The last release")
        assert page.evaluate(UPDATE) == "activated"
        assert ("tiles.onnx" in host.sent, "demo.jpg" in host.sent) == (True, False)
        assert page.evaluate(f"async () => (await fetch('{old}/demo.jpg')).ok")
        start_offline(page, host)
        match = json.loads(files["matches/2026-12-25.json"])
        for player in match["players"]:
            expect(page.locator("#players")).to_contain_text(player["name"])


def test_a_tab_that_loses_the_table_stops_its_camera_and_can_take_it_back(app, visit):
    camera = write_webcam(Path("camera.y4m"), film(0.2, fps=15).frames(), 15)
    first = visit(app, camera=camera, script=STREAMS)
    use_camera(first)
    expect(first.locator("#video")).to_be_visible(**SLOW)
    (second := first.context.new_page()).goto(app)
    says(first, "open in another tab", **SLOW)
    assert first.evaluate("streams.map(stream => stream.active)") == [False]
    screenshot(first, "app-table-lost")
    # The second is still loading as it loses the table in its turn.
    press(first, "Use it here instead")
    says(second, "open in another tab", **SLOW)
    expect(second.get_by_role("button", name="Use it here instead")).to_be_visible()
    expect(first.locator("#video")).to_be_visible(**SLOW)
