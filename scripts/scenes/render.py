"""Draw a table as a camera sees it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, Array, length, rotation
from scripts.scenes.artwork import props
from scripts.scenes.camera import Camera
from scripts.scenes.paint import Color, any_color, oval, rounded_square, shade, some, with_alpha
from scripts.scenes.table import Die, Flat, Prop, Table

_GRID = np.stack(np.meshgrid(*[np.linspace(-0.42, 0.42, 6)] * 2), -1).reshape(-1, 2)
_THICKEST_CARD = 2.5
_CIRCLE = oval(0, 0, 1, 1)
_BALL = np.random.default_rng(0).normal(size=(260, 3))
_BALL /= np.linalg.norm(_BALL, axis=1, keepdims=True)


@dataclass(frozen=True)
class Rendering:
    table: Table
    camera: Camera
    image: Array
    cover: Array
    """Where hands and other props are."""
    litter: Array
    """Where chips, dice and tokens are."""
    cards: Array
    """Where cards are, also beneath those."""

    def hidden(self, at: Array, size: float, turn: float = 0, *, litter: bool = False) -> float:
        """The share of a square on the table that is covered or outside the picture."""
        return self._hidden(at + _GRID @ rotation(turn).T * size, litter=litter)

    def _hidden(self, points: Array, *, litter: bool) -> float:
        pixels = self.camera.project(points)
        x, y = pixels[self.camera.sees(pixels)].astype(int).T
        clear = self.cover[y, x] < 128
        if litter:
            clear &= self.litter[y, x] < 128
        return 1 - int(clear.sum()) / len(_GRID)

    def overlapped(self, card: Flat) -> Array:
        """For each point of a grid on the card, whether another card lies on it."""
        cards = self.table.cards_from_below()
        level = next((at for at, each in enumerate(cards) if each is card), len(cards))
        near = [each for each in cards[level + 1 :] if length(each.at - card.at) < 1.5 * card.size]
        points = card.at + _GRID @ rotation(card.turn).T * card.size
        return np.asarray(sum((each.covers(points) for each in near), np.zeros(len(points))) > 0)

    def card_hidden(self, card: Flat, *, litter: bool = False) -> float:
        """The share of a card that is covered, by other cards too, or outside the picture."""
        grid = _GRID[~self.overlapped(card)]
        return self._hidden(card.at + grid @ rotation(card.turn).T * card.size, litter=litter)

    def die_hidden(self, die: Die) -> float:
        size = self.table.stock.die_size
        ray = self.camera.towards(die.at)
        return self.hidden(die.at - ray[:2] / ray[2] * size, size, die.turn)


class _Painter:
    def __init__(self, rng: Generator, table: Table, camera: Camera) -> None:
        self.rng, self.stock, self.camera = rng, table.stock, camera
        self.image = self._tabletop(table.top)
        self.cover = np.zeros(camera.size[::-1], np.uint8)
        self.litter = np.zeros_like(self.cover)
        self.cards = np.zeros_like(self.cover)
        self.slant = rng.normal(0, 0.45, 2)
        self.darkness = rng.uniform(0.05, 0.6)
        self.sheen = 0.38 * rng.random() ** 2
        self.gloss = (0.6 if table.stock.deck == "box" else 0.25) * rng.random() ** 2
        # A lens sets its exposure so that a glossy die does not burn out altogether.
        self.die_light = rng.uniform(0.85, 1.28 - 0.55 * self.gloss)
        self.die_white = np.array(some(rng, (20, 260), (0, 0.07), (0.85, 1)))
        self.side_light = rng.uniform(0.45, 1.05)
        self.chip = some(rng, (-8, 10), (0.45, 0.95), (0.6, 1))

    def _tabletop(self, top: Array) -> Array:
        square = UNIT_SQUARE * 300
        texels = square @ rotation(self.rng.uniform(0, 6.3)).T / self.rng.uniform(0.9, 2)
        seen = replace(self.camera, barrel=0).project(square)
        warp = cv2.getPerspectiveTransform(
            (texels + 256).astype(np.float32), seen.astype(np.float32)
        )
        # Wrapping by hand: OpenCV's reflection crawls near the horizon.
        tiled = cv2.copyMakeBorder(top, 512, 512, 512, 512, cv2.BORDER_REFLECT)
        warp = warp @ np.array([[1, 0, -512], [0, 1, -512], [0, 0, 1]])
        return cv2.warpPerspective(tiled, warp, self.camera.size, borderValue=any_color(self.rng))

    def _window(self, pixels: Array, pad: float) -> tuple[tuple[slice, slice], Array, Array] | None:
        low = np.maximum(np.floor(pixels.min(0) - pad), 0).astype(int)
        high = np.minimum(np.ceil(pixels.max(0) + pad), self.camera.size).astype(int)
        if (high <= low).any():
            return None
        return (slice(low[1], high[1]), slice(low[0], high[0])), low, high - low

    def _lay(
        self, where: tuple[slice, slice], colors: Array, alpha: Array, mask: Array | None
    ) -> None:
        share = alpha.astype(np.float32) / 255
        self.image[where] = cv2.blendLinear(colors, self.image[where], share, 1 - share)
        if mask is not None:
            np.maximum(mask[where], alpha, out=mask[where])

    def sprite(
        self, sprite: Array, quad: Array, mask: Array | None = None, shadow: float = 0
    ) -> None:
        """Lay a sprite on four corners; with `shadow`, only its shade, that many pixels soft."""
        if (window := self._window(quad, 2 + 2 * shadow)) is None:
            return
        where, low, size = window
        wanted = np.maximum(length(quad[[1, 3]] - quad[0]) * 1.25, 4)
        while (sprite.shape[1::-1] > 2 * wanted).all():
            sprite = cv2.resize(sprite, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        soften = np.maximum(np.round(sprite.shape[1::-1] / wanted), 1).astype(int) | 1
        sprite = cv2.GaussianBlur(sprite, soften.tolist(), 0)
        corners = ((UNIT_SQUARE + 0.5) * sprite.shape[1::-1] + 0.5).astype(np.float32)
        sprite = cv2.copyMakeBorder(sprite, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
        sprite[[0, -1], :, 3] = sprite[:, [0, -1], 3] = 0
        warp = cv2.getPerspectiveTransform(corners, (quad - low).astype(np.float32))
        seen = cv2.warpPerspective(sprite, warp, size.tolist())
        alpha = cv2.extractChannel(seen, 3)
        if shadow:
            self._darken(where, alpha, shadow)
        else:
            self._lay(where, cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR), alpha, mask)

    def _darken(self, where: tuple[slice, slice], alpha: Array, soft: float) -> None:
        alpha = cv2.blur(alpha, (int(2 * soft) | 1,) * 2)
        light = cv2.cvtColor(
            255 - cv2.convertScaleAbs(alpha, alpha=self.darkness), cv2.COLOR_GRAY2BGR
        )
        self.image[where] = cv2.multiply(self.image[where], light, scale=1 / 255)

    def solid(self, pixels: Array, color: Color | None, mask: Array | None = None) -> None:
        """Fill the hull of some points with a colour, or with shade when there is none."""
        soft = 0 if color is not None else 1 + 0.1 * float(np.ptp(pixels[:, 0]))
        if (window := self._window(pixels, 2 + 2 * soft)) is None:
            return
        where, low, size = window
        fine = np.zeros(size[::-1] * 3, np.uint8)
        hull = cv2.convexHull(((pixels - low) * 48 + 16).astype(np.int32))
        cv2.fillConvexPoly(fine, hull, (255,), cv2.LINE_8, 4)
        alpha = cv2.resize(fine, size.tolist(), interpolation=cv2.INTER_AREA)
        if color is None:
            self._darken(where, alpha, soft)
        else:
            self._lay(where, np.full((*alpha.shape, 3), color, np.uint8), alpha, mask)

    def flat(self, flat: Flat) -> None:
        rng, project = self.rng, self.camera.project
        is_disc = flat.name in self.stock.discs
        lift = rng.uniform(0, 4, 4) * rng.random() if self.stock.deck == "shapes" else 1.0
        lift = lift + min(flat.layer, 2) * _THICKEST_CARD * (rng.random() if flat.layer else 0)
        quad = project(flat.corners(), lift)
        if not self.camera.sees(quad, -2).any():
            return
        art = (self.stock.discs if is_disc else self.stock.tiles)[
            "back" if flat.face_down else flat.name
        ]
        veil = self.sheen * rng.uniform(0.3, 1.3)
        tone = np.diag([*np.full(3, (1 - veil) * rng.uniform(0.88, 1.08)), 1])
        art = cv2.transform(art, np.column_stack([tone, [235 * veil] * 3 + [0]]))
        self.sprite(art, project(flat.corners() + self.slant * 2), shadow=1)
        if flat.layer and rng.random() < 0.6:
            self._edge(flat, quad)
        self.sprite(art, quad, self.litter if is_disc else self.cards)

    def _edge(self, flat: Flat, top: Array) -> None:
        """The cardboard's edge, which shows where a card lies on another."""
        outline = np.vstack([top, self.camera.project(flat.corners())])
        middle = outline.mean(axis=0)
        color = shade((200, 210, 215), self.rng.uniform(0.2, 1.1))
        self.solid(middle + (outline - middle) * self.rng.uniform(0.96, 1.02), color)

    def cylinder(self, at: Array, radius: float, height: float, color: Color, mask: Array) -> None:
        rim, project = at + _CIRCLE * radius, self.camera.project
        self.solid(project(np.vstack([rim, rim + self.slant * height])), None)
        self.solid(np.vstack([project(rim), project(rim, height)]), shade(color, 0.7), mask)
        self.solid(project(rim, height), color, mask)
        inner = shade(color, self.rng.uniform(0.6 if radius > 20 else 0.85, 1.05))
        self.solid(project(at + _CIRCLE * radius * 0.8, height), inner)

    def die(self, die: Die) -> None:
        stock, size = self.stock, self.stock.die_size
        # Its own chance, so that in a film a die looks the same whatever else has changed.
        rng = np.random.default_rng(int(die.turn * 1e9))
        spin, tip = np.eye(3), np.eye(3)
        spin[:2, :2], tip[1:, 1:] = rotation(die.turn), rotation(die.lean)
        turn = spin @ tip
        middle = die.height + size / 2 * (np.cos(die.lean) + np.sin(die.lean))

        def project(points: Array) -> Array:
            world = points @ turn.T * size
            return self.camera.project(world[:, :2] + die.at, world[:, 2] + middle)

        # A real die is a cube cut by a ball.
        cube = np.vstack([np.column_stack([UNIT_SQUARE, [z] * 4]) for z in (-0.5, 0.5)])
        ball = 0.866 - 0.17 * stock.die_roundness
        body = np.vstack([cube * ball / 0.866, np.clip(_BALL * ball, -0.5, 0.5)])
        world = body @ turn.T * size
        self.solid(
            self.camera.project(world[:, :2] + die.at + (world[:, 2:] + middle) * self.slant),
            None,
        )
        self.solid(
            project(body),
            shade(list(self.die_white), self.die_light * min(0.45 + self.side_light / 2, 1)),
            self.litter,
        )
        view = self.camera.towards(die.at) @ turn
        normals = np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 1]])
        for normal, name in zip(normals, [*die.sides, die.top], strict=True):
            if normal @ view < 0.06:
                continue
            frame = (
                np.eye(3)[:2] if normal[2] else np.array([[normal[1], -normal[0], 0], [0, 0, -1]])
            )
            facing = turn @ normal
            side_light = self.side_light - 0.25 * facing[:2] @ self.slant
            light = 1 - (1 - side_light) * (1 - max(facing[2], 0) ** 2)
            quad = normal / 2 + np.roll(UNIT_SQUARE, rng.integers(4), 0) @ frame
            face = self._die_face(rng, name, float(np.clip(light, 0.3, 1.05)))
            if normal[2] and (glare := min(die.glare, 1)):
                face[..., :3] = face[..., :3] * (1 - glare) + 255 * glare
            self.sprite(face, project(quad))

    def _die_face(self, rng: Generator, name: str, light: float) -> Array:
        art, stock = self.stock.faces[name], self.stock
        pad = round(32 * (1 - stock.print_size))
        art = cv2.resize(art, (64 - 2 * pad,) * 2, interpolation=cv2.INTER_AREA)
        art = cv2.copyMakeBorder(art, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=(255,) * 3)
        if rng.random() < 0.35 and stock.deck == "box":
            # A lens blurs light, not bytes, so white eats into thin dark lines.
            eaten = rng.uniform(0.3, 1)
            art = cv2.addWeighted(
                cv2.dilate(art, np.ones((3, 3), np.uint8)), eaten, art, 1 - eaten, 0
            )
        veil = self.gloss * rng.uniform(0.3, 1.1) * (1 if light == 1 else rng.random())
        white = self.die_white * light * self.die_light
        mix = (np.eye(3) + rng.normal(0, 0.035, (3, 3)) @ (np.eye(3) - 1 / 3)) * (1 - veil)
        art = cv2.transform(art, np.column_stack([mix * white[:, None] / 255, white * veil]))
        return with_alpha(art, rounded_square(64, 0.5 * stock.die_roundness))

    def prop(self, prop: Prop) -> None:
        rng, project = np.random.default_rng(prop.seed), self.camera.project
        if prop.kind == "mug":
            color = any_color(rng) if rng.random() < 0.5 else (225, 230, 232)
            self.cylinder(prop.at, rng.uniform(32, 48), rng.uniform(20, 100), color, self.cover)
            return
        if prop.kind == "hand":
            art, height = (
                props.hand(rng),
                np.array([8, 8, 1, 1]) + rng.uniform(0, 110) * np.array([0.1, 0.1, 1, 1]),
            )
            outline = (
                (UNIT_SQUARE + np.array([0, 0.44])) * props.HAND_SIZE * rng.uniform(0.72, 1.12)
            )
        elif prop.kind == "tin":
            art, height = props.tin(rng, self.stock.tin), np.full(4, 40)
            outline = UNIT_SQUARE * (100, 125) * rng.uniform(0.9, 1.2)
        else:
            art, height = props.sheet(rng), np.full(4, 5)
            outline = UNIT_SQUARE * rng.uniform((70, 130), (140, 200))
        corners = prop.at + outline @ rotation(prop.turn).T
        soft = rng.uniform(2, 9) * float(length(self.camera.axes(prop.at)).max())
        self.sprite(art, project(corners + height[:, None] * self.slant), shadow=min(soft + 1, 30))
        if prop.kind == "tin":
            walls = prop.at + (corners - prop.at) * 0.95
            color = some(rng, (170, 220), (0.3, 0.9), (0.15, 0.6))
            self.solid(np.vstack([project(walls), project(walls, height)]), color, self.cover)
        self.sprite(art, project(corners, height), self.cover)


def render(rng: Generator, table: Table, camera: Camera) -> Rendering:
    painter = _Painter(rng, table, camera)
    for flat in (*table.cards_from_below(), *table.discs):
        painter.flat(flat)
    for chip in table.chips:
        color = shade(painter.chip, rng.uniform(0.85, 1.1))
        painter.cylinder(chip, rng.uniform(7.5, 9.5), 2.5, color, painter.litter)
    for die in sorted(table.dice, key=lambda die: camera.towards(die.at)[2]):
        painter.die(die)
    for prop in sorted(table.props, key=lambda prop: prop.kind == "hand"):
        painter.prop(prop)
    return Rendering(table, camera, painter.image, painter.cover, painter.litter, painter.cards)
