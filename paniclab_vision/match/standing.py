"""The score, as it follows from the rounds' results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from paniclab_vision.game.cards import Names
from paniclab_vision.game.guide import FEWEST_CARDS
from paniclab_vision.game.ruling import Rules
from paniclab_vision.match.result import Player, Result


@dataclass(frozen=True)
class Standing:
    scores: tuple[int, ...]
    round: int = 1
    out: frozenset[int] = frozenset()
    """Under the `guide` rules, who has been on a wrong card in this round."""
    ring: Names | None = None
    """The ring that should lie on the table; None for any."""
    lay_out_again: bool = False
    winner: int | None = None
    hopes: tuple[int, ...] = ()
    """For each player, the open questions that may yet bring them a point."""
    waits_for_answer: bool = False
    """Whether such a question could change who has won."""


def standings(
    players: Sequence[Player], rules: Rules, target: int, results: Iterable[Result]
) -> Iterator[Standing]:
    """At the start, and after each result up to the open or the winning round's."""
    nothing, rivals = (0,) * len(players), set[int]()
    yield (now := Standing(nothing, hopes=nothing))
    for result in results:
        now = _after(now, result, players, is_guide=rules is Rules.GUIDE)
        if not result.is_over:
            yield now
            return
        leads = [now.scores[at] - (player.target or target) for at, player in enumerate(players)]
        best = max(leads)
        # Whoever could be home by now, had the open questions gone their way.
        rivals |= {
            player
            for player, hope in enumerate(now.hopes)
            if hope and leads[player] + hope >= max(best, 0)
        }
        if best >= 0 and leads.count(best) == 1:
            rivals.add(leads.index(best))
            if len(rivals) == 1:
                yield replace(now, winner=leads.index(best), waits_for_answer=False)
                return
        yield (now := replace(now, waits_for_answer=bool(rivals)))


def _after(now: Standing, result: Result, players: Sequence[Player], *, is_guide: bool) -> Standing:
    scores = list(now.scores)
    fined = [player for player in result.wrong if not players[player].no_fines]
    for player in () if is_guide else fined:
        scores[player] = max(scores[player] - 1, 0)
    ring, left = None if result.relaid else now.ring, result.left
    if result.winners is None:
        again, out = now.lay_out_again and left is None, frozenset(fined if is_guide else ())
        return replace(now, scores=tuple(scores), out=out, ring=ring, lay_out_again=again)
    for player in set(result.winners):
        scores[player] += 1
    too_few = is_guide and left is not None and len(left) < FEWEST_CARDS
    hopeful = (*result.close, *result.claimants)
    return Standing(
        tuple(scores),
        now.round + 1,
        ring=(None if too_few else left) if is_guide else left or ring,
        lay_out_again=too_few,
        hopes=tuple(hope + (player in hopeful) for player, hope in enumerate(now.hopes)),
    )
