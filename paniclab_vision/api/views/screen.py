"""The one view that every screen shows."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TypedDict, cast

from paniclab_vision.api.views.awards import Award, awards
from paniclab_vision.api.views.photo_finish import race_message
from paniclab_vision.api.views.questions import Question, questions
from paniclab_vision.api.views.ready import ReadyView, ready_view
from paniclab_vision.api.views.scene import (
    Phase,
    Scene,
    TableView,
    VerdictView,
    ring_problem,
    table_view,
    verdict_view,
)
from paniclab_vision.api.views.score import Board, RoundView, round_view, scoreboard, step_text
from paniclab_vision.locales import Language, Text
from paniclab_vision.referee.explain.coach import Coach
from paniclab_vision.session.roll import OUTSIDE, Roll
from paniclab_vision.session.state import State

_CHOOSABLE_ROUNDS = 30


class SettingsView(TypedDict):
    timer: float
    auto_score: bool
    screen_dice: bool
    hints_first: bool
    photo_rules: str | None


class Replay(TypedDict):
    roll: str
    round: int | None


class LastCall(TypedDict):
    roll: str
    round: int | None
    message: str | None


class View(TypedDict):
    state: Phase
    message: str
    notices: list[str]
    live: bool
    photo: str | None
    is_dispute: bool
    roll: str | None
    last_roll: str | None
    secret: bool
    table: TableView | None
    verdict: VerdictView | None
    hints: list[str]
    settings: SettingsView
    match: Board | None
    rounds: list[RoundView]
    """The last few, and the open one."""
    aim: int | None
    """The round that a tap on a player is for, unless another is chosen."""
    aimed_roll: str | None
    undo: str | None
    last_call: LastCall | None
    replays: list[Replay]
    questions: list[Question]
    seats: dict[str, float]
    """In the picture."""
    awaited: int | None
    """The token of the player whose hand is to take a seat."""
    ready: ReadyView | None
    awards: list[Award]
    learnt: int
    """How many corrections the family's box is known from."""


def view_of(now: State, lang: Language, troubles: Sequence[Text] = ()) -> View:
    live, match, photo = now.live, now.match, now.photo
    notices = [*troubles, *(live.notices if live else ())]
    if photo and live and live.last and live.last.is_secret:
        photo = None
        notices.append(Text("A photo is waiting. It will be shown with the answer."))
    scene = Scene("start", Text("Whose card is right? Show me the table."))
    if photo:
        scene = Scene.of_roll(photo)
    elif live:
        scene = Scene.of_camera(live, screen_dice=now.settings.screen_dice)
    roll, table, told = scene.roll, scene.table, scene.told
    if live and live.away and scene.state != "no-camera":
        notices.append(live.away)
    if photo and match and photo.id not in now.rounds and not photo.is_ring_only:
        notices.append(Text("This photo does not count in the match."))
    if table and table.mirrored:
        notices.append(Text("The picture is mirrored. I allow for that."))
    last, (aim, aimed_roll) = live.last if live else roll, _aim(now)
    count = match.standing.round - (match.standing.winner is not None) if match else 0
    numbers = range(max(count - _CHOOSABLE_ROUNDS, 0) + 1, count + 1)
    return {
        "state": scene.state,
        "message": scene.text.say(lang),
        "notices": [notice.say(lang) for notice in notices],
        "live": live is not None,
        "photo": photo.photo if photo else None,
        "is_dispute": bool(photo and live and photo.match == OUTSIDE),
        "roll": roll.id if roll else None,
        "last_roll": last.id if last else None,
        "secret": bool(roll and roll.is_secret),
        "table": table_view(table, scene.corrections, scene.reading)
        if table and table.ring
        else None,
        "verdict": verdict_view(told, lang) if told else None,
        "hints": [hint.say(lang) for hint in _hints(roll)] if scene.state == "rolled" else [],
        "settings": cast("SettingsView", asdict(now.settings)),
        "match": scoreboard(now.id, match, lang) if now.id and match else None,
        "rounds": [round_view(match, number, lang) for number in numbers] if match else [],
        "aim": aim,
        "aimed_roll": aimed_roll,
        "undo": step_text(match, match.last_step).say(lang) if match and match.last_step else None,
        "last_call": _last_call(now, photo, lang),
        "replays": [
            {"roll": name, "round": now.rounds.get(name)}
            for name in now.clips
            if name in now.rolls and now.rolls[name].is_shown
        ],
        "questions": questions(now, lang),
        "seats": {name: now.bearing.of(hour) for name, hour in now.lineup.seats.items()},
        "awaited": now.awaited[0] + 1 if now.awaited else None,
        "ready": ready_view(now, ring_problem(live) if live else None, lang),
        "awards": awards(match, lang) if match else [],
        "learnt": len(now.box.cards) + len(now.box.rolls),
    }


def _aim(now: State) -> tuple[int | None, str | None]:
    """The round of the roll on the table, unless an earlier one is open or a later has begun."""
    if (match := now.match) is None:
        return None, None
    last = match.standing.round - (match.standing.winner is not None)
    roll = now.live.roll if now.live else now.photo
    if roll and match.last_begun <= now.rounds.get(roll.id, 0) <= last:
        return now.rounds[roll.id], roll.id
    return last, None


def _hints(roll: Roll | None) -> list[Text]:
    if roll is None or roll.verdict.ruling is None or not roll.hints:
        return []
    return Coach(roll.verdict.table, roll.verdict.ruling).hints()[: roll.hints]


def _last_call(now: State, photo: Roll | None, lang: Language) -> LastCall | None:
    """It stays on the screens until the next roll."""
    roll = photo or (now.live and now.live.last)
    if not roll or not (roll.is_shown or roll.race.tokens):
        return None
    message = race_message(now, roll, lang)
    return {"roll": roll.id, "round": now.rounds.get(roll.id), "message": message}
