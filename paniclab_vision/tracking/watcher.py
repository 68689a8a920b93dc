"""Frames in, observations out. The table is read only when something has been put down."""

from math import inf

import numpy as np

from paniclab_vision.game.race import HIDES_A_REACH, Blackout
from paniclab_vision.tracking.blackouts import Blackouts
from paniclab_vision.tracking.dice.rolls import STILL_FOR, Rolls
from paniclab_vision.tracking.observations import (
    DiceGone,
    DiceSettled,
    Looked,
    Moment,
    Observation,
    Restless,
)
from paniclab_vision.tracking.pacing import Attention, Pacing
from paniclab_vision.tracking.ring_memory import RingMemory
from paniclab_vision.tracking.scene import Scene
from paniclab_vision.tracking.stabilise.focus import Focus
from paniclab_vision.tracking.stabilise.moves import affine_at, moved, moved_reading
from paniclab_vision.tracking.stabilise.orientation import Orientation
from paniclab_vision.tracking.stabilise.stage import tile_side, tiles_of
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Piece, Reading
from paniclab_vision.vision.ring.loop import FEWEST_TILES
from paniclab_vision.vision.table_reader import TableReader

_LONGEST_DAMAGE = 1.5
"""In seconds. After it nothing vouches for the roll, and its race is left to the table."""
_MARKS_SLIP, _MARKS_EVERY = 0.2, 0.5
"""In tiles, and in seconds."""
_UNDER_HAND, _BY_HAND, _ROUND_DIE = 0.2, 0.1, 3
"""The covered share of a tile, and of a square of so many sides round a die."""


