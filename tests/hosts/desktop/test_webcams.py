"""No webcam is at hand. The stand-ins follow the source of OpenCV's back ends."""

import queue
import sys
import threading
from itertools import islice
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from paniclab_vision.hosts.cli.webcam import open_feed
from paniclab_vision.hosts.desktop.video import cameras, capture, macos, streaming
from paniclab_vision.hosts.desktop.video.handover import Handover
from paniclab_vision.locales import InputError, Language
from paniclab_vision.store.disk.profiles import default_profile

MJPG, YUYV = (cv2.VideoWriter.fourcc(*name) for name in ("MJPG", "YUYV"))
HEIGHT = cv2.CAP_PROP_FRAME_HEIGHT


class Webcam:
    """Uncompressed 1080p fits through its cable at 5 frames a second only."""

    def __init__(self, *_):
        self.format, self.height, self.fps = YUYV, 480, 30

    def granted(self):
        return min(self.fps, 5) if (self.format, self.height) == (YUYV, 1080) else self.fps


class V4l2(Webcam):
    """After each change it asks again for the rate that it was last granted."""

    def set(self, what, value):
        name = {cv2.CAP_PROP_FOURCC: "format", HEIGHT: "height", cv2.CAP_PROP_FPS: "fps"}
        setattr(self, name.get(what, "width"), value)
        self.fps = self.granted()


class DirectShow(Webcam):
    """It restarts in its usual format when the size or the rate is set."""

    def set(self, what, value):
        self.format = value if what == cv2.CAP_PROP_FOURCC else YUYV
        setattr(self, {HEIGHT: "height", cv2.CAP_PROP_FPS: "fps"}.get(what, "other"), value)


class Scripted:
    """Gives each number that is put into `shots` as a frame. None is a pulled plug."""

    def __init__(self):
        self.shots = queue.Queue()
        self.shots.put(0)

    def grab(self):
        self.number = self.shots.get(timeout=60)
        self.shots.task_done()
        return self.number is not None

    def retrieve(self):
        return True, np.full((2, 2, 3), self.number, np.uint8)

    def get(self, _):
        return 0

    def set(self, *_):
        pass

    def release(self):
        pass


class Mac:
    """AVFoundation learns of an answer or a plug only while the main run loop turns."""

    AVMediaTypeVideo = "vide"

    def __init__(self, status, answer=3):
        self.status, self.answer, self.asked, self.turns = status, answer, False, 0
        self.on_turn = lambda: None
        self.NSDate = SimpleNamespace(dateWithTimeIntervalSinceNow_=float)
        self.NSRunLoop = SimpleNamespace(
            mainRunLoop=lambda: SimpleNamespace(runUntilDate_=self.turn)
        )
        self.AVCaptureDevice = SimpleNamespace(
            authorizationStatusForMediaType_=lambda _: self.status,
            requestAccessForMediaType_completionHandler_=lambda *_: setattr(self, "asked", True),
        )

    def turn(self, _):
        assert threading.current_thread() is threading.main_thread()
        self.turns += 1
        self.on_turn()
        if self.asked and self.turns > 2:
            self.status = self.answer


@pytest.fixture
def listed(monkeypatch):
    found = [SimpleNamespace(index=0, name="Desk Cam", path=None)]
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda _: list(found))
    return found


@pytest.fixture
def webcam(listed, monkeypatch):
    webcam = Scripted()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
    return webcam


def on_a_mac(monkeypatch, mac):
    monkeypatch.setattr(macos, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "AVFoundation", mac)
    return mac


def finish(feed, frames, webcam):
    feed.close()
    webcam.shots.put(None)
    frames.close()


@pytest.mark.parametrize("driver", [V4l2, DirectShow])
def test_a_webcam_gives_1080p_at_its_full_rate(listed, monkeypatch, driver):
    monkeypatch.setattr(cv2, "VideoCapture", driver)
    opened, _ = capture.open_capture(cameras.parse_source(None), default_profile())
    assert (opened.height, opened.granted()) == (1080, 30)


def test_the_first_camera_has_the_lowest_number(listed):
    listed[:0] = [SimpleNamespace(index=index, name=f"IR {index}", path=None) for index in (10, 2)]
    assert [camera.number for camera in cameras.list_cameras()] == [0, 2, 10]
    assert cameras.parse_source(None).address == "Desk Cam"


def test_a_mac_waits_for_the_answer_to_its_prompt(webcam, monkeypatch, capsys):
    mac = on_a_mac(monkeypatch, Mac(status=0))
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam if mac.status == 3 else None)
    assert not open_feed(None, Language.EN).has_end
    assert "macOS is asking" in capsys.readouterr().err


@pytest.mark.parametrize("status", [0, 2])
def test_a_mac_that_refuses_the_camera(webcam, monkeypatch, status):
    on_a_mac(monkeypatch, Mac(status, answer=2))
    with pytest.raises(InputError, match="System Settings"):
        open_feed(None, Language.EN)


def test_a_mac_finds_a_replugged_camera(webcam, listed, monkeypatch):
    mac, feed = on_a_mac(monkeypatch, Mac(status=3)), open_feed(None, Language.EN)
    unplugged = [listed.pop()]
    mac.on_turn = lambda: listed or listed.extend(unplugged)
    for shot in (None, 1, 2):
        webcam.shots.put(shot)
    frames = feed.frames()
    pictures = (frame.image for frame in islice(frames, 1, 6) if frame.image is not None)
    assert next(pictures).max() == 2
    finish(feed, frames, webcam)


def test_the_reader_does_not_wait_for_a_busy_caller_who_still_gets_every_frame(webcam):
    frames = (feed := open_feed(None, Language.EN)).frames()
    next(frames)
    for number in range(1, 11):
        webcam.shots.put(number)
    webcam.shots.join()
    taken = list(islice(frames, 10))
    assert [frame.image.max() for frame in taken] == list(range(1, 11))
    assert [frame.time for frame in taken] == sorted({frame.time for frame in taken})
    finish(feed, frames, webcam)


@pytest.mark.parametrize(("lines", "kept"), [(720, 72), (2160, 8)])
def test_the_backlog_keeps_the_newest_in_bounded_memory(lines, kept):
    backlog, size = Handover(200_000_000), 3 * lines * lines * 16 // 9
    for index in range(1, 101):
        backlog.put(index, size)
    assert list(iter(lambda: backlog.take(0), None)) == list(range(101 - kept, 101))


@pytest.mark.parametrize(
    ("stamps", "taken"),
    [
        ([50.0, 50.1, 50.2, 50.3], [1.0, 1.1, 1.2, 1.3]),
        ([0, 0, 0, 0], [1.0, 1.29, 1.295, 1.3]),
        ([50.0, 50.1, 0.0, 0.1], [1.0, 1.1, 1.295, 1.3]),
    ],
    ids=["stamped", "no stamps", "stamps that start again"],
)
def test_frames_that_come_in_a_burst_keep_their_times(stamps, taken):
    clock = streaming.CaptureClock()
    assert list(map(clock.taken, [1.0, 1.29, 1.295, 1.3], stamps)) == pytest.approx(taken)
