"""Is the camera well set up, and what would make it better?"""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.locales import Language, Text
from paniclab_vision.referee.table import Table
from paniclab_vision.vision.flaws import (
    DARKEST,
    blacks_and_whites,
    card_crops,
    is_sharp,
    washed_out,
)
from paniclab_vision.vision.imaging.arrays import length, median
from paniclab_vision.vision.imaging.picture import Picture

_SMALLEST_DIE_PX = 15  # Smaller ones are often declined.
_DIE_PER_TILE = 16 / 60  # Their sides, in millimetres.
_RACE_FPS = 24  # Slower cameras leave many races to the players.
_SAME_AIM_SHARE = 0.15  # Of the picture: a ring that has moved less is seen as before.
_RACE_ROOM_CARDS = 0.4  # To the picture's edge. An arm must be seen before it is on a card.
_MOST_UNREAD_CARDS = 1  # One seldom decides a round, and is asked about when it does.
_HIDDEN_SHARE = 0.5  # A card that is covered more than this says nothing about the camera.


@dataclass(frozen=True)
class Check:
    """One check of a camera's set-up, with its praise or its advice."""

    name: str
    good: bool
    text: Text

    def to_dict(self, lang: Language) -> dict[str, str | bool]:
        """Return the check as `calibrate --json` gives it."""
        return {"check": self.name, "good": self.good, "message": self.text.say(lang)}


@dataclass(frozen=True)
class Aim:
    """How a camera has the ring in its picture."""

    size: tuple[int, int]
    box: tuple[int, int, int, int]
    """The ring's left, top, right and bottom."""

    @classmethod
    def of(cls, table: Table) -> "Aim | None":
        """Return the aim that a table was seen with, or None if no ring was."""
        if not (table.ring and table.size):
            return None
        xs, ys = zip(*(place.center or (0, 0) for place in table.ring), strict=True)
        return cls(table.size, (round(min(xs)), round(min(ys)), round(max(xs)), round(max(ys))))

    def is_like(self, other: "Aim") -> bool:
        """Tell whether two aims show the ring in much the same place."""
        shifts = (abs(ours - theirs) for ours, theirs in zip(self.box, other.box, strict=True))
        return self.size == other.size and max(shifts) < _SAME_AIM_SHARE * min(self.size)


def is_hard_to_read(table: Table) -> bool:
    """Tell whether so many cards in plain view are unread that rounds would go undecided."""
    unread = [place for place in table.ring if not place.card and place.covered < _HIDDEN_SHARE]
    return len(unread) > _MOST_UNREAD_CARDS


def _check_with_praise_or_advice(name: str, good: bool, fine: Text, advice: Text) -> Check:
    return Check(name, good, fine if good else advice)


def check_aim(picture: Picture, table: Table, no_ring: Text | None) -> list[Check]:
    """Check what judging needs. `no_ring` says why no whole ring is in view."""
    if no_ring:
        dark = Check("light", False, Text("The table is dark. Add light."))
        sample = np.sort(picture.image[::8, ::8], axis=None)
        return [Check("ring", False, no_ring)] + [dark] * bool(
            sample[-sample.size // 100] < DARKEST
        )
    corners = np.array([place.corners for place in table.ring])
    crops = card_crops(picture, corners)
    dice = [spot.size for spot in table.dice_at.values()] or [
        median(length(corners[:, 1] - corners[:, 0])) * _DIE_PER_TILE
    ]
    die = round(median(np.array(dice)))
    whites, washed = blacks_and_whites(crops)[1], washed_out(crops)
    return [
        _check_with_praise_or_advice(
            "ring",
            bool(((corners >= 0) & (corners <= picture.size)).all()),
            Text("The whole ring is in view: {count} cards.", count=len(corners)),
            Text("The ring touches the picture's edge. Move the camera back a little."),
        ),
        _check_with_praise_or_advice(
            "dice",
            die >= _SMALLEST_DIE_PX,
            Text("The dice are large enough: {pixels} pixels.", pixels=die),
            Text(
                "A die is only {pixels} pixels wide. Move the camera closer, or use a sharper one.",
                pixels=die,
            ),
        ),
        _check_with_praise_or_advice(
            "focus",
            is_sharp(crops),
            Text("The picture is sharp."),
            Text("The picture is blurred. Focus the camera on the table, and wipe its lens."),
        ),
        _check_with_praise_or_advice(
            "light",
            bool(median(whites.astype(float)) >= DARKEST),
            Text("There is enough light."),
            Text("The table is dark. Add light."),
        ),
        _check_with_praise_or_advice(
            "glare",
            not washed.any(),
            Text("There is no glare."),
            Text(
                "Glare washes out number {position}. Move the lamp to one side.",
                position=int(washed.argmax()) + 1,
            ),
        ),
        Check(
            "mirror",
            True,
            Text("The camera mirrors its picture; I will turn it back.")
            if table.mirrored
            else Text("The picture is not mirrored."),
        ),
    ]


def check_race(table: Table, no_ring: Text | None, fps: float | None) -> list[Check]:
    """Check what naming the first hand needs. Judging works without it, so this is only advice."""
    checks = []
    if fps:
        checks.append(
            _check_with_praise_or_advice(
                "rate",
                round(fps) >= _RACE_FPS,
                Text("{fps} pictures a second are enough for a race.", fps=round(fps)),
                Text(
                    "At {fps} pictures a second, hands under {gap} ms apart are a close call. "
                    "For a race, use 30 or more.",
                    fps=round(fps),
                    gap=round(2000 / fps),
                ),
            )
        )
    if not no_ring:
        corners = np.array([place.corners for place in table.ring])
        sides = length(corners[:, 1] - corners[:, 0])
        room = np.minimum(corners, np.array(table.size) - corners).min(axis=(1, 2)) / sides
        checks.append(
            _check_with_praise_or_advice(
                "room",
                bool(room.min() >= _RACE_ROOM_CARDS),
                Text("There is space for hands round the ring."),
                Text(
                    "There is little space for hands beside number {position}. "
                    "For a race, move the camera back or the ring to the middle.",
                    position=int(room.argmin()) + 1,
                ),
            )
        )
    return checks
