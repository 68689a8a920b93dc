"""The rulebook in the box."""

from itertools import islice

from paniclab_vision.game.cards import Amoeba, Lab, MutationRoom, Vent
from paniclab_vision.game.dice import Faces
from paniclab_vision.game.ruling import Move, Ring, Ruling, Step, walk
from paniclab_vision.locales import InputError, Text

FATAL_ROOM = 4
# Two laps pass every tile that can be reached, so a walk that long without a room never ends.
_MOST_LAPS = 2 * (FATAL_ROOM + 1)


def labs_of(ring: Ring, color: str) -> list[int]:
    """Return the places of the labs of one colour."""
    return [
        place for place, tile in enumerate(ring) if isinstance(tile, Lab) and tile.color == color
    ]


def rule(ring: Ring, roll: Faces) -> Ruling:
    """Rule on a roll, from the lab that it names."""
    start, clockwise = _start_place_and_direction(ring, roll)
    return follow(ring, roll, start, clockwise=clockwise)


def follow(
    ring: Ring, roll: Faces, start: int, *, clockwise: bool, missed_vent: int | None = None
) -> Ruling:
    """Walk the amoeba from the start. A player who has `missed_vent` walks past it once."""
    amoeba = Amoeba(roll["shape"], roll["color"], roll["pattern"])
    route = [Step(start, Move.START, amoeba)]
    has_duct = sum(isinstance(tile, Vent) for tile in ring) > 1
    in_duct, rooms = False, 0
    for place, tile in islice(walk(ring, start, clockwise=clockwise), _MOST_LAPS * len(ring)):
        if in_duct and not isinstance(tile, Vent):
            continue
        match tile:
            case Vent() if place == missed_vent and not in_duct:
                missed_vent, move = None, Move.PASS
            case Vent() if has_duct:
                in_duct = not in_duct
                move = Move.INTO_VENT if in_duct else Move.OUT_OF_VENT
            case MutationRoom() if rooms + 1 == FATAL_ROOM:
                move = Move.DISSOLVED
            case MutationRoom(trait):
                rooms, amoeba, move = rooms + 1, amoeba.mutated(trait), Move.MUTATE
            case _:
                move = Move.FOUND if tile == amoeba else Move.PASS
        route.append(Step(place, move, amoeba))
        if move in (Move.FOUND, Move.DISSOLVED):
            return Ruling(start, clockwise, tuple(route))
    return Ruling(start, clockwise)


def _start_place_and_direction(ring: Ring, roll: Faces) -> tuple[int, bool]:
    """Return the rolled lab's place, and whether the amoeba leaves it clockwise."""
    labs, color = labs_of(ring, roll["lab"]), Text(roll["lab"])
    if not labs:
        raise InputError("The {color} lab was rolled, but it is not in the ring.", color=color)
    if len(labs) > 1:
        raise InputError(
            "The ring has more than one {color} lab, so the start is unclear.", color=color
        )
    lab = ring[labs[0]]
    return labs[0], (roll["arrow"] == "white") != (isinstance(lab, Lab) and bool(lab.reversed))
