"""Tell a link to a video file from a live stream."""

import atexit
import os
import shutil
import tempfile
from http.client import HTTPException
from urllib.request import urlopen

import cv2

from paniclab_vision.desktop.cameras import Kind, Source
from paniclab_vision.desktop.capture import PATIENCE_SECONDS
from paniclab_vision.desktop.recording import stated_frames
from paniclab_vision.language import InputError

_MOST_FRAMES_IN_A_FRAGMENT = 600
_FAILURES = (OSError, ValueError, HTTPException)


def is_file(source: Source, capture: cv2.VideoCapture) -> bool:
    """A live MP4 states the frames of its first fragment, but its server states no size."""
    if not 0 < (count := stated_frames(capture)) <= _MOST_FRAMES_IN_A_FRAGMENT:
        return count > 0
    try:
        with urlopen(source.address, timeout=PATIENCE_SECONDS) as answer:
            return "Content-Length" in answer.headers
    except _FAILURES:
        return False


def download(source: Source, problem: InputError) -> Source:
    """A copy that lasts until the program ends."""
    folder = tempfile.mkdtemp(prefix="paniclab-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = os.path.join(folder, "video")
    try:
        with urlopen(source.address, timeout=PATIENCE_SECONDS) as answer, open(path, "wb") as copy:
            shutil.copyfileobj(answer, copy)
    except _FAILURES:
        raise problem from None
    return Source(Kind.FILE, path)
