"""Take the README's picture of a clean win again, on a drawn table with drawn hands.

python -m tests.page.readme_picture
"""

from playwright.sync_api import expect, sync_playwright

from scripts.web_app.driving import chromium
from tests.page.pages import LAPTOP
from tests.page.staged import ANSWER, MUTATING_ROLL, staged_table
from tests.support import ROOT


def main():
    with staged_table() as table, sync_playwright() as playwright, chromium(playwright) as browser:
        table.start_camera()
        table.begin("Mina", "Omid", "Sara", seats=(3, 9, 6))
        for number, player in enumerate((2, 1, 3, 2, 1), 1):
            table.tap("Win", round=number, players=[player])
            table.tap("NextRound", round=number)
        page = browser.new_page(**LAPTOP, reduced_motion="reduce")
        page.goto(table.url)
        table.read()
        expect(page.locator("#players li")).to_have_count(3, timeout=60_000)
        table.faces = MUTATING_ROLL.split()
        page.wait_for_timeout(1500)  # The live picture must show the dice by then.
        table.race((3, ANSWER, 0), (9, ANSWER, 0.13))
        expect(page.locator("#call-moment .hand")).to_be_visible(timeout=60_000)
        expect(page.locator("#banner-art canvas")).to_be_visible()
        clip = table.store.view().clips[table.view["roll"]]
        table.frame = clip[max(time for time in clip if time < 1.25)]
        page.wait_for_timeout(1500)
        page.screenshot(path=ROOT / "docs/page.jpg", quality=85)


if __name__ == "__main__":
    main()
