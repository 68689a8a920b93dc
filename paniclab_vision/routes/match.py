"""Routes for the match and the record."""

from dataclasses import dataclass, replace
from typing import TypeVar

from paniclab_vision.game.result import USUAL_TARGET, Player
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError, Text
from paniclab_vision.routes.exchange import Answer, Reply, Request, Routes
from paniclab_vision.session.match_file import match_bytes, parse_match, without_secret
from paniclab_vision.session.record import record, spreadsheet
from paniclab_vision.session.scoreboard import scoreboard, scoreboards
from paniclab_vision.session.scorer import Meant
from paniclab_vision.session.session import Session


@dataclass(frozen=True)
class _Handicap:
    target: int | None = None
    no_fines: bool = False
    delay: float = 0.0


@dataclass(frozen=True)
class _NewMatch:
    players: tuple[str, ...]
    rules: Rules = Rules.OFFICIAL
    target: int = USUAL_TARGET
    handicaps: tuple[_Handicap, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _Winners(Meant):
    tokens: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class _Player(Meant):
    token: int


@dataclass(frozen=True)
class _Step:
    match: str | None = None
    revision: int | None = None


@dataclass(frozen=True)
class _Choice:
    id: str | None


@dataclass(frozen=True)
class _Seat:
    hour: float
    token: int | None = None
    match: str | None = None
    claims: bool = False


def match_routes(session: Session) -> Routes:
    scorer = session.scorer

    def current(request: Request) -> Answer:
        session.refresh()
        if scorer.trouble:
            raise InputError("{one}", one=scorer.trouble)
        return {"match": scorer.match and scoreboard(scorer.id, scorer.match, request.lang)}

    def begin(request: Request) -> Answer:
        new = request.json(_NewMatch)
        handicaps = (*new.handicaps, *[_Handicap()] * len(new.players))
        pairs = zip(new.players, handicaps, strict=False)
        session.begin([Player(name, **vars(own)) for name, own in pairs], new.rules, new.target)
        return current(request)

    def resume(request: Request) -> Answer:
        session.resume(request.json(_Choice).id)
        return current(request)

    def won(request: Request) -> Answer:
        said = _meant(request, request.json(_Winners))
        session.won([token - 1 for token in said.tokens], said)
        return current(request)

    def wrong(request: Request) -> Answer:
        session.erred([(said := _meant(request, request.json(_Player))).token - 1], said)
        return current(request)

    def pardon(request: Request) -> Answer:
        session.pardon((said := request.json(_Player)).token - 1, said)
        return current(request)

    def relay(request: Request) -> Answer:
        session.relay(_step(request).match)
        return current(request)

    def undo(request: Request) -> Answer:
        session.undo(**vars(_step(request)))
        return current(request)

    def redo(request: Request) -> Answer:
        session.redo(**vars(_step(request)))
        return current(request)

    def seat(request: Request) -> Answer:
        said = request.json(_Seat)
        player = None if said.token is None else said.token - 1
        session.seat(said.match, player, said.hour, claims=said.claims)
        return current(request)

    def export(request: Request) -> Answer:
        # The mark at its start tells Excel that the names are not Latin-1.
        return Reply(
            spreadsheet(scorer.store.every()).encode("utf-8-sig"), "text/csv; charset=utf-8"
        )

    def load(request: Request) -> Answer:
        match = parse_match(request.body, Text("That file").say(request.lang))
        return {"id": scorer.store.add(match, play=False)}

    return {
        "GET match": current,
        "POST match": begin,
        "POST match/resume": resume,
        "POST match/won": won,
        "POST match/wrong": wrong,
        "POST match/pardon": pardon,
        "POST match/relay": relay,
        "POST match/undo": undo,
        "POST match/redo": redo,
        "POST match/seat": seat,
        "GET matches": lambda request: {"matches": scoreboards(scorer.store, request.lang)},
        "POST matches": load,
        "GET matches/*/file": lambda _, name: Reply(
            match_bytes(without_secret(scorer.store.load(name)))
        ),
        "GET matches.csv": export,
        "GET record": lambda request: record(scorer.store, request.lang),
    }


Said = TypeVar("Said", bound=Meant)


def _meant(request: Request, said: Said) -> Said:
    """The match and the round may come in the query too."""
    number = request.value("round", int)
    return replace(
        said,
        match=said.match or request.value("match", str),
        round=said.round if number is None else number,
        replace=said.replace or request.flag("replace"),
    )


def _step(request: Request) -> _Step:
    """These routes have always ignored a body that is no JSON object."""
    return request.json(_Step) if request.body.lstrip().startswith(b"{") else _Step()
