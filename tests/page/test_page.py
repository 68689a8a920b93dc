"""Photos, corrections and the coach, in a real browser against the real server."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from paniclab_vision.resources import DEMO_PICTURE
from scripts.scenes.film import RULEBOOK_ROLLS
from tests.page.pages import (
    PHONE,
    TV,
    assert_in_view,
    choose,
    has_points,
    menu,
    press,
    says,
    screenshot,
    set_up,
    tap_card,
)
from tests.referee.test_family_box import table
from tests.support import IMAGES, ROOT, WEBCAM, box_table, paniclab, save

MIDDLE_COLOR = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(108, 118, 40, 60);
  return [0, 1, 2].map(channel => data.reduce((sum, v, at) => sum + v * (at % 4 == channel), 0));
}"""
HAND_OVER = """async kind => {
  const files = new DataTransfer();
  files.items.add(new File([await (await fetch("/api/demo")).blob()], "table.jpg"));
  dispatchEvent(kind === "drop" ? new DragEvent(kind, { dataTransfer: files })
                                : new ClipboardEvent(kind, { clipboardData: files }));
}"""


def test_a_phones_photo_is_on_the_tv_and_can_be_read_on_the_phone(serve, visit):
    paniclab("match", "new", "Sara", "Omid", "--rules", "guide")
    tv, phone = visit(url := serve("serve", "--lan"), TV), visit(url, PHONE)
    with phone.expect_file_chooser() as chooser:
        phone.locator("#welcome .take").tap()
    chooser.value.set_files(IMAGES / "kit.jpg")
    for page in (phone, tv):
        expect(page.locator("#call")).to_contain_text("A point for Sara!")
        expect(page.locator("#marks .trail").first).to_be_attached()
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 1440)
        has_points(page, 1, 0)
    assert_in_view(phone, "#call", "#stage")
    screenshot(phone, "kit-phone")
    press(tv, "Undo")
    press(phone, "فارسی")
    phone.reload()
    expect(phone.locator("#marks .answer")).to_have_count(1)
    has_points(tv, 0, 0)


def test_a_phones_marks_are_large_enough(serve, visit):
    page = visit(serve(), PHONE)
    set_up(page, "Keep a photo's answer secret")
    choose(page, WEBCAM)
    says(page, "Rolled!")
    expect(page.locator("#marks .badge")).to_have_count(0)
    assert page.locator("#marks .reach").first.bounding_box()["width"] >= 44
    assert page.locator("#marks .outline").last.bounding_box()["width"] >= 30
    page.locator("#stage").tap(position={"x": 6, "y": 6})
    press(page, "Hint")
    expect(page.locator("#notes")).to_have_text("Look for the orange striped tentacle.")
    page.locator("#hint").click(delay=500)
    assert page.locator("#marks .badge + text").first.bounding_box()["height"] >= 12
    says(page, "Rolled!")
    press(page, "Show the answer")
    says(page, "(number 7)")
    assert page.locator("#banner-art canvas").bounding_box()["width"] >= 80


def test_from_one_tap_and_the_shutter_to_the_childs_fork(serve, visit):
    page = visit(serve(), PHONE, reduced_motion="reduce")
    with page.expect_file_chooser() as shutter:
        page.locator("#welcome .take").tap()
    shutter.value.set_files(DEMO_PICTURE)
    says(page, "The orange dotted tentacle!")
    expect(page.locator("#dice canvas")).to_have_count(4)
    red, green, blue = page.locator("#banner-art canvas").evaluate(MIDDLE_COLOR)
    assert red > 1.3 * max(green, blue)
    # The rulebook's third example: through the rooms at 12 and 15, and the vents at 16 and 25.
    changes = page.locator("#changes [data-amoeba]")
    assert changes.evaluate_all("all => all.map(one => one.dataset.amoeba)") == [
        *("tentacle-purple-striped", "tentacle-purple-dotted", "tentacle-orange-dotted")
    ]
    expect(page.locator("#trails .arrowhead")).to_have_count(11)
    expect(page.locator("#trails .duct")).to_have_count(1)
    expect(page.locator("#marks .badge")).to_have_count(0)
    assert_in_view(page, "#banner", "#stage", "#dice", "#changes", "#tap-prompt")

    tap_card(page, 3)
    slips = page.locator("#slips .slip")
    expect(slips).to_have_text(["Forgot all the mutations", "Started at the wrong lab"])
    expect(page.locator("#astray .fork")).to_have_attribute("data-position", "12")
    expect(page.locator("#astray .arrowhead")).to_have_count(8)
    slips.last.click(delay=500)
    expect(page.locator("#astray .fork")).to_have_attribute("data-position", "1")
    expect(page.locator("#trails .arrowhead")).to_have_count(11)
    assert_in_view(page, "#stage", "#fork")
    stage = page.locator("#stage").bounding_box()
    assert page.locator("#fork").bounding_box()["y"] >= stage["y"] + stage["height"]
    tap_card(page, 4)
    expect(page.locator("#fork-reason")).to_contain_text("Right!")
    expect(page.locator("#astray *")).to_have_count(0)

    page.locator("#fork-close").click(delay=500)
    page.locator("#why").click(delay=500)
    page.locator("#step-on").click(delay=500)
    expect(page.locator("#step")).to_contain_text("This one has dots; ours has stripes.")
    expect(page.locator("#trails .arrowhead")).to_have_count(1)


