"""The history and the export must take time in proportion to their size, and hold up no tap."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from unittest.mock import patch

import httpx

from paniclab_vision.api.views.history import History
from paniclab_vision.game.ruling import Rules
from paniclab_vision.hosts.desktop.session_thread import open_keeper
from paniclab_vision.locales import Language
from paniclab_vision.match.match import Match
from paniclab_vision.match.result import Player, Result
from paniclab_vision.match.round import Won
from paniclab_vision.store.export import spreadsheet
from paniclab_vision.store.match_file import match_bytes
from paniclab_vision.store.session_store import SessionStore
from scripts.benchmarks.figures import Figure, ratio, seconds


def _stored(home: Path, matches: int, rounds: int) -> SessionStore:
    """Nobody wins a round, so a match can be of any length."""
    steps = tuple(Won(number + 1, ()) for number in range(rounds))
    players = Player("A"), Player("B")
    data = match_bytes(Match(players, Rules.OFFICIAL, steps=steps, resolved=(Result(()),) * rounds))
    (home / "matches").mkdir(parents=True)
    for number in range(matches):
        (home / f"matches/2026-01-01-{number}.json").write_bytes(data)
    with patch.dict(os.environ, PANICLAB_HOME=str(home)):
        return open_keeper()


def _export(keeper: SessionStore) -> str:
    return "".join(spreadsheet(keeper.shelf.every(), []))


def _history(keeper: SessionStore) -> object:
    history = History(Language.EN)
    for name, match in keeper.shelf.every():
        history.add(name, match)
    return history.view()


def _longest_tap(home: Path, path: str) -> tuple[float, float]:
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
        slow = stack.enter_context(ThreadPoolExecutor(1)).submit(seconds, partial(client.get, path))
        taps = [0.0]
        while not slow.done():
            taps.append(seconds(partial(client.post, "match/won", json={"tokens": []})))
        return max(taps), slow.result()


def stored_matches(scratch: Path) -> Iterator[Figure]:
    many, few = (_stored(scratch / f"home-{count}", count, 8) for count in (2000, 500))
    pairs = [(seconds(partial(_history, many)), seconds(partial(_history, few))) for _ in range(3)]
    yield ratio("History of 2,000 matches", pairs, 5, "500 of them")
    long, short = (_stored(scratch / f"long-{count}", 1, count) for count in (6000, 1500))
    pairs = [(seconds(partial(_export, long)), seconds(partial(_export, short))) for _ in range(3)]
    yield ratio("Export of 6,000 rounds", pairs, 6, "1,500 of them")
    for path in ("history", "export/csv"):
        waits = [_longest_tap(scratch / "home-2000", path)]
        yield ratio(f"Longest tap during {path}", waits, 0.3, "that, for 2,000 matches")
