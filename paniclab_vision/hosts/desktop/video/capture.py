"""Open a camera of this computer, and take its frames."""

import time
from collections.abc import Generator

import cv2

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.video import macos
from paniclab_vision.hosts.desktop.video.cameras import Source, backend, find_camera, why_not_open
from paniclab_vision.locales import InputError
from paniclab_vision.store.disk.profiles import Profile
from paniclab_vision.vision.imaging.picture import Picture

Stamped = Generator[tuple[float | None, Picture], None, None]
"""Each frame with the time of its capture, by its source's own clock, if that is known."""
SILENCE_SECONDS = 2.0
_SILENT = 0


def captured(capture: cv2.VideoCapture) -> Stamped:
    """Until the camera is lost."""
    last_good, has_stamps = time.monotonic(), backend() == cv2.CAP_V4L2
    try:
        while capture.grab():
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if has_stamps else None
            try:
                got, image = capture.retrieve()
            except cv2.error:  # A USB camera now and then sends a frame that is no JPEG.
                got = False
            if got:
                last_good = time.monotonic()
                yield stamp, open_picture(image)
            elif time.monotonic() - last_good > SILENCE_SECONDS:
                return
    finally:
        capture.release()


def open_capture(source: Source, profile: Profile) -> tuple[cv2.VideoCapture, InputError]:
    """The capture, and what to raise if it gives no picture."""
    # Its own complaints would drown ours. The function moved in OpenCV 4.13.
    getattr(cv2.utils, "logging", cv2).setLogLevel(_SILENT)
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
