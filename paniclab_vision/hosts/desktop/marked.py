"""The marked picture. Every mark has its own shape, so that colour is never the only cue."""

import cv2
import numpy as np

from paniclab_vision.game.ruling import Move, Ruling
from paniclab_vision.referee.explain.route_geometry import Leg, RingGeometry
from paniclab_vision.referee.verdict import Verdict
from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, Array, length
from paniclab_vision.vision.imaging.picture import Picture

Color = tuple[int, int, int]
_INK_BGR = (59, 29, 34)
_WHITE_BGR = (255, 255, 255)
_GOLD_BGR = (26, 210, 255)
_SKY_BGR = (255, 214, 110)
_PINK_BGR = (110, 80, 255)
_LONG_SIDE_PX = 1800  # Sharp on any screen, and small enough to send.
_UNIT_RANGE_PX = (55, 130)  # Marks grow with the cards, but stay legible and modest.
_FONT = cv2.FONT_HERSHEY_DUPLEX
_FLAG = np.array([[0, 0], [0, -0.62], [0.46, -0.45], [0.04, -0.28], [0.04, 0]])


def marked_picture(picture: Picture, verdict: Verdict) -> Array:
    """Return a photo with its route, answer and doubts drawn in, above a strip of its dice."""
    zoom = _LONG_SIDE_PX / max(picture.image.shape[:2])
    size = np.maximum(np.array(picture.image.shape[1::-1]) * zoom, 1).astype(int).tolist()
    photo = cv2.resize(
        picture.image, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    )
    if not verdict.table.ring:
        return photo
    marks = _Marks(photo, verdict, zoom / picture.reduction)
    if verdict.ruling:
        marks.draw_route(verdict.ruling)
    marks.draw_doubts()
    marks.draw_numbers()
    if verdict.answer is not None:
        marks.draw_answer(verdict.answer)
    return np.vstack([marks.image, marks.dice_strip()])


def _line(image: Array, points: Array, color: Color, width: float, *, closed: bool = False) -> None:
    """Draw a line with a dark edge, so that it shows on any table."""
    pixels = [points.round().astype(np.int32)]
    for paint, extra in ((_INK_BGR, 5), (color, 0)):
        cv2.polylines(image, pixels, closed, paint, max(int(width), 1) + extra, cv2.LINE_AA)


def _draw_filled_polygon(image: Array, points: Array, color: Color) -> None:
    _line(image, points, color, 1, closed=True)
    cv2.fillPoly(image, [points.round().astype(np.int32)], color, cv2.LINE_AA)


def _draw_centred_text(image: Array, text: str, center: Array, height: float, color: Color) -> None:
    weight = 2
    scale = height / cv2.getTextSize("8", _FONT, 1, weight)[0][1]
    width = cv2.getTextSize(text, _FONT, scale, weight)[0][0]
    origin = int(center[0] - width / 2), int(center[1] + height * 0.42)
    cv2.putText(image, text, origin, _FONT, scale, color, weight, cv2.LINE_AA)


def _star_points(center: Array, radius: float, points: int, inner_share: float) -> Array:
    angles = np.arange(2 * points) * np.pi / points
    radii = np.tile([radius, radius * inner_share], points)[:, None]
    return np.asarray(center + radii * np.stack([np.sin(angles), -np.cos(angles)], 1))


def _circle_points(center: Array, radius: float) -> Array:
    return _star_points(center, radius, 16, 1)


