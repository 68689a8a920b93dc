"""The marked picture. Every mark has its own shape, so that colour is never the only cue."""

from itertools import pairwise

import cv2
import numpy as np

from paniclab_vision.game.ruling import Move, Ruling
from paniclab_vision.referee.verdict import Verdict
from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, Array, length
from paniclab_vision.vision.imaging.picture import Picture

Color = tuple[int, int, int]
"""Blue, green and red."""
_INK = (59, 29, 34)
_WHITE = (255, 255, 255)
_GOLD = (26, 210, 255)  # The answer.
_SKY = (255, 214, 110)  # The start, and mutations.
_PINK = (110, 80, 255)  # Doubts, and cards to take away.
_LONG_SIDE_PIXELS = 1800  # Sharp on a laptop, and small enough to send.
_FONT = cv2.FONT_HERSHEY_DUPLEX


def marked_picture(picture: Picture, verdict: Verdict) -> Array:
    """Draw a verdict on its photo, with the dice enlarged in a strip below."""
    zoom = _LONG_SIDE_PIXELS / max(picture.image.shape[:2])
    size = np.maximum(np.array(picture.image.shape[1::-1]) * zoom, 1).astype(int).tolist()
    photo = cv2.resize(
        picture.image, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    )
    if not verdict.table.ring:
        return photo
    marks = _Marks(photo, verdict, zoom / picture.reduction)
    if verdict.ruling:
        marks.route(verdict.ruling)
    marks.doubts()
    marks.numbers()
    if verdict.answer is not None:
        marks.answer(verdict.answer)
    return np.vstack([marks.image, marks.dice()])


def _line(image: Array, points: Array, color: Color, width: float, *, closed: bool = False) -> None:
    """Draw a line with a dark edge, so that it shows on any table."""
    for paint, extra in ((_INK, 5), (color, 0)):
        cv2.polylines(
            image,
            [points.round().astype(np.int32)],
            closed,
            paint,
            max(int(width), 1) + extra,
            cv2.LINE_AA,
        )


def _shape(image: Array, points: Array, color: Color) -> None:
    _line(image, points, color, 1, closed=True)
    cv2.fillPoly(image, [points.round().astype(np.int32)], color, cv2.LINE_AA)


def _text(image: Array, text: str, center: Array, height: float, color: Color) -> None:
    scale, weight = height / cv2.getTextSize("8", _FONT, 1, 2)[0][1], 2
    width = cv2.getTextSize(text, _FONT, scale, weight)[0][0]
    origin = int(center[0] - width / 2), int(center[1] + height * 0.42)
    cv2.putText(image, text, origin, _FONT, scale, color, weight, cv2.LINE_AA)


def _star(center: Array, radius: float, points: int, inner: float) -> Array:
    angles = np.arange(2 * points) * np.pi / points
    radii = np.tile([radius, radius * inner], points)[:, None]
    return np.asarray(center + radii * np.stack([np.sin(angles), -np.cos(angles)], 1))


