"""A still picture, played as a short video."""

from collections.abc import Generator

from paniclab_vision.vision.imaging.picture import Picture

Timed = tuple[float, Picture]
_SECONDS = 2.5  # Long enough for the dice to count as settled, and for a second reading.
_FPS = 10  # The least that the tracker follows without taking the gaps for blackouts.


class Still:
    """A table that lies still for long enough to be judged."""

    damaged = False
    rate: float | None = None

    def __init__(self, picture: Picture) -> None:
        self.first = picture

    def frames(self) -> Generator[Timed, None, None]:
        """Yield the one picture again and again, with its time."""
        for index in range(round(_SECONDS * _FPS) + 1):
            yield index / _FPS, self.first
