"""What the players ask of the referee, besides the table itself."""

from dataclasses import dataclass

from paniclab_vision.game.match import Match
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import Language


@dataclass(frozen=True)
class JudgeOptions:
    rules: Rules | None = None
    start: int | None = None
    lang: Language = Language.EN
    dice: str = ""
    """Typed faces that replace what was read."""
    cards: tuple[str, ...] = ()
    """Typed corrections, such as `7=vent`."""
    match: Match | None = None
