"""No webcam is at hand. The stand-ins follow the source of OpenCV's back ends."""

import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import closing
from itertools import islice
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from paniclab_vision.hosts.cli.webcam import open_feed
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.hosts.desktop.session_thread import SessionThread, open_store
from paniclab_vision.hosts.desktop.video import cameras, capture, macos, streaming
from paniclab_vision.hosts.server.camera_switch import OwnOrPageCamera
from paniclab_vision.locales import InputError, Language
from paniclab_vision.store.disk.profiles import default_camera_profile
from tests.support import WEBCAM, paniclab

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
    """Gives each number that is put into `shots` as a frame. None is a failed grab."""

    def __init__(self):
        self.shots = queue.Queue()
        self.shots.put(0)
        self.is_open = True

    def opened(self, *_):
        self.is_open = True
        return self

    def isOpened(self):
        return self.is_open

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
        self.is_open = False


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
    monkeypatch.setattr(cv2, "VideoCapture", webcam.opened)
    monkeypatch.setattr(capture, "LOST_SECONDS", -1)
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
    opened, _ = capture.open_capture(cameras.parse_source(None), default_camera_profile())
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


def test_a_mac_that_is_slow_over_a_frame_has_not_lost_its_camera(listed, monkeypatch):
    """Its `grab` gives False after each second without one."""
    webcam, openings = Scripted(), []
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: openings.append(1) or webcam)
    webcam.shots.get()
    for shot in (None, None, 1, None, 2, 3):
        webcam.shots.put(shot)
    frames = (feed := open_feed(None, Language.EN)).frames()
    assert [frame.image.max() for frame in islice(frames, 3)] == [1, 2, 3]
    assert len(openings) == 1
    webcam.is_open = False
    finish(feed, frames, webcam)


def test_the_webcam_is_let_go_while_a_page_has_the_table(webcam):
    """Windows gives a camera to one program at a time."""
    with closing(session := SessionThread(open_store())):
        switch = OwnOrPageCamera(open_feed(None, Language.EN), load_referee().reader, session)
        switch.start()
        switch.switch(True)
        webcam.shots.put(1)
        assert soon(lambda: not webcam.is_open)
        time.sleep(0.7)  # Longer than the wait before a lost camera is opened again.
        assert not webcam.is_open
        switch.switch(False)
        assert soon(lambda: webcam.is_open)
        switch.stop()
        for _ in range(2):
            webcam.shots.put(2)
        switch.join()


def soon(is_so):
    return any(is_so() or time.sleep(0.02) for _ in range(1000))


def test_a_webcam_or_a_photo_does_not_load_pyav():
    program = "import sys, runpy, atexit; atexit.register(lambda: print('av' in sys.modules));"
    program += "import paniclab_vision.hosts.server.server;"
    program += "runpy.run_module('paniclab_vision.__main__', run_name='__main__')"
    for source in ("99", WEBCAM):
        command = [sys.executable, "-c", program, "snap", "--json", "--source", source]
        assert subprocess.run(command, capture_output=True).stdout.split()[-1] == b"False"


def test_on_a_mac_the_loaders_warning_is_hidden_and_no_more(monkeypatch, capfd):
    on_a_mac(monkeypatch, Mac(status=3))
    with macos.without_loader_warnings():
        os.write(2, b"objc[1]: Class AVFFrameReceiver is implemented in both")
    os.write(2, b"A later message")
    assert capfd.readouterr().err == "A later message"


def test_a_protocol_that_this_wheel_lacks_is_named():
    assert (
        "I cannot play nosuch addresses" in paniclab("snap", "--source", "nosuch://127.0.0.1").err
    )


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
