"""One table, behind one door: commands go in, and a state or a snapshot comes out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from random import Random
from typing import Any, get_args

from paniclab_vision.game.dice import DICE
from paniclab_vision.game.seats import Seats, checked_hour
from paniclab_vision.locales import ConflictError, InputError, Text
from paniclab_vision.referee.aiming import Aim
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.referee.options import JudgeOptions, Terms
from paniclab_vision.session import commands, scoring
from paniclab_vision.session.announcer import Event
from paniclab_vision.session.corrections import (
    corrections_after_tap,
    lessons_after_correction,
    typed,
)
from paniclab_vision.session.live.camera_input import CameraInput
from paniclab_vision.session.live.seat_taking import SeatTaking
from paniclab_vision.session.photo_input import PhotoInput
from paniclab_vision.session.play import Play
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import Live, Snapshot, State, TableState
from paniclab_vision.vision.learning.family_box import FamilyBox

_TEACHING = (commands.Correct, commands.Undo, commands.Redo)
"""A correction that a program types makes no lesson, since nobody saw the picture."""
_CAMERA_GONE = Text("The camera is gone. Plug it in again; the match goes on.")
_ROLLED_AGAIN = Text("The dice have been rolled again since.")


class Session:
    """A table in play. It has no thread, clock or file, and is driven by `apply` alone."""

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
        # Matches remember their rolls, so an earlier run's IDs must not come again.
        self._run, self._numbers = chance.randbytes(4).hex(), count(1)
        self._play = play = Play(calibration, snapshot.settings, self._options.rules)
        self._seating, self._photos = SeatTaking(play, seats or {}), PhotoInput(play)
        self._camera = camera = CameraInput(play, self._seating, self._options, self._new_roll_id)
        self._opened: commands.OpenCamera | None = None
        self._notices: Sequence[Text] = ()
        self._fps: float | None = None
        self._judged: str | None = None
        self._box, self._handlers = snapshot.box, self._handlers_by_command()
        play.id, play.match, table = snapshot.id, snapshot.match, snapshot.table
        self._checked, self._is_check_skipped = table.checked, False
        camera.known = table.ring
        if table.live:
            camera.last = play.restore(table.live).id
        if (roll := table.photo) and roll.photo:
            self._photos.keep(commands.KeepPhoto(roll.photo, roll.reading, snapshot.jpeg))
            self._photos.laid = play.restore(roll).id
        camera.restart()
        self._seating.enter_match()
        self._sync_rolls_with_sheet(len(play.match.rounds) if play.match else 0)

    def apply(self, command: commands.Command) -> list[Event]:
        """Carry out a command, and return the camera's events. Raises InputError if it cannot."""
        if isinstance(command, commands.Observe | commands.AddFrame):
            self._handlers[type(command)](command)
        else:
            self._apply_and_follow(command)
        events, self._camera.announcer.events = self._camera.announcer.events, []
        return events

    def view(self) -> State:
        """Return what the screens are drawn from."""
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
            live=self._live_table_state(),
            photo=self._photos.roll,
            judged=self._judged,
            rolls=dict(play.rolls),
            rounds=rounds,
            photos=dict(self._photos.kept),
            clips=camera.replays.clips(),
            box=self._box,
        )

    def snapshot(self) -> Snapshot:
        """Return all that a restart needs."""
        play, roll, photo = self._play, self._camera.roll, self._photos.roll
        live = roll if roll and not roll.is_gathered else None
        table = TableState(self._camera.known, self._checked, live, photo)
        jpeg = self._photos.kept[photo.photo].jpeg if photo and photo.photo else b""
        return Snapshot(play.id, play.match, play.settings, table, jpeg, self._box)

    def _handlers_by_command(self) -> dict[type, Callable[[Any], object]]:
        return dict.fromkeys(get_args(commands.ScoreCommand), self._apply_score_command) | {
            commands.NextRound: self._next_round,
            commands.Go: self._leave_lobby,
            commands.Seat: self._move_seat,
            commands.AwaitHands: self._await_hands,
            commands.Ready: self._end_ready_check,
            commands.Forget: self._forget_lessons,
            commands.Show: self._show_answer,
            commands.Hint: self._give_next_hint,
            commands.Throw: self._roll_screen_dice,
            commands.Correct: self._apply_tapped_correction,
            commands.CorrectTyped: self._apply_typed_corrections,
            commands.ChangeSettings: self._change_settings,
            commands.AnnouncePhoto: self._announce_photo,
            commands.WithdrawPhoto: self._photos.withdraw,
            commands.KeepPhoto: self._keep_photo,
            commands.LayPhoto: self._put_photo_on_screens,
            commands.SameRoll: self._photos.settle_doubt,
            commands.JudgePhoto: self._judge_photo,
            commands.OpenCamera: self._open_camera,
            commands.CloseCamera: self._close_camera,
            commands.Observe: self._observe,
            commands.AddFrame: self._add_replay_frame,
            commands.OpenMatch: self._switch_to_stored_match,
        }

    def _apply_and_follow(self, command: commands.Command) -> None:
        """Carry out a command, and bring the rolls and the lessons in step with the sheet."""
        play, correctable = self._play, self._correctable()
        match_id, match, rolls = play.id, play.match, dict(play.rolls)
        try:
            self._handlers[type(command)](command)
        except InputError:
            play.id, play.match, play.rolls = match_id, match, rolls
            raise
        if play.match is not match:
            self._sync_rolls_with_sheet(len(match.rounds) if match else 0)
        for name, roll in self._correctable().items():
            if (
                name in correctable
                and (before := correctable[name].corrections) != roll.corrections
            ):
                self._box = lessons_after_correction(
                    self._box, roll, before, adds=isinstance(command, _TEACHING)
                )

    def _correctable(self) -> dict[str, Roll]:
        """Return each roll, and between rolls the camera's ring."""
        rolls, camera = dict(self._play.rolls), self._camera
        if camera.reading and not camera.current:
            rolls[""] = Roll("", camera.reading, camera.known.corrections)
        return rolls

    def _sync_rolls_with_sheet(self, sheet_length: int) -> None:
        self._play.follow()
        self._camera.follow()
        self._photos.follow(sheet_length)

    # The sheet and the seats.

    def _apply_score_command(self, command: commands.ScoreCommand) -> None:
        self._play.match = scoring.apply(self._play.named(command.match), command)

    def _next_round(self, tap: commands.NextRound) -> None:
        """End the round that the tap names, and take its photo off the screens."""
        play = self._play
        if tap.round is not None:
            match = play.named(tap.match)
            is_retake = tap.roll is not None and tap.roll == self._photos.laid
            # After a look back at an earlier round, the last one goes on if it is still open.
            if tap.round == len(match.rounds) or (
                is_retake and match.rounds[-1:] and match.rounds[-1].result.is_over
            ):
                play.match = match.with_last_ended()
        if tap.roll and tap.roll == self._photos.laid:
            self._photos.clear()

    def _leave_lobby(self, tap: commands.Go) -> None:
        if (match := self._play.named(tap.match)).awaits_go:
            self._play.match = replace(match, awaits_go=False)
            self._end_ready_check(commands.Ready())

    def _move_seat(self, tap: commands.Seat) -> None:
        (player,) = scoring.players_of(self._play.named(tap.match), [tap.player])
        self._seating.seat(player, self._camera.known.bearing.back.of(checked_hour(tap.hour)))

    def _await_hands(self, tap: commands.AwaitHands) -> None:
        """Let these players take their seats in turn, each by putting a hand on a card."""
        scoring.players_of(self._play.named(tap.match), tap.players)  # It raises for a stranger.
        self._seating.await_hands(tuple(number - 1 for number in tap.players))

    def _switch_to_stored_match(self, command: commands.OpenMatch) -> None:
        """Play a stored match. For a new one, also seat its players and clear a stale photo."""
        play = self._play
        is_other, play.id, play.match = command.id != play.id, command.id, command.match
        if not is_other:
            return
        self._seating.enter_match()
        # A photo from before the match is not one of its rounds.
        photo = self._photos.roll
        if photo and not (play.round_of(photo) or (photo.is_aside and not photo.is_shown)):
            self._photos.clear()
        if reading := self._camera.reading:
            play.adopt_rules(reading)

    # The table's own choices.

    def _end_ready_check(self, _: commands.Ready) -> None:
        self._checked = Aim.of(self._camera.table) or self._checked
        self._is_check_skipped = True
        self._seating.skip()

    def _forget_lessons(self, _: commands.Forget) -> None:
        self._box = FamilyBox()

    def _change_settings(self, command: commands.ChangeSettings) -> None:
        self._play.settings = command.settings
        self._photos.apply_settings()

    # The roll on the table.

    def _require_roll_on_table(self, roll_id: str) -> Roll:
        if roll_id not in (self._camera.last, self._photos.laid) or roll_id not in self._play.rolls:
            raise ConflictError("{one}", one=_ROLLED_AGAIN)
        return self._play.rolls[roll_id]

    def _show_answer(self, tap: commands.Show) -> None:
        if roll := self._require_roll_on_table(tap.roll) if tap.roll else self._camera.roll:
            (self._photos if roll.photo else self._camera).show(roll)

    def _give_next_hint(self, tap: commands.Hint) -> None:
        if (roll := self._require_roll_on_table(tap.roll)).is_secret and tap.hints == roll.hints:
            self._play.put(replace(roll, hints=tap.hints + 1))

    def _roll_screen_dice(self, tap: commands.Throw) -> None:
        camera, is_live = self._camera, self._opened is not None
        last = camera.roll if is_live else self._photos.roll
        if (last and last.id) != tap.after:
            return
        table = last.verdict.table if last and not is_live else camera.table
        if (deck := table.deck) is None:
            raise InputError("Show me the ring first.")
        faces = {die: self._chance.choice(each) for die, each in DICE[deck].items()}
        if is_live:
            camera.begin(camera.time, faces)
            self._photos.laid = None
        elif last:
            self._photos.throw(last, self._new_roll_id(), faces)

    def _apply_tapped_correction(self, tap: commands.Correct) -> None:
        camera, roll = self._camera, self._require_roll_on_table(tap.roll) if tap.roll else None
        if roll and roll.photo:
            roll = self._play.correct(roll, corrections_after_tap(roll.corrections, tap))
            self._photos.record_and_reveal(
                roll, is_secret=self._photos.is_secret(roll) and not self._opened
            )
            return
        self._require_live_ring()
        if camera.current and not roll:
            raise ConflictError("{one}", one=_ROLLED_AGAIN)
        camera.correct(
            roll, corrections_after_tap(roll.corrections if roll else camera.known.corrections, tap)
        )

    def _apply_typed_corrections(self, command: commands.CorrectTyped) -> None:
        self._require_live_ring()
        camera, roll = self._camera, self._camera.current
        if reading := roll.reading if roll else camera.reading:
            rules = (roll.verdict.table if roll else camera.table).rules
            corrections = typed(reading, Terms(rules), command.options)
            camera.correct(roll or camera.begin(camera.time), corrections)

    def _require_live_ring(self) -> None:
        if self._opened is None or not (self._camera.table.ring or self._camera.current):
            raise InputError("There is no ring to correct yet.")

    # Photos.

    def _announce_photo(self, tap: commands.AnnouncePhoto) -> None:
        """Open a round for a photo that is on its way, unless a camera has the table."""
        if self._opened is None and tap.file_bytes > 0:
            self._photos.announce(tap.file_bytes)

    def _keep_photo(self, photo: commands.KeepPhoto) -> None:
        """Keep a photo that was read, and put it on the screens if a round waits for it."""
        self._photos.keep(photo)
        if self._photos.is_awaited(photo):
            self._put_photo_on_screens(commands.LayPhoto(photo.id))

    def _put_photo_on_screens(self, tap: commands.LayPhoto) -> None:
        self._photos.lay(tap, self._dispute_terms(tap.id))

    def _judge_photo(self, command: commands.JudgePhoto) -> None:
        self._judged = self._photos.judge(command, self._dispute_terms(command.id)).id

    def _dispute_terms(self, photo: str) -> Terms | None:
        """Return, beside a live table, the terms of the camera's roll or else of the next."""
        if self._opened is None:
            return None
        roll = Roll(photo, self._photos.reading(photo), asked=Terms(self._options.rules))
        if (live := self._camera.roll) and not live.is_gathered and self._play.round_of(live):
            roll = replace(roll, id=live.id, match=live.match, round=live.round)
        return self._play.terms(roll)

    # The camera.

    def _open_camera(self, command: commands.OpenCamera) -> None:
        """Give the table to a camera: clear the photo, and begin watching afresh."""
        self._opened, self._notices, self._photos.laid = command, (), None
        self._camera.is_away = self._is_check_skipped = False
        self._camera.restart()

    def _close_camera(self, command: commands.CloseCamera) -> None:
        """Take the table from its camera. A video's last race ends with it."""
        if command.has_ended:
            self._camera.gather()
        self._opened = None
        self._seating.await_hands(())
        self._camera.restart()

    def _observe(self, sighting: commands.Observe) -> None:
        """Take in what one frame showed. A new roll clears the photo from the screens."""
        camera, rolls = self._camera, self._camera.rolls
        self._opened = self._opened or commands.OpenCamera()
        self._notices, self._fps = sighting.notices, sighting.fps
        camera.see(sighting)
        if camera.rolls != rolls:
            self._photos.laid = None
        is_in_lobby = self._play.match and self._play.match.awaits_go
        if not is_in_lobby and any(one["event"] == "shown" for one in camera.announcer.events):
            self._end_ready_check(commands.Ready())

    def _add_replay_frame(self, frame: commands.AddFrame) -> None:
        self._camera.replays.add(frame.time, frame.jpeg)

    def _live_table_state(self) -> Live | None:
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
            frame=camera.replays.newest,
            is_checked=is_checked,
            skips_seats=self._seating.is_skipped,
        )

    def _new_roll_id(self) -> str:
        return f"{self._run}-{next(self._numbers)}"
