"""Tracks of races that are never filmed, at a hundredth of the cost.

The hands move as in a film. What the networks would have made of them is drawn from what they did
make of filmed hands in the same situation, with errors that last as long as the situation does.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.view import TILE_PIXELS
from paniclab_vision.tracking.touches.features import MEASUREMENT
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.vision.imaging.arrays import Array, length, rotation, sigmoid
from scripts.scenes.paint import pick
from scripts.scenes.play import races
from scripts.scenes.play.habits import HABITS, TIDY
from scripts.scenes.play.limbs import any_light
from scripts.scenes.play.race_film import FRAME_RATES
from scripts.scenes.table import TILE
from scripts.train.landings.filmed_tracks import Take
from scripts.train.landings.sequences import Example, examples_of
from scripts.train.landings.situations import Truth, truth_of

_LEVELS = np.linspace(0.002, 0.998, 65)
_HOVERING = ("thinks", "dithers", "poised", "feints", "traces")  # These come twice as often.
_FEWEST_SAMPLES = 25
_LEAST_STEP_TILES = 0.005
_LOST_TILES_PER_SECOND = 6
_LOST_SHARE = 0.5
_CHANNELS = 10
_STEP, _SIGMAS, _MISS, _CHANCE, _CELLS, _EVIDENCE = 0, slice(1, 4), 4, 5, 6, slice(7, 10)
_CLASS_OF_CHANNEL = [0] * 7 + [1, 2, 3]
_SHARES = np.sqrt(
    [
        # Of each channel's error: the hand's own, that of its place, a passing one, the frame's.
        (0.0, 0.1, 0.2, 0.7),
        *[(0.35, 0.45, 0.12, 0.08)] * 6,
        (0.3, 0.58, 0.06, 0.06),
        *[(0.3, 0.15, 0.35, 0.2)] * 2,
    ]
)


class Errors:
    """How the networks' outputs are spread in each class of situation, as quantiles."""

    def __init__(self, takes: Sequence[Take]) -> None:
        values, classes = map(np.concatenate, zip(*map(_samples, takes), strict=True))
        self._quantiles = np.zeros((_CHANNELS, classes.max() + 1, len(_LEVELS)))
        for channel, table in enumerate(self._quantiles):
            is_known = ~np.isnan(values[:, channel])
            own, known = classes[is_known, _CLASS_OF_CHANNEL[channel]], values[is_known, channel]
            common = np.flatnonzero(np.bincount(own) >= _FEWEST_SAMPLES)
            spreads = np.array([np.quantile(known[own == each], _LEVELS) for each in common])
            table[:] = spreads[np.abs(np.arange(len(table))[:, None] - common).argmin(axis=1)]

    def draw(self, classes: Array, normals: Array) -> Array:
        """Each channel's value, at the quantile of a standard normal number."""
        rows = np.minimum(classes[..., _CLASS_OF_CHANNEL], self._quantiles.shape[1] - 1)
        levels = np.minimum(sigmoid(1.702 * normals), 0.9999) * (len(_LEVELS) - 1)
        low, channels = levels.astype(int), np.arange(_CHANNELS)
        below, above = (self._quantiles[channels, rows, low + step] for step in (0, 1))
        return np.asarray(below + (levels - low) * (above - below))


def _samples(take: Take) -> tuple[Array, Array]:
    frames, columns = np.nonzero((take.owners >= 0) & ~take.hands["is_first"])
    hands, acts = take.hands[frames, columns], take.owners[frames, columns]
    values = np.zeros((len(hands), _CHANNELS))
    true_steps = take.truth.steps[frames, acts] / TILE
    values[:, _STEP] = (length(hands["step"]) + _LEAST_STEP_TILES) / (
        true_steps + _LEAST_STEP_TILES
    )
    values[:, _SIGMAS], values[:, _MISS] = hands["sigmas"], take.misses[frames, columns]
    values[:, _CHANCE], values[:, _CELLS] = hands["chance"], hands["cells"]
    values[hands["is_repeat"], : _EVIDENCE.start] = np.nan
    values[:, _EVIDENCE] = hands["evidence"]
    return values, take.truth.classes[frames, acts]


