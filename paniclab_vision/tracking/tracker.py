"""Frames in, observations out. The table is read only when something has been put down."""

from math import inf

import numpy as np

from paniclab_vision.game.race import HIDES_A_REACH_S, Blackout
from paniclab_vision.tracking.blackouts import Blackouts, Damage
from paniclab_vision.tracking.dice.die_places import DiePlaces
from paniclab_vision.tracking.dice.throw import Phase, Throw
from paniclab_vision.tracking.observations import (
    DiceGone,
    DiceLifted,
    DiceSettled,
    Moment,
    Observation,
    Restless,
    TableRead,
)
from paniclab_vision.tracking.pacing import Attention, Pacing
from paniclab_vision.tracking.ring_memory import RingMemory
from paniclab_vision.tracking.scene import Scene
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.carry import carry_reading
from paniclab_vision.tracking.stabilise.focus import Focus
from paniclab_vision.tracking.stabilise.orientation import Orientation
from paniclab_vision.tracking.stabilise.view import tile_side, tiles_of
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.homography import affine_at, perspective_transform
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Piece, Reading
from paniclab_vision.vision.ring.loop import FEWEST_TILES
from paniclab_vision.vision.table_reader import TableReader


class Tracker:
    """Follows one camera's frames, and tells of the ring, the throws and the touches in them.

    Attributes:
        last_read_frame: The frame in which the table was last read.
    """

    def __init__(self, reader: TableReader) -> None:
        self.last_read_frame: Picture | None = None
        self._reader = reader
        self._memory, self._throw, self._focus = RingMemory(), Throw(), Focus()
        self._pacing, self._blackouts = Pacing(self._throw), Blackouts()
        self._damage = Damage()
        self._scene: Scene | None = None
        self._told: list[Observation] = []
        self._time, self._was_restless = 0.0, False
        # As of the last read: what it showed, the view's place in its frame, and the ring's middle.
        self._reading = Reading((0, 0), "no-game")
        self._read_from: Array = np.eye(3)
        self._orientation, self._middle = Orientation(), np.zeros(2)
        # As of the last reading that was told, which follows a moving camera between reads.
        self._marked_at, self._marked_from, self._turned = 0.0, self._read_from, self._orientation

    async def see(self, time: float, picture: Picture, attention: Attention) -> Moment:
        """Take the next frame, and return what it showed."""
        self._told = []
        if time < self._pacing.followed_at:
            # The clock runs backwards when a video starts again.
            self._scene, self._pacing, self._blackouts = None, Pacing(self._throw), Blackouts()
            self._throw.rewind()
        self._time, self._pacing.attention = time, attention
        if picture.is_damaged and self._damage.may_smear(time, picture, self._scene):
            await self._wait_out_damage()
        elif self._pacing.follows(time):
            await self._follow(picture)
        elif self._blackouts.seen_at >= self._pacing.followed_at:
            self._note_sight()
        return self._moment()

    async def finish(self) -> Moment:
        """Return what was still waiting for more frames when the video ended."""
        self._told = []
        self._note_sight()
        await self._flush_touches()
        self._told += self._throw.release(self._time, is_ending=True)
        return self._moment()

    def _moment(self) -> Moment:
        """Return this frame's observations, with the time up to which all touches are told."""
        waiting = self._scene.landings.until if self._scene else inf
        until = min(self._blackouts.seen_at, waiting, self._throw.held_since)
        turned = self._turned
        return Moment(self._time, tuple(self._told), until, turned.turn, turned.is_flipped)

    async def _wait_out_damage(self) -> None:
        """Skip a damaged frame. If the damage lasts, end the race with a blackout."""
        seen_at = self._blackouts.seen_at
        is_long = self._time - seen_at > SETTINGS.gaps.longest_damage_seconds
        if is_long and self._throw.phase is Phase.RACING:
            self._told.append(Blackout(seen_at, self._time))
            await self._end_roll()

    async def _follow(self, picture: Picture) -> None:
        """Process one frame: stabilise it, follow dice and hands, and read the table if due."""
        time, scene, known = self._time, self._scene, self._scene
        has_stopped = False
        if scene and await scene.follow(time, picture, calm_wait=self._pacing.calm_wait):
            is_compared = scene.compared_at == time
            has_stopped = self._throw.follow(
                self._die_places(scene, picture), is_compared=is_compared
            )
        else:
            scene = None
        if self._is_read_due(picture, scene):
            scene = await self._read(picture, scene)
        if scene:
            unseen_since = scene.tracks.frozen_since
            if known and scene is not known and self._has_covered_tiles():
                # A new background takes in the hands that lie there, and their touches with them.
                unseen_since = time - HIDES_A_REACH_S
            self._note_sight(unseen_since)
            if scene.has_hands:
                dice = self._dice_in_view()
                self._throw.add(await scene.landings.see(time, scene.tracks.all, scene.ring, dice))
            await self._advance_throw(scene, picture, has_stopped=has_stopped)
            self._move_marks(scene)
        is_restless = self._throw.is_restless(time)
        if is_restless and not self._was_restless:
            self._told.append(Restless())
        self._was_restless = is_restless

    def _note_sight(self, unseen_since: float = inf) -> None:
        """Note that the table was seen now, and tell of the blackout that this ends, if any."""
        if blackout := self._blackouts.see(self._time, unseen_since):
            self._told.insert(0, blackout)
            self._pacing.note_blackout(blackout)

    def _has_covered_tiles(self) -> bool:
        most = SETTINGS.gaps.covered_tile_share
        return any(tile.covered > most for tile in tiles_of(self._reading))

    def _since_read(self) -> Array:
        """How the picture has moved since the last read."""
        if self._scene is None:
            return np.eye(3)
        return np.asarray(self._scene.view.to_frame @ np.linalg.inv(self._read_from))

    def _die_places(self, scene: Scene, picture: Picture) -> DiePlaces:
        """Return this frame in the form in which the followed dice inspect their places."""
        to_view = np.linalg.inv(self._read_from)
        return DiePlaces(self._time, picture, scene.view, scene.foreground, to_view)

    def _dice_in_view(self) -> Array:
        """Where the dice lie in the stabilised view."""
        centers = np.array([piece.center for piece in self._throw.pieces]).reshape(-1, 2)
        return perspective_transform(centers, np.linalg.inv(self._read_from))

    def _is_read_due(self, picture: Picture, scene: Scene | None) -> bool:
        if scene is None:
            return self._pacing.is_search_due(self._time, picture)
        is_eager = self._pacing.attention.tokens or self._reading.deck == "shapes"
        if not self._pacing.is_read_due(self._time, scene, is_eager=is_eager):
            return False
        tiles, moved = tiles_of(self._reading), self._since_read()
        corners = [perspective_transform(tile.corners, moved) for tile in tiles]
        bare = [each for each in corners if not scene.is_hidden(each.mean(axis=0))]
        return self._focus.admits(self._time, picture, np.array(bare))

    async def _read(self, picture: Picture, scene: Scene | None) -> Scene | None:
        """Read the table, and return the scene that shows it in this frame, which may be new."""
        time, moved, memory = self._time, self._since_read(), self._memory
        if scene:
            scene.catch_up(time)
        memory.prepare(moved, scene.handling if scene else None)
        thorough = scene is not None and self._pacing.is_thorough(time, scene)
        reading = await self._reader.read(picture, memory.recall, thorough=thorough)
        self._pacing.note_read(time, picture, reading, has_arms=bool(scene and scene.has_arms))
        self.last_read_frame, self._reading = picture, reading
        hint = affine_at(memory.nudge, perspective_transform(self._middle, moved))
        has_ring = len(tiles_of(reading)) >= FEWEST_TILES and reading.plane is not None
        known = self._scene
        if has_ring:
            scene = await self._scene_for(picture, scene, hint)
        self._carry(memory.nudge @ moved)
        if scene and has_ring:
            await self._take_table(picture, scene, is_new=scene is not known)
        else:
            self._throw.interrupt()
            self._told.append(TableRead(reading, has_roll=False))
        if scene:
            scene.accept_changes()
        if scene and has_ring:
            scene.place(reading, self._orientation)
        return scene

    async def _scene_for(self, picture: Picture, scene: Scene | None, hint: Array) -> Scene:
        """The scene for the ring that was just read: the old one if that can still serve."""
        old = self._scene
        if scene is None and old and await old.follow(self._time, picture, hint):
            scene = old
        if scene and (scene.has_arms or scene.view.suits(tiles_of(self._reading))):
            return scene
        await self._flush_touches()
        self._throw.interrupt()
        self._scene = Scene(self._time, picture, self._reading, self._reader.networks)
        self._scene.place(self._reading, self._orientation)
        return self._scene

    def _carry(self, homography: Array) -> None:
        """Move what is remembered into the pixels of the frame that is being read."""
        self._throw.carry(homography)
        self._turned = self._orientation = self._orientation.after(homography, self._middle)
        self._middle = perspective_transform(self._middle, homography)
        if self._scene:
            self._marked_from = self._read_from = self._scene.view.to_frame
            self._marked_at = self._time

    async def _take_table(self, picture: Picture, scene: Scene, *, is_new: bool) -> None:
        """Update the dice from the reading that was just made, and tell the session of it."""
        throw, reading, places = self._throw, self._reading, self._die_places(scene, picture)
        tiles = tiles_of(reading)
        self._middle = np.mean([tile.center for tile in tiles], axis=0)

        def is_bare(piece: Piece) -> bool:
            """Tell whether a die's place is in plain sight, and has changed."""
            return not places.is_hidden(piece) and (is_new or places.is_disturbed(piece))

        if throw.is_other_deck(reading) and throw.phase is not Phase.WAITING:
            await self._end_roll()
        throw.read(reading, places, is_bare)
        if throw.phase is Phase.RACING:
            self._pacing.plan_reread(self._time)
        if is_new:
            self._focus.admits(self._time, picture, np.array([tile.corners for tile in tiles]))
        self._emit_table_read()

    def _emit_table_read(self) -> None:
        has_roll = self._throw.phase is Phase.RACING and bool(self._reading.dice)
        self._told.append(TableRead(self._present_reading(), has_roll))

    def _present_reading(self) -> Reading:
        """Return the last reading with the roll's dice, in the latest frame's pixels."""
        return carry_reading(self._throw.with_dice(self._reading), self._since_read())

    async def _advance_throw(self, scene: Scene, picture: Picture, *, has_stopped: bool) -> None:
        """Take the throw through the phases that are due, and tell the touches that count."""
        throw = self._throw
        if (
            throw.phase is Phase.RACING
            and throw.next_phase(has_arms=scene.has_arms) is not Phase.RACING
        ):
            # What happens next depends on whether anybody has landed.
            await self._flush_touches()
        while (phase := throw.next_phase(has_arms=scene.has_arms)) is not throw.phase:
            has_stopped = False
            if phase is Phase.WAITING:
                await self._end_roll()
                continue
            throw.enter(phase, self._die_places(scene, picture))
            self._told.append(DiceLifted() if phase is Phase.LIFTED else self._begin_roll())
        if has_stopped and throw.phase is Phase.RACING:
            self._emit_table_read()
        self._told += throw.release(self._time)

    def _begin_roll(self) -> DiceSettled:
        """Return the observation that the dice have settled, with the time at which they did."""
        since, gap = self._throw.since, self._blackouts.last
        since = min(since, self._focus.waited_since(since))
        # Dice that were first seen at the end of a blackout may have lain there all through it.
        since = gap.since if gap.since < since <= gap.until else since
        self._pacing.restart_rereads(self._time, self._reading)
        return DiceSettled(since, self._present_reading())

    async def _end_roll(self) -> None:
        """Tell the touches that still wait, and then that the dice are gone."""
        await self._flush_touches()
        self._told += [*self._throw.release(self._time, is_ending=True), DiceGone()]
        self._throw.enter(Phase.WAITING, None)

    async def _flush_touches(self) -> None:
        """Decide the touches that still wait for more frames, and hand them to the throw."""
        if scene := self._scene:
            self._throw.add(await scene.landings.flush(scene.ring))

    def _move_marks(self, scene: Scene) -> None:
        """Tell the last reading again if the camera has moved, so that the page's marks follow."""
        now, then = scene.view.to_frame, self._marked_from
        is_due = self._time - self._marked_at >= SETTINGS.pace.marks_gap_seconds
        if not is_due or now is then or not (tiles := tiles_of(self._reading)):
            return
        centers = np.array([tile.center for tile in tiles])
        centers = perspective_transform(centers, np.linalg.inv(self._read_from))
        slips = perspective_transform(centers, now) - perspective_transform(centers, then)
        if length(slips).max() > max(SETTINGS.pace.marks_slip_tiles * tile_side(tiles), 1):
            self._marked_at, self._marked_from = self._time, now
            self._turned = self._orientation.after(self._since_read(), self._middle)
            self._emit_table_read()
