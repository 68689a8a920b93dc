"""Whatever the picture, and whatever the networks make of it: a verdict or a cause."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paniclab_vision import judge
from paniclab_vision.hosts.desktop.calibration import load_calibration
from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.vision import labels, table_reader
from paniclab_vision.vision.detector import Detections, DetectorOutput
from paniclab_vision.vision.imaging.arrays import rotation
from paniclab_vision.vision.networks import Networks, run_sync
from scripts.scenes import faults, tabletops
from tests.support import WEBCAM

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SEEDS, SIDES = st.integers(0, 2**32 - 1), st.integers(1, 700)
TABLE = cv2.resize(open_picture(WEBCAM).image, (1280, 720), interpolation=cv2.INTER_AREA)
LAYOUTS = {
    "one spot": lambda rng, count: np.full((count, 2), 200.0),
    "a line": lambda rng, count: np.outer(np.arange(count), rng.uniform(0, 45, 2)) + 20,
    "two spots": lambda rng, count: rng.uniform(0, 400, (2, 2))[np.arange(count) % 2],
    "a ring": lambda rng, count: (
        200 + rng.uniform(1, 260) * rotation(np.linspace(0, 6.28, count + 1))[:count, 0]
    ),
    "anywhere": lambda rng, count: rng.uniform(-50, 450, (count, 2)),
}


def assert_told(verdict):
    fields = verdict.to_dict()
    assert fields["status"] in ("ok", "no_match") or fields["causes"], fields["message"]


@settings(max_examples=20)
@given(SEEDS, SIDES, SIDES)
def test_a_picture_of_something_else_is_never_judged(seed, width, height):
    rng = np.random.default_rng(seed)
    image = cv2.resize(tabletops.tabletop(rng, tabletops.BUSY), (width, height))
    assert_told(verdict := judge(image))
    assert verdict.status == "unsure"


@settings(max_examples=12)
@given(SEEDS)
def test_a_table_cut_to_pieces_or_spoilt(seed):
    rng = np.random.default_rng(seed)
    left, top = rng.integers(0, (700, 400))
    image = np.tile(TABLE[top : top + rng.integers(60, 720), left:], (rng.integers(1, 3), 1, 1))
    assert_told(judge(faults.spoilt(rng, image, 60)))


@settings(max_examples=150)
@given(SEEDS, st.sampled_from(sorted(LAYOUTS)), st.sampled_from([0, 1, 2, 4, 5, 13, 25, 64]))
def test_degenerate_detections(seed, layout, count):
    rng = np.random.default_rng(seed)
    spread, sureness = rng.choice([0, 0.1, 1.5]), rng.choice([0.5, 8, 30])

    def spots(count, side):
        stretches = np.exp(rng.normal(0, spread, (count, 1, 2)))
        axes = rotation(rng.uniform(0, 7, count)) * side * stretches
        return Detections(
            LAYOUTS[layout](rng, count), axes, np.sort(rng.uniform(0.1, 1, count))[::-1]
        )

    async def detect(*_, **__):
        others = (spots(rng.integers(9), side) for side in (9, 14))
        maps = rng.normal(-3, 3, (2, 100, 100))
        return DetectorOutput(spots(count, 33), *others, *maps, np.zeros(2), 1)

    def reader(outputs):
        async def logits(crops):
            return rng.normal(0, sureness, (len(crops), outputs)).astype(np.float32)

        return logits

    tiles, pieces = reader(len(labels.TILES) + labels.POSES), reader(labels.TO_THE_TOP.stop)
    networks = Networks(None, tiles, pieces, None, None, None, None)
    picture = open_picture(rng.integers(0, 255, (400, 400, 3), np.uint8))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table_reader, "detect", detect)
        _, verdict = run_sync(Referee(networks, load_calibration()).judge(picture, JudgeOptions()))
    assert_told(verdict)
