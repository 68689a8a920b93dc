"""One camera's frames on their way to the session. No fault in reading them ends the game."""

import logging
from collections.abc import Sequence

from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import Text
from paniclab_vision.session.commands import Observe
from paniclab_vision.session.state import State
from paniclab_vision.tracking.observations import Moment
from paniclab_vision.tracking.pacing import Attention
from paniclab_vision.tracking.watcher import Watcher
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.table_reader import TableReader

_TOLD_FOR, _FAULTS_IN_A_ROW = 10, 15
_FAULT = Text("A fault in the program made me skip some pictures. Check this round yourselves.")


def attention_of(now: State) -> Attention:
    if (live := now.live) is None:
        return Attention()
    is_raced = live.last and not (live.last.race.is_over or live.last.is_gathered)
    is_guide = live.table.rules is Rules.GUIDE
    return Attention(
        tokens=is_guide,
        hands=not is_guide and bool(is_raced or now.awaited or now.settings.screen_dice),
        doubts=not (live.roll and live.roll.answer),
    )


class Camera:
    def __init__(self, reader: TableReader) -> None:
        self._reader = reader
        self._watcher: Watcher | None = None
        self._faults, self._last_fault = 0, float("-inf")
        self.attention, self._last = Attention(), Moment(0)

    @property
    def looked_at(self) -> Picture | None:
        return self._watcher.looked_at if self._watcher else None

    def forget(self) -> None:
        self._watcher = None

    async def see(
        self,
        time: float,
        picture: Picture | None,
        notices: Sequence[Text] = (),
        fps: float | None = None,
    ) -> Observe:
        """`picture` is None while the camera is away."""
        is_fresh = self._watcher is None
        watcher = self._watcher = self._watcher or Watcher(self._reader)
        moment = None
        try:
            moment = await watcher.see(time, picture, self.attention) if picture else None
            self._faults = 0
        except Exception:
            if time - self._last_fault > _TOLD_FOR:
                logging.getLogger(__name__).exception("A frame could not be read.")
                self._last_fault = time
            self._faults += 1
            if self._faults % _FAULTS_IN_A_ROW == 0:
                self.forget()
        told = [*notices, *[_FAULT] * (time - self._last_fault <= _TOLD_FOR)]
        looked_at = watcher.looked_at if moment and moment.observations else None
        self._last = moment or Moment(time, turn=self._last.turn, is_flipped=self._last.is_flipped)
        return Observe(self._last, looked_at, picture is None, is_fresh, notices=told, fps=fps)
