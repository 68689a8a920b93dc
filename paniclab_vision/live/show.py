"""The live game as the page sees it: run in the background, and told without spoilers."""

import threading
import time
from dataclasses import replace
from typing import Any

from paniclab_vision.desktop.feed import Feed, Frame
from paniclab_vision.language import Language, Text
from paniclab_vision.live.game import LiveGame
from paniclab_vision.live.replay import Replay
from paniclab_vision.referee.verdict import Verdict

_RING_CAUSES = ("no-game", "ring-cut", "ring-open", "no-color")
_LEAST_SHOWING = 8
"""Seconds for which an answer stays, though the dice have been picked up."""
_TABLE_FIELDS = ("deck", "rules", "size", "mirrored", "ring", "dice", "dice_at")


class LiveShow:
    def __init__(self, feed: Feed, game: LiveGame) -> None:
        self.game, self.replay, self._feed = game, Replay(), feed
        self._ended, self._stopping = False, threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._feed.close()
        self._thread.join(10)

    def _run(self) -> None:
        frame = Frame(0, None)
        try:
            for frame in self._feed.frames(paced=True):
                with self.game.lock:
                    self.game.feed(frame)
                self.replay.add(frame, self.game.round)
        finally:
            self._ended = True
        # A video's last picture stays on the table: its round can still be shown and timed.
        since = time.monotonic() - frame.time
        while not self._stopping.wait(0.1):
            with self.game.lock:
                self.game.feed(Frame(time.monotonic() - since, frame.image))
            self.replay.keep(self.game.time, self.game.round)

    def state(self, lang: Language) -> dict[str, Any]:
        with self.game.lock:
            game, current = self.game, self.game.round
            state, text, table = self._situation()
            is_told = current is not None and state in ("shown", "unsure")
            fields = replace(table, lang=lang).to_dict() if table else None
            notices = self._feed.complaints() + [Text("The video has ended.")] * self._ended
            return {
                "state": state,
                "message": text.say(lang),
                "notices": [
                    notice.say(lang) for notice in (*notices, *filter(None, [game.trouble]))
                ],
                "roll": current and current.number,
                "secret": current is not None and current.is_secret,
                "table": fields and {name: fields[name] for name in _TABLE_FIELDS},
                "verdict": fields if is_told else None,
                "corrections": current
                and {
                    "dice": current.request.dice,
                    "set": current.request.cards,
                    "start": current.request.start,
                },
                "timer": game.timer,
                "picture": self.replay.count,
                "has_replay": bool(self.replay.kept),
            }

    def _situation(self) -> tuple[str, Text, Verdict | None]:
        game, current, look = self.game, self.game.round, self.game.follower.look
        if game.camera_away:
            return (
                "no-camera",
                Text("The camera is gone. Plug it in again; the match goes on."),
                None,
            )
        is_current = not game.follower.dice_thrown
        if current and current.verdict.decided and current.shown_at is not None:
            if is_current or game.time - current.shown_at < _LEAST_SHOWING:
                return "shown", current.verdict.text, current.verdict
        elif current and is_current:
            if current.verdict.decided:
                return "rolled", Text("Rolled! Who finds it first?"), current.verdict
            return "unsure", current.verdict.text, current.verdict
        if look is None or not look.table.ring:
            return (
                "looking",
                Text("Looking for the ring. Lay it where the camera sees all of it."),
                None,
            )
        if look.table.doubts and look.table.doubts[0].cause in _RING_CAUSES:
            return "looking", look.table.text, look.table
        if 0 < len(look.table.dice_at) < len(look.reading.dice):
            return (
                "waiting",
                Text(
                    "I see only {count} of the 4 dice. Roll them where I can see them.",
                    count=len(look.table.dice_at),
                ),
                look.table,
            )
        return "waiting", Text("Waiting for a roll."), look.table
