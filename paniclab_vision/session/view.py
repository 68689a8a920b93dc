"""The one view of the table that every screen shows. A secret answer is in none of its fields."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from paniclab_vision.game.cards import Lab
from paniclab_vision.language import Language, Text
from paniclab_vision.referee.coach import Coach
from paniclab_vision.referee.decide import table_of
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.table import Table
from paniclab_vision.session.call_view import last_call, scoring, seat_questions
from paniclab_vision.session.live_table import RESTLESS, LiveTable
from paniclab_vision.session.round import OUTSIDE, Phase, Round
from paniclab_vision.session.scoreboard import scoreboard
from paniclab_vision.session.session import Session
from paniclab_vision.vision.reading import Reading

View = dict[str, Any]
_CAMERA_GONE = Text("The camera is gone. Plug it in again; the match goes on.")
_PRESS_ROLL = Text("The ring is ready. Roll the dice on the screen.")
_RING_PROBLEMS = {
    "ring-cut": Text("Part of the ring is outside the picture. Move the camera back."),
    "ring-open": Text("The ring has a wide gap. Close it up, or move whatever lies on it."),
    "two-rings": Text("I see two rings. Roll the dice inside the one that you play."),
    "no-color": Text("The picture has no colour, and colours decide the game. Take it in colour."),
}


@dataclass(frozen=True)
class _Scene:
    state: str
    text: Text
    round: Round | None = None
    table: Table | None = None
    reading: Reading | None = None
    corrections: Corrections | None = None


def table_view(session: Session, lang: Language) -> View:
    live, photo, scorer = session.live, session.photos.current, session.scorer
    is_withheld = bool(photo and live and live.round and live.round.phase is Phase.SECRET)
    if photo and not is_withheld:
        scene = _of_photo(session, photo)
    elif live:
        scene = _of_camera(session, live)
    else:
        scene = _Scene("start", Text("Whose card is right? Show me the table."))
    view = _fields(session, scene, lang)
    if is_withheld:
        waits = Text("A photo is waiting. It will be shown with the answer.")
        view["notices"].append(waits.say(lang))
    return view | {
        "live": live is not None,
        "photo": photo.photo if photo and not is_withheld else None,
        "settings": asdict(session.rounds.settings),
        "match": scorer.match and scoreboard(scorer.id, scorer.match, lang),
        "match_error": scorer.trouble and scorer.trouble.say(lang),
        "scoring": scoring(session, lang),
        "last_call": last_call(session, lang),
        "seat_questions": seat_questions(session),
        "seats": dict(scorer.lineup.seats),
    }


def live_view(session: Session, live: LiveTable, lang: Language) -> View:
    """`GET /api/live`: the camera's table alone."""
    scene = _of_camera(session, live)
    view, round_ = _fields(session, scene, lang), live.round
    typed = None
    if round_:
        corrections, table = round_.roll.corrections, round_.roll.verdict.table
        start = table.place_of(corrections.start or "")
        ring = _as_read(round_.roll.reading, table).ring if corrections.cards else ()
        typed = {
            "dice": " ".join(corrections.dice.values()),
            "set": [
                f"{position}={_typed(corrections, place.tag)}"
                for position, place in enumerate(ring, 1)
                if place.tag in corrections.cards
            ],
            "start": round_.terms and round_.terms.start if start is None else start + 1,
        }
    return {name: view[name] for name in ("state", "message", "notices", "secret", "verdict")} | {
        "roll": live.rolls or None,
        "table": scene.table and scene.table.to_dict(),
        "corrections": typed,
        "timer": session.rounds.settings.timer or None,
        "picture": session.rounds.reel.count,
        "has_replay": session.rounds.last_filmed() is not None,
    }


def _typed(corrections: Corrections, tag: str) -> str:
    card = corrections.cards[tag]
    turned = ":reversed" if isinstance(card, Lab) and card.reversed else ""
    return f"{card.name}{turned}" if card else "none"