class Watcher:
    def __init__(self, reader: TableReader) -> None:
        self.looked_at: Picture | None = None
        self._reader = reader
        self._memory, self._rolls, self._focus = RingMemory(), Rolls(), Focus()
        self._pacing, self._blackouts = Pacing(), Blackouts()
        self._scene: Scene | None = None
        self._reading = Reading((0, 0), "no-game")
        self._orientation, self._middle = Orientation(), np.zeros(2)
        """As of the last look, with the ring's middle then."""
        self._looked_from: Array = np.eye(3)
        """The stage's place in the frame that was last looked at."""
        self._marked: tuple[float, Array] = (0, np.eye(3))
        """When a reading was last told, and the stage's place then."""
        self._turned = self._orientation
        """As of that reading."""
        self._told: list[Observation] = []

    async def see(self, time: float, picture: Picture, attention: Attention) -> Moment:
        self._told = []
        if time < self._pacing.followed_at:
            # The clock runs backwards when a video starts again.
            self._scene, self._pacing, self._blackouts = None, Pacing(), Blackouts()
            self._rolls.interrupt()
        self._pacing.attention = attention
        if picture.is_damaged:
            self._wait_out_damage(time)
        elif self._pacing.follows(time, self._rolls):
            await self._follow(time, picture)
        elif self._blackouts.seen_at >= self._pacing.followed_at:
            self._note_sight(time)
        until = min(self._blackouts.seen_at, self._scene.touches.until if self._scene else inf)
        return Moment(time, tuple(self._told), until, self._turned.turn, self._turned.is_flipped)

    def _wait_out_damage(self, time: float) -> None:
        if self._rolls.current and time - self._blackouts.seen_at > _LONGEST_DAMAGE:
            self._told += [Blackout(self._blackouts.seen_at, time), DiceGone()]
            self._rolls.end()

    async def _follow(self, time: float, picture: Picture) -> None:
        scene, rolls, known = self._scene, self._rolls, self._scene
        if scene and await scene.follow(time, picture, calm_wait=self._pacing.calm_wait(rolls)):
            rolls.follow(time, scene, self._since_look())
            self._end_roll_if_over()
        else:
            scene = None
        if self._is_look_due(time, picture, scene):
            scene = await self._look(time, picture, scene)
        if scene:
            unseen_since = scene.arms.frozen_since
            if known and scene is not known and self._has_covered_tiles():
                # A new backdrop takes in the hands that lie there, and their touches with them.
                unseen_since = time - HIDES_A_REACH
            self._note_sight(time, unseen_since)
            self._settle(time, scene)
            self._move_marks(time, scene)
            if scene.has_hands:
                self._told += await scene.touched(time, self._dice_places())
        if rolls.turns_restless(time):
            self._told.append(Restless())

    def _note_sight(self, time: float, unseen_since: float = inf) -> None:
        if blackout := self._blackouts.see(time, unseen_since):
            self._told.insert(0, blackout)

    def _has_covered_tiles(self) -> bool:
        return any(tile.covered > _UNDER_HAND for tile in tiles_of(self._reading))

    def _since_look(self) -> Array:
        """How the picture has moved since the last look."""
        if self._scene is None:
            return np.eye(3)
        return np.asarray(self._scene.stage.to_frame @ np.linalg.inv(self._looked_from))

    def _dice_places(self) -> Array:
        pieces = self._rolls.current.pieces.values() if self._rolls.current else ()
        return moved(self._since_look(), np.array([one.center for one in pieces]).reshape(-1, 2))

    def _is_look_due(self, time: float, picture: Picture, scene: Scene | None) -> bool:
        if scene is None:
            return self._pacing.is_search_due(time, picture)
        is_eager = self._pacing.attention.tokens or self._reading.deck == "shapes"
        if not self._pacing.is_look_due(time, scene, self._rolls.current, is_eager=is_eager):
            return False
        corners = [moved(self._since_look(), tile.corners) for tile in tiles_of(self._reading)]
        bare = [each for each in corners if not scene.is_hidden(each.mean(axis=0))]
        return self._focus.admits(time, picture, np.array(bare))

    async def _look(self, time: float, picture: Picture, scene: Scene | None) -> Scene | None:
        """Returns the scene that shows the table in this frame, which may be a new one."""
        move, memory = self._since_look(), self._memory
        memory.prepare(move, scene.handling if scene else None)
        thorough = scene is not None and self._pacing.is_thorough(time, scene)
        reading = await self._reader.read(picture, memory.recall, thorough=thorough)
        hint = affine_at(memory.nudge, moved(move, self._middle))
        self._carry(memory.nudge @ move)
        self._pacing.looked(time, picture, reading, has_arms=bool(scene and scene.has_arms))
        self.looked_at, self._reading, tiles = picture, reading, tiles_of(reading)
        if len(tiles) < FEWEST_TILES or reading.plane is None:
            self._rolls.interrupt()
            self._told.append(Looked(reading, has_roll=False))
            if scene:
                scene.looked()
        else:
            if scene is None and self._scene and await self._scene.follow(time, picture, hint):
                scene = self._scene
            if scene is None or not (scene.has_arms or scene.stage.suits(tiles)):
                scene = Scene(time, picture, reading, self._reader.networks)
                scene.place(reading, self._orientation)
            self._take_dice(time, picture, scene, is_fresh=scene is not self._scene)
            scene.looked()
            scene.place(reading, self._orientation)
            self._scene, self._middle = scene, np.mean([tile.center for tile in tiles], axis=0)
        if self._scene:
            self._looked_from = self._scene.stage.to_frame
            self._marked = time, self._looked_from
        return scene

    def _carry(self, move: Array) -> None:
        """Into the pixels of the frame that is being looked at."""
        self._rolls.carry(move)
        self._turned = self._orientation = self._orientation.after(move, self._middle)
        self._middle = moved(move, self._middle)

    def _take_dice(self, time: float, picture: Picture, scene: Scene, *, is_fresh: bool) -> None:
        def is_bare(piece: Piece) -> bool:
            is_hidden = self._memory.covered(piece.center, _ROUND_DIE * piece.size) > _BY_HAND
            has_changed = is_fresh or scene.is_disturbed(piece.center)
            return has_changed and not is_hidden and not scene.is_hidden(piece.center)

        rolls, reading = self._rolls, self._reading
        rolls.look(time, reading, scene, is_bare)
        self._end_roll_if_over()
        if rolls.current and not rolls.current.is_read:
            self._pacing.doubt(time)
        rolls.look_for_new(time, reading, scene, is_fresh=is_fresh)
        if is_fresh:
            self._focus.admits(time, picture, np.array([one.corners for one in tiles_of(reading)]))
        self._tell_reading(np.eye(3))

    def _end_roll_if_over(self) -> None:
        if self._rolls.current and self._rolls.current.is_over:
            self._rolls.end()
            self._told.append(DiceGone())

    def _tell_reading(self, move: Array) -> None:
        has_roll = self._rolls.current is not None and bool(self._reading.dice)
        self._told.append(
            Looked(moved_reading(move, self._rolls.with_dice(self._reading)), has_roll)
        )

    def _settle(self, time: float, scene: Scene) -> None:
        rolls, gap = self._rolls, self._blackouts.last
        if not rolls.is_settling:
            return
        since = rolls.still_since(scene)
        if since > self._pacing.looked_at:
            rolls.is_settling = False
            self._pacing.ask_again(time + STILL_FOR)
        elif time - since >= STILL_FOR:
            roll = rolls.begin(self._reading)
            scene.learn_dice(self._dice_places())
            since = min(since, self._focus.waited_since(since))
            # Dice that were first seen at the end of a blackout may have lain there all through it.
            since = gap.since if gap.since < since <= gap.until else since
            self._told.append(DiceSettled(since, moved_reading(self._since_look(), self._reading)))
            self._pacing.new_roll(time, self._reading, is_read=roll.is_read)

    def _move_marks(self, time: float, scene: Scene) -> None:
        then, place = self._marked
        if time - then < _MARKS_EVERY or place is scene.stage.to_frame:
            return
        if not (tiles := tiles_of(self._reading)):
            return
        centers = moved(np.linalg.inv(self._looked_from), np.array([tile.center for tile in tiles]))
        slip = length(moved(scene.stage.to_frame, centers) - moved(place, centers)).max()
        if slip > 1 and slip > _MARKS_SLIP * tile_side(tiles):
            self._marked = time, scene.stage.to_frame
            self._turned = self._orientation.after(self._since_look(), self._middle)
            self._tell_reading(self._since_look())
