"""The part that is done on every frame: steady it, find what has changed, and follow the hands."""

from dataclasses import dataclass
from math import inf

import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.tracking.background.changes import Changes, latest
from paniclab_vision.tracking.hands.arm import Arm
from paniclab_vision.tracking.hands.arms import Arms
from paniclab_vision.tracking.hands.close_ups import read_close_ups
from paniclab_vision.tracking.hands.flat_ring import Ring
from paniclab_vision.tracking.hands.hand_detector import HandDetector
from paniclab_vision.tracking.hands.touches import Touches
from paniclab_vision.tracking.masks import Components, around, dilate
from paniclab_vision.tracking.ring_memory import Handling
from paniclab_vision.tracking.stabilise.orientation import Orientation
from paniclab_vision.tracking.stabilise.stage import TILE, Stage, tiles_of
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Networks
from paniclab_vision.vision.reading import Reading

_PLAY, _WELL_INSIDE = 4.0, 2.0
"""In tiles from the ring: where dice, tokens and the start marker may lie, and dice are thrown."""
_DIE, _BY_DIE, _OF_TILE, _ROUND_DIE = TILE // 6, TILE // 4, TILE // 3, 7 * TILE // 12
"""How far some squares reach from their middles."""
_FEWEST_PIXELS, _LEAST_HAND, _BUSY_ROUND_DIE, _MOST_NEWS = 3, 12, 50, 40
_GONE_RELIEF, _SAME_RELIEF = 2.5, 0.5


@dataclass(frozen=True)
class News:
    """A thing that has come or gone since the last look."""

    still_since: float
    is_on_ring: bool
    is_gone: bool


