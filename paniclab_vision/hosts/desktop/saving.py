"""Save marked pictures, signed so that a photo is never mistaken for one and overwritten."""

from io import BytesIO
from pathlib import Path

from PIL import Image, PngImagePlugin

from paniclab_vision.locales import InputError
from paniclab_vision.store.disk.files import check_replaceable, has_signature, write_atomically
from paniclab_vision.vision.imaging.arrays import Array

SUFFIXES = (".jpg", ".jpeg", ".png")
_SIGNATURE = "Marked by Panic Lab Vision"


def is_marked(path: Path) -> bool:
    """Return whether a file is a marked picture of ours, which may be replaced."""
    return has_signature(path, _SIGNATURE, within=200)


def save_marked(image: Array, path: Path) -> None:
    """Write a marked picture as JPEG or PNG, over nothing but an earlier one."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            "The marked picture's name must end in .jpg or .png: {path}", path=str(path)
        )
    check_replaceable(path, is_marked)
    stream, rgb = BytesIO(), Image.fromarray(image[..., ::-1])
    if path.suffix.lower() == ".png":
        info = PngImagePlugin.PngInfo()
        info.add_text("Comment", _SIGNATURE)
        rgb.save(stream, "PNG", pnginfo=info, compress_level=3)
    else:
        rgb.save(stream, "JPEG", quality=88, comment=_SIGNATURE)
    write_atomically(path, stream.getvalue())
