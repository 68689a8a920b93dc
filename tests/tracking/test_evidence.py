"""What several looks at one die add up to."""

import pytest

from paniclab_vision.tracking.dice.evidence import pooled
from paniclab_vision.vision.reading import Die


def slug(*chances, seen=1):
    looks = [Die(None, {"slug": seen * each, "tentacle": seen * (1 - each)}) for each in chances]
    return pooled(looks).faces["slug"]


def test_looks_that_agree_are_surer_than_any_one():
    assert slug(0.93, 0.96, 0.9, 0.95) > 0.975


def test_the_same_look_again_adds_nothing():
    assert slug(*[0.9] * 8) == pytest.approx(0.9, abs=1e-3)


def test_many_weak_looks_are_no_certainty():
    assert slug(0.6, 0.7, 0.8, 0.65, 0.75, 0.85, 0.55, 0.78) < 0.9


def test_one_sure_look_against_the_rest_leaves_a_doubt():
    assert 0.1 < slug(0.9999, 0.999, 0.001) < 0.9


def test_what_may_be_no_die_stays_so():
    assert slug(0.99, 0.999, 0.95, seen=0.4) <= 0.4
