"""The browser's pixel operations give what OpenCV's do."""

import json
import shutil
import subprocess

import cv2
import numpy as np
import pytest

from paniclab_vision.hosts.browser.script_pixels import ScriptPixels
from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.resources import PAGE
from paniclab_vision.vision.imaging.arrays import rotation
from paniclab_vision.vision.imaging.pixels import Pixels
from tests.page.pages import needs

RUN = """
const [name, size, numbers] = JSON.parse(process.argv[1]);
const made = new Uint8Array(size);
({ halved, amplified, warped })[name]((await import("fs")).readFileSync(0), made, ...numbers);
process.stdout.write(made);
"""


def by_node(name, source, made, *numbers):
    needs(shutil.which("node"), "Node.js")
    script = (PAGE / "hosts/app/pixels.js").read_text("utf-8") + RUN
    command = ["node", "--input-type=module", "-e", script, json.dumps([name, len(made), numbers])]
    made[:] = subprocess.check_output(command, input=bytes(source))


def picture(height=96, width=128):
    """Blotches with hard edges, from black to white."""
    coarse = np.random.default_rng(0).integers(0, 256, (24, 32, 3), np.uint8)
    coarse[:4, :4], coarse[-4:, -4:] = 0, 255
    return cv2.blur(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_NEAREST), (2, 2))


def warp(scale, turn, x, y):
    return np.column_stack([scale * rotation(turn), (x, y)])


WARPS = [warp(1, 0, 0, 0), warp(1.7, 0.02, 3.3, 0.4), warp(0.6, 2, 60, 40), warp(1.2, -1, -20, 90)]
CASES = [
    ("halved", picture()),
    ("halved", picture(2, 2)),
    *(("resized", picture(), scale) for scale in (0.55, 0.75, 1, 1.9)),
    *(("amplified", picture(), gain) for gain in (1.01, 2.5, 4)),
    ("cut", picture(), np.array(WARPS), 40),
    *(("warped", picture(), each, (70, 50)) for each in WARPS),
    ("warped", picture(1, 1), WARPS[1], (5, 4)),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_the_same_pixels_as_opencv(case):
    name, *arguments = case
    ours, theirs = (getattr(pixels, name)(*arguments) for pixels in (ScriptPixels(by_node), OPENCV))
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    errors = ours.astype(int) - theirs
    # Either may place a sample to a 32nd of a pixel, which shows on a hard edge.
    assert np.abs(errors).max() <= (4 if name in ("cut", "warped") else 1)
    assert np.abs(errors).mean() < 0.5


def test_every_operation_is_compared():
    assert {case[0] for case in CASES} == {name for name in vars(Pixels) if name[0] != "_"}
