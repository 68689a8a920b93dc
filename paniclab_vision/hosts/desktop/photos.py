"""Open a photo, whatever its format or name, upright and no larger than is useful."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from io import BytesIO
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from paniclab_vision.hosts.desktop.libraries import cannot_load
from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.locales import InputError
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.crops import Pyramid
from paniclab_vision.vision.imaging.picture import Picture, check_size, usual_reduction

Photo = str | os.PathLike[str] | bytes | bytearray | memoryview | Array
_OPENCV_FLAGS = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "WEBP", "TIFF", "AVIF")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"mif1", b"msf1")
_RAW_SIGNATURES = ((0, b"FUJIFILM"), (0, b"IIRO"), (0, b"IIU\0"), (8, b"CR\2"), (4, b"ftypcrx "))
"""Where each lies in a file: Fujifilm's, Olympus's, Panasonic's, and Canon's two."""
_SUB_PICTURES_TAG, _SUBFILE_TYPE_TAG, _DNG_VERSION_TAG = 330, 254, 50706
_END_OF_JPEG = b"\xff\xd9"
_DECODERS_LOOKAHEAD = bytes(32)
_PILLOW = threading.Lock()
_LARGE_PIXELS = 40_000_000
"""Pillow holds up to four copies of a picture, and OpenCV one, but in fewer forms."""
_MOST_BYTES_PER_PIXEL = 8
_COLOR_CHANNELS = ((3,), (4,))


def open_picture(photo: Photo, reduction: int | None = None) -> Picture:
    """Decode a path, a file's bytes or a BGR array, or raise InputError with the reason."""
    if isinstance(photo, np.ndarray):
        return _from_array(photo)
    if isinstance(photo, bytes | bytearray | memoryview):
        return _decode(BytesIO(photo), photo, reduction)
    if not isinstance(photo, str | os.PathLike):
        raise InputError("A photo is a path, the bytes of a file, or a BGR array.")
    with _open_photo_file(photo) as stream:
        return (
            _decode(stream, photo, reduction) if stream.seekable() else open_picture(stream.read())
        )


def read_photo(path: str) -> bytes:
    """Return a photo's bytes, or raise InputError with the reason."""
    with _open_photo_file(path) as stream:
        return stream.read()


@contextmanager
def _open_photo_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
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
    """Encode a BGR array."""
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


async def encoded(picture: Picture) -> bytes:
    """Encode a picture as a JPEG that is fine enough to be judged again."""
    return jpeg(picture.image, 93)


def _from_array(image: Array) -> Picture:
    if image.dtype != np.uint8 or image.shape[2:] not in _COLOR_CHANNELS or not image.size:
        raise InputError("An array must be a BGR picture: height by width by 3, of uint8.")
    return Picture(
        Pyramid(np.ascontiguousarray(image[..., :3]), OPENCV), (image.shape[1], image.shape[0])
    )


def is_photo(path: str) -> bool:
    """Whether a file is a still. A GIF may move, and a bare MJPEG video begins like a photo."""
    try:
        with _open_photo_file(path) as stream, _without_pillow_size_limit():
            return _open_image_header(stream).format != "GIF" and not path.lower().endswith(
                (".mjpg", ".mjpeg")
            )
    except InputError:
        return False


@contextmanager
def _without_pillow_size_limit() -> Iterator[None]:
    """Let Pillow open the largest phone photos. The calling program gets its limit back."""
    with _PILLOW, warnings.catch_warnings(action="ignore"):
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _open_image_header(stream: BinaryIO) -> Image.Image:
    """Open an image without decoding it, or raise InputError for a file that is none."""
    head = stream.read(12)
    stream.seek(0)
    if not head:
        raise InputError("The file is empty. Copy or take the photo again.")
    if any(head.startswith(signature, at) for at, signature in _RAW_SIGNATURES):
        raise _raw_file_error()
    try:
        return _refuse_raw_tiff(Image.open(stream, formats=_FORMATS))
    except UnidentifiedImageError:
        # Registering the plug-in would change the calling program's Pillow.
        if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS:
            stream.seek(0)
            heif: Image.Image = import_module("pillow_heif").HeifImageFile(stream)
            return heif
        if any(Image.OPEN[name][1](head + bytes(4)) for name in ("JPEG", "PNG", "TIFF", "AVIF")):  # type: ignore[misc]
            raise
    raise InputError("The file is not a picture. Use JPEG, HEIC, AVIF, PNG, WebP, TIFF or BMP.")


