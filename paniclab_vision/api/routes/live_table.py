"""The documented routes for the live table and for photos."""

from collections.abc import Callable
from dataclasses import replace

from paniclab_vision.api.routes.exchange import Answer, Request, Routes, picture
from paniclab_vision.api.routes.taps import Encode, jpeg_of
from paniclab_vision.api.views.live_state import live_view
from paniclab_vision.locales import InputError, MissingError
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.session.commands import ChangeSettings, Command, CorrectTyped, JudgePhoto, Show
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import Live
from paniclab_vision.store.session_store import SessionStore

SaveReport = Callable[[bytes, Roll], str]
"""Takes the roll's picture, and gives a path."""


def live_routes(keeper: SessionStore, encode: Encode, save_report: SaveReport) -> Routes:
    saved: dict[str, tuple[object, str]] = {}

    def live() -> Live:
        if (watched := keeper.refresh().live) is None:
            raise MissingError("No camera is watching the table.")
        return watched

    def state(request: Request, command: Command | None = None) -> Answer:
        if live() and command:
            keeper.apply(command)
        return live_view(keeper.view(), live(), request.lang)

    def timer(request: Request) -> Answer:
        if (seconds := request.value("seconds", float)) is None:
            raise InputError("'{word}' is not a value that {name} takes.", word="", name="seconds")
        return state(request, ChangeSettings(replace(keeper.view().settings, timer=seconds)))

    def replay() -> list[tuple[float, bytes]]:
        _, now = live(), keeper.view()
        shown = [
            clip
            for name, clip in now.clips.items()
            if name in now.rolls and now.rolls[name].is_shown
        ]
        return sorted(shown[-1].items()) if shown else []

    def judged(photo: str, options: JudgeOptions, *, counts: bool) -> Roll:
        keeper.apply(JudgePhoto(photo, options, counts))
        return keeper.view().rolls[keeper.view().judged or ""]

    def verdict(request: Request, photo: str) -> Answer:
        roll = judged(photo, request.options, counts=request.flag("in_match"))
        return roll.verdict.to_dict(request.lang)

    async def report(roll: Roll | None) -> Answer:
        """Saying it again saves nothing more, until something is corrected."""
        if roll is None:
            raise InputError("There has been no roll yet.")
        if saved.get(name := roll.photo or roll.id, [None])[0] != roll.corrections:
            saved[name] = (
                roll.corrections,
                save_report(await jpeg_of(keeper.view(), roll, encode), roll),
            )
        return {"saved": saved[name][1]}

    async def report_photo(_: Request, photo: str) -> Answer:
        now = keeper.view()
        rolls = (now.rolls.get(now.judged or ""), *list(now.rolls.values())[::-1])
        roll = next((one for one in rolls if one and one.photo == photo), None)
        return await report(roll or judged(photo, JudgeOptions(), counts=False))

    return {
        "GET live": state,
        "POST live/show": lambda request: state(request, Show()),
        "POST live/timer": timer,
        "POST live/correct": lambda request: state(request, CorrectTyped(request.options)),
        "GET live/picture": lambda _: picture(live().frame),
        "GET live/replay": lambda _: {"times": [time for time, _ in replay()]},
        "GET live/replay/*": lambda _, index: picture(
            {str(at): jpeg for at, (_, jpeg) in enumerate(replay())}.get(index)
        ),
        "POST live/report": lambda _: report(live().last),
        "POST photos/*/verdict": verdict,
        "POST photos/*/report": report_photo,
    }
