"""A drawn ring and a roll, for one player with no box and no camera."""

import math
from random import Random
from typing import TypedDict

from paniclab_vision.api.views.scene import TableView, VerdictView, table_view, verdict_view
from paniclab_vision.game import cards, guide, official
from paniclab_vision.game.cards import Card, Deck, deck_of
from paniclab_vision.game.dice import DICE
from paniclab_vision.game.rules import rules_for
from paniclab_vision.locales import Language
from paniclab_vision.referee.options import Corrections
from paniclab_vision.referee.table import Place, Point, Spot, Table
from paniclab_vision.referee.verdict import Verdict

LEVELS: dict[str, tuple[Card, ...]] = {
    "junior": cards.BOX_WITHOUT_VENTS,
    "vents": cards.BOX_WITHOUT_ROOMS,
    "full": cards.BOX,
    "shapes": cards.SHAPES[: cards.SMALL_RING],
}
_SIDE_PX = 1000
_DIE_PX = 96  # Large enough to read on a phone.
_DICE_AT = ((435, 435), (565, 435), (435, 565), (565, 565))


def practice(level: str, chance: Random) -> Verdict:
    """Deal a ring and a roll that has an answer."""
    deck = deck_of(LEVELS[level][0])
    while True:
        ring = chance.sample(LEVELS[level], len(LEVELS[level]))
        roll = {die: chance.choice(faces) for die, faces in DICE[deck].items()}
        ruling = official.rule(ring, roll) if deck is Deck.BOX else guide.rule(ring, roll, 0)
        if ruling.answer is not None:
            break
    places = tuple(_place(card, index, len(ring)) for index, card in enumerate(ring))
    spots = {die: Spot(at, _DIE_PX) for die, at in zip(DICE[deck], _DICE_AT, strict=False)}
    table = Table(deck, rules_for(deck, None), places, roll, spots, size=(_SIDE_PX, _SIDE_PX))
    return Verdict.ruled(table, ruling, 1.0)


def _place(card: Card, index: int, count: int) -> Place:
    """Lay a card with its top outward, and its inner corners near its neighbours'."""
    angle, share = 2 * math.pi * index / count, 0.97 * math.tan(math.pi / count)
    inner = 0.485 * _SIDE_PX / (1 + 2 * share)
    half = inner * share

    def point(across: float, outward: float) -> Point:
        x = across * math.cos(angle) + outward * math.sin(angle)
        y = across * math.sin(angle) - outward * math.cos(angle)
        return round(_SIDE_PX / 2 + x, 1), round(_SIDE_PX / 2 + y, 1)

    outer = inner + 2 * half
    corners = point(-half, outer), point(half, outer), point(half, inner), point(-half, inner)
    return Place(card, center=point(0, inner + half), corners=corners, card_id=str(index))


class PracticeView(TypedDict):
    """A drawn table to practise on, with its answer."""

    table: TableView
    verdict: VerdictView
    nudges: list[str]
    """What to say of each card, in the ring's order, while the answer is still to be found."""


def practice_view(level: str, seed: int, lang: Language) -> PracticeView:
    """Return the table that a seed deals."""
    verdict = practice(level, Random(seed))
    coach, places = verdict.coach, range(len(verdict.table.ring))
    return {
        "table": table_view(verdict.table, Corrections(), None),
        "verdict": verdict_view(verdict, lang),
        "nudges": [coach.nudge(place).say(lang) for place in places if coach],
    }
