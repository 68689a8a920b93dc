"""A few seeded evenings of the simulated family."""

from typing import get_args

import pytest

from paniclab_vision.match import match
from paniclab_vision.session.commands import Command
from paniclab_vision.session.session import Session
from tests.session.family import Family, quick_referee

EVENINGS = 100


def play(count):
    with quick_referee():
        for seed in range(count):
            print("Seed", seed)
            Family(seed).play()


def test_the_sheet_equals_the_familys_truth_through_every_command(monkeypatch):
    sent, apply = set(), Session.apply

    def noting(session, command):
        sent.add(type(command))
        return apply(session, command)

    monkeypatch.setattr(Session, "apply", noting)
    play(EVENINGS)
    assert set(get_args(Command)) - sent == set()


def test_the_family_notices_rounds_that_forget_their_seats(monkeypatch):
    with_roll = match.Match.with_roll

    def with_first_seats(self, number, evidence):
        return with_roll(match.replace(self, seats=self.round(1).seats), number, evidence)

    monkeypatch.setattr(match.Match, "with_roll", with_first_seats)
    with pytest.raises(AssertionError):
        play(EVENINGS)
