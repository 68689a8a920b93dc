"""The web app, built and served as plain files from a subfolder."""

import gzip
import math
import pkgutil
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from paniclab_vision import judge
from scripts.web_app.archives import unzipped
from scripts.web_app.driving import judged_in, static_host, write_webcam
from scripts.web_app.other_browsers import BROWSERS, run_in
from scripts.web_app.site import engine_sources
from tests.page.films import one_race
from tests.page.pages import (
    PHONE,
    SLOW,
    begin,
    choose,
    has_points,
    menu,
    needs,
    press,
    says,
    screenshot,
    use_camera,
)
from tests.support import IMAGES, ROOT, WEBCAM, paniclab

SHARE_SHEET = """
window.shared = [];
navigator.canShare = () => true;
navigator.share = async ({ files }) => void shared.push(...files);
"""
SAFARI = """
navigator.standalone = false;
window.sideways = 0;
delete VideoFrame.prototype.rotation;
window.VideoFrame = new Proxy(VideoFrame, { construct(Real, [video]) {
  const [width, height] = [video.videoHeight, video.videoWidth];
  window.sensor ??= new OffscreenCanvas(width, height)
    .getContext("2d", { willReadFrequently: true });
  sensor.setTransform(0, -1, 1, 0, 0, height);
  sensor.drawImage(video, 0, 0);
  const { data } = sensor.getImageData(0, 0, width, height);
  const planes = new Uint8ClampedArray(1.5 * width * height);
  for (let at = 0, colors = width * height; at < width * height; at++) {
    const r = data[4 * at], g = data[4 * at + 1], b = data[4 * at + 2];
    const y = (planes[at] = 0.299 * r + 0.587 * g + 0.114 * b);
    if (at & 1 || (at / width) & 1) continue;
    planes[colors++] = 128 + 0.564 * (b - y);
    planes[colors++] = 128 + 0.713 * (r - y);
  }
  sideways++;
  const colorSpace = { matrix: "smpte170m", fullRange: true };
  const size = { codedWidth: width, codedHeight: height };
  return new Real(planes, { format: "NV12", ...size, timestamp: 0, colorSpace });
} });
"""
OLD_DATABASE = """([name, files]) => new Promise(done => {
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("files", { keyPath: "name" });
    for (const name in files) store.put({ name, data: new TextEncoder().encode(files[name]) });
  };
  opening.onsuccess = () => done(opening.result.close());
})"""
PLAY = """async ({ app, shown, until, photo }) => {
  (await shown("#match-open")).click();
  await shown("#names input");
  app.document.querySelectorAll("#names li > input").forEach((one, at) => (one.value = "AB"[at]));
  (await shown("#begin")).click();
  (await shown("[data-key=won-2]")).click();
  await shown("#undo");
  return app.paniclab.judge(photo);
}"""
POINTS = """async ({ app, shown }) => {
  await shown("#match-message:not(:empty)");
  return [...app.document.querySelectorAll("#players .points")].map(one => one.textContent);
}"""


def run_first(context, name, line):
    """Put a line before a worker's script as it is run, but not as it is downloaded and checked."""

    def changed(route):
        is_run = route.request.resource_type != "fetch"
        route.fulfill(body=line * is_run + route.fetch().text(), content_type="text/javascript")

    context.route(f"**/{name}", changed)


def no_rotation(context):
    run_first(context, "frames.js", "delete VideoFrame.prototype.rotation;")


def assert_as_on_a_computer(verdict, path):
    ours = judge(path).to_dict()
    for field in ("status", "dice", "path", "message", "size"):
        assert verdict[field] == ours[field]
    assert math.dist(verdict["answer"]["center"], ours["answer"]["center"]) < 3


def smeared():
    """A photo whose dice need a second look."""
    image = cv2.blur(cv2.imdecode(np.fromfile(WEBCAM, np.uint8), cv2.IMREAD_COLOR), (7, 1))
    (path := Path("smeared.png")).write_bytes(cv2.imencode(".png", image)[1])
    return path


def seat_omid(page):
    page.evaluate("""async () => {
      const main = document.querySelector("[type=module]").src;
      const { post } = await import(new URL("hosts/host.js", main));
      await post("table/Seat", { player: 1, hour: 3 });
      await post("table/Seat", { player: 2, hour: 9 });
      await post("table/Go", {});
    }""")