def sketch(rng: Generator, errors: Errors, ring: FlatRing) -> list[Example]:
    """The examples of one race round a ring that was filmed."""
    habit, light = pick(rng, [*HABITS, *_HOVERING, TIDY, TIDY]), any_light(rng)
    turns = races.any_seats(rng, is_family=True) * np.pi / 6
    players = [
        races.any_player(rng, rotation(turn)[:, 0], TILE * ring.radius, is_family=True)
        for turn in turns[:4]
    ]
    answer = int(rng.integers(len(ring.centers)))
    acts = list(races.any_race(rng, players, TILE * ring.centers, answer, habit, 0.05).values())
    acts = acts[:: pick(rng, [1, 1, 1, -1])]
    times = _any_times(rng, max(act.gesture.moves[-1].end for act in acts))
    truth = truth_of(acts, times, light)
    hands = _measured(rng, truth, times, errors, ring)
    for column in range(hands.shape[1]):
        _lose_on_its_way_home(rng, hands[:, column], times, truth.ages[:, column])
    ages = np.where(hands["is_tracked"], truth.ages, np.nan)
    hands = np.column_stack([hands, _ghost(rng, hands, times)])
    ages = np.column_stack([ages, np.full(len(times), np.nan)])
    return examples_of(hands, times, ages, ring, (habit, light))


def _lose_on_its_way_home(rng: Generator, hand: Array, times: Array, ages: Array) -> None:
    """A hand that pulls back fast is often lost, and its track waits where it was last seen."""
    speeds = -(hand["step"] * hand["way"]).sum(axis=1) / hand["wait"]
    is_done = times > times[~np.isnan(ages)].max(initial=0)
    leaving = np.flatnonzero(is_done & hand["is_confirmed"] & (speeds > _LOST_TILES_PER_SECOND))
    if not len(leaving) or rng.random() > _LOST_SHARE:
        return
    last = rng.choice(leaving)
    waits, later = hand["wait"][last + 1 :].copy(), times[last + 1 :] - times[last]
    lost = hand[last + 1 :]
    lost[:] = hand[last]
    lost["earlier_place"], lost["wait"], lost["age"] = lost["place"], waits, lost["age"] + later
    lost["chance"], lost["step"], lost["evidence"] = 0, 0, np.nan
    lost["is_tracked"] &= later <= SETTINGS.hands.longest_hidden_seconds


def _ghost(rng: Generator, hands: Array, times: Array) -> Array:
    """A short false track beside a hand: its shadow, or the hand itself once more."""
    ghost = hands[:, rng.integers(hands.shape[1])].copy()
    first = int(rng.integers(len(times)))
    frames = np.arange(len(times)) - first
    lasts = pick(rng, [2, 4, 8, 16]) * rng.random()
    is_lost = frames > lasts
    ghost["is_tracked"] &= (frames >= 0) & (frames <= lasts + pick(rng, [0, 12]))
    ghost["is_tracked"] &= ghost["is_tracked"][first] and ghost["age"][first] > 0
    ghost["is_first"], ghost["age"] = ghost["is_tracked"] & (frames == 0), times - times[first]
    ghost["is_confirmed"] = frames >= pick(rng, [1, 2, 3, 99])
    offset = rng.normal(0, pick(rng, [0.3, 1]), 2)
    for part in ("place", "earlier_place", "palm", "forearm"):
        ghost[part] += offset
    ghost["earlier_place"][first] = ghost["place"][first]
    ghost["way"] = ghost["way"] @ rotation(rng.normal(0, 0.4))
    ghost["cells"] *= rng.uniform(0, 0.6)
    ghost["chance"] = np.minimum(rng.uniform(0.4, 1.5, len(times)), 1) * ~is_lost
    ghost["sigmas"] *= rng.uniform(1, 4, 3)
    ghost["evidence"] += rng.normal(0, 1, ghost["evidence"].shape[1])
    ghost["evidence"][:, 1:][ghost["age"][:, None] < outputs.SPANS_SECONDS] = np.nan
    ghost["evidence"][is_lost], ghost["step"][is_lost] = np.nan, 0
    ghost["place"][is_lost] = ghost["earlier_place"][is_lost] = ghost["place"][~is_lost][-1]
    return ghost


