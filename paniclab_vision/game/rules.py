"""The rules object: all that differs between the two rule sets, in one place."""

from collections.abc import Callable
from dataclasses import dataclass

from paniclab_vision.game import guide, official
from paniclab_vision.game.cards import Deck
from paniclab_vision.game.dice import DICE
from paniclab_vision.game.ruling import Rules, Ruling
from paniclab_vision.locales import InputError


@dataclass(frozen=True)
class RuleSet:
    """How one rule set plays. Code asks it a question, and never compares the rules' name."""

    decks: tuple[Deck, ...]
    follow: Callable[..., Ruling]
    """Walks the ring: `follow(ring, faces, start, clockwise=...)`."""
    starts_at_lab: bool
    """Whether the dice choose the start. If not, a marker or the last round does."""
    has_special_cards: bool
    """Whether labs, vents and mutation rooms act. If not, they are cards that never match."""
    races_by_hand: bool
    """Whether players point with a hand. If not, each lays a token."""
    uses_chips: bool
    """Whether a wrong card costs a chip. If not, it puts the player out for the round."""
    removes_cards: bool
    """Whether the cards that were passed leave the ring after the round."""
    shares_wins: bool
    """Whether several players may win one round."""


RULE_SETS = {
    Rules.OFFICIAL: RuleSet(
        decks=(Deck.BOX,),
        follow=official.follow,
        starts_at_lab=True,
        has_special_cards=True,
        races_by_hand=True,
        uses_chips=True,
        removes_cards=False,
        shares_wins=False,
    ),
    Rules.GUIDE: RuleSet(
        decks=(Deck.SHAPES, Deck.BOX),
        follow=guide.follow,
        starts_at_lab=False,
        has_special_cards=False,
        races_by_hand=False,
        uses_chips=False,
        removes_cards=True,
        shares_wins=True,
    ),
}
_USUAL_RULES = {Deck.BOX: Rules.OFFICIAL, Deck.SHAPES: Rules.GUIDE}


def rule_set(rules: Rules | None) -> RuleSet:
    """Return the rules object for a name. A table with no rules yet counts as the box's."""
    return RULE_SETS[rules or Rules.OFFICIAL]


def rules_for(deck: Deck, wanted: Rules | None, start: int | None = None) -> Rules:
    """Return the rules to play a deck by, or raise InputError if the wanted ones cannot."""
    rules = wanted or _USUAL_RULES[deck]
    if deck not in rule_set(rules).decks:
        raise InputError(
            "The official rules need the box's cards. Use the guide rules for these printed ones."
        )
    if rule_set(rules).starts_at_lab and start is not None:
        raise InputError(
            "Under the official rules the dice choose the start. "
            "A start card needs the guide rules."
        )
    return rules


def dice_needed(deck: Deck, rules: Rules) -> list[str]:
    """Return the dice whose faces decide a round."""
    return [die for die in DICE[deck] if die != "lab" or rule_set(rules).starts_at_lab]


def place_of(position: int, count: int) -> int:
    """Turn a position, which counts from 1, into an index into a ring of `count` cards."""
    if not 1 <= position <= count:
        raise InputError(
            "There is no position {position}: the ring has {count} card.",
            "There is no position {position}: the ring has {count} cards.",
            position=position,
            count=count,
        )
    return position - 1
