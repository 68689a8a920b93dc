"""The score, as it follows from the rounds' results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from paniclab_vision.game.guide import FEWEST_CARDS
from paniclab_vision.game.result import Names, Player, Result
from paniclab_vision.game.ruling import Rules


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
    """For each player, the close calls that may yet go to them."""
    waits_for_call: bool = False
    """Whether such a call could change who has won."""


@dataclass(frozen=True)
class Scoring:
    players: Sequence[Player]
    rules: Rules
    target: int

    def target_of(self, player: int) -> int:
        return self.players[player].target or self.target

    def standing(self, results: Sequence[Result]) -> Standing:
        """Rounds after the winning one do not count; only a late correction leaves any."""
        nothing = (0,) * len(self.players)
        now, rivals = Standing(nothing, hopes=nothing), set[int]()
        for result in results:
            now = self._after(now, result)
            if not result.is_over:
                break
            leads = [score - self.target_of(player) for player, score in enumerate(now.scores)]
            best = max(leads)
            # Whoever could be home by now, had the open calls gone to them.
            rivals |= {
                player
                for player, hope in enumerate(now.hopes)
                if hope and leads[player] + hope >= max(best, 0)
            }
            if best >= 0 and leads.count(best) == 1:
                rivals.add(leads.index(best))
                if len(rivals) == 1:
                    return replace(now, winner=leads.index(best), waits_for_call=False)
            now = replace(now, waits_for_call=bool(rivals))
        return now

    def _after(self, now: Standing, result: Result) -> Standing:
        scores, is_guide = list(now.scores), self.rules is Rules.GUIDE
        fined = [player for player in result.wrong if not self.players[player].no_fines]
        for player in () if is_guide else fined:
            scores[player] = max(scores[player] - 1, 0)
        ring = None if result.relaid else now.ring
        if result.winners is None:
            again = now.lay_out_again and result.played is None
            out = frozenset(fined if is_guide else ())
            return replace(now, scores=tuple(scores), out=out, ring=ring, lay_out_again=again)
        for player in set(result.winners):
            scores[player] += 1
        left = result.played.left if result.played else None
        if is_guide and result.played and result.winners and left == result.played.ring:
            left = None  # No card fitted that roll, so they won with one that was not seen.
        too_few = is_guide and left is not None and len(left) < FEWEST_CARDS
        return replace(
            now,
            scores=tuple(scores),
            round=now.round + 1,
            out=frozenset(),
            ring=(None if too_few else left) if is_guide else left or ring,
            lay_out_again=too_few,
            hopes=tuple(hope + (player in result.close) for player, hope in enumerate(now.hopes)),
        )
