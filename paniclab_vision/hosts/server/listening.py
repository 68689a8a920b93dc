"""Sockets, and the servers on them."""

import os
import socket
from pathlib import Path

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from paniclab_vision.locales import InputError


def listen(host: str, port: int | None, usual: int) -> socket.socket:
    """With no `port`, the `usual` one or else a free one."""
    try:
        listener = socket.create_server((host, usual if port is None else port))
    except OSError as error:
        if port is None:
            return listen(host, 0, 0)
        raise InputError(
            "I cannot use port {port}: {reason}. Choose another with --port.",
            port=str(port),
            reason=os.strerror(error.errno or 0),
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def network_addresses() -> list[str]:
    """The likeliest home network first."""
    addresses = [
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    reachable = (address for address in addresses if not address.startswith(("127.", "169.254.")))
    return sorted(reachable, key=lambda address: (not address.startswith("192.168."), address))


def server_of(app: ASGIApp, certificate: Path | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="error",
        ws="none",
        lifespan="off",
        proxy_headers=False,
        ssl_certfile=certificate,
    )
    return uvicorn.Server(config)
