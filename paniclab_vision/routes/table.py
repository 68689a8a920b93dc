"""Routes for the page's table. Each change names its roll, and gives the view."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from random import Random

from paniclab_vision.game.typed import parse_card
from paniclab_vision.language import Text
from paniclab_vision.referee.options import Corrections
from paniclab_vision.routes.exchange import Answer, RefusedError, Request, Routes, picture
from paniclab_vision.session.call_view import photo_finish
from paniclab_vision.session.practice import LEVELS, practice
from paniclab_vision.session.round import Round
from paniclab_vision.session.session import Session
from paniclab_vision.session.settings import Settings
from paniclab_vision.session.view import table_view


@dataclass(frozen=True)
class _Roll:
    roll: str | None = None
    hints: int = 0


@dataclass(frozen=True)
class _Correction:
    """Of a card by its `tag`, of a `die`, or of the `start`. With no `value` it is put back."""

    roll: str | None = None
    tag: str | None = None
    die: str | None = None
    start: bool = False
    value: str | None = None

    def made(self, old: Corrections) -> Corrections:
        if self.start:
            return replace(old, start=self.value)
        if self.tag is not None:
            cards = {tag: card for tag, card in old.cards.items() if tag != self.tag}
            if self.value:
                cards[self.tag] = None if self.value == "none" else parse_card(self.value)
            return replace(old, cards=cards)
        names = ("lab", "arrow") if self.die == "lab" else (self.die or "",)
        faces = dict(zip(names, self.value.split("-"), strict=False)) if self.value else {}
        return replace(
            old, dice={die: old.dice[die] for die in old.dice if die not in names} | faces
        )


def table_routes(session: Session) -> Routes:
    def viewing(action: Callable[[Request], object]) -> Callable[[Request], Answer]:
        def route(request: Request) -> Answer:
            action(request)
            return table_view(session, request.lang)

        return route

    def hint(request: Request) -> None:
        said = request.json(_Roll)
        session.hint(said.roll or "", said.hints)

    def correct(request: Request) -> None:
        said = request.json(_Correction)
        session.correct(said.roll, said.made)

    def settle(request: Request) -> None:
        """Only the settings that are named change."""
        said = asdict(request.json(Settings))
        named = {name: said[name] for name in json.loads(request.body or b"{}") if name in said}
        session.settle_on(replace(session.rounds.settings, **named))

    def filmed(roll: str) -> Round:
        found = session.rounds.find(roll)
        if found is None or not found[0].is_shown or not session.rounds.reel.has(roll):
            raise RefusedError(404, Text("That round's pictures are no longer kept."))
        return found[0]

    def frame(_: Request, roll: str, index: str) -> Answer:
        frames = session.rounds.reel.frames(filmed(roll).roll.id)
        return picture({str(at): jpeg for at, (_, jpeg) in enumerate(frames)}.get(index))

    def drill(request: Request) -> Answer:
        level = request.value("level", lambda name: {one: one for one in LEVELS}[name]) or "junior"
        verdict = practice(level, Random(request.value("seed", int) or 0))
        return replace(verdict, lang=request.lang).to_dict()

    return {
        "GET table": viewing(lambda _: session.refresh()),
        "POST table/show": viewing(lambda request: session.show(request.json(_Roll).roll)),
        "POST table/hint": viewing(hint),
        "POST table/throw": viewing(lambda request: session.throw(request.json(_Roll).roll)),
        "POST table/correct": viewing(correct),
        "POST table/settings": viewing(settle),
        "POST table/clear": viewing(lambda request: session.photos.clear(request.json(_Roll).roll)),
        "GET finish/*": lambda request, roll: photo_finish(session, filmed(roll), request.lang),
        "GET finish/*/*": frame,
        "GET practice": drill,
    }
