"""From the landing reader's rows to a touch: when it was, on which tile, and whose."""

from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.game.race import LOST_TRACK_S, POSSIBLE, Touch
from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.hands.track import Track, TrackPoint
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.tracking.touches.seat_hour import seat_hour
from paniclab_vision.tracking.touches.tile_choice import tile_chances
from paniclab_vision.vision.imaging.arrays import Array, length, sigmoid

_SETTINGS = SETTINGS.touch


@dataclass(frozen=True)
class Contact:
    """The stretch of a track in which the hand may have lain on the table.

    Attributes:
        log_odds: That it did.
        margin: By how many seconds `time` may be off, beyond half a frame.
        wait: The seconds between the frames round that time.
        approach: The poses before it.
        resting: The poses in it.
        last: Its last point.
    """

    log_odds: float
    time: float
    margin: float
    wait: float
    approach: list[Pose]
    resting: list[Pose]
    last: TrackPoint

    @classmethod
    def of(cls, points: list[TrackPoint], rows: Array, first: int) -> "Contact":
        """Cut it from points and their rows. `first` is the first point that may be in it."""
        times, log_odds = np.array([point.time for point in points]), rows[:, outputs.LANDED]
        is_rising = (times >= times[first]) & (times <= times[first] + _SETTINGS.rise_seconds)
        peak = float(log_odds[is_rising].max())
        is_down = sigmoid(log_odds) > sigmoid(peak) / 2
        if sigmoid(peak) <= _SETTINGS.sure_chance:
            # Where it becomes much likelier the hand has come down, which is another contact.
            is_down &= log_odds < peak + _SETTINGS.likelier_log_odds
        start = first + int(is_down[first:].argmax())
        stop = start + int(np.append(is_down[start:], False).argmin())
        timed = slice(start, min(start + outputs.TIMED_FRAMES, stop))
        sigmas = outputs.AGE_UNIT_SECONDS * np.exp(rows[timed, outputs.AGE_SIGMA])
        guesses = times[timed] - outputs.AGE_UNIT_SECONDS * rows[timed, outputs.AGE]
        time, sigma = np.average([guesses, sigmas], axis=1, weights=sigmas**-2).tolist()
        wait = points[min(int(np.searchsorted(times, time)), start)].wait
        margin = max(_SETTINGS.time_sigmas * sigma - wait / 2, time - float(times[first]), 0)
        poses = [point.pose for point in points]
        return cls(
            log_odds=peak,
            time=time,
            margin=_SETTINGS.least_margin_seconds + margin,
            wait=wait,
            approach=poses[:start],
            resting=poses[start:stop],
            last=points[stop - 1],
        )

    @property
    def chance(self) -> float:
        """The chance that the hand lay on the table."""
        return float(sigmoid(self.log_odds))

    @property
    def pose(self) -> Pose:
        """The mean pose at rest. Frames in which the fingers lay free count for most."""
        poses = [pose for pose in self.resting if pose.chance] or self.resting[-1:]
        weights = np.array([pose.fingers_sigma**-3 for pose in poses])
        fingers, palm = np.average([(pose.fingers, pose.palm) for pose in poses], 0, weights)
        sigmas = [np.hypot(pose.fingers_sigma, length(pose.fingers - fingers)) for pose in poses]
        sigma = float(np.average(sigmas, weights=weights))
        return replace(poses[weights.argmax()], fingers=fingers, palm=palm, fingers_sigma=sigma)

    def touch(self, track: Track, ring: FlatRing) -> Touch | None:
        """Return the touch, unless it is on no tile."""
        chances = tile_chances(ring, self.pose)
        tiles = {card_id: self.chance * chance for card_id, chance in chances.items()}
        if sum(tiles.values()) < POSSIBLE:
            return None
        hour, hour_sigma = seat_hour(ring, self.approach, self.resting)
        cells = np.mean([each.cells * each.chance for each in self.resting])
        if (
            cells < SETTINGS.seat.scrap_cells
            or self.margin > LOST_TRACK_S
            or not track.is_confirmed
        ):
            hour_sigma += SETTINGS.seat.confused_sigma_hours
        return Touch(self.time, hour, tiles, self.margin, hour_sigma, self.wait)
