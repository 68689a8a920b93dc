"""Sockets, the servers on them, and the addresses at which a phone can reach them."""

import errno
import os
import re
import socket
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from paniclab_vision.locales import InputError

_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|veth|virbr|lxc|lxd|cni|podman|vmnet|vboxnet|bridge\d|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|virtual|vmware|hyper-v|vpn|tunnel|wintun|wireguard|tailscale|zerotier|hamachi|bluetooth",
    re.IGNORECASE,
)
"""The names of virtual machines' and VPNs' adapters: on Linux and macOS, and then on Windows."""
_HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
"""The private ranges, by how often a home's router uses them."""


def listen(host: str, port: int | None, usual: int) -> socket.socket:
    """Listen on `port`; if that is None, on the `usual` one or else on a free one."""
    try:
        listener = socket.create_server((host, usual if port is None else port))
    except OSError as error:
        if port is None:
            return listen(host, 0, 0)
        # The C library of Windows has no words for its sockets' errors.
        is_taken = error.errno == errno.EADDRINUSE
        raise InputError(
            "I cannot use port {port}: {reason}. Choose another with --port.",
            port=str(port),
            reason="Address already in use" if is_taken else os.strerror(error.errno or 0),
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def network_addresses() -> list[str]:
    """Return this computer's addresses, the one that a phone at home most likely reaches first."""
    ranks = {}
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            address = IPv4Address(ip.ip) if isinstance(ip.ip, str) else None
            if address and not (address.is_loopback or address.is_link_local):
                ranks[str(address)] = _rank(address, adapter.nice_name)
    return sorted(ranks, key=ranks.__getitem__)


def _rank(address: IPv4Address, adapter_name: str) -> tuple[bool, ...]:
    """Return a sort key that puts first the address that a phone most likely reaches."""
    is_virtual = bool(_VIRTUAL_ADAPTER.search(adapter_name))
    # At home the router is number 1. A computer is so only on a network that it made itself.
    is_gateway = address.packed[-1] == 1
    return is_virtual, is_gateway, *(address not in network for network in _HOME_NETWORKS)


def server_of(app: ASGIApp, certificate: Path | None = None) -> uvicorn.Server:
    """Return a quiet server for `app`, with HTTPS if there is a `certificate`."""
    config = uvicorn.Config(
        app,
        log_level="error",
        ws="none",
        lifespan="off",
        proxy_headers=False,
        ssl_certfile=certificate,
    )
    return uvicorn.Server(config)
