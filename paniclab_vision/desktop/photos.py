"""Open a photo, whatever its format or name, upright and no larger than is useful."""

import os
import warnings
from functools import partial
from io import BytesIO
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from paniclab_vision.desktop.pixels import OPENCV
from paniclab_vision.language import InputError
from paniclab_vision.vision.arrays import Array
from paniclab_vision.vision.crops import Pyramid
from paniclab_vision.vision.picture import MOST_MEGAPIXELS, Picture, usual_reduction

Photo = str | os.PathLike[str] | bytes | bytearray | memoryview | Array
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "WEBP", "TIFF", "AVIF")
_SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"II*\0", b"MM\0*")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_JPEG_FLAGS = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}
_ORIENTATION = 0x0112

# Pillow's own guard stops short of today's largest phone photos.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MOST_MEGAPIXELS * 10**6)


def open_picture(photo: Photo, reduction: int | None = None) -> Picture:
    if isinstance(photo, np.ndarray):
        return _from_array(photo)
    if isinstance(photo, bytes | bytearray | memoryview):
        return _decode(BytesIO(photo), photo, reduction)
    if not isinstance(photo, str | os.PathLike):
        raise InputError("A photo is a path, the bytes of a file, or a BGR array.")
    try:
        if os.path.isdir(photo):
            raise InputError("This is a folder with no photo in it.")
        with open(photo, "rb") as stream:
            return (
                _decode(stream, photo, reduction)
                if stream.seekable()
                else open_picture(stream.read())
            )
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


def _from_array(image: Array) -> Picture:
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] not in (3, 4) or not image.size:
        raise InputError("An array must be a BGR picture: height by width by 3, of uint8.")
    return Picture(
        Pyramid(np.ascontiguousarray(image[..., :3]), OPENCV), (image.shape[1], image.shape[0])
    )


def _decode(stream: BinaryIO, photo: Photo, reduction: int | None) -> Picture:
    head = stream.read(16)
    if not head:
        raise InputError("The file is empty. Copy or take the photo again.")
    is_heif = head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS
    if is_heif:
        import pi_heif

        pi_heif.register_heif_opener()
    too_large = InputError(
        "The picture has more than {most} megapixels. Make it smaller.", most=MOST_MEGAPIXELS
    )
    damaged = InputError("The picture is cut off or damaged. Copy or take the photo again.")
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = Image.open(stream, formats=(*_FORMATS, "HEIF") if is_heif else _FORMATS)
            pixels = opened.width * opened.height
            if pixels > MOST_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            reduction = reduction or usual_reduction(pixels)
            is_plain_jpeg = opened.format in ("JPEG", "MPO") and opened.mode == "RGB"
            image = _jpeg(stream, reduction) if is_plain_jpeg else _other(opened, reduction)
            orientation = _orientation(opened)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        if is_heif or head.startswith(_SIGNATURES) or head[8:12] in (b"WEBP", b"avif"):
            raise damaged from None
        raise InputError(
            "The file is not a picture. Use JPEG, HEIC, AVIF, PNG, WebP, TIFF or BMP."
        ) from None
    except Exception:  # Each decoder has its own exceptions for a broken file.
        raise damaged from None
    width, height = opened.size[::-1] if orientation > 4 else opened.size
    again = partial(open_picture, photo) if reduction > 1 else None
    return Picture(Pyramid(_upright(image, orientation), OPENCV), (width, height), reduction, again)


def _jpeg(stream: BinaryIO, reduction: int) -> Array:
    """OpenCV is quicker than Pillow, but some versions paint a cut-off file's rest grey."""
    scan = stream.tell()
    stream.seek(0)
    data = stream.read()
    flags = _JPEG_FLAGS[reduction] | cv2.IMREAD_IGNORE_ORIENTATION
    is_whole = data.rfind(b"\xff\xd9", scan) >= 0
    image = cv2.imdecode(np.frombuffer(data, np.uint8), flags) if is_whole else None
    if image is None:
        raise OSError
    return image


def _other(opened: Image.Image, reduction: int) -> Array:
    opened.load()
    if opened.mode.startswith("I"):
        opened = Image.fromarray((np.asarray(opened) >> 8).astype(np.uint8))
    rgb = opened if opened.mode == "RGB" else opened.convert("RGB")
    return cv2.cvtColor(np.asarray(rgb.reduce(reduction)), cv2.COLOR_RGB2BGR)


def _orientation(opened: Image.Image) -> int:
    try:
        orientation = opened.getexif().get(_ORIENTATION)
    except Exception:  # Broken EXIF data does not spoil the picture.
        return 1
    return orientation if isinstance(orientation, int) and 1 <= orientation <= 8 else 1


def _upright(image: Array, orientation: int) -> Array:
    if orientation > 4:
        image = cv2.transpose(image)
    flip = (None, 1, -1, 0)[(orientation - 1) % 4]
    return image if flip is None else cv2.flip(image, flip)
