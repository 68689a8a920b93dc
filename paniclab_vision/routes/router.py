"""Find a request's route, and turn what goes wrong into a refusal."""

from collections.abc import Callable, Mapping

from paniclab_vision.game.cards import DECKS
from paniclab_vision.game.dice import DICE
from paniclab_vision.language import InputError, Language, Text
from paniclab_vision.referee.ruling_text import card_text
from paniclab_vision.routes.camera import PageCamera
from paniclab_vision.routes.exchange import Answer, RefusedError, Reply, Request, Routes, refusal
from paniclab_vision.routes.live import live_routes
from paniclab_vision.routes.match import match_routes
from paniclab_vision.routes.photos import Photos, SaveReport
from paniclab_vision.routes.table import table_routes
from paniclab_vision.session.session import Session

MOST_BYTES = 100 * 10**6


class Router:
    def __init__(
        self,
        session: Session,
        save_report: SaveReport | None,
        switch_camera: Callable[[bool], None],
        offers: Mapping[str, object],
    ) -> None:
        """`offers` tells the page what this host can do."""
        self._session, self._offers = session, {"reports": save_report is not None, **offers}
        self.photos, self.camera = Photos(session, save_report), PageCamera(session, switch_camera)
        self._routes: Routes = {
            "GET setup": self._setup,
            **match_routes(session),
            **table_routes(session),
            **live_routes(session),
            **self.photos.routes,
            **self.camera.routes,
        }

    def answer(self, request: Request) -> Reply:
        try:
            answer = self._routed(request)
        except (InputError, RefusedError) as error:
            return refusal(error, request.value("lang", str))
        return answer if isinstance(answer, Reply) else Reply.of(answer)

    def _routed(self, request: Request) -> Answer:
        request.lang  # noqa: B018  A bad one is refused before anything is changed.
        parts = f"{request.method} {request.path}".split("/")
        for pattern, route in self._routes.items():
            wanted = pattern.split("/")
            pairs = list(zip(wanted, parts, strict=False))
            if len(wanted) == len(parts) and all(one in ("*", other) for one, other in pairs):
                return route(request, *(other for one, other in pairs if one == "*"))
        raise RefusedError(404, Text("There is no such route."))

    def _setup(self, request: Request) -> Answer:
        """What the page needs once: the names of things."""
        lang = request.value("lang", Language) or self._session.options.lang
        faces = {face for dice in DICE.values() for die in dice.values() for face in die}
        return {
            "live": self._session.live is not None,
            "lang": lang,
            "most_bytes": MOST_BYTES,
            "cards": {
                deck: {card.name: card_text(card).say(lang) for card in cards}
                for deck, cards in DECKS.items()
            },
            "dice": DICE,
            "faces": {face: Text(face).say(lang) for face in faces},
            **self._offers,
        }
