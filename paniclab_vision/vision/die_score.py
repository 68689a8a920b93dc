"""One score for whether a find is a die whose top was read. `calibration/` holds its weights."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length


@dataclass(frozen=True)
class Suspects:
    """What is known of each find that may be a die. Lengths on the table are in tile sides."""

    centers: Array
    """In the photo."""
    chances: Array
    """The reader's, for each of `labels.PIECES`."""
    faces: Array
    """Those of them that are faces of the ring's deck."""
    disagreement: Array
    """Between the reader's views of it, from 0 to 1."""
    heat: Array
    misfit: Array
    """The logarithm of its size over a die's."""
    points: Array
    ring: Array
    is_side: Array
    covered: Array
    is_kit: bool

    def signs(self) -> dict[str, Array]:
        """Each is 0 for a die in plain sight, or grows with the evidence for it."""
        face = self.faces.sum(axis=1) + 1e-9
        other = np.maximum(1 - face - self.chances[:, labels.UNREADABLE], 0)
        read = np.clip(np.log(face / (other + 1e-9)), -8, 8)
        middle = self.ring.mean(axis=0)
        beyond = length(self.points - middle) - length(self.ring - middle).mean()
        is_outside = beyond > 0
        is_likely = (read > 0) & (self.heat > 0.2)
        return {
            "any": np.ones(len(face)),
            "read": read,
            "read clearly": np.maximum(read - 2, 0),
            "readable": np.clip(np.log(face / (self.chances[:, labels.UNREADABLE] + 1e-9)), -5, 5)
            - 5,
            "two faces": 1 - self.faces.max(axis=1) / face,
            "views disagree": self.disagreement,
            "heat": np.log(np.minimum(self.heat, 0.85) / 0.85),
            "size": np.maximum(np.abs(self.misfit) - 0.15, 0),
            "on a tile": length(self.points[:, None] - self.ring).min(axis=1) < 0.5,
            "outside": is_outside * (not self.is_kit),
            "outside alone": is_outside * ((is_likely & ~is_outside).sum() >= 3),
            "far outside": np.maximum(beyond - 2, 0),
            "a side": self.is_side,
            "covered": np.maximum(self.covered - 0.1, 0),
            "clutter": np.full(len(face), np.log1p(max(is_likely.sum() - 4, 0))),
        }


@dataclass(frozen=True)
class DieScore:
    weights: Mapping[str, float]

    def odds(self, suspects: Suspects) -> Array:
        signs = suspects.signs()
        return np.asarray(np.exp(sum(self.weights[name] * sign for name, sign in signs.items())))
