"""Every state of the page, on every screen and in both languages: the next thing to do is in view.

With PANICLAB_SCREENSHOTS set, each leaves its pictures in build/screenshots.
"""

import os

import pytest
from playwright.sync_api import expect

from tests.page.pages import SIZES, TWO_CAMERAS, assert_accessible, misfits, screenshot
from tests.page.staged import ANSWER, MUTATING_ROLL, WRONG

NAMES = (
    *("Maximiliana-Josephine-Wilhelmina-Third", "محمدحسین عبدالرحیم‌زادهٔ اصفهانی", "Mina", "Omid"),
    *("سارا", "Bartholomew", "Gus", "Hana", "Ida", "Jo"),
)
SEATS = (3, 9, 12, 6, 1.2, 2.1, 4.5, 7.5, 8.2, 10.5)
SETTLED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
MOMENTS_LOADED = "() => !document.querySelector('#questions .moment:empty')"
PROOF = ("#banner-art canvas", "#stage", "#dice canvas", "#dice .art", "#changes")
FIRST_PLAYER = "#players li:first-child button"
SMALLEST_STAGE_PX = 150


class Screens:
    """One page in each language, on the same table."""

    def __init__(self, url, visit, **options):
        self.pages = {
            lang: visit(f"{url}?lang={lang}", reduced_motion="reduce", **options)
            for lang in ("en", "fa")
        }
        self.faults = []

    def click(self, *selectors):
        for page in self.pages.values():
            for selector in selectors:
                page.locator(selector).first.dispatch_event("click")

    def press_card(self, name):
        position = self.pages["en"].get_by_label(name).first.get_attribute("data-key")
        for page in self.pages.values():
            page.locator(f'[data-key="{position}"]').press("Enter")

    def check(self, name, *selectors, wide=()):
        """The `wide` ones need be in view only on a laptop and a television."""
        for lang, page in self.pages.items():
            for selector in selectors:
                expect(page.locator(selector).first).to_be_attached()
            for width, height in SIZES:
                page.set_viewport_size({"width": width, "height": height})
                page.evaluate(SETTLED)
                page.wait_for_function(MOMENTS_LOADED)
                if os.environ.get("PANICLAB_SCREENSHOTS"):
                    screenshot(page, f"{name}-{width}-{lang}")
                found = misfits(page, *selectors, *(wide if width > 1000 else ()))
                stage = page.locator("#stage").bounding_box()
                if "#stage" in selectors and stage["height"] < SMALLEST_STAGE_PX:
                    found.append(f"a picture of {stage['height']:.0f} px")
                self.faults += [f"{name}, {width}, {lang}: {one}" for one in found]
        assert_accessible(self.pages["en"])

    def check_dialog(self, name, openers, *selectors):
        self.click(*openers)
        self.check(name, f"#{name}[open] .close", *selectors)
        self.click(f"#{name} .close")


@pytest.fixture
def screens(table, visit):
    yield (screens := Screens(table.url, visit))
    assert not screens.faults, "\n".join(screens.faults)


def test_a_dispute(table, screens):
    screens.check("welcome", "#banner", "#ways button", "#welcome .how-open", "#match-open")
    table.photo("? purple striped yellow-white")
    screens.check("unsure", "#banner", "#stage", "#dice .doubt", "#notes li", "#next-photo")
    screens.check_dialog("picker", ["#dice .doubt"], "#choices button")
    table.photo(MUTATING_ROLL)
    screens.check("verdict", *PROOF, "#tap-prompt", "#why", "#next-photo")
    screens.press_card("purple striped tentacle")
    screens.check("fork", *PROOF, "#astray .fork", "#slips", "#misread", "#fork-close")
    screens.click("#fork-close", "#why", "#step-on")
    screens.check("why", "#stage", "#route-panel", "#why")
    screens.check_dialog("report", ["#report-open"], "#report-save")


def test_the_menus(table, screens):
    table.begin(*NAMES[:3], handicaps=[{"target": 3, "no_fines": True}, {"delay": 0.4}])
    table.tap("Win", round=1, players=[1])
    screens.check_dialog("menu", ["#menu-open"], "#menu .match-open")
    screens.check_dialog("how", [".how-open"], "#how-panels li:first-child")
    screens.check_dialog("setup", ["#menu .match-open"], "#begin")
    screens.click("#menu .match-open")
    screens.check_dialog("confirm", ["#begin"], "#confirm-yes")
    screens.click("#setup .close")
    screens.check_dialog("history", ["#history-open"], "#standings")
    screens.check_dialog("settings", ["#settings-open"], "#auto_score")
    screens.click("#practice-open")
    screens.check("practice", "#banner", "#stage", "#marks .art", "#show", "#hint", "#drill-stop")


