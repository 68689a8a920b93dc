"""What a photo's first bytes and its header tell, before any pixel is decoded."""

import re
from dataclasses import dataclass
from importlib import import_module
from typing import BinaryIO

from PIL import Image

_ORIENTATION = 0x0112
_SIGNATURES = {
    "Jpeg": rb"\xff\xd8",
    "Png": rb"\x89PNG",
    "Bmp": rb"BM.{12}.\0",
    "Gif": rb"GIF8[79]a",
    "WebP": rb"RIFF....WEBP",
    "Tiff": rb"II[*+]\0|MM\0[*+]",
    "Avif": rb"....ftyp(avi[fs]|m[is]f1.{4}(.{4})*?avi[fs])",
    "Heif": rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
}
HEAD_BYTES = 40


@dataclass(frozen=True)
class Header:
    size: tuple[int, int]
    """As stored, before the orientation is applied."""
    orientation: int


def format_of(head: bytes) -> str | None:
    fitting = (name for name, mark in _SIGNATURES.items() if re.match(mark, head, re.DOTALL))
    return next(fitting, None)


def is_photo(path: str) -> bool:
    """A GIF may move, and a bare MJPEG video begins like a photo."""
    try:
        with open(path, "rb") as stream:
            name = format_of(stream.read(HEAD_BYTES))
    except OSError:
        return False
    return name not in (None, "Gif") and not path.lower().endswith((".mjpg", ".mjpeg"))


def open_lazily(stream: BinaryIO, name: str) -> Image.Image:
    """`Image.open` refuses today's largest phone photos, and its limit is not ours to change."""
    stream.seek(0)
    module = import_module("pillow_heif" if name == "Heif" else f"PIL.{name}ImagePlugin")
    opened: Image.Image = getattr(module, f"{name}ImageFile")(stream)
    return opened


def orientation_of(opened: Image.Image, *, loading: bool = True) -> int:
    """A PNG's own `getexif` decodes the pixels, to look for EXIF data behind them."""
    try:
        exif = opened.getexif() if loading else Image.Image.getexif(opened)
        orientation = exif.get(_ORIENTATION)
    except Exception:  # Broken EXIF data does not spoil the picture.
        return 1
    return orientation if isinstance(orientation, int) and 1 <= orientation <= 8 else 1


def webp_header(stream: BinaryIO) -> Header:
    """Pillow allocates two canvases just to open a WebP."""
    stream.seek(0)
    head, carrier = stream.read(30), Image.Image()
    if head[12:16] == b"VP8X":
        size = _number(head[24:27]) + 1, _number(head[27:30]) + 1
        stream.seek(12)
        while len(chunk := stream.read(8)) == 8 and chunk[:4] != b"EXIF":
            stream.seek(_number(chunk[4:]) + chunk[4] % 2, 1)
        carrier.info["exif"] = stream.read(min(_number(chunk[4:]), 1 << 20))
    elif head[12:16] == b"VP8L":
        bits = _number(head[21:25])
        size = (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    else:
        size = _number(head[26:28]) & 0x3FFF, _number(head[28:30]) & 0x3FFF
    return Header(size, orientation_of(carrier))


def _number(digits: bytes) -> int:
    return int.from_bytes(digits, "little")
