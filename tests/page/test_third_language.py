"""A made-up language is added as a translator would add it: one new file, and nothing else."""

import re
import shutil
import subprocess
from pathlib import Path

from playwright.sync_api import expect

from scripts.catalogue import PACKAGE, begun
from scripts.scenes.film import RULEBOOK_RING
from tests.page.pages import press, says
from tests.support import PANICLAB, ROOT, paniclab


def shouted(template):
    return re.sub(
        r"\{\w+\}|[a-z]", lambda part: part[0].upper() if len(part[0]) == 1 else part[0], template
    )


def install_with_shouting():
    """Copy the package to where the commands are run, which is the first place Python looks."""
    shutil.copytree(PACKAGE, "paniclab_vision")
    for folder in ("models", "calibration"):
        shutil.copytree(ROOT / folder, folder)
    catalogue = begun("qaa")
    catalogue.metadata["X-Language-Name"] = "SHOUTING"
    catalogue.metadata["Plural-Forms"] = "nplurals=3; plural=(n == 1 ? 0 : n < 6 ? 1 : 2);"
    for entry in catalogue:
        entry.msgstr = shouted(entry.msgid)
        if many := shouted(entry.msgid_plural):
            entry.msgstr_plural = {0: f"{entry.msgstr} SOLO", 1: f"{many} FEW", 2: f"{many} LOTS"}
    catalogue.save(Path("paniclab_vision/locales/qaa.po"))


def test_a_third_language_needs_only_its_catalogue(serve, visit):
    install_with_shouting()
    solve = ["solve", "--ring", " ".join(RULEBOOK_RING), "--dice", "slug purple dotted blue white"]
    said = subprocess.run([*PANICLAB, *solve, "--lang", "qaa"], capture_output=True, text=True)
    assert "THE PURPLE DOTTED SLUG (NUMBER 6), 5 STEPS FEW CLOCKWISE" in said.stdout

    paniclab("match", "new", "Mina", "Omid")
    page = visit(serve())
    press(page, "فارسی")
    press(page, "SHOUTING")
    says(page, "WHO IS RIGHT? SHOW ME THE TABLE.")
    expect(page.locator("#welcome .take b")).to_have_text("TAKE A PHOTO")
    page.get_by_label("Mina: WON").click()
    expect(page.locator("#chips")).to_contain_text("TAKE A CHIP. SOLO")
