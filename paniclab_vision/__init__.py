"""A camera referee for the table game Panic Lab.

`judge` and `Verdict` are the public Python interface. Every submodule is internal.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import Language
from paniclab_vision.referee.request import Request
from paniclab_vision.referee.verdict import Verdict

if TYPE_CHECKING:
    from paniclab_vision.vision.picture import Photo

__all__ = ["Verdict", "judge"]


def judge(
    photo: "Photo",
    *,
    rules: str | None = None,
    start: int | None = None,
    lang: str = "en",
    dice: str = "",
    corrections: Iterable[str] = (),
) -> Verdict:
    """Judge a path, a file's bytes or a BGR array.

    The options are those of `paniclab judge`; `corrections` is its `--set`. A photo that cannot be
    read gives the status `error`. An unknown `rules` or `lang` raises ValueError.
    """
    from paniclab_vision.referee.photo import Referee

    cards = (corrections,) if isinstance(corrections, str) else tuple(corrections)
    request = Request(Rules(rules) if rules else None, start, Language(lang), dice, cards)
    return Referee().judge(photo, request).verdict
