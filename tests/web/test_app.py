"""The web app, built and served as plain files from a subfolder."""

import json
import math
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from paniclab_vision import judge
from scripts.web_app.driving import judged_in, static_host, write_webcam
from scripts.web_app.other_browsers import BROWSERS, judged_by
from tests.support import IMAGES, ROOT, WEBCAM, paniclab
from tests.web.films import one_race
from tests.web.pages import (
    PHONE,
    choose,
    has_points,
    menu,
    needs,
    press,
    says,
    screenshot,
    tap_card,
)

SLOW = {"timeout": 180_000}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    needs(shutil.which("npm"), "npm, which the build needs")
    folder = tmp_path_factory.mktemp("host") / "games/panic lab"
    subprocess.run([sys.executable, "-m", "scripts.web_app", folder], cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="module")
def app(built):
    with static_host(built.parent.parent) as address:
        yield f"{address}/games/panic%20lab/"


def assert_as_on_a_computer(verdict, path):
    ours = judge(path).to_dict()
    for field in ("status", "dice", "path", "message", "size"):
        assert verdict[field] == ours[field]
    assert math.dist(verdict["answer"]["center"], ours["answer"]["center"]) < 3


def begin(page):
    menu(page, "New match")
    page.get_by_label("Player 1").fill("Sara")
    page.get_by_label("Player 2").fill("Omid")
    press(page, "Start the match")
    has_points(page, 0, 0)


@contextmanager
def answering(page, button):
    # It may be gone already, and waiting for it would let the film play the match to its end.
    tap = "found => found[0]?.click()"
    page.add_locator_handler(button, lambda: button.evaluate_all(tap), no_wait_after=True)
    yield
    page.remove_locator_handler(button)


def test_offline_it_judges_photos_and_plays_live_rounds(built, visit):
    studio = one_race()
    camera = write_webcam(Path("camera.y4m"), studio.frames(), studio.fps)
    # The host is gone for good: a browser's own offline switch spares the service worker.
    with static_host(built.parent.parent) as address:
        page = visit(f"{address}/games/panic%20lab/", PHONE, camera=camera)
        begin(page)
    page.context.set_offline(True)
    page.reload()
    expect(page.locator("#players .points")).to_have_text(["0", "0"], **SLOW)
    assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []
    for name in ("webcam.jpg", "phone.jpg", "kit.jpg"):
        assert_as_on_a_computer(judged_in(page, IMAGES / name), IMAGES / name)
    assert "not a picture" in judged_in(page, ROOT / "LICENSE")["message"]

    press(page, "Use this camera")
    omid = page.locator("#questions").get_by_role("button", name="Omid").first
    omid.click(**SLOW)
    # A busy machine drops frames, and then the app asks who it was.
    with answering(page, omid):
        expect(page.locator("#players .points").last).to_have_text(re.compile("[2-5]"), **SLOW)
    screenshot(page, "app-live")
    menu(page, "Stop the camera")
    menu(page, "Scores and history")
    expect(page.locator("#forms circle").first).to_be_visible()
    with page.expect_download() as download:
        press(page, "Save to a file")
    (folder := Path("home/matches")).mkdir(parents=True)
    download.value.save_as(folder / "2026-01-01.json")
    assert paniclab("match", "resume", "2026-01-01", "--json").json["players"][1]["score"] >= 2
    press(page, "Close")
    menu(page, "Settings")
    with page.expect_download() as download:
        press(page, "A4")
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_an_update_and_a_second_tab_lose_nothing(built, visit):
    site = shutil.copytree(built, Path("site"))
    (old,) = site.glob("app-*")
    with static_host(site) as address:
        page = visit(address)
        begin(page)
        choose(page, WEBCAM)
        says(page, "(number 7)", **SLOW)
        tap_card(page, 8)
        page.locator("#choices .wide").click()
        press(page, "orange striped tentacle")
        says(page, "(number 8)")
        press(page, "Sara: Won")
        has_points(page, 1, 0)

        new = old.rename(old.with_name("app-000000000000"))
        for path in (site / "index.html", site / "service-worker.js", new / "files.json"):
            path.write_text(path.read_text().replace(old.name, new.name))
        page.evaluate("""async () => {
          const changed = new Promise(done => (navigator.serviceWorker.oncontrollerchange = done));
          await (await navigator.serviceWorker.ready).update();
          await changed;
        }""")
        assert page.evaluate(f"async () => (await fetch('{old.name}/demo.jpg')).ok")
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.reload()
        says(page, "(number 8)", **SLOW)
        has_points(page, 1, 0)
        assert (old.name in " ".join(asked), new.name in " ".join(asked)) == (False, True)

        (second := page.context.new_page()).goto(address)
        says(page, "open in another tab", **SLOW)
        expect(second.locator("#players .points")).to_have_text(["1", "0"], **SLOW)


