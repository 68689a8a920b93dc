"""One table. Every door, the command line, the routes and the live loop, comes in here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from random import Random

from paniclab_vision.game.cards import Deck
from paniclab_vision.game.dice import DICE
from paniclab_vision.game.match import ConflictError, Match
from paniclab_vision.game.result import Player
from paniclab_vision.game.rules import place_of
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Seats, apart, checked_hour
from paniclab_vision.language import InputError, Text
from paniclab_vision.live.observations import Moment
from paniclab_vision.referee.calibration import Calibration
from paniclab_vision.referee.decide import table_of
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.photo import typed_corrections
from paniclab_vision.session.calls import is_side
from paniclab_vision.session.live_table import LiveTable
from paniclab_vision.session.matches import MatchStore
from paniclab_vision.session.round import OUTSIDE, Phase, Roll, Round
from paniclab_vision.session.rounds import Event, Rounds
from paniclab_vision.session.scorer import OPEN_ROUND, Meant, Scorer
from paniclab_vision.session.settings import Settings, load_settings, store_settings
from paniclab_vision.session.storage import Storage
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Reading

_SAME_SIDE = 0.75
"""In hours."""


class Session:
    def __init__(
        self,
        storage: Storage | None,
        calibration: Calibration,
        chance: Random,
        options: JudgeOptions | None = None,
        seats: Seats | None = None,
    ) -> None:
        """With no `storage` it keeps no score. The `options` are the live table's."""
        self._storage, self._chance = storage, chance
        self.options = options or JudgeOptions()
        self.scorer = Scorer(MatchStore(storage) if storage else None, seats or {})
        self.rounds = Rounds(
            self.scorer, calibration, load_settings(storage) if storage else Settings()
        )
        # Matches remember their rolls, so an earlier run's names must not come again.
        run, numbers = chance.randbytes(4).hex(), count(1)
        self._new_id: Callable[[], str] = lambda: f"{run}-{next(numbers)}"
        self.live: LiveTable | None = None
        self.photo: Round | None = None
        """The photo that is on every screen."""
        self.notices: Sequence[Text] = ()
        """What the camera has to say of itself."""
        self.away_text: Text | None = None

    # The camera

    def open_camera(self) -> LiveTable:
        """Each camera numbers its tiles afresh."""
        self.close_camera()
        self.live, self.photo = LiveTable(self.rounds, self.options, self._new_id), None
        return self.live

    def close_camera(self) -> None:
        if self.live:
            self.live.gather()
        self.live, self.notices = None, ()
        self.rounds.reel.cut()

    def see(self, moment: Moment, picture: Picture | None = None) -> None:
        """`picture` is the frame of the last look."""
        live = self.live or self.open_camera()
        rolls = live.rolls
        if moment.observations:
            self.refresh()
        live.see(moment, picture)
        if live.rolls != rolls:
            self.photo = None

    def take_events(self) -> list[Event]:
        events, self.rounds.events = self.rounds.events, []
        return events

    # Photos

    def judge_photo(
        self, photo: str, reading: Reading, options: JudgeOptions, *, in_match: bool
    ) -> Round:
        """Asking again with the same options changes nothing. Raises InputError for bad ones."""
        self.refresh()
        round_ = self.rounds.of_photo(photo)
        is_new = round_ is None or (in_match and round_.is_aside and round_.match == OUTSIDE)
        if round_ is None or is_new:
            round_ = self._photo_round(photo, reading, options, in_match=in_match)
        tried = replace(round_, options=self._photo_options(options))
        terms = self.rounds.terms(tried.options, reading, self.scorer.number_of(tried))
        corrections = typed_corrections(reading, terms, options)
        asked = replace(tried.options, lang=round_.options.lang), corrections
        if is_new or asked != (round_.options, round_.roll.corrections):
            self.rounds.verdict(tried, replace(round_.roll, corrections=corrections))
            round_.options = tried.options
            self.rounds.begin(round_)
            self._correct(round_, corrections)
        return round_

    def lay_photo(
        self,
        photo: str,
        reading: Reading,
        rules: Rules | None,
        *,
        counts: bool,
        again: bool = False,
    ) -> None:
        """Put a photo on every screen. Beside a live table it only settles a dispute."""
        self.refresh()
        known, options = self.rounds.of_photo(photo), JudgeOptions(rules)
        is_same_match = known and known.match in ((None, self.scorer.id) if counts else (OUTSIDE,))
        if not (
            known and is_same_match and known.options.rules == self._photo_options(options).rules
        ):
            in_match = counts and self.live is None
            known = self._photo_round(photo, reading, options, in_match=in_match)
            known.is_secret_at_first = self.rounds.settings.hints_first and self.live is None
            known.is_aside |= again
            known.match = known.match if counts else OUTSIDE
            self.rounds.begin(known)
            self._correct(known, Corrections())
        self.photo = known

    def clear_photo(self, roll: str | None) -> None:
        if self.photo and roll in (None, self.photo.roll.id):
            self.photo = None

    def _photo_options(self, options: JudgeOptions) -> JudgeOptions:
        rules = options.rules or (self.options.rules if self.live else None)
        return JudgeOptions(rules, options.start, options.lang)

    def _photo_round(
        self, photo: str, reading: Reading, options: JudgeOptions, *, in_match: bool
    ) -> Round:
        is_dispute = self.live is not None and not in_match and options.rules is None
        played = self.rounds.last_played(reading) if in_match or is_dispute else None
        roll = Roll(photo, reading, Corrections(), same_as=played)
        match = None if in_match or is_dispute else OUTSIDE
        self.rounds.recent = [one for one in self.rounds.recent if one.photo != photo]
        round_ = Round([roll], self._photo_options(options), photo, match)
        # A roll that has had its result is only shown again.
        round_.is_aside = not in_match or self.scorer.is_over(round_)
        return round_

    # The round

    def show(self, roll: str | None = None) -> None:
        """With no `roll`, the live table's last."""
        self.refresh()
        if round_ := self.rounds.of(roll) if roll else self.live and self.live.round:
            self._show(round_)

    def hint(self, roll: str, seen: int) -> None:
        """`seen` is how many the asker had, so that two who ask together get one more."""
        round_ = self.rounds.of(roll)
        round_.roll.hints += round_.phase is Phase.SECRET and seen == round_.roll.hints

    def throw(self, after: str | None) -> None:
        """Roll the dice on the screen. `after` is the roll that the asker saw."""
        self.refresh()
        last = self.live.round if self.live else self.photo
        if (last and last.roll.id) != after:
            return
        reading = self.live.reading if self.live else last.roll.reading if last else None
        if reading is None or reading.deck is None:
            raise InputError("Show me the ring first.")
        faces = {die: self._chance.choice(all_) for die, all_ in DICE[Deck(reading.deck)].items()}
        if self.live:
            self.live.roll(self.rounds.time, faces)
            self.photo = None
        elif last:
            roll = Roll(self._new_id(), reading, replace(last.roll.corrections, dice=faces))
            if not last.roll_again(roll):
                match = OUTSIDE if last.match == OUTSIDE else None
                self.photo = last = Round([roll], last.options, last.photo, match)
                self.rounds.begin(last)
            last.is_secret_at_first, last.is_aside, last.is_thrown = True, False, True
            self._correct(last, roll.corrections)

    def correct(self, roll: str | None, change: Callable[[Corrections], Corrections]) -> None:
        """With no `roll`, correct the live table between rolls; typed dice begin one."""
        self.refresh()
        if roll:
            round_ = self.rounds.of(roll)
            self._correct(round_, change(round_.roll.corrections))
            return
        live = self._live_ring()
        if live.current:
            raise ConflictError("The dice have been rolled again since.")
        corrections = change(live.corrections)
        self._check(live, corrections)
        live.mend(corrections)
        if corrections.dice:
            live.roll(self.rounds.time, corrections.dice)

    def correct_typed(self, options: JudgeOptions) -> None:
        """Replace the live roll's corrections, or begin a roll whose dice the camera misses."""
        self.refresh()
        live = self._live_ring()
        round_ = live.current
        reading = round_.roll.reading if round_ else live.reading
        if reading is None:
            return
        terms = Terms((round_.roll.verdict.table if round_ else live.table).rules)
        corrections = typed_corrections(reading, terms, options)
        if options.start is not None:
            ring = table_of(reading, replace(terms, start=options.start), corrections).ring
            corrections = replace(corrections, start=ring[place_of(options.start, len(ring))].tag)
        if round_ is None:
            self._check(live, corrections)
        self._correct(round_ or live.roll(self.rounds.time), corrections)

    def _live_ring(self) -> LiveTable:
        if self.live is None or not self.live.table.ring:
            raise InputError("There is no ring to correct yet.")
        return self.live

    def _check(self, live: LiveTable, corrections: Corrections) -> None:
        if live.reading:
            table_of(live.reading, Terms(), corrections)

    def _correct(self, round_: Round, corrections: Corrections) -> None:
        roll, rounds = round_.roll, self.rounds
        is_news = corrections != roll.corrections
        if is_news:
            rounds.verdict(round_, replace(roll, corrections=corrections))
        roll.corrections = corrections
        rounds.judge(round_)
        if self.live and round_ is self.live.round:
            self.live.mend(corrections)
        if round_.is_aside and is_news and self.live is None and self.scorer.is_over(round_):
            round_.is_aside = False  # The players are mending that round's result.
        if round_.is_shown:
            is_newest = round_ is (self.live.round if self.live else rounds.recent[-1])
            if is_newest and not self.scorer.is_over(round_):
                rounds.note(round_)
            rounds.call(round_)
        elif round_.photo and not round_.is_secret_at_first:
            rounds.show(round_, "asked")
        elif round_.phase is Phase.SECRET:
            rounds.note(round_)
            rounds.call(round_)
            if self.scorer.is_over(round_):
                rounds.show(round_, "token")

    def _show(self, round_: Round) -> None:
        if self.live and round_ is self.live.round:
            self.live.take_hands()
        self.rounds.show(round_, "asked")

    def settle_on(self, settings: Settings) -> None:
        self.rounds.settings = settings
        if self._storage:
            store_settings(self._storage, settings)

    # The match

    def refresh(self) -> bool:
        """Notice what another program has done to the match. True if it did anything."""
        if has_changed := self.scorer.refresh():
            self._follow_match()
        return has_changed

    def begin(self, players: Sequence[Player], rules: Rules, target: int) -> None:
        self.scorer.refresh()
        self.scorer.begin(players, rules, target)
        self._enter_match()

    def resume(self, match: str | None) -> None:
        self.scorer.store.resume(match)
        self._enter_match()

    def _enter_match(self) -> None:
        """A photo that has counted nowhere is judged in the new match, but scores nothing."""
        self.refresh()
        if self.photo and self.photo.match is None and self.photo.is_shown:
            self.rounds.judge(self.photo)

    def won(self, players: Sequence[int], meant: Meant = OPEN_ROUND) -> None:
        self._score(meant, lambda match, at: match.won(players, at, overrule=meant.replace))

    def erred(self, players: Sequence[int], meant: Meant = OPEN_ROUND) -> None:
        def step(match: Match, number: int | None) -> Match:
            for player in players:
                match = match.erred(player, number, overrule=meant.replace)
            return match

        self._score(meant, step)

    def pardon(self, player: int, meant: Meant) -> None:
        self._score(meant, lambda match, at: match.pardoned(player, at or match.standing.round))

    def relay(self, match: str | None = None) -> None:
        self._change(match, Match.relaid)
        if (photo := self.photo) and not photo.roll.verdict.decided:
            self._correct(photo, photo.roll.corrections)

    def undo(self, match: str | None = None, revision: int | None = None) -> None:
        """With a `revision` it takes back a round's whole result, once however often it is said."""
        if revision is None:
            self._change(match, Match.undo)
        else:
            self._change(
                match, lambda now: now.undo(whole_round=True) if now.revision == revision else now
            )

    def redo(self, match: str | None = None, revision: int | None = None) -> None:
        self._change(match, lambda now: now.redo() if revision in (None, now.revision) else now)

    def seat(self, match: str | None, player: int | None, hour: float, *, claims: bool) -> None:
        """If it `claims`, the unknown hands from there were that player's, or else nobody's."""
        hour = checked_hour(hour)
        if player is not None:
            self._change(match, lambda now: now.seated(player, hour))
        names = self.scorer.lineup.names
        for round_ in self.rounds.recent if claims else ():
            roll = round_.roll
            sides = {
                one.owners[0]
                for one in roll.landings
                if is_side(one.owners[0]) and apart(one.seen.hour, hour) <= _SAME_SIDE
            }
            if sides and round_.match in (None, self.scorer.id):
                name = None if player is None else names[player]
                owned = (
                    replace(one, owners=tuple(dict.fromkeys(_renamed(one.owners, sides, name))))
                    for one in roll.landings
                )
                roll.landings = [one for one in owned if one.owners]
                if round_.is_shown and self.scorer.is_over(round_):
                    self.rounds.call(round_)
                elif round_.is_shown:
                    roll.call = self.scorer.lineup.call(roll, self.rounds.frame_time)

    def _score(self, meant: Meant, step: Callable[[Match, int | None], Match]) -> None:
        self.refresh()
        found = self.rounds.find(meant.roll) if meant.roll else None
        if found and not self.rounds.counts(found[0]):
            if found[0].match not in (None, OUTSIDE, self.scorer.id):
                raise ConflictError("That match is no longer being played.")
            found = None
        self.scorer.score(meant, found and found[1], step)
        match = self.scorer.match
        if found and found[1] is not found[0].roll and match and match.round_of(found[1].id):
            self.rounds.recent.insert(0, found[0].split_off(found[1]))
        self._follow_match()

    def _change(self, match: str | None, step: Callable[[Match], Match]) -> None:
        self.scorer.change(match, step)
        self._follow_match()

    def _follow_match(self) -> None:
        """A round that has its winner is shown. One that is still open is judged anew."""
        for round_ in self.rounds.recent:
            if not round_.is_aside and self.scorer.is_over(round_):
                round_.match = self.scorer.id
                self._show(round_)
        open_ = self.live.round if self.live else self.photo
        if open_ and (open_.phase is Phase.SECRET or (open_.phase is Phase.UNCLEAR and self.live)):
            self.rounds.judge(open_)
            self.rounds.note(open_)


def _renamed(owners: Sequence[str], sides: set[str], name: str | None) -> list[str]:
    return [each for owner in owners if (each := name if owner in sides else owner)]
