"""Remember the ring from one reading to the next.

So hands do not matter, each card keeps its ID, and the evidence about a faint card adds up.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import DetectorOutput
from paniclab_vision.vision.imaging.arrays import LIKELY, Array, length, median, softmax
from paniclab_vision.vision.imaging.homography import (
    affine_at,
    find_homography,
    perspective_transform,
)
from paniclab_vision.vision.ring.loop import FEWEST_TILES
from paniclab_vision.vision.ring.tiles import SeenTile

_SURE_CHANCE = 0.97
_DENIED_CHANCE = 0.01
_TOUCHED_SHARE = 0.05
_COVERED_SHARE = 0.12
_HALF_HIDDEN_SHARE = 0.3
_CHANGED_SHARE = 0.4
_SAME_PLACE_TILES = 0.45
_OVERLAP_TILES = 0.75
_NUDGE_TILES = 0.1
_CAMERA_MOVED_SHARE = 0.6
"""When this share of the cards has moved as one, it was the camera that moved."""
_MOST_POOLED = 8
_POOLED_WEIGHT = 1.6
"""Readings of one tile share most of their errors, so any number count for less than two."""


@dataclass(frozen=True)
class Handling:
    """What the frames since the last reading tell of each remembered tile, as shares of it."""

    under_arm: Array
    touched: Array
    changed: Array


Witness = Callable[[Array], Handling]
"""Tells how the tiles with those centres were handled."""


class RingMemory:
    """The tiles of earlier frames, merged into each new reading.

    A reader may recall more than once for a frame. Only the last time is kept.
    """

    def __init__(self) -> None:
        self._tiles: list[SeenTile] = []
        self._recalled: list[SeenTile] | None = None
        self._card_ids = count()
        self._witness: Witness | None = None
        self._is_adrift = False
        """Whether the table was lost, and no reading since has shown where its cards lie."""
        self._most_cards = 0
        self.nudge: Array = np.eye(3)
        """How the picture had moved at the last reading, beyond what `prepare` was told."""

    def prepare(self, move: Array, witness: Witness | None) -> None:
        """Get ready for a new frame. There is no witness when the table was lost from sight."""
        self._tiles = _tiles_moved_by(
            self._tiles if self._recalled is None else self._recalled, move
        )
        self._recalled, self.nudge = None, np.eye(3)
        self._witness = witness
        self._is_adrift |= witness is None and _has_enough_sure_cards(self._tiles)
        cards = sum(tile.is_read for tile in self._tiles)
        # A ring that is being laid anew may be meant to be shorter.
        is_kept = cards >= _CAMERA_MOVED_SHARE * self._most_cards
        self._most_cards = max(cards, self._most_cards * is_kept)

    def recall(self, seen: list[SeenTile], detected: DetectorOutput) -> list[SeenTile]:
        """The tiles of this frame, with what earlier frames showed of them and of covered ones."""
        self._recalled, self.nudge = None, np.eye(3)
        seen = [replace(tile, card_id=next(self._card_ids)) for tile in seen]
        self._is_adrift &= not _has_enough_sure_cards(seen)
        if len(seen) < FEWEST_TILES - 1 or self._is_adrift:
            return seen
        if self._tiles:
            side = median(np.sqrt(np.abs(np.linalg.det([tile.axes for tile in seen])))) + 1e-6
            self.nudge = self._camera_move(seen, side)
            seen = self._merged(_tiles_moved_by(self._tiles, self.nudge), seen, detected, side)
        self._recalled = [replace(tile, earlier_count=self._most_cards) for tile in seen]
        return self._recalled

    def _camera_move(self, seen: list[SeenTile], side: float) -> Array:
        """Return the homography from remembered tiles to seen ones, if most have moved as one."""
        old_cards, cards = (
            list(map(_sure_card_index, self._tiles)),
            list(map(_sure_card_index, seen)),
        )
        pairs = [
            (old.center, new.center)
            for old, old_card in zip(self._tiles, old_cards, strict=True)
            for new, card in zip(seen, cards, strict=True)
            if card is not None and old_card == card
        ]
        if len(pairs) < FEWEST_TILES:
            return np.eye(3)
        before, after = np.array(pairs).transpose(1, 0, 2)
        most = _CAMERA_MOVED_SHARE * min(len(it) - it.count(None) for it in (old_cards, cards))
        if (length(after - before) < _NUDGE_TILES * side).sum() >= most:
            return np.eye(3)
        move, agreeing = find_homography(before, after, side)
        return move if agreeing >= max(most, FEWEST_TILES) else np.eye(3)

    def _merged(
        self, known: list[SeenTile], seen: list[SeenTile], detected: DetectorOutput, side: float
    ) -> list[SeenTile]:
        """Pair remembered tiles with seen ones, keep their IDs, and fill in the covered ones."""
        centers, nothing = _centers(known), np.zeros(len(known))
        distances = length(centers[:, None] - _centers(seen)) / side
        unwatched = Handling(nothing, nothing + 1, nothing)
        handling = self._witness(centers) if self._witness else unwatched
        covered = detected.covered(centers, np.array([tile.axes for tile in known]))
        # The arm detector may take shoved tiles for a hand. A card that is plainly read is none.
        is_plain = [
            _sure_card_index(tile) is not None and tile.covered < _TOUCHED_SHARE for tile in seen
        ]
        shows_a_card = ((distances < _SAME_PLACE_TILES) & is_plain).any(axis=1)
        covered = np.maximum(covered, handling.under_arm * ~shows_a_card)
        merged, remembered, is_relaid = list(seen), list(seen), False
        for index, old in enumerate(known):
            place, cover = int(distances[index].argmin()), float(covered[index])
            distance, is_touched = distances[index, place], handling.touched[index] > _TOUCHED_SHARE
            if distance > _SAME_PLACE_TILES or distances[:, place].argmin() != index:
                is_covered, is_known = cover >= _COVERED_SHARE, _sure_card_index(old) is not None
                if is_touched and not is_covered:
                    is_relaid |= is_known
                elif distance > _OVERLAP_TILES and (is_covered or is_known):
                    remembered.append(replace(old, covered=cover))
                continue
            new, is_changed = seen[place], handling.changed[index] > _CHANGED_SHARE
            if is_touched and _is_replaced_by_another_card(old, new, cover, is_changed=is_changed):
                is_relaid = True
            else:
                merged[place] = replace(new, card_id=old.card_id)
                remembered[place] = _updated(old, merged[place], cover, is_changed=is_changed)
        # When cards have moved, what hands hide may have changed too.
        return merged if is_relaid else remembered


def _updated(old: SeenTile, new: SeenTile, cover: float, *, is_changed: bool) -> SeenTile:
    """One tile that was read again where it lay."""
    if cover >= _COVERED_SHARE:
        return (
            new
            if _sure_card_index(old) is None and _sure_card_index(new) is not None
            else replace(old, covered=cover)
        )
    if _sure_card_index(old) is not None and _sure_card_index(new) != _sure_card_index(old):
        if new.names[: len(labels.CARDS)].sum() < LIKELY:
            return replace(old, covered=cover)
        if _rules_out_old_card(new, old):
            # The card has not moved, so one of the two readings is wrong.
            return replace(old, covered=cover, names=(old.names + new.names) / 2, history=())
    if is_changed or (_sure_card_index(old) is None and old.covered >= _COVERED_SHARE):
        return new
    return _pooled(old, new)


def _pooled(old: SeenTile, new: SeenTile) -> SeenTile:
    """The tile as its last few readings give it together. Noise differs from frame to frame."""
    history = (*(old.history or (old.names,)), new.names)[-_MOST_POOLED:]
    logs = np.log(np.array(history) + 1e-9)
    # Readings that name different cards are no surer together than apart.
    is_agreed = len(set(logs.argmax(axis=1).tolist())) == 1
    weight = 1 + is_agreed * (_POOLED_WEIGHT - 1) * (1 - 1 / len(history))
    return replace(new, names=softmax(weight * logs.mean(axis=0)), history=history)


def _centers(tiles: list[SeenTile]) -> Array:
    return np.array([tile.center for tile in tiles]).reshape(-1, 2)


def _sure_card_index(tile: SeenTile) -> int | None:
    return int(tile.names.argmax()) if tile.card_chance > _SURE_CHANCE else None


def _tiles_moved_by(tiles: list[SeenTile], move: Array) -> list[SeenTile]:
    return [
        replace(
            tile,
            center=perspective_transform(tile.center, move),
            axes=affine_at(move, tile.center)[:2, :2] @ tile.axes,
        )
        for tile in tiles
    ]


def _has_enough_sure_cards(tiles: list[SeenTile]) -> bool:
    return sum(_sure_card_index(tile) is not None for tile in tiles) >= FEWEST_TILES


def _rules_out_old_card(new: SeenTile, old: SeenTile) -> bool:
    return bool(new.names[old.names.argmax()] < _DENIED_CHANCE)


def _is_replaced_by_another_card(
    old: SeenTile, new: SeenTile, cover: float, *, is_changed: bool
) -> bool:
    if cover >= _COVERED_SHARE:
        # An arm's edge over a tile does not turn it surely into another card.
        are_sure = None not in (_sure_card_index(old), _sure_card_index(new))
        return cover < _HALF_HIDDEN_SHARE and are_sure and _rules_out_old_card(new, old)
    return is_changed if _sure_card_index(old) is None else _rules_out_old_card(new, old)
