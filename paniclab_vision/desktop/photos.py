"""Open a photo, whatever its format or name, upright and no larger than is useful."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image

from paniclab_vision.desktop import formats
from paniclab_vision.desktop.libraries import cannot_load
from paniclab_vision.desktop.pixels import OPENCV
from paniclab_vision.language import InputError
from paniclab_vision.vision.arrays import Array
from paniclab_vision.vision.crops import Pyramid
from paniclab_vision.vision.picture import MOST_MEGAPIXELS, Picture, usual_reduction

Photo = str | os.PathLike[str] | bytes | bytearray | memoryview | Array
_OPENCV_FLAGS = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}
_LARGE = 40_000_000
"""Pixels. Pillow holds up to four copies of a picture, and OpenCV one, but in fewer forms."""
_MOST_BYTES_PER_PIXEL = 8


def open_picture(photo: Photo, reduction: int | None = None) -> Picture:
    if isinstance(photo, np.ndarray):
        return _from_array(photo)
    if isinstance(photo, bytes | bytearray | memoryview):
        return _decode(BytesIO(photo), photo, reduction)
    if not isinstance(photo, str | os.PathLike):
        raise InputError("A photo is a path, the bytes of a file, or a BGR array.")
    with _opened(photo) as stream:
        return (
            _decode(stream, photo, reduction) if stream.seekable() else open_picture(stream.read())
        )


def read_photo(path: str) -> bytes:
    with _opened(path) as stream:
        return stream.read()


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    try:
        if os.path.isdir(path):
            raise InputError("This is a folder with no photo in it.")
        with open(path, "rb") as stream:
            yield stream
    except InputError:
        raise
    except (FileNotFoundError, ValueError):
        raise InputError("There is no such file. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(
            "The file cannot be opened: {reason}.", reason=str(error.strerror)
        ) from None


def jpeg(image: Array, quality: int) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


async def encoded(picture: Picture) -> bytes:
    """Fine enough to be judged again."""
    return jpeg(picture.image, 93)


def _from_array(image: Array) -> Picture:
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] not in (3, 4) or not image.size:
        raise InputError("An array must be a BGR picture: height by width by 3, of uint8.")
    return Picture(
        Pyramid(np.ascontiguousarray(image[..., :3]), OPENCV), (image.shape[1], image.shape[0])
    )


def _decode(stream: BinaryIO, photo: Photo, reduction: int | None) -> Picture:
    head = stream.read(formats.HEAD_BYTES)
    if not head:
        raise InputError("The file is empty. Copy or take the photo again.")
    if not (name := formats.format_of(head)):
        raise InputError("The file is not a picture. Use JPEG, HEIC, AVIF, PNG, WebP, TIFF or BMP.")
    pixels = 0
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = None if name == "WebP" else formats.open_lazily(stream, name)
            header = formats.webp_header(stream) if opened is None else _header(opened, name)
            pixels = header.size[0] * header.size[1]
            if pixels > MOST_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            reduction = reduction or usual_reduction(pixels)
            orientation = header.orientation
            if name == "Jpeg" and opened and opened.mode == "RGB":
                image = _jpeg(stream, reduction)
            elif name in ("Png", "WebP", "Tiff", "Bmp") and _is_large(pixels):
                image = _large(stream, reduction, opened)
            else:
                opened = opened or formats.open_lazily(stream, name)
                image, orientation = _other(opened, reduction), formats.orientation_of(opened)
                header = formats.Header(opened.size, orientation)
            image = _upright(image, orientation)
    except Image.DecompressionBombError:
        raise InputError(
            "The picture has more than {most} megapixels. Make it smaller.", most=MOST_MEGAPIXELS
        ) from None
    except ImportError as error:
        raise cannot_load(error) from None
    except Exception as error:  # Each decoder has its own exceptions.
        raise _why_not_decoded(error, pixels) from None
    width, height = header.size[::-1] if orientation > 4 else header.size
    again = partial(open_picture, photo) if reduction > 1 else None
    return Picture(Pyramid(image, OPENCV), (width, height), reduction, again)


def _header(opened: Image.Image, name: str) -> formats.Header:
    # Both decoders turn a TIFF by themselves.
    orientation = 1 if name == "Tiff" else formats.orientation_of(opened, loading=False)
    return formats.Header(opened.size, orientation)


def _is_large(pixels: int) -> bool:
    """Pillow also refuses to decode more than the limit that the calling program has set."""
    return pixels > min(_LARGE, Image.MAX_IMAGE_PIXELS or _LARGE)


def _why_not_decoded(error: Exception, pixels: int) -> InputError:
    """Most decoders report a failed allocation as they do a broken file, so we try one too."""
    try:
        np.empty(pixels * _MOST_BYTES_PER_PIXEL, np.uint8)
    except MemoryError as failure:
        error = failure
    if isinstance(error, MemoryError):
        return InputError(
            "There is not enough memory for this picture. Close other programs, or make it smaller."
        )
    return InputError("The picture is cut off or damaged. Copy or take the photo again.")


def _jpeg(stream: BinaryIO, reduction: int) -> Array:
    """OpenCV is quicker than Pillow, but some versions paint a cut-off file's rest grey."""
    scan = stream.tell()
    stream.seek(0)
    data = stream.read()
    if data.rfind(b"\xff\xd9", scan) < 0:
        raise EOFError
    return _by_opencv(data, reduction)


def _large(stream: BinaryIO, reduction: int, opened: Image.Image | None) -> Array:
    # OpenCV reduces these formats by skipping pixels, so the last halving is ours.
    done = reduction // 2 if reduction > 2 else reduction
    if opened and opened.format == "TIFF" and formats.orientation_of(opened, loading=False) > 4:
        done = 1  # It squeezes a TIFF that it has turned into the shape that it had before.
    stream.seek(0)
    image = _by_opencv(stream.read(), done)
    while done < reduction:
        image, done = OPENCV.halved(image), 2 * done
    return image


def _by_opencv(data: bytes, reduction: int) -> Array:
    flags = _OPENCV_FLAGS[reduction] | cv2.IMREAD_IGNORE_ORIENTATION
    image = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if image is None:
        raise OSError
    return image


def _other(opened: Image.Image, reduction: int) -> Array:
    opened.load()
    if opened.mode.startswith("I"):
        opened = Image.fromarray((np.asarray(opened) >> 8).astype(np.uint8))
    rgb = opened if opened.mode == "RGB" else opened.convert("RGB")
    reduced = rgb.reduce(reduction) if reduction > 1 else rgb
    return cv2.cvtColor(np.asarray(reduced), cv2.COLOR_RGB2BGR)


def _upright(image: Array, orientation: int) -> Array:
    if orientation > 4:
        image = cv2.transpose(image)
    flip = (None, 1, -1, 0)[(orientation - 1) % 4]
    return image if flip is None else cv2.flip(image, flip)
