"""Remember the ring from look to look, so that hands do not matter and each card keeps its tag."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from paniclab_vision.tracking.stabilise.moves import affine_at, fit_move, moved
from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Detections
from paniclab_vision.vision.imaging.arrays import Array, length, median
from paniclab_vision.vision.ring.loop import FEWEST_TILES
from paniclab_vision.vision.ring.tiles import SeenTile

_SURE, _DENIED = 0.97, 0.01
"""A card's chance."""
_TOUCHED, _COVERED, _HALF_HIDDEN, _CHANGED = 0.05, 0.12, 0.3, 0.4
"""Shares of a tile."""
_SAME_PLACE, _OVERLAP, _NUDGE = 0.45, 0.75, 0.1
"""In tiles."""
_MOST_CARDS = 0.6
"""When this share of the cards has moved as one, it was the camera that moved."""


@dataclass(frozen=True)
class Handling:
    """What the frames since the last look tell of each remembered tile, as shares of it."""

    under_arm: Array
    touched: Array
    changed: Array


Witness = Callable[[Array], Handling]
"""From the tiles' centres."""


def _centers(tiles: list[SeenTile]) -> Array:
    return np.array([tile.center for tile in tiles]).reshape(-1, 2)


def _card(tile: SeenTile) -> int | None:
    best = int(tile.names.argmax())
    return best if best < len(labels.CARDS) and tile.names[best] > _SURE else None


def _carried(tiles: list[SeenTile], move: Array) -> list[SeenTile]:
    return [
        replace(
            tile,
            center=moved(move, tile.center),
            axes=affine_at(move, tile.center)[:2, :2] @ tile.axes,
        )
        for tile in tiles
    ]


def _is_legible(tiles: list[SeenTile]) -> bool:
    return sum(_card(tile) is not None for tile in tiles) >= FEWEST_TILES


class RingMemory:
    """A reader may recall more than once in a look; only the last time is kept."""

    def __init__(self) -> None:
        self._tiles: list[SeenTile] = []
        self._recalled: list[SeenTile] | None = None
        self._tags = count()
        self._witness: Witness | None = None
        self._finds: Detections | None = None
        self._is_adrift = False
        """Whether the table was lost, and no look since has shown where its cards lie."""
        self.nudge: Array = np.eye(3)
        """How the picture had moved at the last look, beyond what `prepare` was told."""

    def prepare(self, move: Array, witness: Witness | None) -> None:
        """Before a look. There is no witness when the table was lost from sight."""
        self._tiles = _carried(self._tiles if self._recalled is None else self._recalled, move)
        self._recalled, self._witness, self._finds, self.nudge = None, witness, None, np.eye(3)
        self._is_adrift |= witness is None and _is_legible(self._tiles)

    def covered(self, point: Array, size: float) -> float:
        """The share of a square that was under a hand at the last look."""
        if self._finds is None:
            return 0
        return float(self._finds.covered(point[None], np.eye(2)[None] * size)[0])

    def recall(self, seen: list[SeenTile], finds: Detections) -> list[SeenTile]:
        self._finds, self._recalled, self.nudge = finds, None, np.eye(3)
        seen = [replace(tile, tag=next(self._tags)) for tile in seen]
        self._is_adrift &= not _is_legible(seen)
        if len(seen) < FEWEST_TILES - 1 or self._is_adrift:
            return seen
        if self._tiles:
            side = median(np.sqrt(np.abs(np.linalg.det([tile.axes for tile in seen])))) + 1e-6
            self.nudge = self._camera_move(seen, side)
            seen = self._merged(_carried(self._tiles, self.nudge), seen, finds, side)
        self._recalled = seen
        return seen

    def _camera_move(self, seen: list[SeenTile], side: float) -> Array:
        old_cards, cards = list(map(_card, self._tiles)), list(map(_card, seen))
        pairs = [
            (old.center, new.center)
            for old, old_card in zip(self._tiles, old_cards, strict=True)
            for new, card in zip(seen, cards, strict=True)
            if card is not None and old_card == card
        ]
        if len(pairs) < FEWEST_TILES:
            return np.eye(3)
        before, after = np.array(pairs).transpose(1, 0, 2)
        most = _MOST_CARDS * min(len(each) - each.count(None) for each in (old_cards, cards))
        if (length(after - before) < _NUDGE * side).sum() >= most:
            return np.eye(3)
        move, agreeing = fit_move(before, after, side)
        return move if agreeing >= max(most, FEWEST_TILES) else np.eye(3)

    def _merged(
        self, known: list[SeenTile], seen: list[SeenTile], finds: Detections, side: float
    ) -> list[SeenTile]:
        centers = _centers(known)
        apart = length(centers[:, None] - _centers(seen)) / side
        nothing = np.zeros(len(known))
        handling = (
            self._witness(centers) if self._witness else Handling(nothing, nothing + 1, nothing)
        )
        covered = finds.covered(centers, np.array([tile.axes for tile in known]))
        covered = np.maximum(covered, handling.under_arm)
        merged, remembered, is_relaid = list(seen), list(seen), False
        for index, old in enumerate(known):
            place, cover = int(apart[index].argmin()), float(covered[index])
            is_touched = handling.touched[index] > _TOUCHED
            new, kept = seen[place], replace(old, covered=cover)
            if apart[index, place] > _SAME_PLACE or apart[:, place].argmin() != index:
                if cover < _COVERED and is_touched:
                    is_relaid |= _card(old) is not None
                elif apart[index, place] > _OVERLAP and (
                    cover >= _COVERED or _card(old) is not None
                ):
                    remembered.append(kept)
                continue
            is_changed = handling.changed[index] > _CHANGED
            if is_touched and _is_another(old, new, cover, is_changed=is_changed):
                is_relaid = True
                continue
            merged[place] = remembered[place] = replace(new, tag=old.tag)
            if cover >= _COVERED and (_card(old) is not None or _card(new) is None):
                remembered[place] = kept
            elif _card(old) is not None and _card(new) != _card(old):
                # The card has not moved, so one of the two readings is wrong.
                is_disputed = new.names[: len(labels.CARDS)].sum() > 0.5 and _denies(new, old)
                names = (old.names + new.names) / 2 if is_disputed else old.names
                remembered[place] = replace(kept, names=names)
            elif _card(new) is None and not is_touched:
                remembered[place] = replace(new, tag=old.tag, names=(old.names + new.names) / 2)
        if not is_relaid:
            return remembered
        # When cards have moved, what hands hide may have changed too.
        return merged


def _denies(new: SeenTile, old: SeenTile) -> bool:
    return bool(new.names[old.names.argmax()] < _DENIED)


def _is_another(old: SeenTile, new: SeenTile, cover: float, *, is_changed: bool) -> bool:
    if cover >= _COVERED:
        # An arm's edge over a tile does not turn it surely into another card.
        return cover < _HALF_HIDDEN and None not in (_card(old), _card(new)) and _denies(new, old)
    if _card(old) is not None:
        return _denies(new, old)
    return is_changed
