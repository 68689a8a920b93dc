"""A real browser against the real server. The screenshots go to build/screenshots."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scripts.scenes import laying
from scripts.scenes.film import RULEBOOK_ROLLS
from tests.support import IMAGES, ROOT, WEBCAM, box_table, kit_table, paniclab, save

MARKUP = "<img src=x onerror=alert(1)>"
HAND_OVER = """async kind => {
  const files = new DataTransfer();
  files.items.add(new File([await (await fetch("/api/demo")).blob()], "table.jpg"));
  dispatchEvent(kind === "drop" ? new DragEvent(kind, { dataTransfer: files })
                                : new ClipboardEvent(kind, { clipboardData: files }));
}"""


def choose(page, path):
    with page.expect_file_chooser() as chooser:
        page.locator("#choose").click()
    chooser.value.set_files(path)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_photo_to_a_verdict(serve, visit, screenshot):
    page = visit(serve())
    screenshot(page, "welcome")
    choose(page, WEBCAM)
    expect(page.locator("#banner")).to_contain_text("The orange striped tentacle (number 7)")
    expect(page.locator("#route li b")).to_have_text(["18", "17", "16", "9", "8", "7"])
    expect(page.locator("#marks .trail")).to_have_count(5)
    screenshot(page, "verdict")
    Path("notes.jpg").write_text("eggs")
    choose(page, "notes.jpg")
    expect(page.locator("#banner")).to_contain_text("not a picture")


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_dropped_or_pasted_photo_and_the_changing_amoeba(serve, visit, kind):
    page = visit(serve())
    page.evaluate(HAND_OVER, kind)
    expect(page.locator("#banner")).to_contain_text("(number 4)")
    expect(page.locator(".runner")).to_have_attribute("data-amoeba", "tentacle-orange-dotted")


def test_corrections_by_tap_and_keyboard_and_a_report(serve, visit, screenshot, home):
    studio = box_table(RULEBOOK_ROLLS[1])
    studio.table.dice.pop(0)
    page = visit(serve())
    choose(page, save(studio, Path("table.jpg")))
    expect(page.locator("#banner")).to_contain_text("I cannot read the shape die")
    screenshot(page, "unsure")
    page.locator("#dice .doubt").click()
    page.locator("#choices").get_by_text("tentacle").click()
    expect(page.locator("#banner")).to_contain_text("(number 7)")
    page.get_by_label("Card 18: red lab").press("Enter")
    screenshot(page, "correction")
    page.get_by_role("button", name="red lab, turned round").press("Enter")
    expect(page.locator("#banner")).to_contain_text("(number 22)")

    press(page, "This was wrong")
    expect(page.locator("#toast")).to_contain_text("Saved")
    command = [sys.executable, "-m", "scripts.evaluate", home / "reports"]
    table = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert re.search(r"reported +1 +0 +1 +0 .* 25/25 .* 4/5", table)


def test_a_whole_match_with_markup_for_a_name(serve, visit, screenshot):
    page = visit(serve())
    press(page, "New match")
    page.get_by_label("Player 1").fill(MARKUP)
    page.get_by_label("Player 2").fill("سارا")
    page.get_by_label("Points to win").fill("2")
    screenshot(page, "new-match")
    press(page, "Start the match")
    choose(page, WEBCAM)
    taps = [
        ("سارا: Won", "0", "1"),
        ("سارا: Wrong", "0", "0"),
        ("Undo", "0", "1"),
        (f"{MARKUP}: Won", "1", "1"),
    ]
    for button, *points in taps:
        press(page, button)
        expect(page.locator(".points")).to_have_text(points)
    screenshot(page, "match")
    page.reload()
    press(page, f"{MARKUP}: Won")
    expect(page.locator("#winner-title")).to_have_text(f"{MARKUP} wins the match!")
    expect(page.locator("img[src=x]")).to_have_count(0)
    screenshot(page, "winner")


def test_persian_reads_right_to_left(serve, visit, screenshot):
    paniclab("match", "new", "سارا", "Omid")
    page = visit(serve())
    choose(page, WEBCAM)
    expect(page.locator("#banner")).to_contain_text("(number 7)")
    press(page, "فارسی")
    expect(page.locator("#banner")).to_contain_text("شمارهٔ ۷")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    screenshot(page, "persian")
    page.reload()
    expect(page.locator("#take")).to_have_text("عکس بگیر")


def test_a_phone_with_the_token(serve, visit, screenshot):
    paniclab("match", "new", "Sara", "Omid", "--rules", "guide")
    phone = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
    page = visit(serve("serve", "--lan"), device_scale_factor=2, **phone)
    with page.expect_file_chooser() as chooser:
        page.locator("#take").tap()
    chooser.value.set_files(IMAGES / "kit.jpg")
    expect(page.locator("#notes")).to_contain_text("On the right card: Sara")
    expect(page.locator(".points")).to_have_text(["1", "0"])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    screenshot(page, "phone")


def rolled(serve, visit):
    studio = box_table()
    studio.throw(RULEBOOK_ROLLS[2])
    studio.hold(1.5)
    page = visit(serve("watch", "--source", studio.write(Path("game.mp4"))))
    expect(page.locator("#banner")).to_have_attribute("data-state", "rolled")
    return page


def test_a_live_round_is_secret_until_space_and_can_be_replayed(serve, visit, screenshot):
    page = rolled(serve, visit)
    state = page.evaluate("async () => (await fetch('/api/live')).text()")
    assert '"answer"' not in state
    assert '"path"' not in state
    screenshot(page, "live-rolled")
    page.keyboard.press("Space")
    expect(page.locator("#banner")).to_contain_text("The orange dotted tentacle (number 4)")
    expect(page.locator("#marks .trail")).to_have_count(11)
    screenshot(page, "live-shown")
    press(page, "Replay")
    expect(page.locator("#replay-picture")).to_have_js_property("naturalWidth", 1280)
    last = page.locator("#frame").input_value()
    press(page, "One frame back")
    expect(page.locator("#frame")).to_have_value(str(int(last) - 1))
    screenshot(page, "replay")


def test_the_timer_shows_the_answer_and_a_tap_corrects_it(serve, visit):
    page = rolled(serve, visit)
    page.locator("#timer").select_option("3")
    expect(page.locator("#banner")).to_contain_text("(number 4)")
    page.locator('[data-key="die-lab"]').click()
    press(page, "blue white")
    expect(page.locator("#banner")).to_contain_text("(number 3)")


def test_naming_the_winner_shows_the_answer_and_the_verdict_is_spoken(serve, visit):
    paniclab("match", "new", "Sara", "Omid")
    page = rolled(serve, visit)
    # A headless browser has no voices.
    page.evaluate("""() => {
      speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
      window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
      speechSynthesis.speak = ({ text }) => (document.title = text);
    }""")
    page.get_by_label("Speak the verdict").check()
    press(page, "Omid: Won")
    expect(page).to_have_title(re.compile(r"\(number 4\)"))
    expect(page.locator(".points")).to_have_text(["0", "1"])


def test_the_kits_tokens_score_by_themselves(serve, visit, screenshot):
    paniclab("match", "new", "Sara", "Omid", "Mina", "--rules", "guide")
    studio = kit_table()
    studio.hold(1)
    laying.put_token(studio.rng, studio.table, 1, 9)
    studio.hold(1)
    laying.put_token(studio.rng, studio.table, 3, 5)
    studio.hold(1)
    page = visit(serve("watch", "--source", studio.write(Path("game.mp4"))))
    expect(page.locator(".points")).to_have_text(["0", "0", "1"])
    expect(page.locator("#banner")).to_contain_text("The blue circle")
    expect(page.locator("#match-message")).to_contain_text("7 cards, starting at the blue circle")
    expect(page.locator("#marks .cross")).to_have_count(5)
    screenshot(page, "live-kit")
