"""What photos do to the rounds."""

from collections import Counter
from dataclasses import replace

from paniclab_vision.game.dice import Roll as Faces
from paniclab_vision.game.ruling import Rules
from paniclab_vision.referee import expected_ring
from paniclab_vision.referee.decide import table_of
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.photo import typed_corrections
from paniclab_vision.session.round import OUTSIDE, Roll, Round
from paniclab_vision.session.rounds import Rounds
from paniclab_vision.vision.reading import Reading


class PhotoTable:
    def __init__(self, rounds: Rounds) -> None:
        self._rounds, self._scorer = rounds, rounds.scorer
        self.current: Round | None = None
        """The photo that is on every screen."""
        self.beside: JudgeOptions | None = None
        """The live table's options, while there is one. A photo then only settles a dispute."""

    def judge(
        self, photo: str, reading: Reading, options: JudgeOptions, *, in_match: bool
    ) -> Round:
        """Asking again with the same options scores nothing. Raises InputError for bad ones."""
        rounds, round_ = self._rounds, self._rounds.of_photo(photo)
        is_new = round_ is None or (in_match and round_.is_aside and round_.match == OUTSIDE)
        if round_ is None or is_new:
            round_ = self._round(photo, reading, options, in_match=in_match)
        tried = replace(round_, options=self._options(options))
        terms = rounds.terms(tried.options, reading, self._scorer.number_of(tried))
        corrections = typed_corrections(reading, terms, options)
        asked = replace(tried.options, lang=round_.options.lang), corrections
        if asked != (round_.options, round_.roll.corrections) or not round_.roll.verdict.decided:
            rounds.verdict(tried, replace(round_.roll, corrections=corrections))
            round_.options = tried.options
            rounds.begin(round_)
            rounds.correct(round_, corrections)
        elif round_.match is None:
            rounds.judge(round_)
            rounds.note(round_)
        return round_

    def lay(
        self, photo: str, reading: Reading, rules: Rules | None, *, counts: bool, again: bool
    ) -> None:
        """Put it on every screen. If it was there before a restart, it is laid `again`."""
        known, options = self._rounds.of_photo(photo), JudgeOptions(rules)
        matches = (None, self._scorer.id) if counts else (OUTSIDE,)
        if not (known and known.match in matches and known.options == self._options(options)):
            known = self._round(photo, reading, options, in_match=counts and not self.beside)
            known.is_secret_at_first = self._rounds.settings.hints_first and not self.beside
            known.is_aside |= again
            known.match = known.match if counts else OUTSIDE
            self._rounds.begin(known)
            self._rounds.correct(known, Corrections())
        self.current = known

    def clear(self, roll: str | None = None) -> None:
        if self.current and roll in (None, self.current.roll.id):
            self.current = None

    def roll(self, round_: Round, name: str, faces: Faces) -> None:
        """The screen's dice, on that photo's ring."""
        roll = Roll(name, round_.roll.reading, replace(round_.roll.corrections, dice=faces))
        if not round_.roll_again(roll):
            match = OUTSIDE if round_.match == OUTSIDE else None
            self.current = round_ = Round([roll], round_.options, round_.photo, match)
            self._rounds.begin(round_)
        round_.is_secret_at_first, round_.is_aside, round_.is_thrown = True, False, True
        self._rounds.correct(round_, roll.corrections)

    def _options(self, options: JudgeOptions) -> JudgeOptions:
        rules = options.rules or (self.beside.rules if self.beside else None)
        return JudgeOptions(rules, options.start, options.lang)

    def _round(
        self, photo: str, reading: Reading, options: JudgeOptions, *, in_match: bool
    ) -> Round:
        is_dispute = bool(self.beside) and not in_match and options.rules is None
        is_judged_in_match = in_match or is_dispute
        played = self._last_played(reading) if is_judged_in_match else None
        roll = Roll(photo, reading, Corrections(), same_as=played)
        round_ = Round(
            [roll], self._options(options), photo, None if is_judged_in_match else OUTSIDE
        )
        # A roll that has had its result is only shown again.
        round_.is_aside = not in_match or self._scorer.is_over(round_)
        round_.is_dispute = not in_match
        self._rounds.recent = [one for one in self._rounds.recent if one.photo != photo]
        return round_

    def _last_played(self, reading: Reading) -> str | None:
        """The roll of the last round of a `guide` match, if the table still shows it."""
        match = self._scorer.match
        if not match or match.rules is not Rules.GUIDE or (number := match.standing.round - 1) < 1:
            return None
        played = match.result(number).played
        if not (played and played.roll) or played.left == played.ring:
            return None
        table = table_of(reading, Terms(Rules.GUIDE), Corrections())
        is_same = Counter(expected_ring.faces_of(table)) <= Counter(played.faces)
        return played.roll if is_same and expected_ring.starts(table, played.ring) else None
