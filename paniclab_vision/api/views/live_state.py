"""`GET /api/live`: the camera's table alone, for other programs."""

from typing import Any

from paniclab_vision.api.views.scene import Scene, as_read
from paniclab_vision.game.parsing import card_word
from paniclab_vision.locales import Language
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import Live, State


def live_view(now: State, live: Live, lang: Language) -> dict[str, Any]:
    """Return the live table as it is documented."""
    scene = Scene.of_camera(live, screen_dice=now.settings.screen_dice)
    return {
        "state": scene.state,
        "message": scene.text.say(lang),
        "notices": [notice.say(lang) for notice in live.notices],
        "secret": bool(scene.roll and scene.roll.is_secret),
        "verdict": scene.told and scene.told.to_dict(lang),
        "roll": live.rolls or None,
        "table": scene.table and scene.table.to_dict(),
        "corrections": live.last and _corrections_as_typed_options(live.last),
        "timer": now.settings.timer or None,
    }


def _corrections_as_typed_options(roll: Roll) -> dict[str, Any]:
    corrections, table = roll.corrections, roll.verdict.table
    start = table.place_of(corrections.start or "")
    ring = as_read(roll.reading, table).ring if corrections.cards else ()
    return {
        "dice": " ".join(corrections.dice.values()),
        "set": [
            f"{position}={card_word(corrections.cards[place.card_id])}"
            for position, place in enumerate(ring, 1)
            if place.card_id in corrections.cards
        ],
        "start": roll.terms.start if start is None else start + 1,
    }
