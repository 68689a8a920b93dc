"""The one view that every screen shows."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TypedDict, cast

from paniclab_vision.api.views.match.awards import Award, awards
from paniclab_vision.api.views.match.photo_finish import race_message, winning_margin_s
from paniclab_vision.api.views.match.questions import Question, questions
from paniclab_vision.api.views.match.score import Board, scoreboard, stakes
from paniclab_vision.api.views.match.sheet import RoundView, round_view, sheet_view, undo_text
from paniclab_vision.api.views.ready import ReadyView, ready_view
from paniclab_vision.api.views.scene import (
    Scene,
    SceneState,
    TableView,
    VerdictView,
    ring_problem,
    table_view,
    verdict_view,
)
from paniclab_vision.game.rules import rule_set
from paniclab_vision.locales import Language, Text
from paniclab_vision.match.match import Match
from paniclab_vision.referee.explain.coach import Coach
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import State

_RECENT_ROUNDS = 8  # The rest of the sheet is fetched when it is opened.


class SettingsView(TypedDict):
    """The settings that every screen shares."""

    timer: float
    auto_score: bool
    screen_dice: bool
    hints_first: bool
    photo_rules: str | None


class Replay(TypedDict):
    """A roll whose frames are kept."""

    roll: str
    round: int | None


class LastCall(TypedDict):
    """How the last roll ended."""

    roll: str
    round: int | None
    message: str | None
    margin_s: float | None
    """By which the winner beat the next right hand."""


class MatchRules(TypedDict):
    """What the page must know of the match's rules."""

    races_by_hand: bool
    uses_chips: bool
    shares_wins: bool


class Stranger(TypedDict):
    """A side of the table whose hand was said to be no player's."""

    side: float
    """What a tap names it by."""
    hour: float
    """In the picture."""


class View(TypedDict):
    """All that a screen shows. A secret answer is in none of its fields."""

    state: SceneState
    message: str
    notices: list[str]
    live: bool
    camera_away: str | None
    """Why the live picture stands still."""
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
    match_rules: MatchRules
    stakes: str | None
    """Match point, a tie, or whatever else the next round hangs on."""
    is_lobby: bool
    """Whether the match waits for Go."""
    rounds: list[RoundView]
    """The sheet's last rows."""
    round: RoundView | None
    """The row that the players' buttons are for."""
    undo: str | None
    last_call: LastCall | None
    replays: list[Replay]
    questions: list[Question]
    seats: dict[str, float]
    """In the picture."""
    strangers: list[Stranger]
    awaited: int | None
    """The number of the player whose hand is to take a seat."""
    ready: ReadyView | None
    awards: list[Award]
    learnt: int
    """How many corrections the family's box is known from."""


def view_of(now: State, lang: Language, troubles: Sequence[Text] = ()) -> View:
    """Return the view, in one language. `troubles` are told first."""
    live, match, photo = now.live, now.match, now.photo
    notices = [*troubles, *(live.notices if live else ())]
    if photo and live and live.last and live.last.is_secret:
        photo = None
        notices.append(Text("A photo is waiting. It will be shown with the answer."))
    scene = Scene("start", Text("Who is right? Show me the table."))
    if photo:
        scene = Scene.of_roll(photo)
    elif live:
        scene = Scene.of_camera(live, screen_dice=now.settings.screen_dice)
    roll, told = scene.roll, scene.told
    last, undo = live.last if live else roll, undo_text(match) if match else None
    at_stake = stakes(match) if match else None
    strangers = match.seats.strangers if match else ()
    return {
        "state": scene.state,
        "message": scene.text.say(lang),
        "notices": [notice.say(lang) for notice in (*notices, *_notices(now, scene))],
        "live": live is not None,
        "camera_away": live.away.say(lang) if live and live.away else None,
        "photo": photo.photo if photo else None,
        "is_dispute": bool(photo and live and photo.is_aside),
        "roll": roll.id if roll else None,
        "last_roll": last.id if last else None,
        "secret": bool(roll and roll.is_secret),
        "table": _scene_table_view(scene),
        "verdict": verdict_view(told, lang) if told else None,
        "hints": [hint.say(lang) for hint in _hints_given_so_far(roll)]
        if scene.state == "rolled"
        else [],
        "settings": cast("SettingsView", asdict(now.settings)),
        "match": scoreboard(now.id, match, lang) if now.id and match else None,
        "match_rules": _match_rules(match),
        "stakes": at_stake.say(lang) if at_stake else None,
        "is_lobby": bool(live and match and match.awaits_go),
        "rounds": sheet_view(now, lang, _RECENT_ROUNDS)["rounds"],
        "round": round_view(now, match, _shown_round(now, match), lang) if match else None,
        "undo": undo.say(lang) if undo else None,
        "last_call": _last_call(now, photo, lang),
        "replays": [
            {"roll": name, "round": now.rounds.get(name)}
            for name in now.clips
            if name in now.rolls and now.rolls[name].is_shown
        ],
        "questions": questions(now, lang),
        "seats": {name: now.bearing.of(hour) for name, hour in now.lineup.seats.items()},
        "strangers": [{"side": side, "hour": now.bearing.of(side)} for side in strangers],
        "awaited": now.awaited[0] + 1 if now.awaited else None,
        "ready": ready_view(now, ring_problem(live) if live else None, lang),
        "awards": awards(match, lang) if match else [],
        "learnt": len(now.box.cards) + len(now.box.rolls),
    }


def _notices(now: State, scene: Scene) -> Iterator[Text]:
    """Yield the notes that a roll does not count in the match, or that a photo is mirrored."""
    roll = scene.roll
    is_judged = scene.state in ("rolled", "shown")
    if roll and now.match and roll.id not in now.rounds and is_judged:
        yield (
            Text("This photo does not count in the match.")
            if roll.photo
            else Text("This roll does not count in the match.")
        )
    if roll and roll.photo and scene.table and scene.table.mirrored:
        yield Text("The picture is mirrored. That's fine.")


def _scene_table_view(scene: Scene) -> TableView | None:
    if not (scene.table and scene.table.ring):
        return None
    view = table_view(scene.table, scene.corrections, scene.reading)
    if scene.roll and scene.roll.has_screen_dice:
        # The screen's dice lie nowhere in the picture, and nobody has corrected them.
        view["dice_at"], view["corrected_dice"] = {}, []
    return view


def _match_rules(match: Match | None) -> MatchRules:
    rules = rule_set(match.rules if match else None)
    return {
        "races_by_hand": rules.races_by_hand,
        "uses_chips": rules.uses_chips,
        "shares_wins": rules.shares_wins,
    }


def _shown_round(now: State, match: Match) -> int:
    """Return the round whose buttons the screens show: the photo's, or else the sheet's last."""
    number = now.rounds.get(now.photo.id) if now.photo else None
    return min(number or match.page_round, match.page_round)


def _hints_given_so_far(roll: Roll | None) -> list[Text]:
    if roll is None or roll.verdict.ruling is None or not roll.hints:
        return []
    return Coach(roll.verdict.table, roll.verdict.ruling).hints()[: roll.hints]


def _last_call(now: State, photo: Roll | None, lang: Language) -> LastCall | None:
    """Return how the last roll ended, which stays on the screens until the next."""
    roll = photo or (now.live and now.live.last)
    if not roll or not (roll.is_shown or roll.race.tokens):
        return None
    number = now.rounds.get(roll.id)
    return {
        "roll": roll.id,
        "round": number,
        "message": race_message(now, roll, lang),
        "margin_s": winning_margin_s(now.match, number) if now.match and number else None,
    }
