"""One roll, from its verdict until the players may see it."""

from dataclasses import dataclass, field

import numpy as np

from paniclab_vision.live.follower import Look
from paniclab_vision.live.memory import RingMemory
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.verdict import Verdict
from paniclab_vision.vision.arrays import Array, length

_HAND_RESTS, _TOKEN_RESTS = 1.0, 0.3
_TOUCHED = 0.14


@dataclass
class Round:
    number: int
    began: float
    look: Look
    request: JudgeOptions
    verdict: Verdict
    shown_at: float | None = None
    _hands: dict[int, float] = field(default_factory=dict)
    _roller: set[int] | None = None
    _tokens: dict[tuple[int, int], float] = field(default_factory=dict)
    _counted: set[tuple[int, int]] | None = None

    @property
    def is_secret(self) -> bool:
        return self.verdict.decided and self.shown_at is None

    def _geometry(self) -> tuple[Array, float]:
        corners = np.array([place.corners for place in self.verdict.ring])
        return corners.mean(axis=1), float(
            np.median(length(corners[:, 0] - corners[:, 2]))
        ) / 2**0.5

    def observe(self, time: float, look: Look, memory: RingMemory) -> None:
        centers, side = self._geometry()
        self._observe_hands(time, centers, side, memory)
        self._observe_tokens(time, centers, side, look)

    def _observe_hands(self, time: float, centers: Array, side: float, memory: RingMemory) -> None:
        count, inward = len(centers), centers.mean(axis=0) - centers
        touched = set(np.flatnonzero(memory.covered(centers, side) > _TOUCHED).tolist())
        # The roller's hand was there when the dice fell; it counts once it has been away.
        beside = {(place + step) % count for place in self._roller or () for step in (-1, 0, 1)}
        self._roller = touched if self._roller is None else touched & beside
        # An arm that reaches on towards the dice points at nothing.
        deep = centers + inward * np.minimum(2.8 * side / length(inward), 1)[:, None]
        reaching = np.flatnonzero(memory.covered(deep, side) > 0.3)
        arms = {(place + step) % count for place in reaching.tolist() for step in range(-2, 3)}
        self._hands = {
            place: self._hands.get(place, time) for place in touched - self._roller - arms
        }

    def _observe_tokens(self, time: float, centers: Array, side: float, look: Look) -> None:
        lying = set()
        for token in look.table.tokens:
            reach = length(centers - np.array(look.table.ring[token.place].center))
            if reach.min() < 0.5 * side:
                lying.add((token.number, int(reach.argmin())))
        # Tokens left over from the last round are no guesses until they have moved.
        seen = look.reading.tokens
        if self._counted is None:
            self._counted = set(lying)
        self._counted = {pair for pair in self._counted if pair in lying or pair[0] not in seen}
        self._tokens = {pair: self._tokens.get(pair, time) for pair in lying - self._counted}

    def hand_rests(self, time: float) -> bool:
        return any(time - since >= _HAND_RESTS for since in self._hands.values())

    def take_tokens(self, time: float) -> tuple[list[int], list[int]]:
        """The numbers of tokens that have just come to rest: the right ones, then the wrong."""
        rested = sorted(
            pair for pair, since in self._tokens.items() if time - since >= _TOKEN_RESTS
        )
        for pair in rested:
            del self._tokens[pair]
        self._counted = (self._counted or set()) | set(rested)
        answer = self.verdict.answer
        return [number for number, place in rested if place == answer], [
            number for number, place in rested if place != answer
        ]
