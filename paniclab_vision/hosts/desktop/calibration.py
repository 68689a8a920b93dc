"""The thresholds that travel in the package."""

from functools import cache

from paniclab_vision.referee.inference.calibration import Calibration, parse_calibration
from paniclab_vision.resources import THRESHOLDS


@cache
def load_calibration() -> Calibration:
    """Read the thresholds that ship with the models."""
    return parse_calibration(THRESHOLDS.read_text(encoding="utf-8"))
