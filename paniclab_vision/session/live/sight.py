"""The ring as a camera sees it. Its card IDs and hours outlast that camera."""

from dataclasses import dataclass, field, replace

from paniclab_vision.game.race import Touch
from paniclab_vision.game.seats import Bearing
from paniclab_vision.referee.options import Corrections
from paniclab_vision.referee.registration import Arrangement, Sameness, register, with_card_ids
from paniclab_vision.tracking.observations import Moment
from paniclab_vision.vision.reading import Reading


@dataclass(frozen=True)
class KnownRing:
    """What a camera leaves to the next one."""

    arrangement: Arrangement | None = field(default=None, compare=False)
    bearing: Bearing = field(default_factory=Bearing)
    """From the seats' hours to those of the picture in which it was last seen."""
    corrections: Corrections = field(default_factory=Corrections)
    """Those that outlast a roll: cards, and a start until it is played."""
    card_ids: tuple[int, ...] = ()
    """The arrangement's. It sways with the camera, so only these tell that it is another."""


class Sight:
    """Maps one run of a camera's own card IDs and hours onto those that were known before."""

    def __init__(self, known: KnownRing, carries_seats: bool) -> None:
        self._known, self._carries_seats = known, carries_seats
        self._card_ids: dict[int, int] | None = None
        self._first_new = (
            max(known.arrangement.card_ids, default=-1) + 1 if known.arrangement else 0
        )
        self.bearing = known.bearing if carries_seats else Bearing()
        """From the seats' hours to this run's."""

    def with_known_card_ids(self, reading: Reading, moment: Moment) -> Reading:
        """Return a reading with the card IDs that earlier cameras gave.

        The first good reading fixes that mapping, and lines up the seats if they carry over.
        """
        if self._card_ids is None and reading.deck and not reading.problem:
            before = self._known.arrangement
            like = register(before, Arrangement.of(reading)) if before else None
            self._card_ids = dict(like.card_ids) if like else {}
            if like and like.ring is not Sameness.OTHER and self._carries_seats:
                turned = Bearing(moment.turn, moment.is_flipped)
                self.bearing = self._known.bearing.then(like.bearing).then(turned.back)
        return with_card_ids(reading, self._card_ids or {}, self._first_new)

    def touch(self, touch: Touch) -> Touch:
        """Return a touch with those card IDs, and its hour on the seats' clock."""
        known = self._card_ids or {}
        tiles = {
            str(known.get(int(card_id), int(card_id) + self._first_new)): round(chance, 4)
            for card_id, chance in touch.tiles.items()
        }
        return replace(touch, hour=self.bearing.back.of(touch.hour), tiles=tiles)
