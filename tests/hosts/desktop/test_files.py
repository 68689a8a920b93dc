"""Files as people have them give the verdict of the clean file."""

import math
import struct
import zlib
from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from paniclab_vision import judge
from tests.support import IMAGES, LABELS, WEBCAM

CLEAN = Image.open(WEBCAM).convert("RGB")
LABEL = LABELS["webcam"]
CENTER = np.array(LABEL["ring"][LABEL["answer"]["index"]]["center"])
TURN = Image.Transpose
# What a camera stores for each EXIF orientation, so that it shows upright.
STORED = {
    2: TURN.FLIP_LEFT_RIGHT,
    3: TURN.ROTATE_180,
    4: TURN.FLIP_TOP_BOTTOM,
    5: TURN.TRANSPOSE,
    6: TURN.ROTATE_90,
    7: TURN.TRANSVERSE,
    8: TURN.ROTATE_270,
}


def encoded(image, kind, **options):
    image.save(stream := BytesIO(), kind, **options)
    return stream.getvalue()


def assert_same_verdict(photo, scale=1, shift=(0, 0)):
    verdict = judge(photo).to_dict()
    assert verdict["status"] == "ok", verdict["message"]
    assert verdict["dice"] == LABEL["dice"]
    assert math.dist(verdict["answer"]["center"], CENTER * scale + shift) < 12 * scale


FORMS = {
    "progressive": lambda: encoded(CLEAN, "JPEG", progressive=True, quality=90),
    "cmyk": lambda: encoded(CLEAN.convert("CMYK"), "JPEG", quality=90),
    "motion photo": lambda: WEBCAM.read_bytes() + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 999,
    "no end marker": lambda: WEBCAM.read_bytes()[:-2],
    "a trailer for an end marker": lambda: WEBCAM.read_bytes()[:-2] + bytes(900) + b"SEFT",
    "two pictures in one": lambda: encoded(
        CLEAN, "MPO", save_all=True, append_images=[CLEAN.reduce(4)]
    ),
    "heic": (IMAGES / "webcam.heic").read_bytes,
    "avif": lambda: encoded(CLEAN, "AVIF", speed=10),
    "alpha": lambda: encoded(CLEAN.convert("RGBA"), "PNG", compress_level=1),
    "16 bits": lambda: cv2.imencode(".png", np.array(CLEAN, np.uint16)[..., ::-1] * 257)[
        1
    ].tobytes(),
    "webp": lambda: encoded(CLEAN, "WEBP", method=0),
    "tiff": lambda: encoded(CLEAN, "TIFF", compression="tiff_lzw"),
    "bmp": lambda: encoded(CLEAN, "BMP"),
    "array": lambda: np.array(CLEAN)[..., ::-1],
}


@pytest.mark.parametrize("form", FORMS)
def test_formats(form):
    assert_same_verdict(FORMS[form]())


@pytest.mark.parametrize(
    ("kind", "orientation"),
    [*(("JPEG", each) for each in range(1, 9)), ("TIFF", 6), ("WEBP", 8), ("PNG", 3), ("AVIF", 6)],
)
def test_exif_orientations(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = CLEAN.transpose(STORED[orientation]) if orientation in STORED else CLEAN
    assert_same_verdict(encoded(stored, kind, exif=exif, speed=10, method=0, compress_level=1))


@pytest.mark.parametrize("name", ["TABLE.JPG", "table.png", "table", "عکس های بازی/میز ۱.jpeg"])
def test_names(name, tmp_path):
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    path.write_bytes(WEBCAM.read_bytes())
    assert_same_verdict(path)


@pytest.mark.parametrize(("width", "quality"), [(1280, 70), (5376, 90), (9280, 90)])
def test_a_messengers_copy_and_48_megapixels(width, quality):
    resized = CLEAN.resize((width, width * 9 // 16))
    assert_same_verdict(encoded(resized, "JPEG", quality=quality), width / 1920)


def test_a_screenshot_with_borders():
    screenshot = ImageOps.expand(CLEAN, (60, 1500), "black")
    assert_same_verdict(encoded(screenshot, "PNG", compress_level=1), shift=(60, 1500))


def raw_file(tags):
    """As a camera writes one: a TIFF whose first picture is a small preview."""
    return encoded(CLEAN.resize((256, 144)), "TIFF", tiffinfo={254: 1, **tags})


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: b"", "empty"),
        (lambda: b"%PDF-1.4 not a table", "not a picture"),
        (lambda: WEBCAM.read_bytes()[:100], "cut off"),
        (lambda: WEBCAM.read_bytes()[:-20_000], "cut off"),
        *(
            (lambda form=form: FORMS[form]()[:20_000], "cut off")
            for form in FORMS
            if form != "array"
        ),
        (lambda: png_header(16_000, 16_000), "250 megapixels"),
        (lambda: png_header(100_000, 100_000), "250 megapixels"),
        (lambda: png_header(70_000, 2), "32000 pixels long"),
        (lambda: raw_file({50706: b"\1\4\0\0"}), "raw file"),
        (lambda: raw_file({330: 8}), "raw file"),
        (lambda: b"FUJIFILMCCD-RAW 0201" + bytes(200), "raw file"),
        (lambda: "nowhere.jpg", "no such file"),
        (lambda: np.zeros((9, 9)), "BGR"),
    ],
)
def test_what_cannot_be_read_is_an_error_that_names_the_cause(make, says):
    verdict = judge(make())
    assert verdict.status == "error"
    assert says in verdict.message


@pytest.mark.parametrize("size", [(1, 1), (3, 5000), (5000, 3), (640, 480)])
def test_a_picture_of_nothing_is_unsure(size):
    assert judge(encoded(Image.new("RGB", size, "tan"), "PNG")).to_dict()["causes"] == ["no-game"]


def test_a_grey_picture_gets_no_verdict():
    assert judge(encoded(CLEAN.convert("L"), "JPEG")).status == "unsure"