def test_a_wrong_file_leaves_the_judged_photo_and_its_round(serve, visit):
    paniclab("match", "new", "Sara", "Omid")
    page = visit(serve())
    choose(page, WEBCAM)
    says(page, "(number 7)")
    Path("notes.jpg").write_text("eggs")
    choose(page, "notes.jpg")
    expect(page.locator("#toast")).to_contain_text("not a picture")
    says(page, "(number 7)")
    board = paniclab("match", "show", "--json").json
    assert (board["round"], board["unscored"]) == (1, [])


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_dropped_or_pasted_photo_and_the_changing_amoeba(serve, visit, kind):
    page = visit(serve())
    page.evaluate(HAND_OVER, kind)
    says(page, "(number 4)")
    expect(page.locator(".runner")).to_have_attribute("data-amoeba", "tentacle-orange-dotted")


def test_an_error_follows_the_language(serve, visit):
    page = visit(serve())
    Path("notes.jpg").write_text("eggs")
    choose(page, "notes.jpg")
    says(page, "not a picture")
    press(page, "فارسی")
    expect(page.locator("#banner")).not_to_contain_text("not a picture")
    says(page, "JPEG")


def test_an_old_error_hides_no_later_verdict(serve, visit):
    page, other = visit(url := serve(), PHONE), visit(url)
    Path("notes.jpg").write_text("eggs")
    choose(page, "notes.jpg")
    says(page, "not a picture")
    choose(other, WEBCAM)
    says(page, "(number 7)")


def test_a_number_on_a_tilted_photo_opens_its_own_card(serve, visit):
    page = visit(serve(), PHONE)
    set_up(page, "Keep a photo's answer secret")
    choose(page, IMAGES / "phone.jpg")
    for given in (1, 2):
        page.locator("#hint").click(delay=500)
        expect(page.locator("#notes > *")).to_have_count(given)
    expect(page.locator("#marks .badge")).to_have_count(25)
    opened = page.evaluate("""[...document.querySelectorAll("#marks .badge + text")].map(badge => {
      const { x, y, width, height } = badge.getBoundingClientRect();
      const at = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true };
      badge.dispatchEvent(new MouseEvent("click", at));
      const picked = document.querySelector("#choices [aria-pressed=true]").textContent;
      return [badge.parentElement.ariaLabel, `Card ${badge.textContent}: ${picked}`];
    })""")
    assert [own for own, _ in opened] == [picked for _, picked in opened]


