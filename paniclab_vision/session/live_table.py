"""What the camera's observations do to the rounds."""

from collections.abc import Callable
from dataclasses import replace

from paniclab_vision.game.dice import Roll as Faces
from paniclab_vision.game.race import Touch
from paniclab_vision.game.result import Names
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError, Text
from paniclab_vision.live.observations import (
    DiceGone,
    DiceSettled,
    Looked,
    Moment,
    Restless,
)
from paniclab_vision.referee import expected_ring
from paniclab_vision.referee.decide import table_of
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Verdict
from paniclab_vision.session.round import Phase, Roll, Round, Turn
from paniclab_vision.session.rounds import Rounds
from paniclab_vision.session.tokens import Tokens
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Reading

_PATIENCE = 0.7
"""Seconds from the dice's rest, in which more frames may yet settle a doubt."""
_LEAST_SHOWING = 5
"""Seconds for which an answer stays, though the dice have been picked up."""
_BEFORE_LANDING, _AFTER_LANDING, _KEPT_LANDINGS = 0.5, 0.6, 60
RESTLESS = Text("I see dice, but the picture moves too much. Stand the camera on something firm.")


class LiveTable:
    def __init__(self, rounds: Rounds, options: JudgeOptions, new_id: Callable[[], str]) -> None:
        self._rounds, self.options, self._new_id = rounds, options, new_id
        self.round: Round | None = None
        self.rolls = 0
        self.reading: Reading | None = None
        self.table = Table()
        """As of the last look."""
        self.corrections = Corrections()
        """Those that outlast a roll: cards, and a start until it is played."""
        self.is_away = self.is_restless = False
        self._picture: Picture | None = None
        self._ring: Names | None = None
        self._tokens = Tokens()
        self._landings: list[Touch] = []

    @property
    def current(self) -> Round | None:
        """The round that is to be seen on the table."""
        if (round_ := self.round) is None or round_.phase is Phase.GATHERED:
            return None
        is_old = self._rounds.time - round_.shown_at > _LEAST_SHOWING
        return None if round_.phase is Phase.CLEARED and is_old else round_

    @property
    def wants_tokens(self) -> bool:
        return self.table.rules is Rules.GUIDE

    def see(self, moment: Moment, picture: Picture | None) -> None:
        self._rounds.time = moment.time
        self._picture = picture or self._picture
        has_dice = not self._rounds.settings.screen_dice
        for seen in moment.observations:
            match seen:
                case Looked(reading, has_roll):
                    self._look(reading, has_roll=has_roll and has_dice)
                case DiceSettled(since, reading):
                    self._take_in(reading)
                    if has_dice and self.table.ring:
                        self.roll(since)
                case DiceGone() if has_dice:
                    self.gather()
                case Restless() if has_dice and not self.is_restless:
                    self.is_restless = True
                    self._rounds.tell("restless", message=RESTLESS.say(self.options.lang))
                case Touch():
                    self._landings = [*self._landings[-_KEPT_LANDINGS:], seen]
        self.go_on(moment.touches_until)

    def go_on(self, landings_until: float) -> None:
        """Do what is due in the round."""
        if (round_ := self.round) is None:
            return
        self._announce(round_)
        if round_.phase is Phase.SECRET:
            timer = self._rounds.settings.timer
            if round_.roll.verdict.table.rules is Rules.GUIDE:
                self._take_tokens(round_)
            elif self.take_hands():
                ends = self._rounds.scorer.lineup.call(round_.roll).ends
                if ends is not None and ends <= landings_until:
                    self._rounds.show(round_, "hand")
            if timer and self._rounds.time - round_.roll.began >= timer:
                self._rounds.show(round_, "timer")
        is_played = round_.is_shown and round_.roll.verdict.answer is not None
        if is_played and self.corrections.start == round_.roll.corrections.start is not None:
            self.corrections = replace(self.corrections, start=None)

    def roll(self, began: float, faces: Faces | None = None) -> Round:
        """With `faces`, the dice are not the camera's."""
        if self.reading is None or not self.table.ring:
            raise InputError("There is no ring to correct yet.")
        self.gather()
        corrections = replace(self.corrections, dice=faces or {})
        roll = Roll(self._new_id(), self.reading, corrections, began, picture=self._picture)
        if self.round is None or not self.round.roll_again(roll):
            self.round = Round([roll], self.options)
        self.rolls += 1
        self._rounds.begin(self.round)
        self.judge(self.round)
        return self.round

    def gather(self) -> None:
        """The dice have gone."""
        self.is_restless = False
        if self.round:
            self.end_race()
            self.round.take(Turn.GATHER)

    def end_race(self) -> None:
        if self.round and self.take_hands():
            call = self._rounds.scorer.lineup.call(self.round.roll)
            if call.attempts:
                self._rounds.show(self.round, "hand")

    def judge(self, round_: Round) -> None:
        self._rounds.judge(round_)
        self._rounds.note(round_)

    def correct(self, round_: Round | None, corrections: Corrections) -> None:
        """Between rolls there is no round, and a typed die begins one."""
        if round_:
            self._rounds.correct(round_, corrections)
        elif self.reading:
            table_of(self.reading, Terms(), corrections)  # It raises for those that cannot be.
        self.corrections = replace(corrections, dice={})
        if self.reading:
            self._lay_out(self.reading)
        if corrections.dice and not round_:
            self.roll(self._rounds.time, corrections.dice)

    def set_away(self, *, is_away: bool) -> None:
        if is_away != self.is_away:
            self.is_away = is_away
            self._rounds.tell("camera-lost" if is_away else "camera-back")

    def _take_in(self, reading: Reading) -> None:
        self._lay_out(reading)
        if self.table.ring:
            self._tokens.see(self._rounds.time, self.table, reading.tokens)

    def _lay_out(self, reading: Reading) -> None:
        match = self._rounds.scorer.match
        is_played = match and match.standing.winner is None
        rules = match.rules if match and is_played else self.options.rules
        terms = Terms(Rules.GUIDE if rules is Rules.GUIDE else None)
        try:
            self.table = table_of(reading, terms, self.corrections)
        except InputError:  # The ring has changed under its corrections.
            self.corrections = Corrections()
            self.table = table_of(reading, terms, self.corrections)
        self.reading = reading

    def _look(self, reading: Reading, *, has_roll: bool) -> None:
        self._take_in(reading)
        has_changed, round_ = self._notice_ring(), self.round
        if round_ is None or round_.phase in (Phase.GATHERED, Phase.CLEARED):
            return
        if reading.deck != (old := round_.roll).reading.deck and old.reading.deck:
            return
        dice = reading.dice if has_roll or not old.reading.dice else old.reading.dice
        roll = replace(old, reading=replace(reading, dice=dice))
        try:
            verdict = self._rounds.verdict(round_, roll)
        except InputError:
            return
        if round_.phase is Phase.SECRET:
            # Once cards have moved, the old answer must not be shown.
            has_moved = not reading.problem and not _route(old.verdict) <= _tags(verdict.table)
            is_better = verdict.decided or has_changed or has_moved
        else:
            # A shown answer only follows the picture.
            is_better = not round_.is_shown or _answer(verdict) == _answer(old.verdict)
        if is_better:
            old.reading, old.picture = roll.reading, self._picture
            if round_.is_shown:
                old.verdict = replace(verdict, notes=old.verdict.notes)
            else:
                self.judge(round_)

    def _notice_ring(self) -> bool:
        """Whether the ring is plainly another than before."""
        table, before = self.table, self._ring
        if len(table.ring) < 2 or any(
            place.confidence < 0.99 or place.covered > 0.5 for place in table.ring
        ):
            return False
        self._ring = expected_ring.names_on_table(table)
        if before and expected_ring.starts(table, before):
            return False
        changes = expected_ring.differences(table, before) if before else []
        said = [text.say(self.options.lang) for text in changes]
        self._rounds.tell("ring", ring=table.to_dict()["ring"], changes=said)
        return before is not None

    def _announce(self, round_: Round) -> None:
        roll = round_.roll
        verdict, told = roll.verdict, roll.told
        if verdict is told or round_.phase not in (Phase.SECRET, Phase.UNCLEAR):
            return
        if verdict.decided and not roll.is_announced:
            event, roll.is_announced = "verdict", True
        elif told and _answer(verdict) == _answer(told) and verdict.doubts == told.doubts:
            return
        elif roll.is_announced:
            event = "revised"
        elif self._rounds.time - roll.began >= _PATIENCE:
            event = "doubt"
        else:
            return
        roll.told = verdict
        self._rounds.tell(event, **verdict.to_dict())

    def take_hands(self) -> bool:
        """Whether any are in a race. Those that landed before the verdict count too."""
        if self.round is None or self.round.phase is not Phase.SECRET:
            return False
        roll = self.round.roll
        for seen in self._landings if roll.verdict.table.rules is Rules.OFFICIAL else ():
            if seen.time >= roll.began:
                roll.landings.append(self._rounds.scorer.lineup.landing(seen, roll.landings))
                self._keep_frames(roll, seen.time)
        self._landings = []
        del roll.landings[_KEPT_LANDINGS:]
        return bool(roll.landings)

    def _take_tokens(self, round_: Round) -> None:
        roll, rounds = round_.roll, self._rounds
        new = [one for one in self._tokens.laid(roll.began, rounds.time) if one not in roll.tokens]
        if not new:
            return
        roll.tokens += new
        for token in new:
            self._keep_frames(roll, token.time or 0)
        if (answer := _answer(roll.verdict)[1]) is None:
            rounds.show(round_, "token")
            return
        right = [token.number for token in new if token.tag == answer]
        rounds.tell("tokens", right=right, wrong=[one.number for one in new if one.tag != answer])
        rounds.note(round_)
        rounds.call(round_)
        is_scored = rounds.counts(round_) and rounds.settings.auto_score
        if rounds.scorer.is_over(round_) if is_scored else right:
            rounds.show(round_, "token" if right else "all-out")

    def _keep_frames(self, roll: Roll, time: float) -> None:
        self._rounds.reel.keep(roll.id, time - _BEFORE_LANDING, time + _AFTER_LANDING)


def _answer(verdict: Verdict) -> tuple[str, str | None]:
    place = verdict.answer
    return verdict.status, None if place is None else verdict.table.ring[place].tag


def _tags(table: Table) -> set[str]:
    return {place.tag for place in table.ring}


def _route(verdict: Verdict) -> set[str]:
    steps = verdict.ruling.route if verdict.ruling else ()
    return {verdict.table.ring[step.place].tag for step in steps}
