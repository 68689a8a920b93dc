"""Photos as rolls. The same dice, lying as they did, are the same roll in any photo."""

import hashlib
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from paniclab_vision.game.dice import Faces
from paniclab_vision.game.guide import FEWEST_CARDS
from paniclab_vision.game.rules import rule_set
from paniclab_vision.locales import InputError, MissingError, Text
from paniclab_vision.match.entries import Penalised, Won
from paniclab_vision.match.evidence import LaidToken
from paniclab_vision.match.match import RECOGNISED_ROUNDS, Match
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.registration import (
    FEWEST_DICE,
    Arrangement,
    Registration,
    Sameness,
    may_be_same_roll,
    register,
    with_card_ids,
)
from paniclab_vision.referee.verdict import Doubt, Status, Verdict
from paniclab_vision.session.commands import (
    JudgePhoto,
    KeepPhoto,
    LayPhoto,
    SameRoll,
    WithdrawPhoto,
)
from paniclab_vision.session.corrections import typed
from paniclab_vision.session.play import Play
from paniclab_vision.session.roll import Phase, Roll, Trigger
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading
from paniclab_vision.vision.table_reader import TableReader

_KEPT_PHOTOS = 8  # As documented.
_ID_DIGITS = 16  # Of a file's hash: no two of a family's photos will share them.
RING_IS_READY = Text("The ring is ready, and these are the last round's dice. Roll them.")


async def read_photo_to_keep(
    data: bytes,
    picture: Picture,
    reader: TableReader,
    encode: Callable[[Picture], Awaitable[bytes]],
) -> KeepPhoto:
    """Read the table in a photo, and return the command to keep it. One file has one ID."""
    name = hashlib.sha256(data).hexdigest()[:_ID_DIGITS]
    return KeepPhoto(name, await reader.read(picture), await encode(picture), len(data))


class _Earlier(NamedTuple):
    """A roll that a new photo may show again."""

    id: str
    round: int | None
    arrangement: Arrangement
    corrections: Corrections
    is_decided: bool


class _Announcement(NamedTuple):
    """What an announcement changed, so that it can be taken back."""

    before: Match
    after: Match | None
    laid: str | None


