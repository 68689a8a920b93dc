"""A camera as the session sees it: each frame becomes an `Observe` command."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from math import inf

from paniclab_vision.game.rules import rule_set
from paniclab_vision.locales import Text
from paniclab_vision.referee.aiming import is_hard_to_read
from paniclab_vision.session.commands import Observe
from paniclab_vision.session.state import State
from paniclab_vision.tracking.observations import Moment
from paniclab_vision.tracking.pacing import Attention
from paniclab_vision.tracking.tracker import Tracker
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.table_reader import TableReader

_FAULT_NOTICE_SECONDS = 10  # A fault is told for this long, and logged no more often.
_FAULTS_IN_A_ROW = 15  # After so many, the tracker's own state is the likely cause.
_REPORT_SECONDS = 0.1  # The session's timers need a frame this often, even with no news.
_FILM_AFTER_RACE_SECONDS = 0.7  # A replay goes on a little past the last touch.
_FILM_IDLE_SECONDS = 1.0  # Between races a picture is kept only this often.
_LIGHT_CHANGE = (
    1.4  # A lamp changes the picture's brightness by more than this, and a hand by less.
)
_FAULT = Text("A fault in the program made me skip some pictures. Check this round yourselves.")


def attention_of(now: State) -> Attention:
    """Return what the tracker must look for while the session is in this state."""
    if (live := now.live) is None:
        return Attention()
    is_raced = live.last and not (live.last.race.is_over or live.last.is_gathered)
    by_hand = rule_set(live.table.rules).races_by_hand
    return Attention(
        tokens=not by_hand,
        hands=by_hand and bool(is_raced or now.awaited or now.settings.screen_dice),
        doubts=not (live.roll and live.roll.answer),
    )


class Camera:
    """One camera's tracker. No fault in reading a frame ends the game."""

    def __init__(self, reader: TableReader) -> None:
        self._reader = reader
        self._tracker: Tracker | None = None
        self._attention = Attention()
        self._last = Moment(0)
        self._faults = 0
        self._is_struggling = False
        """Whether the ring cannot be read, and no race would be lost by reading it afresh."""
        self._poor_brightness: float | None = None
        self._fault_time = self._reported_time = self._raced_time = self._filmed_time = -inf

    @property
    def last_read_frame(self) -> Picture | None:
        """The frame that the table was last read from. Its pixels are still in use."""
        return self._tracker.last_read_frame if self._tracker else None

    def attend(self, state: State) -> None:
        """Look from now on for what the session needs in this state."""
        self._attention = attention_of(state)
        live = state.live
        is_idle = live and not (live.roll and live.roll.answer)
        self._is_struggling = bool(live and is_idle and is_hard_to_read(live.table))

    def forget(self) -> None:
        """Start afresh with the next frame."""
        self._tracker = None

    async def see(
        self,
        time: float,
        picture: Picture | None,
        notices: Sequence[Text] = (),
        fps: float | None = None,
        *,
        is_behind: bool = False,
    ) -> Observe:
        """Track one frame. `picture` is None while the camera is away."""
        if picture and self._has_light_changed(picture):
            self.forget()
        is_fresh = self._tracker is None
        tracker = self._tracker = self._tracker or Tracker(self._reader)
        attention = replace(self._attention, is_behind=is_behind)
        moment = None
        try:
            moment = await tracker.see(time, picture, attention) if picture else None
            self._faults = 0
        except Exception:
            self._note_fault(time)
        if time - self._fault_time <= _FAULT_NOTICE_SECONDS:
            notices = [*notices, _FAULT]
        last_read_frame = tracker.last_read_frame if moment and moment.observations else None
        self._last = moment or Moment(time, turn=self._last.turn, is_flipped=self._last.is_flipped)
        return Observe(
            self._last, last_read_frame, picture is None, is_fresh, notices=notices, fps=fps
        )

    async def finish(self) -> Observe:
        """Tell the touches that were waiting for more frames when the video ended."""
        return Observe(await self._tracker.finish() if self._tracker else self._last)

    def take_report_turn(self, seen: Observe) -> bool:
        """Tell whether this frame is reported, for news or as a heartbeat, and note it if so."""
        has_news = bool(seen.moment.observations) or seen.is_fresh or seen.is_away
        if is_due := has_news or seen.moment.time - self._reported_time > _REPORT_SECONDS:
            self._reported_time = seen.moment.time
        return is_due

    def should_film(self, time: float) -> bool:
        """Decide whether a replay may need this frame, where no other screen shows them all."""
        if self._attention.hands or self._attention.tokens:
            self._raced_time = time
        is_race = time - self._raced_time < _FILM_AFTER_RACE_SECONDS
        if is_due := is_race or time - self._filmed_time >= _FILM_IDLE_SECONDS:
            self._filmed_time = time
        return is_due

    def _has_light_changed(self, picture: Picture) -> bool:
        """Notice a lamp over a ring that cannot be read. The tracker itself discounts light."""
        if not self._is_struggling:
            self._poor_brightness = None
            return False
        brightness = float(picture.pyramid.level(3).mean()) + 1
        before = self._poor_brightness or brightness
        has_changed = not 1 / _LIGHT_CHANGE < brightness / before < _LIGHT_CHANGE
        self._poor_brightness = brightness if has_changed else before
        return has_changed

    def _note_fault(self, time: float) -> None:
        """Log a failure to track a frame, and start afresh after too many in a row."""
        if time - self._fault_time > _FAULT_NOTICE_SECONDS:
            logging.getLogger(__name__).exception("A frame could not be read.")
            self._fault_time = time
        self._faults += 1
        if self._faults % _FAULTS_IN_A_ROW == 0:
            self.forget()
