"""Where the players sit, as hours of a clock: 12 is the picture's top, 3 its right."""

from collections.abc import Mapping, Sequence

from paniclab_vision.game.names import checked_names
from paniclab_vision.language import InputError

Seats = Mapping[str, float]
_SAME_SIDE, _FURTHEST, _LEAST_LEAD = 1.25, 2.75, 0.1
"""In hours."""


def apart(one: float, other: float) -> float:
    return abs((one - other + 6) % 12 - 6)


def checked_hour(hour: float) -> float:
    if not 0 <= hour <= 12:
        raise InputError("A seat is an hour from 1 to 12, as on a clock laid on the picture.")
    return round(hour, 2) or 12


def parse_seats(typed: Sequence[str]) -> Seats:
    """Each is `NAME=HOUR`."""
    names, hours = [], []
    for text in typed:
        name, _, hour = text.rpartition("=")
        try:
            hours.append(float(hour.replace(",", ".").replace("\N{ARABIC DECIMAL SEPARATOR}", ".")))
        except ValueError:
            raise InputError("'{word}' is not a seat. Write it like Sara=3.", word=text) from None
        names.append(name)
    return dict(zip(checked_names(names), map(checked_hour, hours), strict=True))


def side_name(hour: float) -> str:
    return str(round(hour) % 12 or 12)


def owners(hour: float, doubt: float, seats: Seats, players: int) -> tuple[str, ...]:
    """Whose a hand from there may be, the likeliest first. None, if it comes from a new side.

    `players` counts those with no seat too, and is 0 when nobody knows how many there are.
    """
    names = sorted(seats, key=lambda name: apart(seats[name], hour))
    # The hand may be that of a neighbour who has no seat yet.
    reach = _FURTHEST if len(seats) >= players > 0 else min(_SAME_SIDE, 4.8 / max(players, 1))
    if not names or (nearest := apart(seats[names[0]], hour)) > reach:
        return ()
    lead = 2 * doubt + _LEAST_LEAD
    return tuple(name for name in names if apart(seats[name], hour) - nearest < lead)
