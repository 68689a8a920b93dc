"""What the camera's observations do to the rolls."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from paniclab_vision.game.dice import Faces
from paniclab_vision.game.race import Blackout, Touch
from paniclab_vision.game.rules import rule_set
from paniclab_vision.game.seats import Bearing, Lineup
from paniclab_vision.locales import InputError, Text
from paniclab_vision.match.entries import Corrected
from paniclab_vision.referee.inference.decide import table_of
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.registration import Arrangement, Sameness, register
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Verdict
from paniclab_vision.session.announcer import HALF_COVERED, Announcer, outcome
from paniclab_vision.session.commands import Observe
from paniclab_vision.session.live import racing
from paniclab_vision.session.live.replay_buffer import ReplayBuffer
from paniclab_vision.session.live.seat_taking import SeatTaking
from paniclab_vision.session.live.sight import KnownRing, Sight
from paniclab_vision.session.live.tokens import Tokens
from paniclab_vision.session.play import Play
from paniclab_vision.session.roll import Phase, Roll, Trigger
from paniclab_vision.tracking.observations import (
    DiceGone,
    DiceLifted,
    DiceSettled,
    Moment,
    Observation,
    Restless,
    TableRead,
)
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading

_LEAST_SHOWING_S = 5  # An answer stays this long, though the dice have been picked up.
_BEFORE_TOUCH_S = 1.0  # A replay shows the hand set out.
_AFTER_TOUCH_S = 0.7  # It goes on for as long as the race does.
_BEFORE_SHOWING_S = 3.0  # The length of a replay in which no touch was seen.
_KEPT_SIGHTINGS = 60  # Touches that wait for their roll to be told.
RESTLESS = Text("I see dice, but the picture moves too much. Stand the camera on something firm.")


class CameraInput:
    """The camera's ring, its newest roll, and that roll's race."""

    def __init__(
        self, play: Play, seating: SeatTaking, options: JudgeOptions, new_id: Callable[[], str]
    ) -> None:
        self._play, self._seating, self._options, self._new_id = play, seating, options, new_id
        self.announcer = Announcer(options.lang)
        self.replays, self.known, self.rolls, self.time = ReplayBuffer(), KnownRing(), 0, 0.0
        self.last: str | None = None
        """The newest roll."""
        self.is_away = self.is_restless = False
        self._has_watched = False
        self._why = "asked"
        self.restart()

    def restart(self) -> None:
        """Begin a new run of watching, which has its own clock, card IDs and hours."""
        # Seats that are given are hours of the first picture, whatever an earlier run saw.
        carries_seats = self._has_watched or not self._seating.given
        self.reading: Reading | None = None
        self.picture: Picture | None = None
        self.table, self._sight, self._tokens = Table(), Sight(self.known, carries_seats), Tokens()
        self._pending: list[Touch | Blackout] = []
        self._told_until, self._has_seen_no_dice = self.time, False
        self._is_adrift = self.last is not None
        """Whether the last roll is yet to be found again."""
        self.replays.cut()

    @property
    def roll(self) -> Roll | None:
        """The newest roll, unless a photo has taken it over since."""
        roll = self._play.rolls.get(self.last or "")
        return roll if roll and roll.photo is None else None

    @property
    def current(self) -> Roll | None:
        """The roll that is to be seen on the table."""
        if (roll := self.roll) is None or self._is_adrift or roll.phase is Phase.LIFTED:
            return None
        is_recent = (
            roll.shown_at is not None
            and self._seconds_since_roll(roll) - roll.shown_at <= _LEAST_SHOWING_S
        )
        return roll if is_recent or not roll.is_gathered else None

    def see(self, sighting: Observe) -> None:
        """Take in one frame."""
        if sighting.is_fresh:
            self.restart()
        moment = sighting.moment
        self.time, self._told_until = moment.time, moment.touches_until
        self.announcer.time = moment.time
        self.picture = sighting.last_read_frame or self.picture
        if sighting.is_away != self.is_away:
            self.is_away = sighting.is_away
            self.announcer.tell("camera-lost" if self.is_away else "camera-back")
        if self.is_away:
            self._has_seen_no_dice = False
            self._lose_sight()
        for seen in moment.observations:
            self._handle_observation(seen, moment)
        bearing = self._sight.bearing.then(Bearing(round(moment.turn, 1), moment.is_flipped))
        if bearing != self.known.bearing:
            self.known = replace(self.known, bearing=bearing)
        if sighting.has_ended:
            self._end_race()
            self._lose_sight()
        self.advance_race()

    def begin(self, began: float, faces: Faces | None = None) -> Roll:
        """Begin a roll, which gets the next round. With `faces`, the dice are not the camera's."""
        if self.reading is None or not self.table.ring:
            raise InputError("There is no ring to correct yet.")
        play, was_lifted = self._play, self._withdraw()
        self.gather()
        has_screen_dice = bool(faces) and play.settings.screen_dice
        is_watched = has_screen_dice or was_lifted or self._has_seen_no_dice
        roll = Roll(
            self._new_id(),
            self.reading,
            replace(self.known.corrections, dice=faces or {}),
            Terms(self._options.rules, self._options.start),
            began=began,
            has_screen_dice=has_screen_dice,
            is_watched=is_watched,
            picture=self.picture,
        )
        self.last, self.rolls, self._is_adrift = roll.id, self.rolls + 1, False
        self.announcer.begin_roll()
        if is_watched:
            self._seating.await_hands(())
        is_in_lobby = play.match and play.match.awaits_go
        if is_in_lobby or (not is_watched and self._has_last_rounds_dice(self.reading)):
            return play.judge(roll)
        return play.admit(roll)

    def gather(self) -> None:
        """End the roll, since its dice have been picked up from the table."""
        self._end_race()
        self.is_restless = False
        if (roll := self.roll) is None or roll.is_gathered:
            return
        race = roll.race
        has_tries = race.has_hands or race.tokens or race.blackouts or race.opponent is not None
        is_unraced = bool(roll.is_watched and roll.answer and not has_tries)
        self._play.record(
            replace(roll, race=replace(race, is_unraced=is_unraced)).after(Trigger.GATHER)
        )

    def show(self, roll: Roll, why: str = "asked") -> None:
        """Show a roll's answer. Hands that were down before still count."""
        if (
            roll.answer
            and (shown := roll.after(Trigger.SHOW, self._seconds_since_roll(roll))) is not roll
        ):
            self._why = why
            self._play.put(shown)
            self.advance_race()

    def follow(self) -> None:
        """Keep the roll in step with the sheet: show it once it is won, or judge it anew."""
        play = self._play
        if (roll := self.roll) and play.row_of(roll):
            if self.current:
                carried = replace(self.known.corrections, cards=roll.corrections.cards)
                self.known = replace(self.known, corrections=carried)
            if roll.is_secret and play.is_over(roll):
                self.show(roll)
        if self.reading:
            self._rebuild_shown_table(self.reading)
        if (roll := self.current) and roll.phase is Phase.UNDECIDED:
            play.judge(roll)
        if roll := self.roll:
            play.record(roll)  # Another program's sheet may lack the newest of what was seen.

    def _handle_observation(self, seen: Observation, moment: Moment) -> None:
        has_dice = not self._play.settings.screen_dice
        match seen:
            case TableRead(reading, has_roll):
                self._take_reading(
                    self._sight.with_known_card_ids(reading, moment), has_roll=has_roll and has_dice
                )
            case DiceSettled(since, reading):
                self._update_ring_and_tokens(self._sight.with_known_card_ids(reading, moment))
                if has_dice and self.table.ring and not self._resume():
                    self.begin(since)
            case DiceLifted() if has_dice:
                self._lift()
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

    def _lift(self) -> None:
        """Put the race off while some dice are in a hand, unless it has been played already."""
        if (roll := self.roll) is None or roll.is_gathered or roll.phase is Phase.LIFTED:
            return
        lifted = roll.after(Trigger.LIFT)
        if (
            lifted is roll
            or roll.race.tokens
            or roll.race.opponent is not None
            or self._is_scored(roll)
        ):
            self.gather()
            self._has_seen_no_dice = True
            return
        self.announcer.withdraw()
        self._pending = []
        self._play.record(lifted)

    def _withdraw(self) -> bool:
        """Take a lifted roll off the sheet, and return whether there was one."""
        play, roll = self._play, self.roll
        if roll is None or roll.phase is not Phase.LIFTED:
            return False
        if not self._is_scored(roll):
            if play.match and play.round_of(roll) == len(play.match.rounds):
                play.match = play.match.without_last_round()
            play.put(roll.after(Trigger.RETHROW))
        return True

    def _is_scored(self, roll: Roll) -> bool:
        """Tell whether the roll's row has any entry other than a correction."""
        row = self._play.row_of(roll)
        return bool(row and any(not isinstance(entry, Corrected) for entry in row.entries))

    def _has_last_rounds_dice(self, reading: Reading) -> bool:
        """Tell whether dice that nobody saw thrown are those of the last round, as photographed."""
        match = self._play.match
        row = match.round(len(match.rounds)) if match else None
        if not (row and row.evidence and (before := row.evidence.arrangement)):
            return False
        like = register(before, Arrangement.of(reading), list(row.corrections.dice.values()))
        is_relaid = like.ring is Sameness.OTHER or len(before.cards) != len(self.table.ring)
        return like.dice is Sameness.SAME or (is_relaid and like.has_same_pattern)

    def _lose_sight(self) -> None:
        """Stop the opponent, and leave a race that goes on unseen to the players."""
        if (roll := self.roll) and roll.is_watched and not roll.is_gathered:
            self._play.put(replace(roll, is_watched=False))

    def _end_race(self) -> None:
        """Settle the race, since no more hands will be told."""
        if (roll := self.roll) is None or not roll.is_raced:
            return
        if self._is_adrift:
            race = racing.interrupted(roll) if roll.race.is_begun else roll.race
            self._play.put(replace(roll, race=race, is_watched=False))
        elif roll.closed_at is None:
            self._play.put(replace(roll, closed_at=self._seconds_since_roll(roll)))
        self.advance_race(has_ended=True)

    def correct(self, roll: Roll | None, corrections: Corrections) -> None:
        """Correct a roll, or between rolls the ring. A die that is typed then begins a roll."""
        if roll:
            self._play.record(self._play.correct(roll, corrections))
        elif self.reading:
            table_of(self.reading, Terms(), corrections)  # It raises for those that cannot be.
        self.known = replace(self.known, corrections=replace(corrections, dice={}))
        if self.reading:
            self._rebuild_shown_table(self.reading)
        if corrections.dice and not roll:
            self.begin(self.time, corrections.dice)
        self.advance_race()

    def advance_race(self, *, has_ended: bool = False) -> None:
        """Add what is new to the race, and settle it once no earlier touch can arrive."""
        if (roll := self.roll) is None or not roll.is_raced:
            return
        if self._is_adrift and not (has_ended or roll.is_shown):
            return
        roll, now = self._with_news(roll), self._seconds_since_roll(roll)
        if roll.answer is None:
            return
        call, told = (
            racing.call_of(roll, self._players_and_seats_for(roll)),
            self._told_until - roll.began,
        )
        ends = min(inf if end is None else end for end in (call.ends, roll.closed_at))
        is_due = has_ended or self._is_adrift or ends <= told
        if is_due and (roll.is_shown or call.attempts or call.close or roll.race.has_hands):
            self._settle(roll, self._why if roll.is_shown else "hand")
        elif why := self._ended_by_tokens(roll):
            self._settle(roll, why)
        elif roll.is_secret and 0 < self._play.settings.timer <= now:
            self.show(roll, "timer")

    def _players_and_seats_for(self, roll: Roll) -> Lineup:
        return self._seating.lineup(self._play.round_of(roll))

    def _with_news(self, old: Roll) -> Roll:
        """Add new touches, tokens and the referee's move to a roll, and announce and record it."""
        play, roll, now = self._play, old, self._seconds_since_roll(old)
        if roll.answer and roll.decided_at is None:
            roll = replace(roll, decided_at=now)
        if rule_set(self.table.rules).races_by_hand:
            race = racing.joined(roll, self._pending) if self._pending else roll.race
            self._pending = []
        else:
            laid = self._tokens.laid(roll.began, self.time) if roll.is_secret else ()
            new = tuple(token for token in laid if token not in roll.race.tokens)
            race = replace(roll.race, tokens=roll.race.tokens + new) if new else roll.race
        roll = roll if race is roll.race else replace(roll, race=race)
        if play.running and play.round_of(roll):
            race = racing.opposed(roll, play.running, now)
            roll = roll if race is roll.race else replace(roll, race=race)
        if not roll.is_shown:
            self.announcer.verdict(roll.verdict, now)
        if roll is old:
            return roll
        self._tell_and_film(roll, old)
        return play.record(roll)

    def _tell_and_film(self, roll: Roll, old: Roll) -> None:
        """Keep replay frames round each new touch or token, and announce the new tokens."""
        tokens = roll.race.tokens[len(old.race.tokens) :]
        touches = roll.race.touches[len(old.race.touches) :]
        for time in (*(one.time for one in touches), *(one.time or 0 for one in tokens)):
            self._keep_replay_frames(roll, time - _BEFORE_TOUCH_S, time + _AFTER_TOUCH_S)
        if tokens and roll.answer and (answer := roll.answer.card_id):
            right = [token.number for token in tokens if token.card_id == answer]
            wrong = [token.number for token in tokens if token.card_id != answer]
            self.announcer.tell("tokens", right=right, wrong=wrong)

    def _ended_by_tokens(self, roll: Roll) -> str | None:
        """Return why the laid tokens end the race, `token` or `all-out`, or None."""
        play, answer = self._play, roll.answer and roll.answer.card_id
        if not roll.race.tokens:
            return None
        is_found = answer is None or any(token.card_id == answer for token in roll.race.tokens)
        is_scored = answer and play.round_of(roll) and play.settings.auto_score
        if play.is_over(roll) if is_scored else is_found:
            return "token" if is_found else "all-out"
        return None

    def _settle(self, roll: Roll, why: str) -> None:
        """End the race: show the answer, record the call, keep a replay and announce it all."""
        call, now = (
            racing.call_of(roll, self._players_and_seats_for(roll)),
            self._seconds_since_roll(roll),
        )
        if not self.replays.has(roll.id):
            self._keep_replay_frames(roll, max(now - _BEFORE_SHOWING_S, 0), now + _AFTER_TOUCH_S)
        roll = self._play.record(roll.after(Trigger.SETTLE, now))
        if call.attempts or call.close:
            self.announcer.tell("race", **racing.race_fields(roll, call, self._sight.bearing.of))
        self.announcer.tell("shown", why=why)
        corrections = self.known.corrections
        if roll.verdict.answer is not None and corrections.start == roll.corrections.start:
            self.known = replace(self.known, corrections=replace(corrections, start=None))

    def _resume(self) -> bool:
        """Go on with the last roll if its dice are in view, and were never seen to leave."""
        roll = self.roll
        if roll is None or roll.is_gathered or roll.phase is Phase.LIFTED or self.reading is None:
            return False
        said = list(roll.corrections.dice.values())
        like = register(Arrangement.of(roll.reading), Arrangement.of(self.reading), said)
        # Nobody saw a throw, so one die that lies otherwise was knocked or misread.
        if (like.ring if roll.has_screen_dice else like.dice) is Sameness.OTHER:
            return False
        if self._is_adrift:
            began = self.time - racing.age_of(roll) - racing.UNWATCHED_S
            race = racing.interrupted(roll)
            self._play.record(replace(roll, began=began, race=race, is_watched=False))
        self._is_adrift, self._pending = False, []
        self._rejudge_roll_on_new_reading(
            self.reading, has_roll=not roll.has_screen_dice, has_changed=True
        )
        return True

    def _update_ring_and_tokens(self, reading: Reading) -> None:
        self._play.adopt_rules(reading)
        self._rebuild_shown_table(reading)
        if self.table.ring:
            self._tokens.see(self.time, self.table, reading.tokens)
        if self.table.ring and not reading.problem:
            self._has_watched = True
            now = Arrangement.of(reading)
            self.known = replace(self.known, arrangement=now, card_ids=tuple(sorted(now.card_ids)))

    def _rebuild_shown_table(self, reading: Reading) -> None:
        match = self._play.running
        rules = match.rules if match else self._options.rules
        # Rules that cannot play these cards give way to the deck's own.
        terms = Terms(rules if reading.deck in rule_set(rules).decks else None)
        try:
            self.table = table_of(reading, terms, self.known.corrections)
        except InputError:  # The ring has changed under its corrections.
            self.known = replace(self.known, corrections=Corrections())
            self.table = table_of(reading, terms, Corrections())
        self.reading = reading

    def _take_reading(self, reading: Reading, *, has_roll: bool) -> None:
        """Take in a fresh reading: announce its ring, and resume, end or rejudge the roll."""
        self._update_ring_and_tokens(reading)
        has_changed, roll = self.announcer.ring(self.table), self.roll
        is_plain = not reading.problem and all(
            place.covered < HALF_COVERED for place in self.table.ring
        )
        self._has_seen_no_dice |= is_plain and not self.table.dice_at
        if roll and self._is_adrift and roll.has_screen_dice:
            self._resume()
        elif self._is_adrift and self._has_seen_no_dice:
            self.gather()
        elif not self._is_adrift:
            self._rejudge_roll_on_new_reading(reading, has_roll=has_roll, has_changed=has_changed)

    def _rejudge_roll_on_new_reading(
        self, reading: Reading, *, has_roll: bool, has_changed: bool
    ) -> None:
        old = self.roll
        if (
            old is None
            or old.is_gathered
            or old.phase is Phase.LIFTED
            or old.reading.deck != reading.deck
        ):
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
        card_ids = {place.card_id for place in roll.verdict.table.ring}
        has_moved = not reading.problem and not _card_ids_on_route(old.verdict) <= card_ids
        if roll.verdict.decided or not old.verdict.decided or has_changed or has_moved:
            self._play.record(roll)

    def _keep_replay_frames(self, roll: Roll, since: float, until: float) -> None:
        self.replays.keep(roll.id, roll.began, since, until)

    def _seconds_since_roll(self, roll: Roll) -> float:
        return max(self.time - roll.began, 0)


def _card_ids_on_route(verdict: Verdict) -> set[str]:
    steps = verdict.ruling.route if verdict.ruling else ()
    return {verdict.table.ring[step.place].card_id for step in steps}
