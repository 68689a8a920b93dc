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
SLOW = {"timeout": 90_000}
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
TWO_CAMERAS = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.enumerateDevices = async () =>
  ["Held", "Free"].map(name => ({ kind: "videoinput", deviceId: name, label: name }));
navigator.mediaDevices.getUserMedia = async ({ video }) => {
  await window.answered;
  if (video.deviceId?.exact !== "Free" && (await isHeld()))
    throw new DOMException("Device in use", "NotReadableError");
  const stream = await open({ video: true });
  stream.getTracks()[0].getSettings = () => ({ deviceId: video.deviceId?.exact ?? "Held" });
  return stream;
};
"""
"""Windows gives a camera to one program at a time."""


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


def use_camera(page):
    page.locator("#welcome .camera-on").click()


def tap_card(page, position):
    page.locator(f'[data-key="card-{position}"] .outline').click()


def says(page, text, **options):
    expect(page.locator("#banner")).to_contain_text(text, **options)


def has_points(page, *points):
    expect(page.locator("#players .points")).to_have_text(list(map(str, points)))


def begin(page):
    menu(page, "New match")
    for number, name in enumerate(("Sara", "Omid"), 1):
        page.get_by_label(f"Player {number}", exact=True).fill(name, **SLOW)
    press(page, "Start the match")
    has_points(page, 0, 0)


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
  const all = selector => [...document.querySelectorAll(selector)];
  const isCut = element => {
    const { top, left, bottom, right } = element.getBoundingClientRect();
    const frames = [{ top: 0, left: 0, bottom: innerHeight, right: innerWidth }];
    for (let outer = element.parentElement; outer; outer = outer.parentElement)
      if (getComputedStyle(outer).overflowY !== "visible" && outer !== document.body)
        frames.push(outer.getBoundingClientRect());
    return bottom <= top || frames.some(frame => top < frame.top - 1 || left < frame.left - 1
      || bottom > frame.bottom + 1 || right > frame.right + 1);
  };
  const boxes = "header, main, #said, #proof, #doing, #score, .players li, dialog[open] .body";
  return [
    ...selectors.filter(selector => !all(selector).length || all(selector).some(isCut)),
    ...all(boxes).filter(one => one.scrollWidth > one.clientWidth + 1)
      .map(one => `too wide: ${one.id || one.className || one.tagName}`),
    ...all("main").filter(one => one.scrollHeight > one.clientHeight + 1).map(() => "too high"),
  ];
}"""


def misfits(page, *selectors):
    """What is missing or not wholly in view without scrolling, and whatever overflows."""
    return page.evaluate(_MISFITS, list(selectors))


def assert_in_view(page, *selectors):
    assert misfits(page, *selectors) == []
