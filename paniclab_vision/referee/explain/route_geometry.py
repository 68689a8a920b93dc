"""Where a route runs on a picture. The marked picture and the page both draw what this gives.

Points are complex numbers while they are worked on, and pixels of the full-size photo after.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from paniclab_vision.game.ruling import Move, Ruling
from paniclab_vision.referee.table import Point, Table

_LABEL_CLEARANCE_CARDS = 0.24  # A card's number lies just inside the ring.
_LANE_CLEARANCE_CARDS = 0.62  # The route runs inside the numbers.
_LAP_SPACING_CARDS = 0.45  # Each lap runs further in, so that laps do not hide each other.
_WIDEST_LANE_CARDS = 0.8  # All laps together, so that a second route still has room.
_LANE_GAP_CARDS = 0.55  # Between the true route and a mistaken one.
_ARROWHEAD_CARDS = 0.3  # Its length. On a phone a card is only 25 pixels wide.
_EDGE_SHARE = 0.85  # A card that lies askew reaches less far than its corner.
_DEEPEST_SHARE = 0.9  # Of the way to the ring's middle, which a narrow ring must not overshoot.


@dataclass(frozen=True)
class Leg:
    """The arrow from one stop of a route to the next."""

    start: Point
    end: Point
    arrowhead: tuple[Point, Point, Point]
    is_duct: bool
    """Whether it leads from one vent to the next, and skips the cards between."""


@dataclass(frozen=True)
class RouteShape:
    """A route as a line: a stop beside each card that it visits, and the legs between them."""

    stops: tuple[Point, ...]
    legs: tuple[Leg, ...]


class RingGeometry:
    """A table's ring in its picture."""

    def __init__(self, table: Table) -> None:
        self._corners = [[complex(*at) for at in place.corners or ()] for place in table.ring]
        self._centers = [_mean(corners) for corners in self._corners]
        self._middle = _mean(self._centers)
        diagonals = sorted(abs(corners[0] - corners[2]) for corners in self._corners)
        self.card_side: float = diagonals[len(diagonals) // 2] / 2**0.5
        """The side of a typical card, in pixels."""

    def label_point(self, place: int) -> Point:
        """Return where a card's number goes."""
        return self.inside(place, _LABEL_CLEARANCE_CARDS)

    def inside(self, place: int, clearance_cards: float) -> Point:
        """Return the point that lies so many card sides past a card's inner edge."""
        center = self._centers[place]
        way = _unit_vector(self._middle - center)
        reach = max(((at - center) / way).real for at in self._corners[place])
        # A leaning camera shortens the far cards, and the space beside them.
        clearance = clearance_cards * min(2 * reach, self.card_side)
        deepest = _DEEPEST_SHARE * abs(self._middle - center)
        return _rounded_point(center + way * min(_EDGE_SHARE * reach + clearance, deepest))

    def route(self, ruling: Ruling) -> RouteShape:
        """Return the true route."""
        return self._join_stops_with_arrows(ruling, self._stops(ruling, _LANE_CLEARANCE_CARDS), 0)

    def mistaken_route(self, astray: Ruling, ruling: Ruling, fork_step: int) -> RouteShape:
        """Return a mistaken route from its fork on, in a lane inside the true one."""
        lane = _LANE_CLEARANCE_CARDS + self._depths(ruling)[-1] + _LANE_GAP_CARDS
        stops = self._stops(astray, lane)[fork_step:]
        if astray.start == ruling.start:
            stops[0] = self.route(ruling).stops[fork_step]
        return self._join_stops_with_arrows(astray, stops, fork_step)

    def _depths(self, ruling: Ruling) -> list[float]:
        """Return how far each step lies inside the first, in card sides."""
        count, way = len(self._centers), 1 if ruling.clockwise else -1
        strides = (
            (after.place - before.place) * way % count for before, after in pairwise(ruling.route)
        )
        laps = [passed / count for passed in accumulate(strides, initial=0)]
        spacing = min(_LAP_SPACING_CARDS, _WIDEST_LANE_CARDS / max(laps[-1], 1))
        return [spacing * lap for lap in laps]

    def _stops(self, ruling: Ruling, lane_cards: float) -> list[Point]:
        """Return the point beside each card of a route, in a lane that far inside the ring."""
        steps = zip(ruling.route, self._depths(ruling), strict=False)
        return [self.inside(step.place, lane_cards + depth) for step, depth in steps]

    def _join_stops_with_arrows(
        self, ruling: Ruling, stops: Sequence[Point], first_step: int
    ) -> RouteShape:
        arrivals = zip(pairwise(stops), ruling.route[first_step + 1 :], strict=True)
        legs = (
            Leg(start, end, self._midway_arrowhead(start, end), step.move is Move.OUT_OF_VENT)
            for (start, end), step in arrivals
        )
        return RouteShape(tuple(stops), tuple(legs))

    def _midway_arrowhead(self, start: Point, end: Point) -> tuple[Point, Point, Point]:
        along = _unit_vector(complex(*end) - complex(*start)) * _ARROWHEAD_CARDS * self.card_side
        base = (complex(*start) + complex(*end) - along) / 2
        across = along * 0.55j
        return (
            _rounded_point(base + along),
            _rounded_point(base + across),
            _rounded_point(base - across),
        )


def _mean(points: Sequence[complex]) -> complex:
    return sum(points) / len(points)


def _unit_vector(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def _rounded_point(at: complex) -> Point:
    return round(at.real, 1), round(at.imag, 1)
