"""The work on every frame: stabilise it, find what has changed, and follow the hands."""

from math import inf

import numpy as np

from paniclab_vision.tracking.background.foreground import Change, Foreground
from paniclab_vision.tracking.hands.hand_detector import HandDetector
from paniclab_vision.tracking.hands.tracks import Tracks
from paniclab_vision.tracking.ring_memory import Handling
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.orientation import Orientation
from paniclab_vision.tracking.stabilise.view import TILE_PIXELS, StabilisedView, tiles_of
from paniclab_vision.tracking.touches.close_ups import read_close_ups
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.tracking.touches.landings import Landings
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.masks import square_at
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Networks
from paniclab_vision.vision.reading import Reading

_IN_TILE_PIXELS = TILE_PIXELS // 3  # A square of this reach lies inside a tile at any angle.
_SETTINGS = SETTINGS.background


class Scene:
    """One stabilised view of the table, with its background and the hands over it.

    Points come and go in the pixels of the latest frame.

    Attributes:
        changes: The things that have come or gone since the table was last read.
        moved_at: When anything near the ring last moved.
        compared_at: When a frame was last compared with the background.
    """

    def __init__(self, time: float, picture: Picture, reading: Reading, networks: Networks) -> None:
        self.view = view = StabilisedView(picture, tiles_of(reading))
        self.foreground = Foreground(view, time)
        self.tracks, self.landings = Tracks(time), Landings(networks.landings)
        self.changes: list[Change] = []
        self.moved_at = self.compared_at = self._followed_at = self._drawn_at = time
        self._networks, self._calm_wait = networks, 0.0
        self._detector = HandDetector(networks, picture.pyramid.pixels, view.colors, view.in_frame)
        self._detected = np.zeros_like(view.in_frame)
        self._is_stale = False
        """Whether the background has changed since the last frame was drawn."""

    def place(self, reading: Reading, turned: Orientation) -> None:
        """Anchor the view and the ring's geometry to a reading of the latest frame."""
        assert reading.plane is not None
        view, tiles = self.view, tiles_of(reading)
        self.ring = FlatRing.of(tiles, reading.plane, np.array(reading.size), view.to_frame, turned)
        centers = view.from_frame(np.array([tile.center for tile in tiles]))
        view.anchor(self.foreground.background.colors, centers)
        self._in_play = view.beyond < _SETTINGS.play_tiles * TILE_PIXELS
        self._inside = view.beyond < TILE_PIXELS / 2

    async def follow(
        self, time: float, picture: Picture, hint: Array | None = None, *, calm_wait: float = 0
    ) -> bool:
        """Take a frame, and tell whether the table was found in it.

        Only hands need every frame. It is compared with the background every `calm_wait` seconds.
        """
        is_due = time - self.compared_at >= calm_wait
        self._followed_at, self._calm_wait = time, calm_wait
        # A frozen frame with a hand in flight must show as one, whatever the background has learnt.
        needs_search = self._is_stale and not any(track.is_flying for track in self.tracks.all)
        if hint is None and not needs_search and self.view.is_unchanged(picture):
            self._take_unchanged_frame(time, is_due=is_due)
        elif self.view.follow(picture, hint):
            await self._take_frame(time, is_due=is_due)
        else:
            self._is_stale = True
            return False
        tracks = self.landings.worth_a_close_up(self.tracks.all, self.ring)
        context = self._detector.context
        await read_close_ups(self._networks.touches, tracks, self.view, picture, context)
        return True

    def _take_unchanged_frame(self, time: float, *, is_due: bool) -> None:
        self.tracks.see(time, None)
        if self._has_uncompared_frame and is_due:
            self.catch_up(time)
        elif not self._has_uncompared_frame and self.foreground.arms.any():
            self._is_stale = self.foreground.learn_light(time, self._calm_wait)

    async def _take_frame(self, time: float, *, is_due: bool) -> None:
        """Find and follow the hands in a new frame, and compare it with the background if due."""
        foreground, in_frame = self.foreground, self.view.in_frame
        self._is_stale, self._drawn_at = False, time
        foreground.relight(time)
        if is_due:
            foreground.compare()
        changed = np.count_nonzero(foreground.difference.changed & in_frame) if is_due else inf
        if self.tracks.all or changed >= _SETTINGS.least_hand_pixels:
            poses, self._detected = await self._detector.find(
                foreground.colors, foreground.background.colors, in_frame, self.tracks.resting
            )
        else:
            self._detector.pass_over(foreground.colors, in_frame)
            poses, self._detected = [], np.zeros_like(in_frame)
        self.tracks.see(time, poses)
        if is_due:
            self._update_arms_and_changes(time)

    def catch_up(self, time: float) -> None:
        """Compare the latest frame with the background, unless that has been done."""
        if self._has_uncompared_frame:
            self.foreground.compare()
            self._update_arms_and_changes(time)

    def _update_arms_and_changes(self, time: float) -> None:
        foreground = self.foreground
        foreground.sort(self._detected)
        moved = (foreground.moved_at > self.compared_at) & self._in_play
        if np.count_nonzero(moved) >= _SETTINGS.least_thing_pixels:
            self.moved_at = time
        self.changes, self.compared_at = foreground.changes(self._in_play), time
        self._is_stale = foreground.learn_light(time, self._calm_wait)

    def shows_bare_table(self, picture: Picture) -> bool:
        """Tell whether a frame shows the ring as the background has it, dice aside."""
        self._is_stale = True
        if not self.view.follow(picture):
            return False
        seen = self.foreground.difference_of(self.view.colors)
        changed = (seen.changed | seen.sharp) & self.view.in_frame
        return bool(
            np.count_nonzero(changed & self.view.on_ring) < SETTINGS.gaps.smear_on_ring_pixels
            and np.count_nonzero(changed & self._inside) < SETTINGS.gaps.smear_inside_pixels
        )

    def accept_changes(self) -> None:
        """Note that a read has taken in all that lies on the table."""
        self.foreground.accept_things()
        self.changes, self._is_stale = [], True

    @property
    def _has_uncompared_frame(self) -> bool:
        return self._drawn_at > self.compared_at

    @property
    def known_at(self) -> float:
        """Until when it is known what has moved."""
        return self.compared_at if self._has_uncompared_frame else self._followed_at

    @property
    def has_hands(self) -> bool:
        """Whether any hand is in view, or was a moment ago."""
        return bool(self.tracks.all) or self.landings.until < inf

    @property
    def has_arms(self) -> bool:
        """Whether any arm reaches onto the ring or into it."""
        return bool((self.foreground.arms & self._inside).any())

    @property
    def has_hand_inside(self) -> bool:
        """Whether a hand is where the dice are thrown, well clear of the tiles."""
        reach = self.ring.radius - _SETTINGS.throwing_tiles
        places = (track.last.place for track in self.tracks.all if not track.is_hidden)
        return any(length(self.ring.flat(place)) < reach for place in places)

    def handling(self, centers: Array) -> Handling:
        """Return what has happened to the tiles at those places since the last read."""
        foreground, area = self.foreground, (2 * _IN_TILE_PIXELS + 1) ** 2
        masks = np.stack([foreground.arms, foreground.handled, foreground.things])
        squares = (square_at(masks, one, _IN_TILE_PIXELS) for one in self.view.from_frame(centers))
        return Handling(*np.transpose([square.sum(axis=(1, 2)) / area for square in squares]))

    def is_hidden(self, center: Array) -> bool:
        """Tell whether an arm lies on the tile at that place."""
        point = self.view.from_frame(center)
        return bool(square_at(self.foreground.arms, point, _IN_TILE_PIXELS).any())
