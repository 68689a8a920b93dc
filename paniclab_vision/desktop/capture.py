"""Open each kind of source with OpenCV."""

import os

import cv2

from paniclab_vision.desktop import macos
from paniclab_vision.desktop.cameras import Kind, Source, backend, find_camera, why_not_open
from paniclab_vision.language import InputError
from paniclab_vision.storage.profiles import Profile

PATIENCE_SECONDS = 4
_SILENT = 0


def silence_decoders() -> None:
    """Their own complaints would drown ours."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    # The function moved in OpenCV 4.13.
    getattr(cv2.utils, "logging", cv2).setLogLevel(_SILENT)


def open_capture(source: Source, profile: Profile) -> tuple[cv2.VideoCapture, InputError]:
    """The capture, and what to raise if it gives no picture."""
    if source.kind is Kind.CAMERA:
        return _open_camera(source, profile)
    if source.kind is Kind.URL:
        wait = PATIENCE_SECONDS * 1000
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, wait, cv2.CAP_PROP_READ_TIMEOUT_MSEC, wait]
        capture = cv2.VideoCapture(_valid(source.address), cv2.CAP_FFMPEG, limits)
        problem = InputError(
            "No video comes from {name}. Check the address, and that the camera is on.",
            name=source.name,
        )
    else:
        capture = cv2.VideoCapture(_valid(source.address))
        problem = InputError(
            "{name} is not a video that I can play. Try an MP4 file.", name=source.name
        )
    # OpenCV 4.11 leaves a phone's video on its side unless it is told.
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture, problem


def _valid(address: str) -> str:
    """OpenCV crashes on a name that is not valid UTF-8."""
    return address.encode(errors="replace").decode()


def _open_camera(source: Source, profile: Profile) -> tuple[cv2.VideoCapture, InputError]:
    camera = find_camera(source.address)
    macos.get_permission()
    capture, compressed = (
        cv2.VideoCapture(camera.number, backend()),
        cv2.VideoWriter.fourcc(*"MJPG"),
    )
    # Uncompressed 1080p comes at 5 frames a second. V4L2 keeps that rate unless the format is
    # set first, and DirectShow forgets the format unless it is set last.
    capture.set(cv2.CAP_PROP_FOURCC, compressed)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, profile.width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, profile.height)
    capture.set(cv2.CAP_PROP_FPS, profile.fps)
    capture.set(cv2.CAP_PROP_FOURCC, compressed)
    return capture, why_not_open(camera)
