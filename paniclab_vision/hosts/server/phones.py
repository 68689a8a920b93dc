"""The HTTPS server for phones. It runs only once somebody at the computer has asked for it."""

import asyncio
import secrets
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from paniclab_vision.hosts.desktop.libraries import cannot_load
from paniclab_vision.hosts.server.guard import Guard
from paniclab_vision.hosts.server.listening import listen, network_addresses, server_of

_USUAL_PORT = 8766


class PhoneServer:
    """A second server for the same application, on every address and with its own token."""

    def __init__(self) -> None:
        self._open: tuple[uvicorn.Server, asyncio.Task[None], dict[str, Any]] | None = None

    def open(self, app: ASGIApp) -> dict[str, Any]:
        """Start the server unless it runs, and return its addresses for the page."""
        if self._open is None:
            try:
                from paniclab_vision.hosts.server.certificate import certificate_for
            except ImportError as error:
                raise cannot_load(error) from None
            hosts, token = network_addresses(), secrets.token_urlsafe(16)
            server = server_of(Guard(app, hosts, token), certificate_for(hosts))
            listener = listen("0.0.0.0", None, _USUAL_PORT)
            rest = f":{listener.getsockname()[1]}/?token={token}"
            urls = [f"https://{host}{rest}" for host in hosts or ["127.0.0.1"]]
            fields = {"urls": urls, "on_a_network": bool(hosts)}
            self._open = server, asyncio.create_task(server.serve([listener])), fields
        return self._open[2]

    async def close(self) -> None:
        """Stop the server, which disconnects the phones and ends their token."""
        if self._open:
            (server, serving, _), self._open = self._open, None
            server.should_exit = server.force_exit = True
            for connection in list(server.server_state.connections):
                connection.transport.abort()
            await serving
