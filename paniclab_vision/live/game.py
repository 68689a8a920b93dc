"""The live game: a verdict for each roll, kept secret until it is due, and the score."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from paniclab_vision.desktop.feed import Frame
from paniclab_vision.game.match import Match
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError, Text
from paniclab_vision.live.follower import Follower, Look
from paniclab_vision.live.round import Round
from paniclab_vision.referee import matchplay
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.storage.matches import MatchStore

Event = dict[str, Any]


class LiveGame:
    """Hold `lock` to use it from more than one thread."""

    def __init__(
        self, referee: Referee, request: JudgeOptions, matches: MatchStore | None = None
    ) -> None:
        self.lock = threading.RLock()
        self.follower = Follower(referee)
        self.round: Round | None = None
        self.time = 0.0
        self.timer: float | None = None
        self.camera_away = False
        self.trouble: Text | None = None
        self._referee, self._request, self._matches = referee, request, matches
        self._events: list[Event] = []
        self._ring: Verdict | None = None
        self._announced = 0

    def feed(self, frame: Frame) -> list[Event]:
        self.time = frame.time
        if (frame.image is None) != self.camera_away:
            self.camera_away = not self.camera_away
            self._tell("camera-lost" if self.camera_away else "camera-back")
        if frame.image is not None:
            undecided = self.round is None or not self.round.verdict.decided
            fresh = self.follower.see(frame.time, frame.image, undecided=undecided)
            if look := self.follower.look:
                self._follow(look, fresh=fresh)
        if self.round and self.round.is_secret:
            self._wait_for_players(self.round)
        events, self._events = self._events, []
        return events

    def show(self, why: str = "asked") -> None:
        if self.round and self.round.is_secret:
            self.round.shown_at = self.time
            self._tell("shown", why=why)

    def correct(self, dice: str, cards: tuple[str, ...], start: int | None) -> None:
        """Replace the corrections of this roll, or start one with dice that the camera misses."""
        look, current = self.follower.look, self.round
        if look is None or not look.table.ring:
            raise InputError("There is no ring to correct yet.")
        if current is None or (current.shown_at is not None and not self.follower.dice_still):
            current = Round(self.follower.rolls, self.time, look, self._new_request(), look.table)
        request = replace(
            current.request, dice=dice, cards=cards, start=start or self._request.start
        )
        verdict = self._referee.hear(current.look.reading, request)
        if verdict.status is Status.ERROR:
            raise InputError("{one}", one=verdict.text)
        self.round, current.request, current.verdict = current, request, verdict
        self._note_in_match(current)

    def match_changed(self) -> None:
        """A roll that is still open is judged anew, in the match as it now stands."""
        if (current := self.round) and (current.shown_at is None or not current.verdict.decided):
            current.request = replace(current.request, match=self._new_request().match)
            current.verdict = self._referee.hear(current.look.reading, current.request)
            self._note_in_match(current)

    def _tell(self, event: str, **fields: object) -> None:
        self._events.append({"event": event, "time": round(self.time, 3), **fields})

    def _new_request(self) -> JudgeOptions:
        try:
            match, self.trouble = self._matches.running() if self._matches else None, None
        except InputError as error:
            match, self.trouble = None, error.text
        # In a match the start moves on by itself.
        start = (
            None
            if match and (match.standing.ring or match.rules is Rules.OFFICIAL)
            else self._request.start
        )
        return replace(self._request, match=match, start=start)

    def _follow(self, look: Look, *, fresh: bool) -> None:
        if fresh:
            self._notice_ring(look)
        current, is_still = self.round, self.follower.dice_still
        if is_still and (current is None or current.number != self.follower.rolls):
            self._hear(look, self._new_request(), None)
        elif current and is_still and not current.verdict.decided and look is not current.look:
            self._hear(look, current.request, current.verdict)
        elif current and fresh and current.verdict.decided:
            if self.follower.memory.nudge is not None:
                self._follow_nudge(current, look)
            current.observe(self.time, look, self.follower.memory)

    def _hear(self, look: Look, request: JudgeOptions, earlier: Verdict | None) -> None:
        verdict = self._referee.hear(look.reading, request)
        self.round = Round(self.follower.rolls, self.time, look, request, verdict)
        if verdict.decided:
            is_first, self._announced = self._announced != self.round.number, self.round.number
            self._tell("verdict" if is_first else "revised", **verdict.to_dict())
            self.round.observe(self.time, look, self.follower.memory)
            self._note_in_match(self.round)
        elif earlier is None or earlier.doubts != verdict.doubts:
            self._tell("doubt", **verdict.to_dict())

    def _follow_nudge(self, current: Round, look: Look) -> None:
        """The marks move with the picture, if the same verdict comes out."""
        moved, before = self._referee.hear(look.reading, current.request), current.verdict
        if (
            moved.ruling
            and before.ruling
            and [step.move for step in moved.ruling.route]
            == [step.move for step in before.ruling.route]
        ):
            current.look, current.verdict = look, moved

    def _notice_ring(self, look: Look) -> None:
        table = look.table
        if len(table.ring) < 2 or any(
            place.confidence < 0.99 or place.covered > 0.5 for place in table.ring
        ):
            return
        expected = matchplay.names_on_table(self._ring) if self._ring else None
        if expected is None or not matchplay.expected_starts(table, expected):
            changes = matchplay.differences(table, expected) if expected else []
            self._tell(
                "ring",
                ring=table.to_dict()["ring"],
                changes=[text.say(self._request.lang) for text in changes],
            )
            if expected:
                self._revise(look)
        self._ring = table

    def _revise(self, look: Look) -> None:
        """Cards have moved under a roll that is still secret: the old answer must not be shown."""
        current = self.round
        if current and current.is_secret and not self.follower.dice_thrown:
            request = replace(current.request, cards=())
            verdict = self._referee.hear(
                replace(look.reading, dice=current.look.reading.dice), request
            )
            current.look, current.request, current.verdict = look, request, verdict
            self._tell("revised", **verdict.to_dict())
            self._note_in_match(current)

    def _wait_for_players(self, current: Round) -> None:
        if (
            current.verdict.status is Status.NO_MATCH
            and current.verdict.rules is Rules.GUIDE
            and any(current.take_tokens(self.time))
        ):
            self.show("token")
        elif self.timer is not None and self.time - current.began >= self.timer:
            self.show("timer")
        elif current.verdict.rules is Rules.OFFICIAL:
            if current.hand_rests(self.time):
                self.show("hand")
        elif any(tokens := current.take_tokens(self.time)):
            self._score(current, *tokens)

    def _score(self, current: Round, right: list[int], wrong: list[int]) -> None:
        self._tell("tokens", right=right, wrong=wrong)
        if current.request.match is None:
            is_over = bool(right)
        else:
            match = self._change_match(
                current, lambda match: matchplay.with_tokens(match, right, wrong, together=True)
            )
            is_over = match is None or not match.is_same_round(current.request.match)
        if is_over:
            self.show("token" if right else "all-out")

    def _note_in_match(self, current: Round) -> None:
        self._change_match(current, lambda match: matchplay.with_roll(match, current.verdict))

    def _change_match(self, current: Round, step: Callable[[Match], Match]) -> Match | None:
        """Only while the match is still in the round that this roll belongs to."""
        then = current.request.match
        if self._matches is None or then is None:
            return None

        try:
            return self._matches.change(
                lambda match: step(match) if match.is_same_round(then) else match
            )
        except InputError as error:
            self.trouble = error.text
            return None
