"""Judge a table that was typed. Nothing here needs a picture library."""

from paniclab_vision.game import guide, official
from paniclab_vision.game.cards import deck_of
from paniclab_vision.game.rules import dice_needed, place_of, rules_for
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.typed import parse_ring, parse_roll
from paniclab_vision.language import InputError, Text
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.ruling_text import with_ruling
from paniclab_vision.referee.verdict import Place, Status, Verdict


def solve(typed_ring: str, request: JudgeOptions) -> Verdict:
    try:
        ring = parse_ring(typed_ring)
        deck = deck_of(ring[0])
        rules = rules_for(deck, request.rules, request.start)
        roll = parse_roll(request.dice, deck, dice_needed(deck, rules))
        if rules is Rules.OFFICIAL:
            ruling = official.rule(ring, roll)
        else:
            ruling = guide.rule(
                ring, roll, place_of(1 if request.start is None else request.start, len(ring))
            )
    except InputError as error:
        return Verdict(Status.ERROR, error.text, request.lang)
    table = Verdict(
        Status.OK,
        Text(""),
        request.lang,
        None,
        deck,
        rules,
        tuple(map(Place, ring)),
        roll,
        confidence=1.0,
    )
    return with_ruling(table, ruling)
