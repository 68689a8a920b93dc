"""Who sits where: as the command line was told, or as each player's hand shows."""

from paniclab_vision.game.names import name_key
from paniclab_vision.game.race import Touch
from paniclab_vision.game.seats import Lineup, Seats, apart
from paniclab_vision.match.round import Seated
from paniclab_vision.session.play import Play

_SAME_PLAYER = 0.75
"""In hours."""


class Seating:
    def __init__(self, play: Play, given: Seats) -> None:
        self._play, self.given = play, given
        self._heeded: set[str | None] = set()
        self._taken: list[float] = []
        self.is_skipped = False
        self.awaited: tuple[int, ...] = ()
        """The players who are yet to put a hand on a card, the next one first."""

    def lineup(self, number: int | None = None) -> Lineup:
        if (match := self._play.match) is None:
            return Lineup(tuple(self.given), self.given)
        return match.lineup(number or match.standing.round)

    def enter_match(self) -> None:
        """The seats that were given hold from the open round of each match."""
        self.awaited, self.is_skipped = (), False
        if (match := self._play.match) and self._play.id not in self._heeded:
            self._heeded.add(self._play.id)
            given = {name_key(name): hour for name, hour in self.given.items()}
            for player, name in enumerate(match.names):
                if hour := given.get(name_key(name)):
                    self._seat(player, hour)

    def await_hands(self, players: tuple[int, ...]) -> None:
        self.awaited, self._taken = players, []

    def stop(self) -> None:
        self.awaited = ()

    def skip(self) -> None:
        self.awaited, self.is_skipped = (), True

    def take(self, touch: Touch) -> None:
        is_new = all(apart(touch.hour, hour) > _SAME_PLAYER for hour in self._taken)
        if is_new and sum(touch.tiles.values()) > 0.5:
            self._taken.append(touch.hour)
            self._seat(self.awaited[0], touch.hour)
            self.awaited = self.awaited[1:]

    def _seat(self, player: int, hour: float) -> None:
        if (match := self._play.match) and self.lineup().seats.get(match.names[player]) != hour:
            step = Seated(match.standing.round, player, hour, is_quiet=True)
            self._play.match = match.taking(step)