def test_offline_it_judges_photos_and_calls_live_races(built, visit):
    studio = one_race()
    camera = write_webcam(Path("camera.y4m"), studio.frames(), studio.fps)
    # The host is gone for good: a browser's own offline switch spares the service worker.
    with static_host(built.parent.parent) as address:
        page = visit(f"{address}/games/panic%20lab/", PHONE, camera=camera, script=SHARE_SHEET)
        begin(page)
        judged_in(page, WEBCAM)  # The visit ends at its first verdict.
        page.goto("about:blank")
    page.context.set_offline(True)
    cdp = page.context.new_cdp_session(page)
    cdp.send("Emulation.setHardwareConcurrencyOverride", {"hardwareConcurrency": 3})
    page.goto(f"{address}/games/panic%20lab/")
    expect(page.locator("#players .points")).to_have_text(["0", "0"], **SLOW)
    assert len(page.workers) > 3, "The networks have no second thread."
    assert cdp.send("Page.getAppManifest")["errors"] == []
    for name in ("webcam.jpg", "phone.jpg", "kit.jpg"):
        assert_as_on_a_computer(judged_in(page, IMAGES / name), IMAGES / name)
    assert judged_in(page, smeared())["message"] == judge(smeared()).message
    assert "not a picture" in judged_in(page, ROOT / "LICENSE")["message"]
    menu(page, "Settings")
    page.locator("#no-box summary").click()
    page.locator("#kit-a4").click(delay=500)  # It has opened under the same finger.
    page.wait_for_function("() => shared.length")
    assert page.evaluate("shared.pop().slice(0, 4).text()") == "%PDF"
    press(page, "Close")

    seat_omid(page)
    use_camera(page)
    # Nobody answers a question here, so each point is the camera's own call.
    expect(page.locator("#players .points")).to_have_text(["0", re.compile("[2-5]")], **SLOW)
    screenshot(page, "app-live")
    menu(page, "Report a mistake")
    press(page, "Save the file")
    press(page, "Close")
    menu(page, "Stop the camera")
    menu(page, "Scores and history")
    expect(page.locator("#forms circle").first).to_be_visible()
    press(page, "Save to a file")
    page.wait_for_function("() => shared.length == 2")
    assert page.evaluate("shared[0].name").endswith(".zip")
    (folder := Path("home/matches")).mkdir(parents=True)
    (folder / "2026-01-01.json").write_text(page.evaluate("shared[1].text()"))
    assert paniclab("match", "resume", "2026-01-01", "--json").json["players"][1]["score"] >= 2
    press(page, "Close")
    menu(page, "Share")
    expect(page.locator("#phone-urls")).to_have_text(page.url)


def test_a_race_by_the_frames_that_safari_gives(app, visit):
    """They come as the sensor has them, a quarter turn from the video, and do not say so."""
    studio = one_race()
    camera = write_webcam(Path("camera.y4m"), studio.frames(), studio.fps)
    page = visit(
        app, PHONE, camera=camera, script=SAFARI, service_workers="block", before=no_rotation
    )
    begin(page)
    expect(page.locator("#keep-offer")).to_be_hidden()
    menu(page, "Keep your matches")
    expect(page.locator("#keep-steps")).to_contain_text("Add to Home Screen")
    press(page, "Close")
    seat_omid(page)
    use_camera(page)
    expect(page.locator("#players .points")).to_have_text(["0", re.compile("[1-5]")], **SLOW)
    assert page.evaluate("sideways") > 20
    assert page.locator("#banner").text_content().count("(number 6)") == 1


def test_loading_swallows_nothing_and_an_old_database_opens(app, built, browser):
    stored = ROOT / "tests/fixtures/stored/format-2"
    files = {
        path.relative_to(stored).as_posix(): path.read_text("utf-8")
        for path in stored.rglob("*.json")
    }
    with browser.new_context(service_workers="block") as context:
        (page := context.new_page()).goto(f"{app}licences/")
        page.evaluate(
            OLD_DATABASE, ["paniclab /games/panic%20lab/", files | {"table/journal": "{}"}]
        )
        context.route("**/libraries.pack", lambda route: route.abort())
        page.goto(app)
        says(page, "could not be loaded", **SLOW)
        choose(page, WEBCAM)
        menu(page, "New match")
        context.unroute("**/libraries.pack")
        press(page, "Try again")
        expect(page.get_by_label("Player 2", exact=True)).to_have_value("Lena", **SLOW)
        press(page, "Start the match")
        press(page, "Keep playing")
        press(page, "Close")
        says(page, "Rolled!", **SLOW)

        cdp = context.new_cdp_session(page)
        origin = page.evaluate("origin")
        cdp.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "indexeddb"})
        press(page, "Tom: Won")
        has_points(page, 1, 0, 1)
        page.reload()
        expect(page.locator("#players .points")).to_have_text(["1", "0", "1"], **SLOW)


def test_a_storage_that_is_refused_is_told(app, browser):
    fault = "indexedDB.open = () => { throw new DOMException('', 'SecurityError'); };"
    with browser.new_context(service_workers="block") as context:
        run_first(context, "storage.js", fault)
        context.add_init_script("delete Navigator.prototype.mediaDevices")
        (page := context.new_page()).goto(app)
        expect(page.locator("#notes")).to_contain_text("storage is full or blocked", **SLOW)
        begin(page)
        use_camera(page)
        expect(page.locator("#toast")).to_contain_text("can't use the camera")


