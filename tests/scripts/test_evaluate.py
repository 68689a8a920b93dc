"""`python -m scripts.evaluate`, as whoever is sent a family's report runs it."""

import subprocess
import sys

import httpx

from tests.support import ROOT, WEBCAM

PLAIN_INSTALL = """
import runpy, sys
for extra in ("hypothesis", "httpx", "onnx", "playwright", "psutil", "pypdfium2", "torch"):
    sys.modules[extra] = None
runpy.run_module("scripts.evaluate", run_name="__main__")
"""


def test_an_uncorrected_report_is_replayed_on_a_plain_install(serve, home):
    with httpx.Client(base_url=f"{serve()}api/", trust_env=False, timeout=60) as client:
        photo = client.post("photos", content=WEBCAM.read_bytes()).json()["id"]
        answer = client.post(f"photos/{photo}/verdict").json()["answer"]["card"]
        client.post(f"photos/{photo}/report")
    command = [sys.executable, "-c", PLAIN_INSTALL, home / "reports"]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    heading, then, now = ran.stdout.splitlines()
    assert "not corrected" in heading
    assert then.startswith(f"  then: {answer}, from 25 cards")
    assert now.startswith(f"  now:  {answer}, from 25 cards")
