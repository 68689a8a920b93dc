"""One table, behind one door: commands go in, and a situation or a snapshot comes out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from random import Random

from paniclab_vision.game.dice import DICE
from paniclab_vision.game.seats import Seats, checked_hour
from paniclab_vision.locales import ConflictError, InputError, Text
from paniclab_vision.referee.aiming import Aim
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.referee.options import JudgeOptions, Terms
from paniclab_vision.session import commands as asks
from paniclab_vision.session import scoring
from paniclab_vision.session.announcer import Event
from paniclab_vision.session.camera_input import CameraInput
from paniclab_vision.session.correcting import tapped, typed
from paniclab_vision.session.learning import learnt
from paniclab_vision.session.photo_input import PhotoInput
from paniclab_vision.session.play import Play
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.seating import Seating
from paniclab_vision.session.state import Live, Snapshot, State, TableState
from paniclab_vision.vision.learning.family_box import FamilyBox

_TEACHING = (asks.Correct, asks.Undo, asks.Redo)
_CAMERA_GONE = Text("The camera is gone. Plug it in again; the match goes on.")
_ROLLED_AGAIN = Text("The dice have been rolled again since.")


class Session:
    def __init__(
        self,
        snapshot: Snapshot,
        calibration: Calibration,
        chance: Random,
        options: JudgeOptions | None = None,
        seats: Seats | None = None,
    ) -> None:
        """The `options` and the `seats` are the live table's."""
        self._chance, self._options = chance, options or JudgeOptions()
        # Matches remember their rolls, so an earlier run's names must not come again.
        self._run, self._numbers = chance.randbytes(4).hex(), count(1)
        self._play = play = Play(calibration, snapshot.settings, self._options.rules)
        self._seating, self._photos = Seating(play, seats or {}), PhotoInput(play)
        self._camera = camera = CameraInput(play, self._seating, self._options, self._new_id)
        self._opened: asks.OpenCamera | None = None
        self._notices: Sequence[Text] = ()
        self._fps: float | None = None
        self._judged: str | None = None
        self._box = snapshot.box
        play.id, play.match, lying = snapshot.id, snapshot.match, snapshot.lying
        self._checked, self._is_check_skipped = lying.checked, False
        camera.known = lying.ring
        if lying.live:
            camera.last = play.judge(lying.live).id
        if (roll := lying.photo) and roll.photo:
            self._photos.keep(asks.KeepPhoto(roll.photo, roll.reading, snapshot.jpeg))
            self._photos.laid = play.judge(roll).id
        camera.restart()
        self._seating.enter_match()
        self._follow()

    def apply(self, command: asks.Command) -> list[Event]:
        """Gives the camera's events. Raises InputError for what cannot be."""
        play = self._play
        before = play.id, play.match
        corrected = self._corrected() if isinstance(command, _TEACHING) else {}
        try:
            self._apply(command)
        except InputError:
            play.id, play.match = before
            raise
        if not isinstance(command, asks.Observe) and (play.id, play.match) != before:
            self._follow()
        for name, roll in self._corrected().items() if corrected else ():
            if name in corrected:
                self._box = learnt(self._box, roll, corrected[name].corrections)
        events, self._camera.announcer.events = self._camera.announcer.events, []
        return events

    def view(self) -> State:
        play, camera = self._play, self._camera
        rounds = {
            name: number for name, roll in play.rolls.items() if (number := play.round_of(roll))
        }
        return State(
            id=play.id,
            match=play.match,
            settings=play.settings,
            lineup=self._seating.lineup(),
            bearing=camera.known.bearing,
            awaited=self._seating.awaited,
            live=self._live(),
            photo=self._photos.roll,
            judged=self._judged,
            rolls=dict(play.rolls),
            rounds=rounds,
            photos=dict(self._photos.kept),
            clips=camera.reel.clips(),
            box=self._box,
        )

    def snapshot(self) -> Snapshot:
        play, roll, photo = self._play, self._camera.roll, self._photos.roll
        live = roll if roll and not roll.is_gathered else None
        lying = TableState(self._camera.known, self._checked, live, photo)
        jpeg = self._photos.kept[photo.photo].jpeg if photo and photo.photo else b""
        return Snapshot(play.id, play.match, play.settings, lying, jpeg, self._box)

    def _apply(self, command: asks.Command) -> None:
        play, camera, photos = self._play, self._camera, self._photos
        match command:
            case asks.Observe():
                self._see(command)
            case asks.AddFrame(time, jpeg):
                camera.reel.add(time, jpeg)
            case asks.OpenCamera():
                self._opened, self._notices, photos.laid = command, (), None
                camera.is_away = self._is_check_skipped = False
                camera.restart()
            case asks.CloseCamera(has_ended):
                if has_ended:
                    camera.gather()
                self._opened = None
                self._seating.stop()
                camera.restart()
            case asks.OpenMatch(name, match):
                is_other, play.id, play.match = name != play.id, name, match
                if is_other:
                    self._enter_match()
            case asks.ChangeSettings(settings):
                play.settings = settings
                photos.heed_settings()
            case asks.KeepPhoto():
                photos.keep(command)
            case asks.LayPhoto(photo):
                photos.lay(command, self._dispute(photo))
            case asks.JudgePhoto(photo):
                self._judged = photos.judge(command, self._dispute(photo)).id
            case asks.NextRound(roll):
                if roll == photos.laid:
                    photos.clear()
            case asks.Show(name):
                if shown := self._lying(name) if name else camera.roll:
                    photos.show(shown) if shown.photo else camera.show(shown)
            case asks.Hint(name, hints):
                if (hinted := self._lying(name)).is_secret and hints == hinted.hints:
                    play.put(replace(hinted, hints=hints + 1))
            case asks.Throw(after):
                self._throw(after)
            case asks.Correct():
                self._correct(command)
            case asks.CorrectTyped(options):
                self._correct_typed(options)
            case asks.Seat(hour, token, is_answer):
                hour = camera.known.bearing.back.of(checked_hour(hour))
                match = play.named(command.match)
                play.match = scoring.seated(match, token, hour, is_answer=is_answer)
            case asks.AwaitHands(tokens):
                self._seating.await_hands(scoring.players_of(play.named(command.match), tokens))
            case asks.Ready():
                self._checked = Aim.of(camera.table) or self._checked
                self._is_check_skipped = True
                self._seating.skip()
            case asks.Forget():
                self._box = FamilyBox()
            case _:
                self._heed(command)

    def _see(self, sighting: asks.Observe) -> None:
        camera, rolls = self._camera, self._camera.rolls
        self._opened = self._opened or asks.OpenCamera()
        self._notices, self._fps = sighting.notices, sighting.fps
        camera.see(sighting)
        if camera.rolls != rolls:
            self._photos.laid = None
        if any(event["event"] == "shown" for event in camera.announcer.events):
            self._apply(asks.Ready())

    def _heed(self, word: asks.Word) -> None:
        play = self._play
        match = play.named(word.match)
        if isinstance(word, asks.InRound) and (roll := play.rolls.get(word.roll or "")):
            if roll.match and roll.match != play.id:
                raise ConflictError("That match is no longer being played.")
            # The word is for a roll that was undecided, or that a later one has displaced.
            number, is_unplayed = match.standing.round, roll.match is None
            if is_unplayed and not play.evidence(roll) and play.round_of(roll):
                if word.round not in (None, number):
                    raise ConflictError("{one}", one=_ROLLED_AGAIN)
                play.enter(roll, number)
        play.match = scoring.heeding(play.named(None), word)

    def _corrected(self) -> dict[str, Roll]:
        """Each roll, and between rolls the camera's ring."""
        rolls, camera = dict(self._play.rolls), self._camera
        if camera.reading and not camera.current:
            rolls[""] = Roll("", camera.reading, camera.known.corrections)
        return rolls

    def _follow(self) -> None:
        self._play.follow()
        self._camera.follow()
        self._photos.follow()

    def _enter_match(self) -> None:
        """A photo that was answered before the match began is not one of its rounds."""
        self._seating.enter_match()
        if (photo := self._photos.roll) and photo.is_shown and not self._play.evidence(photo):
            self._photos.clear()
        if reading := self._camera.reading:
            self._play.adopt_rules(reading)

    def _lying(self, name: str) -> Roll:
        if name not in (self._camera.last, self._photos.laid):
            raise ConflictError("{one}", one=_ROLLED_AGAIN)
        return self._play.rolls[name]

    def _throw(self, after: str | None) -> None:
        camera, is_live = self._camera, self._opened is not None
        last = camera.roll if is_live else self._photos.roll
        if (last and last.id) != after:
            return
        table = last.verdict.table if last and not is_live else camera.table
        if (deck := table.deck) is None:
            raise InputError("Show me the ring first.")
        faces = {die: self._chance.choice(each) for die, each in DICE[deck].items()}
        if is_live:
            camera.begin(camera.time, faces)
            self._photos.laid = None
        elif last:
            self._photos.throw(last, self._new_id(), faces)

    def _correct(self, tap: asks.Correct) -> None:
        camera, roll = self._camera, self._lying(tap.roll) if tap.roll else None
        if roll and roll.photo:
            roll = self._play.correct(roll, tapped(roll.corrections, tap))
            self._photos.go_on(roll, is_secret=self._photos.is_secret(roll) and not self._opened)
            return
        self._check_ring()
        if camera.current and not roll:
            raise ConflictError("{one}", one=_ROLLED_AGAIN)
        camera.correct(roll, tapped(roll.corrections if roll else camera.known.corrections, tap))

    def _correct_typed(self, options: JudgeOptions) -> None:
        self._check_ring()
        camera, roll = self._camera, self._camera.current
        if reading := roll.reading if roll else camera.reading:
            rules = (roll.verdict.table if roll else camera.table).rules
            corrections = typed(reading, Terms(rules), options)
            camera.correct(roll or camera.begin(camera.time), corrections)

    def _check_ring(self) -> None:
        if self._opened is None or not (self._camera.table.ring or self._camera.current):
            raise InputError("There is no ring to correct yet.")

    def _dispute(self, photo: str) -> Terms | None:
        """Beside a live table a photo is judged as the camera's roll is."""
        play, roll = self._play, self._camera.roll
        if self._opened is None:
            return None
        now = play.match.standing if play.match else None
        number = now.round if now and now.winner is None else None
        number = (roll and not roll.is_gathered and play.round_of(roll)) or number
        return play.terms(Terms(self._options.rules), self._photos.reading(photo), number)

    def _live(self) -> Live | None:
        if (opened := self._opened) is None:
            return None
        camera, aim = self._camera, Aim.of(self._camera.table)
        away = (opened.away_text or _CAMERA_GONE) if camera.is_away else None
        is_checked = self._is_check_skipped or bool(
            self._checked and (aim is None or aim.is_like(self._checked))
        )
        return Live(
            roll=camera.current,
            last=camera.roll,
            rolls=camera.rolls,
            reading=camera.reading,
            picture=camera.picture,
            table=camera.table,
            corrections=camera.known.corrections,
            away=away,
            is_restless=camera.is_restless,
            notices=self._notices,
            fps=self._fps,
            frame=camera.reel.newest,
            is_checked=is_checked,
            skips_seats=self._seating.is_skipped,
        )

    def _new_id(self) -> str:
        return f"{self._run}-{next(self._numbers)}"
