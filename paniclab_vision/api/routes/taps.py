"""The page's own routes: each tap is a command, and gives the view."""

from collections.abc import Awaitable, Callable
from typing import get_args

from paniclab_vision.api.routes.exchange import Answer, Reply, Request, Routes, jpeg_reply
from paniclab_vision.api.views.match.photo_finish import photo_finish
from paniclab_vision.api.views.match.sheet import sheet_view, undo_text
from paniclab_vision.api.views.practice import LEVELS, practice_view
from paniclab_vision.api.views.report_preview import report_details, report_view
from paniclab_vision.api.views.screen import View, view_of
from paniclab_vision.locales import Language, MissingError, Text
from paniclab_vision.session.commands import ChangeSettings, Command, Settings, Tap, Undo
from paniclab_vision.session.live.replay_buffer import Clip
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import State
from paniclab_vision.store.converter import to_json
from paniclab_vision.store.report import report_file
from paniclab_vision.store.session_store import SessionStore
from paniclab_vision.vision.imaging.picture import Picture

TAPS: dict[str, type[Tap]] = {kind.__name__: kind for kind in get_args(Tap)}
Encode = Callable[[Picture], Awaitable[bytes]]
"""To a JPEG."""


def view(store: SessionStore, lang: Language, *troubles: Text) -> View:
    """Return the view that every screen shows, with whatever is wrong with storage."""
    now = store.refresh()
    told = [*troubles, *store.troubles, *filter(None, [store.unopened])]
    if store.unstored:
        told.append(
            Text("The score is not stored yet, and I keep trying. {why}", why=store.unstored)
        )
    return view_of(now, lang, told)


def apply(store: SessionStore, command: Command, lang: Language) -> dict[str, str]:
    """Carry out a command. For an undo, return what it took back."""
    match = store.refresh().match if isinstance(command, Undo) else None
    store.apply(command)
    if match and (what := undo_text(match)):
        return {"undone": Text("Taken back: {what}.", what=what).say(lang)}
    return {}


def frame_of(clip: Clip, index: str) -> Reply:
    """Return a clip's frame, by its index as a path gives it."""
    return jpeg_reply({str(at): clip[time] for at, time in enumerate(sorted(clip))}.get(index))


async def jpeg_of(now: State, roll: Roll, encode: Encode) -> bytes:
    """Return the picture that a roll was read from, or raise MissingError."""
    if roll.photo and roll.photo in now.photos:
        return now.photos[roll.photo].jpeg
    if roll.picture is None:
        raise MissingError("There is no such picture.")
    return await encode(roll.picture)


class PageRoutes:
    """The routes that only the page uses."""

    def __init__(self, store: SessionStore, encode: Encode) -> None:
        self._store, self._encode = store, encode
        self.routes: Routes = {
            "GET table": lambda request: view(store, request.lang),
            "POST table/*": self._apply_tap,
            "GET sheet": lambda request: sheet_view(store.refresh(), request.lang),
            "POST settings": self._change_settings,
            "GET finish/*": lambda request, roll: photo_finish(store.view(), roll, request.lang),
            "GET finish/*/*": self._replay_frame,
            "GET photos/*/picture": self._photo_picture,
            "GET practice": _practice_table_view,
            "GET report/*": lambda request, roll: report_view(
                store.view(), self._require_kept_roll(roll), request.lang
            ),
            "GET rolls/*/picture": self._roll_picture,
            "GET report/*/file": self._download_misjudged_report,
        }

    def _apply_tap(self, request: Request, name: str) -> Answer:
        if name not in TAPS:
            raise MissingError("There is no such route.")
        return apply(self._store, request.json(TAPS[name]), request.lang)

    def _change_settings(self, request: Request) -> Answer:
        self._store.apply(
            ChangeSettings(request.json(Settings, **to_json(self._store.view().settings)))
        )
        return {}

    def _replay_frame(self, _: Request, roll: str, index: str) -> Answer:
        now = self._store.view()
        is_shown = roll in now.rolls and now.rolls[roll].is_shown
        return frame_of(now.clips.get(roll, {}) if is_shown else {}, index)

    def _photo_picture(self, _: Request, photo: str) -> Answer:
        kept = self._store.view().photos.get(photo)
        return jpeg_reply(kept.jpeg if kept else None)

    def _require_kept_roll(self, roll_id: str) -> Roll:
        if (roll := self._store.view().rolls.get(roll_id)) is None or roll.is_secret:
            raise MissingError("That round's pictures are no longer kept.")
        return roll

    async def _roll_picture(self, _: Request, roll_id: str) -> Answer:
        return jpeg_reply(
            await jpeg_of(self._store.view(), self._require_kept_roll(roll_id), self._encode)
        )

    async def _download_misjudged_report(self, _: Request, roll_id: str) -> Answer:
        now, roll = self._store.view(), self._require_kept_roll(roll_id)
        jpeg, details = await jpeg_of(now, roll, self._encode), report_details(now, roll)
        return Reply(
            report_file(roll, jpeg, now.clips.get(roll_id, {}), details), "application/zip"
        )


def _practice_table_view(request: Request) -> Answer:
    level = request.value("level", lambda name: {one: one for one in LEVELS}[name]) or "junior"
    return practice_view(level, request.value("seed", int) or 0, request.lang)
