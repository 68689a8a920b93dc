"""Drawn races."""

from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio
from tests.support import RULEBOOK_ANSWERS


def _race(studio, number, hands):
    """Each hand is its hour, and its seconds after the roll."""
    settled = studio.throw(RULEBOOK_ROLLS[number % 3])
    for hour, seconds in hands:
        studio.land(hour, RULEBOOK_ANSWERS[number % 3], settled + seconds)
    studio.hold(3.6)


def film(lead, *races, fps=30):
    studio = Studio(RULEBOOK_RING, "box", 2, (1280, 720), fps, room=30)
    studio.hold(lead)
    for number, hands in enumerate(races):
        _race(studio, number, hands)
    return studio


def one_race():
    return film(1.5, [(9, 1.5)], fps=15)


def a_match():
    return film(3, [(3, 1)], [(9, 1)], [(3, 1), (9, 1.01)], [(3, 1.04), (9, 1.3)])


def a_first_evening():
    """Two players take their seats, and then the one at 3 o'clock wins."""
    studio = film(5, fps=15)
    for hour, index, time in ((3, 6, 5.5), (9, 19, 8.5)):
        studio.land(hour, index, time)
    studio.hold(6.5)
    _race(studio, 0, [(3, 1.2)])
    return studio
