"""What AVFoundation needs from its caller. On other systems these functions do nothing."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from paniclab_vision.locales import InputError

_NOT_ASKED = 0  # AVAuthorizationStatusNotDetermined
_ALLOWED = 3  # AVAuthorizationStatusAuthorized
_ANSWER_SECONDS = 120  # The system's prompt can open behind another window.
_STDERR = 2


@contextmanager
def without_loader_warnings() -> Iterator[None]:
    """Hide what the Objective-C runtime prints while PyAV loads beside OpenCV.

    Each bundles FFmpeg's own camera classes, and the runtime warns of "mysterious crashes" if a
    class is defined twice. Cameras are opened by OpenCV's back end, which uses neither copy.
    """
    if sys.platform != "darwin":
        yield
        return
    stderr = os.dup(_STDERR)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        yield
    finally:
        os.dup2(stderr, _STDERR)
        os.close(stderr)


def _import_avfoundation() -> Any:
    # PyObjC comes with cv2-enumerate-cameras.
    return import_module("AVFoundation") if sys.platform == "darwin" else None


def attend_to_cameras() -> None:
    """Turn the main thread's run loop, or a replugged camera is never listed again."""
    if (av := _import_avfoundation()) and threading.current_thread() is threading.main_thread():
        av.NSRunLoop.mainRunLoop().runUntilDate_(av.NSDate.dateWithTimeIntervalSinceNow_(0.01))


def _camera_permission_status() -> int:
    av = _import_avfoundation()
    return (
        av.AVCaptureDevice.authorizationStatusForMediaType_(av.AVMediaTypeVideo) if av else _ALLOWED
    )


def will_ask_permission() -> bool:
    """Return whether opening a camera will bring up the system's prompt."""
    return _camera_permission_status() == _NOT_ASKED


def get_permission() -> None:
    """Ask for the camera and wait for the answer, which OpenCV does for a tenth of a second."""
    if will_ask_permission():
        av, deadline = _import_avfoundation(), time.monotonic() + _ANSWER_SECONDS
        av.AVCaptureDevice.requestAccessForMediaType_completionHandler_(
            av.AVMediaTypeVideo, lambda _granted: None
        )
        while will_ask_permission() and time.monotonic() < deadline:
            attend_to_cameras()
            time.sleep(0.1)
    if _camera_permission_status() != _ALLOWED:
        raise InputError(
            "macOS does not let me use the camera. "
            "Allow your terminal in System Settings, Privacy & Security, Camera."
        )
