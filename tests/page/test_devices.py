"""The page on the family's devices: many tabs, a sleeping phone, cameras, iPads and Macs."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.page.pages import LAPTOP, PHONE, TWO_CAMERAS, menu, press, says, screenshot
from tests.support import WEBCAM, paniclab

MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Version/{} Safari/605.1.15"
IMPORT = "(await import(new URL('{}', document.querySelector('[type=module]').src)))"


def test_eight_visible_tabs_all_follow_the_table(serve, visit):
    first = visit(url := serve("watch", "--source", WEBCAM))
    tabs = [first, *(first.context.new_page() for _ in range(7))]
    for tab in tabs[1:]:
        tab.goto(url)
    for tab in tabs:
        assert tab.evaluate("document.visibilityState") == "visible"
        expect(tab.locator("#picture")).to_have_js_property("naturalWidth", 1280)
    press(tabs[-1], "Show the answer")
    for tab in tabs:
        expect(tab.locator("#banner")).to_have_attribute("data-state", "shown")


def test_a_request_that_a_locked_phone_lost_leaves_no_stale_score(serve, visit):
    page, lost = visit(serve(), PHONE), []
    for name, wake in (("Sara", "visibilitychange"), ("Mina", "nothing")):
        page.route("**/api/screen/view*", lambda route: lost.append(route), times=1)
        while not lost:
            page.wait_for_timeout(50)
        paniclab("match", "new", name, "Omid")
        page.evaluate("name => document.dispatchEvent(new Event(name))", wake)
        expect(page.locator("#players")).to_contain_text(name)
        lost.clear()
    page.context.set_offline(True)
    says(page, "does not answer")
    page.context.set_offline(False)
    expect(page.locator("#banner")).not_to_contain_text("does not answer")


def test_the_page_gets_the_webcam_that_the_referee_itself_holds(serve, visit, camera):
    url, asked = serve("watch", "--source", WEBCAM), []

    def like_windows(context):
        context.on("response", lambda answer: asked.append(answer.url))
        context.expose_function("isHeld", lambda: not any("camera/on" in one for one in asked))

    page = visit(url, camera=camera, script=TWO_CAMERAS, before=like_windows)
    with page.expect_response("**/camera/frame*") as frame:
        menu(page, "Use this camera")
    assert frame.value.ok


def test_a_press_shows_and_after_a_busy_camera_another_can_be_chosen(serve, visit, camera):
    script = f"{TWO_CAMERAS} window.isHeld = () => true;"
    script += "window.answered = new Promise(done => (window.answer = done));"
    page = visit(url := serve(), camera=camera, script=script)
    page.locator("#welcome .camera-on").click()
    says(page, "Starting the camera")
    expect(page.locator("#welcome .camera-on")).to_have_attribute("aria-busy", "true")
    screenshot(page, "camera-starting")
    page.evaluate("answer()")
    choices = page.locator("#cameras button")
    expect(choices).to_have_text(["In use by another programHeld", "Free"])
    expect(choices.locator("canvas")).to_have_js_property("width", 320)
    screenshot(page, "cameras")
    assert httpx.get(f"{url}api/live", trust_env=False).status_code == 404
    with page.expect_response("**/camera/frame*"):
        choices.last.click()
    page.locator("#lobby-camera").click(delay=500)
    expect(choices.last).to_have_attribute("aria-pressed", "true")
    with page.expect_response("**/camera/frame*") as frame:
        pass
    assert frame.value.ok


@pytest.mark.parametrize(
    ("screen", "version", "stays_on"),
    [(PHONE, 17.5, False), (PHONE, 18.4, True), (LAPTOP, 17.5, True)],
)
def test_an_ipad_calls_itself_a_mac_but_its_wake_lock_is_an_iphones(
    serve, visit, screen, version, stays_on
):
    script = "navigator.standalone = true; navigator.wakeLock.request = async () => ({})"
    page = visit(serve(), screen, script=script, user_agent=MAC.format(version))
    assert page.evaluate(f"async () => {IMPORT.format('core/awake.js')}.stayAwake()") is stays_on


def test_pyodide_learns_that_this_mac_is_an_ipad(app, visit):
    script = "Object.defineProperty(navigator, 'maxTouchPoints', { value: 5 })"
    page = visit(app, script=script)
    (engine,) = (worker for worker in page.workers if worker.url.endswith("engine.js"))
    assert engine.evaluate("navigator.maxTouchPoints") == 5


def test_safari_on_a_mac_is_sent_to_the_dock_and_not_to_a_home_screen(app, visit):
    page = visit(app, script="navigator.standalone = false", user_agent=MAC.format(17.5))
    page.locator("#keep-open").dispatch_event("click")
    expect(page.locator("#keep-steps")).to_contain_text("Add to Dock")
    expect(page.locator("#keep")).not_to_contain_text("ome screen")
