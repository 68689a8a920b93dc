"""A camera referee for the table game Panic Lab.

`judge` and `Verdict` are the public Python interface. Every submodule is internal.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import Language
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.verdict import Verdict

if TYPE_CHECKING:
    from paniclab_vision.desktop.photos import Photo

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
    from paniclab_vision.desktop.referee import judge_photo

    cards = (corrections,) if isinstance(corrections, str) else tuple(corrections)
    request = JudgeOptions(Rules(rules) if rules else None, start, Language(lang), dice, cards)
    return judge_photo(photo, request).verdict