def _refuse_raw_tiff(opened: Image.Image) -> Image.Image:
    """Refuse a raw file that has opened as a TIFF, whose first picture is only a preview."""
    tags = getattr(opened, "tag_v2", {})
    if _DNG_VERSION_TAG in tags or (_SUB_PICTURES_TAG in tags and tags.get(_SUBFILE_TYPE_TAG)):
        raise _raw_file_error()
    return opened


def _raw_file_error() -> InputError:
    return InputError("This is a camera's raw file, which I cannot read. Export it as a JPEG.")


def _decode(stream: BinaryIO, photo: Photo, reduction: int | None) -> Picture:
    width = height = 0
    try:
        with _without_pillow_size_limit():
            width, height = (opened := _open_image_header(stream)).size
            check_size(width, height)
            reduction, kind = reduction or usual_reduction(width * height), opened.format
            is_plain_jpeg = kind in ("JPEG", "MPO") and opened.mode == "RGB"
            is_large = width * height > _LARGE_PIXELS and kind in ("PNG", "WEBP", "TIFF", "BMP")
            image = None if is_plain_jpeg or is_large else _decode_with_pillow(opened, reduction)
            del opened
        if image is None:
            image = (
                _decode_jpeg(stream, reduction)
                if is_plain_jpeg
                else _decode_large_image(stream, reduction, kind)
            )
    except InputError:
        raise
    except ImportError as error:
        raise cannot_load(error) from None
    except Exception as error:  # Each decoder has its own exceptions.
        raise _why_not_decoded(error, width * height or _LARGE_PIXELS) from None
    is_turned = (image.shape[1] > image.shape[0]) != (width > height)
    size = (height, width) if is_turned else (width, height)
    again = partial(open_picture, photo) if reduction > 1 else None
    return Picture(Pyramid(image, OPENCV), size, reduction, again)


def _why_not_decoded(error: Exception, pixels: int) -> InputError:
    """Return the error for a failed decode: too little memory, or else a damaged file."""
    try:
        np.empty(pixels * _MOST_BYTES_PER_PIXEL, np.uint8)
    except MemoryError as failure:
        error = failure
    if isinstance(error, MemoryError):
        return InputError(
            "There is not enough memory for this picture. Close other programs, or make it smaller."
        )
    return InputError("The picture is cut off or damaged. Copy or take the photo again.")


def _decode_jpeg(stream: BinaryIO, reduction: int) -> Array:
    """Decode with OpenCV, or with Pillow if it may be cut off: OpenCV would paint the rest grey."""
    scan = stream.tell()
    stream.seek(0)
    data = stream.read()
    if data.rfind(_END_OF_JPEG, scan) >= 0:
        return _decode_with_opencv(data, reduction)
    # Pillow's decoder tells whether every row is there, if it may read a little past the last.
    with _without_pillow_size_limit():
        return _decode_with_pillow(Image.open(BytesIO(data + _DECODERS_LOOKAHEAD)), reduction)


def _decode_large_image(stream: BinaryIO, reduction: int, kind: str | None) -> Array:
    # OpenCV reduces these formats by skipping pixels, so the last halving is ours.
    # It squeezes a TIFF that it has turned into the shape that it had before.
    done = 1 if kind == "TIFF" else max(reduction // 2, min(reduction, 2))
    stream.seek(0)
    image = _decode_with_opencv(stream.read(), done)
    while done < reduction:
        image, done = OPENCV.halved(image), 2 * done
    return image


def _decode_with_opencv(data: bytes, reduction: int) -> Array:
    image = cv2.imdecode(np.frombuffer(data, np.uint8), _OPENCV_FLAGS[reduction])
    if image is None:
        raise OSError
    return image


def _decode_with_pillow(opened: Image.Image, reduction: int) -> Array:
    opened.load()
    with suppress(Exception):  # Broken EXIF data does not spoil the picture.
        ImageOps.exif_transpose(opened, in_place=True)
    if opened.mode.startswith("I"):
        opened = Image.fromarray((np.asarray(opened) >> 8).astype(np.uint8))
    rgb = opened if opened.mode == "RGB" else opened.convert("RGB")
    reduced = rgb.reduce(reduction) if reduction > 1 else rgb
    return cv2.cvtColor(np.asarray(reduced), cv2.COLOR_RGB2BGR)
