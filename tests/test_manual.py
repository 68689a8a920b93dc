import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import httpx

from tests.support import PANICLAB, ROOT, WEBCAM, box_table, paniclab

README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def serves_a_page(words):
    command = [*PANICLAB, *words, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as child:
        try:
            url = re.search(r"http://127\S+", child.stdout.readline())[0]
            with httpx.Client(
                base_url=url.partition("?")[0], trust_env=False, timeout=60
            ) as client:
                if not (is_served := client.get(url).is_success) or words[0] == "serve":
                    return is_served
                states = (time.sleep(0.1) or client.get("/api/live").json() for _ in range(300))
                return any(live["state"] == "rolled" for live in states)
        finally:
            child.kill()


def test_the_readmes_commands_run():
    """.ci/run runs the other lines: the two scripts, and installing."""
    shutil.copy(WEBCAM, "table.jpg")
    (studio := box_table()).hold(1)
    # The film stands in for the webcam too.
    paniclab("calibrate", "--source", studio.write(Path("game.mp4")))
    lines = [shlex.split(line, comments=True) for line in "".join(blocks("sh")).splitlines()]
    commands = [words[1:] for words in lines if words[:1] == ["paniclab"]]
    assert len(commands) >= 6
    for words in commands:
        is_server = words[0] in ("watch", "serve")
        assert serves_a_page(words) if is_server else paniclab(*words).code == 0, words


def test_the_readmes_program_runs(capsys):
    shutil.copy(WEBCAM, "table.jpg")
    exec("".join(blocks("python")), {})
    assert "number 7" in capsys.readouterr().out


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("[mc]*/README.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
