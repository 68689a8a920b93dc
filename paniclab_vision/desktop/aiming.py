"""Is the camera well set up, and what would make it better?"""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.language import Text
from paniclab_vision.referee.verdict import Verdict
from paniclab_vision.vision.arrays import length
from paniclab_vision.vision.focus import card_crops, is_sharp
from paniclab_vision.vision.picture import Picture

_SMALLEST_DIE = 15
_DIE_PER_TILE = 16 / 60
_DARKEST, _MOST_BURNT = 85, 0.35


@dataclass(frozen=True)
class Check:
    name: str
    good: bool
    text: Text


def _check(name: str, good: bool, fine: Text, advice: Text) -> Check:
    return Check(name, good, fine if good else advice)


def check_aim(picture: Picture, verdict: Verdict) -> list[Check]:
    if not verdict.ring or any(
        doubt.cause in ("no-game", "ring-cut", "ring-open") for doubt in verdict.doubts
    ):
        dark = Check("light", False, Text("The table is dark. Add light."))
        return [Check("ring", False, verdict.text)] + [dark] * bool(
            np.percentile(picture.image, 99) < _DARKEST
        )
    corners = np.array([place.corners for place in verdict.ring])
    crops = card_crops(picture, corners)
    dice = [spot.size for spot in verdict.dice_at.values()] or [
        np.median(length(corners[:, 1] - corners[:, 0])) * _DIE_PER_TILE
    ]
    die = round(float(np.median(dice)))
    burnt = (crops.min(axis=3) > 250).mean(axis=(1, 2))
    # Glare lifts the blacks that every card has.
    blacks, whites = np.percentile(crops.max(axis=3), (2, 98), axis=(1, 2))
    washed = (blacks > 0.72 * whites) | (burnt > _MOST_BURNT + 1.5 * np.median(burnt))
    return [
        _check(
            "ring",
            bool(((corners >= 0) & (corners <= picture.size)).all()),
            Text("The whole ring is in view: {count} cards.", count=len(corners)),
            Text("The ring touches the picture's edge. Move the camera back a little."),
        ),
        _check(
            "dice",
            die >= _SMALLEST_DIE,
            Text("The dice are large enough: {pixels} pixels.", pixels=die),
            Text(
                "A die is only {pixels} pixels wide. Move the camera closer, or use a sharper one.",
                pixels=die,
            ),
        ),
        _check(
            "focus",
            is_sharp(picture, corners),
            Text("The picture is sharp."),
            Text("The picture is blurred. Focus the camera on the table, and wipe its lens."),
        ),
        _check(
            "light",
            bool(np.median(whites) >= _DARKEST),
            Text("There is enough light."),
            Text("The table is dark. Add light."),
        ),
        _check(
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
            if verdict.mirrored
            else Text("The picture is not mirrored."),
        ),
    ]
