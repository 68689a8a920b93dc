"""What following a video tells the session. Times are seconds on the frames' own clock."""

from collections.abc import Mapping
from dataclasses import dataclass

from paniclab_vision.vision.reading import Reading


@dataclass(frozen=True)
class Looked:
    """The table was read afresh. Covered tiles are filled in from earlier frames."""

    reading: Reading
    has_roll: bool
    """Whether its dice are those of the last `DiceSettled`, with the evidence of every look."""


@dataclass(frozen=True)
class DiceSettled:
    """A new roll lies still. A die or two of it may be hidden."""

    since: float
    reading: Reading


@dataclass(frozen=True)
class DiceGone:
    """The last roll's dice have been gathered or thrown again."""


@dataclass(frozen=True)
class Restless:
    """Dice have been in view for a second, but the picture moves too much to call them still."""


@dataclass(frozen=True)
class Landed:
    """A hand has stayed on a tile. Each stay is told once, also a hand's second."""

    time: float
    """When it arrived."""
    hour: float
    """Where its player sits: from above 0 to 12, which is the picture's top."""
    tiles: Mapping[int, float]
    """By `Tile.tag`, the chance that it is on that tile. What is left is for no tile."""
    time_doubt: float = 0.0
    """The arrival may be that much earlier or later, beyond what the frame rate allows."""
    hour_doubt: float = 0.0
    """The player may sit that many hours to either side."""


Observation = Looked | DiceSettled | DiceGone | Restless | Landed


@dataclass(frozen=True)
class Moment:
    """All that one frame showed, in order."""

    time: float
    observations: tuple[Observation, ...] = ()
    landings_until: float | None = None
    """Every hand that arrived before this has been told. None when no hand is on its way."""
    frame_time: float = 1 / 30
    """The longest recent wait from one frame to the next."""
