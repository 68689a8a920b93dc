"""Listing the stored matches must take time in proportion to their number."""

import os
from functools import partial
from pathlib import Path
from unittest.mock import patch

from paniclab_vision.desktop.session import open_session
from paniclab_vision.game.match import Match
from paniclab_vision.game.result import Player
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import Language
from paniclab_vision.session.match_file import match_bytes
from paniclab_vision.session.scoreboard import scoreboards
from scripts.benchmarks.figures import Figure, ratio, seconds


def listing(scratch: Path) -> Figure:
    match = Match.begin([Player("A"), Player("B")], Rules.OFFICIAL)
    for number in range(8):
        match = match.won([number % 2])
    lists = []
    for count in (2000, 500):
        (folder := scratch / f"home-{count}" / "matches").mkdir(parents=True)
        for number in range(count):
            (folder / f"2026-01-01-{number}.json").write_bytes(match_bytes(match))
        with patch.dict(os.environ, PANICLAB_HOME=str(folder.parent)):
            lists.append(partial(scoreboards, open_session().scorer.store, Language.EN))
    pairs = [(seconds(lists[0]), seconds(lists[1])) for _ in range(3)]
    return ratio("Listing 2,000 matches", pairs, 5, "500 of them")
