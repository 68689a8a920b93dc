"""Which cameras there are, and what a typed source means."""

import os
import re
from dataclasses import dataclass
from enum import Enum, auto

import cv2

from paniclab_vision.locales import InputError, Text, listed

_MOST_NUMBER_DIGITS = 3  # A longer number is part of a name, as in "Webcam 1080".


@dataclass(frozen=True)
class Camera:
    """A camera of this computer, as the system lists it."""

    number: int
    name: str
    device: str | None = None


class Kind(Enum):
    """The kinds of source."""

    CAMERA = auto()
    FILE = auto()
    URL = auto()
    """A live stream or a link to a file. Only opening it tells which."""


@dataclass(frozen=True)
class Source:
    """Where frames are to come from."""

    kind: Kind
    address: str
    """A camera's name or number, a path or a URL. It finds the source again."""

    @property
    def name(self) -> str:
        """The address for messages, without a URL's password and query."""
        return (
            re.sub(r"(?<=//)[^/]*@|\?.*", "", self.address)
            if self.kind is Kind.URL
            else self.address
        )


def backend() -> int:
    """Return OpenCV's back end for listing and opening: each numbers the cameras its own way."""
    if os.name == "nt":
        return cv2.CAP_DSHOW
    return cv2.CAP_AVFOUNDATION if os.uname().sysname == "Darwin" else cv2.CAP_V4L2


def list_cameras() -> list[Camera]:
    """Return this computer's cameras, by number."""
    from cv2_enumerate_cameras import enumerate_cameras

    try:
        found = enumerate_cameras(backend())
    except OSError:
        return []
    # Linux lists them newest first, which puts a laptop's infrared camera before its real one.
    cameras = (Camera(each.index, each.name, each.path) for each in found)
    return sorted(cameras, key=lambda camera: camera.number)


def find_camera(address: str) -> Camera:
    """Return the one camera that a number, a name or a part of a name picks."""
    cameras = list_cameras()
    if address.isdecimal() and len(address) <= _MOST_NUMBER_DIGITS:
        number = int(address)
        named = [camera for camera in cameras if camera.number == number] or (
            [] if cameras else [Camera(number, address)]
        )
    else:
        exact = [camera for camera in cameras if address in (camera.name, camera.device)]
        named = exact[:1] or [
            camera for camera in cameras if address.casefold() in camera.name.casefold()
        ]
    if not cameras and not named:
        raise InputError(
            "There is no file or camera called {name}. Check the name, or plug the camera in.",
            name=address,
        )
    if len({camera.name for camera in named}) != 1:
        choices = listed(
            Text("{name} (number {number})", name=camera.name, number=camera.number)
            for camera in cameras
        )
        raise InputError(
            "'{name}' does not pick one camera. The cameras are {cameras}.",
            name=address,
            cameras=choices,
        )
    return named[0]


def parse_source(typed: str | None) -> Source:
    """Parse a camera's number or name, a file or a URL. None means the first camera."""
    if typed and re.match(r"\w{2,}://", typed):
        return Source(Kind.URL, typed)
    if typed and os.path.isfile(typed):
        return Source(Kind.FILE, os.path.abspath(typed))
    cameras = list_cameras()
    camera = find_camera(typed or (str(cameras[0].number) if cameras else "0"))
    is_unique = sum(other.name == camera.name for other in cameras) == 1
    return Source(Kind.CAMERA, camera.name if is_unique else str(camera.number))


def why_not_open(camera: Camera) -> InputError:
    """Return the likeliest reason why a camera gives no picture, with its remedy."""
    if camera.device is None and camera.name.isdecimal():
        return InputError("No camera was found. Plug one in, or give a video file with --source.")
    if (camera.device or "").startswith("/dev/") and not os.access(
        str(camera.device), os.R_OK | os.W_OK
    ):
        return InputError(
            "I am not allowed to use {name}. Add your user to the group 'video' and log in again.",
            name=camera.name,
        )
    return InputError(
        "{name} gives no picture. Close other programs that use it, "
        "and allow the camera in the system's privacy settings.",
        name=camera.name,
    )
