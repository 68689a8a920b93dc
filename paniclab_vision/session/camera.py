"""One camera's frames on their way to the session. No fault in reading them ends the game."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from paniclab_vision.language import Text
from paniclab_vision.live.observations import Moment
from paniclab_vision.live.watcher import Watcher
from paniclab_vision.session.session import Session
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.table import TableReader

_TOLD_FOR, _FAULTS_IN_A_ROW = 10, 15
_FAULT = Text("A fault in the program made me skip some pictures. Check this round yourselves.")


@dataclass(frozen=True)
class Report:
    """All that the session is to know of one frame."""

    moment: Moment
    looked_at: Picture | None = None
    is_away: bool = False
    is_fresh: bool = False
    """Whether the watching began anew, so that earlier tags mean nothing."""
    notices: Sequence[Text] = ()

    def deliver(self, session: Session) -> bool:
        """True if the screens may have something new to show."""
        live = session.open_camera() if self.is_fresh or not session.live else session.live
        before = session.notices, live.current, session.rounds.told
        session.notices = self.notices
        live.set_away(is_away=self.is_away)
        session.see(self.moment, self.looked_at)
        after = session.notices, live.current, session.rounds.told
        return before != after or bool(self.moment.observations) or self.is_fresh


class Camera:
    def __init__(self, reader: TableReader) -> None:
        self._reader = reader
        self._watcher: Watcher | None = None
        self._faults, self._last_fault = 0, float("-inf")

    def forget(self) -> None:
        self._watcher = None

    async def report(
        self, time: float, picture: Picture | None, notices: Sequence[Text], *, eager: bool
    ) -> Report:
        """`picture` is None while the camera is away."""
        is_fresh = self._watcher is None
        watcher = self._watcher = self._watcher or Watcher(self._reader)
        watcher.eager, moment = eager, Moment(time)
        try:
            moment = await watcher.see(time, picture) if picture else moment
            self._faults = 0
        except Exception:
            if time - self._last_fault > _TOLD_FOR:
                logging.getLogger(__name__).exception("A frame could not be read.")
                self._last_fault = time
            self._faults += 1
            if self._faults % _FAULTS_IN_A_ROW == 0:
                self.forget()
        told = [*notices, *[_FAULT] * (time - self._last_fault <= _TOLD_FOR)]
        looked_at = watcher.looked_at if moment.observations else None
        return Report(moment, looked_at, picture is None, is_fresh, told)
