"""Matches and the record on the page, with two devices on one table."""

import shutil
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from scripts.page_types import FILE, page_types
from tests.page.pages import (
    PHONE,
    TV,
    assert_accessible,
    choose,
    has_points,
    menu,
    press,
    says,
    screenshot,
    set_up,
)
from tests.support import IMAGES, ROOT, WEBCAM, paniclab

MARKUP = "<img src=x onerror=alert(1)>"
TAP = "name => document.querySelector(`[aria-label='${name}']`).click()"


def test_a_fair_match_with_markup_for_a_name(serve, visit):
    page, other = visit(url := serve()), visit(url, PHONE)
    menu(page, "New match")
    press(page, "Add a player")
    page.get_by_label("Player 1", exact=True).fill(MARKUP)
    page.get_by_label("Player 3", exact=True).fill("سارا")
    press(page, "Start the match")
    expect(page.locator("#setup #toast")).to_contain_text("Player 2 needs a name")
    page.get_by_label("Player 2", exact=True).fill("Omid")
    page.get_by_role("button", name="Make it fair").first.click()
    page.get_by_label("Points to win").first.fill("1")
    expect(page.locator("#junior")).to_be_visible()
    press(page, "Start the match")
    has_points(page, 0, 0, 0)
    expect(page.locator("#setup")).to_be_hidden()
    page.keyboard.press("3")
    has_points(other, 0, 0, 1)
    page.reload()
    press(page, "Next round")
    page.get_by_label(f"{MARKUP}: Won").click(delay=500)
    for screen in (page, other):
        expect(screen.locator("#winner-title")).to_have_text(f"{MARKUP} wins the match!")
    expect(page.locator("#winner")).to_be_visible()
    expect(other.locator("#winner")).to_be_visible()
    expect(page.locator("img[src=x]")).to_have_count(0)
    screenshot(page, "winner")
    press(other, "Close")
    press(other, "Undo")
    expect(page.locator("#winner")).to_be_hidden()
    press(page, "Redo")
    has_points(other, 1, 0, 1)
    page.locator("#winner .close").click()
    menu(page, "Scores and history")
    expect(page.locator("#stored small").first).to_have_text("needs 1")


def test_second_taps_and_second_devices(serve, visit):
    paniclab("match", "new", "Sara", "Omid")
    tv, phone = visit(url := serve(), TV), visit(url, PHONE)
    choose(phone, WEBCAM)
    says(tv, "(number 7)")
    for page in (phone, tv):
        page.evaluate(TAP, "Sara: Won")
    expect(tv.locator("#call")).to_have_text("A point for Sara!")
    has_points(tv, 1, 0)
    press(tv, "Next round")
    says(phone, "Show me the table")
    tv.locator("#nobody").dblclick()
    press(tv, "Next round")
    expect(phone.locator("#scored-round")).to_have_text("Who won round 3?")
    tv.get_by_label("Omid: Won").evaluate("button => [button.click(), button.click()]")
    has_points(tv, 1, 1)
    tv.locator("#undo").dblclick()
    has_points(tv, 1, 0)
    assert paniclab("match", "show", "--json").json["round"] == 3


def test_a_round_lasts_until_next_round_and_any_row_can_be_changed(serve, visit):
    paniclab("match", "new", "Sara", "Omid")
    paniclab("match", "won", "Omid")
    page, other = visit(url := serve()), visit(url, PHONE)
    press(page, "Sara: Won")
    has_points(other, 1, 1)
    for screen in (other, page):
        press(screen, "Omid: Wrong")
        has_points(page, 1, 0)
    expect(page.locator("#chips")).to_contain_text("Omid\u2069, give a chip back.")
    press(page, "Next round")
    choose(page, WEBCAM)
    says(page, "(number 7)")
    choose(page, IMAGES / "phone.jpg")
    expect(page.locator("#scored-round")).to_have_text("Who won round 4?")
    screenshot(page, "scoring")
    page.locator("#last-rounds .marked").click()
    sheet = page.locator("#sheet")
    expect(sheet.locator("mark")).to_have_text("Not scored")
    expect(sheet.locator("img")).to_have_js_property("complete", True)
    screenshot(page, "sheet")
    assert_accessible(page)
    sheet.get_by_label("Omid: Won").click(delay=500)
    has_points(other, 1, 1)
    press(other, "Score sheet")
    other.locator('[data-key="row-2"]').click(delay=500)
    screenshot(other, "sheet-phone")
    other.get_by_role("button", name="Lift the penalty for").click(delay=500)
    has_points(page, 1, 2)
    press(page, "Close")
    press(page, "Undo")
    expect(page.locator("#toast")).to_have_text(
        "Taken back: lifting the penalty for Omid in round 2."
    )


def test_space_after_a_click_on_won_only_shows_the_answer(serve, visit):
    paniclab("match", "new", "Sara", "Omid")
    page, other = visit(url := serve()), visit(url)
    set_up(page, "Keep a photo's answer secret")
    press(page, "Sara: Won")
    has_points(other, 1, 0)
    choose(other, WEBCAM)
    says(page, "Rolled!")
    page.keyboard.press("Space")
    says(page, "(number 7)")
    has_points(page, 1, 0)


