"""Routes for programs that follow the live table. They name no roll, and mean the last."""

from dataclasses import replace

from paniclab_vision.language import InputError, Text
from paniclab_vision.routes.exchange import Answer, RefusedError, Request, Routes, picture
from paniclab_vision.session.live_table import LiveTable
from paniclab_vision.session.session import Session
from paniclab_vision.session.view import live_view


def live_table(session: Session) -> LiveTable:
    if session.live is None:
        raise RefusedError(404, Text("No camera is watching the table."))
    return session.live


def live_routes(session: Session) -> Routes:
    def state(request: Request) -> Answer:
        session.refresh()
        return live_view(session, live_table(session), request.lang)

    def show(request: Request) -> Answer:
        session.show()
        return state(request)

    def timer(request: Request) -> Answer:
        live_table(session)
        if (seconds := request.value("seconds", float)) is None:
            raise InputError("'{word}' is not a value that {name} takes.", word="", name="seconds")
        session.settle_on(replace(session.rounds.settings, timer=seconds))
        return state(request)

    def correct(request: Request) -> Answer:
        live_table(session)
        session.correct_typed(request.options)
        return state(request)

    def replay() -> list[tuple[float, bytes]]:
        live_table(session)
        if (round_ := session.rounds.last_filmed()) is None:
            return []
        frames = session.rounds.reel.frames(round_.roll.id)
        return [(round(time - round_.roll.began, 3), jpeg) for time, jpeg in frames]

    return {
        "GET live": state,
        "POST live/show": show,
        "POST live/timer": timer,
        "POST live/correct": correct,
        "GET live/picture": lambda _: picture(session.rounds.reel.newest),
        "GET live/replay": lambda _: {"times": [time for time, _ in replay()]},
        "GET live/replay/*": lambda _, index: picture(
            {str(at): jpeg for at, (_, jpeg) in enumerate(replay())}.get(index)
        ),
    }
