"""When a frame is worth a read of the whole table, which costs as much as fifty frames do."""

from dataclasses import dataclass
from math import inf

import numpy as np

from paniclab_vision.game.race import HIDES_A_REACH_S, Blackout
from paniclab_vision.tracking.dice.throw import Phase, Throw
from paniclab_vision.tracking.scene import Scene
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.view import differs
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Gap, Reading, Tile

_SETTINGS = SETTINGS.pace


@dataclass(frozen=True)
class Attention:
    """What the session needs looked for. Nothing else is worth a slow device's time."""

    tokens: bool = False
    hands: bool = True
    doubts: bool = True
    """Whether the roll still lacks its verdict."""
    is_behind: bool = False
    """Whether frames are piling up. Whatever can wait then does."""


class Pacing:
    """Decides which frames are followed, and in which of them the table is read."""

    def __init__(self, throw: Throw) -> None:
        self.followed_at, self.attention = -inf, Attention()
        self._throw = throw
        self._read_at = -inf
        self._glance: Array | None = None
        """A small picture of the last frame that was searched for a table."""
        self._reread_at, self._rereads = inf, 0
        self._found_at = self._calm_at = self._thrown_at = -inf
        self._doubted: set[int] = set()
        """Tiles that were in doubt when the roll began, and so not because of an arm."""
        self._is_outdated = False
        """Whether arms left the last read in doubt about a tile, or a long blackout came since."""

    @property
    def calm_wait(self) -> float:
        """The seconds between frames, for all but hands."""
        throw = self._throw
        if throw.is_stopping:
            return 0
        is_idle = not self.attention.tokens and not throw.is_disturbed and throw.is_read
        wait = _SETTINGS.idle_seconds if is_idle else _SETTINGS.awaiting_seconds
        return wait * (1 + self.attention.is_behind)

    def follows(self, time: float) -> bool:
        """Decide whether to process this frame or skip it, and note its time if so."""
        if is_due := self.attention.hands or time - self.followed_at >= self.calm_wait:
            self.followed_at = time
        return is_due

    def is_search_due(self, time: float, picture: Picture) -> bool:
        """Tell whether to search a frame for a table. Any change may have brought one."""
        is_just_lost = time - self._found_at < _SETTINGS.just_lost_seconds
        gap = _SETTINGS.lost_read_gap_seconds if is_just_lost else _SETTINGS.search_gap_seconds
        if time - self._read_at < gap:
            return False
        return self._glance is None or differs(_small_picture(picture), self._glance)

    def is_read_due(self, time: float, scene: Scene, *, is_eager: bool) -> bool:
        """Tell whether to read a table that is being followed. Tokens make it `is_eager`."""
        self._found_at, self._glance = time, None
        waited, still = time - self._read_at, SETTINGS.dice.still_seconds
        is_stale = scene.view.has_drifted or self._is_outdated
        if is_stale and not scene.has_arms and waited >= _SETTINGS.lost_read_gap_seconds:
            return True
        if self._is_reread_due(time):
            return True
        if waited < _SETTINGS.shortest_read_gap_seconds:
            return False
        if is_eager and scene.moved_at > self._read_at - still:
            return True
        # A single pale die may show only as motion.
        is_missed = self._throw.is_disturbed and scene.moved_at > self._read_at
        is_calm = scene.known_at - max(scene.moved_at, self._read_at) >= _still_before_read()
        if is_calm and (self._throw.needs_read or (is_missed and not scene.has_arms)):
            return True
        return self._was_thrown(time, scene) or self._have_changes_settled(
            time, scene, is_eager=is_eager
        )

    def _was_thrown(self, time: float, scene: Scene) -> bool:
        """Whether a hand has been in the ring, though no die shows as a change."""
        if self._throw.phase is Phase.RACING or scene.changes:
            return False
        self._thrown_at = time if scene.has_hand_inside else self._thrown_at
        return self._read_at < self._thrown_at <= time - _SETTINGS.after_throw_seconds

    def _have_changes_settled(self, time: float, scene: Scene, *, is_eager: bool) -> bool:
        """Whether things have come or gone, and have lain still since."""
        if not scene.changes or not (is_eager or self._cannot_wait(scene)):
            self._calm_at = time
            return False
        moved_at = max(change.still_since for change in scene.changes)
        is_still = scene.known_at - moved_at >= _still_before_read()
        waited = time - max(self._calm_at, self._read_at)
        return is_still or waited >= _SETTINGS.longest_wait_seconds

    def _cannot_wait(self, scene: Scene) -> bool:
        """While arms are about, only what may be a thrown die is worth a read."""
        if not scene.has_arms:
            return True
        is_disturbed = self._throw.is_disturbed
        if self._throw.is_read and not is_disturbed:
            return False
        return is_disturbed or not all(one.is_on_ring for one in scene.changes)

    def _is_reread_due(self, time: float) -> bool:
        return time >= self._reread_at and self.attention.doubts and not self.attention.is_behind

    def is_thorough(self, time: float, scene: Scene) -> bool:
        """Tell whether to read thoroughly. That is slow, so a plain reread comes first."""
        return self._is_reread_due(time) and self._rereads > 1 and not scene.changes

    def note_read(self, time: float, picture: Picture, reading: Reading, *, has_arms: bool) -> None:
        """Note that the table was read in this frame."""
        self._is_outdated = has_arms and not _doubted_tiles(reading) <= self._doubted
        self._read_at = time
        self._glance, self._reread_at = _small_picture(picture), inf

    def note_blackout(self, blackout: Blackout) -> None:
        """Note lost frames. In them a hand may have turned a die, which changes few pixels."""
        self._is_outdated |= blackout.until - blackout.since >= HIDES_A_REACH_S

    def restart_rereads(self, time: float, reading: Reading) -> None:
        """Give a new roll all its rereads: remember its doubtful tiles, and plan the first."""
        self._rereads, self._doubted = 0, _doubted_tiles(reading)
        self.plan_reread(time)

    def plan_reread(self, time: float) -> None:
        """Plan another read, for a roll that is still in doubt then, unless it has had them all."""
        if self._rereads < len(waits := _SETTINGS.reread_waits_seconds):
            self._reread_at = time + waits[self._rereads]
            self._rereads += 1


def _still_before_read() -> float:
    """The frames after a read show the rest of the time for which dice must lie still."""
    return SETTINGS.dice.still_seconds - SETTINGS.dice.spin_check_seconds


def _small_picture(picture: Picture) -> Array:
    octaves = np.ceil(np.log2(max(picture.size) / _SETTINGS.glance_pixels))
    return picture.pyramid.level(max(int(octaves), 0))


def _doubted_tiles(reading: Reading) -> set[int]:
    """Their card IDs. A gap goes by the tile before it."""
    doubted, card_id = set(), -1
    for entry in reading.ring:
        card_id = entry.card_id if isinstance(entry, Tile) else card_id
        if isinstance(entry, Gap) or (
            entry.cards.max() < _SETTINGS.sure_tile_chance * (entry.cards.sum() + entry.absent)
        ):
            doubted.add(card_id)
    return doubted
