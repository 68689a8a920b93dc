"""Sort what differs from the background into arms, bodies, and things that came or went."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.tracking.background.bare_table import Background, Difference
from paniclab_vision.tracking.background.light import gains
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.view import TILE_PIXELS, StabilisedView
from paniclab_vision.vision.imaging.arrays import LIKELY, Array
from paniclab_vision.vision.imaging.masks import ConnectedComponents, box_sum, dilate

_SETTINGS = SETTINGS.background


@dataclass(frozen=True)
class Change:
    """A thing that has come or gone since the table was last read."""

    still_since: float
    is_on_ring: bool


def latest(times: Array) -> float:
    """Return the latest of some pixels' times, but for the few pixels that may flicker."""
    ordered = np.sort(times.ravel())[-1 - _SETTINGS.flickering_pixels :]
    return float(ordered[0]) if len(ordered) else -np.inf


class Foreground:
    """What lies over the background, as masks and maps of the stabilised view.

    Attributes:
        colors: The latest frame in the background's light.
        difference: How the last compared frame differs from the background.
        arms: The mask of the arms.
        near_arms: The same with a margin.
        things: The mask of what has come or gone since the last read, clear of every arm.
        handled: The mask of where an arm or such a thing has been since the last read.
        moved_at: When each pixel last changed.
        rested_at: The same, but an arm that passes and leaves it as it was does not count.
        arrived_at: When the last thing that came or went there came to rest.
        covered_at: When an arm was last near it.
    """

    def __init__(self, view: StabilisedView, time: float) -> None:
        self._view, self.background = view, Background(view.colors)
        self.colors, self._time = view.colors, time
        self.difference = self.background.compare(view.colors, view.in_frame)
        nothing = np.zeros_like(view.in_frame)
        self.arms = self.near_arms = self.things = self.handled = nothing
        self._detected = self._bodies = self._moving = self._was_moving = nothing
        self.moved_at = np.full(nothing.shape, time, float)
        self.rested_at, self.arrived_at = self.moved_at.copy(), self.moved_at.copy()
        self.covered_at = np.full(nothing.shape, -np.inf)
        self._last_contrast = self.difference.contrast.copy()
        self._uncovered_contrast = self.difference.contrast.copy()
        self._clear, self._learnt_at = view.in_frame, time

    def relight(self, time: float) -> None:
        """Take the view's latest frame, and put it in the background's light."""
        colors = self._view.colors
        self.colors = colors * gains(colors, self.background.colors, self._clear)
        self._time = time

    def compare(self) -> None:
        """Compare that frame with the background and with the frame that was compared before."""
        self.difference = self.background.compare(self.colors, self._clear)
        self._clear = self._view.in_frame & ~self.difference.changed
        self._was_moving, self._moving = self._moving, self._differs_from(self._last_contrast)
        self.moved_at[self._moving] = self._time
        np.copyto(self._last_contrast, self.difference.contrast, where=dilate(self._moving))

    def difference_of(self, colors: Array) -> Difference:
        """Compare a frame that is not to be trusted, and learn nothing from it."""
        relit = colors * gains(colors, self.background.colors, self._clear)
        return self.background.compare(relit, self._clear)

    def _differs_from(self, earlier: Array) -> Array:
        """Return the mask of where the contrast differs from an earlier one, trembling aside."""
        contrast = self.difference.contrast
        # An edge that was there and still is may only have trembled with the camera. Sizes keep
        # their order as whole numbers, which a browser compares several times faster.
        now, before = (np.abs(each).view(np.int32) for each in (contrast, earlier))
        edges = dilate(np.minimum(now, dilate(before))).view(np.float32)
        tremble = _SETTINGS.swaying_tremble_share if self._view.sways else _SETTINGS.tremble_share
        return np.asarray(np.abs(contrast - earlier) > _SETTINGS.motion_contrast + tremble * edges)

    def sort(self, detected: Array) -> None:
        """Sort the difference, given the mask in which the arm detector sees arms."""
        view, seen, margin = self._view, self.difference, _SETTINGS.margin_pixels
        was_near = self.near_arms
        # The detector's outline is coarse, so an arm takes in what hangs together with it.
        parts = ConnectedComponents.of(dilate(seen.foreign, margin))
        self.arms = detected | (parts.mask(parts.count(detected) > 0) & seen.foreign)
        self.near_arms, self._detected = dilate(self.arms, _SETTINGS.near_arm_pixels), detected
        # What hangs together with the picture's edge is a body or a shadow, and was not put down.
        shapes = ConnectedComponents.of(dilate(seen.changed & view.in_frame, margin))
        is_body = (shapes.count(view.rim) > 0) & (shapes.areas > _SETTINGS.least_body_pixels)
        self._bodies = shapes.mask(is_body)
        # In a shadow a tile changes its colours a little, and the shadow's own edge may be sharp.
        in_shadow = seen.foreign & dilate(seen.sharp) & ~view.on_ring
        things = np.where(self._bodies, in_shadow, seen.foreign | seen.sharp)
        things &= ~self.near_arms & ~view.rim & view.in_frame
        # A pale die may come or go with too little contrast to count as motion.
        is_explained = dilate(self.things | self._was_moving, margin) | was_near
        self.rested_at[things & ~is_explained] = self._time
        self.things = things
        self.handled = self.handled | self.arms | self.things
        self._note_times(was_near)

    def _note_times(self, was_near: Array) -> None:
        """Update when each pixel last moved, was covered, and had a thing arrive."""
        moving = self._moving
        if was_near.any():
            moving = np.where(was_near, self._differs_from(self._uncovered_contrast), moving)
        self.rested_at[moving & ~self.near_arms] = self._time
        self.covered_at[self.near_arms] = self._time
        np.copyto(self.arrived_at, self.rested_at, where=self.things)
        np.copyto(self._uncovered_contrast, self.difference.contrast, where=~self.near_arms)

    def changes(self, where: Array) -> list[Change]:
        """List the things that have come or gone inside a mask."""
        things, least = self.things & where, _SETTINGS.least_thing_pixels
        if np.count_nonzero(things) < least:
            return []
        parts, found = ConnectedComponents.of(dilate(things)), []
        for number in np.flatnonzero(parts.count(things) >= least)[: _SETTINGS.most_things]:
            places = parts.places[parts.numbers == number]
            change = Change(
                still_since=latest(self.rested_at.take(places)),
                is_on_ring=bool(self._view.on_ring.take(places).mean() > LIKELY),
            )
            found.append(change)
        return found

    def accept_things(self) -> None:
        """Make the things that came or went part of the background, once they have been read."""
        if self.things.any():
            where = dilate(self.things, _SETTINGS.margin_pixels) & ~dilate(self.arms)
            self.background.learn(self.difference.colors, where)
        self.things, self.handled = np.zeros_like(self.things), self.arms

    def learn_light(self, time: float, calm_wait: float) -> bool:
        """Let the background follow the light, and tell whether it took in more than that."""
        if time - self._learnt_at < max(_SETTINGS.learn_gap_seconds, 2 * calm_wait):
            return False
        self._learnt_at, seen, margin = time, self.difference, _SETTINGS.margin_pixels
        arms = ConnectedComponents.of(self._detected)
        is_recent = self.moved_at > time - _SETTINGS.furniture_seconds
        alive = arms.mask(arms.count(is_recent) > _SETTINGS.flickering_pixels)
        # Things wait to be read. Whatever else has come to stay is the table from now on.
        stays = dilate(self.arms | self._bodies | seen.changed, 1) & ~dilate(self.things, margin)
        if alive.any():
            # An arm's own shadow will leave with it.
            stays &= ~(dilate(seen.darker, margin) & dilate(alive, _SETTINGS.shadow_reach_pixels))
        is_recent = self.moved_at > time - _SETTINGS.still_seconds
        moving = box_sum(is_recent.view(np.uint8)) > _SETTINGS.flickering_pixels
        stays &= ~dilate(alive, _SETTINGS.near_arm_pixels) & ~dilate(moving, TILE_PIXELS // 2)
        busy = dilate(seen.changed | seen.sharp | self.arms, margin)
        shares = np.maximum(~busy * _SETTINGS.learnt_share, stays) * self._view.in_frame
        self.background.learn(seen.colors, shares)
        return bool((stays & self._view.in_frame).any())
