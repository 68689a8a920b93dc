"""A camera referee for the table game Panic Lab.

`judge` and `Verdict` are the public Python interface. Every submodule is internal.
"""

# Every command imports this file before it can catch Ctrl+C, so not even `typing` is imported.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from paniclab_vision.hosts.desktop.photos import Photo
    from paniclab_vision.referee.verdict import Verdict
else:

    def __getattr__(name: str) -> object:
        if name != "Verdict":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from paniclab_vision.referee.verdict import Verdict

        return Verdict

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = ["Verdict", "judge"]


def judge(
    photo: "Photo",
    *,
    rules: str | None = None,
    start: int | None = None,
    lang: str = "en",
    dice: str = "",
    corrections: "Iterable[str]" = (),
) -> "Verdict":
    """Judge a path, a file's bytes or a BGR array.

    The options are those of `paniclab judge`; `corrections` is its `--set`. A photo that cannot be
    read gives the status `error`. An unknown `rules` or `lang` raises ValueError.
    """
    from paniclab_vision.game.ruling import Rules
    from paniclab_vision.hosts.desktop.referee import judge_photo
    from paniclab_vision.locales import Language
    from paniclab_vision.referee.options import JudgeOptions

    cards = (corrections,) if isinstance(corrections, str) else tuple(corrections)
    request = JudgeOptions(Rules(rules) if rules else None, start, Language(lang), dice, cards)
    return judge_photo(photo, request).verdict
