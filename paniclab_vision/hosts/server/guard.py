"""Keep other sites' pages, and strangers on the network, away from the camera and the match."""

import secrets
from collections.abc import Collection
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paniclab_vision.api.routes.exchange import RefusedError, Reply, error_reply
from paniclab_vision.locales import Text

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def response(reply: Reply) -> Response:
    """Turn a route's reply into an HTTP response."""
    headers = {"Retry-After": "2"} if reply.status == HTTPStatus.TOO_MANY_REQUESTS else None
    return Response(reply.body, reply.status, headers, reply.kind)


def _refusal_response(request: Request, status: int, text: Text) -> Response:
    return response(error_reply(RefusedError(status, text), request.query_params.get("lang")))


class Guard:
    """Middleware that refuses other origins and hosts, and requests without the token if any."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], token: str | None) -> None:
        self._app, self._hosts, self._token = app, {*LOOPBACK, *hosts}, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request, with the security headers added."""
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        # Cookies ignore ports, so two servers on one computer need two names.
        cookie = f"paniclab-{scope['server'][1]}"

        async def send_guarded(message: Message) -> None:
            """Send a message, with the security headers and the token's cookie added."""
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if self._is_valid_token(request.query_params.get("token")):
                    secure = "; Secure" * (scope["scheme"] == "https")
                    terms = f"HttpOnly; SameSite=Lax; Path=/{secure}"
                    headers.append("Set-Cookie", f"{cookie}={self._token}; {terms}")
            await send(message)

        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        offered = request.query_params.get("token"), request.cookies.get(cookie), bearer
        answer: ASGIApp = self._app
        if not self._has_trusted_host_and_origin(request):
            answer = _refusal_response(
                request, 403, Text("Only the referee's own page may ask this.")
            )
        elif self._token and not any(map(self._is_valid_token, offered)):
            answer = _refusal_response(
                request, 401, Text("Open the address that the computer shows, or scan its QR code.")
            )
        await answer(scope, receive, send_guarded)

    def _is_valid_token(self, offered: str | None) -> bool:
        return bool(
            self._token
            and offered
            and secrets.compare_digest(offered.encode(), self._token.encode())
        )

    def _has_trusted_host_and_origin(self, request: Request) -> bool:
        host, headers = request.headers.get("host", ""), request.headers
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            return False
        origin = f"{request.scope['scheme']}://{host}"
        is_link_to_page = (
            request.scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
        )
        return (
            name in self._hosts
            and headers.get("origin", origin) == origin
            and (
                headers.get("sec-fetch-site", "none") in ("none", "same-origin") or is_link_to_page
            )
        )
