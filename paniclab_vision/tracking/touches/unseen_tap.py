"""A tap that may lie between two frames."""

import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.tracking.hands.track import Track
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.tracking.touches.seat_hour import seat_hour
from paniclab_vision.vision.imaging.arrays import length

_SAMPLES = 12  # Along the way that the hand may have darted: two to a tile.
_SETTINGS = SETTINGS.touch


def unseen_tap(track: Track, ring: FlatRing) -> Touch | None:
    """Return the faint touch of a hand that has just turned back with no rest, if it had time."""
    points = list(track.points)[-_SETTINGS.turning_frames :]
    is_new = len(points) < _SETTINGS.turning_frames
    after = max(points if is_new else points[1:], key=lambda point: point.wait)
    is_blind = after.wait >= SETTINGS.gaps.shortest_seconds
    # With no blackout before it, a hand that is first seen leaving was only lost and found.
    if after.wait < _SETTINGS.shortest_tap_seconds or (is_new and not is_blind):
        return None
    way = track.pose.way
    furthest = max(points, key=lambda point: float(point.place @ way))
    dart = min(track.speed * after.wait / 2, _SETTINGS.longest_dart_pixels) * is_blind
    line = ring.flat(furthest.place + np.linspace(0, dart, _SAMPLES)[:, None] * way)
    tiles = np.flatnonzero(length(ring.centers[:, None] - line).min(axis=1) < _SETTINGS.tap_tiles)
    if not len(tiles):
        return None
    chance = min(_SETTINGS.tap_chance, _SETTINGS.most_tap_chance / len(tiles))
    time = after.time - after.wait / 2 if dart else furthest.time
    hour, hour_sigma = seat_hour(ring, [], [furthest.pose])
    chances = {ring.card_ids[at]: chance for at in tiles}
    return Touch(time, hour, chances, after.wait / 2, hour_sigma)
