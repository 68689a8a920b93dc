"""Since when the dice of a new roll have lain still. An arm that sweeps by does not move them."""

from dataclasses import dataclass

from paniclab_vision.tracking.dice.roll import is_seen
from paniclab_vision.tracking.scene import Scene
from paniclab_vision.tracking.stabilise.moves import moved
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.reading import Reading

_SAME_PLACE = 0.08 * TILE


@dataclass(frozen=True)
class _Sighting:
    face: str
    place: Array
    """On the stage."""
    since: float


class Settling:
    def __init__(self) -> None:
        self._earlier: dict[str, _Sighting] = {}
        self._latest: list[tuple[_Sighting, bool]] = []
        """Each with whether an earlier look saw the same."""

    def look(self, reading: Reading, scene: Scene) -> None:
        self._latest = []
        for name, die in reading.dice.items():
            if not (die.piece and is_seen(die)):
                continue
            face, center = max(die.faces, key=die.faces.__getitem__), die.piece.center
            now = _Sighting(face, scene.stage.from_frame(center), scene.stirred_at(center))
            then = self._earlier.get(name) if scene.has_arms else None
            if then and then.face == face and length(then.place - now.place) < _SAME_PLACE:
                self._latest.append((then, True))
            else:
                self._earlier[name] = now
                self._latest.append((now, False))

    def since(self, scene: Scene) -> float:
        to_frame = scene.stage.to_frame
        return max(
            (
                seen.since if is_confirmed else scene.stirred_at(moved(to_frame, seen.place))
                for seen, is_confirmed in self._latest
            ),
            default=float("-inf"),
        )
