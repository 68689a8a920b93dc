"""Judge a table that was typed. Nothing here needs a picture library."""

from dataclasses import replace

from paniclab_vision.game import guide, official
from paniclab_vision.game.cards import deck_of
from paniclab_vision.game.parsing import parse_ring, parse_roll
from paniclab_vision.game.rules import dice_needed, place_of, rule_set, rules_for
from paniclab_vision.locales import InputError
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.table import Place, Table
from paniclab_vision.referee.verdict import Status, Verdict


def solve(typed_ring: str, options: JudgeOptions) -> Verdict:
    """Judge a typed ring and roll. Words that cannot be read give the status `error`."""
    try:
        ring = parse_ring(typed_ring)
        deck = deck_of(ring[0])
        rules = rules_for(deck, options.rules, options.start)
        roll = parse_roll(options.dice, deck, dice_needed(deck, rules))
        if rule_set(rules).starts_at_lab:
            ruling = official.rule(ring, roll)
        else:
            ruling = guide.rule(
                ring, roll, place_of(1 if options.start is None else options.start, len(ring))
            )
    except InputError as error:
        return Verdict(Status.ERROR, error.text, options.lang)
    table = Table(deck, rules, tuple(map(Place, ring)), roll)
    return replace(Verdict.ruled(table, ruling, 1.0), lang=options.lang)
