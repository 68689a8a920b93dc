"""Where the players sit, as hours of a clock: 12 is the picture's top, 3 its right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from paniclab_vision.game.names import checked_names
from paniclab_vision.game.race import Blackout, Call, Touch, call
from paniclab_vision.locales import InputError

Seats = Mapping[str, float]
CLOCK_HOURS = 12
_SAME_SIDE_HOURS = 1.25  # One player's two hands come from no further apart.
_FURTHEST_HOURS = 2.75  # With everybody seated, a hand this far from a seat is still its owner's.
_LEAST_LEAD_HOURS = 0.1  # A seat must be nearer by this much to rule out the next one.
_SHARED_HOURS = 4.8  # Divided by the players: a little under half the way to a neighbour.
_SUPPOSED_PLAYERS = 6  # While nobody knows how many play.
_SIDE = "\0"  # Begins the owner's name of a hand from an unclaimed side.
_STRANGER = "\1"  # Begins that of a hand that does not play.


def apart(one: float, other: float) -> float:
    """Return the hours between two seats, the shorter way round."""
    return abs((one - other + 6) % 12 - 6)


def on_the_clock(hour: float) -> float:
    """Return an hour as one from above 0 to 12."""
    return round(hour % 12, 2) or 12


def checked_hour(hour: float) -> float:
    """Return a given hour on the clock, or raise InputError."""
    if not 0 <= hour <= CLOCK_HOURS:
        raise InputError("A seat is an hour from 1 to 12, as on a clock laid on the picture.")
    return on_the_clock(hour)


def parse_seats(typed: Sequence[str]) -> Seats:
    """Read seats that are typed as `NAME=HOUR`."""
    names, hours = [], []
    for text in typed:
        name, _, hour = text.rpartition("=")
        try:
            hours.append(float(hour.replace(",", ".").replace("\N{ARABIC DECIMAL SEPARATOR}", ".")))
        except ValueError:
            raise InputError("'{word}' is not a seat. Write it like Sara=3.", word=text) from None
        names.append(name)
    return dict(zip(checked_names(names), map(checked_hour, hours), strict=True))


def side_of(owner: str) -> int | None:
    """Return the hour that a hand's owner goes by, if it is no player."""
    return int(owner[1:]) if owner.startswith((_SIDE, _STRANGER)) else None


def is_unclaimed(owner: str) -> bool:
    """Tell whether a hand's owner is a side of the table that nobody has claimed."""
    return owner.startswith(_SIDE)


@dataclass(frozen=True)
class Bearing:
    """A turn, and perhaps a mirroring, that takes seats' hours from one picture to another."""

    turn: float = 0.0
    is_flipped: bool = False

    def of(self, hour: float) -> float:
        """Return an hour of the first clock as one of the second."""
        return on_the_clock((-hour if self.is_flipped else hour) + self.turn)

    def then(self, other: "Bearing") -> "Bearing":
        """Return this bearing followed by another."""
        return Bearing(other.of(self.turn) % 12, self.is_flipped != other.is_flipped)

    @property
    def back(self) -> "Bearing":
        """The bearing that undoes this one."""
        return self if self.is_flipped else Bearing(-self.turn)


@dataclass(frozen=True)
class Lineup:
    """Who races, and where they sit. With no `names` nobody knows who plays."""

    names: tuple[str, ...] = ()
    seats: Seats = field(default_factory=dict)
    delays: Mapping[str, float] = field(default_factory=dict)
    strangers: tuple[float, ...] = ()
    """The hours of people who do not play."""
    opponent: str | None = None
    """The one of the `names` that is the referee."""
    claims: tuple[tuple[float, str | None], ...] = ()
    """The players' answers to "whose hand?": an hour, and a name or None for no player."""

    @property
    def people(self) -> tuple[str, ...]:
        """The players' names, without the referee's."""
        return tuple(name for name in self.names if name != self.opponent)

    def call(
        self,
        touches: Sequence[Touch],
        answer: str | None,
        blackouts: Sequence[Blackout],
        opponent: float | None,
    ) -> Call:
        """Call a race. `opponent` is when the referee reached the answer, if it has."""
        sides: dict[str, float] = {}
        owners = [self._possible_owners(touch, sides) for touch in touches]
        if self.opponent and answer and opponent is not None:
            touches = (*touches, Touch(opponent, 0, {answer: 1}, frame_time=0))
            owners.append((self.opponent,))
        return call(touches, owners, answer, self.names, self.delays, blackouts)

    def _possible_owners(self, touch: Touch, sides: dict[str, float]) -> tuple[str, ...]:
        """Return whose hand a touch may be, by its hour. An unseated one is added to `sides`."""
        if self.opponent and len(self.people) == 1:
            return self.people
        strangers = {
            _STRANGER + _whole_hour_label(hour): hour
            for hour in self.strangers
            if all(
                apart(hour, seat) > _seat_tolerance_hours(len(self.people))
                for seat in self.seats.values()
            )
        }
        is_full = len(self.seats) >= len(self.people) > 0
        # Until all are seated, the hand may be that of a neighbour who has no seat yet.
        reach = _FURTHEST_HOURS if is_full else _seat_tolerance_hours(len(self.people))
        if known := _nearest(touch, {**self.seats, **strangers}, reach):
            return () if strangers.keys() >= set(known) else known
        reach = _seat_tolerance_hours(max(len(self.people), len(sides) + 1, _SUPPOSED_PLAYERS))
        for hour, name in self.claims:
            if apart(hour, touch.hour) <= reach:
                return (name,) if name else ()
        if not _nearest(touch, sides, reach):
            sides[_SIDE + _whole_hour_label(touch.hour)] = touch.hour
        return _nearest(touch, sides, reach)


def _whole_hour_label(hour: float) -> str:
    return str(round(hour) % 12 or 12)


def _seat_tolerance_hours(players: int) -> float:
    """Return how far from a seat a hand may come and still be that seat's."""
    return min(_SAME_SIDE_HOURS, _SHARED_HOURS / max(players, 1))


def _nearest(touch: Touch, seats: Seats, reach: float) -> tuple[str, ...]:
    """Return those whose hand that may be, the likeliest first."""
    names = sorted(seats, key=lambda name: apart(seats[name], touch.hour))
    if not names or (nearest := apart(seats[names[0]], touch.hour)) > reach:
        return ()
    lead = 2 * touch.hour_sigma + _LEAST_LEAD_HOURS
    return tuple(name for name in names if apart(seats[name], touch.hour) - nearest < lead)
