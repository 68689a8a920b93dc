"""Vision's readings and lessons, to and from their stored types. No other module joins the two."""

from base64 import b64decode, b64encode

import numpy as np

from paniclab_vision.store.formats import stored_types as stored
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.learning.family_box import CardLesson, FamilyBox, RollLesson
from paniclab_vision.vision.reading import Die, DieCandidate, Gap, Piece, Reading, Tile
from paniclab_vision.vision.ring.plane import Plane


def dump_box(box: FamilyBox) -> stored.Box:
    """Return the lessons as they are stored."""
    return stored.Box(
        tuple(
            stored.CardLesson(one.occasion, one.card, one.thumbnail, one.copies, one.is_reversed)
            for one in box.cards
        ),
        tuple(stored.RollLesson(one.occasion, one.names, one.thumbnails) for one in box.rolls),
    )


def load_box(box: stored.Box) -> FamilyBox:
    """Return stored lessons as vision takes them."""
    return FamilyBox(
        tuple(
            CardLesson(one.occasion, one.card, one.look, one.copies, one.is_reversed)
            for one in box.cards
        ),
        tuple(RollLesson(one.occasion, one.names, one.looks) for one in box.rolls),
    )


def dump_reading(reading: Reading) -> stored.Reading:
    """Return a reading as it is stored."""
    return stored.Reading(
        size=reading.size,
        problem=reading.problem,
        deck=reading.deck,
        ring=tuple(map(_dump_tile_or_gap, reading.ring)),
        dice={
            name: stored.Die(
                _dump_piece(die.piece) if die.piece else None, die.faces, die.has_rival
            )
            for name, die in reading.dice.items()
        },
        tokens={str(number): _dump_piece(piece) for number, piece in reading.tokens.items()},
        markers=tuple(map(_dump_piece, reading.markers)),
        mirrored=reading.mirrored,
        plane=stored.Plane(_pack_array(reading.plane.flatten)) if reading.plane else None,
        reduction=reading.reduction,
        flaw=reading.flaw,
        has_burnt_die=reading.has_burnt_die,
        finds=tuple(
            stored.Find(
                _dump_piece(one.piece),
                _pack_array(one.odds),
                _pack_thumbnail(one.thumbnail),
                one.is_burnt,
                one.is_leaning,
            )
            for one in reading.die_candidates
        ),
        blur=reading.blur,
        earlier_count=reading.earlier_count,
    )


def load_reading(reading: stored.Reading) -> Reading:
    """Return a stored reading as the referee takes it."""
    return Reading(
        size=reading.size,
        problem=reading.problem,
        deck=reading.deck,
        ring=list(map(_load_tile_or_gap, reading.ring)),
        dice={
            name: Die(_load_piece(die.piece) if die.piece else None, die.faces, die.has_rival)
            for name, die in reading.dice.items()
        },
        tokens={int(number): _load_piece(piece) for number, piece in reading.tokens.items()},
        markers=list(map(_load_piece, reading.markers)),
        mirrored=reading.mirrored,
        plane=Plane(_unpack_array(reading.plane.flatten)) if reading.plane else None,
        reduction=reading.reduction,
        flaw=reading.flaw,
        has_burnt_die=reading.has_burnt_die,
        die_candidates=[
            DieCandidate(
                _load_piece(one.piece),
                _unpack_array(one.odds),
                one.is_burnt,
                thumbnail=_unpack_thumbnail(one.look),
                is_leaning=one.is_leaning,
            )
            for one in reading.finds
        ],
        blur=reading.blur,
        earlier_count=reading.earlier_count,
    )


def _dump_tile_or_gap(entry: Tile | Gap) -> stored.Tile | stored.Gap:
    if isinstance(entry, Gap):
        return stored.Gap(
            "gap",
            _pack_array(entry.counts),
            tuple(map(_pack_array, entry.corners)),
            entry.outside,
            entry.located_counts,
        )
    return _dump_tile(entry)


def _dump_tile(entry: Tile) -> stored.Tile:
    return stored.Tile(
        kind="tile",
        center=_pack_array(entry.center),
        corners=_pack_array(entry.corners),
        cards=_pack_array(entry.cards),
        absent=entry.absent,
        white_arrows=entry.white_arrows,
        covered=entry.covered,
        tag=entry.card_id,
        look=_pack_thumbnail(entry.thumbnail),
        is_overlapped=entry.is_overlapped,
        swap_chance=entry.swap_chance,
        before_lessons=_dump_tile(entry.before_lessons) if entry.before_lessons else None,
        hidden=entry.hidden,
        is_burnt=entry.is_burnt,
    )


def _load_tile_or_gap(entry: stored.Tile | stored.Gap) -> Tile | Gap:
    if isinstance(entry, stored.Gap):
        counts = _unpack_array(entry.counts)
        # Format 1 kept only gaps that something covered.
        located = (
            tuple(range(len(counts))) if entry.located_counts is None else entry.located_counts
        )
        return Gap(counts, list(map(_unpack_array, entry.corners)), entry.outside, located)
    return _load_tile(entry)


def _load_tile(entry: stored.Tile) -> Tile:
    return Tile(
        center=_unpack_array(entry.center),
        corners=_unpack_array(entry.corners),
        cards=_unpack_array(entry.cards),
        absent=entry.absent,
        white_arrows=entry.white_arrows,
        covered=entry.covered,
        card_id=entry.tag,
        thumbnail=_unpack_thumbnail(entry.look),
        is_overlapped=entry.is_overlapped,
        swap_chance=entry.swap_chance,
        before_lessons=_load_tile(entry.before_lessons) if entry.before_lessons else None,
        hidden=entry.hidden,
        is_burnt=entry.is_burnt,
    )


def _dump_piece(piece: Piece) -> stored.Piece:
    return stored.Piece(_pack_array(piece.center), piece.size)


def _load_piece(piece: stored.Piece) -> Piece:
    return Piece(_unpack_array(piece.center), piece.size)


def _pack_array(array: Array) -> stored.PackedArray:
    return array.dtype.str, array.shape, b64encode(array.tobytes()).decode()


def _unpack_array(packed: stored.PackedArray) -> Array:
    kind, shape, data = packed
    array = np.frombuffer(b64decode(data, validate=True), kind).reshape(shape).copy()
    if not np.isfinite(array).all():
        raise ValueError(array)
    return array


def _pack_thumbnail(thumbnail: Array | None) -> stored.PackedArray | None:
    return None if thumbnail is None else _pack_array(thumbnail)


def _unpack_thumbnail(thumbnail: stored.PackedArray | None) -> Array | None:
    return None if thumbnail is None else _unpack_array(thumbnail)