class PhotoInput:
    """The kept photos, and the one that is on every screen."""

    def __init__(self, play: Play) -> None:
        self._play = play
        self.kept: dict[str, KeepPhoto] = {}
        self.laid: str | None = None
        """The ID of the roll that is on every screen."""
        self._announcement: _Announcement | None = None

    @property
    def roll(self) -> Roll | None:
        """The roll that is on every screen."""
        return self._play.rolls.get(self.laid or "")

    def announce(self, file_bytes: int) -> None:
        """Open the round of a photo that is on its way. The same file again opens no other."""
        play = self._play
        if (match := play.running) is None or play.settings.screen_dice:
            return
        before, last = match, match.round(len(match.rounds))
        if last.awaited_bytes not in (None, file_bytes) and last.result.is_over:
            match = match.with_last_ended()  # That photo never came, and its round was scored.
        number = match.next_roll_round
        if (row := match.round(number)).awaited_bytes != file_bytes:
            play.match = match.with_rounds({number: replace(row, awaited_bytes=file_bytes)})
            self._announcement = _Announcement(before, play.match, self.laid)
        self.laid = None

    def withdraw(self, tap: WithdrawPhoto) -> None:
        """Put the sheet and the last photo back, unless the announced round has been scored."""
        play, announced = self._play, self._announcement
        if not (announced and (match := play.match) and match.rounds):
            return
        is_untouched = announced.after and match.rounds == announced.after.rounds
        if is_untouched and match.rounds[-1].awaited_bytes == tap.file_bytes:
            play.match = replace(match, rounds=announced.before.rounds)
            self.laid, self._announcement = announced.laid, None

    def is_awaited(self, photo: KeepPhoto) -> bool:
        """Tell whether the last round waits for this photo."""
        match = self._play.match
        return bool(match and match.rounds and match.rounds[-1].awaited_bytes == photo.file_bytes)

    def keep(self, photo: KeepPhoto) -> None:
        """Keep a photo, and let the oldest go. The one on the screens stays."""
        self.kept.pop(photo.id, None)
        self.kept[photo.id] = photo
        if len(self.kept) > _KEPT_PHOTOS:
            del self.kept[next(one for one in self.kept if one != (self.roll and self.roll.photo))]

    def lay(self, command: LayPhoto, dispute: Terms | None) -> None:
        """Put a photo on the screens. Beside a live table it only settles a `dispute`."""
        play, asked = self._play, Terms(self._play.settings.photo_rules)
        if dispute or not command.counts:
            roll = play.judge(self._roll_outside_match(command.id, dispute or Terms()))
        elif play.settings.screen_dice:
            play.adopt_rules(self.reading(command.id))
            roll = play.judge(
                replace(self._roll_outside_match(command.id, asked), phase=Phase.RING_ONLY)
            )
        elif (match := play.match) and self.is_awaited(self._require_kept_photo(command.id)):
            # Its round may have been ended, or even won the match, while it was read.
            play.match = match.with_last_ended(is_ended=False)
            roll = self._counted(command.id, asked)
        else:
            roll = self._counted(command.id, asked)
        self.laid = roll.id
        self.record_and_reveal(roll, is_secret=play.settings.hints_first and not dispute)

    def judge(self, command: JudgePhoto, dispute: Terms | None) -> Roll:
        """Judge a photo for the command line or a route, with any typed corrections.

        It joins the match only if the command `counts`. Beside a live table, `dispute` holds the
        terms on which that is played. Raises InputError for invalid options.
        """
        play, options = self._play, command.options
        asked = Terms(options.rules)
        if command.counts:
            roll = self._counted(command.id, asked, is_live=dispute is not None)
        else:
            roll = play.judge(
                self._roll_outside_match(command.id, asked if options.rules else dispute or asked)
            )
        corrections = typed(roll.reading, roll.terms, options)
        if roll.verdict.status is Status.ERROR:
            raise InputError("{one}", one=roll.verdict.text)
        if corrections != Corrections() or not play.round_of(roll):
            roll = play.correct(roll, corrections)
        if roll.phase is Phase.RING_ONLY and roll.verdict.decided:
            table, doubts = roll.verdict.table, (Doubt("no-roll"),)
            waiting = Verdict(Status.UNSURE, RING_IS_READY, table=table, doubts=doubts)
            return play.put(replace(roll, verdict=waiting))
        return self.record_and_reveal(roll)

    def record_and_reveal(self, roll: Roll, *, is_secret: bool = False) -> Roll:
        """Write a photo's roll on the sheet, and show its answer unless that is to be secret."""
        if roll.is_secret and not roll.match:
            roll = self._play.admit(roll)  # A correction has made a roll of it.
        return self._play.record(roll) if is_secret and not roll.is_shown else self.show(roll)

    def show(self, roll: Roll) -> Roll:
        """Show a photo's answer, and score the tokens in it."""
        if roll.answer is None:
            return self._play.record(roll)
        table, tokens = roll.verdict.table, roll.race.tokens
        # Under the screen's dice the tokens in the photo were laid before the roll.
        for token in () if roll.has_screen_dice else table.tokens:
            laid = LaidToken(token.number, table.ring[token.place].card_id)
            tokens += (laid,) * (laid not in tokens)
        roll = replace(roll, race=replace(roll.race, tokens=tokens))
        return self._play.record(roll.after(Trigger.SETTLE))

    def settle_doubt(self, answer: SameRoll) -> None:
        """Take the answer to "same roll?": the photo is a round of its own, or a retake."""
        play, roll = self._play, self.roll
        match, row = play.match, roll and play.row_of(roll)
        evidence = row and row.evidence
        if not (match and roll and row and evidence and evidence.may_repeat and roll.round):
            return
        if roll.id != answer.roll or roll.round != len(match.rounds):
            return
        if not answer.is_same:
            own = replace(row, evidence=replace(evidence, may_repeat=None))
            play.match = match.with_rounds({roll.round: own})
        elif earlier := next(
            (one for one in self._earlier() if one.round == evidence.may_repeat), None
        ):
            play.match = _merged_into(match, evidence.may_repeat)
            del play.rolls[roll.id]
            retake = self._retake(roll.photo or "", roll.asked, earlier)
            self.laid = retake.id
            self.record_and_reveal(retake, is_secret=play.settings.hints_first)

    def follow(self, sheet_length: int) -> None:
        """Keep the photo in step with a sheet that had so many rows before its last change."""
        play, roll = self._play, self.roll
        if roll is None or roll.is_aside or play.match is None:
            return
        if len(play.match.rounds) > max(sheet_length, play.round_of(roll) or sheet_length + 1):
            self.laid = None  # Play has gone on without it.
        elif play.is_over(roll) and roll.is_secret:
            self.show(roll)
        elif roll.phase in (Phase.UNDECIDED, Phase.RING_ONLY):
            self.record_and_reveal(play.judge(roll), is_secret=self.is_secret(roll))

    def is_secret(self, roll: Roll) -> bool:
        """Tell whether a photo's answer is to wait until it is asked for."""
        return roll.has_screen_dice or (self._play.settings.hints_first and roll.id == self.laid)

    def apply_settings(self) -> None:
        """Judge the photo on the screens by the settings as they now are."""
        settings, roll = self._play.settings, self.roll
        if roll and roll.phase is Phase.RING_ONLY and roll.is_aside and not settings.screen_dice:
            self.lay(LayPhoto(roll.photo or ""), None)
        elif (
            roll and not (roll.match or roll.is_aside) and roll.asked.rules != settings.photo_rules
        ):
            roll = self._play.judge(replace(roll, asked=Terms(settings.photo_rules)))
            self.record_and_reveal(roll, is_secret=self.is_secret(roll))

    def clear(self) -> None:
        """Take the photo off the screens. With the screen's dice its ring stays."""
        roll, self.laid = self.roll, None
        if roll and roll.has_screen_dice and (ring := _ring_after(roll)):
            self.laid = self._play.judge(ring).id

    def throw(self, last: Roll, name: str, faces: Faces) -> None:
        """Begin a roll with the screen's dice, on the ring that the last roll has left."""
        if (ring := _ring_after(last)) is None:
            raise InputError("Fewer than 5 cards are left. Shuffle them all and lay a new ring.")
        corrections = replace(ring.corrections, dice=faces)
        roll = Roll(
            name, ring.reading, corrections, ring.asked, photo=ring.photo, has_screen_dice=True
        )
        self.laid = self._play.admit(roll).id

    def reading(self, photo: str) -> Reading:
        """Return a kept photo's reading, or raise MissingError."""
        return self._require_kept_photo(photo).reading

    def _require_kept_photo(self, photo: str) -> KeepPhoto:
        if photo not in self.kept:
            raise MissingError("I no longer have that photo. Send it again.")
        return self.kept[photo]

    def _roll_outside_match(self, photo: str, asked: Terms) -> Roll:
        old = self._play.rolls.get(name := f"{photo}-aside")
        corrections = old.corrections if old else Corrections()
        return Roll(name, self.reading(photo), corrections, asked, photo=photo, is_aside=True)

    def _counted(self, photo: str, asked: Terms, *, is_live: bool = False) -> Roll:
        """Return a photo's roll, judged and in its round: an earlier roll, or else a new one."""
        play, reading = self._play, self.reading(photo)
        play.adopt_rules(reading)
        now, may_repeat = Arrangement.of(reading), None
        for earlier in self._earlier():
            like = self._compare_with_earlier_roll(photo, now, earlier)
            if self._has_other_ring(earlier, now, like) and earlier.is_decided:
                ring = Roll(
                    f"{photo}-ring", reading, asked=asked, phase=Phase.RING_ONLY, photo=photo
                )
                return play.judge(ring)
            is_same = like.ring is like.dice is Sameness.SAME
            if is_same or (like.has_same_pattern and self._has_other_ring(earlier, now, like)):
                old = play.rolls.get(earlier.id)
                if is_live and old and old.photo is None:
                    return play.judge(
                        self._roll_outside_match(photo, old.terms)
                    )  # It is the camera's.
                return self._retake(photo, asked, earlier)
            if like.dice is not Sameness.OTHER:
                may_repeat = may_repeat or earlier.round
        old = play.rolls.get(photo)
        roll = Roll(photo, reading, old.corrections if old else Corrections(), asked, photo=photo)
        has_dice = not reading.problem and len(now.dice) >= FEWEST_DICE
        return play.admit(roll, may_repeat) if has_dice else play.judge(roll)

    def _earlier(self) -> Iterator[_Earlier]:
        """Yield the rolls that a photo may show again, the latest first."""
        play = self._play
        count = len(play.match.rounds) if play.match else 0
        for number in range(count, 0, -1) if play.match else ():
            row = play.named(None).round(number)
            if row.evidence:
                is_recent = number > count - RECOGNISED_ROUNDS and row.evidence.arrangement
                lay = is_recent or _UNKNOWN
                yield _Earlier(row.evidence.roll, number, lay, row.corrections, bool(row.answer))
        for roll in reversed(play.rolls.values()):
            is_own = roll.is_aside or roll.has_screen_dice or roll.phase is Phase.RING_ONLY
            if roll.photo and not (is_own or play.round_of(roll)):
                lay = Arrangement.of(roll.reading)
                yield _Earlier(roll.id, None, lay, roll.corrections, bool(roll.answer))

    def _compare_with_earlier_roll(
        self, photo: str, now: Arrangement, earlier: _Earlier
    ) -> Registration:
        said = list(earlier.corrections.dice.values())
        if earlier.id == photo:
            return Registration(Sameness.SAME, Sameness.SAME)
        if not may_be_same_roll(earlier.arrangement, now, said):
            return Registration()
        return register(earlier.arrangement, now, said)

    def _has_other_ring(self, earlier: _Earlier, now: Arrangement, like: Registration) -> bool:
        """Tell whether the last roll's dice still lie there, in a ring that was laid anew."""
        match = self._play.match
        if not (match and earlier.round and like.has_same_pattern):
            return False
        if any(row.evidence for row in match.rounds[earlier.round :]):
            return False
        has_other_count = len(now.cards) != len(earlier.arrangement.cards)
        return like.ring is Sameness.OTHER or (match.rule_set.removes_cards and has_other_count)

    def _retake(self, photo: str, asked: Terms, earlier: _Earlier) -> Roll:
        """Return an earlier roll as this photo shows it."""
        play, reading, before = self._play, self.reading(photo), earlier.arrangement
        if earlier.id != photo:
            card_ids = register(before, Arrangement.of(reading)).card_ids
            reading = with_card_ids(reading, card_ids, max(before.card_ids) + 1)
        roll = Roll(earlier.id, reading, earlier.corrections, asked, photo=photo)
        if not (play.match and earlier.round):
            old = play.rolls[earlier.id]
            if old.match:
                return play.judge(replace(old, reading=reading, photo=photo))
            return play.admit(roll) if len(before.dice) >= FEWEST_DICE else play.judge(roll)
        if play.match.rounds[-1].awaited_bytes == self._require_kept_photo(photo).file_bytes:
            play.match = _merged_into(play.match, earlier.round)
        row = play.match.round(earlier.round)
        race = row.evidence.race if row.evidence else roll.race
        roll = play.judge(replace(roll, match=play.id, round=earlier.round, race=race))
        return roll.after(Trigger.SETTLE) if race.is_over or row.result.is_over else roll


