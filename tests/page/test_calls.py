"""The lobby, the calls and their evidence, on a scripted table in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.pages import PHONE, VOICE, has_points, press, says
from tests.page.staged import ANSWER, MUTATING_ROLL, WRONG

SLOWLY = {"delay": 500}
"""A quicker tap on whatever has opened under the same finger is taken for half of a double tap."""
WORDS_ON_SCREEN = """() => {
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const words = [];
  while (texts.nextNode()) {
    const { parentElement: element, data } = texts.currentNode;
    if (element.checkVisibility() && !element.closest(".unseen, #players, #seats, .moment"))
      words.push(...(data.match(/\\p{L}+/gu) ?? []));
  }
  return words;
}"""


def chips(page):
    return page.locator("#chips li")


def told(name, sentence):
    return f"\u2068{name}\u2069, {sentence}"


def test_from_the_lobby_through_a_penalty_and_a_changed_row_to_a_rematch(table, visit):
    page = visit(table.url, PHONE, reduced_motion="reduce")
    table.start_camera()
    says(page, "Who is playing?")
    press(page, "New match")
    for number, name in enumerate(("Mina", "Omid"), 1):
        page.get_by_label(f"Player {number}", exact=True).fill(name)
    page.locator("#target").fill("۲")
    page.locator("#begin").click(**SLOWLY)
    page.locator("#take-seats").click(**SLOWLY)
    says(page, told("Mina", "put a hand"))
    page.locator("#cancel-seats").click(**SLOWLY)
    says(page, "who sits where")
    page.locator("#take-seats").click(**SLOWLY)
    for name, hour in (("Mina", 3), ("Omid", 9)):
        says(page, told(name, "put a hand"))
        table.land(hour, 7)
    expect(page.locator("#touch-note")).to_be_visible()
    expect(page.locator("#lobby-no-voice")).to_be_visible()
    page.locator("#go").click(**SLOWLY)
    expect(page.locator("#lobby")).to_be_hidden()

    table.race((9, ANSWER, 0))
    expect(page.locator("#stakes")).to_have_text("Match point for Omid!")
    table.race((9, WRONG, 0), (3, ANSWER, 0.2))
    penalty = page.get_by_label("Did Omid touch a wrong card?")
    expect(penalty.locator(".moment .player-2")).to_have_text("Omid")
    expect(penalty.locator(".moment .wrong")).to_have_count(1)
    has_points(page, 1, 1)
    penalty.get_by_role("button", name="Penalty").click()
    has_points(page, 1, 0)
    expect(chips(page)).to_have_text([told("Omid", "give a chip back.")])

    page.locator("#last-rounds button").last.click(**SLOWLY)
    page.locator("#sheet").get_by_label("Mina: Won").click(**SLOWLY)
    expect(page.locator("#winner-title")).to_have_text("Mina wins the match!")
    page.locator("#winner .close").click(**SLOWLY)
    page.locator("#sheet .close").click(**SLOWLY)
    page.locator("#awards-open").click(**SLOWLY)
    page.locator("#rematch").click(**SLOWLY)
    has_points(page, 0, 0)
    table.race((3, ANSWER, 0), (9, ANSWER, 0.13))
    has_points(page, 1, 0)


def test_a_family_that_has_played_needs_two_taps_and_a_round_needs_none(table, visit):
    table.begin("Mina", "Omid", seats=(3, 9))
    table.post("match/resume", id=None)
    table.start_camera()
    page = visit(table.url, script=VOICE)
    page.locator("#again").click()
    page.locator("#go").click(**SLOWLY)
    says(page, "Roll the dice!")
    table.race((3, ANSWER, 0), (9, ANSWER, 0.13))
    expect(page.locator("#call")).to_have_text(told("Mina", "by 0.13 s"))
    replay = page.locator("#slow-motion")
    expect(replay.locator("text")).to_have_text(["Mina"])
    expect(replay.locator("text")).to_have_text(["Mina", "Omid"])
    expect(replay).to_be_hidden()
    expect(chips(page)).to_have_text([told("Mina", "take a chip.")])
    assert len(page.evaluate(WORDS_ON_SCREEN)) <= 12

    page.keyboard.press("2")
    expect(page.locator("#call")).to_have_text("A point for Omid!")
    overruled = [told("Omid", "take a chip."), told("Mina", "give a chip back.")]
    expect(chips(page)).to_have_text(overruled)
    table.roll(MUTATING_ROLL)
    expect(chips(page)).to_have_count(0)


def test_an_earlier_question_waits_and_a_stranger_can_be_let_back_in(table, visit):
    table.start_camera()
    table.begin("Mina", "Omid", seats=(3, 9))
    page = visit(table.url, reduced_motion="reduce")
    table.race((3, ANSWER, 0), (9, ANSWER, 0.01))
    expect(page.locator("#questions")).to_contain_text("Round 1 is too close")
    table.race((6, ANSWER, 0))
    expect(page.locator("#questions h2")).to_have_text(re.compile("Round 2: whose hand"))
    press(page, "Not a player")
    page.locator(".seat.stranger").click()
    expect(page.locator(".seat.stranger")).to_have_count(0)
    assert table.view["strangers"] == []
    press(page, "Decide round 1")
    page.locator("#question").get_by_role("button", name="Omid").click(**SLOWLY)
    has_points(page, 0, 1)
    expect(page.locator("#question")).to_be_hidden()


@pytest.mark.parametrize(("answer", "rounds"), [("The same roll", 1), ("A new roll", 2)])
def test_a_photo_that_may_be_the_same_roll_is_asked_about(table, visit, answer, rounds):
    table.begin("Mina", "Omid")
    table.photo(MUTATING_ROLL)
    table.photo("slug purple striped yellow-white")
    press(page := visit(table.url), answer)
    expect(page.locator("#questions")).to_be_empty()
    assert len(table.get("sheet")["rounds"]) == rounds


def test_a_lost_camera_does_not_look_live(table, visit):
    table.start_camera()
    table.race((3, ANSWER, 0))
    page = visit(table.url)
    table.see(is_away=True)
    expect(page.locator("#curtain")).to_contain_text("The camera is gone")
    expect(page.locator("#picture")).to_have_css("filter", re.compile("grayscale"))
    table.read()
    expect(page.locator("#curtain")).to_be_hidden()
