"""Driving the page as its players do. Screenshots go to build/screenshots."""

import os

import pytest
from playwright.sync_api import Error, expect

from scripts.web_app.driving import chromium
from tests.support import ROOT

PHONE = {
    "viewport": {"width": 390, "height": 750},
    "is_mobile": True,
    "has_touch": True,
    "device_scale_factor": 2,
}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
TV = {"viewport": {"width": 1920, "height": 1080}}
SIZES = ((320, 640), (390, 720), (844, 390), (1366, 768), (1920, 1080))
AXE = ROOT / "scripts/javascript/node_modules/axe-core/axe.min.js"
VOICE = """
speechSynthesis.getVoices = () =>
  ["Bubbles", "Daniel"].map(name => ({ name, voiceURI: name, localService: true, lang: "en-GB" }));
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
window.spoken = [];
speechSynthesis.speak = ({ text, voice }) => voice?.name === "Bubbles" || spoken.push(text);
"""
"""A headless browser has none."""


def needs(is_there, what):
    """CI installs everything, so there a missing tool is a failure."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {what}")


def launch(playwright, camera=None):
    try:
        return chromium(playwright, camera)
    except Error:
        needs(False, "Chromium: install it, or name it in PANICLAB_BROWSER")


def choose(page, path):
    with page.expect_file_chooser() as chooser:
        menu(page, "Choose a photo")
    chooser.value.set_files(path)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).filter(visible=True).last.click()


def menu(page, item):
    page.locator("#menu-open").click()
    press(page, item)


def tap_card(page, position):
    page.locator(f'[data-key="card-{position}"] .outline').click()


def says(page, text, **options):
    expect(page.locator("#banner")).to_contain_text(text, **options)


def has_points(page, *points):
    expect(page.locator("#players .points")).to_have_text(list(map(str, points)))


def set_up(page, label):
    menu(page, "Settings")
    page.get_by_label(label).click()
    press(page, "Close")


def screenshot(page, name):
    page.screenshot(path=ROOT / f"build/screenshots/{name}.png")


def assert_accessible(page):
    needs(AXE.exists(), "axe: run `npm ci` in scripts/javascript")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
    found = page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")["violations"]
    serious = [
        (one["id"], [node["target"] for node in one["nodes"]])
        for one in found
        if one["impact"] in ("serious", "critical")
    ]
    assert not serious, serious


_MISFITS = """selectors => {
  const isOutside = ({ top, left, bottom, right }) =>
    top < -1 || left < -1 || bottom > innerHeight + 1 || right > innerWidth + 1 || bottom <= top;
  const boxes = "html, header, #said, #side, #doing, #score, .players li, dialog[open] .body";
  const all = selector => selector ? [...document.querySelectorAll(selector)] : [];
  return [
    ...all(selectors.join()).filter(one => isOutside(one.getBoundingClientRect())),
    ...all(boxes).filter(one => one.scrollWidth > one.clientWidth + 1),
    ...all("html").filter(one => one.scrollHeight > innerHeight),
  ].map(one => `${innerWidth}: ${one.id || one.className || one.tagName}`);
}"""


def assert_in_view(page, *selectors):
    """Wholly, and with nothing that overflows."""
    assert page.evaluate(_MISFITS, list(selectors)) == []


def tour(page, name, *selectors, wide=(), reopen=None):
    """This state at every size, in both languages. Outside CI it leaves a picture of each."""
    size = page.viewport_size
    for lang, other in (("en", "fa"), ("fa", "en")):
        if reopen:
            reopen()
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            if not os.environ.get("CI"):
                screenshot(page, f"{name}-{width}-{lang}")
            assert_in_view(page, *selectors, *(wide if width > 1000 else ()))
            if (width, lang) in ((320, "fa"), (1366, "en")):
                assert_accessible(page)
        if reopen:
            page.keyboard.press("Escape")
        before = page.locator("#match-message").text_content()
        page.locator("#language").evaluate("button => button.click()")
        expect(page.locator("html")).to_have_attribute("lang", other)
        expect(page.locator("#match-message")).not_to_have_text(before)
    page.set_viewport_size(size)
