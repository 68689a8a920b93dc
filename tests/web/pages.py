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
LAPTOP = {"viewport": {"width": 1366, "height": 650}}
TV = {"viewport": {"width": 1920, "height": 1080}}
SCREENS = {"phone": PHONE, "laptop": LAPTOP, "tv": TV}
AXE = ROOT / "scripts/javascript/node_modules/axe-core/axe.min.js"
VOICE = """
speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
window.spoken = [];
speechSynthesis.speak = ({ text }) => spoken.push(text);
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
        page.locator("#choose").click()
    chooser.value.set_files(path)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tap_card(page, position):
    page.locator(f'[data-key="card-{position}"] .outline').click()


def says(page, text, **options):
    expect(page.locator("#banner")).to_contain_text(text, **options)


def has_points(page, *points):
    expect(page.locator(".points")).to_have_text(list(map(str, points)))


def set_up(page, label):
    press(page, "Settings")
    page.get_by_label(label).click()
    press(page, "Close")


def screenshot(page, name):
    page.screenshot(path=ROOT / f"build/screenshots/{name}.png")


def assert_accessible(page):
    needs(AXE.exists(), "axe: run `npm ci` in scripts/javascript")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
    found = page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")["violations"]
    assert [
        (one["id"], [node["target"] for node in one["nodes"]])
        for one in found
        if one["impact"] in ("serious", "critical")
    ] == []


def assert_in_view(page, *selectors):
    """Wholly, and with nothing to scroll sideways."""
    for selector in selectors:
        for element in page.locator(selector).all():
            expect(element).to_be_in_viewport(ratio=0.99, timeout=3000)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert page.evaluate(
        "[...document.querySelectorAll('dialog[open] .body, #telling')]"
        ".every(box => box.scrollWidth <= box.clientWidth)"
    )
