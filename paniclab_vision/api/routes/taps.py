"""The page's own routes: each tap is a command, and gives the view."""

from collections.abc import Awaitable, Callable
from typing import get_args

from paniclab_vision.api.routes.exchange import Answer, Reply, Request, Routes, picture
from paniclab_vision.api.views.photo_finish import photo_finish
from paniclab_vision.api.views.practice import LEVELS, practice_view
from paniclab_vision.api.views.report_preview import report_details, report_view
from paniclab_vision.api.views.score import step_text
from paniclab_vision.api.views.screen import View, view_of
from paniclab_vision.locales import Language, MissingError, Text
from paniclab_vision.session.commands import ChangeSettings, Settings, Tap, Undo
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import State
from paniclab_vision.store.converter import to_json
from paniclab_vision.store.report import report_file
from paniclab_vision.store.session_store import SessionStore
from paniclab_vision.vision.imaging.picture import Picture

TAPS: dict[str, type[Tap]] = {kind.__name__: kind for kind in get_args(Tap)}
Encode = Callable[[Picture], Awaitable[bytes]]
"""To a JPEG."""


def view(keeper: SessionStore, lang: Language, *troubles: Text) -> View:
    now, told = keeper.refresh(), [*troubles, *filter(None, [keeper.unopened])]
    if keeper.unstored:
        told.append(
            Text("The score is not stored yet, and I keep trying. {why}", why=keeper.unstored)
        )
    return view_of(now, lang, told)


def heed(keeper: SessionStore, tap: Tap, lang: Language) -> dict[str, str]:
    """An undo says what it took back."""
    match = keeper.refresh().match
    keeper.apply(tap)
    if isinstance(tap, Undo) and match and match.last_step:
        return {
            "undone": Text("Taken back: {what}.", what=step_text(match, match.last_step)).say(lang)
        }
    return {}


async def jpeg_of(now: State, roll: Roll, encode: Encode) -> bytes:
    if roll.photo and roll.photo in now.photos:
        return now.photos[roll.photo].jpeg
    if roll.picture is None:
        raise MissingError("There is no such picture.")
    return await encode(roll.picture)


def table_routes(keeper: SessionStore, encode: Encode) -> Routes:
    def tap(request: Request, name: str) -> Answer:
        if name not in TAPS:
            raise MissingError("There is no such route.")
        return heed(keeper, request.json(TAPS[name]), request.lang)

    def change_settings(request: Request) -> Answer:
        keeper.apply(ChangeSettings(request.json(Settings, **to_json(keeper.view().settings))))
        return {}

    def frame(_: Request, roll: str, index: str) -> Answer:
        now = keeper.view()
        is_shown = roll in now.rolls and now.rolls[roll].is_shown
        frames = sorted(now.clips.get(roll, {}).items()) if is_shown else []
        return picture({str(at): jpeg for at, (_, jpeg) in enumerate(frames)}.get(index))

    def photo_picture(_: Request, photo: str) -> Answer:
        kept = keeper.view().photos.get(photo)
        return picture(kept.jpeg if kept else None)

    def practice(request: Request) -> Answer:
        level = request.value("level", lambda name: {one: one for one in LEVELS}[name]) or "junior"
        return practice_view(level, request.value("seed", int) or 0, request.lang)

    def reported(name: str) -> Roll:
        if (roll := keeper.view().rolls.get(name)) is None or roll.is_secret:
            raise MissingError("That round's pictures are no longer kept.")
        return roll

    async def report_picture(_: Request, name: str) -> Answer:
        return picture(await jpeg_of(keeper.view(), reported(name), encode))

    async def report(_: Request, name: str) -> Answer:
        now, roll = keeper.view(), reported(name)
        jpeg, details = await jpeg_of(now, roll, encode), report_details(now, roll)
        return Reply(report_file(roll, jpeg, now.clips.get(name, {}), details), "application/zip")

    return {
        "GET table": lambda request: view(keeper, request.lang),
        "POST table/*": tap,
        "POST settings": change_settings,
        "GET finish/*": lambda request, roll: photo_finish(keeper.view(), roll, request.lang),
        "GET finish/*/*": frame,
        "GET photos/*/picture": photo_picture,
        "GET practice": practice,
        "GET report/*": lambda request, name: report_view(
            keeper.view(), reported(name), request.lang
        ),
        "GET report/*/picture": report_picture,
        "GET report/*/file": report,
    }
