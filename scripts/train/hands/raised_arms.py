"""Arms with height, heads and chests, as any camera sees them on a patch of the stage."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.tracking.stabilise.view import TILE_PIXELS
from paniclab_vision.vision.imaging.arrays import Array, rotation
from scripts.scenes.camera import Camera
from scripts.scenes.paint import any_color, log_uniform, pick
from scripts.scenes.play.gestures import Gesture, Move, any_gesture, seated
from scripts.scenes.play.limbs import Lighting, any_lighting, draw_arm, landmarks
from scripts.scenes.table import TILE

NOW = 10.0
_FINE, _RING = 2, 290
"""They are drawn so many times larger; and the ring's radius in millimetres."""


@dataclass(frozen=True)
class View:
    """A patch of the stage, somewhere on a ring."""

    camera: Camera
    light: Lighting
    middle: Array
    """On the table."""

    @classmethod
    def any(cls, rng: Generator, side: int) -> "View":
        tilt = rng.uniform(0, 20) if rng.random() < 0.6 else rng.uniform(20, 48)
        distance, size = rng.uniform(800, 1700), (_FINE * side, _FINE * side)
        focal = _FINE * TILE_PIXELS / TILE * distance * log_uniform(rng, 0.9, 1.1)
        camera = Camera(
            size, focal, distance, np.radians(tilt), rng.uniform(0, 7), rng.uniform(0, 7)
        )
        middle = rotation(rng.uniform(0, 7))[:, 0] * _RING * rng.uniform(0.6, 1.3)
        x, y = np.array(size) / 2 - camera.project(middle)
        return cls(replace(camera, shift=(x, y)), any_lighting(rng, 1 / 60), middle)

    def on_table(self, pixel: Array) -> Array:
        place = self.middle
        for _ in range(2):
            miss = _FINE * pixel - self.camera.project(place)
            place = place + np.linalg.solve(self.camera.axes(place), miss)
        return place

    def marks(self, gesture: Gesture, time: float) -> Array:
        """As `ArmShape.marks`, in the patch."""
        points = landmarks(gesture, time)
        return np.asarray((self.camera.project(points[:, :2], points[:, 2]) + 0.5) / _FINE - 0.5)

    def draw(
        self, image: Array, gestures: list[Gesture], time: float, *, is_seen: bool = True
    ) -> list[Array]:
        """On an image of floats. Returns each arm's alpha."""
        size, alphas = image.shape[1::-1], []
        fine = cv2.resize(
            cv2.convertScaleAbs(image), self.camera.size, interpolation=cv2.INTER_NEAREST
        )
        for gesture in gestures:
            alpha = np.zeros(fine.shape[:2], np.uint8)
            draw_arm(fine, self.camera, self.light, gesture, time, is_seen=is_seen, alpha=alpha)
            alphas.append(cv2.resize(alpha, size, interpolation=cv2.INTER_AREA) / np.float32(255))
        image[:] = cv2.resize(fine, size, interpolation=cv2.INTER_AREA)
        return alphas


def any_gestures(rng: Generator, goals: list[Array], wait: float) -> list[Gesture]:
    """One for each place on the table, the lowest first. Some are on their way at `NOW`."""
    side, gestures = rng.uniform(0, 7), list[Gesture]()
    for goal in goals:
        side = side + rng.uniform(0.5, 1.3) if rng.random() < 0.6 else rng.uniform(0, 7)
        player = seated(rng, rotation(side)[:, 0], _RING, in_view=rng.random() < 0.6)
        if gestures and rng.random() < 0.35:
            player = replace(player, skin=(skin := gestures[0].player.skin), hand=skin)
        player = replace(player, hair=any_color(rng) if rng.random() < 0.5 else None)
        gesture = replace(any_gesture(rng, player), twist=rng.normal(0, 0.22))
        luck, takes = rng.random(), rng.uniform(0.2, 0.5)
        if luck < 0.5:
            height = rng.uniform(30, 100) * (luck < 0.1)
            gesture.moves.append(Move(0, 1, goal, 0, height))
        elif luck < 0.87:
            arrives = NOW + rng.uniform(-wait, pick(rng, [wait, 0.6 * takes]))
            gesture.reach(goal, arrives, takes, rng.uniform(0.7, 0.95))
        else:
            gesture.moves.append(Move(0, 1, goal, 0))
            away = pick(rng, [player.rest, goal + rng.normal(0, 70, 2)])
            leaves = NOW - rng.uniform(0, 0.5) * takes
            gesture.moves.append(Move(leaves, leaves + takes, away, rng.uniform(10, 60)))
        gestures.append(gesture)
    gestures = [gestures[at] for at in rng.permutation(len(gestures))]
    return sorted(gestures, key=lambda each: each.at(NOW)[1] > 35)


def under_hard_lamp(rng: Generator, view: View) -> View:
    """Its shadows have fingers."""
    lamp = any_lighting(rng, view.light.shutter, "bulb").lamps[0]
    depth = rng.uniform(0.3, 0.85) * np.array(lamp.depth) / max(lamp.depth)
    hard = replace(lamp, spread=log_uniform(rng, 0.01, 0.1), depth=tuple(depth))
    return replace(view, light=replace(view.light, lamps=(hard,)))