def _any_times(rng: Generator, seconds: float) -> Array:
    """Some films stall, and some begin at the pace of a table with no race."""
    fps = pick(rng, [*FRAME_RATES, 30, 12])
    times = np.arange(int(seconds * fps)) / fps
    if rng.random() < 0.15:
        stall = rng.uniform(0.2, 0.7 * seconds)
        times = times[(times < stall) | (times > stall + rng.uniform(0.08, 0.4))]
    is_idle = (times < rng.uniform(-3, 1)) & (np.arange(len(times)) % max(fps // 9, 1) > 0)
    return times[~is_idle]


def _lasting(rng: Generator, progress: Array, width: int) -> Array:
    """Standard normal numbers that change smoothly, and wholly as `progress` grows by 1."""
    low, share = progress.astype(int), (progress % 1)[..., None] * np.pi / 2
    knots, hands = (
        rng.standard_normal((low.max() + 2, low.shape[1], width)),
        np.arange(low.shape[1]),
    )
    return np.asarray(np.cos(share) * knots[low, hands] + np.sin(share) * knots[low + 1, hands])


def _measured(rng: Generator, truth: Truth, times: Array, errors: Errors, ring: FlatRing) -> Array:
    shape, points = truth.steps.shape, truth.points / TILE
    # Other hands than the drawn ones are thicker, and meet a tile with another part.
    heights = points[..., 2:] + rng.uniform(0, 0.3, (shape[1], 1, 1))
    seen = points[..., :2] + heights * ring.parallax(points[..., :2])
    beyond: Array = rng.uniform(-0.1, 0.4, shape[1:]) * (rng.random(shape[1]) < 0.7)
    beyond += rng.uniform(0, 0.8, shape[1]) * (rng.random(shape[1]) < 0.12)
    along = seen[:, :, :1] - seen[:, :, 2:]
    seen += beyond[:, None, None] * along / length(along)[..., None]
    fingers = seen[:, :, 0]
    steps = np.diff(fingers, axis=0, prepend=fingers[:1])
    rises = np.diff(points[:, :, 0, 2], axis=0, prepend=points[:1, :, 0, 2])
    moved = np.hypot(length(steps), rises)
    # An error stays while the hand does, however it fidgets.
    places = _lasting(rng, np.cumsum(moved * (moved > 0.04), axis=0) / 0.8, _CHANNELS + 2)
    passing = _lasting(rng, np.broadcast_to(times[:, None] / 0.2, shape), _CHANNELS)
    own, frame = (rng.standard_normal((*each, _CHANNELS)) for each in (shape[1:], shape))
    parts = (own, places[..., :_CHANNELS], passing, frame)
    shared = (share * part for share, part in zip(_SHARES.T, parts, strict=True))
    normals = np.asarray(sum(shared))
    # A hand that is seen badly is so in every way.
    alike = 0.8 * normals[..., 1:2] * (1, 1, 1, -1, -1)
    normals[..., 2:7] = alike + 0.6 * normals[..., 2:7]
    normals[..., _MISS] = 0.6 * own[..., _MISS] + 0.8 * places[..., _MISS]
    values = errors.draw(truth.classes, normals)

    hands = np.zeros(shape, MEASUREMENT)
    is_seen = values[..., _CHANCE] > SETTINGS.hands.least_chance
    hands["chance"], hands["cells"] = values[..., _CHANCE] * is_seen, values[..., _CELLS]
    hands["sigmas"] = values[..., _SIGMAS]
    askew = places[..., _CHANNELS:] / (length(places[..., _CHANNELS:])[..., None] + 0.3)
    hands["place"] = fingers + values[..., _MISS, None] * askew + rng.normal(0, 0.08, (shape[1], 2))
    hands["earlier_place"] = np.concatenate([hands["place"][:1], hands["place"][:-1]])
    sizes = np.maximum(values[..., _STEP] * (length(steps) + _LEAST_STEP_TILES), _LEAST_STEP_TILES)
    steps = steps + rng.normal(0, 1e-4, steps.shape)
    hands["step"] = steps * ((sizes - _LEAST_STEP_TILES) * is_seen / length(steps))[..., None]
    hands["palm"], hands["forearm"] = seen[:, :, 1], seen[:, :, 2]
    ways = fingers - hands["forearm"]
    hands["way"] = ways / length(ways)[..., None]
    _follow(rng, hands, times, truth)
    _ask(rng, hands, times, values[..., _EVIDENCE], truth, ring)
    return hands


def _follow(rng: Generator, hands: Array, times: Array, truth: Truth) -> None:
    """A hand is tracked from some way outside the ring, or now and then only from late on."""
    count = hands.shape[1]
    reach = length(hands["place"]).min(axis=0).clip(5) + rng.uniform(1, 5, count)
    is_tracked = length(hands["place"]) < reach
    is_late = rng.random(count) < 0.02
    is_tracked &= times[:, None] >= is_late * rng.uniform(0, 0.6 * times[-1], count)
    was_tracked = np.concatenate([np.zeros((1, count), bool), is_tracked[:-1]])
    hands["is_tracked"], hands["is_first"] = is_tracked, is_tracked & ~was_tracked
    hands["earlier_place"][hands["is_first"]] = hands["place"][hands["is_first"]]
    began = np.maximum.accumulate(np.where(hands["is_first"], times[:, None], 0), axis=0)
    hands["age"] = times[:, None] - began
    hands["wait"] = np.diff(times, prepend=2 * times[0] - times[1])[:, None]
    travel = np.cumsum(length(hands["step"]) * is_tracked, axis=0) * TILE_PIXELS
    hands["is_confirmed"] = was_tracked & (travel > SETTINGS.hands.confirming_pixels)
    is_repeat = (truth.steps * is_tracked).max(axis=1) < rng.uniform(-0.9, 0.9)
    hands["is_repeat"] = is_repeat[:, None] & was_tracked
    hands["step"][hands["is_repeat"]] = hands["sigmas"][hands["is_repeat"], 0] = 0


def _ask(
    rng: Generator, hands: Array, times: Array, evidence: Array, truth: Truth, ring: FlatRing
) -> None:
    """Keep the touch reader's answers only where the product would have asked it."""
    settings, place = SETTINGS.touch, hands["place"]
    gaps = length(np.stack([place, hands["palm"]])[..., None, :] - ring.centers).min(axis=(0, 3))
    is_slow = length(hands["step"]) * TILE_PIXELS < settings.slow_pixels
    is_asked = hands["is_tracked"] & (hands["chance"] > 0) & is_slow
    is_asked &= gaps < settings.over_tile_tiles
    if rng.random() < 0.15:
        is_asked &= ~(truth.ages > settings.stop_seconds + 0.05)
    asked = [is_asked]
    for span in outputs.SPANS_SECONDS:
        before = np.searchsorted(times, times - span, "right") - 1
        is_near = length(place - place[before]) * TILE_PIXELS < settings.comparable_pixels
        asked.append(is_asked & is_asked[before] & is_near & (before >= 0)[:, None])
    hands["evidence"] = np.where(np.stack(asked, axis=2), evidence, np.nan)
