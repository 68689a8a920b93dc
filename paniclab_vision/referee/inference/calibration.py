"""The measured thresholds in `calibration/`."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Calibration:
    """The numbers that `scripts/calibrate.py` fits. `calibration/README.md` explains each."""

    tile_temperature: float
    piece_temperature: float
    confidence_slope: float
    confidence_offset: float
    least_agreement: float
    """The share of the plausible readings that must give one verdict."""
    die_faces: Mapping[str, float]
    die_presence: Mapping[str, float]

    def confidence(self, agreement: float) -> float:
        """How often a verdict with that much agreement is right."""
        logit = self.confidence_slope * log_odds(agreement) + self.confidence_offset
        return min(round(1 / (1 + math.exp(-logit)), 4), 0.9999)


def log_odds(share: float) -> float:
    """The log odds of a chance, kept finite."""
    share = min(max(share, 1e-4), 1 - 1e-4)
    return math.log(share / (1 - share))


def parse_calibration(text: str) -> Calibration:
    """Read the text of `thresholds.json`."""
    return Calibration(**json.loads(text)["thresholds"])