def test_a_storage_that_is_refused_is_told(app, browser):
    def refuse(route):
        fault = "indexedDB.open = () => { throw new DOMException('', 'SecurityError'); };"
        route.fulfill(body=fault + route.fetch().text(), content_type="text/javascript")

    with browser.new_context(service_workers="block") as context:
        context.route("**/storage.js", refuse)
        (page := context.new_page()).goto(app)
        expect(page.locator("#notes")).to_contain_text("storage is full or refused", **SLOW)
        begin(page)


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_other_browsers(built, name):
    needs(BROWSERS[name](), name)
    verdict = json.loads(judged_by(name, built, WEBCAM))
    assert_as_on_a_computer(verdict, WEBCAM)


def test_the_build_keeps_another_site_and_ships_the_licences(built):
    Path("index.html").write_text("My own page")
    command = [sys.executable, "-m", "scripts.web_app", Path.cwd()]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, Path("index.html").read_text()) == (1, "My own page")
    assert "Mozilla Public License" in (built / "licences/pyodide.txt").read_text()


_BESIDE_A_CANVAS = """async ([address, format, rotation, matrix, fullRange, index]) => {
  const { colorsOf, planesOf } = await import(address);
  const [codedWidth, codedHeight] = [96, 64];
  const wave = (x, y, pace) => 128 + 45 * Math.sin(x / pace + y / 23);
  const plane = (side, paces) => Array.from({ length: 6144 / side ** 2 }, (_, at) =>
    paces.map((pace) => wave((at * side) % 96, Math.floor((at * side) / 96) * side, pace))).flat();
  const colors = format === "NV12" ? plane(2, [31, -19]) : [...plane(2, [31]), ...plane(2, [-19])];
  const colorSpace = { matrix, fullRange, primaries: "bt709", transfer: "iec61966-2-1" };
  const frame = new VideoFrame(Uint8Array.from([...plane(1, [11]), ...colors]), {
    format, rotation, colorSpace, codedWidth, codedHeight, timestamp: 0 });
  const [width, height] = [frame.displayWidth >> index, frame.displayHeight >> index];
  const pen = new OffscreenCanvas(width, height).getContext("2d");
  pen.drawImage(frame, 0, 0, width, height);
  const theirs = pen.getImageData(0, 0, width, height).data;
  const ours = colorsOf(await planesOf(frame), index, "rgba");
  return ours.reduce((sum, value, at) => sum + Math.abs(value - theirs[at]), 0) / theirs.length;
}"""


@pytest.mark.parametrize(
    "kind",
    [
        ("I420", 0, "smpte170m", False, 0),
        ("NV12", 90, "bt709", False, 1),
        ("I420", 180, "smpte170m", True, 2),
        ("NV12", 270, "smpte170m", False, 0),
    ],
)
def test_a_cameras_planes_give_what_a_canvas_shows(browser, built, app, kind):
    with browser.new_page() as page:
        script = next(built.rglob("planes.js")).relative_to(built).as_posix()
        page.goto(app + script)
        assert page.evaluate(_BESIDE_A_CANVAS, [app + script, *kind]) < 2
