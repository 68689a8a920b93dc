import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.web_app.driving import static_host, write_webcam
from tests.page.films import film
from tests.page.pages import LAPTOP, launch, needs
from tests.page.staged import staged_table
from tests.support import ROOT

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(playwright):
    with launch(playwright) as browser:
        yield browser


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The web app's folder, two levels below its host's."""
    needs(shutil.which("npm"), "npm, which the build needs")
    folder = tmp_path_factory.mktemp("host") / "games/panic lab"
    subprocess.run([sys.executable, "-m", "scripts.web_app", folder], cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="session")
def app(built):
    """The web app's address."""
    with static_host(built.parent.parent) as address:
        yield f"{address}/games/panic%20lab/"


@pytest.fixture
def visit(browser, playwright):
    """Open a page. A script error, an alert or a request to another host fails the test.

    With a `camera`, a Y4M or MJPEG file, it opens in a browser whose webcam plays that.
    """
    faults = []
    with ExitStack() as stack:

        def open_page(
            url, screen=LAPTOP, *, camera=None, script="", before=lambda _: None, **options
        ):
            own = stack.enter_context(launch(playwright, camera)) if camera else browser
            context = stack.enter_context(own.new_context(**screen, **options))
            context.add_init_script(script)
            before(context)
            context.on(
                "request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url)
            )
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.goto(url)
            expect(page.locator("#match-message")).not_to_be_empty(timeout=120_000)
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def camera():
    return write_webcam(Path("camera.y4m"), film(0.2, fps=10).frames(), 10)


@pytest.fixture
def table():
    """A scripted table, with the page at its `url`."""
    with staged_table() as table:
        yield table
