"""Ask the touch reader whether fingers meet their shadow, and whether they have moved."""

from collections.abc import Sequence

import numpy as np

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.hands.hand_crops import CLOSE_UP, close_up_warp, hand_axes
from paniclab_vision.tracking.hands.track import Track, TrackPoint
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.view import TILE_PIXELS, StabilisedView
from paniclab_vision.vision.imaging.arrays import Array, length, median
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.imaging.pixels import Pixels
from paniclab_vision.vision.networks import Network

_KEPT_SECONDS = max(outputs.SPANS_SECONDS) + 0.1  # The longest span, at ten frames a second.
_KEPT_PIXELS = 2.6 * TILE_PIXELS  # Round the fingers: the crop at any angle, from a later place.
_CloseUp = tuple[Array, Array]


async def read_close_ups(
    network: Network,
    tracks: list[Track],
    view: StabilisedView,
    picture: Picture,
    context: Sequence[Array],
) -> None:
    """Note the evidence on each track's last point. `context` is the view and its background."""
    clips: list[Array] = []
    questions = []
    for track in tracks:
        close_up = track.last.close_up = view.close_up(picture, track.last.place, _KEPT_PIXELS, 1)
        earlier = _earlier_close_ups(track)
        befores = list(earlier.values()) or [close_up]
        questions.append((track.last, list(earlier), slice(len(clips), len(clips) + len(befores))))
        clips += _clips(track.last, [close_up, *befores], context, picture.pyramid.pixels)
    if clips:
        answers = await network(np.stack(clips))
        for point, spans, own in questions:
            point.evidence[0] = answers[own, outputs.DOWN].mean()
            point.evidence[1:][spans] = answers[own, outputs.STILL][: len(spans)]


def _earlier_close_ups(track: Track) -> dict[int, _CloseUp]:
    """For each span, the latest close-up that is so old, if it is from about the same place."""
    now, found = track.last, dict[int, TrackPoint]()
    for point in track.points:
        age = now.time - point.time
        if age > _KEPT_SECONDS:
            point.close_up = None
        else:
            found |= {at: point for at, span in enumerate(outputs.SPANS_SECONDS) if age >= span}
    return {
        span: point.close_up
        for span, point in found.items()
        if point.close_up and length(point.place - now.place) < SETTINGS.touch.comparable_pixels
    }


def _clips(
    point: TrackPoint, close_ups: list[_CloseUp], context: Sequence[Array], pixels: Pixels
) -> list[Array]:
    """The touch reader's input for the first close-up beside each of the others."""
    warp = close_up_warp(point.place, hand_axes(point.pose.palm, point.pose.forearm), TILE_PIXELS)

    def cut(image: Array, from_view: Array) -> Array:
        return np.asarray(pixels.cut(image, (from_view @ warp)[None, :2], CLOSE_UP)[0])

    now, *befores = (cut(*each) for each in close_ups)
    coarse, clips = [cut(each, np.eye(3)) for each in context], []
    for before in befores:
        gain = median(((now[::4, ::4, 1] + 1.0) / (before[::4, ::4, 1] + 1.0)).ravel())
        clips.append(np.concatenate([now, pixels.amplified(before, gain), *coarse], axis=2))
    return clips