_UNKNOWN = Arrangement((), (), (), ())
"""Stands for a roll that is known again only by its own file."""


def _merged_into(match: Match, number: int) -> Match:
    """Drop the last row, whose photo is a retake, and move the taps made on it to its round."""
    taps = [entry for entry in match.rounds[-1].entries if isinstance(entry, Won | Penalised)]
    match = match.without_last_round().with_last_ended(is_ended=False)
    for entry in taps:
        match = match.entering((number, entry))
    return match


def _ring_after(roll: Roll) -> Roll | None:
    """Return a roll's ring once its cards have left, or None if too few stay."""
    table, ruling = roll.verdict.table, roll.verdict.ruling
    cards, start = dict(roll.corrections.cards), roll.corrections.start
    if (
        roll.is_shown
        and ruling
        and ruling.answer is not None
        and rule_set(table.rules).removes_cards
    ):
        if len(table.ring) - len(ruling.remove) < FEWEST_CARDS:
            return None
        cards |= dict.fromkeys(table.ring[place].card_id for place in ruling.remove)
        start = table.ring[ruling.answer].card_id
    ring = Roll(f"{roll.id}-ring", roll.reading, Corrections(cards, {}, start), roll.asked)
    return replace(ring, phase=Phase.RING_ONLY, photo=roll.photo, is_aside=True)
