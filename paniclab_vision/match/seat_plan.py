"""Who sits where. A match has one plan for its next roll, and each round keeps its own."""

from dataclasses import dataclass, field, replace

from paniclab_vision.game.seats import apart

SAME_HAND_HOURS = 0.5  # Two hands from no further apart are taken for one person's.


@dataclass(frozen=True)
class SeatPlan:
    """The hour at which each player sits."""

    hours: dict[int, float] = field(default_factory=dict)
    strangers: tuple[float, ...] = ()
    """The hours of people who do not play."""
    moves: int = 0
    """Counts the changes of place. While it stays, a hand from one side is the same person's."""

    def seating(self, player: int | None, hour: float) -> "SeatPlan":
        """Return the plan with a player at that hour, or with None somebody who does not play."""
        plan = self.without_stranger(hour)
        if player is None:
            return replace(plan, strangers=(*plan.strangers, hour))
        has_moved = apart(self.hours.get(player, hour), hour) > SAME_HAND_HOURS
        return replace(plan, hours=self.hours | {player: hour}, moves=self.moves + has_moved)

    def unseating(self, player: int | None, hour: float) -> "SeatPlan":
        """Return the plan without that seat, if it is still as it was taken."""
        if player is None:
            return self.without_stranger(hour)
        hours = {one: at for one, at in self.hours.items() if (one, at) != (player, hour)}
        return replace(self, hours=hours)

    def without_stranger(self, hour: float) -> "SeatPlan":
        """Return the plan without the mark that hands from that side are no player's."""
        others = (one for one in self.strangers if apart(one, hour) > SAME_HAND_HOURS)
        return replace(self, strangers=tuple(others))

    def is_free(self, hour: float) -> bool:
        """Tell whether no player sits at that hour."""
        return all(apart(hour, taken) > SAME_HAND_HOURS for taken in self.hours.values())
