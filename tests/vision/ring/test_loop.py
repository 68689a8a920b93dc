"""Points that were laid along a closed line are put back in that order."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from paniclab_vision.vision.ring.loop import loop_order

ANGLES = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
CIRCLE = np.stack([np.cos(ANGLES), np.sin(ANGLES)], 1)
OUTLINES = {
    "circle": CIRCLE,
    "oval": CIRCLE * (3, 1),
    "oblong": CIRCLE / np.abs(CIRCLE).max(axis=1, keepdims=True) * (2.5, 1),
    "kidney": CIRCLE * (1.6, 1) + np.outer(np.cos(2 * ANGLES), (0, 0.6)),
    "triangle": CIRCLE / np.cos((ANGLES % (2 * np.pi / 3)) - np.pi / 3)[:, None],
}


def laid(outline, rng, count=25, spacing=1.2):
    along = np.append(0, np.hypot(*np.diff(outline, axis=0).T).cumsum())
    places = np.searchsorted(along, (np.arange(count) + rng.random()) / count * along[-1])
    return outline[places] * count * spacing / along[-1] + rng.normal(0, 0.05, (count, 2))


def ordered(points, rng):
    shuffle = rng.permutation(len(points))
    order = shuffle[loop_order(points[shuffle])].tolist()
    first = order.index(min(order))
    return order[first:] + order[:first]


@settings(max_examples=60)
@given(st.sampled_from(sorted(OUTLINES)), st.integers(0, 2**32 - 1))
def test_any_closed_ring_is_ordered_clockwise(shape, seed):
    rng = np.random.default_rng(seed)
    assert ordered(laid(OUTLINES[shape], rng), rng) == list(range(25))


@settings(max_examples=30)
@given(st.integers(0, 2**32 - 1), st.sampled_from([0, 6.8, 9]), st.integers(1, 3))
def test_spare_cards_inside_or_outside_are_left_out(seed, distance, spares):
    rng = np.random.default_rng(seed)
    pile = distance * CIRCLE[rng.integers(len(CIRCLE))] + rng.normal(0, 0.15, (spares, 2))
    assert ordered(np.vstack([laid(CIRCLE, rng), pile]), rng) == list(range(25))
