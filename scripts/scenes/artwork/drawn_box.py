"""The project's own drawings of the box's traits. Each draw is a slightly different box."""

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.game.cards import BOX, Amoeba, Card, Lab, MutationRoom
from paniclab_vision.vision.imaging.arrays import Array
from scripts.scenes.paint import (
    BLACK,
    WHITE,
    Color,
    Sketch,
    any_color,
    blend,
    clouds,
    oval,
    rounded,
    shade,
    some,
)

_TENTACLE = (
    *((34, 6), (66, 6), (72, 34), (71, 66), (97, 86), (90, 91), (75, 82), (77, 97), (68, 95)),
    *((59, 83), (52, 99), (44, 95), (42, 83), (30, 97), (24, 93), (29, 81), (8, 92), (6, 84)),
    *((29, 66), (27, 34)),
)
_SLUG = (
    *((35, 22), (42, 22), (46, 40), (62, 40), (68, 22), (75, 22), (68, 46), (69, 62), (77, 80)),
    *((66, 95), (36, 94), (22, 80), (6, 78), (14, 69), (38, 76), (48, 64), (43, 44)),
)


class DrawnBox:
    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self.inks = {
            "orange": (some(rng, (-10, 12), (0.62, 0.95), (0.75, 1)),
                       some(rng, (18, 36), (0.65, 0.95), (0.88, 1))),
            "purple": (some(rng, (255, 315), (0.5, 0.9), (0.22, 0.72)),
                       some(rng, (178, 208), (0.6, 1), (0.4, 0.85))),
        }  # fmt: skip
        self.labs = {
            "red": some(rng, (-12, 8), (0.55, 0.95), (0.45, 1)),
            "yellow": some(rng, (38, 57), (0.7, 1), (0.8, 1)),
            "blue": some(rng, (176, 215), (0.45, 1), (0.28, 0.9)),
        }
        self.green = some(rng, (68, 125), (0.45, 0.95), (0.5, 0.92))
        self.room = some(rng, (190, 380), (0, 0.3), (0.08, 0.5))
        if rng.random() < 0.2:
            self.room = some(rng, (205, 240), (0.3, 0.7), (0.15, 0.45))

    def tiles(self) -> dict[str, Array]:
        drawings = {card.name: self._tile(card).image for card in dict.fromkeys(BOX)}
        return drawings | {"back": self._back().image}

    def faces(self) -> dict[str, Array]:
        """Die faces on pure white."""
        rng, faces = self.rng, {}
        for shape in ("tentacle", "slug"):
            faces[shape] = face = Sketch((255, 255, 255))
            self._silhouette(face, shape, (50, 50), rng.uniform(0.58, 0.9), None)
        discs = {name: self._swirl(name, vivid=True) for name in self.inks}
        discs |= {name: self._grey(name) for name in ("striped", "dotted")}
        paints = {
            "red": some(rng, (-10, 8), (0.5, 0.95), (0.75, 1)),
            "yellow": some(rng, (44, 58), (0.7, 1), (0.88, 1)),
            "blue": some(rng, (182, 215), (0.45, 1), (0.55, 0.92)),
        }
        arrow = np.array([(-17, -19), (-17, 19), (29, 0)]) * rng.uniform(0.7, 1.3, 2) + 50
        for lab, paint in paints.items():
            for name, ink in (("white", WHITE), ("black", shade(BLACK, rng.uniform(0.5, 2.2)))):
                discs[f"{lab}-{name}"] = disc = Sketch(paint)
                disc.fill(arrow, ink)
        for name, disc in discs.items():
            faces[name] = Sketch((255, 255, 255))
            faces[name].inset(disc, 50, 50, rng.uniform(42, 48))
        return {name: face.image for name, face in faces.items()}

    def _tile(self, card: Card) -> Sketch:
        match card:
            case Amoeba():
                return self._amoeba(card)
            case Lab(color):
                return self._lab(color)
            case MutationRoom(trait):
                return self._mutation_room(trait)
        return self._vent()

    def _ground(self, color: Color) -> Sketch:
        sketch = Sketch(color)
        slope = np.linspace(0, 1, sketch.side, dtype=np.float32)[:, None]
        waves = 0.3 * clouds(self.rng, (sketch.side,) * 2, 3, 5)
        low = shade(color, self.rng.uniform(0.7, 1))
        sketch.image = blend(shade(color, 1.08), low, np.round((slope + waves) * 5) / 5)
        return sketch

    def _body(self, shape: str) -> tuple[list[Array], list[tuple[float, float, float]]]:
        """Outlines, and each eye's centre and radius."""
        rng = self.rng
        points = np.array(_TENTACLE if shape == "tentacle" else _SLUG, float)
        outline = rounded(points + rng.normal(0, 1.1, points.shape))
        if shape == "tentacle":
            return [outline], [(rng.uniform(49, 55), rng.uniform(31, 39), rng.uniform(9, 12))]
        radius = rng.uniform(6, 7.8)
        eyes = [(x, rng.uniform(16, 19), radius) for x in (38.0, 72.0)]
        return [outline, *(oval(x, y, size + 4, size + 4) for x, y, size in eyes)], eyes

    def _pattern(self, pattern: str, ground: Color, ink: Color, scale: float) -> Sketch:
        rng, sketch = self.rng, Sketch(ground)
        if pattern == "striped":
            pitch, sag = scale * rng.uniform(15, 23), rng.uniform(0, 12)
            width = pitch * rng.uniform(0.36, 0.55)
            xs = np.linspace(-5, 105, 9)
            for y in np.arange(-rng.uniform(0, pitch), 115, pitch):
                sketch.line(np.stack([xs, y - sag * (xs / 50 - 1) ** 2], 1), ink, width)
            return sketch
        pitch, stretch = scale * rng.uniform(7.5, 11), rng.uniform(1, 1.7)
        unit = sketch.side * 0.16
        for row, y in enumerate(np.arange(0, 105, pitch)):
            for x in np.arange(row % 2 * pitch / 2, 105, pitch):
                dx, dy, size = rng.random(3) * (0.4, 0.4, 0.14) * pitch
                size += 0.11 * pitch
                center = int((x + dx) * unit), int((y + dy) * unit)
                axes = int(size * unit), int(size * stretch * unit)
                cv2.ellipse(sketch.image, center, axes, 0, 0, 360, ink, -1, cv2.LINE_AA, 4)
        return sketch

    def _amoeba(self, amoeba: Amoeba) -> Sketch:
        rng, sketch = self.rng, self._ground(self.green)
        ground, ink = self.inks[amoeba.color]
        outlines, eyes = self._body(amoeba.shape)
        sketch.fill(oval(52, 90, 40, 6), shade(self.green, 0.65))
        for outline in outlines:
            sketch.line(outline, shade(ground, 0.3), rng.uniform(1.5, 3), closed=True)
        skin = self._pattern(amoeba.pattern, ground, ink, 1)
        dusk = Sketch(BLACK)
        dusk.image = cv2.convertScaleAbs(skin.image, alpha=rng.uniform(0.62, 1))
        side = 82 if amoeba.shape == "tentacle" else 28
        skin.show(dusk, [oval(side, rng.uniform(60, 80), rng.uniform(20, 32), 32)])
        sketch.show(skin, outlines)
        for x, y, radius in eyes:
            for share, color in ((1.12, BLACK), (1, WHITE), (0.5, ink), (0.28, BLACK)):
                sketch.disc(x, y, radius * share, color)
        return sketch

    def _lab(self, color: str) -> Sketch:
        rng, paint = self.rng, self.labs[color]
        sketch, steel = self._ground(paint), shade(WHITE, rng.uniform(0.45, 0.75))
        turn = np.linspace(0, 1, 150)
        arch = np.stack([50 - 30 * np.cos(turn * np.pi), 68 - 48 * np.sin(turn * np.pi) ** 0.5], 1)
        sketch.line(arch + 2 * np.stack([np.cos(turn * 130), np.sin(turn * 130)], 1), WHITE, 0.8)
        sketch.fill(oval(50, 36, 16, 13), steel)
        sketch.box(32, 35, 68, 74, BLACK)
        sketch.box(34, 37, 66, 72, [(part + 190) / 2 for part in paint])
        sketch.box(35, rng.uniform(44, 54), 65, 71, shade(paint, rng.uniform(0.8, 1.2)))
        for x, y, radius in rng.uniform((39, 42, 1.5), (61, 68, 3.5), (6, 3)):
            sketch.line(oval(x, y, radius, radius), shade(paint, 0.4), 0.8, closed=True)
        sketch.fill([(33, 73), (67, 73), (73, 83), (27, 83)], steel)
        sketch.fill([(20, 65), (26, 80), (14, 80)], any_color(rng))
        sketch.box(75, 66, 84, 78, any_color(rng))
        long, wide, edge = rng.uniform((7, 3, 7), (9.5, 4.8, 10))
        for x in (27, 50, 73):
            for way, y, ink in ((-1, edge, BLACK), (1, 100 - edge, WHITE)):
                back = x - way * long
                sketch.fill([(back, y - wide), (back, y + wide), (x + way * long, y)], ink)
        return sketch

    def _vent(self) -> Sketch:
        rng, sketch = self.rng, Sketch(self.room)
        edge, steel = rng.uniform(1, 13), some(rng, (180, 380), (0, 0.1), (0.55, 0.9))
        sketch.box(edge - 1, edge - 1, 101 - edge, 101 - edge, BLACK)
        sketch.box(edge, edge, 100 - edge, 100 - edge, steel)
        left, width = edge + rng.uniform(9, 14), rng.uniform(1.8, 3.6)
        for y in np.linspace(left, 100 - left, rng.integers(7, 11)):
            sketch.line([(left, y - 1.5), (100 - left, y - 1.5)], shade(steel, 1.2), 2)
            sketch.line([(left, y), (100 - left, y)], shade(steel, 0.25), width)
        for x in (edge + 5, 95 - edge):
            for y in (edge + 5, 95 - edge):
                sketch.disc(x, y, 1.8, shade(steel, 0.35))
        return sketch

    def _swirl(self, color: str, *, vivid: bool = False) -> Sketch:
        rng, (one, other) = self.rng, self.inks[color]
        if vivid and color == "purple":
            one = some(rng, (275, 335), (0.5, 0.9), (0.4, 0.88))
        sketch, xs = Sketch(one), np.linspace(0, 100, 12)
        ys = 72 - 0.44 * xs - rng.uniform(4, 12) * np.sin(xs * np.pi / 50)
        sketch.fill([*zip(xs, ys, strict=True), (100, 100), (0, 100)], other)
        return sketch

    def _grey(self, pattern: str) -> Sketch:
        dark, light = (shade(WHITE, gain) for gain in self.rng.uniform((0.1, 0.62), (0.42, 0.95)))
        return self._pattern(pattern, dark, light, 1.6 if pattern == "striped" else 2.7)

    def _silhouette(
        self, sketch: Sketch, shape: str, at: tuple[float, float], scale: float, rim: Color | None
    ) -> None:
        outlines, eyes = self._body(shape)
        outlines = [(outline - 50) * scale + at for outline in outlines]
        for outline in outlines if rim else ():
            sketch.line(outline, rim or WHITE, 2.6, closed=True)
        for outline in outlines:
            sketch.fill(outline, BLACK)
        for x, y, radius in eyes:
            x, y = (np.array([x, y]) - 50) * scale + at
            sketch.disc(
                x,
                y,
                radius * scale * self.rng.uniform(0.75, 1.15),
                shade(WHITE, self.rng.uniform(0.6, 1)),
            )
            sketch.disc(x, y, radius * scale * self.rng.uniform(0.35, 0.7), BLACK)

    def _mutation_room(self, trait: str) -> Sketch:
        rng, sketch = self.rng, Sketch(self.room)
        grey = [part + rng.uniform(45, 60) for part in self.room]
        angles = np.linspace(-1.7, -3, 8)
        arc = np.stack([np.cos(angles), np.sin(angles)], 1) * 32
        for way in (1, -1):
            sketch.line(50 + way * arc, grey, 7)
            sketch.fill(50 + way * np.array([(-41, -7), (-23, -6), (-33, 7)]), grey)
        flask = [(45, 35), (55, 35), (55, 44), (64, 66), (36, 66), (45, 44)]
        sketch.fill([(42, 51), (58, 51), (63, 65), (37, 65)], shade(self.green, 1.1))
        sketch.line(flask, WHITE, 1.8, closed=True)
        radius = rng.uniform(12, 15.5)
        for index, (x, y) in enumerate(rng.normal([(78, 24), (21, 77)], 1.2)):
            if trait == "shape":
                self._silhouette(sketch, ("slug", "tentacle")[index], (x, y), radius / 42, WHITE)
                continue
            sketch.disc(x, y, radius + 1.2, WHITE)
            if trait == "color":
                sketch.inset(self._swirl(("orange", "purple")[index]), x, y, radius)
            else:
                sketch.inset(self._grey(("dotted", "striped")[index]), x, y, radius)
        return sketch

    def _back(self) -> Sketch:
        """Any lettering on any ground: boxes differ, and a back only has to be no card."""
        rng = self.rng
        sketch = Sketch(self.room if rng.random() < 0.7 else any_color(rng))
        rows = (((14, 80), self.inks["purple"][0], 5), ((48, 122), self.green, 3))
        for at, ink, count in rows:
            word = "".join(rng.choice(list("Pabcilnoe"), count))
            for color, grow in ((WHITE, 5), (ink, 2)):
                mask = np.zeros(sketch.image.shape[:2], np.uint8)
                cv2.putText(mask, word, at, cv2.FONT_HERSHEY_DUPLEX, 1.6, (255,), 2)
                sketch.image[cv2.dilate(mask, np.ones((2 * grow,) * 2, np.uint8)) > 99] = color
        for x, y, radius in rng.uniform((55, 10, 2), (90, 30, 6), (4, 3)):
            sketch.disc(x, y, radius, self.inks["purple"][1])
        return sketch
