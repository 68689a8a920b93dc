"""Opening a camera of this computer, and taking its frames."""

import time
from collections.abc import Generator
from contextlib import suppress

import cv2

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.video import macos
from paniclab_vision.hosts.desktop.video.cameras import Source, backend, find_camera, why_not_open
from paniclab_vision.locales import InputError
from paniclab_vision.store.disk.profiles import CameraProfile
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.picture import Picture

Stamped = Generator[tuple[float | None, Picture], None, None]
"""Each frame with the time of its capture, by its source's own clock, if that is known."""
WAKING_SECONDS = 8.0  # A phone that serves as a Mac's webcam takes seconds over its first frame.
LOST_SECONDS = 3.0  # After so long without a frame the camera is closed and opened again.
_RETRY_SECONDS = 0.05  # An unplugged camera fails at once, and must not keep a core busy.
_LOG_LEVEL_SILENT = 0


def captured(capture: cv2.VideoCapture) -> Stamped:
    """Yield a camera's frames until it is lost.

    One failed grab is no loss: on a Mac it only means that a second has passed without a frame.
    """
    has_stamps = backend() == cv2.CAP_V4L2
    deadline = time.monotonic() + WAKING_SECONDS
    try:
        while capture.isOpened():
            if (image := _next_image(capture)) is not None:
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if has_stamps else None
                yield stamp, open_picture(image)
                deadline = time.monotonic() + LOST_SECONDS
            elif time.monotonic() > deadline:
                return
            else:
                time.sleep(_RETRY_SECONDS)
    finally:
        capture.release()


def _next_image(capture: cv2.VideoCapture) -> Array | None:
    with suppress(cv2.error):  # A USB camera now and then sends a frame that is no JPEG.
        if capture.grab():
            is_whole, image = capture.retrieve()
            return image if is_whole else None
    return None


def open_capture(source: Source, profile: CameraProfile) -> tuple[cv2.VideoCapture, InputError]:
    """Open a camera in the profile's mode. The error is to be raised if it gives no picture."""
    # Its own complaints would drown ours. The function moved in OpenCV 4.13.
    getattr(cv2.utils, "logging", cv2).setLogLevel(_LOG_LEVEL_SILENT)
    camera = find_camera(source.address)
    macos.get_permission()
    capture = cv2.VideoCapture(camera.number, backend())
    compressed = cv2.VideoWriter.fourcc(*"MJPG")
    # Uncompressed 1080p comes at 5 frames a second. V4L2 keeps that rate unless the format is
    # set first, and DirectShow forgets the format unless it is set last.
    capture.set(cv2.CAP_PROP_FOURCC, compressed)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, profile.width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, profile.height)
    capture.set(cv2.CAP_PROP_FPS, profile.fps)
    capture.set(cv2.CAP_PROP_FOURCC, compressed)
    return capture, why_not_open(camera)
