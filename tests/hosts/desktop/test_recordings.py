"""Video files, links to them, and still pictures."""

import struct
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from paniclab_vision.hosts.desktop.video.cameras import parse_source
from paniclab_vision.hosts.desktop.video.feed import Feed
from paniclab_vision.locales import InputError
from paniclab_vision.store.disk.profiles import default_camera_profile
from tests.support import IMAGES, WEBCAM, paniclab

CODECS = {"mp4": "mp4v", "avi": "MJPG", "mkv": "mp4v", "ts": "mpg2"}
FRAMES = 150


def video(kind="mp4", fps=25):
    path, rng = Path(f"video.{kind}"), np.random.default_rng(0)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*CODECS[kind]), fps, (96, 64))
    for _ in range(FRAMES):
        writer.write(rng.integers(0, 256, (64, 96, 3), np.uint8))
    writer.release()
    return path


def played(source):
    feed = Feed(parse_source(str(source)), default_camera_profile())
    assert feed.has_end
    return feed, [frame.time for frame in feed.frames()]


def said(feed):
    return " ".join(complaint.say() for complaint in feed.complaints())


@pytest.fixture
def link(tmp_path, monkeypatch):
    """A plain server, which cannot send a part of a file."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield lambda path: f"http://127.0.0.1:{server.server_port}/{path}"
        server.shutdown()


@pytest.mark.parametrize("kind", CODECS)
def test_a_sound_video_gives_every_frame(kind):
    feed, times = played(video(kind))
    assert len(times) == FRAMES
    assert times[-1] == pytest.approx((FRAMES - 1) / 25, abs=0.05)
    assert (feed.damaged, round(feed.fps)) == (False, 25)


@pytest.mark.parametrize("kind", CODECS)
def test_a_damaged_video_is_played_to_its_end(kind):
    data = bytearray((path := video(kind)).read_bytes())
    data[len(data) // 3 : len(data) // 3 + 20_000] = bytes(20_000)
    path.write_bytes(data)
    feed, times = played(path)
    assert 0.75 * FRAMES < len(times) < FRAMES
    assert times == sorted(set(times))
    assert feed.damaged
    assert "damaged" in said(feed)


@pytest.mark.parametrize("kind", ["avi", "mkv", "ts"])
def test_a_cut_off_video_says_so(kind):
    data = (path := video(kind)).read_bytes()
    path.write_bytes(data[: len(data) * 9 // 10 | 1])
    feed, times = played(path)
    assert len(times) > FRAMES / 2
    assert feed.damaged


def test_the_damage_at_a_join_ends_though_the_clock_starts_again():
    (path := video("ts")).write_bytes(2 * path.read_bytes())
    frames = frames_of(path)
    assert frames[-1].time == pytest.approx(2 * FRAMES / 25, abs=0.3)
    assert 0 < sum(frame.picture.is_damaged for frame in frames) < 30


def test_an_mp4_that_lost_its_index():
    data = (path := video()).read_bytes()
    path.write_bytes(data[: len(data) // 2])
    with pytest.raises(InputError, match="is cut off"):
        played(path)


def test_a_trimmed_video_states_more_frames_than_it_shows_and_is_sound():
    data = bytearray((path := video()).read_bytes())
    edit = data.rindex(b"elst") + 12
    struct.pack_into(">I", data, edit, struct.unpack_from(">I", data, edit)[0] // 3)
    path.write_bytes(data)
    feed, times = played(path)
    assert (len(times) < FRAMES / 2, feed.damaged) == (True, False)


def test_a_phones_video_is_turned_upright():
    data = bytearray((path := video()).read_bytes())
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data)
    assert played(path)[0].size == (64, 96)


def encoded(codec, images, options=(), stamps=None, **colors):
    with av.open(path := "encoded.mp4", "w") as container:
        stream = container.add_stream(
            codec, 25, {"g": "25", "preset": "veryfast", "sc_threshold": "0", **dict(options)}
        )
        stream.codec_context.thread_count = 2  # The bytes depend on it.
        stream.codec_context.height, stream.codec_context.width = images[0].shape[:2]
        for name, value in colors.items():
            setattr(stream.codec_context, name, value)
        for stamp, image in zip(stamps or range(len(images)), images, strict=True):
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts = stamp
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return Path(path)


def frames_of(path):
    return list(Feed(parse_source(str(path)), default_camera_profile()).frames())


def drifting(count):
    cloth = np.random.default_rng(0).integers(0, 256, (192, 256 + count, 3), np.uint8)
    return [cv2.blur(cloth[:, at : at + 256], (2, 2 + at % 3)) for at in range(count)]


@pytest.mark.parametrize(
    ("codec", "filling"),
    [
        ("libx264", bytes(64)),
        ("libx264", np.random.default_rng(0).bytes(64)),
        ("libx265", bytes(64)),
    ],
    ids=["zeros", "rubbish", "HEVC"],
)
def test_every_frame_that_damage_smears_is_marked(codec, filling):
    path = encoded(codec, drifting(75), {"x265-params": "log-level=none:open-gop=0:scenecut=0"})
    sound = {frame.time: frame.image for frame in frames_of(path)}
    with av.open(path) as container:
        hit = max(list(container.demux())[27:40], key=lambda packet: packet.size)
    data = bytearray(path.read_bytes())
    data[hit.pos + hit.size // 3 : hit.pos + hit.size // 3 + 64] = filling
    path.write_bytes(data)
    frames = frames_of(path)
    smeared = {frame.time for frame in frames if (frame.image != sound[frame.time]).any()}
    marked = {frame.time for frame in frames if frame.picture.is_damaged}
    assert smeared
    assert smeared <= marked
    assert 0.9 < min(marked) < max(marked) < 2


@pytest.mark.parametrize(
    "options",
    [{}, {"colorspace": 1}, {"pix_fmt": "yuvj420p"}, {"pix_fmt": "yuv420p10le"}],
    ids=["plain", "HD", "full range", "ten bits"],
)
def test_a_frames_halvings_have_its_colours(options):
    images = [np.full((66, 70, 3), (60, 200, 110), np.uint8)] * 2
    pyramid = frames_of(encoded("libx264", images, **options))[0].picture.pyramid
    assert pyramid.level(2).shape == (16, 17, 3)
    assert pyramid.level(2)[8, 8] == pytest.approx(pyramid.level(0)[32, 32].astype(int), abs=4)


@pytest.mark.parametrize("shown", range(20, 24))
def test_a_trimmed_video_gives_its_last_frames_though_they_are_b_frames(shown):
    path = encoded("libx264", drifting(25), {"bf": "3", "b_strategy": "0"})
    data = bytearray(path.read_bytes())
    edit = data.rindex(b"elst") + 12
    struct.pack_into(">I", data, edit, struct.unpack_from(">I", data, edit)[0] * shown // 25)
    path.write_bytes(data)
    assert played(path)[1] == pytest.approx(np.arange(shown) / 25)


def test_a_title_that_is_not_utf_8_does_not_matter():
    data = (path := encoded("libx264", drifting(3))).read_bytes()
    assert b"Lavf" in data
    path.write_bytes(data.replace(b"Lavf", b"L\xe9\xff\xfe"))
    assert len(played(path)[1]) == 3


def test_a_stall_keeps_its_times_and_is_no_damage():
    stamps = [5, 6, 7, 15, 16, 17]
    feed, times = played(encoded("libx264", drifting(6), stamps=stamps))
    assert (times, feed.damaged) == (pytest.approx(np.array(stamps) / 25), False)


@pytest.mark.parametrize(
    ("curve", "stored"), [(18, (89, 176, 131)), (16, (89, 134, 114))], ids=["HLG", "PQ"]
)
def test_an_hdr_video_gets_its_colours_back(curve, stored):
    """That is how a tile's green, about (60, 200, 110), is stored."""
    images = [np.full((64, 64, 3), stored, np.uint8)] * 2
    path = encoded("libx264", images, pix_fmt="yuv420p10le", color_trc=curve, color_primaries=9)
    blue, green, red = frames_of(path)[0].image[32, 32].tolist()
    assert (blue / green, red / green) == pytest.approx((0.3, 0.55), abs=0.15)


