"""Weigh what the networks make of a find. `calibration/` holds the weights."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length, softmax
from paniclab_vision.vision.imaging.blur import warming

_OWN = {deck: kinds.any(axis=0) for deck, kinds in labels.DIE_KINDS.items()}
_CIRCLE, *_PATTERNS = map(labels.DICE.index, ("circle", "striped", "dotted"))
_DOTTED, _TOO_FINE = _PATTERNS[1], ((14, 20), (1.3, 0))
"""On a die so many pixels wide, faint stripes leave an even grey, which the readers take for dots:
by so much, in log odds, on generated tables."""
_DISCS = np.isin(range(len(labels.DICE)), [_CIRCLE, *_PATTERNS])
"""Blurred or printed in bands, each passes for the other deck's."""
_OTHER_DECK = {"box": 1, "shapes": 0.01}
"""How far the other deck's faces speak against a die."""
_SUREST, _CIRCLES_SHARE = 8, 0.1
_TAUGHT_TOO_OFTEN = 1
"""In log odds: training shows more unreadable tops than a table does."""


@dataclass(frozen=True)
class Suspects:
    """What is known of each find that may be a die. Lengths on the table are in tile sides."""

    centers: Array
    """In the photo."""
    widths: Array
    """In the pixels that were read."""
    close: Array
    glance: Array
    """The die reader's logits and the piece reader's, for each of `labels.DICE`."""
    heat: Array
    points: Array
    ring: Array
    deck: str
    blur: float

    def signs(self) -> dict[str, Array]:
        """Of its being a die at all."""
        middle = self.ring.mean(axis=0)
        beyond = length(self.points - middle) - length(self.ring - middle).mean()
        close = self._log_odds(self.close)
        return {
            "any": np.ones(len(close)),
            "close": close,
            "glance": self._log_odds(self.glance),
            "heat": np.log(np.minimum(self.heat, 0.85) / 0.85),
            "on a tile": length(self.points[:, None] - self.ring).min(axis=1) < 0.5,
            "far outside": np.maximum(beyond - 2, 0),
        }

    def _log_odds(self, logits: Array) -> Array:
        chances = softmax(logits)
        die = chances @ (_OWN[self.deck] | _DISCS) + chances[:, labels.UNREAD]
        nothing = chances[:, -1] + _OTHER_DECK[self.deck] * np.abs(1 - die - chances[:, -1])
        return np.asarray(np.clip(np.log((die + 1e-9) / (nothing + 1e-9)), -_SUREST, _SUREST))


@dataclass(frozen=True)
class DieScore:
    reading: Mapping[str, float]
    weights: Mapping[str, float]

    def faces(
        self, close: Array, glance: Array, deck: str, blur: Array | float, widths: Array
    ) -> Array:
        """Were it a die: the chance of each of the deck's faces, and of its being unreadable."""
        logits = self.reading["close"] * close + self.reading["glance"] * glance
        logits = logits / warming(self.reading["blur"], blur)
        logits[:, labels.UNREAD] -= _TAUGHT_TOO_OFTEN
        logits[:, _DOTTED] -= np.interp(widths, *_TOO_FINE)
        # What passes for the kit's plain circle shows no pattern, so it may be either.
        circle = logits[:, [_CIRCLE]] + np.log(_CIRCLES_SHARE)
        logits[:, _PATTERNS] = np.logaddexp(logits[:, _PATTERNS], circle)
        is_possible = _OWN[deck] | (np.arange(len(labels.DICE)) == labels.UNREAD)
        return softmax(np.where(is_possible, logits, -np.inf))

    def faces_of(self, each: Suspects) -> Array:
        return self.faces(each.close, each.glance, each.deck, each.blur, each.widths)

    def odds(self, suspects: Suspects) -> Array:
        """For each suspect and each of `labels.DICE`, against its being no die."""
        odds = np.exp(sum(self.weights[name] * sign for name, sign in suspects.signs().items()))
        return np.asarray(self.faces_of(suspects) * odds[:, None])
