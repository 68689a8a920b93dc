"""What AVFoundation needs from its caller. On other systems these functions do nothing."""

import sys
import threading
import time
from importlib import import_module
from typing import Any

from paniclab_vision.locales import InputError

_NOT_ASKED, _ALLOWED = 0, 3
_SECONDS_TO_ANSWER = 120


def _framework() -> Any:
    # PyObjC comes with cv2-enumerate-cameras.
    return import_module("AVFoundation") if sys.platform == "darwin" else None


def attend_to_cameras() -> None:
    """Call it now and then from the main thread, or a replugged camera is never listed again."""
    if (av := _framework()) and threading.current_thread() is threading.main_thread():
        av.NSRunLoop.mainRunLoop().runUntilDate_(av.NSDate.dateWithTimeIntervalSinceNow_(0.01))


def _permission() -> int:
    av = _framework()
    return (
        av.AVCaptureDevice.authorizationStatusForMediaType_(av.AVMediaTypeVideo) if av else _ALLOWED
    )


def will_ask_permission() -> bool:
    return _permission() == _NOT_ASKED


def get_permission() -> None:
    """OpenCV asks too, but gives up on the answer after a tenth of a second."""
    if will_ask_permission():
        av, deadline = _framework(), time.monotonic() + _SECONDS_TO_ANSWER
        av.AVCaptureDevice.requestAccessForMediaType_completionHandler_(
            av.AVMediaTypeVideo, lambda _granted: None
        )
        while will_ask_permission() and time.monotonic() < deadline:
            attend_to_cameras()
            time.sleep(0.1)
    if _permission() != _ALLOWED:
        raise InputError(
            "macOS does not let me use the camera. "
            "Allow your terminal in System Settings, Privacy & Security, Camera."
        )
