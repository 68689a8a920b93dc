"""Tell one roll from the next. Places are in the pixels of the frame that was last looked at."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from paniclab_vision.live.evidence import pooled
from paniclab_vision.live.moves import moved_die, moved_piece
from paniclab_vision.vision.arrays import Array, length
from paniclab_vision.vision.reading import Die, Piece, Reading

DICE = 4
_FEWEST_SEEN, _MOST_DICE, _MOST_LOOKS = 2, 3, 8
_SURE, _READ = 0.98, 0.99


def is_seen(die: Die) -> bool:
    return die.piece is not None and sum(die.faces.values()) > 0.2


def unseen(die: Die) -> Die:
    return replace(die, piece=None, faces=dict.fromkeys(die.faces, 0.0))


def _face(die: Die) -> str | None:
    return next((face for face, chance in die.faces.items() if chance > _SURE), None)


def _is_at(one: Piece | None, other: Piece | None) -> bool:
    return bool(one and other and length(one.center - other.center) < 0.6 * one.size)


@dataclass
class Roll:
    since: float
    looks: dict[str, list[Die]]
    """For each die, the looks that saw it; or else the latest, which did not."""
    is_turned: bool = False
    """Whether a die or two have been given another face since."""
    has_unseen_hands: bool = False
    """Whether hands came onto the ring while it was lost from sight."""
    gathered: set[str] = field(default_factory=set)
    """The dice that a look has missed from bare table."""
    _vacated: set[str] = field(default_factory=set)

    @property
    def dice(self) -> dict[str, Die]:
        return {name: pooled(looks) for name, looks in self.looks.items()}

    @property
    def pieces(self) -> dict[str, Piece]:
        latest = ((name, looks[-1]) for name, looks in self.looks.items())
        return {name: die.piece for name, die in latest if die.piece and is_seen(die)}

    @property
    def is_gathered(self) -> bool:
        return len(self.gathered) >= max(min(_MOST_DICE, len(self.pieces)), 1)

    @property
    def is_read(self) -> bool:
        return all(max(die.faces.values()) > _READ for die in self.dice.values())

    def notice(self, vacated: dict[str, bool | None], *, is_hand_near: bool) -> bool:
        """Take in what a frame shows of each die's place. True when the roll is over."""
        self._vacated = {
            name
            for name, is_bare in vacated.items()
            if is_bare or (is_bare is None and name in self._vacated)
        }
        gone = len(self._vacated | self.gathered)
        is_any_seen = any(
            is_bare is False for name, is_bare in vacated.items() if name not in self.gathered
        )
        # The hand that gathers the dice hides the places of some.
        least = _MOST_DICE if is_any_seen else 1 if is_hand_near else _FEWEST_SEEN
        return gone >= max(min(least, len(vacated)), 1)

    def add(self, dice: dict[str, Die], is_disturbed: Callable[[Piece], bool]) -> None:
        self.is_turned = False
        for name, die in self._in_order(dice).items():
            looks = self.looks[name]
            known = pooled(looks)
            self.gathered -= {name} if is_seen(die) else set()
            if not is_seen(known):
                self.looks[name] = [die]
            elif die.piece is None or not is_seen(die):
                continue
            elif _is_at(known.piece, die.piece) and not is_disturbed(die.piece):
                self.looks[name] = [*looks, die][-_MOST_LOOKS:]
            elif _face(known) is None:
                self.looks[name] = [die]
            elif _face(die) == _face(known):
                looks[-1] = replace(looks[-1], piece=die.piece)
            else:
                self.is_turned |= _face(die) is not None

    def _in_order(self, dice: dict[str, Die]) -> dict[str, Die]:
        """The two shape dice are alike, so a look may name them either way round."""
        if "shape-1" not in dice:
            return dice
        swapped = {**dice, "shape-1": dice["shape-2"], "shape-2": dice["shape-1"]}

        def fit(order: dict[str, Die]) -> float:
            pairs = [(self.looks[name][-1], order[name]) for name in ("shape-1", "shape-2")]
            return sum(
                2 * _is_at(old.piece, new.piece) + (_face(old) == _face(new)) for old, new in pairs
            )

        return max(dice, swapped, key=fit)


@dataclass
class Rolls:
    current: Roll | None = None
    _left: list[Piece] = field(default_factory=list)
    """Where the dice of the last roll lay: one that was not gathered is no new roll."""

    def carry(self, move: Array) -> None:
        if self.current:
            for looks in self.current.looks.values():
                looks[-1] = moved_die(move, looks[-1])
        self._left = [moved_piece(move, piece) for piece in self._left]

    def end(self) -> None:
        self._left = list(self.current.pieces.values()) if self.current else self._left
        self.current = None

    def is_over(self, reading: Reading, is_bare: Callable[[Piece], bool]) -> bool:
        """Dice under a hand may still be there. Dice gone from bare table have been gathered."""
        if self.current is None or not reading.dice:
            return False
        if set(reading.dice) != set(self.current.looks):
            return True
        roll, new = self.current, seen_pieces(reading)
        old = roll.pieces
        missing = {name for name in old if not any(_is_at(old[name], other) for other in new)}
        strangers = sum(not any(_is_at(piece, other) for other in old.values()) for piece in new)
        roll.gathered = {name for name in missing if name in roll.gathered or is_bare(old[name])}
        if min(strangers, len(missing)) >= _MOST_DICE or roll.is_gathered:
            return True
        is_replaced = strangers >= _MOST_DICE or min(strangers, len(roll.gathered)) >= _FEWEST_SEEN
        return len(missing) == len(old) and is_replaced

    def is_new(self, reading: Reading) -> bool:
        """Whether a reading, while no roll lies on the table, shows one."""
        seen = seen_pieces(reading)
        self._left = [old for old in self._left if any(_is_at(old, new) for new in seen)]
        return len(seen) - len(self._left) >= (1 if len(seen) == DICE else _FEWEST_SEEN)

    def begin(self, since: float, reading: Reading) -> Roll:
        self.current = Roll(since, {name: [die] for name, die in reading.dice.items()})
        self._left = []
        return self.current

    def forget(self) -> None:
        """Let the dice that have not moved be part of the next roll."""
        self._left = []


def seen_pieces(reading: Reading) -> list[Piece]:
    return [die.piece for die in reading.dice.values() if die.piece and is_seen(die)]
