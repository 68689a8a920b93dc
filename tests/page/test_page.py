"""Photos, corrections and the coach, in a real browser against the real server."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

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
    assert page.locator("#marks .badge + text").first.bounding_box()["height"] >= 12
    assert page.locator("#marks .reach").first.bounding_box()["width"] >= 44
    assert page.locator("#marks .outline").last.bounding_box()["width"] >= 30
    page.locator("#stage").tap(position={"x": 6, "y": 6})
    press(page, "A hint")
    expect(page.locator("#notes")).to_have_text("Look for the orange striped tentacle.")
    says(page, "Rolled!")
    press(page, "Show the answer")
    says(page, "(number 7)")
    assert page.locator("#banner-art svg").bounding_box()["width"] >= 50


def test_the_coach_steps_back_and_names_the_slip(serve, visit):
    page = visit(serve(), reduced_motion="reduce")
    choose(page, WEBCAM)
    says(page, "The orange striped tentacle (number 7)")
    press(page, "Why?")
    expect(page.locator("#route li")).to_have_text(["18", "17", "16", "9", "8", "7"])
    press(page, "One step back")
    expect(page.locator("#step")).to_contain_text("This one has dots; ours has stripes.")
    expect(page.locator("#marks .trail")).to_have_count(4)
    tap_card(page, 22)
    expect(page.locator("#picker")).to_contain_text("You get here by going the other way round.")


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
    choose(page, IMAGES / "phone.jpg")
    expect(page.locator("#marks .answer")).to_have_count(1)
    opened = page.evaluate("""[...document.querySelectorAll("#marks .badge + text")].map(badge => {
      const { x, y, width, height } = badge.getBoundingClientRect();
      const at = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true };
      badge.dispatchEvent(new MouseEvent("click", at));
      return [badge.textContent, document.querySelector("#picker-title").textContent];
    })""")
    assert [title for _, title in opened] == [f"Why not number {number}?" for number, _ in opened]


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
        page.locator("#choices .wide").press("Enter")

    correct_the_lab()
    press(page, "red lab")
    expect(page.locator("#picker-title")).to_have_text("Which way do the white arrows point?")
    screenshot(page, "arrows")
    press(page, "This way: clockwise in the picture")
    says(page, "(number 5)")
    correct_the_lab()
    press(page, "Put it back as it was read")
    says(page, "(number 20)")

    menu(page, "This was wrong")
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
    slip, verdict = next(one for one in verdict["misses"] if one["slip"]), verdict["verdict"]
    tap_card(page, slip["position"])
    says(page, slip["reason"])
    page.reload()
    press(page, "A hint")
    expect(page.locator("#notes")).to_have_text(verdict["hints"][0])
    tap_card(page, verdict["answer"]["position"])
    expect(page.locator("#call")).to_contain_text("Found in")
    page.locator("#drill-next").dblclick(delay=60)
    says(page, "Find the amoeba")
    press(page, "Stop practising")
    expect(page.locator("#welcome")).to_be_visible()


def test_dice_on_the_screen(serve, visit):
    (studio := box_table()).table.dice = []
    page = visit(serve())
    set_up(page, "Roll the dice on the screen")
    choose(page, save(studio, Path("ring.jpg")))
    says(page, "The ring is ready")
    press(page, "Roll the dice")
    expect(page.locator("#dice")).not_to_contain_text("not seen")
    page.locator("#hint").press("Space")
    expect(page.locator("#notes")).to_contain_text("Look for")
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
