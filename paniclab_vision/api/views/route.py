"""The true route and the mistaken ones, as the page draws them."""

from typing import TypedDict

from paniclab_vision.game.slips import Kind, Slip
from paniclab_vision.locales import Language, Text
from paniclab_vision.referee.explain.coach import SLIP_NAMES, Coach
from paniclab_vision.referee.explain.route_geometry import RingGeometry, RouteShape
from paniclab_vision.referee.table import Point


class LegView(TypedDict):
    """One arrow of a route."""

    line: list[Point]
    arrowhead: list[Point]
    is_duct: bool


class RouteView(TypedDict):
    """A route on the picture: a stop for each step, and the arrows between them."""

    stops: list[Point]
    legs: list[LegView]


class SlipView(TypedDict):
    """A mistake, and the route that it leads along."""

    name: str
    fork: int
    """The position of the card at which it leaves the true route."""
    route: RouteView
    """From the fork on."""


class WhyNot(TypedDict):
    """Why a card is not the answer, and every slip that leads to it."""

    position: int
    reason: str
    slips: list[SlipView]


def route_view(shape: RouteShape) -> RouteView:
    """Return a route for the page."""
    return {
        "stops": list(shape.stops),
        "legs": [
            {"line": [leg.start, leg.end], "arrowhead": [*leg.arrowhead], "is_duct": leg.is_duct}
            for leg in shape.legs
        ],
    }


def why_not_views(coach: Coach, geometry: RingGeometry, lang: Language) -> list[WhyNot]:
    """Explain every card but the answer."""
    return [
        {
            "position": place + 1,
            "reason": coach.why_passed(place).say(lang),
            "slips": [_slip_view(one, coach, geometry, lang) for one in coach.slips.get(place, ())],
        }
        for place in range(len(coach.table.ring))
        if place != coach.ruling.answer
    ]


def _slip_view(slip: Slip, coach: Coach, geometry: RingGeometry, lang: Language) -> SlipView:
    fork_step = slip.fork_step(coach.ruling)
    is_every_room = slip.kind is Kind.FORGOTTEN_ROOM and slip.at is None
    name = Text("Forgot all the mutations") if is_every_room else SLIP_NAMES[slip.kind]
    return {
        "name": name.say(lang),
        "fork": slip.astray.route[fork_step].place + 1,
        "route": route_view(geometry.mistaken_route(slip.astray, coach.ruling, fork_step)),
    }
