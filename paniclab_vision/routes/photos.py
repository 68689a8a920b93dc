"""Routes for the photos that are kept, and for reporting a misjudged table."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError, Text
from paniclab_vision.referee.options import Corrections, JudgeOptions
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.routes.exchange import Answer, RefusedError, Request, Routes, picture
from paniclab_vision.routes.live import live_table
from paniclab_vision.session.round import Round
from paniclab_vision.session.session import Session
from paniclab_vision.session.view import table_view
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Reading

_KEPT_PHOTOS = 8
SaveReport = Callable[[bytes | Picture, int, Verdict, bool], str]
"""Takes a picture, its reduction, its verdict and whether that was corrected. Gives a path."""


@dataclass(frozen=True)
class KeptPhoto:
    jpeg: bytes
    reduction: int
    reading: Reading


@dataclass(frozen=True)
class _Laying:
    id: str
    rules: Rules | None = None
    counts: bool = True
    again: bool = False
    """It was on the table before a restart, and has scored what it was to score."""


@dataclass(frozen=True)
class _Roll:
    roll: str


class Photos:
    def __init__(self, session: Session, save_report: SaveReport | None) -> None:
        self._session, self._save_report = session, save_report
        self._kept: dict[str, KeptPhoto] = {}

    def keep(self, name: str, photo: KeptPhoto) -> None:
        """The one on the screens stays, however many more come."""
        self._kept.pop(name, None)
        self._kept[name] = photo
        shown = self._session.photos.current and self._session.photos.current.photo
        if len(self._kept) > _KEPT_PHOTOS:
            del self._kept[next(each for each in self._kept if each != shown)]

    @property
    def routes(self) -> Routes:
        return {
            "GET photos/*/picture": lambda _, name: picture(self._photo(name).jpeg),
            "POST photos/*/verdict": self._verdict,
            "POST photos/*/report": self._report_photo,
            "POST table/photo": self._lay,
            "POST table/report": lambda request: self._report(
                self._session.rounds.of(request.json(_Roll).roll)
            ),
            "POST live/report": lambda _: self._report(live_table(self._session).round),
        }

    def _photo(self, name: str) -> KeptPhoto:
        if name not in self._kept:
            raise RefusedError(404, Text("I no longer have that photo. Send it again."))
        return self._kept[name]

    def _verdict(self, request: Request, name: str) -> Answer:
        verdict = self._session.judge_photo(
            name, self._photo(name).reading, request.options, in_match=request.flag("in_match")
        ).roll.verdict
        if verdict.status is Status.ERROR:
            raise InputError("{one}", one=verdict.text)
        return replace(verdict, lang=request.lang).to_dict()

    def _lay(self, request: Request) -> Answer:
        said = request.json(_Laying)
        self._session.refresh()
        self._session.photos.lay(
            said.id, self._photo(said.id).reading, said.rules, counts=said.counts, again=said.again
        )
        return table_view(self._session, request.lang)

    def _report_photo(self, _: Request, name: str) -> Answer:
        reading, session = self._photo(name).reading, self._session
        round_ = session.rounds.of_photo(name)
        return self._report(
            round_ or session.judge_photo(name, reading, JudgeOptions(), in_match=False)
        )

    def _report(self, round_: Round | None) -> Answer:
        """Saying it again saves nothing more, until something is corrected."""
        if round_ is None or self._save_report is None:
            raise InputError("There has been no roll yet.")
        roll = round_.roll
        if roll.reported is None or roll.reported[0] != roll.corrections:
            photo = self._photo(round_.photo) if round_.photo else None
            if (image := photo.jpeg if photo else roll.picture) is None:
                raise RefusedError(404, Text("There is no such picture."))
            is_corrected = roll.corrections != Corrections()
            path = self._save_report(
                image, photo.reduction if photo else 1, roll.verdict, is_corrected
            )
            roll.reported = roll.corrections, path
        return {"saved": roll.reported[1]}
