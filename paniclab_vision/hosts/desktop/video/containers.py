"""Opening a video file, a link to one, or a network stream with FFmpeg."""

import shutil
from contextlib import suppress
from http.client import HTTPException
from tempfile import TemporaryFile
from typing import IO
from urllib.request import urlopen

import av

from paniclab_vision.hosts.desktop.video.cameras import Source
from paniclab_vision.hosts.desktop.video.capture import Stamped
from paniclab_vision.hosts.desktop.video.decoding import PATIENCE_SECONDS, Decoder
from paniclab_vision.hosts.desktop.video.recording import Video
from paniclab_vision.hosts.desktop.video.streaming import Stream
from paniclab_vision.locales import InputError


def open_video(source: Source) -> Video:
    """Open a video file, or raise an `InputError` that says what is wrong with it."""
    with open(source.address, "rb") as stream:
        is_mp4 = stream.read(8).endswith(b"ftyp")
    if is_mp4:
        problem = InputError(
            "{name} is cut off, and none of it can be played. Copy it again.", name=source.name
        )
    else:
        problem = InputError(
            "{name} is not a video that I can play. Try an MP4 file.", name=source.name
        )
    return Video(_open_decoder(f"file:{source.address}", problem), problem)


def open_link(source: Source) -> Video | Stream:
    """Open a URL. Only its answer tells whether it is a file or a live stream."""
    problem = InputError(
        "No video comes from {name}. Check the address, and that the camera is on.",
        name=source.name,
    )
    # FFmpeg invents the stamps of MJPEG over HTTP.
    has_stamps = not source.address.lower().startswith("http")

    def streamed(decoder: Decoder) -> Stamped:
        """Yield a stream's pictures, each with its time if the stream's stamps can be trusted."""
        for stamp, picture in decoder.pictures():
            yield stamp if has_stamps else None, picture

    def connect() -> Decoder:
        return _open_decoder(source.address, problem)

    if not (decoder := connect()).has_end:
        return Stream(streamed(decoder), lambda: streamed(connect()), problem)
    with suppress(InputError):
        return Video(decoder, problem)
    # Most MP4 files end with their index, and a plain server cannot go back from there.
    return Video(
        _open_decoder(_download(source.address, TemporaryFile(), problem), problem), problem
    )


def _download(address: str, copy: IO[bytes], problem: InputError) -> IO[bytes]:
    try:
        with urlopen(address, timeout=PATIENCE_SECONDS) as answer:
            shutil.copyfileobj(answer, copy)
    except (OSError, ValueError, HTTPException):
        raise problem from None
    copy.seek(0)
    return copy


def _open_decoder(address: str | IO[bytes], problem: InputError) -> Decoder:
    try:
        return Decoder(address)
    except av.error.ProtocolNotFoundError:  # Which ones there are differs from wheel to wheel.
        raise InputError(
            "I cannot play {scheme} addresses on this computer. Set the camera to RTSP or HTTP.",
            scheme=str(address).partition(":")[0],
        ) from None
    except (av.FFmpegError, UnicodeError):
        raise problem from None
