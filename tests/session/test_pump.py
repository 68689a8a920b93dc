"""The frame pump, on a made-up clock. Each frame here takes one byte of the budget."""

from itertools import pairwise

import pytest

from paniclab_vision.session.pump import FramePump, Queued


def filled(budget, count, fps=30):
    pump = FramePump(budget)
    dropped = [
        old.content
        for number in range(count)
        for old in pump.put(Queued(number / fps, number, 1), now=number / fps)
    ]
    return pump, dropped


def emptied(pump, now):
    return [frame.content for frame in iter(lambda: pump.take(now), None)]


def test_within_its_budget_it_only_lags():
    pump, dropped = filled(budget=40, count=40)
    assert (pump.is_behind, pump.fps) == (True, pytest.approx(30))
    assert (emptied(pump, 1.4), dropped, pump.notices(1.4)) == (list(range(40)), [], [])
    assert not pump.is_behind


def test_beyond_it_the_frames_are_thinned_and_no_stretch_is_lost():
    pump, dropped = filled(budget=40, count=75)
    kept = emptied(pump, 3)
    assert sorted(kept + dropped) == list(range(75))
    assert (len(kept), kept[0], kept[-1]) == (40, 0, 74)
    assert max(after - before for before, after in pairwise(kept)) <= 3
    assert pump.notices(3) == []


@pytest.mark.parametrize("fps", [30, 8])
def test_when_none_can_be_spared_the_oldest_go_and_that_is_told_for_a_while(fps):
    pump, dropped = filled(budget=10, count=90, fps=fps)
    now = 90 / fps
    kept = emptied(pump, now)
    assert (len(kept), kept[-1], 0 in dropped) == (10, 89, True)
    assert "keep up with" in pump.notices(now)[0].say()
    assert pump.notices(now + 10) == []


def test_a_frame_larger_than_the_budget_is_still_seen():
    pump = FramePump(10)
    assert pump.put(Queued(0, "4K", 11), now=0) == []
    assert emptied(pump, 0) == ["4K"]


def test_a_frame_that_was_overtaken_is_given_back():
    pump, _ = filled(budget=10, count=3)
    assert pump.put(late := Queued(0.01, "late", 1), now=0.1) == [late]
    assert emptied(pump, 0.1) == [0, 1, 2]


def test_silence_is_told_only_after_the_first_frame_and_after_those_that_wait():
    assert FramePump(10).take(now=100) is None
    pump, _ = filled(budget=10, count=2)
    assert emptied(pump, now=5) == [0, 1, None]
    assert (emptied(pump, now=6), emptied(pump, now=7.5)) == ([], [None])
