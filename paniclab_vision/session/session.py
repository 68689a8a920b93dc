"""One table. Every door, the command line, the routes and the live loop, comes in here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from random import Random

from paniclab_vision.game.dice import DICE
from paniclab_vision.game.match import ConflictError, Match
from paniclab_vision.game.result import Player
from paniclab_vision.game.rules import place_of
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Seats, checked_hour
from paniclab_vision.language import InputError, Text
from paniclab_vision.live.observations import Moment
from paniclab_vision.referee.calibration import Calibration
from paniclab_vision.referee.decide import table_of
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.photo import typed_corrections
from paniclab_vision.referee.table import Table
from paniclab_vision.session.live_table import LiveTable
from paniclab_vision.session.matches import MatchStore
from paniclab_vision.session.photo_table import PhotoTable
from paniclab_vision.session.round import OUTSIDE, Phase, Round
from paniclab_vision.session.rounds import Event, Rounds
from paniclab_vision.session.scorer import OPEN_ROUND, Meant, Scorer
from paniclab_vision.session.settings import Settings, load_settings, store_settings
from paniclab_vision.session.storage import Storage
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Reading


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
        self.photos = PhotoTable(self.rounds)
        self.notices: Sequence[Text] = ()
        """What the camera has to say of itself."""
        self.away_text: Text | None = None

    # The camera

    def open_camera(self) -> LiveTable:
        """Each camera numbers its tiles afresh."""
        self.close_camera()
        self.live = LiveTable(self.rounds, self.options, self._new_id)
        self.photos.current, self.photos.beside = None, self.options
        return self.live

    def close_camera(self) -> None:
        if self.live:
            self.live.gather()
        self.live, self.photos.beside, self.notices = None, None, ()
        self.rounds.reel.cut()

    def see(self, moment: Moment, picture: Picture | None = None) -> None:
        """`picture` is the frame of the last look."""
        live = self.live or self.open_camera()
        rolls = live.rolls
        if moment.observations:
            self.refresh()
        live.see(moment, picture)
        if live.rolls != rolls:
            self.photos.clear()

    def take_events(self) -> list[Event]:
        events, self.rounds.events = self.rounds.events, []
        return events

    # Photos

    def judge_photo(
        self, photo: str, reading: Reading, options: JudgeOptions, *, in_match: bool
    ) -> Round:
        self.refresh()
        return self.photos.judge(photo, reading, options, in_match=in_match)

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
        last = self.live.round if self.live else self.photos.current
        if (last and last.roll.id) != after:
            return
        table = self.live.table if self.live else last.roll.verdict.table if last else Table()
        if table.deck is None:
            raise InputError("Show me the ring first.")
        faces = {die: self._chance.choice(each) for die, each in DICE[table.deck].items()}
        if self.live:
            self.live.roll(self.rounds.time, faces)
            self.photos.clear()
        elif last:
            self.photos.roll(last, self._new_id(), faces)

    def correct(self, roll: str | None, change: Callable[[Corrections], Corrections]) -> None:
        """With no `roll`, correct the live table between rolls; a typed die begins one."""
        self.refresh()
        round_ = self.rounds.of(roll) if roll else None
        if round_ and not (self.live and round_ is self.live.round):
            self.rounds.correct(round_, change(round_.roll.corrections))
            return
        live = self._live_ring()
        if live.current and not round_:
            raise ConflictError("The dice have been rolled again since.")
        live.correct(round_, change(round_.roll.corrections if round_ else live.corrections))

    def correct_typed(self, options: JudgeOptions) -> None:
        """Replace the live roll's corrections, or begin a roll whose dice the camera misses."""
        self.refresh()
        live = self._live_ring()
        round_ = live.current
        if (reading := round_.roll.reading if round_ else live.reading) is None:
            return
        terms = Terms((round_.roll.verdict.table if round_ else live.table).rules)
        corrections = typed_corrections(reading, terms, options)
        ring = table_of(reading, replace(terms, start=options.start), corrections).ring
        if options.start is not None:
            corrections = replace(corrections, start=ring[place_of(options.start, len(ring))].tag)
        live.correct(round_ or live.roll(self.rounds.time), corrections)

    def _live_ring(self) -> LiveTable:
        if self.live is None or not (self.live.table.ring or self.live.current):
            raise InputError("There is no ring to correct yet.")
        return self.live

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
        if (photo := self.photos.current) and photo.match is None and photo.is_shown:
            self.rounds.judge(photo)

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
        if (photo := self.photos.current) and not photo.roll.verdict.decided:
            self.rounds.correct(photo, photo.roll.corrections)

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
        if claims:
            self.rounds.claim(hour, None if player is None else self.scorer.lineup.names[player])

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
        open_ = self.live.round if self.live else self.photos.current
        if open_ and (open_.phase is Phase.SECRET or (open_.phase is Phase.UNCLEAR and self.live)):
            self.rounds.judge(open_)
            self.rounds.note(open_)
