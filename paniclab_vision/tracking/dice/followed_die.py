"""One die through a throw: lying, in a hand, rolling, or out of view."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf

from paniclab_vision.tracking.dice.die_places import DiePlaces
from paniclab_vision.tracking.dice.evidence import pooled
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.carry import carry_die
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.reading import Die, Piece

_SETTINGS = SETTINGS.dice


class DieState(Enum):
    """Where a die is. One under an arm keeps the state that it had."""

    LYING = auto()
    IN_HAND = auto()  # Its place is bare, and no read has found it since.
    ROLLING = auto()  # It has moved with no hand on it, or is not yet seen to lie still.
    OUT_OF_VIEW = auto()  # A read with no arm in the way did not find it.


def seen_piece(die: Die) -> Piece | None:
    """Return where a read found the die, if it did."""
    return die.piece if sum(die.faces.values()) > _SETTINGS.seen_chance else None


def is_at(one: Piece, other: Piece) -> bool:
    """Tell whether two pieces are at the same place."""
    return bool(length(one.center - other.center) < _SETTINGS.same_place_sides * one.size)


def likeliest_face(die: Die) -> str:
    """Return the face that the die most likely shows."""
    return max(die.faces, key=die.faces.__getitem__)


def _has_sure_face(die: Die) -> bool:
    return max(die.faces.values()) > _SETTINGS.sure_chance


@dataclass
class Rest:
    """A die where it has come to rest.

    Attributes:
        reads: Those that saw it there, the latest last.
        since: When it stopped.
        read_at: When the first of them was taken.
        close_up: The die as that read saw it.
        pattern: Its local contrast in the stabilised view, by which frames tell that it is there.
        was_thrown: Whether it rolled there, as against being slid or lying there unseen.
    """

    reads: list[Die]
    since: float
    read_at: float
    close_up: Array
    pattern: Array
    was_thrown: bool

    @property
    def piece(self) -> Piece:
        """Where it lies, in the pixels of the frame that was last read."""
        assert self.reads[-1].piece is not None
        return self.reads[-1].piece

    @property
    def die(self) -> Die:
        """What all its reads add up to."""
        return pooled(self.reads)


class FollowedDie:
    """One die of the four, followed by reads of the table and by the frames between them.

    Attributes:
        rest: Where it lies, or last lay.
        counted: Its rest in the roll that was last told. It is `rest`, unless it was thrown since.
        left_at: When it was first seen to have left that place.
    """

    def __init__(self) -> None:
        self.state = DieState.OUT_OF_VIEW
        self.rest: Rest | None = None
        self.counted: Rest | None = None
        self.left_at = inf
        self._found: Rest | None = None  # Where it may have stopped rolling.
        self._spun_at = -inf

    @property
    def is_thrown(self) -> bool:
        """Whether it lies where it was thrown after the last roll was told."""
        return self.state is DieState.LYING and self.rest is not self.counted

    @property
    def has_left(self) -> bool:
        """Whether it was part of the last roll, and no longer lies as it did."""
        return self.counted is not None and (self.is_thrown or self.state is not DieState.LYING)

    @property
    def is_stopping(self) -> bool:
        """Whether the next frames will show if it lies where the last read found it."""
        return self._found is not None

    def count(self) -> None:
        """Make this die part of a new roll, if it lies still."""
        self.rest = self.counted = self.rest if self.state is DieState.LYING else None
        self.left_at = inf

    def release(self) -> None:
        """End its roll. If it has left, then wherever it is seen next it was thrown."""
        if self._found:
            self._found.was_thrown = True
        if self.state is DieState.ROLLING and not self._found:
            self.state = DieState.IN_HAND
        if self.has_left:
            self.rest, self.counted = self.rest if self.is_thrown else None, None

    def rewind(self) -> None:
        """Forget its times, since the clock has started again."""
        self._found, self._spun_at, self.left_at = None, -inf, inf
        if self.rest:
            self.rest.since = self.rest.read_at = -inf

    def carry(self, homography: Array) -> None:
        """Move its places into the pixels of the frame that is being read."""
        rests = {id(rest): rest for rest in (self.rest, self.counted, self._found) if rest}
        for rest in rests.values():
            rest.reads[-1] = carry_die(rest.reads[-1], homography)

    def check_place(self, places: DiePlaces) -> None:
        """Learn from a frame whether it is still in its place."""
        rest = self.rest
        if rest is None or self.state is DieState.ROLLING or places.is_hidden(rest.piece):
            return
        if places.shows(rest.piece, rest.pattern):
            # After a read has missed it, only a read can find it again.
            if self.state is DieState.IN_HAND and not places.is_disturbed(rest.piece):
                self._mark_lying(rest)
        elif self.state is DieState.LYING and places.is_disturbed(rest.piece):
            was_handled = places.covered_at(rest.piece) > rest.read_at
            self._mark_left_its_place(
                DieState.IN_HAND if was_handled else DieState.ROLLING, places.time
            )

    def check_stillness(self, places: DiePlaces) -> bool:
        """Learn from a frame whether it has stopped rolling, and tell whether it just did."""
        if (found := self._found) is None or places.time <= found.read_at:
            return False
        piece = found.piece
        has_moved = not places.shows(piece, found.pattern) or places.has_turned(
            piece, found.close_up
        )
        if has_moved and not places.is_hidden(piece):
            self._found, self._spun_at = None, places.time
            return False
        is_checked = places.time - found.read_at >= _SETTINGS.spin_check_seconds
        if not is_checked or places.time - found.since < _SETTINGS.still_seconds:
            return False
        if not found.was_thrown and self.rest and _has_sure_face(self.rest.die):
            # A slid die shows what it showed.
            self.rest.reads[-1] = replace(self.rest.reads[-1], piece=found.piece)
            found.reads = self.rest.reads
        if not found.was_thrown and self.rest is self.counted:
            self.counted = found
        self._mark_lying(found)
        return True

    def read(self, die: Die, places: DiePlaces, *, is_place_bare: bool, lay_unseen: bool) -> None:
        """Learn from a read of the table.

        Args:
            die: What the read made of this die.
            places: The frame that was read.
            is_place_bare: Whether the place where it last lay has changed, and is in plain sight.
            lay_unseen: Whether the place where it is found may have held it since the roll began.
        """
        piece, rest = seen_piece(die), self.rest
        if piece and self._found and is_at(self._found.piece, piece):
            return
        if piece and rest and is_at(rest.piece, piece):
            self._read_again(rest, die, places)
        elif piece and self._is_believed(die, piece, places):
            if rest and not (lay_unseen and not _has_sure_face(rest.die)):
                self._note_found_at_new_place(
                    die, piece, places, was_thrown=not _was_slid(rest, die, piece, places)
                )
            else:
                self._note_found_at_new_place(die, piece, places, was_thrown=not lay_unseen)
        elif is_place_bare or self.state is not DieState.LYING:
            is_held = places.foreground.arms[places.view.beyond < 0].any()
            self._mark_left_its_place(
                DieState.IN_HAND if is_held else DieState.OUT_OF_VIEW, places.time
            )

    def _read_again(self, rest: Rest, die: Die, places: DiePlaces) -> None:
        """Take in a read that finds the die where it lay: more evidence, or a turn on the spot."""
        assert die.piece is not None
        known, is_disturbed = rest.die, places.is_disturbed(die.piece)
        is_turned = _has_sure_face(die) and likeliest_face(die) != likeliest_face(known)
        # A die that was turned over on its spot may change too few pixels of the stabilised view.
        is_disturbed = is_disturbed or (is_turned and places.has_turned(die.piece, rest.close_up))
        if is_disturbed and (is_turned or not _has_sure_face(known)):
            self._note_found_at_new_place(die, die.piece, places, was_thrown=_has_sure_face(known))
            return
        if not is_disturbed:
            rest.reads = [*rest.reads, die][-_SETTINGS.most_reads :]
        if not places.is_hidden(die.piece):
            rest.pattern = places.pattern(die.piece)
        self._mark_lying(rest)

    def _is_believed(self, die: Die, piece: Piece, places: DiePlaces) -> bool:
        """Tell whether to trust a read that finds the die elsewhere. It may be a fingernail."""
        if self.rest is None or not _has_sure_face(self.rest.die):
            return True
        may_lie_there = self.state is DieState.LYING and places.is_hidden(self.rest.piece)
        has_arrived = places.arrived_at(piece) > self.rest.read_at and not places.is_hidden(piece)
        return has_arrived or (_has_sure_face(die) and not may_lie_there)

    def _note_found_at_new_place(
        self, die: Die, piece: Piece, places: DiePlaces, *, was_thrown: bool
    ) -> None:
        since = max(places.rested_at(piece), self._spun_at)
        # A pale die shows no motion, so it is only known to have left by now.
        was_seen_to_move = self.rest is not None and since > self.rest.read_at
        self._mark_left_its_place(DieState.ROLLING, since if was_seen_to_move else places.time)
        close_up, pattern = places.close_ups(piece)[0], places.pattern(piece)
        self._found = Rest([die], since, places.time, close_up, pattern, was_thrown)

    def _mark_lying(self, rest: Rest) -> None:
        self.state, self.rest, self._found = DieState.LYING, rest, None
        self.left_at = inf if rest is self.counted else self.left_at

    def _mark_left_its_place(self, state: DieState, time: float) -> None:
        self.state, self.left_at, self._found = state, min(self.left_at, time), None


def _was_slid(rest: Rest, die: Die, piece: Piece, places: DiePlaces) -> bool:
    """A slid die keeps its face, and does not move once the hand has left it."""
    has_turned = _has_sure_face(rest.die) and likeliest_face(die) != likeliest_face(rest.die)
    left_behind = places.rested_at(piece) - places.covered_at(piece)
    return not has_turned and left_behind < _SETTINGS.slid_seconds
