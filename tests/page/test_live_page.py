"""The live table on the page, from a video and from a page's own camera."""

import re
import subprocess
import sys
from pathlib import Path

import httpx
from playwright.sync_api import expect

from scripts.scenes import laying
from scripts.scenes.film import RULEBOOK_ROLLS
from scripts.web_app.driving import write_webcam
from tests.page.films import a_first_evening, a_match, film, one_race
from tests.page.pages import (
    PHONE,
    TV,
    VOICE,
    assert_in_view,
    choose,
    has_points,
    menu,
    press,
    says,
    screenshot,
    use_camera,
)
from tests.support import ROOT, WEBCAM, box_table, kit_table, paniclab

SHADES = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(data).size;
}"""


def rolled(serve):
    studio = box_table()
    studio.throw(RULEBOOK_ROLLS[2])
    studio.hold(1.5)
    return serve("watch", "--source", studio.write(Path("game.mp4")))


def test_a_round_is_secret_on_every_screen_until_space(serve, visit):
    tv, phone = visit(url := rolled(serve), TV), visit(url, PHONE)
    says(tv, "Rolled!")
    expect(tv.locator("#picture")).to_have_js_property("naturalWidth", 1280)
    assert not re.search('"(answer|path)"', httpx.get(f"{url}api/live", trust_env=False).text)
    choose(phone, WEBCAM)
    expect(tv.locator("#notes")).to_contain_text("A photo is waiting")
    screenshot(tv, "live-rolled")
    tv.keyboard.press("Space")
    says(phone, "(number 7)")
    expect(tv.locator("#dispute")).to_be_visible()
    press(phone, "Back to the camera")
    says(tv, "The orange dotted tentacle (number 4)")


def test_the_timer_is_the_tables_and_a_tap_corrects_the_answer(serve, visit):
    page = visit(rolled(serve), script="localStorage.timer = 60")
    says(page, "Rolled!")
    menu(page, "Settings")
    expect(page.locator("#timer")).to_have_value("0")
    page.locator("#timer").select_option("3")
    press(page, "Close")
    says(page, "(number 4)")
    page.locator('[data-key="die-lab"]').click()
    press(page, "blue lab, white arrow")
    says(page, "(number 3)")


def test_a_match_plays_itself_but_for_the_seats_and_a_close_call(serve, visit):
    paniclab("match", "new", "Sara", "Omid", "--target", 3)
    page = visit(serve("watch", "--source", a_match().write(Path("match.mp4"))), script=VOICE)
    questions = page.locator("#questions")
    for hour, name in ((3, "Sara"), (9, "Omid")):
        asked = questions.get_by_label(f"whose hand came from {hour} o'clock?")
        expect(asked.locator(".moment text")).to_have_text("?", timeout=60_000)
        asked.get_by_role("button", name=name).click()
    expect(page.locator("#notes")).to_contain_text("The video has ended.", timeout=90_000)
    has_points(page, 2, 1)
    expect(page.locator("#waiting")).to_have_text("Decide round 3")

    press(page, "Photo finish")
    hands = page.locator("#replay-hands li")
    expect(hands).to_have_text(
        [re.compile(r"Sara.*(0\.9|1\.0)\d s"), re.compile(r"Omid.*1\.[23]\d s")]
    )
    expect(page.locator("#replay-gap")).to_have_text(re.compile(r"Faster by 0\.[23]\d s"))
    expect(page.locator("#frame-time")).to_have_text(re.compile(r"(0\.9|1\.[01])\d s"))
    page.locator("#replay").get_by_label("Omid: Wrong").click()
    has_points(page, 2, 0)
    expect(page.locator("#replay-call")).to_contain_text("On a wrong card: Omid")
    page.locator("#replay-penalties button").click(delay=500)
    has_points(page, 2, 1)
    press(page, "Report a mistake")
    expect(page.locator("#report-contents")).to_contain_text("Pictures of the race")
    with page.expect_download() as download:
        press(page, "Save the file")
    page.go_back()
    download.value.save_as(report := Path("report.zip").resolve())
    command = [sys.executable, "-m", "scripts.evaluate", report]
    replay = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "won [1]" in replay
    assert "replayed:  first 1" in replay
    frame = int(page.locator("#frame").input_value())
    press(page, "One picture back")
    expect(page.locator("#frame")).to_have_value(str(frame - 1))
    press(page, "Close")

    page.locator(".seat", has_text="Omid").drag_to(
        page.locator("#stage"), target_position={"x": 340, "y": 8}
    )
    expect(page.get_by_label("Omid sits at 12 o'clock")).to_be_visible()
    has_points(page, 2, 1)
    press(page, "Decide round 3")
    page.locator("#question").get_by_role("button", name="Sara").click(delay=500)
    expect(page.locator("#winner-title")).to_have_text("Sara wins the match!")
    spoken = page.evaluate("spoken")
    assert spoken[-1] == "Sara wins the match!"
    assert "" in spoken
    assert {"A point for Sara!", "The purple dotted slug!"} <= set(spoken)


def test_from_a_first_visit_to_a_winner_and_a_rematch(serve, visit):
    studio = a_first_evening()
    page = visit(serve(), TV, camera=write_webcam(Path("camera.y4m"), studio.frames(), studio.fps))
    press(page, "New match")
    for number, name in enumerate(("Sara", "Omid"), 1):
        page.get_by_label(f"Player {number}", exact=True).fill(name)
    page.locator("#target").fill("1")
    press(page, "Start the match")
    use_camera(page)
    press(page, "Take seats")
    says(page, "Sara\u2069, put a hand on any card.")
    expect(page.locator('#checks [data-good="true"]')).to_have_text(["The ring", "The cards"])
    says(page, "Omid\u2069, put a hand")
    expect(page.get_by_label("Omid sits at 9 o'clock")).to_be_visible()
    press(page, "Go")
    expect(page.locator("#winner")).to_be_visible(timeout=60_000)
    expect(page.locator("#awards li")).to_contain_text(["ChampionSara", "Omid"])
    press(page, "Rematch")
    expect(page.locator("#match-message")).to_contain_text("Round 1.")
    expect(page.get_by_label("Sara sits at 3 o'clock")).to_be_visible()
    expect(page.locator("#lobby")).to_be_hidden()


def test_a_child_plays_against_the_referee(serve, visit):
    studio = film(2, [(9, 1.2)], [], fps=15)
    studio.hold(4)
    page = visit(serve(), TV, camera=write_webcam(Path("camera.y4m"), studio.frames(), studio.fps))
    press(page, "New match")
    page.get_by_label("Player 1", exact=True).fill("Mina")
    page.locator("#setup-more summary").click()
    page.get_by_label("Play against the referee").select_option("hard")
    page.locator("#target").fill("9")
    press(page, "Start the match")
    use_camera(page)
    press(page, "Go")
    expect(page.locator("#chips")).to_have_text("\u2068Mina\u2069, take a chip.", timeout=60_000)
    screenshot(page, "show")
    expect(page.locator("#call")).to_have_text("A point for Referee!", timeout=60_000)
    expect(page.locator("#players .points")).to_have_text([re.compile("[1-9]")] * 2)


def test_the_kits_tokens_score_by_themselves(serve, visit):
    paniclab("match", "new", "Sara", "Omid", "Mina", "--rules", "guide")
    studio = kit_table()
    studio.hold(1)
    for token, index in ((1, 9), (3, 5)):
        laying.put_token(studio.rng, studio.table, token, index)
        studio.hold(1)
    page = visit(serve("watch", "--source", studio.write(Path("game.mp4"))), PHONE)
    has_points(page, 0, 0, 1)
    says(page, "The blue circle")
    expect(page.locator("#stakes")).to_contain_text("7 cards, starting at the blue circle")
    expect(page.locator("#marks .cross")).to_have_count(5)
    screenshot(page, "live-kit")
    press(page, "Photo finish")
    expect(page.locator("#replay-hands li")).to_contain_text(["Sara", "Mina"])
    screenshot(page, "photo-finish-phone")
    assert_in_view(page, "#replay .close", "#replay-picture")
    assert page.locator("#replay-picture canvas").evaluate(SHADES) > 50


def test_a_phone_is_the_computers_camera_over_https(serve, visit):
    paniclab("match", "new", "Sara", "Omid", "--target", 99)
    computer = visit(url := serve())
    httpx.post(f"{url}api/table/Seat", json={"player": 2, "hour": 9}, trust_env=False)
    menu(computer, "Add a phone")
    expect(computer.locator("#phone")).to_contain_text("will warn")
    address = computer.locator("#phone-urls li").first.inner_text()
    screenshot(computer, "add-a-phone")
    press(computer, "Close")
    studio = one_race()
    phone = visit(
        re.sub(r"//[\d.]+", "//127.0.0.1", address),
        PHONE,
        camera=write_webcam(Path("camera.y4m"), studio.frames(), studio.fps),
        ignore_https_errors=True,
    )
    assert phone.url.startswith("https:")
    use_camera(phone)
    expect(computer.locator("#call")).to_have_text("A point for Omid!", timeout=90_000)
    expect(computer.locator("#picture")).to_have_js_property("naturalWidth", 1280)
    screenshot(phone, "own-camera")
    phone.close()
    expect(computer.locator("main")).to_contain_text("asleep or out of reach")


def test_a_refused_camera(serve, visit):
    page = visit(serve())
    use_camera(page)
    expect(page.locator("#toast")).to_contain_text("The camera is not allowed")


def test_a_screen_that_cannot_be_kept_on_is_told(serve, visit):
    """An app on the home screen, before iOS 18.4."""
    camera = write_webcam(Path("camera.y4m"), film(0.2, fps=15).frames(), 15)
    agent = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X)"
    script = "navigator.standalone = true; navigator.wakeLock.request = async () => ({})"
    page = visit(serve(), PHONE, camera=camera, script=script, user_agent=agent)
    use_camera(page)
    expect(page.locator("#toast")).to_contain_text("cannot keep this screen on")
