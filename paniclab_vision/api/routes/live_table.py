"""The documented routes for the live table and for photos."""

from collections.abc import Callable
from dataclasses import replace

from paniclab_vision.api.routes.exchange import Answer, Request, Routes, jpeg_reply
from paniclab_vision.api.routes.taps import Encode, frame_of, jpeg_of
from paniclab_vision.api.views.live_state import live_view
from paniclab_vision.locales import InputError, MissingError
from paniclab_vision.referee.options import Corrections, JudgeOptions
from paniclab_vision.session.commands import ChangeSettings, Command, CorrectTyped, JudgePhoto, Show
from paniclab_vision.session.live.replay_buffer import Clip
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import Live
from paniclab_vision.store.session_store import SessionStore

SaveReport = Callable[[bytes, Roll], str]
"""Takes the roll's picture, and gives a path."""


class LiveRoutes:
    """The routes by which other programs follow the live table, and judge and report photos."""

    def __init__(self, store: SessionStore, encode: Encode, save_report: SaveReport) -> None:
        self._store, self._encode, self._save_report = store, encode, save_report
        self._saved: dict[str, tuple[Corrections, str]] = {}
        self.routes: Routes = {
            "GET live": self._apply_and_show_live_state,
            "POST live/show": lambda request: self._apply_and_show_live_state(request, Show()),
            "POST live/timer": self._set_answer_timer,
            "POST live/correct": lambda request: self._apply_and_show_live_state(
                request, CorrectTyped(request.options)
            ),
            "GET live/picture": lambda _: jpeg_reply(self._require_live_table().frame),
            "GET live/replay": lambda _: {"times": sorted(self._last_shown_replay_clip())},
            "GET live/replay/*": lambda _, index: frame_of(self._last_shown_replay_clip(), index),
            "POST live/report": lambda _: self._report(self._require_live_table().last),
            "POST photos/*/verdict": self._photo_verdict,
            "POST photos/*/report": self._report_misjudged_photo,
        }

    def _require_live_table(self) -> Live:
        if (watched := self._store.refresh().live) is None:
            raise MissingError("No camera is watching the table.")
        return watched

    def _apply_and_show_live_state(
        self, request: Request, command: Command | None = None
    ) -> Answer:
        if self._require_live_table() and command:
            self._store.apply(command)
        live = self._require_live_table()
        return live_view(self._store.view(), live, request.lang)

    def _set_answer_timer(self, request: Request) -> Answer:
        if (seconds := request.value("seconds", float)) is None:
            raise InputError("'{word}' is not a value that {name} takes.", word="", name="seconds")
        settings = replace(self._store.view().settings, timer=seconds)
        return self._apply_and_show_live_state(request, ChangeSettings(settings))

    def _last_shown_replay_clip(self) -> Clip:
        self._require_live_table()
        now = self._store.view()
        shown = (
            name
            for name in reversed([*now.clips])
            if name in now.rolls and now.rolls[name].is_shown
        )
        return now.clips.get(next(shown, ""), {})

    def _judge_kept_photo(self, photo: str, options: JudgeOptions, *, counts: bool) -> Roll:
        self._store.apply(JudgePhoto(photo, options, counts))
        now = self._store.view()
        return now.rolls[now.judged or ""]

    def _photo_verdict(self, request: Request, photo: str) -> Answer:
        roll = self._judge_kept_photo(photo, request.options, counts=request.flag("in_match"))
        return roll.verdict.to_dict(request.lang)

    async def _report(self, roll: Roll | None) -> Answer:
        """Save a roll as misjudged. Asking again saves nothing, until something is corrected."""
        if roll is None:
            raise InputError("There has been no roll yet.")
        name = roll.photo or roll.id
        if name not in self._saved or self._saved[name][0] != roll.corrections:
            jpeg = await jpeg_of(self._store.view(), roll, self._encode)
            self._saved[name] = roll.corrections, self._save_report(jpeg, roll)
        return {"saved": self._saved[name][1]}

    async def _report_misjudged_photo(self, _: Request, photo: str) -> Answer:
        now = self._store.view()
        rolls = (now.rolls.get(now.judged or ""), *list(now.rolls.values())[::-1])
        roll = next((one for one in rolls if one and one.photo == photo), None)
        return await self._report(
            roll or self._judge_kept_photo(photo, JudgeOptions(), counts=False)
        )