def test_a_browser_that_is_too_old_is_told(app, browser):
    with browser.new_page() as page:
        page.add_init_script("delete window.OffscreenCanvas")
        page.goto(app)
        says(page, "too old")


def test_a_cached_page_whose_build_is_gone_finds_the_new_one(app, built, browser):
    stale = re.sub(r"app-\w+", "app-gone", (built / "index.html").read_text("utf-8"))
    with browser.new_page() as page:
        page.route(app, lambda route: route.fulfill(body=stale, content_type="text/html"), times=1)
        page.goto(app, wait_until="commit")
        expect(page.locator("#parade svg")).to_have_count(4)


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_other_browsers_judge_a_photo_and_keep_a_match(built, name):
    needs(BROWSERS[name](), name)
    verdict, points = run_in(name, built, WEBCAM, [PLAY, POINTS])
    assert_as_on_a_computer(verdict, WEBCAM)
    assert points == ["0", "1"]


def test_the_build_keeps_another_site_and_ships_the_licences(built):
    Path("index.html").write_text("My own page")
    command = [sys.executable, "-m", "scripts.web_app", Path.cwd()]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, Path("index.html").read_text()) == (1, "My own page")
    assert "Mozilla Public License" in (built / "licences/pyodide.txt").read_text()


_BESIDE_A_CANVAS = """async ([address, format, rotation, matrix, fullRange, index]) => {
  const { colorsOf, cropped, planesOf } = await import(address);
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
  const theirs = pen.getImageData(2, 4, width - 8, height - 6).data;
  const part = cropped(await planesOf(frame), index, [2, 4, width - 6, height - 2]);
  const ours = colorsOf(part, index, "rgba", theirs.map(() => 255));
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


_STRIPS = """async address => {
  const made = OffscreenCanvas.prototype.getContext;
  OffscreenCanvas.prototype.getContext = function (...values) {
    return this.width * this.height > 4096 * 4096 ? null : made.apply(this, values);
  };
  const canvas = Object.assign(document.createElement("canvas"), { width: 5000, height: 4000 });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#f00";
  pen.fillRect(0, 3900, 5000, 100);
  const file = await new Promise(done => canvas.toBlob(done));
  const photo = await (await import(address)).photoOf(file);
  const pixels = new Uint8Array(3 * 5000 * 4000);
  const into = { getBuffer: () => ({ data: pixels, release() {} }) };
  photo.reduced(1).level(0, into, 0, 0, photo.width, photo.height);
  return [3899, 3900, 3999].map(row => pixels[3 * 5000 * row + 2]);
}"""


def test_a_photo_larger_than_a_canvas_on_ios(browser, built, app):
    with browser.new_page() as page:
        script = next(built.rglob("images.js")).relative_to(built).as_posix()
        page.goto(app + script)
        assert page.evaluate(_STRIPS, app + script) == [0, 255, 255]


def test_the_engine_imports_nothing_that_is_left_out(built):
    packs = (unzipped(gzip.decompress(path.read_bytes())) for path in built.rglob("*.pack"))
    shipped = {
        re.sub(r"(/__init__)?\.pyc$", "", name).replace("/", ".") for pack in packs for name in pack
    }
    source = b"\n".join(engine_sources().values()).decode()
    imported = set(re.findall(r"(?m)^ *(?:from ([\w.]+) import|import ([\w.]+))", source))
    standard = {one or other for one, other in imported} & sys.stdlib_module_names
    in_python = {name for name in standard if (find_spec(name).origin or "").endswith(".py")}
    numpy_parts = {part.name for part in pkgutil.iter_modules(np.__path__) if part.ispkg}
    used = set(re.findall(r"\b(?:np|numpy)\.(\w+)", source)) & numpy_parts
    assert {"dataclasses", "json"} <= in_python
    assert (in_python | {f"numpy.{name}" for name in used}) - shipped == set()


def test_all_of_the_app_is_at_most_18_mb_compressed(built):
    files = built.glob("app-*/**/*.*")
    assert 10e6 < sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) <= 18e6


def test_the_build_gives_the_readme_a_link_and_a_code_that_scans(built):
    command = [sys.executable, "-m", "scripts.web_app", Path("site").resolve()]
    command += ["--url", "http://family.example/panic-lab"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    code = cv2.imdecode(np.fromfile("site/qr-code.png", np.uint8), cv2.IMREAD_COLOR)
    assert cv2.QRCodeDetector().detectAndDecode(code)[0] == "https://family.example/panic-lab/"
    assert "(https://family.example/panic-lab/qr-code.png)" in said.partition("```markdown")[2]