@pytest.mark.parametrize("setting", ["hints_first", "screen_dice"])
def test_the_timer_shows_a_secret_photo_and_the_screens_dice(serve, visit, setting):
    httpx.post(f"{(url := serve())}api/settings", json={setting: True, "timer": 1}, trust_env=False)
    choose(page := visit(url), WEBCAM)
    if setting == "screen_dice":
        press(page, "Roll the dice")
    says(page, "Rolled!")
    expect(page.locator("#banner")).to_have_attribute("data-state", "shown")


def test_won_while_a_photo_is_read_is_for_that_photo(serve, visit):
    paniclab("match", "new", "Sara", "Omid")
    page, held = visit(serve()), []
    choose(page, WEBCAM)
    says(page, "(number 7)")
    press(page, "Sara: Won")
    has_points(page, 1, 0)
    page.route("**/api/photos?*", lambda route: held.append(route))
    with page.expect_request("**/api/photos?*"):
        choose(page, IMAGES / "phone.jpg")
    press(page, "Omid: Won")
    has_points(page, 1, 1)
    held[0].continue_()
    expect(page.locator("#call")).to_have_text("A point for Omid!")
    has_points(page, 1, 1)


def test_a_start_that_fails_says_why(serve, visit):
    paniclab("match", "new", "Sara", "Omid")
    paniclab("match", "leave")
    page = visit(serve())
    expect(page.locator("#again")).to_contain_text("Sara")
    menu(page, "New match")
    press(page, "Remove player 2")
    press(page, "+ Omid")
    expect(page.get_by_label("Player 2", exact=True)).to_have_value("Omid")
    page.locator("#target").fill("0")
    press(page, "Start the match")
    expect(page.locator("#setup #toast")).to_contain_text("from 1 to 99")


def test_a_dialog_that_outlives_its_match(serve, visit):
    paniclab("match", "new", "Sara", "Omid", "--rules", "guide")
    page, other = visit(url := serve()), visit(url)
    press(page, "At the same moment")
    page.locator("#together").get_by_label("Sara").check()
    menu(other, "New match")
    other.get_by_label("Player 1", exact=True).fill("Mina")
    press(other, "Start the match")
    press(other, "Keep playing")
    assert len(paniclab("match", "list", "--json").lines) == 1
    press(other, "Start the match")
    press(other, "Leave it")
    expect(page.locator("#players")).to_contain_text("Mina")
    press(page, "Give each a point")
    expect(page.locator("#toast")).to_contain_text("no longer being played")
    has_points(page, 0, 0)


def test_the_record_holds_matches_of_every_format(serve, visit, home):
    shutil.copytree(ROOT / "tests/fixtures/stored/format-2", home)
    old = ROOT / "tests/fixtures/stored/format-1/matches/2026-12-25.json"
    page = visit(serve())
    menu(page, "Scores and history")
    page.locator("#history-more summary").click()
    with page.expect_file_chooser() as chooser:
        press(page, "Load matches")
    chooser.value.set_files(old)
    expect(page.locator("#stored li")).to_have_count(2)
    forms = page.locator("#forms figure")
    expect(forms.filter(has_text="Mina")).to_have_count(0)
    expect(forms.filter(has_text="علی‌رضا").locator("circle")).to_have_count(2)
    expect(forms.filter(has_text="Lena")).to_contain_text("Usual mistake: Started at the wrong lab")
    screenshot(page, "record")
    page.get_by_label("Find a name").fill("عليرضا")
    expect(page.locator("#stored li")).to_contain_text(["Lena"])
    with page.expect_download() as download:
        press(page, "Save as a spreadsheet")
    paniclab("match", "export", "--out", "all.csv")
    assert download.value.path().read_bytes() == Path("all.csv").read_bytes()
    page.get_by_label("Find a name").fill("mina")
    press(page, "Remove")
    expect(page.locator("#stored li")).to_have_count(0)
    page.get_by_label("Show the removed matches").check()
    press(page, "Bring back")
    press(page, "Resume")
    press(page, "Leave it")
    has_points(page, 1, 2, 0)


def test_the_screen_is_kept_awake(serve, visit):
    script = "navigator.wakeLock.request = async kind => (window.lock = { kind, released: false })"
    assert visit(serve(), script=script).evaluate("lock.kind") == "screen"


def test_the_export_names_what_it_left_out(serve, visit, home):
    paniclab("match", "new", "Sara", "Omid")
    (home / "matches/2020-01-01.json").write_text("eggs")
    page = visit(serve())
    menu(page, "Scores and history")
    page.locator("#history-more summary").click()
    with page.expect_download():
        press(page, "Save as a spreadsheet")
    expect(page.locator("#toast")).to_contain_text("cannot be opened: 2020-01-01")


def test_the_pages_types_are_those_of_the_views():
    assert FILE.read_text(encoding="utf-8") == page_types()