def test_corrections_in_a_mirrored_picture_and_a_report(serve, visit, home):
    studio = box_table(RULEBOOK_ROLLS[1])
    studio.table.dice.pop(0)
    studio.camera = replace(studio.camera, mirrored=True)
    page = visit(serve())
    choose(page, save(studio, Path("table.jpg")))
    says(page, "I cannot read the shape die")
    expect(page.locator("#notes")).to_contain_text("tap the pink die")
    expect(page.locator("#notes")).to_contain_text("The picture is mirrored")
    screenshot(page, "unsure")
    page.locator("#dice .doubt").click()
    page.locator("#choices").get_by_text("tentacle").click()
    says(page, "(number 20)")
    expect(page.locator("#dice .corrected")).to_have_count(1)

    def correct_the_lab():
        page.get_by_label("Card 9: red lab").press("Enter")
        page.locator("#misread").press("Enter")

    correct_the_lab()
    press(page, "red lab")
    expect(page.locator("#picker-title")).to_have_text("Which way do the white arrows point?")
    screenshot(page, "arrows")
    press(page, "This way: clockwise in the picture")
    says(page, "(number 5)")
    correct_the_lab()
    press(page, "Undo my correction")
    says(page, "(number 20)")

    menu(page, "Report a mistake")
    expect(page.locator("#report-contents")).to_contain_text("corrections of cards and dice: 1")
    with page.expect_download() as download:
        page.locator("#report-save").dblclick()
    expect(page.locator("#report-save")).to_be_disabled()
    download.value.save_as(home / "report.zip")
    command = [sys.executable, "-m", "scripts.evaluate", home / "report.zip"]
    graded = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert re.search(r"reported +1 +0 +1 +0 .* 25/25 .* 4/5", graded)


def test_a_double_tap_picks_nothing_and_a_tap_outside_closes(serve, visit):
    page = visit(serve(), PHONE)
    set_up(page, "Keep a photo's answer secret")
    choose(page, WEBCAM)
    page.locator('[data-key="card-7"] .outline').dblclick(delay=40)
    expect(page.locator("#picker")).to_be_visible()
    page.touchscreen.tap(3, 3)
    expect(page.locator("#picker")).to_be_hidden()
    expect(page.locator("#marks .corrected")).to_have_count(0)


def test_practice(serve, visit):
    page = visit(serve(), script="Math.random = () => 0.5")
    menu(page, "Practice")
    page.locator("#level").select_option("full")
    expect(page.locator("#marks .target")).to_have_count(25)
    verdict = page.request.get(f"{page.url}api/practice?level=full&seed=500000000").json()
    nudges, verdict = verdict["nudges"], verdict["verdict"]
    slip = next(one["position"] for one in verdict["why_not"] if one["slips"])
    tap_card(page, slip)
    says(page, nudges[slip - 1])
    page.reload()
    press(page, "Hint")
    expect(page.locator("#notes")).to_have_text(verdict["hints"][0])
    tap_card(page, verdict["answer"]["position"])
    expect(page.locator("#notes")).to_contain_text("Found in")
    page.locator("#drill-next").dblclick(delay=60)
    says(page, "Find the amoeba")
    press(page, "Stop")
    expect(page.locator("#welcome")).to_be_visible()


def test_dice_on_the_screen(serve, visit):
    (studio := box_table()).table.dice = []
    page = visit(serve())
    set_up(page, "Roll the dice on the screen")
    choose(page, save(studio, Path("ring.jpg")))
    says(page, "The ring is ready")
    press(page, "Roll the dice")
    expect(page.locator("#hint")).to_be_visible()
    expect(page.locator("#dice")).not_to_contain_text("not seen")
    page.locator("#hint").press("Space")
    expect(page.locator("#notes")).to_contain_text(re.compile("Look for|It starts as"))
    says(page, "Rolled!")
    page.locator("#hint").blur()
    page.keyboard.press("Space")
    expect(page.locator("#marks .answer")).to_have_count(1)


def test_the_page_learns_the_familys_die_and_can_forget_it(serve, visit):
    def photo(seed):
        return save(table(seed, "die")[0], Path(f"{seed}.jpg"))

    page = visit(serve())
    for seed in (2, 3):
        choose(page, photo(seed))
        expect(page.locator("#dice .corrected")).to_have_count(0)
        expect(page.locator("#banner")).to_have_attribute("data-state", re.compile("unsure|shown"))
        page.locator('[data-key="die-shape"]').click()
        page.locator("#choices").get_by_text("slug").click()
        says(page, "The purple dotted slug")
    choose(page, third := photo(4))
    says(page, "The purple dotted slug")
    expect(page.locator("#dice .corrected")).to_have_count(0)
    assert paniclab("judge", third, "--json").json["status"] == "ok"
    menu(page, "Settings")
    press(page, "Forget it all")
    expect(page.locator("#learnt")).to_be_hidden()
    assert paniclab("judge", third, "--json").json["status"] == "unsure"