class _Marks:
    """A dimmed photo to draw on. Sizes are in `unit`s, which are about one card's side."""

    def __init__(self, photo: Array, verdict: Verdict, scale: float) -> None:
        self.photo, self.verdict, self.scale = photo, verdict, scale
        self.corners = np.array([place.corners for place in verdict.table.ring]) * scale
        self.centers = self.corners.mean(axis=1)
        self.middle = self.centers.mean(axis=0)
        self.unit = float(
            np.clip(np.median(length(self.corners[:, 0] - self.corners[:, 2])) / 1.41, 55, 130)
        )
        self.image = cv2.convertScaleAbs(photo, alpha=0.62 if verdict.answer is not None else 0.85)

    def _inward(self, place: int, clearance: float) -> Array:
        """Return the point that many units past a card's inner edge."""
        way = self.middle - self.centers[place]
        reach = float(length(way)) + 1e-6
        edge = 0.85 * ((self.corners[place] - self.centers[place]) @ way).max() / reach
        return np.asarray(
            self.centers[place] + way / reach * min(edge + clearance * self.unit, 0.9 * reach)
        )

    def _frame(self, place: int, margin: float) -> Array:
        """Return a card's outline, grown by that many units."""
        rays = self.corners[place] - self.centers[place]
        edges = np.roll(rays, -1, 0) - rays
        edges /= length(edges)[:, None] + 1e-6
        return np.asarray(self.corners[place] + (np.roll(edges, 1, 0) - edges) * margin * self.unit)

    def _badge(self, text: str, center: Array, radius: float, color: Color) -> None:
        _shape(self.image, _star(center, radius, 16, 1), color)
        _text(self.image, text, center, radius * 1.15, _INK)

    def numbers(self) -> None:
        for place in range(len(self.centers)):
            self._badge(str(place + 1), self._inward(place, 0.24), 0.19 * self.unit, _WHITE)
        for token in self.verdict.table.tokens:
            center = np.array(token.center) * self.scale
            _line(self.image, _star(center, 0.27 * self.unit, 16, 1), _WHITE, 2, closed=True)

    def route(self, ruling: Ruling) -> None:
        for place in ruling.remove:
            for diagonal in ([0, 2], [1, 3]):
                _line(self.image, self._frame(place, -0.1)[diagonal], _PINK, 0.05 * self.unit)
        # Each lap runs further in, so that laps do not hide each other.
        count, travelled, points = len(self.centers), 0, [self._inward(ruling.start, 0.75)]
        for before, step in pairwise(ruling.route):
            travelled += (step.place - before.place) * (1 if ruling.clockwise else -1) % count
            points.append(self._inward(step.place, 0.75 + 0.4 * travelled / count))
            self._arrow(points[-2], points[-1], dashed=step.move is Move.OUT_OF_VENT)
        for step, point in zip(ruling.route, points, strict=False):
            if step.move is Move.MUTATE:
                _shape(self.image, _star(point, 0.16 * self.unit, 2, 1), _SKY)
        _line(self.image, self._frame(ruling.start, 0.04), _SKY, 0.05 * self.unit, closed=True)
        flag = np.array([[0, 0], [0, -0.62], [0.46, -0.45], [0.04, -0.28], [0.04, 0]])
        _shape(self.image, points[0] + flag * self.unit, _SKY)

    def _arrow(self, start: Array, end: Array, *, dashed: bool) -> None:
        span = float(length(end - start)) + 1e-6
        way, size = (end - start) / span, 0.13 * self.unit
        cuts = np.linspace(start, end, 2 * max(int(span / size / 2.5), 1) if dashed else 2)
        for dash in cuts.reshape(-1, 2, 2):
            _line(self.image, dash, _WHITE, 0.045 * self.unit)
        across, tip = way[::-1] * (-0.7, 0.7) * size, (start + end) / 2 + way * size
        _shape(
            self.image,
            np.array([tip, tip - 1.7 * size * way + across, tip - 1.7 * size * way - across]),
            _WHITE,
        )

    def answer(self, place: int) -> None:
        lit = np.zeros(self.image.shape[:2], np.uint8)
        cv2.fillPoly(lit, [self._frame(place, 0.12).astype(np.int32)], (255,))
        self.image[lit > 0] = self.photo[lit > 0]
        _line(
            self.image,
            np.array([self._inward(place, 0.2), self._inward(place, 0.8)]),
            _GOLD,
            0.13 * self.unit,
        )
        _line(self.image, self._frame(place, 0.13), _GOLD, 0.13 * self.unit, closed=True)
        center = self._inward(place, 0.8)
        _shape(self.image, _star(center, 0.66 * self.unit, 5, 0.55), _GOLD)
        _text(self.image, str(place + 1), center, 0.4 * self.unit, _INK)

    def doubts(self) -> None:
        for doubt in self.verdict.doubts:
            die = self.verdict.table.dice_at.get("lab" if doubt.die == "arrow" else str(doubt.die))
            if doubt.place is not None:
                frame = self._frame(doubt.place, 0.08)
            elif die:
                frame = (die.center + UNIT_SQUARE * 2.4 * die.size) * self.scale
            else:
                continue
            _line(self.image, frame, _PINK, 0.09 * self.unit, closed=True)
            self._badge("?", frame[frame[:, 1].argmin()], 0.27 * self.unit, _PINK)

    def dice(self) -> Array:
        """Return a strip with each die enlarged, beside the face that was read."""
        width = self.image.shape[1]
        cell, faces = width // 4, dict(self.verdict.table.dice)
        side = max(cell // 4, 8)
        strip = np.full((side + 24, width, 3), _INK, np.uint8)
        if "arrow" in faces:
            faces["lab"] = f"{faces['lab'] or '?'} {faces.pop('arrow') or '?'}"
        for index, (die, face) in enumerate(faces.items()):
            left = index * cell + 12
            if (spot := self.verdict.table.dice_at.get(die)) and left + side < width:
                reach = max(int(2 * spot.size * self.scale), 2)
                crop = cv2.getRectSubPix(
                    self.photo, (reach, reach), (np.array(spot.center) * self.scale).tolist()
                )
                strip[12:-12, left : left + side] = cv2.resize(
                    crop, (side, side), interpolation=cv2.INTER_CUBIC
                )
            _text(
                strip,
                face or "?",
                np.array([left + (side + cell - 12) / 2, 12 + side / 2]),
                side * 0.3,
                _WHITE,
            )
        return strip
