"""Stored matches must take time in proportion to their size, and hold up no tap."""

import gc
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from unittest.mock import patch

import httpx

from paniclab_vision.api.routes.exchange import Reply
from paniclab_vision.api.routes.taps import view
from paniclab_vision.api.views.match.history import History
from paniclab_vision.hosts.desktop.session_thread import open_store
from paniclab_vision.locales import Language
from paniclab_vision.session.commands import Win
from paniclab_vision.store.export import spreadsheet
from paniclab_vision.store.match_file import FORMAT, match_bytes, parse_match
from paniclab_vision.store.match_repository import MatchRepository
from paniclab_vision.store.session_store import SessionStore
from scripts.benchmark.figures import Figure, ratio, seconds

_PLAYERS = [{"name": name} for name in "ABC"]
_LIVE_MATCH = Path(__file__).parents[2] / "tests/fixtures/stored/format-3/matches/2026-12-25.json"


def _file(version: int, rounds: int) -> bytes:
    """Return a match that nobody wins. From format 3 on, each round has a live race's evidence."""
    numbers, fields = range(1, rounds + 1), {"rules": "official", "target": 5, "players": _PLAYERS}
    if version == 1:
        events = [{"event": "erred", "player": 0}, {"event": "won", "players": []}] * rounds
        fields |= {"players": list("ABC"), "events": events}
    elif version == 2:
        fields |= {"entries": [{"round": at, "result": {"winners": []}} for at in numbers]}
    else:
        live = json.loads(_LIVE_MATCH.read_bytes())
        seen, result = live["evidence"][0], live["resolved"][0] | {"winners": []}
        fields |= {
            "evidence": [seen | {"round": at, "roll": str(at)} for at in numbers],
            "steps": [{"step": "won", "round": at, "players": []} for at in numbers],
            "resolved": [result] * rounds,
        }
    data = json.dumps({"format": min(version, 3)} | fields).encode()
    return match_bytes(parse_match(data, "")) if version == FORMAT else data


def _stored(home: Path, matches: int, rounds: int) -> SessionStore:
    data = _file(FORMAT, rounds)
    (home / "matches").mkdir(parents=True)
    for number in range(matches):
        (home / f"matches/2026-01-01-{number}.json").write_bytes(data)
    with patch.dict(os.environ, PANICLAB_HOME=str(home)):
        return open_store()


def _processor_seconds(work: Callable[[], object]) -> float:
    """Time some work without the waits for the disk, which would hide how it grows."""
    gc.collect()
    began = time.process_time()
    work()
    return time.process_time() - began


def _open(data: bytes) -> object:
    return parse_match(data, "").standing


def _tap(store: SessionStore, round_number: int) -> None:
    """Give a point and take it back, each stored on disk and followed by the screens' view."""
    for players in ((1,), ()):
        store.apply(Win(round_number, players))
        Reply.of(view(store, Language.EN))


def _export(store: SessionStore) -> str:
    return "".join(spreadsheet(store.matches.every(), []))


def _history(store: SessionStore) -> object:
    """The first look at it. Later ones are quicker, for as many matches as are remembered."""
    history = History(Language.EN, store.matches.storage.now())
    for name, match in MatchRepository(store.matches.storage).every():
        history.add(name, match)
    return history.view()


def sheet_figures(scratch: Path) -> Iterator[Figure]:
    """Opening a match must grow linearly in every format, and a tap must not grow at all."""
    for version in range(1, FORMAT + 1):
        long, short = (partial(_open, _file(version, rounds)) for rounds in (2000, 500))
        pairs = [(_processor_seconds(long), _processor_seconds(short)) for _ in range(3)]
        yield ratio(f"Opening 2,000 rounds of format {version}", pairs, 6, "500 of them")
    taps = []
    for rounds in (500, 10):
        (store := _stored(scratch / f"tapped-{rounds}", 1, rounds)).resume("2026-01-01-0")
        taps.append(partial(_tap, store, rounds))
    pairs = [(_processor_seconds(taps[0]), _processor_seconds(taps[1])) for _ in range(25)]
    yield ratio("A tap in round 500", pairs, 2, "one in round 10")


def _longest_tap(home: Path, path: str, body: bytes | None = None) -> tuple[float, float]:
    """While a real server works on that route, and how long it does."""
    command = [sys.executable, "-m", "paniclab_vision", "serve", "--port", "0", "--no-browser"]
    environment = os.environ | {"PANICLAB_HOME": str(home)}
    with Popen(command, stdout=PIPE, text=True, env=environment) as server, ExitStack() as stack:
        stack.callback(server.kill)
        address = server.stdout.readline().split()[-1] if server.stdout else ""
        client = stack.enter_context(
            httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=120)
        )
        client.post("match", json={"players": ["A", "B"]})
        client.post("match/won", json={"tokens": []})
        ask = partial(client.request, "POST" if body else "GET", path, content=body)
        slow = stack.enter_context(ThreadPoolExecutor(1)).submit(
            seconds, lambda: ask().raise_for_status()
        )
        taps = [0.0]
        while not slow.done():
            taps.append(seconds(partial(client.post, "match/won", json={"tokens": []})))
        return max(taps), slow.result()


def stored_matches(scratch: Path) -> Iterator[Figure]:
    yield from sheet_figures(scratch)
    many, few = (_stored(scratch / f"home-{count}", count, 8) for count in (2000, 500))
    pairs = [(seconds(partial(_history, many)), seconds(partial(_history, few))) for _ in range(3)]
    yield ratio("History of 2,000 matches", pairs, 5, "500 of them")
    long, short = (_stored(scratch / f"long-{count}", 1, count) for count in (6000, 1500))
    pairs = [(seconds(partial(_export, long)), seconds(partial(_export, short))) for _ in range(3)]
    yield ratio("Export of 6,000 rounds", pairs, 6, "1,500 of them")
    for path in ("history", "export/csv"):
        waits = [_longest_tap(scratch / "home-2000", path)]
        yield ratio(f"Longest tap during {path}", waits, 0.3, "that, for 2,000 matches")
    match = json.loads(_file(FORMAT, 8))
    saved = ",".join(
        json.dumps(match | {"began": f"2020-01-01T00:00:00.{at:06}"}) for at in range(2500)
    )
    bundle = f'{{"format":{FORMAT},"matches":[{saved}]}}'.encode()
    waits = [_longest_tap(scratch / "loaded", "matches", bundle)]
    yield ratio("Longest tap while 2,500 matches load", waits, 0.1, "the load")