class Scene:
    """Points come and go in the pixels of the latest frame."""

    def __init__(self, time: float, picture: Picture, reading: Reading, networks: Networks) -> None:
        self.stage = Stage(picture, tiles_of(reading))
        self.changes = Changes(self.stage, time)
        self.arms, self.touches = Arms(time), Touches(networks.landings)
        self._networks, pixels = networks, picture.pyramid.pixels
        self._detector = HandDetector(networks, pixels, self.stage.colors, self.stage.in_view)
        self.news: list[News] = []
        self.moved_at = self.compared_at = time
        """When anything near the ring last moved, and a frame was last compared with the table."""
        self._followed_at, self._calm_wait = time, 0.0
        self._is_stale = self._is_behind = False
        """Whether the backdrop has changed since the last frame; or the frame, since they were
        compared."""
        self._found = self._unlearnt = self.changes.near_arms
        """Where the detector sees arms; where one kept the last look from learning the table."""

    async def follow(
        self, time: float, picture: Picture, hint: Array | None = None, *, calm_wait: float = 0
    ) -> bool:
        """False when the table is not found in the frame.

        Only hands need every frame. It is compared with the bare table every `calm_wait` seconds.
        """
        stage, changes = self.stage, self.changes
        is_due = time - self.compared_at >= calm_wait
        self._followed_at, self._calm_wait = time, calm_wait
        if hint is None and not self._is_stale and stage.is_unchanged(picture):
            self.arms.hold(time)
            if is_due and self._is_behind:
                self._compare(time)
            elif changes.arms.any() and not self._is_behind:
                self._is_stale = changes.keep_up(stage, time, self._calm_wait)
        elif stage.follow(picture, hint):
            self._is_stale, self._is_behind = False, True
            changes.relight(stage, time)
            if is_due:
                changes.compare(stage)
            await self._find_arms(time, is_compared=is_due)
            if is_due:
                self._compare(time, is_compared=True)
        else:
            self._is_stale = True
            return False
        near = self.near_the_ring
        seen = [arm for arm in near if not arm.is_hidden and self._ring.is_under(arm.pose)]
        await read_close_ups(self._networks.touches, seen, stage, picture, self._detector.staged)
        return True

    async def _find_arms(self, time: float, *, is_compared: bool) -> None:
        changes, in_view = self.changes, self.stage.in_view
        is_bare = is_compared and np.count_nonzero(changes.difference.faint & in_view) < _LEAST_HAND
        if self.arms.all or not is_bare:
            backdrop, resting = changes.backdrop.colors, self.arms.resting
            poses, self._found = await self._detector.find(
                changes.colors, backdrop, in_view, resting
            )
        else:
            self._detector.pass_over(changes.colors, in_view)
            poses, self._found = [], np.zeros_like(in_view)
        self.arms.see(time, poses)

    def _compare(self, time: float, *, is_compared: bool = False) -> None:
        stage, changes = self.stage, self.changes
        if not is_compared:
            changes.compare(stage)
        changes.sort(stage, self._found)
        stirred = (changes.stirred > self.compared_at) & self._play
        if np.count_nonzero(stirred) >= _FEWEST_PIXELS:
            self.moved_at = time
        self._list_news()
        self.compared_at, self._is_behind = time, False
        self._is_stale = changes.keep_up(stage, time, self._calm_wait)

    def _list_news(self) -> None:
        changes, self.news = self.changes, []
        news = changes.news & self._play
        if np.count_nonzero(news) < _FEWEST_PIXELS:
            return
        things = Components.of(dilate(news))
        for number in np.flatnonzero(things.count(news) >= _FEWEST_PIXELS)[:_MOST_NEWS]:
            places = things.places[things.numbers == number]
            appeared = changes.appeared.take(places[news.take(places)]).min()
            now, before = (
                float((each.relief.take(places) ** 2).sum())
                for each in (changes.difference, changes.backdrop)
            )
            is_on_ring = self.stage.on_ring.take(places).mean() > 0.5
            since = max(latest(changes.stirred.take(places)), appeared)
            self.news.append(News(float(since), bool(is_on_ring), before > _GONE_RELIEF * now))

    def looked(self) -> None:
        """A look has taken in all that lies on the table."""
        changes = self.changes
        if self._is_behind:
            self._compare(changes.relit_at)
        changes.accept(changes.news)
        self._unlearnt, changes.touched = changes.near_arms, changes.arms
        self.news, self._is_stale = [], True

    def place(self, reading: Reading, turned: Orientation) -> None:
        """Take the ring from a reading of the latest frame."""
        assert reading.plane is not None
        stage, tiles = self.stage, tiles_of(reading)
        self._ring = Ring.of(tiles, reading.plane, np.array(reading.size), stage.to_frame, turned)
        stage.anchor(
            self.changes.backdrop.colors, stage.from_frame(np.array([one.center for one in tiles]))
        )
        self._play, self._inside = stage.beyond < _PLAY * TILE, stage.beyond < TILE / 2

    def learn_dice(self, centers: Array) -> None:
        """A pale die may not have shown as news, and its place would then seem deserted."""
        places = np.zeros_like(self._play)
        for point in self.stage.from_frame(centers):
            around(places, point, 1)[:] = True
        self.changes.accept(places & ~self.changes.near_arms)

    async def touched(self, time: float, dice: Array) -> list[Touch]:
        return await self.touches.see(time, self.arms.all, self._ring, self.stage.from_frame(dice))

    @property
    def known_at(self) -> float:
        """Until when it is known what has moved."""
        return self.compared_at if self._is_behind else self._followed_at

    @property
    def near_the_ring(self) -> list[Arm]:
        """Those that may be about to touch a tile."""
        return self.touches.undecided(self.arms.all, self._ring)

    @property
    def has_hands(self) -> bool:
        """Whether any is in view, or was a moment ago."""
        return bool(self.arms.all) or self.touches.until < inf

    @property
    def has_arms(self) -> bool:
        """Whether any reaches onto the ring or into it."""
        return bool((self.changes.arms & self._inside).any())

    @property
    def has_hand_inside(self) -> bool:
        """Whether a hand is where the dice are thrown, well clear of the tiles."""
        ring, tips = self._ring, (arm.place for arm in self.arms.all if not arm.is_hidden)
        return any(length(ring.flat(tip)) < ring.radius - _WELL_INSIDE for tip in tips)

    def handling(self, centers: Array) -> Handling:
        changes, points = self.changes, self.stage.from_frame(centers)
        masks, area = (
            np.stack([changes.arms, changes.touched, changes.news]),
            (2 * _OF_TILE + 1) ** 2,
        )
        shares = [around(masks, point, _OF_TILE).sum(axis=(1, 2)) / area for point in points]
        return Handling(*np.transpose(shares))

    def stirred_at(self, center: Array) -> float:
        return latest(around(self.changes.stirred, self.stage.from_frame(center), _DIE).ravel())

    def is_disturbed(self, center: Array) -> bool:
        """Whether a die's place looks other than it did."""
        seen, point = self.changes.difference, self.stage.from_frame(center)
        return any(around(each, point, _DIE).any() for each in (seen.covered, seen.specks))

    def is_hidden(self, center: Array) -> bool:
        return bool(around(self.changes.arms, self.stage.from_frame(center), _BY_DIE).any())

    def is_vacated(self, center: Array) -> bool | None:
        """Whether a die has left its place. None when that cannot be seen."""
        changes, point = self.changes, self.stage.from_frame(center)
        now, before = (
            around(each.relief, point, _DIE) for each in (changes.difference, changes.backdrop)
        )
        if any(around(each, point, _DIE).any() for each in (changes.arms, self._unlearnt)):
            return None
        if (now * before).sum() > _SAME_RELIEF * (before**2).sum():
            return False
        # Round a die that has gone the table is as it was, if perhaps in a shadow.
        wide, close = (around(changes.difference.covered, point, n) for n in (_ROUND_DIE, _OF_TILE))
        return (
            True
            if wide.sum() - close.sum() <= _BUSY_ROUND_DIE and self.is_disturbed(center)
            else None
        )
