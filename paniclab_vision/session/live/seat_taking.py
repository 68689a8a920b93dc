"""Take seats: as the command line was told, or as each player's hand shows in turn."""

from dataclasses import replace

from paniclab_vision.game.names import name_key
from paniclab_vision.game.race import LIKELY, Touch
from paniclab_vision.game.seats import Lineup, Seats, apart
from paniclab_vision.session.play import Play

_SAME_PLAYER_HOURS = 0.75  # A hand this near the last one is the same player's, tapping again.


class SeatTaking:
    """The seats for the next roll, and the players who are yet to take one."""

    def __init__(self, play: Play, given: Seats) -> None:
        self._play, self.given = play, given
        self._entered: set[str | None] = set()
        self._taken: list[float] = []
        self.is_skipped = False
        self.awaited: tuple[int, ...] = ()
        """The players who are yet to put a hand on a card, the next one first."""

    def lineup(self, number: int | None = None) -> Lineup:
        """Return who races from where in a round, or with none in the next."""
        if (match := self._play.match) is None:
            return Lineup(tuple(self.given), self.given)
        return match.lineup(number)

    def enter_match(self) -> None:
        """Give the command line's seats to a match, the first time that it is played."""
        self.awaited, self.is_skipped = (), False
        if (match := self._play.match) and self._play.id not in self._entered:
            self._entered.add(self._play.id)
            given = {name_key(name): hour for name, hour in self.given.items()}
            for player, name in enumerate(match.names):
                if hour := given.get(name_key(name)):
                    self.seat(player, hour)

    def await_hands(self, players: tuple[int, ...]) -> None:
        """Let the next hands take these players' seats. With none, stop doing so."""
        self.awaited, self._taken = players, []

    def skip(self) -> None:
        """Go on with whatever seats have been taken."""
        self.awaited, self.is_skipped = (), True

    def take(self, touch: Touch) -> None:
        """Seat the awaited player where a hand came from."""
        is_new = all(apart(touch.hour, hour) > _SAME_PLAYER_HOURS for hour in self._taken)
        if is_new and touch.chance > LIKELY:
            self._taken.append(touch.hour)
            self.seat(self.awaited[0], touch.hour)
            self.awaited = self.awaited[1:]

    def seat(self, player: int, hour: float) -> None:
        """Move a player's seat, from the next roll."""
        if (match := self._play.match) and match.seats.hours.get(player) != hour:
            self._play.match = replace(match, seats=match.seats.seating(player, hour))
