import json
import subprocess
import threading
import time
from contextlib import closing, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest

from paniclab_vision import judge
from paniclab_vision.hosts.desktop.photos import jpeg
from paniclab_vision.hosts.desktop.video import cameras
from paniclab_vision.hosts.desktop.video.feed import Feed
from paniclab_vision.store.disk.profiles import default_camera_profile
from scripts.scenes.film import RULEBOOK_ROLLS
from tests.support import PANICLAB, box_table, paniclab


class Stream(BaseHTTPRequestHandler):
    """A network camera that sends `server.picture`, and hangs up when there is none."""

    def do_GET(self):
        self.send_response(200 if self.server.picture else 503)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            while picture := self.server.picture:
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(picture)}"
                self.wfile.write(f"{head}\r\n\r\n".encode() + picture + b"\r\n")
                time.sleep(self.server.pause)

    def log_message(self, *_):
        pass


@pytest.fixture
def camera(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Stream) as server:
        server.picture, server.url = None, f"http://127.0.0.1:{server.server_port}/video"
        server.pause = 0.06
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.picture = None
        server.shutdown()


def film(studio, name="table.mp4"):
    studio.hold(0.4)
    return studio.write(Path(name))


def test_a_camera_that_drops_out_is_picked_up_again(camera):
    first, second = (jpeg(box_table(faces).photo(), 90) for faces in RULEBOOK_ROLLS[:2])
    camera.picture = first
    command = [*PANICLAB, "watch", "--json", "--source", camera.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        (watchdog := threading.Timer(90, child.kill)).start()
        events = map(json.loads, child.stdout)

        def wait_for(kind):
            return next(event for event in events if event["event"] == kind)

        try:
            assert wait_for("verdict")["answer"]["position"] == 6
            camera.picture = None
            wait_for("camera-lost")
            camera.picture = second
            wait_for("camera-back")
            assert wait_for("verdict")["answer"]["position"] == 7
        finally:
            watchdog.cancel()
            child.kill()


def test_a_silent_stream_is_named_without_its_password(camera):
    ran = paniclab("snap", "--source", camera.url.replace("//", "//me:secret@"))
    assert ran.code == 1
    assert f"No video comes from {camera.url}" in ran.err


def test_a_slow_stream_is_not_sent_to_another_usb_port(camera):
    camera.picture, camera.pause = jpeg(np.zeros((720, 720, 3), np.uint8), 50), 0.25
    feed = Feed(cameras.parse_source(camera.url), default_camera_profile())
    with closing(feed.frames()) as frames:
        (complaint,) = next(filter(None, (feed.complaints() for _ in islice(frames, 60))))
    assert not feed.has_end
    assert "Check the network" in complaint.say()


def test_a_file_that_is_no_video():
    Path("notes.mp4").write_text("eggs, flour")
    ran = paniclab("watch", "--json", "--source", "notes.mp4")
    assert ran.code == 1
    assert "not a video" in ran.err


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("cam", "Desk Cam (number 91) and Phone Cam (number 92)"),
        ("7", "does not pick one camera"),
        ("desk", "Desk Cam gives no picture. Close other programs"),
        ("۹۲", "Phone Cam gives no picture"),
    ],
)
def test_cameras_are_chosen_by_name_or_number(monkeypatch, source, says):
    listed = [cameras.Camera(91, "Desk Cam"), cameras.Camera(92, "Phone Cam")]
    monkeypatch.setattr(cameras, "list_cameras", lambda: listed)
    assert paniclab("cameras").out == "91  Desk Cam\n92  Phone Cam\n"
    assert says in paniclab("snap", "--source", source).err


def test_calibrate_stores_a_profile_that_snap_uses():
    studio = box_table()
    studio.camera = replace(studio.camera, mirrored=True)
    ran = paniclab("calibrate", "--json", "--source", film(studio))
    assert (ran.code, ran.json["mirrored"]) == (0, True), ran.json
    verdict = paniclab("snap", "--json").json
    assert (verdict["answer"]["position"], verdict["mirrored"]) == (6, False)


def short_video(image, fps=15):
    writer = cv2.VideoWriter("aim.avi", cv2.VideoWriter.fourcc(*"MJPG"), fps, image.shape[1::-1])
    writer.write(image)
    writer.write(image)
    writer.release()
    return "aim.avi"


@pytest.mark.parametrize(
    ("fps", "room", "lacking"), [(30, 150, []), (15, 150, ["rate"]), (30, 12, ["room"])]
)
def test_what_a_race_lacks_is_only_advice(fps, room, lacking):
    image = cv2.copyMakeBorder(box_table().photo(), 150, 150, 0, 0, cv2.BORDER_REPLICATE)
    top = min(y for card in judge(image).to_dict()["ring"] for _, y in card["corners"])
    source = short_video(image[round(top - room) // 2 * 2 :], fps)
    ran = paniclab("calibrate", "--json", "--source", source)
    assert ran.code == 0, ran.json
    assert [each["check"] for each in ran.json["race"] if not each["good"]] == lacking
    assert paniclab("calibrate", "--source", source).out.count("For a race") == len(lacking)


def glare(image):
    spot = cv2.circle(image * 0, (720, 130), 130, (190, 190, 190), -1)
    return cv2.addWeighted(image, 1, cv2.blur(spot, (61, 61)), 1, 0)


@pytest.mark.parametrize(
    ("check", "spoil"),
    [
        ("ring", lambda image: image[:760]),
        ("dice", lambda image: cv2.resize(image, (640, 480), interpolation=cv2.INTER_AREA)),
        ("mode", lambda image: cv2.resize(image, (640, 480), interpolation=cv2.INTER_AREA)),
        ("focus", lambda image: cv2.GaussianBlur(image, (0, 0), 3)),
        ("light", lambda image: image // 4),
        ("glare", glare),
    ],
)
def test_calibrate_says_what_to_change(check, spoil):
    ran = paniclab("calibrate", "--json", "--source", short_video(spoil(box_table().photo())))
    assert ran.code == 3
    assert check in [each["check"] for each in ran.json["checks"] if not each["good"]]
