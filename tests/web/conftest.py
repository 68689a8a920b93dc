import os
import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support import PANICLAB, ROOT

SCREENSHOTS = ROOT / "build/screenshots"
expect.set_options(timeout=20_000)


@pytest.fixture
def serve(home):
    """Start the real server, and return the address that it prints."""
    with ExitStack() as stack:

        def start(*words):
            command = [*PANICLAB, *map(str, words or ["serve"]), "--port", "0", "--no-browser"]
            child = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
            stack.enter_context(child)
            stack.callback(child.kill)
            return re.search(r"http://127\S+", child.stdout.readline())[0]

        yield start


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("PANICLAB_BROWSER") or next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("no Chromium: install it, or name it in PANICLAB_BROWSER")
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open a page. A script error, an alert or a request to another host fails the test."""
    faults = []
    with ExitStack() as stack:

        def open_page(url, **options):
            options.setdefault("viewport", {"width": 1440, "height": 900})
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
            page.goto(url)
            expect(page.locator("#match-message")).not_to_be_empty()
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def screenshot():
    return lambda page, name: page.screenshot(path=SCREENSHOTS / f"{name}.png", full_page=True)
