"""The rounds on the table: judging their rolls, showing their answers, and calling them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from paniclab_vision.game.cards import Deck
from paniclab_vision.game.match import ConflictError
from paniclab_vision.game.race import Call
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError, Text
from paniclab_vision.referee.calibration import Calibration
from paniclab_vision.referee.decide import decide
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.session.calls import claimed, owner_name
from paniclab_vision.session.reel import Reel
from paniclab_vision.session.round import OUTSIDE, LaidToken, Phase, Roll, Round, Turn
from paniclab_vision.session.scorer import Scorer
from paniclab_vision.session.settings import Settings
from paniclab_vision.vision.reading import Reading

Event = dict[str, Any]
_KEPT_ROUNDS, _KEPT_EVENTS = 12, 100
_REPLAY_BEFORE, _REPLAY_AFTER = 3.0, 0.7


class Rounds:
    def __init__(self, scorer: Scorer, calibration: Calibration, settings: Settings) -> None:
        self.scorer, self.calibration, self.settings = scorer, calibration, settings
        self.recent: list[Round] = []
        self.reel = Reel()
        self.time = 0.0
        self.events: list[Event] = []
        self.told = 0
        self.trouble: Text | None = None
        """Why the camera's last call could not be stored."""

    def begin(self, round_: Round) -> None:
        self.recent = [*(one for one in self.recent if one is not round_), round_][-_KEPT_ROUNDS:]

    def find(self, roll: str) -> tuple[Round, Roll] | None:
        found = ((one, each) for one in self.recent[::-1] for each in one.rolls if each.id == roll)
        return next(found, None)

    def of(self, roll: str) -> Round:
        if (found := self.find(roll)) is None or found[0].roll is not found[1]:
            raise ConflictError("The dice have been rolled again since.")
        return found[0]

    def of_photo(self, photo: str) -> Round | None:
        return next((one for one in self.recent[::-1] if one.photo == photo), None)

    def last_filmed(self) -> Round | None:
        filmed = (one for one in self.recent[::-1] if one.is_shown and self.reel.has(one.roll.id))
        return next(filmed, None)

    def tell(self, event: str, **fields: object) -> None:
        self.told += 1
        self.events = [
            *self.events[-_KEPT_EVENTS:],
            {"event": event, "time": round(self.time, 3), **fields},
        ]

    def terms(self, options: JudgeOptions, reading: Reading, number: int | None) -> Terms:
        """Those of the match's round with that number, unless the cards cannot be played in it."""
        match = self.scorer.match
        if match is None or number is None or self.is_other_game(reading):
            return Terms(options.rules, options.start)
        expected = match.before(number).ring
        return Terms(match.rules, options.start, expected, match.names)

    def is_other_game(self, reading: Reading) -> bool:
        match = self.scorer.match
        return bool(match and match.rules is Rules.OFFICIAL and reading.deck == Deck.SHAPES)

    def verdict(self, round_: Round, roll: Roll) -> Verdict:
        """Raises InputError for a correction that cannot be."""
        number = self.scorer.number_of(round_)
        if number is None and round_.is_shown and round_.terms:
            terms = round_.terms  # Its match is gone, and it is still shown as it stood then.
        else:
            terms = self.terms(round_.options, roll.reading, number)
        if (
            round_.photo is None
            and terms.players
            and (terms.expected or terms.rules is Rules.OFFICIAL)
        ):
            terms = replace(terms, start=None)  # In a match the start moves on by itself.
        verdict = decide(roll.reading, terms, roll.corrections, self.calibration)
        round_.terms = terms
        if number and self.is_other_game(roll.reading):
            note = Text("These are the printed cards, so this roll does not count in the match.")
            verdict = replace(verdict, notes=(*verdict.notes, note))
        return replace(verdict, lang=round_.options.lang)

    def judge(self, round_: Round) -> None:
        """Judge its roll anew, in the match as it now stands."""
        try:
            round_.roll.verdict = self.verdict(round_, round_.roll)
        except InputError as error:
            round_.roll.verdict = Verdict(Status.ERROR, error.text, round_.options.lang)
        round_.take(Turn.DECIDE if round_.roll.verdict.decided else Turn.DOUBT)

    def counts(self, round_: Round) -> bool:
        match, rules = self.scorer.match, round_.roll.verdict.table.rules
        is_apart = round_.is_aside or match is None or rules not in (None, match.rules)
        return bool(self.scorer.number_of(round_)) and not is_apart

    def unscored(self, but: Round | None) -> Round | None:
        """A round whose answer was shown, and whose winner is yet to be named."""
        for one in self.recent:
            is_played = one.is_shown and one.roll.verdict.answer is not None
            is_open = self.scorer.holds(one) and not self.scorer.is_over(one)
            if one is not but and is_played and is_open:
                return one
        return None

    def note(self, round_: Round) -> None:
        """A roll waits behind an unscored one until it is played itself."""
        is_played = round_.is_shown or bool(round_.roll.tokens)
        if self.counts(round_) and (is_played or self.unscored(round_) is None):
            self._storing(lambda: self.scorer.note(round_))

    def call(self, round_: Round) -> None:
        roll = round_.roll
        if round_.is_shown and round_.photo is None and roll.verdict.table.rules is Rules.OFFICIAL:
            roll.call = self.scorer.lineup.call(roll)
        if round_.photo and not round_.is_thrown:
            table = roll.verdict.table
            roll.tokens = [LaidToken(one.number, table.ring[one.place].tag) for one in table.tokens]
        if self.counts(round_):
            self._storing(lambda: self.scorer.call(round_, scores=self.settings.auto_score))
        if (roll.landings or roll.tokens) and round_.match is None and not round_.is_aside:
            round_.match = self.scorer.id if self.counts(round_) else OUTSIDE

    def show(self, round_: Round, why: str) -> None:
        roll = round_.roll
        if not roll.verdict.decided or not round_.take(Turn.SHOW):
            return
        round_.shown_at = self.time
        if round_.photo is None:
            since = max(roll.began, self.time - _REPLAY_BEFORE * (not self.reel.has(roll.id)))
            self.reel.keep(roll.id, since, self.time + _REPLAY_AFTER * (not roll.landings))
        self.note(round_)
        self.call(round_)
        if roll.call and roll.call.attempts:
            self.tell("race", **_race_fields(roll.call, roll.verdict))
        if round_.photo is None:
            self.tell("shown", why=why)

    def correct(self, round_: Round, corrections: Corrections) -> None:
        """Raises InputError, and changes nothing, for corrections that cannot be."""
        roll = round_.roll
        if corrections != roll.corrections:
            self.verdict(round_, replace(roll, corrections=corrections))
            if not round_.is_dispute and self.scorer.is_over(round_):
                round_.is_aside = False  # The players are mending that round's result.
        roll.corrections = corrections
        self.judge(round_)
        if round_.photo and not (round_.is_shown or round_.is_secret_at_first):
            self.show(round_, "asked")
        elif round_.is_shown or round_.phase is Phase.SECRET:
            later = self.recent[self.recent.index(round_) + 1 :]
            if all(one.is_aside for one in later):
                self.note(round_)
            self.call(round_)
            if self.scorer.is_over(round_):
                self.show(round_, "token")

    def claim(self, hour: float, name: str | None) -> None:
        """The hands from that new side were that player's; with no name, nobody's."""
        for round_ in self.recent:
            roll = round_.roll
            owned = claimed(roll.landings, hour, name)
            if owned != roll.landings and round_.match in (None, self.scorer.id):
                roll.landings = owned
                if round_.is_shown and self.scorer.is_over(round_):
                    self.call(round_)
                elif round_.is_shown:
                    roll.call = self.scorer.lineup.call(roll)

    def _storing(self, change: Callable[[], None]) -> None:
        """Nobody asked for this change, so a failure is told on the page."""
        try:
            change()
            self.trouble = None
        except ConflictError:
            pass
        except InputError as error:
            self.trouble = error.text


def _race_fields(call: Call, verdict: Verdict) -> Event:
    return {
        "first": call.first and owner_name(call.first),
        "close": list(map(owner_name, call.close)),
        "wrong": list(map(owner_name, call.wrong)),
        "hands": [
            {
                "player": owner_name(hand.owners[0]),
                "position": place + 1,
                "center": verdict.table.pointer(place)["center"],
                "landed": round(hand.touch.time, 3),
                "right": hand.is_right,
            }
            for hand in call.attempts
            if (place := verdict.table.place_of(hand.tag)) is not None
        ],
    }
