"""The odds that a tile in a ring's order is none of the ring's: false, mere cloth, or a spare."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.ring.fit import FittedRing
from paniclab_vision.vision.ring.overlaps import OVERLAP_TILES, own_card_chances
from paniclab_vision.vision.ring.tabletop import looks_like_table

_FALSE_ODDS_BY_SCORE = ((0.15, 0.3, 0.5, 0.6), (0.6, 0.08, 0.002, 0))
"""However sure the reader is, what the detector barely sees may be parts of other things."""
_FALSE_ODDS_BY_OWN_CARD = ((0.3, 0.6, 0.95), (0.35, 0.03, 0.01))
"""A tile under another scores low anyway. It is false if it shows only its neighbours' parts."""
_DOUBT_BY_OVERLAPPED_SCORE = ((0.5, 0.72), (1, 0))
_BARE_CHANCE = 0.1
_BARE_ODDS = 0.2
"""Against a tile that looks like the cloth, or that the reader gives that chance of being it."""
_VACANCY_ODDS = 0.005
"""The deck's counts can drop a tile with such odds against it, which leaves a vacancy."""
_ROOM_SPACINGS = (1.3, 1.55)
_SPARE_ODDS = (40, 0.1)
"""That a stray is a spare, if the ring has no room for it and if it has."""


@dataclass(frozen=True)
class Presence:
    """For each tile in a ring's order, what speaks against its being there."""

    is_overlapped: Array
    false_odds: Array
    """That it is no card at all."""
    spare_odds: Array
    """That it is a card, but lies beside the ring."""

    @classmethod
    def of(cls, picture: Picture, ring: FittedRing) -> "Presence":
        """Weigh the detector's score, the look and the place of each tile."""
        seen, places = [ring.tiles[index] for index in ring.order], ring.points[ring.order]
        overlaps = length(places[:, None] - places) < OVERLAP_TILES
        np.fill_diagonal(overlaps, val=False)
        scores = np.array([tile.score for tile in seen])
        own_cards = own_card_chances(np.array([tile.names for tile in seen]), overlaps)
        if_overlapped = np.interp(own_cards, *_FALSE_ODDS_BY_OWN_CARD)
        if_overlapped *= np.interp(scores, *_DOUBT_BY_OVERLAPPED_SCORE)
        is_overlapped = np.asarray(overlaps.any(axis=1))
        if_alone = np.interp(scores, *_FALSE_ODDS_BY_SCORE)
        false_odds = np.where(is_overlapped, if_overlapped, if_alone)
        false_odds += _BARE_ODDS * _passes_for_cloth(picture, ring)
        return cls(is_overlapped, false_odds, _spare_odds(ring))

    @property
    def may_be_bare(self) -> Array:
        """Which tiles may well be bare table, where a real one has been shoved away."""
        return np.asarray((self.false_odds > _VACANCY_ODDS) & ~self.is_overlapped)


def _passes_for_cloth(picture: Picture, ring: FittedRing) -> Array:
    """Which tiles are in plain sight, of no known design, and look like the table."""
    seen = [ring.tiles[index] for index in ring.order]
    passes = np.array([not tile.is_read and tile.is_in_sight for tile in seen])
    if passes.any():
        is_alike = looks_like_table(picture, ring, ring.points[ring.order][passes])
        is_refused = np.array([tile.names[labels.TABLE] > _BARE_CHANCE for tile in seen])
        passes[passes] = is_alike | is_refused[passes]
    return passes


def _spare_odds(ring: FittedRing) -> Array:
    is_stray = np.array([index not in ring.in_line for index in ring.order])
    # The step between tiles in line that each one lies in.
    steps = (~is_stray).cumsum() - 1
    sharers = np.bincount(steps, is_stray)[steps]
    room = length(ring.loop.steps)[steps] / ring.spacing - (sharers - 1)
    return np.asarray(is_stray * np.exp(np.interp(room, _ROOM_SPACINGS, np.log(_SPARE_ODDS))))
