"""What the camera's observations do to the rolls."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from paniclab_vision.game.dice import Faces
from paniclab_vision.game.race import Blackout, Touch
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Bearing, Lineup
from paniclab_vision.locales import InputError, Text
from paniclab_vision.referee.inference.decide import table_of
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.registration import Arrangement, likeness
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Verdict
from paniclab_vision.session import racing
from paniclab_vision.session.announcer import Announcer, outcome
from paniclab_vision.session.commands import Observe
from paniclab_vision.session.play import Play
from paniclab_vision.session.replay_buffer import ReplayBuffer
from paniclab_vision.session.roll import OUTSIDE, Roll
from paniclab_vision.session.seating import Seating
from paniclab_vision.session.sight import KnownRing, Sight
from paniclab_vision.session.tokens import Tokens
from paniclab_vision.tracking.observations import DiceGone, DiceSettled, Looked, Restless
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading

_LEAST_SHOWING = 5
"""Seconds for which an answer stays, though the dice have been picked up."""
_BEFORE_TOUCH, _AFTER_TOUCH, _BEFORE_SHOWING, _KEPT_SIGHTINGS = 1.0, 0.7, 3.0, 60
RESTLESS = Text("I see dice, but the picture moves too much. Stand the camera on something firm.")


class CameraInput:
    def __init__(
        self, play: Play, seating: Seating, options: JudgeOptions, new_id: Callable[[], str]
    ) -> None:
        self._play, self._seating, self._options, self._new_id = play, seating, options, new_id
        self.announcer = Announcer(options.lang)
        self.reel, self.known, self.rolls, self.time = ReplayBuffer(), KnownRing(), 0, 0.0
        self.last: str | None = None
        """The newest roll."""
        self.is_away = self.is_restless = False
        self._has_watched = False
        self._why = "asked"
        self.restart()

    def restart(self) -> None:
        """The next frames have their own clock, tags and hours."""
        # Seats that are given are hours of the first picture, whatever an earlier run saw.
        carries_seats = self._has_watched or not self._seating.given
        self.reading: Reading | None = None
        self.picture: Picture | None = None
        self.table, self._sight, self._tokens = Table(), Sight(self.known, carries_seats), Tokens()
        self._pending: list[Touch | Blackout] = []
        self._told_until, self._has_seen_no_dice = self.time, False
        self._is_adrift = self.last is not None
        """Whether the last roll is yet to be found again."""
        self.reel.cut()

    @property
    def roll(self) -> Roll | None:
        return self._play.rolls.get(self.last or "")

    @property
    def current(self) -> Roll | None:
        """The roll that is to be seen on the table."""
        if (roll := self.roll) is None or self._is_adrift:
            return None
        is_recent = roll.shown_at is not None and self._age(roll) - roll.shown_at <= _LEAST_SHOWING
        return roll if is_recent or not roll.is_gathered else None

    def see(self, sighting: Observe) -> None:
        if sighting.is_fresh:
            self.restart()
        moment, has_dice = sighting.moment, not self._play.settings.screen_dice
        self.time, self._told_until = moment.time, moment.touches_until
        self.announcer.time = moment.time
        self.picture = sighting.looked_at or self.picture
        if sighting.is_away != self.is_away:
            self.is_away = sighting.is_away
            self.announcer.tell("camera-lost" if self.is_away else "camera-back")
        for seen in moment.observations:
            match seen:
                case Looked(reading, has_roll):
                    self._look(self._sight.reading(reading, moment), has_roll=has_roll and has_dice)
                case DiceSettled(since, reading):
                    self._take_in(self._sight.reading(reading, moment))
                    if has_dice and self.table.ring and not self._resume():
                        self.begin(since)
                case DiceGone() if has_dice:
                    self.gather()
                    self._has_seen_no_dice = True
                case Restless() if has_dice and not self.is_restless:
                    self.is_restless = True
                    self.announcer.tell("restless", message=RESTLESS.say(self._options.lang))
                case Touch() if self._seating.awaited:
                    self._seating.take(self._sight.touch(seen))
                case Touch() | Blackout():
                    own = self._sight.touch(seen) if isinstance(seen, Touch) else seen
                    self._pending = [*self._pending[-_KEPT_SIGHTINGS:], own]
        bearing = self._sight.bearing.then(Bearing(round(moment.turn, 1), moment.is_flipped))
        if bearing != self.known.bearing:
            self.known = replace(self.known, bearing=bearing)
        if sighting.has_ended:
            self.end_race()
        self.go_on()

    def begin(self, began: float, faces: Faces | None = None) -> Roll:
        """With `faces`, the dice are not the camera's."""
        if self.reading is None or not self.table.ring:
            raise InputError("There is no ring to correct yet.")
        self.gather()
        play, corrections = self._play, replace(self.known.corrections, dice=faces or {})
        is_thrown = bool(faces) and play.settings.screen_dice
        is_watched = is_thrown or self._has_seen_no_dice
        roll = Roll(
            self._new_id(),
            self.reading,
            corrections,
            Terms(self._options.rules, self._options.start),
            began=began,
            is_thrown=is_thrown,
            is_watched=is_watched,
            is_opposed=is_watched and bool(play.match and play.match.opponent is not None),
            picture=self.picture,
        )
        self.last, self.rolls, self._is_adrift = roll.id, self.rolls + 1, False
        self.announcer.begin_roll()
        if is_watched:
            self._seating.stop()
        return play.enter(play.judge(roll))

    def gather(self) -> None:
        self.end_race()
        self.is_restless = False
        if roll := self.roll:
            self._play.put(replace(roll, is_gathered=True))

    def end_race(self) -> None:
        """No more hands will be told."""
        if (roll := self.roll) and not roll.race.is_over and not roll.is_gathered:
            if roll.closed_at is None and not self._is_adrift:
                self._play.put(replace(roll, closed_at=self._age(roll)))
            elif self._is_adrift and roll.race.is_begun:
                self._play.put(replace(roll, race=racing.interrupted(roll)))
            self.go_on(has_ended=True)

    def show(self, roll: Roll, why: str = "asked") -> None:
        if roll.answer and not roll.is_shown:
            now, self._why = self._age(roll), why
            closed_at = now if roll.closed_at is None else roll.closed_at
            self._play.put(replace(roll, shown_at=now, closed_at=closed_at))
            self._go_on(self._play.rolls[roll.id], has_ended=roll.id != self.last)

    def follow(self) -> None:
        """A round that has its winner is shown. One that is still open is judged anew."""
        play = self._play
        for roll in list(play.rolls.values()):
            if roll.photo is None and play.is_over(roll):
                self.show(roll)
        if self.reading:
            self._lay_out(self.reading)
        if (lying := self.current) and not lying.is_shown and lying.match is None:
            play.enter(play.judge(lying))

    def correct(self, roll: Roll | None, corrections: Corrections) -> None:
        """Between rolls there is none, and a typed die begins one."""
        if roll:
            self._play.enter(self._play.correct(roll, corrections))
        elif self.reading:
            table_of(self.reading, Terms(), corrections)  # It raises for those that cannot be.
        self.known = replace(self.known, corrections=replace(corrections, dice={}))
        if self.reading:
            self._lay_out(self.reading)
        if corrections.dice and not roll:
            self.begin(self.time, corrections.dice)
        self.go_on()

    def go_on(self, *, has_ended: bool = False) -> None:
        if roll := self.roll:
            self._go_on(roll, has_ended=has_ended)

    def lineup(self, roll: Roll) -> Lineup:
        return self._seating.lineup(self._play.round_of(roll))

    def _go_on(self, roll: Roll, *, has_ended: bool) -> None:
        """Do what is due in the race."""
        if roll.race.is_over or (self._is_adrift and not (has_ended or roll.is_shown)):
            return
        play, now = self._play, self._age(roll)
        if roll.id == self.last:
            roll = self._with_news(roll)
        if roll.answer is None:
            return
        call, told = racing.call_of(roll, self.lineup(roll)), self._told_until - roll.began
        ends = min(inf if end is None else end for end in (call.ends, roll.closed_at))
        is_due = has_ended or self._is_adrift or ends <= told
        if is_due and (roll.is_shown or call.attempts or call.close or roll.race.has_hands):
            self._settle(roll, self._why if roll.is_shown else "hand")
        elif why := self._ended_by_tokens(roll):
            self._settle(roll, why)
        elif roll.is_secret and 0 < play.settings.timer <= now:
            self.show(roll, "timer")

    def _with_news(self, roll: Roll) -> Roll:
        play, old, now = self._play, roll, self._age(roll)
        if roll.answer and roll.decided_at is None:
            roll = replace(roll, decided_at=now)
        if self.table.rules is not Rules.GUIDE and self._pending:
            roll, self._pending = replace(roll, race=racing.joined(roll, self._pending)), []
        elif self.table.rules is Rules.GUIDE and roll.is_secret:
            laid = self._tokens.laid(roll.began, self.time)
            new = tuple(token for token in laid if token not in roll.race.tokens)
            roll = (
                replace(roll, race=replace(roll.race, tokens=roll.race.tokens + new))
                if new
                else roll
            )
        if play.match and play.evidence(roll):
            race = racing.opposed(roll, play.match, now)
            roll = roll if race is roll.race else replace(roll, race=race)
        if not (roll.is_shown or roll.is_gathered):
            self.announcer.verdict(roll.verdict, now)
        if roll is old:
            return roll
        tokens = roll.race.tokens[len(old.race.tokens) :]
        touches = roll.race.touches[len(old.race.touches) :]
        for time in (*(one.time for one in touches), *(one.time or 0 for one in tokens)):
            self._film(roll, time - _BEFORE_TOUCH, time + _AFTER_TOUCH)
        if tokens and roll.answer and (tag := roll.answer.tag):
            right = [token.number for token in tokens if token.tag == tag]
            self.announcer.tell(
                "tokens", right=right, wrong=[one.number for one in tokens if one.tag != tag]
            )
        return play.enter(roll)

    def _ended_by_tokens(self, roll: Roll) -> str | None:
        play, tag = self._play, roll.answer and roll.answer.tag
        if not roll.race.tokens:
            return None
        is_found = tag is None or any(token.tag == tag for token in roll.race.tokens)
        is_scored = tag and play.evidence(roll) and play.settings.auto_score
        if play.is_over(roll) if is_scored else is_found:
            return "token" if is_found else "all-out"
        return None

    def _settle(self, roll: Roll, why: str) -> None:
        call, now = racing.call_of(roll, self.lineup(roll)), self._age(roll)
        shown_at = now if roll.shown_at is None else roll.shown_at
        if not self.reel.has(roll.id):
            self._film(roll, max(now - _BEFORE_SHOWING, 0), now + _AFTER_TOUCH)
        roll = replace(roll, race=replace(roll.race, is_over=True), shown_at=shown_at)
        if (roll := self._play.enter(roll)).match is None:
            self._play.put(replace(roll, match=OUTSIDE, asked=roll.terms))
        if call.attempts or call.close:
            self.announcer.tell("race", **racing.race_fields(roll, call, self._sight.bearing.of))
        self.announcer.tell("shown", why=why)
        corrections = self.known.corrections
        if roll.verdict.answer is not None and corrections.start == roll.corrections.start:
            self.known = replace(self.known, corrections=replace(corrections, start=None))

    def _resume(self) -> bool:
        """Whether the dice in view are the last roll's, which were never seen to leave."""
        if (roll := self.roll) is None or roll.is_gathered or self.reading is None:
            return False
        said = list(roll.corrections.dice.values())
        like = likeness(Arrangement.of(roll.reading), Arrangement.of(self.reading), said)
        if not like or not (like.has_same_dice or roll.is_thrown):
            return False
        if self._is_adrift:
            age = racing.age_of(roll) + racing.UNWATCHED
            self._play.put(replace(roll, began=self.time - age, race=racing.interrupted(roll)))
        self._is_adrift, self._pending = False, []
        self._follow_picture(self.reading, has_roll=not roll.is_thrown, has_changed=True)
        return True

    def _take_in(self, reading: Reading) -> None:
        self._play.adopt_rules(reading)
        self._lay_out(reading)
        if self.table.ring:
            self._tokens.see(self.time, self.table, reading.tokens)
        if self.table.ring and not reading.problem:
            self._has_watched = True
            now = Arrangement.of(reading)
            self.known = replace(self.known, arrangement=now, tags=tuple(sorted(now.tags)))

    def _lay_out(self, reading: Reading) -> None:
        match = self._play.match
        rules = match.rules if match and match.standing.winner is None else self._options.rules
        terms = Terms(Rules.GUIDE if rules is Rules.GUIDE else None)
        try:
            self.table = table_of(reading, terms, self.known.corrections)
        except InputError:  # The ring has changed under its corrections.
            self.known = replace(self.known, corrections=Corrections())
            self.table = table_of(reading, terms, Corrections())
        self.reading = reading

    def _look(self, reading: Reading, *, has_roll: bool) -> None:
        self._take_in(reading)
        has_changed, roll = self.announcer.ring(self.table), self.roll
        is_plain = not reading.problem and all(place.covered < 0.5 for place in self.table.ring)
        self._has_seen_no_dice |= is_plain and not self.table.dice_at
        if roll and self._is_adrift and roll.is_thrown:
            self._resume()
        elif self._is_adrift and self._has_seen_no_dice:
            self.gather()
        elif not self._is_adrift:
            self._follow_picture(reading, has_roll=has_roll, has_changed=has_changed)

    def _follow_picture(self, reading: Reading, *, has_roll: bool, has_changed: bool) -> None:
        if (old := self.roll) is None or old.is_gathered or old.reading.deck != reading.deck:
            return
        dice = reading.dice if has_roll else old.reading.dice
        roll = replace(old, reading=replace(reading, dice=dice), picture=self.picture)
        try:
            roll = self._play.judged(roll)
        except InputError:
            return
        if old.is_shown:
            # A shown answer only follows the picture.
            if outcome(roll.verdict) == outcome(old.verdict):
                self._play.put(
                    replace(roll, verdict=replace(roll.verdict, notes=old.verdict.notes))
                )
            return
        # Once cards have moved, the old answer must not be shown.
        tags = {place.tag for place in roll.verdict.table.ring}
        has_moved = not reading.problem and not _route(old.verdict) <= tags
        if roll.verdict.decided or not old.verdict.decided or has_changed or has_moved:
            self._play.enter(roll)

    def _film(self, roll: Roll, since: float, until: float) -> None:
        self.reel.keep(roll.id, roll.began, since, until)

    def _age(self, roll: Roll) -> float:
        return max(self.time - roll.began, 0)


def _route(verdict: Verdict) -> set[str]:
    steps = verdict.ruling.route if verdict.ruling else ()
    return {verdict.table.ring[step.place].tag for step in steps}
