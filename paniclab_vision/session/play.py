"""The rolls on the table, and how each gets its row on the sheet and keeps it up to date."""

from dataclasses import replace

from paniclab_vision.game.cards import Deck, Names
from paniclab_vision.game.rules import rule_set, rules_for
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import ConflictError, InputError, Text
from paniclab_vision.match.entries import Called, Corrected
from paniclab_vision.match.evidence import Evidence, Race
from paniclab_vision.match.match import Match
from paniclab_vision.match.round import Round
from paniclab_vision.referee.inference import expected_ring
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.referee.inference.decide import decide, table_of
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.registration import Arrangement
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.session.commands import Settings
from paniclab_vision.session.roll import Roll, Trigger
from paniclab_vision.vision.reading import Reading

NO_MATCH = Text("No match is being played. Start a new one, or resume one.")
_KEPT_ROLLS = 12  # As many as there are replays.
_KEPT_PICTURES = 3  # A camera's frame takes 6 MB.
_OTHER_GAME = Text("These are the printed cards, so this roll does not count in the match.")


class Play:
    """Judges each roll, from the camera or a photo, and writes it in its round of the match.

    It holds the match in play and the last few rolls, and stores nothing itself.
    """

    def __init__(self, calibration: Calibration, settings: Settings, rules: Rules | None) -> None:
        """The `rules` are those that the command line was given."""
        self.calibration, self.settings, self._rules = calibration, settings, rules
        self.id: str | None = None
        self.match: Match | None = None
        self.rolls: dict[str, Roll] = {}
        """The newest last."""

    def named(self, match_id: str | None) -> Match:
        """Return the match in play, or raise InputError if it is not the one that is named."""
        if match_id not in (None, self.id):
            raise ConflictError("That match is no longer being played.")
        if self.match is None:
            raise InputError("{one}", one=NO_MATCH)
        return self.match

    @property
    def running(self) -> Match | None:
        """The match in play, while nobody has won it."""
        return self.match if self.match and self.match.standing.winner is None else None

    @property
    def _taking_rolls(self) -> Match | None:
        """The running match, or one that was won while its last round's photo was read."""
        is_awaiting = self.match and self.match.round(len(self.match.rounds)).awaited_bytes
        return self.match if is_awaiting else self.running

    def put(self, roll: Roll) -> Roll:
        """Keep a roll, and let the oldest go."""
        is_new, self.rolls[roll.id] = roll.id not in self.rolls, roll
        if is_new:
            kept = list(self.rolls.values())[-_KEPT_ROLLS:]
            old = [
                replace(one, picture=None) if one.picture else one for one in kept[:-_KEPT_PICTURES]
            ]
            self.rolls = {one.id: one for one in (*old, *kept[-_KEPT_PICTURES:])}
        return roll

    def restore(self, roll: Roll) -> Roll:
        """Judge a roll that lay on the table before a restart, and find its row again."""
        rows = (
            enumerate(self.match.rounds, 1) if self.match and roll.match in (None, self.id) else ()
        )
        own = (number for number, row in rows if row.evidence and row.evidence.roll == roll.id)
        if number := next(own, None):
            roll = replace(roll, match=self.id, round=number)
        return self.judge(roll)

    def round_of(self, roll: Roll) -> int | None:
        """Return the number of a roll's round in the match in play, if it has one."""
        if self.match is None or roll.round is None or roll.match != self.id:
            return None
        evidence = self.match.round(roll.round).evidence
        return roll.round if evidence and evidence.roll == roll.id else None

    def row_of(self, roll: Roll) -> Round | None:
        """Return a roll's row on the sheet, if it has one."""
        number = self.round_of(roll)
        return self.match.round(number) if self.match and number else None

    def is_over(self, roll: Roll) -> bool:
        """Tell whether a roll's round has its result."""
        return bool((row := self.row_of(roll)) and row.result.is_over)

    def admit(self, roll: Roll, may_repeat: int | None = None) -> Roll:
        """Judge a new roll and give it the next round, if it belongs to a running match."""
        roll, match = self.judge(roll), self._taking_rolls
        if (
            match is None
            or roll.is_aside
            or roll.match
            or self._has_deck_match_cannot_play(roll.reading)
        ):
            return roll
        number = match.next_roll_round
        evidence = Evidence(
            roll.id,
            roll.answer,
            roll.corrections,
            expected=roll.terms.expected,
            arrangement=None if roll.has_screen_dice else Arrangement.of(roll.reading),
            may_repeat=may_repeat,
        )
        self.match = match.with_roll(number, evidence)
        return self.record(replace(roll, match=self.id, round=number))

    def terms(self, roll: Roll) -> Terms:
        """Return what a roll is judged by: its round's terms, or else those of the next."""
        match, number = self.match, self.round_of(roll)
        if roll.match and not number:
            return roll.terms  # Its match is gone, and it is still shown as it stood then.
        is_apart = roll.is_aside or self._has_deck_match_cannot_play(roll.reading)
        if match is None or is_apart or not (number or self._taking_rolls):
            return roll.asked
        expected = _fitting_ring(roll, match, number or match.next_roll_round)
        # In a match the start moves on by itself.
        start = None if expected or match.rule_set.starts_at_lab else roll.asked.start
        return Terms(match.rules, start, expected, match.names)

    def adopt_rules(self, reading: Reading) -> None:
        """Let the cards on the table choose the rules, until a round has been played."""
        match = self.match
        if match and match.by_deck and reading.deck and not reading.problem:
            can_play = reading.deck in rule_set(self._rules).decks
            rules = rules_for(Deck(reading.deck), self._rules if can_play else None)
            if rules is not match.rules and all(row.is_blank for row in match.rounds):
                self.match = replace(match, rules=rules)

    def judged(self, roll: Roll) -> Roll:
        """Return a roll with a fresh verdict. Raises InputError for a correction that cannot be."""
        terms = self.terms(roll)
        verdict = decide(roll.reading, terms, roll.corrections, self.calibration)
        if not (roll.is_aside or roll.match) and self._has_deck_match_cannot_play(roll.reading):
            verdict = replace(verdict, notes=(*verdict.notes, _OTHER_GAME))
        roll = replace(roll, terms=terms, verdict=verdict)
        return roll.after(Trigger.DECIDE if verdict.decided else Trigger.DOUBT)

    def judge(self, roll: Roll) -> Roll:
        """Judge a roll anew and keep it. What cannot be judged gets an error for its verdict."""
        try:
            return self.put(self.judged(roll))
        except InputError as error:
            failed = replace(roll, verdict=Verdict(Status.ERROR, error.text))
            return self.put(failed.after(Trigger.DOUBT))

    def record(self, roll: Roll) -> Roll:
        """Keep a roll, and write what is new of it in its row."""
        self.put(roll)
        match, number = self.match, self.round_of(roll)
        if not (match and number and (old := (row := match.round(number)).evidence)):
            return roll
        if old.race.is_over and row.result.is_over and not row.result.is_unscored:
            return roll  # Only the table changes a round that has been called.
        new = replace(row, evidence=replace(old, race=roll.race, expected=roll.terms.expected))
        if (new := new.with_answer(roll.answer)) != row:
            self.match = match.with_rounds({number: new})
            if call := self._call(match, old.race, roll.race):
                self.match = self.match.entering((number, call))
        return roll

    def correct(self, roll: Roll, corrections: Corrections) -> Roll:
        """Set a roll's corrections. Raises InputError, and changes nothing, if they cannot be."""
        if corrections == roll.corrections:
            return roll
        roll = self.put(self.judged(replace(roll, corrections=corrections)))
        if self.match and (number := self.round_of(roll)):
            self.match = self.match.entering((number, Corrected(corrections, roll.answer)))
        return roll

    def follow(self) -> None:
        """Judge anew each roll whose round's corrections were changed, as by an undo."""
        for roll in list(self.rolls.values()):
            if (row := self.row_of(roll)) and row.corrections != roll.corrections:
                self.judge(replace(roll, corrections=row.corrections))

    def _call(self, match: Match, old: Race, new: Race) -> Called | None:
        """Return the camera's scoring entry for what is new in a race, so undone ones stay gone."""
        if not self.settings.auto_score:
            return None
        if not match.rule_set.races_by_hand:
            tokens = tuple(range(len(old.tokens), len(new.tokens)))
            return Called(tokens) if tokens else None
        has_ended = new.is_over and (not old.is_over or new.touches != old.touches)
        has_hands = bool(new.touches or new.blackouts) or new.opponent is not None
        return Called(counts_penalties=match.counts_penalties) if has_ended and has_hands else None

    def _has_deck_match_cannot_play(self, reading: Reading) -> bool:
        return bool(self.match and reading.deck and reading.deck not in self.match.rule_set.decks)


def _fitting_ring(roll: Roll, match: Match, number: int) -> Names | None:
    """Choose, of the rings that may lie there in a round, the one that the roll is on."""
    *others, due = rings = match.rings_for(number)
    if not others:
        return due
    table = table_of(roll.reading, Terms(match.rules), roll.corrections)
    fitting = (ring for ring in rings if ring and expected_ring.starts(table, ring))
    return next(fitting, None if None in rings else others[0])