def test_ten_players_who_keep_the_score(table, screens):
    table.begin(*NAMES, target=2)
    screens.check("by-hand", FIRST_PLAYER, "#ways button", wide=["#players button"])
    table.tap("Win", round=1, players=[1])
    table.photo(MUTATING_ROLL)
    screens.check("scoring", *PROOF, "#stakes", FIRST_PLAYER, wide=["#players button", "#why"])
    screens.check_dialog("sheet", ["#sheet-open"], "#sheet li:first-child > .heading")
    table.post("settings", screen_dice=True)
    table.photo(MUTATING_ROLL)
    table.tap("Throw", after=table.view["last_roll"])
    screens.check("screen-dice", "#stage", "#dice button", "#show:not([hidden])")
    table.tap("Win", **table.aim, players=[1])
    screens.check("winner", "#winner[open] #rematch", "#winner-title")
    screens.click("#winner .close")
    screens.check("won", "#stakes", "#again", "#awards-open")


def test_ten_players_who_may_share_a_point(table, screens):
    table.begin(*NAMES, rules="guide")
    screens.check("shared", FIRST_PLAYER, wide=["#tie:not([hidden])"])
    screens.check_dialog("together", ["#tie"], "#together-players label:first-child", "#credit")


def test_the_web_apps_own_dialogs(app, visit, camera):
    script = f"{TWO_CAMERAS} window.isHeld = () => false; navigator.standalone = false;"
    screens = Screens(app, visit, camera=camera, script=script)
    screens.check_dialog("phone", ["#phone-open"], "#phone-code")
    screens.check_dialog("keep", ["#keep-open"], "#keep .save-all")
    screens.check_dialog("camera-choice", [".choose-camera"], "#cameras button:first-child")
    assert not screens.faults, "\n".join(screens.faults)


def test_the_lobby(table, screens):
    table.is_bare = True
    table.start_camera()
    screens.check("looking", "#banner", "#stage", "#lobby-steps", "#mounts-small figure")
    screens.check_dialog("aim", ["#lobby-aim"], "#mounts figure:first-child")
    table.is_bare = False
    table.read()
    screens.check("aimed", "#stage", "#checks li:nth-child(2)", "#match-open")
    table.begin(*NAMES, awaits_go=True)
    screens.check("seats", "#stage", "#take-seats:not([hidden])", "#go")
    table.tap("AwaitHands", players=[1, 2])
    screens.check("hand", "#banner", "#stage", "#cancel-seats:not([hidden])")
    table.tap("AwaitHands")
    for player, hour in enumerate(SEATS, 1):
        table.tap("Seat", player=player, hour=hour)
    screens.check("go", "#stage", "#touch-note:not([hidden])", "#go")


def test_a_live_match(table, screens):
    table.start_camera()
    table.begin(*NAMES, seats=SEATS[:3], target=3)
    table.roll(MUTATING_ROLL)
    screens.check("rolled", '#banner[data-state="rolled"]', "#stage", "#show", "#players .points")
    table.race((3, ANSWER, 0), (9, ANSWER, 0.13))
    screens.check("call", "#call-moment .hand", "#call", "#stage", "#chips li", "#sheet-open")
    screens.check_dialog("replay", ["#call-moment button"], "#replay-picture")
    table.race((9, WRONG, 0), (12, 20, 0.1), (3, ANSWER, 0.2))
    answers = "#questions button"
    screens.check(
        "penalty", "#questions .wrong", "#stakes", "#stage", answers, wide=["#players .points"]
    )
    table.race((6, ANSWER, 0))
    screens.check("whose-hand", "#questions .crowd .hand", "#stage", answers)
    table.race((3, ANSWER, 0), (9, ANSWER, 0.01))
    screens.check("close", "#questions :not(.crowd) .person", "#stage", answers, ".waiting")
    screens.check_dialog("question", [".waiting"], "#earlier-questions button")
    table.see(is_away=True)
    screens.check("camera-gone", "#curtain:not([hidden])", "#stage")
