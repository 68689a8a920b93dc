"""The lobby's checks of the live picture, and who has yet to take a seat.

A check fails only when the referee really cannot read something. A picture that merely looks
poor gets no advice.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypedDict

from paniclab_vision.locales import Language, Text
from paniclab_vision.referee.aiming import check_aim, is_hard_to_read
from paniclab_vision.referee.table import Table
from paniclab_vision.session.state import Live, State
from paniclab_vision.vision.imaging.picture import Picture

_SLOWEST_FPS = 9  # Any slower, and every race counts as one with lost frames.
_FLAWS = ("light", "glare", "focus", "dice")  # The one that is most worth mending comes first.
_UNREAD = Text("I cannot read some of the cards. Lay them face up, with nothing on them.")
_TOO_SLOW = Text("The camera is too slow to see who is first. Add light, or try another one.")


class CheckView(TypedDict):
    """One thing that the camera must see."""

    check: str
    label: str
    good: bool | None
    """None until it can be told."""


class ReadyView(TypedDict):
    """The checks, what to mend first, and who has no seat yet."""

    checks: list[CheckView]
    remedy: str | None
    unseated: list[int]


def ready_view(now: State, no_ring: Text | None, lang: Language) -> ReadyView | None:
    """Return the lobby's checks, or None once play has begun with the camera aimed as it is."""
    live, match = now.live, now.match
    if live is None or live.away or now.photo or (match and match.standing.round > 1):
        return None
    is_raced = match and match.rule_set.races_by_hand and now.settings.auto_score
    people = now.lineup.people if is_raced else ()
    unseated = [name for name in people if name not in now.lineup.seats and len(people) > 1]
    is_waiting = now.awaited or (match and match.awaits_go) or (unseated and not live.skips_seats)
    if live.is_checked and not is_waiting:
        return None
    remedy = _remedy(live, no_ring)
    checks = (
        ("ring", Text("The ring"), not no_ring),
        ("cards", Text("The cards"), None if no_ring else not is_hard_to_read(live.table)),
        (
            "dice",
            Text("The dice"),
            all(live.roll.verdict.table.dice.values()) if live.roll else None,
        ),
    )
    return {
        "checks": [
            {"check": name, "label": label.say(lang), "good": good} for name, label, good in checks
        ],
        "remedy": remedy.say(lang) if remedy else None,
        "unseated": [now.lineup.names.index(name) + 1 for name in unseated],
    }


def _remedy(live: Live, no_ring: Text | None) -> Text | None:
    """Give the advice for whatever in the camera's picture would stop play, if anything."""
    if no_ring or is_hard_to_read(live.table):
        flaw = _advice_for_worst_flaw(
            _FrameCacheKey(id(live.picture), live.picture, live.table), no_ring
        )
        return flaw or no_ring or _UNREAD
    if live.roll and not live.roll.verdict.decided:
        return live.roll.verdict.text
    return _TOO_SLOW if live.fps and live.fps < _SLOWEST_FPS else None


@dataclass(frozen=True)
class _FrameCacheKey:
    """A frame as the key of a cached check, which takes longer than a view may."""

    picture_id: int
    picture: Picture | None = field(compare=False)
    table: Table = field(compare=False)


@lru_cache(1)
def _advice_for_worst_flaw(frame: _FrameCacheKey, no_ring: Text | None) -> Text | None:
    checks = check_aim(frame.picture, frame.table, no_ring) if frame.picture else []
    failed = {check.name: check.text for check in checks if not check.good}
    return next((failed[name] for name in _FLAWS if name in failed), None)
