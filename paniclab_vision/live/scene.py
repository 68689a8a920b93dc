"""The cheap part, done on every frame: steady it, find what has changed, and follow the arms."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.live.aim import Ring
from paniclab_vision.live.arms import Arms
from paniclab_vision.live.changes import Changes, latest
from paniclab_vision.live.hands import Hands
from paniclab_vision.live.landings import Landings, Stay
from paniclab_vision.live.masks import Pieces, around, grown, points_of
from paniclab_vision.live.memory import Handling
from paniclab_vision.live.overlooked import Overlooked
from paniclab_vision.live.stage import TILE, Stage
from paniclab_vision.vision.arrays import Array, length
from paniclab_vision.vision.networks import Networks
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Tile

_PLAY = 4.0 * TILE
"""How far outside the ring dice, tokens and the start marker may lie."""
_FEWEST_PIXELS, _LEAST_HAND, _MOST_NEWS = 3, 12, 40


@dataclass(frozen=True)
class News:
    """A thing that has come or gone since the last look."""

    still_since: float
    is_on_ring: bool
    is_gone: bool


class Scene:
    """Points come and go in the pixels of the latest frame."""

    def __init__(
        self, time: float, picture: Picture, tiles: list[Tile], networks: Networks
    ) -> None:
        self.stage = Stage(picture, tiles)
        self.changes = Changes(self.stage, time)
        self.arms, self.landings = Arms(time), Landings()
        self._hands, self._overlooked = Hands(networks, self.stage.colors), Overlooked()
        self.news: list[News] = []
        self.moved_at = time
        """When anything near the ring last moved."""
        self._is_stale = False
        self._unlearnt = self.changes.near_arms
        """Where an arm kept the last look from learning the table, and any die on it."""
        self._place(tiles)

    async def follow(self, time: float, picture: Picture, hint: Array | None = None) -> bool:
        """False when the table is not found in the frame."""
        stage, changes = self.stage, self.changes
        if hint is None and not self._is_stale and stage.is_unchanged(picture):
            self.arms.hold(time)
            self._is_stale = bool(changes.arms.any()) and changes.keep_up(stage, time)
            return True
        if not stage.follow(picture, hint):
            self._is_stale = True
            return False
        changes.compare(stage, time)
        changes.sort(stage, time, await self._find_arms(time))
        if np.count_nonzero((changes.stirred == time) & self._play) >= _FEWEST_PIXELS:
            self.moved_at = time
        self._list_news()
        self._is_stale = changes.keep_up(stage, time)
        return True

    async def _find_arms(self, time: float) -> Array:
        seen, in_view = self.changes.difference, self.stage.in_view
        if not self.arms.all and np.count_nonzero(seen.faint & in_view) < _LEAST_HAND:
            self._hands.pass_over(seen.colors)
            self.arms.see(time, [])
            return np.zeros_like(in_view)
        backdrop = self.changes.backdrop.colors
        poses, mask = await self._hands.find(seen.colors, backdrop, in_view, self.arms.resting)
        self.arms.see(time, poses)
        return mask

    def _list_news(self) -> None:
        changes, self.news = self.changes, []
        news = changes.news & self._play
        if np.count_nonzero(news) < _FEWEST_PIXELS:
            return
        things = Pieces.of(grown(news))
        for number in np.flatnonzero(things.count(news) >= _FEWEST_PIXELS)[:_MOST_NEWS]:
            places = things.places[things.numbers == number]
            appeared = changes.appeared.take(places[news.take(places)]).min()
            now, before = (
                float((each.relief.take(places) ** 2).sum())
                for each in (changes.difference, changes.backdrop)
            )
            is_on_ring = self.stage.on_ring.take(places).mean() > 0.5
            since = max(latest(changes.stirred.take(places)), appeared)
            self.news.append(News(float(since), bool(is_on_ring), before > 2.5 * now))

    def looked(self, tiles: list[Tile]) -> None:
        """A look has taken in all that lies on the table."""
        changes = self.changes
        changes.accept(changes.news)
        self._unlearnt = changes.near_arms
        changes.touched = changes.arms
        self.news, self._is_stale = [], True
        if tiles:
            self._place(tiles)
            self.stage.steady_on(changes.backdrop.colors, self._ring.centers)

    def learn_dice(self, centers: Array) -> None:
        """A pale die may not have shown as news, and its place would then seem deserted."""
        places = np.zeros_like(self._play)
        for point in self.stage.from_frame(centers):
            around(places, point, 1)[:] = True
        self.changes.accept(places & ~self.changes.near_arms)

    def _place(self, tiles: list[Tile]) -> None:
        stage = self.stage
        centers = stage.from_frame(np.array([tile.center for tile in tiles]))
        middle = (centers.min(axis=0) + centers.max(axis=0)) / 2
        reach = length(centers - middle)
        self._ring = Ring([tile.tag for tile in tiles], centers, middle, float(reach.mean()))
        points = points_of(np.arange(stage.size[0] * stage.size[1]), stage.size[0])
        away = length(points - middle.astype(np.float32)).reshape(stage.size[::-1])
        self._play, self._inside = away < reach.max() + _PLAY, away < reach.max() + TILE / 2

    def stays(self, time: float, dice: Array) -> list[Stay]:
        stays = self.landings.see(self.arms.all, self._ring, self.stage.from_frame(dice))
        return stays + self._overlooked.see(time, self._ring, self.changes.unfound)

    @property
    def is_busy(self) -> bool:
        """Whether any arm is in view, or was a moment ago."""
        return bool(self.arms.all or self.landings.until is not None or self.changes.arms.any())

    @property
    def has_arms(self) -> bool:
        """Whether any reaches onto the ring or into it."""
        return bool((self.changes.arms & self._inside).any())

    def handling(self, centers: Array) -> Handling:
        changes, points = self.changes, self.stage.from_frame(centers)
        masks = np.stack([changes.arms, changes.touched, changes.news])
        shares = [around(masks, point, 4).sum(axis=(1, 2)) / 81 for point in points]
        return Handling(*np.transpose(shares))

    def stirred_at(self, center: Array) -> float:
        return self.changes.stirred_at(self.stage.from_frame(center))

    def is_disturbed(self, center: Array) -> bool:
        """Whether a die's place looks other than it did."""
        seen, point = self.changes.difference, self.stage.from_frame(center)
        return bool(around(seen.covered, point, 2).any() or around(seen.specks, point, 2).any())

    def is_hidden(self, center: Array) -> bool:
        return bool(around(self.changes.arms, self.stage.from_frame(center), 3).any())

    def is_vacated(self, center: Array) -> bool | None:
        """Whether a die has left its place. None when that cannot be seen."""
        changes, point = self.changes, self.stage.from_frame(center)
        now, before = (
            around(each.relief, point, 2) for each in (changes.difference, changes.backdrop)
        )
        if any(around(each, point, 2).any() for each in (changes.arms, self._unlearnt)):
            return None
        if (now * before).sum() > 0.5 * (before**2).sum():
            return False
        # Round a die that has gone the table is as it was, if perhaps in a shadow.
        covered = changes.difference.covered
        if around(covered, point, 7).sum() - around(covered, point, 4).sum() > 50:
            return None
        return True if self.is_disturbed(center) else None

    @property
    def has_hand_inside(self) -> bool:
        """Whether a hand is where the dice are thrown, well clear of the tiles."""
        tips = [arm.place for arm in self.arms.all if not arm.is_hidden]
        return any(length(tip - self._ring.middle) < self._ring.radius - 2 * TILE for tip in tips)
