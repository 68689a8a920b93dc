"""Drawn races."""

from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio
from tests.support import RULEBOOK_ANSWERS


def _film(fps, lead, *races):
    """Each race lists its hands: their hour, and their seconds after the roll."""
    studio = Studio(RULEBOOK_RING, "box", 2, (1280, 720), fps, room=30)
    studio.hold(lead)
    for number, hands in enumerate(races):
        settled = studio.throw(RULEBOOK_ROLLS[number % 3])
        for hour, seconds in hands:
            studio.land(hour, RULEBOOK_ANSWERS[number % 3], settled + seconds)
        studio.hold(3.6)
    return studio


def one_race():
    return _film(15, 1.5, [(9, 1.5)])


def a_match():
    return _film(30, 3, [(3, 1)], [(9, 1)], [(3, 1), (9, 1.01)], [(3, 1.04), (9, 1.3)])
