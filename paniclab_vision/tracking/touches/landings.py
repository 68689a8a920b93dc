"""Where a touch is decided: ask the landing reader about each track, and tell each touch once."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

import numpy as np

from paniclab_vision.game.race import POSSIBLE, RACE_GOES_ON_S, Touch
from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.hands.track import Track, TrackPoint
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.touches.contact import Contact
from paniclab_vision.tracking.touches.features import batch_of, features_of, measure
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.tracking.touches.unseen_tap import unseen_tap
from paniclab_vision.vision.imaging.arrays import Array, length, sigmoid
from paniclab_vision.vision.networks import Network

_SETTINGS = SETTINGS.touch


@dataclass(frozen=True)
class Landing:
    """A touch, and whether its hand came from the dice and may only be throwing them."""

    touch: Touch
    is_from_dice: bool


class Landings:
    """Turns the tracks of a video into touches.

    Attributes:
        until: Every touch before this time has been told. It is infinite with none on its way.
    """

    def __init__(self, network: Network) -> None:
        self._network = network
        self._judges: dict[Track, _TrackJudge] = {}
        self._asked_at = -inf
        self._sure_times: deque[float] = deque(maxlen=SETTINGS.hands.most_hands)
        self.until = inf

    def worth_a_close_up(self, tracks: list[Track], ring: FlatRing) -> list[Track]:
        """Return the tracks that may be on a tile, and are not yet known to be."""
        return [
            track
            for track in tracks
            if not (track.is_hidden or (track in self._judges and self._judges[track].lies))
            and length(track.pose.step) < _SETTINGS.slow_pixels
            and min(map(ring.gap, (track.pose.fingers, track.pose.palm)))
            < _SETTINGS.over_tile_tiles
        ]

    async def see(
        self, time: float, tracks: list[Track], ring: FlatRing, dice: Array
    ) -> list[Landing]:
        """Take the tracks after a frame, and return the touches that are now due.

        `dice` are the places of those of the roll, in the view's pixels.
        """
        told = []
        features = list(features_of(measure(tracks, ring), ring)) if tracks else []
        for track, row in zip(tracks, features, strict=True):
            track.last.features = row
            judge = self._judges.setdefault(track, _TrackJudge(track))
            if tap := judge.follow(ring, dice):
                told.append(judge.landing(tap))
        is_due = time - self._asked_at >= _SETTINGS.ask_gap_seconds
        self._asked_at = time if is_due else self._asked_at
        ended = [
            judge
            for track, judge in self._judges.items()
            if track not in tracks and not track.was_fleeting
        ]
        self._judges = {track: self._judges[track] for track in tracks}
        going_on = list(self._judges.values()) if is_due else []
        return told + await self._ask(going_on, ended, ring)

    async def flush(self, ring: FlatRing) -> list[Landing]:
        """Return every touch that is still waiting, by what has been seen so far."""
        return await self._ask(list(self._judges.values()), [], ring, is_final=True)

    async def _ask(
        self,
        going_on: list["_TrackJudge"],
        ended: list["_TrackJudge"],
        ring: FlatRing,
        *,
        is_final: bool = False,
    ) -> list[Landing]:
        told = []
        if asked := [judge for judge in (*going_on, *ended) if judge.is_open]:
            recalled = [_recalled(judge.track) for judge in asked]
            sequences = [np.array([point.features for point in points]) for points in recalled]
            answers = await self._network(batch_of(sequences, [one in ended for one in asked]))
            for judge, points, rows in zip(asked, recalled, answers, strict=True):
                now = inf if is_final or judge in ended else points[-1].time
                own = rows[-1 - len(points) : -1]
                for contact in judge.judge(points, own, now, self._sure_times):
                    if touch := contact.touch(judge.track, ring):
                        told.append(judge.landing(touch))
        self._sure_times += [
            one.touch.time for one in told if one.touch.chance > _SETTINGS.sure_chance
        ]
        self.until = min((one.until for one in self._judges.values() if one.is_open), default=inf)
        return sorted(told, key=lambda landing: landing.touch.time)


def _recalled(track: Track) -> list[TrackPoint]:
    since = track.last.time - outputs.RECALLED_SECONDS
    return [point for point in track.points if point.time >= since]


@dataclass(frozen=True)
class _Rest:
    """Where a hand was when its last touch was told."""

    log_odds: float
    place: Array
    last: TrackPoint

    def is_left_in(self, point: TrackPoint) -> bool:
        """Whether the hand has left by then. One under another may jump, but takes no steps."""
        moved = min(float(length(point.place - self.place)), 2 * (point.travel - self.last.travel))
        return moved > _SETTINGS.left_pixels


class _TrackJudge:
    """Goes through one track's points in order, once each has enough hindsight.

    Attributes:
        until: The earliest that a touch which is yet to be told can have been.
    """

    def __init__(self, track: Track) -> None:
        self.track = track
        self.until = self._judged_at = self._near_at = track.unseen_at
        self._at_dice_at = -inf
        self._rest: _Rest | None = None
        self._is_accounted_for = False
        """Whether it has rested, or turned back, since it last reached forward."""

    @property
    def is_open(self) -> bool:
        """Whether it has been near a tile in a frame that is not yet judged."""
        return self._near_at > self._judged_at

    @property
    def lies(self) -> bool:
        """Whether it still lies where it surely touched."""
        rest = self._rest
        is_sure = rest is not None and sigmoid(rest.log_odds) > _SETTINGS.sure_chance
        return bool(rest and is_sure and not self.is_open and not rest.is_left_in(self.track.last))

    def landing(self, touch: Touch) -> Landing:
        """Return one of its touches, with whether it came from the dice."""
        return Landing(touch, touch.time - self._at_dice_at < _SETTINGS.dice_errand_seconds)

    def follow(self, ring: FlatRing, dice: Array) -> Touch | None:
        """Take its newest point, and return the tap that it may have made unseen."""
        track, point = self.track, self.track.last
        if not self.lies and ring.gap(point.place) < _SETTINGS.reach_tiles:
            self._near_at = point.time
        elif not self.is_open:
            self._judged_at = self.until = point.time
            self._rest = self._rest if self.lies else None
        step = float(length(track.pose.step))
        to_dice = length(ring.flat(dice) - ring.flat(point.place)).min(initial=inf)
        if to_dice < _SETTINGS.at_die_tiles and step < _SETTINGS.slow_pixels:
            self._at_dice_at = point.time
        is_turning = track.is_leaving and track.is_confirmed and not self._is_accounted_for
        is_resting = not track.is_hidden and step < _SETTINGS.resting_pixels
        self._is_accounted_for &= not track.is_reaching
        self._is_accounted_for |= is_resting or is_turning
        return unseen_tap(track, ring) if is_turning else None

    def judge(
        self, points: list[TrackPoint], rows: Array, now: float, sure_times: Iterable[float]
    ) -> list[Contact]:
        """Return the contacts that are due by `now`. `sure_times` are of other touches."""
        times, log_odds = np.array([point.time for point in points]), rows[:, outputs.LANDED]
        contacts = []
        for at in np.flatnonzero(times > self._judged_at).tolist():
            if now - times[at] < _SETTINGS.stop_seconds:
                break
            if self._rest and self._rest.is_left_in(points[at]):
                self._rest = None
            if self._begins_touch(times, log_odds, at):
                contact = Contact.of(points, rows, at)
                if now < _due_at(contact, sure_times):
                    break
                contacts.append(contact)
                self._rest = _Rest(contact.log_odds, contact.pose.fingers, contact.last)
                if contact.last is points[-1] and contact.chance > _SETTINGS.sure_chance:
                    self._judged_at = times[-1]
                    break
            self._judged_at = times[at]
        floor = _SETTINGS.ruled_out_chance
        if self._rest and not self._rest.is_left_in(points[-1]):
            floor = float(sigmoid(self._rest.log_odds + _SETTINGS.likelier_log_odds))
        waiting = np.flatnonzero((times > self._judged_at) & (sigmoid(log_odds) > floor))
        last_clear = times[-1] - _SETTINGS.ask_gap_seconds
        self.until = float(times[max(waiting[0] - 1, 0)] if len(waiting) else last_clear)
        return contacts

    def _begins_touch(self, times: Array, log_odds: Array, at: int) -> bool:
        if self._rest is None:
            return bool(sigmoid(log_odds[at]) > POSSIBLE)
        # The hand must have come down just then: more hindsight on the same rest is no new touch.
        before = log_odds[np.searchsorted(times, times[at] - _SETTINGS.stop_seconds) : at + 1].min()
        return bool(log_odds[at] > max(before, self._rest.log_odds) + _SETTINGS.likelier_log_odds)


def _due_at(contact: Contact, sure_times: Iterable[float]) -> float:
    """When a contact is told. The more doubtful it is, the longer it waits for more frames."""
    patience = _SETTINGS.patience_log_odds, _SETTINGS.patience_seconds
    wait = float(np.interp(contact.log_odds, *patience))
    # It must not hold up the call for a hand that has surely won.
    rivals = (time for time in sure_times if contact.time < time + RACE_GOES_ON_S)
    return min(
        contact.time + wait,
        contact.last.time + _SETTINGS.stop_seconds,
        *(time + RACE_GOES_ON_S + _SETTINGS.stop_seconds for time in rivals),
    )
