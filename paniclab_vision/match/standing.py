"""The score, as it follows from the rounds' results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from paniclab_vision.game.cards import Names
from paniclab_vision.game.guide import FEWEST_CARDS
from paniclab_vision.game.rules import RuleSet
from paniclab_vision.match.result import Player, Result


@dataclass(frozen=True)
class Standing:
    """The scores, the open round and any winner, after some of a match's rounds."""

    scores: tuple[int, ...]
    hopes: tuple[int, ...]
    """For each player, the open questions that may yet bring them a point."""
    round: int = 1
    """The number of the open round."""
    out: frozenset[int] = frozenset()
    """Who may not guess again in this round."""
    ring: Names | None = None
    """The ring that should lie on the table; None for any."""
    lay_out_again: bool = False
    winner: int | None = None
    rivals: frozenset[int] = frozenset()
    """While there is no winner: who would have won by now, had open questions gone their way."""


def after_round(
    before: Standing, result: Result, players: Sequence[Player], rules: RuleSet, target: int
) -> Standing:
    """Return the standing after one more round, which may still be open."""
    scores = list(before.scores)
    penalised = [player for player in result.wrong if not players[player].no_fines]
    for player in penalised if rules.uses_chips else ():
        scores[player] = max(scores[player] - 1, 0)
    ring, left = None if result.relaid else before.ring, result.left
    if result.winners is None:
        return replace(
            before,
            scores=tuple(scores),
            out=frozenset(() if rules.uses_chips else penalised),
            ring=ring,
            lay_out_again=before.lay_out_again and left is None,
        )
    for player in set(result.winners):
        scores[player] += 1
    too_few = rules.removes_cards and left is not None and len(left) < FEWEST_CARDS
    hopeful = (*result.close, *result.claimants)
    hopes = tuple(hope + (player in hopeful) for player, hope in enumerate(before.hopes))
    leads = [scores[at] - (player.target or target) for at, player in enumerate(players)]
    winner, rivals = _winner(leads, hopes, before.rivals)
    return Standing(
        tuple(scores),
        hopes,
        before.round + 1,
        ring=(None if too_few else left) if rules.removes_cards else left or ring,
        lay_out_again=too_few,
        winner=winner,
        rivals=rivals,
    )


def _winner(
    leads: Sequence[int], hopes: Sequence[int], rivals: frozenset[int]
) -> tuple[int | None, frozenset[int]]:
    """Name the sole player at their target, unless an open question could make it another."""
    best = max(leads)
    rivals |= {at for at, hope in enumerate(hopes) if hope and leads[at] + hope >= max(best, 0)}
    if best >= 0 and leads.count(best) == 1:
        rivals |= {leads.index(best)}
        if len(rivals) == 1:
            return leads.index(best), frozenset()
    return None, rivals
