"""One score for whether a find is a die whose top was read. `calibration/` holds its weights."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length

_STILL_RIGHT = 2
"""Even of a top that is past reading, the likelier face is the true one half the time."""


@dataclass(frozen=True)
class Suspects:
    """What is known of each find that may be a die. Lengths on the table are in tile sides."""

    centers: Array
    """In the photo."""
    chances: Array
    """The reader's, for each of `labels.PIECES`."""
    faces: Array
    """Those of them that are faces of the ring's deck."""
    heat: Array
    misfit: Array
    """The logarithm of its size over a die's."""
    points: Array
    ring: Array
    is_kit: bool

    def signs(self) -> dict[str, Array]:
        face = self.faces.sum(axis=1)
        read = np.clip(np.log((face + 1e-9) / (np.maximum(1 - face, 0) + 1e-9)), -8, 8)
        heat = np.log(np.minimum(self.heat, 0.85) / 0.85)
        middle = self.ring.mean(axis=0)
        beyond = length(self.points - middle) - length(self.ring - middle).mean()
        is_outside, is_likely = beyond > 0, (read > 0) & (self.heat > 0.2)
        peers = ((read > read[:, None] - 2) & (self.heat > 0.2)).sum(axis=1)
        return {
            "any": np.ones(len(face)),
            "read": read,
            "read clearly": np.maximum(read - 2, 0),
            "heat": heat,
            "size": np.maximum(np.abs(self.misfit) - 0.15, 0),
            "on a tile": length(self.points[:, None] - self.ring).min(axis=1) < 0.5,
            "outside": is_outside * (not self.is_kit),
            "far outside": np.maximum(beyond - 2, 0),
            "clutter": np.full(len(face), np.log1p(max(is_likely.sum() - 4, 0))),
            "rivals": np.log1p(np.maximum(peers - 4, 0)),
            # A second die in plain sight must stay as likely as the first.
            "needed": self._is_best_of_its_kind(read + 3 * heat) & (read > 0)
            | (read > 4) & (self.heat > 0.6),
        }

    def _is_best_of_its_kind(self, merits: Array) -> Array:
        """A roll has four dice, so a faint one with no rival is likelier than a spare one."""
        dice = labels.DECK_DICE["shapes" if self.is_kit else "box"].values()
        kinds = np.array([[name in faces for faces in dice] for name in labels.PIECES])
        is_kind = kinds[self.faces.argmax(axis=1)]
        betters = ((is_kind @ is_kind.T) & (merits > merits[:, None])).sum(axis=1)
        return np.asarray(betters < is_kind.sum(axis=1))


@dataclass(frozen=True)
class DieScore:
    weights: Mapping[str, float]

    def odds(self, suspects: Suspects) -> Array:
        """For each suspect and each face, against its being no die."""
        signs = suspects.signs()
        odds = np.exp(sum(self.weights[name] * sign for name, sign in signs.items()))
        # However surely it is a die, it is no more surely read than the reader says.
        face = suspects.faces.sum(axis=1)
        odds = np.minimum(
            odds, _STILL_RIGHT * face / (suspects.chances[:, labels.UNREADABLE] + 1e-9)
        )
        return np.asarray(suspects.faces * (odds / (face + 1e-30))[:, None])
