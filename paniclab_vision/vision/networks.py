"""The networks, as the engine is handed them.

A browser runs a network asynchronously, so the engine awaits them. On a computer they answer at
once, and `run_sync` runs the same code with no event loop.
"""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from paniclab_vision.vision.imaging.arrays import Array

Network = Callable[[Array], Awaitable[Array]]
"""From a batch of bytes, such as BGR with the channels last, to what `labels` describes."""
T = TypeVar("T")


@dataclass(frozen=True)
class Networks:
    """Every network of the product. `models/README.md` describes them."""

    detector: Network
    tiles: Network
    pieces: Network
    arms: Network
    hands: Network
    touches: Network
    landings: Network


def run_sync(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, given networks that answer at once."""
    try:
        work.send(None)
    except StopIteration as done:
        result: T = done.value
        return result
    work.close()
    raise RuntimeError("These networks must be awaited.")
