import subprocess
import sys
import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.locales import InputError
from tests.support import IMAGES, ROOT, WEBCAM

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
# Prints how many bytes the peak of memory rose by, or the error.
OPEN = """
import re, resource, sys
from paniclab_vision.hosts.desktop.photos import InputError, open_picture
def used(what):
    return 1024 * int(re.search(what + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
before, spare = used("VmHWM"), int(sys.argv[2])
if spare:
    resource.setrlimit(resource.RLIMIT_AS, (used("VmSize") + spare,) * 2)
try:
    open_picture(sys.argv[1])
    print(used("VmHWM") - before)
except InputError as error:
    print(error)
"""


def opened_apart(path, spare=0):
    command = [sys.executable, "-c", OPEN, str(path), str(spare)]
    return subprocess.check_output(command, cwd=ROOT, text=True)


def blank_png(side):
    def chunk(body):
        return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)

    packer, row = zlib.compressobj(1), bytes(1 + 4 * side)
    rows = b"".join(packer.compress(row) for _ in range(side)) + packer.flush()
    chunks = b"IHDR" + 2 * side.to_bytes(4) + b"\x08\x06\0\0\0", b"IDAT" + rows, b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


@pytest.fixture(scope="module", params=["png", "webp"])
def large(request, tmp_path_factory):
    """49 megapixels."""
    path = tmp_path_factory.mktemp("large") / f"photo.{request.param}"
    if request.param == "png":
        path.write_bytes(blank_png(7000))
    else:
        Image.new("RGB", (7000, 7000), "tan").save(path, method=0, quality=0)
    return path


@on_linux
def test_a_large_photo_is_in_memory_only_once(large):
    assert int(opened_apart(large)) < 5 * 7000**2


@on_linux
def test_a_lack_of_memory_is_not_called_damage(large):
    assert "not enough memory" in opened_apart(large, spare=60_000_000)


def test_a_large_photo_that_is_cut_off(large):
    with pytest.raises(InputError, match="cut off"):
        open_picture(large.read_bytes()[:-5000])


@pytest.mark.parametrize("orientation", [1, 2, 6])
@pytest.mark.parametrize(
    ("kind", "lossless"),
    [("PNG", 0), ("WEBP", 0), ("WEBP", 1), ("TIFF", 0), ("BMP", 0), ("JPEG", 0)],
)
def test_a_photo_above_pillows_limit_opens_the_same(monkeypatch, kind, lossless, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    options = {"exif": exif} if orientation > 1 else {}
    Image.open(WEBCAM).reduce(5).save(stream := BytesIO(), kind, lossless=lossless, **options)
    usual = open_picture(stream.getvalue(), 4)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    monkeypatch.setattr("paniclab_vision.hosts.desktop.photos._LARGE_PIXELS", 100)
    large = open_picture(stream.getvalue(), 4)
    assert (large.size, Image.MAX_IMAGE_PIXELS) == (usual.size, 100)
    assert np.abs(large.image.astype(int) - usual.image).mean() < 1


def test_the_callers_pillow_is_left_as_it_was():
    program = f"""
from PIL import Image
limit = Image.MAX_IMAGE_PIXELS
from paniclab_vision.hosts.desktop.photos import open_picture
open_picture({str(IMAGES / "webcam.heic")!r})
print(Image.MAX_IMAGE_PIXELS == limit, "HEIF" in Image.OPEN)
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).split() == [
        b"True",
        b"False",
    ]
