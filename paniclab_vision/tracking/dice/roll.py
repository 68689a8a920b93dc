"""One roll: what its dice show, and whether they have gone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from paniclab_vision.tracking.dice.evidence import pooled
from paniclab_vision.tracking.stabilise.moves import moved_die
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.reading import Die, Piece, Reading

DICE, FEWEST_DICE, _MOST_DICE = 4, 2, 3
_MOST_LOOKS = 8
_SEEN, _SURE, _READ = 0.2, 0.98, 0.99
_SAME_PLACE = 0.6
"""In a die's sides."""


def is_seen(die: Die) -> bool:
    return die.piece is not None and sum(die.faces.values()) > _SEEN


def unseen(die: Die) -> Die:
    return replace(die, piece=None, faces=dict.fromkeys(die.faces, 0.0))


def _face(die: Die) -> str | None:
    return next((face for face, chance in die.faces.items() if chance > _SURE), None)


def is_at(one: Piece | None, other: Piece | None) -> bool:
    return bool(one and other and length(one.center - other.center) < _SAME_PLACE * one.size)


@dataclass
class Roll:
    looks: dict[str, list[Die]]
    """For each die, the looks that saw it; or else the latest, which did not."""
    is_turned: bool = False
    """Whether the last look saw a die or two with another face."""
    is_changed: bool = False
    """Whether that was no accident of the race, or the dice are of another deck."""
    _missed: set[str] = field(default_factory=set)
    """The dice that a look has missed. The backdrop has learnt their places since."""
    _vacated: set[str] = field(default_factory=set)
    """Those whose places a frame has shown bare."""
    _is_any_lying: bool = True
    _is_hand_near: bool = False

    def __post_init__(self) -> None:
        self._weigh()

    def _weigh(self) -> None:
        self.is_read = all(max(die.faces.values()) > _READ for die in self.dice.values())

    @property
    def dice(self) -> dict[str, Die]:
        return {name: pooled(looks) for name, looks in self.looks.items()}

    @property
    def pieces(self) -> dict[str, Piece]:
        latest = ((name, looks[-1]) for name, looks in self.looks.items())
        return {name: die.piece for name, die in latest if die.piece and is_seen(die)}

    @property
    def is_over(self) -> bool:
        """The hand that gathers the dice hides the places of some, so fewer need be missed."""
        least = _MOST_DICE if self._is_any_lying else 1 if self._is_hand_near else FEWEST_DICE
        gone = len(self._missed | self._vacated)
        return self.is_changed or gone >= max(min(least, len(self.pieces)), 1)

    def carry(self, move: Array) -> None:
        for looks in self.looks.values():
            looks[-1] = moved_die(move, looks[-1])

    def glance(self, vacated: dict[str, bool | None], *, is_hand_near: bool) -> None:
        """Take in whether a frame shows each die's place bare. None is for a hidden one."""
        hidden = {name for name, is_bare in vacated.items() if is_bare is None}
        bare = {name for name, is_bare in vacated.items() if is_bare}
        self._vacated = bare | (self._vacated & hidden)
        self._is_any_lying = bool(vacated.keys() - hidden - bare - self._missed)
        self._is_hand_near = is_hand_near

    def count(self, reading: Reading, is_bare: Callable[[Piece], bool]) -> None:
        """Take in a look. A die under a hand may still be there, unless most lie elsewhere."""
        self.is_changed = set(reading.dice) != set(self.looks)
        old, new = self.pieces, seen_pieces(reading)
        missing = {name for name in old if not any(is_at(old[name], other) for other in new)}
        strangers = sum(not any(is_at(piece, other) for other in old.values()) for piece in new)
        self._missed = {
            name
            for name in missing
            if name in self._missed or strangers >= _MOST_DICE or is_bare(old[name])
        }
        self._vacated &= missing
        self._is_any_lying, self._is_hand_near = missing != old.keys(), False

    def add(self, dice: dict[str, Die], is_disturbed: Callable[[Piece], bool]) -> None:
        self.is_turned = False
        for name, die in self._in_order(dice).items():
            looks = self.looks[name]
            known = pooled(looks)
            self._missed -= {name} if is_seen(die) else set()
            if not is_seen(known):
                self.looks[name] = [die]
            elif die.piece is None or not is_seen(die):
                continue
            elif is_at(known.piece, die.piece) and not is_disturbed(die.piece):
                self.looks[name] = [*looks, die][-_MOST_LOOKS:]
            elif _face(known) is None:
                self.looks[name] = [die]
            elif _face(die) == _face(known):
                looks[-1] = replace(looks[-1], piece=die.piece)
            else:
                self.is_turned |= _face(die) is not None
        self._weigh()

    def _in_order(self, dice: dict[str, Die]) -> dict[str, Die]:
        """The two shape dice are alike, so a look may name them either way round."""
        if "shape-1" not in dice:
            return dice
        swapped = {**dice, "shape-1": dice["shape-2"], "shape-2": dice["shape-1"]}

        def fit(order: dict[str, Die]) -> float:
            pairs = [(self.looks[name][-1], order[name]) for name in ("shape-1", "shape-2")]
            return sum(
                2 * is_at(old.piece, new.piece) + (_face(old) == _face(new)) for old, new in pairs
            )

        return max(dice, swapped, key=fit)


def seen_pieces(reading: Reading) -> list[Piece]:
    return [die.piece for die in reading.dice.values() if die.piece and is_seen(die)]
