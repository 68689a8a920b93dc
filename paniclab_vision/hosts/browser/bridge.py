"""The engine's ports, made from what a worker's JavaScript hands over."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from datetime import datetime
from functools import partial
from typing import Any, cast

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.crops import Pyramid
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.imaging.pixels import Pixels
from paniclab_vision.vision.networks import Networks

Js = Any
"""A proxy of a JavaScript object. `page/hosts/app/engine.js` says what each one has."""


def _copy_js_array_to_numpy(typed: Js, dtype: type[np.generic], shape: tuple[int, ...]) -> Array:
    typed.assign_to((array := np.empty(shape, dtype)).reshape(-1).data)
    return array


class _LazyPyramid(Pyramid):
    """A pyramid whose levels are each made straight from the source: most are never wanted."""

    def __init__(self, image: Js, pixels: Pixels) -> None:
        self.image, self._made, self.pixels = image, dict[int, Array](), pixels
        self.size: tuple[int, int] = image.width, image.height

    def level(self, index: int) -> Array:
        index = min(index, min(self.size).bit_length() - 1)
        if index - 1 in self._made and index not in self._made:
            self._made[index] = self.pixels.halved(self._made[index - 1])
        elif index not in self._made:
            self._made[index] = self.part(index, 0, 0, self.size[0] >> index, self.size[1] >> index)
        return self._made[index]

    def part(self, index: int, left: int, top: int, right: int, bottom: int) -> Array:
        made = np.empty((bottom - top, right - left, 3), np.uint8)
        self.image.level(index, made.reshape(-1).data, left, top, right, bottom)
        return made


def frame_picture(image: Js, pixels: Pixels) -> Picture:
    """Wrap a camera's frame, whose pixels stay in JavaScript until they are needed."""
    return Picture(pyramid := _LazyPyramid(image, pixels), pyramid.size)


def photo_picture(photo: Js, pixels: Pixels, reduction: int) -> Picture:
    """Wrap a decoded photo, `reduction` times smaller."""
    again = partial(photo_picture, photo, pixels) if reduction > 1 else None
    size = photo.width, photo.height
    return Picture(_LazyPyramid(photo.reduced(reduction), pixels), size, reduction, again)


async def encoded(picture: Picture) -> bytes:
    """Encode a picture as a JPEG, with the browser's encoder."""
    return bytes((await cast("_LazyPyramid", picture.pyramid).image.jpeg()).to_bytes())


def networks_of(run: Callable[..., Js]) -> Networks:
    """Return the networks, each of which JavaScript runs by its name."""

    async def network(name: str, images: Array) -> Array:
        output = await run(name, np.ascontiguousarray(images).reshape(-1).data, *images.shape)
        return _copy_js_array_to_numpy(output.data, np.float32, tuple(output.dims))

    return Networks(*(partial(network, one.name) for one in fields(Networks)))


class BrowserStorage:
    """The stored files, all in memory. JavaScript stores each write, and says if it could not."""

    def __init__(self, files: Js, store: Callable[[str, bytes], object]) -> None:
        self._files = {name: bytes(data.to_bytes()) for name, data in files}
        self._store = store

    def read(self, name: str) -> bytes | None:
        """Return a file's bytes, or None if there is no such file."""
        return self._files.get(name)

    def write(self, name: str, data: bytes) -> None:
        """Replace a file."""
        self._files[name] = data
        self._store(name, data)

    def names(self, folder: str) -> list[str]:
        """List the files in a folder."""
        return [name.partition("/")[2] for name in self._files if name.startswith(f"{folder}/")]

    def locked(self) -> AbstractContextManager[None]:
        """Lock nothing, since only one tab has the table."""
        return nullcontext()

    def file_location(self, name: str) -> str:
        """Return a file's name for a message."""
        return name

    def now(self) -> datetime:
        """Return the local time."""
        return datetime.now()