def _as_read(reading: Reading, table: Table) -> Table:
    return table_of(reading, Terms(table.rules), Corrections())


def _of_round(round_: Round) -> _Scene:
    roll, verdict = round_.roll, round_.roll.verdict
    if round_.phase is Phase.SECRET:
        state, text = "rolled", Text("Rolled! Who finds it first?")
    else:
        state, text = "shown" if verdict.decided else "unsure", verdict.text
    return _Scene(state, text, round_, verdict.table, roll.reading, roll.corrections)


def _of_photo(session: Session, photo: Round) -> _Scene:
    scene, reading = _of_round(photo), photo.roll.reading
    waits_for_dice = session.rounds.settings.screen_dice and not photo.is_thrown
    if waits_for_dice and scene.state == "unsure" and not reading.problem and not session.live:
        return replace(scene, state="waiting", text=_PRESS_ROLL)
    return scene


def _of_camera(session: Session, live: LiveTable) -> _Scene:
    round_, reading = live.current, live.reading
    if live.is_away and not (round_ and round_.is_shown):
        return _Scene("no-camera", session.away_text or _CAMERA_GONE, round_)
    if round_:
        return _of_round(round_)
    if reading is None or not live.table.ring:
        text = Text("Looking for the ring. Lay it where the camera sees all of it.")
        return _Scene("looking", _RING_PROBLEMS.get((reading and reading.problem) or "", text))
    state, count = "waiting", len(live.table.dice_at)
    if reading.problem:
        state, text = "looking", _RING_PROBLEMS.get(reading.problem, _RING_PROBLEMS["ring-open"])
    elif session.rounds.settings.screen_dice:
        text = _PRESS_ROLL
    elif live.is_restless:
        text = RESTLESS
    elif 0 < count < len(reading.dice):
        text = Text(
            "I see only {count} of the 4 dice. Roll them where I can see them.", count=count
        )
    else:
        text = Text("Waiting for a roll.")
    return _Scene(state, text, None, live.table, reading, live.corrections)


def _fields(session: Session, scene: _Scene, lang: Language) -> View:
    round_, live = scene.round, session.live
    verdict = round_ and round_.roll.verdict
    is_told = verdict and scene.state in ("shown", "unsure")
    notices = [*session.notices, *filter(None, [session.rounds.trouble, session.scorer.trouble])]
    if live and live.is_away and scene.state != "no-camera":
        notices.append(session.away_text or _CAMERA_GONE)
    if round_ and round_.photo and session.scorer.match and round_.match == OUTSIDE:
        notices.append(Text("This photo does not count in the match."))
    hints = []
    if round_ and verdict and verdict.ruling and scene.state == "rolled":
        hints = Coach(verdict.table, verdict.ruling).hints()[: round_.roll.hints]
    return {
        "state": scene.state,
        "message": scene.text.say(lang),
        "notices": [notice.say(lang) for notice in notices],
        "roll": round_ and round_.roll.id,
        "last_roll": (last := live.round if live else round_) and last.roll.id,
        "secret": bool(round_ and round_.phase is Phase.SECRET),
        "table": _table_fields(scene),
        "verdict": replace(verdict, lang=lang).to_dict() if verdict and is_told else None,
        "hints": [hint.say(lang) for hint in hints],
    }


def _table_fields(scene: _Scene) -> View | None:
    table, corrections = scene.table, scene.corrections
    if table is None or corrections is None or scene.reading is None or not table.ring:
        return None
    fields = table.to_dict()
    for entry, place in zip(fields["ring"], table.ring, strict=True):
        entry |= {"tag": place.tag, "corrected": place.tag in corrections.cards}
    gone = {tag for tag, card in corrections.cards.items() if card is None}
    read = _as_read(scene.reading, table).ring if gone else ()
    return fields | {
        "taken_out": [{"tag": one.tag, "corners": one.corners} for one in read if one.tag in gone],
        "corrected_dice": list(corrections.dice),
        "chosen_start": corrections.start,
    }
