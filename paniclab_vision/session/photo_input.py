"""Photos as rolls. The same dice, lying as they did, are the same roll in any photo."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import replace

from paniclab_vision.game.dice import Faces
from paniclab_vision.game.guide import FEWEST_CARDS
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import InputError, MissingError
from paniclab_vision.match.round import LaidToken
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.registration import Arrangement, likeness, retagged
from paniclab_vision.session.commands import JudgePhoto, KeepPhoto, LayPhoto
from paniclab_vision.session.correcting import typed
from paniclab_vision.session.play import Play
from paniclab_vision.session.roll import OUTSIDE, Roll
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading
from paniclab_vision.vision.table_reader import TableReader

_KEPT_PHOTOS = 8


async def taken_in(
    data: bytes,
    picture: Picture,
    reader: TableReader,
    encode: Callable[[Picture], Awaitable[bytes]],
) -> KeepPhoto:
    """A file, opened as that picture. The same file is the same roll, however often it is sent."""
    name = hashlib.sha256(data).hexdigest()[:16]
    return KeepPhoto(name, await reader.read(picture), await encode(picture))


class PhotoInput:
    def __init__(self, play: Play) -> None:
        self._play = play
        self.kept: dict[str, KeepPhoto] = {}
        self.laid: str | None = None
        """The roll that is on every screen."""

    @property
    def roll(self) -> Roll | None:
        return self._play.rolls.get(self.laid or "")

    def keep(self, photo: KeepPhoto) -> None:
        """The one on the screens stays, however many more come."""
        self.kept.pop(photo.id, None)
        self.kept[photo.id] = photo
        if len(self.kept) > _KEPT_PHOTOS:
            del self.kept[next(one for one in self.kept if one != (self.roll and self.roll.photo))]

    def lay(self, command: LayPhoto, dispute: Terms | None) -> None:
        """Beside a live table a photo only settles a `dispute`."""
        play, asked = self._play, Terms(self._play.settings.photo_rules)
        if dispute or not command.counts:
            roll = self._outside(command.id, dispute or Terms())
        elif play.settings.screen_dice:
            roll = replace(self._outside(command.id, asked), is_ring_only=True)
        else:
            roll = self._recognised(command.id, asked)
        if roll.is_ring_only:
            play.adopt_rules(roll.reading)
        number = self._claimed(roll, command)
        roll, self.laid = play.judge(roll, number), roll.id
        self.go_on(roll, number, is_secret=play.settings.hints_first and not dispute)

    def judge(self, command: JudgePhoto, dispute: Terms | None) -> Roll:
        """Raises InputError for options that cannot be."""
        play, options = self._play, command.options
        asked = Terms(options.rules)
        if command.counts:
            roll = self._recognised(command.id, asked)
        else:
            roll = self._outside(command.id, asked if options.rules else dispute or asked)
        terms = play.terms(roll.asked, roll.reading, play.round_of(roll))
        corrections = typed(roll.reading, terms, options)
        roll = play.judged(roll)
        if corrections != Corrections() or not play.evidence(roll):
            roll = play.correct(roll, corrections)
        return self.go_on(roll)

    def go_on(self, roll: Roll, number: int | None = None, *, is_secret: bool = False) -> Roll:
        """Unless it is secret, a photo's answer is shown as soon as it is known."""
        if roll.answer and (roll.is_shown or not is_secret):
            return self.show(roll, number)
        return self._play.enter(roll, number)

    def show(self, roll: Roll, number: int | None = None) -> Roll:
        if roll.answer is None:
            return roll
        table, tokens = roll.verdict.table, roll.race.tokens
        # Under the screen's dice the tokens in the photo were laid before the roll.
        for token in () if roll.is_thrown else table.tokens:
            laid = LaidToken(token.number, table.ring[token.place].tag)
            tokens += (laid,) * (laid not in tokens)
        race = replace(roll.race, tokens=tokens, is_over=True)
        return self._play.enter(replace(roll, race=race, shown_at=0), number)

    def follow(self) -> None:
        play, roll = self._play, self.roll
        if roll is None or roll.match == OUTSIDE:
            return
        if not (evidence := play.evidence(roll)):
            if roll.match is None and not roll.is_shown:
                self.go_on(play.judge(roll), is_secret=self.is_secret(roll))
        elif play.match and evidence.round < play.match.last_begun:
            self.laid = None
        elif play.is_over(roll) and not roll.is_shown:
            self.show(roll)

    def is_secret(self, roll: Roll) -> bool:
        return roll.is_thrown or (self._play.settings.hints_first and roll.id == self.laid)

    def heed_settings(self) -> None:
        settings, roll = self._play.settings, self.roll
        if roll and roll.is_ring_only and not settings.screen_dice:
            self.lay(LayPhoto(roll.photo or ""), None)
        elif roll and not roll.match and roll.asked.rules != settings.photo_rules:
            roll = self._play.judge(replace(roll, asked=Terms(settings.photo_rules)))
            self.go_on(roll, is_secret=self.is_secret(roll))

    def clear(self) -> None:
        """With the screen's dice the ring stays."""
        roll, self.laid = self.roll, None
        if roll and roll.is_thrown and (ring := _ring_after(roll)):
            self.laid = self._play.judge(ring).id

    def throw(self, roll: Roll, name: str, faces: Faces) -> None:
        if (ring := _ring_after(roll)) is None:
            raise InputError("Fewer than 5 cards are left. Shuffle them all and lay a new ring.")
        corrections = replace(ring.corrections, dice=faces)
        roll = Roll(name, ring.reading, corrections, ring.asked, photo=ring.photo, is_thrown=True)
        self.laid = self._play.enter(self._play.judge(roll)).id

    def reading(self, photo: str) -> Reading:
        if photo not in self.kept:
            raise MissingError("I no longer have that photo. Send it again.")
        return self.kept[photo].reading

    def _outside(self, photo: str, asked: Terms) -> Roll:
        old = self._play.rolls.get(name := f"{photo}-aside")
        corrections = old.corrections if old else Corrections()
        return Roll(name, self.reading(photo), corrections, asked, photo=photo, match=OUTSIDE)

    def _recognised(self, photo: str, asked: Terms) -> Roll:
        play, reading = self._play, self.reading(photo)
        play.adopt_rules(reading)
        name, reading = self._same_roll(photo, reading)
        roll = play.rolls.get(name)
        roll = replace(roll or Roll(name, reading), reading=reading, asked=asked, photo=photo)
        if play.match and (evidence := play.evidence(roll)):
            corrections = play.match.round(evidence.round).corrected(evidence).corrections
            shown_at = 0 if evidence.race.is_over else None
            return replace(roll, corrections=corrections, race=evidence.race, shown_at=shown_at)
        if roll.match in (None, play.id):
            # It lost its round to another photo, or had none, so it has scored nothing yet.
            return Roll(name, reading, roll.corrections, asked, photo=photo)
        return roll

    def _same_roll(self, photo: str, reading: Reading) -> tuple[str, Reading]:
        """Its ID, and the reading with that roll's tags."""
        play, now = self._play, Arrangement.of(reading)
        known = [
            (one.roll, one.arrangement, play.match.round(one.round).corrected(one).corrections)
            for one in (play.match.evidence[-2:] if play.match else ())
            if play.match
        ]
        known += [
            (one.id, Arrangement.of(one.reading), one.corrections)
            for one in list(play.rolls.values())[-1:]
            if one.photo and one.match != OUTSIDE and not one.is_thrown
        ]
        for name, before, corrections in known[::-1]:
            like = before and likeness(before, now, list(corrections.dice.values()))
            if before and like and like.has_same_dice and not like.has_swap:
                return name, retagged(reading, like.tags, max(before.tags) + 1)
        return photo, reading

    def _claimed(self, roll: Roll, command: LayPhoto) -> int | None:
        """The round that was scored by hand while this photo was being read."""
        play, match, number = self._play, self._play.match, command.round
        if not (match and number) or command.match != play.id or roll.match is not None:
            return None
        round_ = match.round(number)
        is_called = any(round_.calls(one.roll) for one in round_.evidence)
        is_scored = number == match.last_begun and match.result(number).is_over
        return number if is_scored and not is_called and not play.evidence(roll) else None


def _ring_after(roll: Roll) -> Roll | None:
    """Once its cards have left. None if too few stay."""
    table, ruling = roll.verdict.table, roll.verdict.ruling
    cards, start = dict(roll.corrections.cards), roll.corrections.start
    if roll.is_shown and ruling and ruling.answer is not None and table.rules is Rules.GUIDE:
        if len(table.ring) - len(ruling.remove) < FEWEST_CARDS:
            return None
        cards |= dict.fromkeys(table.ring[place].tag for place in ruling.remove)
        start = table.ring[ruling.answer].tag
    corrections = Corrections(cards, {}, start)
    ring = Roll(f"{roll.id}-ring", roll.reading, corrections, roll.asked, photo=roll.photo)
    return replace(ring, match=OUTSIDE, is_ring_only=True)
