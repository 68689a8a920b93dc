"""Is a video file whole?

OpenCV cannot say. FFmpeg passes over much damage in silence, and the stated number of frames is
too high in sound files too: in a trimmed MP4, or where the audio outlasts the picture.
"""

import os
from typing import BinaryIO

_SEGMENT, _CLUSTER = 0x8538067, 0xF43B675
_PACKET, _SYNC = 188, b"\x47"


def is_broken(path: str) -> bool:
    """Whether the container's parts fail to follow each other up to its stated end."""
    try:
        with open(path, "rb") as stream:
            head, size = stream.read(3 * _PACKET), os.fstat(stream.fileno()).st_size
            stream.seek(0)
            if head[4:8] == b"ftyp":
                return _is_broken_mp4(stream, size)
            if head.startswith(b"RIFF"):
                return _is_broken_avi(stream, size)
            if head.startswith(b"\x1a\x45\xdf\xa3"):
                return _is_broken_matroska(stream, size)
            return head[::_PACKET] == 3 * _SYNC and _is_broken_transport_stream(stream, size)
    except EOFError:
        return True
    except OSError:
        return False


def _is_broken_mp4(stream: BinaryIO, size: int) -> bool:
    while (start := stream.tell()) + 8 <= size:
        length, name = int.from_bytes(stream.read(4)), stream.read(4)
        if length == 1:
            length = int.from_bytes(stream.read(8))
        if length < 8 or start + length > size:
            # Some phones append notes of their own, which are no boxes.
            return length >= 8 and name in (b"mdat", b"moov", b"moof")
        stream.seek(start + length)
    return False


def _is_broken_avi(stream: BinaryIO, size: int) -> bool:
    while stream.read(4) == b"RIFF":
        length = int.from_bytes(stream.read(4), "little")
        if length in (0, 0xFFFFFFFF):  # Written through a pipe, so it states no end.
            return False
        end = stream.tell() + length
        if end > size:
            return True
        stream.seek(4, os.SEEK_CUR)
        while stream.tell() + 8 <= end:
            name, length = stream.read(4), int.from_bytes(stream.read(4), "little")
            if not all(32 <= letter < 127 for letter in name):
                return True
            stream.seek(4 if name == b"LIST" else length + length % 2, os.SEEK_CUR)
    return False


def _is_broken_matroska(stream: BinaryIO, size: int) -> bool:
    end = size
    while stream.tell() < end:
        name, length = _matroska_number(stream), _matroska_number(stream)
        if length is None:  # A live recording does not know its lengths.
            continue
        if stream.tell() + length > size:
            return True
        if name == _SEGMENT:
            end = stream.tell() + length
        elif name != _CLUSTER:
            stream.seek(length, os.SEEK_CUR)
    return False


def _matroska_number(stream: BinaryIO) -> int | None:
    """Its leading zeros tell its width. All ones stand for "unknown"."""
    first = stream.read(1)
    if first in (b"", b"\0"):
        raise EOFError
    width = 9 - first[0].bit_length()
    mask = (1 << 7 * width) - 1
    number = int.from_bytes(first + stream.read(width - 1)) & mask
    return None if number == mask else number


def _is_broken_transport_stream(stream: BinaryIO, size: int) -> bool:
    blocks = iter(lambda: stream.read(4096 * _PACKET), b"")
    return size % _PACKET != 0 or any(block[::_PACKET].strip(_SYNC) for block in blocks)
