"""Every state of the page, on every screen and in both languages: it fits, and is accessible."""

from pathlib import Path

from playwright.sync_api import expect

from tests.page.pages import assert_accessible, assert_in_view, choose, menu, press, says, tour
from tests.support import ROOT, WEBCAM, box_table, paniclab, save

NAMES = ("سارا", "Omid", "Maximiliana-Josephine-Wilhelmina-Third", *"DEFGHIJ")


def test_the_states_without_a_camera(serve, visit):
    page = visit(serve(), reduced_motion="reduce")
    tour(page, "welcome", "#banner")
    paniclab("match", "new", *NAMES[:3], "--target", 2)
    paniclab("match", "won", "Omid")
    (studio := box_table()).table.dice.pop(0)
    choose(page, save(studio, Path("no-die.jpg")))
    says(page, "I cannot read")
    tour(page, "unsure", "#banner", "#stage", wide=["#dice"])
    choose(page, WEBCAM)
    says(page, "(number 7)")
    press(page, "Why?")
    tour(page, "verdict", "#banner", "#stage", wide=["#dice", ".points", "#players button"])
    page.locator('[data-key="card-9"]').press("Enter")
    page.locator("#choices .wide").click()
    tour(page, "picker", "#picker .close")
    page.go_back()
    expect(page.locator("#picker")).to_be_hidden()
    press(page, "Menu")
    tour(page, "menu", "#menu .close")
    press(page, "Close")
    for dialog in ("setup", "history", "settings", "report"):

        def reopen(dialog=dialog):
            page.locator("#menu-open").click()
            page.locator("#menu .match-open" if dialog == "setup" else f"#{dialog}-open").click()
            expect(page.locator(f"#{dialog}")).to_be_visible()
            if dialog == "setup":
                page.locator("#names [aria-expanded]").first.press("Enter")

        tour(page, dialog, f"#{dialog} .close", f"#{dialog} .foot button", reopen=reopen)
    press(page, "Omid: Won")
    tour(page, "winner", "#rematch")
    press(page, "Close")
    menu(page, "Practice")
    expect(page.locator("#marks .target")).to_have_count(19)
    tour(page, "practice", "#banner", "#stage")


def test_ten_players_fit_a_laptop(serve, visit):
    paniclab("match", "new", *NAMES)
    page = visit(serve(), {"viewport": {"width": 1366, "height": 768}}, reduced_motion="reduce")
    choose(page, WEBCAM)
    says(page, "(number 7)")
    page.screenshot(path=ROOT / "build/screenshots/ten-players.png")
    assert_in_view(page, "#banner", "#stage", "#dice", ".points")
    assert_accessible(page)
