"""The rolls on the table, and how each becomes the evidence of a round."""

from dataclasses import replace

from paniclab_vision.game.cards import Deck
from paniclab_vision.game.rules import rules_for
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import ConflictError, InputError, Text
from paniclab_vision.match.match import Match
from paniclab_vision.match.round import Begun, Called, Corrected, Evidence, Seated
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.referee.inference.decide import decide
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.registration import Arrangement
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.session.commands import Settings
from paniclab_vision.session.roll import Roll
from paniclab_vision.vision.reading import Reading

NO_MATCH = Text("No match is being played. Start a new one, or resume one.")
_KEPT_ROLLS, _KEPT_PICTURES = 12, 3
_OTHER_GAME = Text("These are the printed cards, so this roll does not count in the match.")


class Play:
    def __init__(self, calibration: Calibration, settings: Settings, rules: Rules | None) -> None:
        """The `rules` are those that the command line was given."""
        self.calibration, self.settings, self._rules = calibration, settings, rules
        self.id: str | None = None
        self.match: Match | None = None
        self.rolls: dict[str, Roll] = {}
        """The last few, the newest last."""

    def named(self, name: str | None) -> Match:
        if name not in (None, self.id):
            raise ConflictError("That match is no longer being played.")
        if self.match is None:
            raise InputError("{one}", one=NO_MATCH)
        return self.match

    def put(self, roll: Roll) -> Roll:
        is_new, self.rolls[roll.id] = roll.id not in self.rolls, roll
        if is_new:
            kept = list(self.rolls.values())[-_KEPT_ROLLS:]
            old = [replace(one, picture=None) for one in kept[:-_KEPT_PICTURES]]
            self.rolls = {one.id: one for one in (*old, *kept[-_KEPT_PICTURES:])}
        return roll

    def evidence(self, roll: Roll) -> Evidence | None:
        return (
            self.match.evidence_of(roll.id)
            if self.match and roll.match in (None, self.id)
            else None
        )

    def round_of(self, roll: Roll) -> int | None:
        """The round that it is played in, or would be; None if it counts in none."""
        if evidence := self.evidence(roll):
            return evidence.round
        match = self.match
        if not match or roll.match is not None or self._is_other_game(roll.reading):
            return None
        if match.standing.winner is not None:
            return None
        return match.standing.round + (self._waits_for_word(match) and _is_raced(roll))

    def terms(self, asked: Terms, reading: Reading, number: int | None) -> Terms:
        match = self.match
        if match is None or number is None or self._is_other_game(reading):
            return asked
        expected = match.ring_for(number)
        # In a match the start moves on by itself.
        start = None if expected or match.rules is Rules.OFFICIAL else asked.start
        return Terms(match.rules, start, expected, match.names)

    def adopt_rules(self, reading: Reading) -> None:
        """Until a round is played, the cards on the table may choose them."""
        match = self.match
        if match and match.by_deck and reading.deck and not reading.problem:
            rules = (
                Rules.GUIDE if self._rules is Rules.GUIDE else rules_for(Deck(reading.deck), None)
            )
            if rules is not match.rules and all(isinstance(one, Seated) for one in match.steps):
                self.match = replace(match.forgetting(1), rules=rules)

    def judged(self, roll: Roll, number: int | None = None) -> Roll:
        """Raises InputError for a correction that cannot be."""
        number = number or self.round_of(roll)
        # A roll whose match is gone is still shown as it stood then.
        is_settled = number is None and bool(roll.match)
        terms = roll.terms if is_settled else self.terms(roll.asked, roll.reading, number)
        verdict = decide(roll.reading, terms, roll.corrections, self.calibration)
        if roll.match is None and self._is_other_game(roll.reading):
            verdict = replace(verdict, notes=(*verdict.notes, _OTHER_GAME))
        return replace(roll, terms=terms, verdict=verdict)

    def judge(self, roll: Roll, number: int | None = None) -> Roll:
        """Judge it anew, in the match as that now stands."""
        try:
            return self.put(self.judged(roll, number))
        except InputError as error:
            return self.put(replace(roll, verdict=Verdict(Status.ERROR, error.text)))

    def enter(self, roll: Roll, number: int | None = None) -> Roll:
        """Keep the roll, and give the match what has been seen of it.

        An undecided roll takes no round over, unless it is given its `number`.
        """
        self.put(roll)
        old, match, is_named = self.evidence(roll), self.match, number is not None
        if not match or not (number := number or self.round_of(roll)):
            return roll
        if not (roll.answer or is_named or (old and not roll.is_shown)):
            return roll
        if not (old and old.race.is_over and match.result(number).is_over):
            self.match = self._calling(match.seen(self._as_evidence(roll, number)), roll, old)
        is_played = roll.is_shown or bool(roll.race.tokens)
        return self.put(replace(roll, match=self.id)) if is_played else roll

    def correct(self, roll: Roll, corrections: Corrections) -> Roll:
        """Raises InputError, and changes nothing, for corrections that cannot be."""
        if corrections == roll.corrections:
            return roll
        roll = self.put(self.judged(replace(roll, corrections=corrections)))
        if self.match and (old := self.evidence(roll)):
            step = Corrected(old.round, roll.id, corrections, roll.answer)
            after, is_first = (
                self.match.taking(step),
                self.match.round(old.round).corrected(old) is old,
            )
            # One that moves no point must not be lost when the step before it is undone.
            if is_first and after.steps[-1].is_quiet:
                after = self.match.seen(replace(old, corrections=corrections, answer=roll.answer))
            self.match = after
        return roll

    def follow(self) -> None:
        """Undo, redo and other programs change corrections too."""
        for roll in list(self.rolls.values()):
            if self.match and (evidence := self.evidence(roll)):
                standing = self.match.round(evidence.round).corrected(evidence).corrections
                if standing != roll.corrections:
                    self.judge(replace(roll, corrections=standing))

    def is_over(self, roll: Roll) -> bool:
        evidence = self.evidence(roll)
        return bool(self.match and evidence and self.match.result(evidence.round).is_over)

    def _as_evidence(self, roll: Roll, number: int) -> Evidence:
        if (old := self.evidence(roll)) is None or self.match is None:
            is_photo = roll.photo and not roll.is_thrown
            arrangement = Arrangement.of(roll.reading) if is_photo else None
            return Evidence(roll.id, number, roll.answer, roll.corrections, roll.race, arrangement)
        if self.match.round(number).corrected(old) is not old:
            return replace(old, race=roll.race)
        return replace(old, answer=roll.answer, corrections=roll.corrections, race=roll.race)

    def _calling(self, match: Match, roll: Roll, old: Evidence | None) -> Match:
        """Only what is news is called, so a call that was undone does not come back."""
        evidence, race = match.evidence_of(roll.id), roll.race
        number = evidence.round if evidence else 0
        known = len(old.race.tokens) if old else 0
        has_ended = race.is_over and not (old and old.race.is_over)
        has_hands = match.rules is Rules.OFFICIAL and (race.is_begun or bool(race.blackouts))
        tokens = tuple(range(known, len(race.tokens))) if match.rules is Rules.GUIDE else ()
        if self.settings.auto_score and (tokens or (has_ended and has_hands)):
            return match.taking(Called(number, roll.id, tokens))
        if has_ended and number > match.standing.round:
            return match.taking(Begun(number, is_quiet=True))
        return match

    def _waits_for_word(self, match: Match) -> bool:
        """Whether the open round was played, and nobody has said yet who won it."""
        round_ = match.round(match.standing.round)
        is_played = round_.answer and round_.answer.tag and round_.evidence[-1].race.is_over
        return bool(is_played) and not match.undone

    def _is_other_game(self, reading: Reading) -> bool:
        is_official = self.match and self.match.rules is Rules.OFFICIAL
        return bool(is_official) and reading.deck == Deck.SHAPES


def _is_raced(roll: Roll) -> bool:
    """A second photo may only be a better one, so it takes an unscored round over."""
    return roll.photo is None or roll.is_thrown
