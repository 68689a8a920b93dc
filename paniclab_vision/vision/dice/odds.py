"""Calibrate what the networks make of a possible die. `calibration/` holds the weights."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, softmax

_FACES = len(labels.FACES)
_NO_DIE = [*range(_FACES, labels.UNREADABLE), labels.PIECES.index("nothing")]
_OWN_FACES = {deck: kinds[:, :_FACES].any(axis=0) for deck, kinds in labels.DIE_KINDS.items()}
_SUREST_LOG_ODDS = 9
_SUREST_SCORE = 0.85
_SHARP_BLUR_TILES = 0.025
_NEAR_THE_RING_TILES = 2
_DOTTED = labels.FACES.index("dotted")
_DOTS_DOUBT_BY_WIDTH = ((14, 20), (1.3, 0))
"""On a die so many pixels wide, fine stripes leave an even grey, which the reader takes for dots:
by so much, in log odds. Without this, generated films of 12-pixel dice got wrong verdicts."""
_OVERSAMPLED_LOG_ODDS = 2.3
"""Training shows unreadable tops and leaning dice about ten times as often as a table does."""
_LEANING_WEIGHT = 4
"""A leaning die counts in full against whichever of the four it seems to be."""


@dataclass(frozen=True)
class DieEvidence:
    """What is known of each site where a die may lie."""

    centers: Array
    """In the full-size photo."""
    widths: Array
    """In the pixels that were read."""
    logits: Array
    """The piece reader's, for each of `labels.PIECES` and for a leaning die."""
    scores: Array
    """The detector's."""
    outside: Array
    """How far it lies outside the ring, in tile sides."""
    deck: str
    blur: float

    def features(self) -> dict[str, Array]:
        """The evidence that it is a die at all, by the name of its weight."""
        own = np.logaddexp.reduce(_as_die(self.logits, self.deck), axis=1)
        no_die = np.logaddexp.reduce(self.logits[:, _NO_DIE], axis=1)
        return {
            "any": np.ones(len(self.scores)),
            "reader": np.clip(own - no_die, -_SUREST_LOG_ODDS, _SUREST_LOG_ODDS),
            "detector": np.log(np.minimum(self.scores / _SUREST_SCORE, 1)),
            "far outside": np.maximum(self.outside - _NEAR_THE_RING_TILES, 0),
        }


@dataclass(frozen=True)
class DieCalibration:
    """The fitted weights that turn evidence into odds."""

    faces: Mapping[str, float]
    presence: Mapping[str, float]

    def face_chances(self, logits: Array, deck: str, blur: Array | float, widths: Array) -> Array:
        """Were it a die: the chance of each face, then of an unreadable top, then of leaning."""
        # The reader is too sure of blurred artwork that it was not trained on.
        excess = np.maximum(blur / _SHARP_BLUR_TILES - 1, 0)
        temperature = self.faces["temperature"] * (1 + self.faces["blur"] * excess)
        own = _as_die(logits, deck) / temperature
        own[:, _FACES:] -= _OVERSAMPLED_LOG_ODDS
        own[:, _DOTTED] -= np.interp(widths, *_DOTS_DOUBT_BY_WIDTH)
        return softmax(own)

    def odds(self, evidence: DieEvidence) -> tuple[Array, Array]:
        """The odds of each of `labels.DICE` against there being no die; the chance of leaning."""
        features = evidence.features()
        is_die = np.exp(sum(weight * features[name] for name, weight in self.presence.items()))
        chances = self.face_chances(evidence.logits, evidence.deck, evidence.blur, evidence.widths)
        odds, leaning = chances.copy(), chances[:, -1]
        odds[:, labels.UNREAD] += _LEANING_WEIGHT * leaning
        odds[:, -1] = 0
        return odds * is_die[:, None], leaning


def _as_die(logits: Array, deck: str) -> Array:
    """The logits of the deck's own faces, of an unreadable top and of a leaning die."""
    faces = np.where(_OWN_FACES[deck], logits[:, :_FACES], -np.inf)
    return np.hstack([faces, logits[:, [labels.UNREADABLE, labels.LEANING]]])