class _Marks:
    """A dimmed photo to draw on. Sizes are in units, which are about one card's side."""

    def __init__(self, photo: Array, verdict: Verdict, scale: float) -> None:
        self._photo, self._verdict, self._scale = photo, verdict, scale
        self._geometry = RingGeometry(verdict.table)
        self._unit = float(np.clip(self._geometry.card_side * scale, *_UNIT_RANGE_PX))
        self.image = cv2.convertScaleAbs(photo, alpha=0.62 if verdict.answer is not None else 0.85)

    def _to_marked_pixels(self, points: object) -> Array:
        return np.asarray(np.array(points) * self._scale)

    def _frame(self, place: int, margin: float) -> Array:
        """Return a card's outline, grown by that many units."""
        corners = self._to_marked_pixels(self._verdict.table.ring[place].corners)
        edges = np.roll(corners, -1, 0) - corners
        edges /= length(edges)[:, None] + 1e-6
        return np.asarray(corners + (np.roll(edges, 1, 0) - edges) * margin * self._unit)

    def _draw_text_badge(self, text: str, center: Array, radius: float, color: Color) -> None:
        _draw_filled_polygon(self.image, _circle_points(center, radius), color)
        _draw_centred_text(self.image, text, center, radius * 1.15, _INK_BGR)

    def draw_numbers(self) -> None:
        """Number the cards, for typed corrections, and circle the tokens."""
        for place in range(len(self._verdict.table.ring)):
            center = self._to_marked_pixels(self._geometry.label_point(place))
            self._draw_text_badge(str(place + 1), center, 0.19 * self._unit, _WHITE_BGR)
        for token in self._verdict.table.tokens:
            circle = _circle_points(self._to_marked_pixels(token.center), 0.27 * self._unit)
            _line(self.image, circle, _WHITE_BGR, 2, closed=True)

    def draw_route(self, ruling: Ruling) -> None:
        """Draw the start, the arrows and the mutations, and cross out the cards that leave."""
        for place in ruling.remove:
            for diagonal in ([0, 2], [1, 3]):
                _line(self.image, self._frame(place, -0.1)[diagonal], _PINK_BGR, 0.05 * self._unit)
        route = self._geometry.route(ruling)
        for leg in route.legs:
            self._draw_route_arrow(leg)
        for step, stop in zip(ruling.route, route.stops, strict=True):
            if step.move is Move.MUTATE:
                _draw_filled_polygon(
                    self.image,
                    _star_points(self._to_marked_pixels(stop), 0.16 * self._unit, 2, 1),
                    _SKY_BGR,
                )
        _line(self.image, self._frame(ruling.start, 0.04), _SKY_BGR, 0.05 * self._unit, closed=True)
        if route.stops:
            _draw_filled_polygon(
                self.image, self._to_marked_pixels(route.stops[0]) + _FLAG * self._unit, _SKY_BGR
            )

    def _draw_route_arrow(self, leg: Leg) -> None:
        start, end = self._to_marked_pixels([leg.start, leg.end])
        dashes = max(int(float(length(end - start)) / (0.33 * self._unit)), 1) if leg.is_duct else 1
        for dash in np.linspace(start, end, 2 * dashes).reshape(-1, 2, 2):
            _line(self.image, dash, _WHITE_BGR, 0.045 * self._unit)
        _draw_filled_polygon(self.image, self._to_marked_pixels(leg.arrowhead), _WHITE_BGR)

    def draw_answer(self, place: int) -> None:
        """Light the answer up, frame it, and point to it with a star."""
        lit = np.zeros(self.image.shape[:2], np.uint8)
        cv2.fillPoly(lit, [self._frame(place, 0.12).astype(np.int32)], (255,))
        self.image[lit > 0] = self._photo[lit > 0]
        stem = self._to_marked_pixels([self._geometry.inside(place, cards) for cards in (0.2, 0.8)])
        _line(self.image, stem, _GOLD_BGR, 0.13 * self._unit)
        _line(self.image, self._frame(place, 0.13), _GOLD_BGR, 0.13 * self._unit, closed=True)
        _draw_filled_polygon(
            self.image, _star_points(stem[1], 0.66 * self._unit, 5, 0.55), _GOLD_BGR
        )
        _draw_centred_text(self.image, str(place + 1), stem[1], 0.4 * self._unit, _INK_BGR)

    def draw_doubts(self) -> None:
        """Frame each card and die that is in doubt."""
        for doubt in self._verdict.doubts:
            die = self._verdict.table.dice_at.get("lab" if doubt.die == "arrow" else str(doubt.die))
            if doubt.place is not None:
                frame = self._frame(doubt.place, 0.08)
            elif die:
                frame = self._to_marked_pixels(die.center + UNIT_SQUARE * 2.4 * die.size)
            else:
                continue
            _line(self.image, frame, _PINK_BGR, 0.09 * self._unit, closed=True)
            self._draw_text_badge("?", frame[frame[:, 1].argmin()], 0.27 * self._unit, _PINK_BGR)

    def dice_strip(self) -> Array:
        """Return a strip with each die enlarged, beside the face that was read."""
        width, table = self.image.shape[1], self._verdict.table
        cell = width // 4
        side = max(cell // 4, 8)
        strip = np.full((side + 24, width, 3), _INK_BGR, np.uint8)
        faces = dict(table.dice)
        if "arrow" in faces:
            faces["lab"] = f"{faces['lab'] or '?'} {faces.pop('arrow') or '?'}"
        for index, (die, face) in enumerate(faces.items()):
            left = index * cell + 12
            if (spot := table.dice_at.get(die)) and left + side < width:
                reach = max(int(2 * spot.size * self._scale), 2)
                center = self._to_marked_pixels(spot.center).tolist()
                crop = cv2.getRectSubPix(self._photo, (reach, reach), center)
                enlarged = cv2.resize(crop, (side, side), interpolation=cv2.INTER_CUBIC)
                strip[12:-12, left : left + side] = enlarged
            middle = np.array([left + (side + cell - 12) / 2, 12 + side / 2])
            _draw_centred_text(strip, face or "?", middle, side * 0.3, _WHITE_BGR)
        return strip
