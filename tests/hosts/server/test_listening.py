"""The server's sockets and addresses."""

import re
import socket
import subprocess
import sys
from types import SimpleNamespace

import httpx
import ifaddr
import pytest

from paniclab_vision.hosts.server.listening import network_addresses

LIKE_WINDOWS = """
import asyncio, socket
from paniclab_vision.hosts.cli.main import main

class Proactor(asyncio.SelectorEventLoop):
    "What the usual loop of Windows does with a failed accept."
    def _accept_connection(self, protocol_factory, listener, *rest, **named):
        self.remove_reader(listener)
        listener.close()

asyncio.events.new_event_loop = asyncio.new_event_loop = Proactor
accept, faults = socket.socket.accept, [OSError(64, "The network name is no longer available")]

def fail_once(listener):
    if faults and listener.getsockname()[1] == PORT:
        raise faults.pop()
    return accept(listener)

socket.socket.accept = fail_once
main()
"""


@pytest.mark.parametrize(
    "adapters",
    [
        {"wlan0": "192.168.178.20", "virbr0": "192.168.122.1", "docker0": "172.17.0.1"},
        {"en0": "10.0.0.7", "bridge100": "192.168.64.1", "utun4": "10.0.0.10"},
        {"Intel(R) Wi-Fi 6": "192.168.86.31", "VirtualBox Host-Only Adapter": "192.168.56.1"},
        {"Realtek PCIe GbE": "172.20.10.2", "TAP-Windows Adapter V9": "10.8.0.6"},
        {"eth0": "192.168.9.9", "unheard-of0": "192.168.10.1", "other0": "100.101.1.2"},
    ],
)
def test_the_qr_code_names_the_home_network(monkeypatch, adapters):
    """It is the first of each of these."""
    listed = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in (adapters | {"lo": "127.0.0.1", "v6": ("fe80::1", 0, 1)}).items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed[::-1])
    found = network_addresses()
    assert (found[0], set(found)) == (next(iter(adapters.values())), set(adapters.values()))


def test_one_failed_accept_does_not_end_the_server():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    program = LIKE_WINDOWS.replace("PORT", port)
    command = [sys.executable, "-c", program, "serve", "--port", port, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as child:
        try:
            url = re.search(r"http://\S+", child.stdout.readline())[0]
            assert httpx.get(f"{url}api/setup", trust_env=False, timeout=60).is_success
        finally:
            child.kill()
