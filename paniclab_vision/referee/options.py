"""A verdict's inputs besides the reading: typed options, the match's terms, and corrections."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from paniclab_vision.game.cards import Card, Names
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import Language


@dataclass(frozen=True)
class JudgeOptions:
    """The options of `paniclab judge`, as they were typed."""

    rules: Rules | None = None
    start: int | None = None
    lang: Language = Language.EN
    dice: str = ""
    cards: tuple[str, ...] = ()
    """Such as `7=vent`."""


@dataclass(frozen=True)
class Terms:
    """What a roll is judged by: the rules, the start, the expected ring and the players."""

    rules: Rules | None = None
    start: int | None = None
    """A position."""
    expected: Names | None = None
    """The ring that a match expects."""
    players: tuple[str, ...] = ()


@dataclass(frozen=True)
class Corrections:
    """What the players say is really there. Cards go by their IDs, since positions shift."""

    cards: Mapping[str, Card | None] = field(default_factory=dict)
    """None where no card lies."""
    dice: Mapping[str, str] = field(default_factory=dict)
    start: str | None = None
