"""What every screen keeps asking for: the newest view, and the newest live picture.

Each request is answered at once. A browser allows six connections to a server, so requests that
stayed open would starve the seventh, and could not be told from ones that a sleeping phone lost.
"""

import asyncio
import time
from dataclasses import dataclass
from hashlib import blake2b

from starlette.responses import Response

from paniclab_vision.api.routes.exchange import Reply
from paniclab_vision.api.routes.taps import view
from paniclab_vision.hosts.desktop.session_thread import SessionThread
from paniclab_vision.locales import Language

_FRESH_SECONDS = 0.4  # Timers and the command line change the match without telling the server.


class _Tagged:
    """A body with a tag, by which a screen says what it has already."""

    def __init__(self, body: bytes, kind: str, tag: str) -> None:
        self._body, self._kind, self._tag = body, kind, tag

    def response_unless_known(self, known: str | None) -> Response:
        """Return the body, or an empty 204 if the screen has this tag already."""
        if known == self._tag or not self._body:
            return Response(status_code=204)
        return Response(self._body, headers={"ETag": self._tag}, media_type=self._kind)


@dataclass(frozen=True)
class _CachedView:
    view: "asyncio.Future[_Tagged]"
    changes: int
    time: float


class Screens:
    """The answers for all screens. A view is made once, however many ask for it."""

    def __init__(self, session: SessionThread) -> None:
        self._session = session
        self._changes = 0
        self._views: dict[Language, _CachedView] = {}
        self._picture = _Tagged(b"", "image/jpeg", "")
        session.on_change, session.on_picture = (
            self._invalidate_cached_views,
            self._set_live_picture,
        )

    async def view(self, lang: Language, known: str | None) -> Response:
        """Answer with the view, or with nothing if its tag is still the `known` one."""
        made, now = self._views.get(lang), time.monotonic()
        if not made or made.changes != self._changes or now - made.time > _FRESH_SECONDS:
            changes = self._changes
            making = asyncio.wrap_future(self._session.ask(lambda: self._make_view(lang)))
            made = self._views[lang] = _CachedView(making, changes, now)
        return (await asyncio.shield(made.view)).response_unless_known(known)

    def picture(self, known: str | None) -> Response:
        """Answer with the camera's picture, or with nothing if its tag is still the `known` one."""
        return self._picture.response_unless_known(known)

    def _make_view(self, lang: Language) -> _Tagged:
        reply = Reply.of(view(self._session.store, lang))
        return _Tagged(reply.body, reply.kind, f'"{blake2b(reply.body).hexdigest()[:16]}"')

    def _invalidate_cached_views(self) -> None:
        self._changes += 1

    def _set_live_picture(self, jpeg: bytes) -> None:
        self._picture = _Tagged(jpeg, "image/jpeg", f'"{time.perf_counter_ns()}"')
