"""Sources that have an end: a video file, or a link to one."""

from collections.abc import Generator

from paniclab_vision.hosts.desktop.video.decoding import REORDERED_SECONDS, Decoder
from paniclab_vision.hosts.desktop.video.still import Still, Timed
from paniclab_vision.locales import InputError

_USUAL_FPS = 30  # For a file that states no rate.


class Video:
    """A video that plays once. One with no frame at all raises `problem`."""

    def __init__(self, decoder: Decoder, problem: InputError) -> None:
        self._decoder, self._pictures, self.rate = decoder, decoder.pictures(), decoder.rate
        if (first := next(self._pictures, None)) is None:
            raise problem
        self._start, self.first = first[0] or 0.0, first[1]

    @property
    def damaged(self) -> bool:
        """Whether it has lost frames so far, or was cut off."""
        return self._decoder.is_damaged

    def frames(self) -> Generator[Timed, None, None]:
        """Yield each frame with a time that only grows. A single frame is shown as a still."""
        now, shift, step = self._start, 0.0, 1 / (self.rate or _USUAL_FPS)
        try:
            yield now, self.first
            for stamp, picture in self._pictures:
                if stamp is not None and stamp + shift <= now:
                    if self.damaged and now - stamp - shift < REORDERED_SECONDS:
                        continue
                    shift = now + step - stamp
                now = now + step if stamp is None else stamp + shift
                yield now, picture
        finally:
            self._pictures.close()
        if now == self._start:
            self.rate = None
            yield from ((now + time, each) for time, each in Still(self.first).frames() if time)
