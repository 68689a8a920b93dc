"""Frames in, observations out. The networks look only when something has been put down."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.live.landings import Stay
from paniclab_vision.live.memory import RingMemory
from paniclab_vision.live.moves import moved, moved_reading
from paniclab_vision.live.observations import (
    DiceGone,
    DiceSettled,
    Looked,
    Moment,
    Observation,
    Restless,
)
from paniclab_vision.live.pacing import STILL_FOR, Pacing
from paniclab_vision.live.rolls import DICE, Rolls, seen_pieces, unseen
from paniclab_vision.live.scene import Scene
from paniclab_vision.live.settling import Settling
from paniclab_vision.live.stage import tile_side, tiles_of
from paniclab_vision.vision.arrays import Array, length
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Gap, Piece, Reading, Tile
from paniclab_vision.vision.ring import FEWEST_TILES
from paniclab_vision.vision.table import TableReader

_RESTLESS_AFTER = 1.0
_MARKS_SLIP, _MARKS_EVERY = 0.2, 0.5
"""In tile sides, and in seconds."""


class Watcher:
    def __init__(self, reader: TableReader) -> None:
        self.eager = False
        """Whether to look all the while that anything moves, as tokens need."""
        self.looked_at: Picture | None = None
        self._reader = reader
        self._memory, self._rolls, self._pacing = RingMemory(), Rolls(), Pacing()
        self._scene: Scene | None = None
        self._reading = Reading((0, 0), "no-game")
        self._looked_from: Array = np.eye(3)
        """The stage's place in the frame that was last looked at."""
        self._marked: tuple[float, Array] = (0, np.eye(3))
        """When a reading was last told, and the stage's place then."""
        self._is_unsettled = False
        """Whether the last look saw a new roll that has not yet lain still for long enough."""
        self._unsettled_since: float | None = None
        self._settling = Settling()
        self._no_roll_at = -np.inf
        """When the next roll was last known not to lie there. Pale dice may fall unnoticed."""
        self._doubted: set[int] = set()
        """Tiles that a second look has not made sure of. They are not worth one at every roll."""
        self._stays: deque[Stay] = deque(maxlen=20)
        self._told: list[Observation] = []

    async def see(self, time: float, picture: Picture) -> Moment:
        self._told = []
        if not self._pacing.tick(time):
            self._scene, self._is_unsettled, self._no_roll_at = None, False, -np.inf
            self._stays.clear()
        scene = self._scene if self._scene and await self._scene.follow(time, picture) else None
        if scene:
            self._notice_gathering(scene)
        if self._is_look_due(time, picture, scene):
            scene = await self._look(time, picture, scene)
        if scene:
            self._settle(time, scene)
            self._move_marks(time, scene)
            self._tell_landings(time, scene)
        self._notice_restlessness(time)
        until = scene.landings.until if scene else None
        return Moment(time, tuple(self._told), time if until is None else until)

    def _since_look(self, scene: Scene) -> Array:
        """How the picture has moved since the last look."""
        return np.asarray(scene.stage.to_frame @ np.linalg.inv(self._looked_from))

    def _places(self, scene: Scene, pieces: Iterable[Piece]) -> Array:
        centers = np.array([piece.center for piece in pieces]).reshape(-1, 2)
        return moved(self._since_look(scene), centers)

    def _is_look_due(self, time: float, picture: Picture, scene: Scene | None) -> bool:
        if scene is None:
            return self._pacing.is_search_due(time, picture, was_followed=self._scene is not None)
        roll = self._rolls.current
        if roll and roll.is_turned and not scene.has_arms:
            self._pacing.ask_again(time)
        is_eager = self.eager or self._reading.deck == "shapes"
        return self._pacing.is_look_due(time, scene, roll, is_eager=is_eager)

    async def _look(self, time: float, picture: Picture, scene: Scene | None) -> Scene | None:
        move = self._since_look(self._scene) if self._scene else np.eye(3)
        self._memory.prepare(move, scene.handling if scene else None)
        is_second = scene is not None and self._pacing.is_second_look(time)
        reading = await self._reader.read(picture, self._memory.recall, thorough=is_second)
        self._pacing.looked(time, picture)
        self._rolls.carry(self._memory.nudge @ move)
        self.looked_at, tiles = picture, tiles_of(reading)
        has_ring = len(tiles) >= FEWEST_TILES and reading.problem != "no-game"
        if scene is None and has_ring and self._scene:
            is_found = await self._scene.follow(time, picture, self._memory.nudge)
            scene = self._scene if is_found else None
        if has_ring and not (scene and (scene.has_arms or scene.stage.suits(tiles))):
            scene = Scene(time, picture, tiles, self._reader.networks)
            self._take_dice(time, reading, scene, is_fresh=True)
            if (roll := self._rolls.current) and any(tile.covered > 0.2 for tile in tiles):
                roll.has_unseen_hands = True
        elif scene and has_ring:
            self._take_dice(time, reading, scene, is_fresh=False)
            scene.looked(tiles)
        else:
            self._reading, self._is_unsettled, self._unsettled_since = reading, False, None
            self._told.append(Looked(reading, has_roll=False))
            if scene:
                scene.looked([])
        self._scene = scene or self._scene
        if self._scene:
            self._looked_from = self._scene.stage.to_frame
            self._marked = time, self._looked_from
        return scene

    def _take_dice(self, time: float, reading: Reading, scene: Scene, *, is_fresh: bool) -> None:
        def is_bare(piece: Piece) -> bool:
            is_hidden = self._memory.covered(piece.center, 3 * piece.size) > 0.1
            has_changed = is_fresh or scene.is_disturbed(piece.center)
            return has_changed and not is_hidden and not scene.is_hidden(piece.center)

        rolls = self._rolls
        if rolls.is_over(reading, is_bare):
            self._end_roll()
        if roll := rolls.current:
            # A die that is still moving, or that a finger is crossing, may show any face.
            resting = {
                name: unseen(die)
                if die.piece and scene.stirred_at(die.piece.center) > time - STILL_FOR / 2
                else die
                for name, die in reading.dice.items()
            }
            roll.add(resting, lambda piece: scene.is_disturbed(piece.center))
            # A die knocked over in the race does not undo the race.
            if roll.is_turned and not scene.has_arms:
                self._end_roll()
                rolls.forget()
            elif not roll.is_read:
                self._pacing.doubt(time)
        self._reading = reading
        self._is_unsettled = rolls.current is None and rolls.is_new(reading)
        if is_fresh or not self._is_unsettled:
            self._settling = Settling()
        self._settling.look(reading, scene)
        if not self._is_unsettled:
            self._unsettled_since, self._no_roll_at = None, time
        elif self._unsettled_since is None and len(seen_pieces(reading)) >= DICE - 1:
            self._unsettled_since = time
        self._tell_reading(np.eye(3))

    def _tell_reading(self, move: Array) -> None:
        roll, reading = self._rolls.current, self._reading
        has_roll = roll is not None and bool(reading.dice)
        if roll and has_roll:
            reading = replace(reading, dice=roll.dice)
        self._told.append(Looked(moved_reading(move, reading), has_roll))

    def _settle(self, time: float, scene: Scene) -> None:
        if not self._is_unsettled:
            return
        since = max(self._no_roll_at, self._settling.since(scene))
        if since > self._pacing.looked_at:
            self._is_unsettled = False
            self._pacing.ask_again(time + STILL_FOR)
        elif time - since >= STILL_FOR:
            self._is_unsettled, self._unsettled_since = False, None
            roll, self._settling = self._rolls.begin(since, self._reading), Settling()
            scene.learn_dice(self._places(scene, roll.pieces.values()))
            self._told.append(
                DiceSettled(since, moved_reading(self._since_look(scene), self._reading))
            )
            self._pacing.new_roll()
            doubted = _doubted_tiles(self._reading)
            if not roll.is_read or not doubted <= self._doubted:
                self._pacing.doubt(time)
            self._doubted = doubted

    def _notice_gathering(self, scene: Scene) -> None:
        roll = self._rolls.current
        if roll is None or not (scene.news or scene.is_busy):
            return
        places = zip(roll.pieces, self._places(scene, roll.pieces.values()), strict=True)
        vacated = {name: scene.is_vacated(place) for name, place in places}
        if roll.notice(vacated, is_hand_near=scene.has_hand_inside):
            self._end_roll()

    def _end_roll(self) -> None:
        self._rolls.end()
        self._told.append(DiceGone())

    def _notice_restlessness(self, time: float) -> None:
        if self._unsettled_since is not None and time - self._unsettled_since >= _RESTLESS_AFTER:
            self._told.append(Restless())
            self._unsettled_since = np.inf

    def _move_marks(self, time: float, scene: Scene) -> None:
        then, place = self._marked
        if time - then < _MARKS_EVERY or not (tiles := tiles_of(self._reading)):
            return
        centers = moved(np.linalg.inv(self._looked_from), np.array([tile.center for tile in tiles]))
        slip = length(moved(scene.stage.to_frame - place, centers)).max()
        if slip > 1 and slip > _MARKS_SLIP * tile_side(tiles):
            self._marked = time, scene.stage.to_frame
            self._tell_reading(self._since_look(scene))

    def _tell_landings(self, time: float, scene: Scene) -> None:
        """A stay waits for its roll to be told. One that began before the dice fell has none."""
        roll = self._rolls.current
        if scene.is_busy:
            dice = self._places(scene, roll.pieces.values() if roll else [])
            self._stays.extend(scene.stays(time, dice))
        if roll:
            landings = [
                replace(stay.landed, frame_time=self._pacing.frame_time)
                for stay in self._stays
                if stay.near_since >= roll.since
            ]
            self._told += map(_doubted, landings) if roll.has_unseen_hands else landings
            self._stays.clear()


def _doubted(landed: Touch) -> Touch:
    return replace(landed, tiles={tag: 0.7 * chance for tag, chance in landed.tiles.items()})


def _doubted_tiles(reading: Reading) -> set[int]:
    """Their tags. A gap goes by the tile before it."""
    doubted, tag = set(), -1
    for entry in reading.ring:
        tag = entry.tag if isinstance(entry, Tile) else tag
        if isinstance(entry, Gap) or entry.cards.max() < 0.9 * (entry.cards.sum() + entry.absent):
            doubted.add(tag)
    return doubted