@pytest.mark.parametrize("kind", ["mp4", "avi", "mkv"])
def test_a_link_to_a_video_is_played_once_by_its_own_clock(link, kind):
    feed, times = played(link(path := video(kind)))
    assert (times, feed.damaged) == (played(path)[1], False)


def test_a_few_stated_frames_with_no_size_are_a_live_streams_first_fragment(link, monkeypatch):
    monkeypatch.setattr(SimpleHTTPRequestHandler, "send_header", lambda *_: None)
    assert not Feed(parse_source(link(video("mkv"))), default_camera_profile()).has_end


def test_a_link_to_a_cut_off_video(link):
    data = (path := video("mkv")).read_bytes()
    path.write_bytes(data[: len(data) // 3])
    assert played(link(path))[0].damaged


def test_a_slow_video_is_not_sent_to_another_usb_port():
    feed, _ = played(video(fps=5))
    assert "The video has only 5 pictures a second" in said(feed)
    assert "USB" not in said(feed)


@pytest.mark.parametrize("photo", [WEBCAM, IMAGES / "webcam.heic"])
def test_a_still_picture_lies_on_the_table_for_a_while(photo):
    feed, times = played(photo)
    assert (feed.size, feed.damaged, said(feed)) == ((1920, 1080), False, "")
    assert times[-1] >= 2


def test_watch_judges_a_still_picture():
    ran = paniclab("watch", "--json", "--source", WEBCAM)
    verdicts = [line for line in ran.lines if line["event"] == "verdict"]
    assert (ran.code, [verdict["answer"]["position"] for verdict in verdicts]) == (0, [7])
