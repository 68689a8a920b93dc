"""The ready check: the checks of `calibrate` on the live picture, and then the seats."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypedDict

from paniclab_vision.locales import Language, Text
from paniclab_vision.referee.aiming import Check, check_aim, check_race
from paniclab_vision.referee.table import Table
from paniclab_vision.session.state import Live, State
from paniclab_vision.vision.imaging.picture import Picture

_LABELS = {
    "ring": Text("The ring"),
    "room": Text("Room round it"),
    "dice": Text("The dice"),
    "light": Text("Light"),
    "focus": Text("Focus"),
    "rate": Text("Frame rate"),
}


class CheckView(TypedDict):
    """One check of the camera."""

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
    """Return the ready check, or None once it is skipped, or passed with this aim."""
    live, match = now.live, now.match
    if live is None or live.away or now.photo or (match and match.standing.round > 1):
        return None
    is_raced = match and match.rule_set.races_by_hand and now.settings.auto_score
    people = now.lineup.people if is_raced else ()
    unseated = [name for name in people if name not in now.lineup.seats and len(people) > 1]
    if live.is_checked and not (now.awaited or (unseated and not live.skips_seats)):
        return None
    checks = _checks(live, no_ring)
    failed = (check for name in _LABELS for check in checks.get(name, ()) if not check.good)
    return {
        "checks": [
            {
                "check": name,
                "label": label.say(lang),
                "good": all(one.good for one in checks[name]) if name in checks else None,
            }
            for name, label in _LABELS.items()
        ],
        "remedy": next((check.text.say(lang) for check in failed), None),
        "unseated": [now.lineup.names.index(name) + 1 for name in unseated],
    }


def _checks(live: Live, no_ring: Text | None) -> dict[str, list[Check]]:
    found: dict[str, list[Check]] = {}
    if live.picture:
        # A race needs the processor.
        key = live.roll.id if live.roll and live.roll.is_watched else id(live.picture)
        aim = _aim(_Look(key, live.picture, live.table), no_ring)
        for check in (*aim, *check_race(live.table, no_ring, live.fps)):
            found.setdefault("light" if check.name == "glare" else check.name, []).append(check)
    return found


@dataclass(frozen=True)
class _Look:
    """Checking a picture takes longer than a view may, so the last result is kept."""

    key: object
    picture: Picture = field(compare=False)
    table: Table = field(compare=False)


@lru_cache(1)
def _aim(look: _Look, no_ring: Text | None) -> list[Check]:
    return check_aim(look.picture, look.table, no_ring)
