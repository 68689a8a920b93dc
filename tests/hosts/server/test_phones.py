"""The server for phones, and the frames that they send. All traffic is on loopback."""

import re
import ssl
import time

import httpx
import psutil
import pytest

from paniclab_vision.hosts.desktop.photos import jpeg, open_picture
from tests.support import WEBCAM

FRAME = WEBCAM.read_bytes()


@pytest.fixture
def computer(serve):
    with httpx.Client(base_url=serve(), trust_env=False, timeout=60) as client:
        yield client


def listening():
    servers = (child for child in psutil.Process().children() if "serve" in child.cmdline())
    return sorted(one.laddr.ip for one in next(servers).net_connections() if one.status == "LISTEN")


def phone_of(computer, home):
    url = re.sub(r"//[\d.]+", "//127.0.0.1", computer.post("/api/phones/on").json()["urls"][0])
    address, token = url.split("?token=")
    trust = ssl.create_default_context(cafile=home / "certificate.pem")
    return httpx.Client(base_url=address, verify=trust, trust_env=False, timeout=60), token


def test_the_door_is_shut_until_the_computer_opens_it(computer, home):
    assert listening() == ["127.0.0.1"]
    phone, token = phone_of(computer, home)
    assert listening() == ["0.0.0.0", "127.0.0.1"]
    for path in ("/", "/api/screen/view", "/api/screen/picture", "/api/table", "/api/history"):
        assert phone.get(path).status_code == 401
    assert phone.post("/api/camera/frame").status_code == 401
    assert "Secure" in phone.get("/", params={"token": token}).headers["set-cookie"]
    own = {"Origin": str(phone.base_url).rstrip("/")}
    assert phone.post("/api/camera/on", headers=own).status_code == 200
    for stranger in ({"Origin": own["Origin"].replace("https", "http")}, {"Host": "other.example"}):
        assert phone.post("/api/camera/on", headers=stranger).status_code == 403
    assert phone.post("/api/phones/off").status_code == 403

    kept = (home / "certificate.pem").read_bytes()
    computer.post("/api/phones/off")
    assert listening() == ["127.0.0.1"]
    assert phone_of(computer, home)[1] != token
    assert (home / "certificate.pem").read_bytes() == kept


def test_a_damaged_certificate_is_made_again(computer, home):
    home.mkdir(exist_ok=True)
    (home / "certificate.pem").write_text("eggs")
    phone, token = phone_of(computer, home)
    assert phone.get("/", params={"token": token}).status_code == 200


def test_frames_have_limits_and_one_camera_has_the_table(computer):
    first, second = (computer.post("/api/camera/on").json()["camera"] for _ in range(2))

    def send(body=FRAME, camera=second, **query):
        query = {"camera": camera, "time": 1} | query
        return computer.post("/api/camera/frame", params=query, content=body).status_code

    wide = jpeg(open_picture(FRAME).image[:20].repeat(2, axis=1), 50)
    assert [send(camera=first), send(b"eggs"), send(time="nan"), send(wide)] == [409, 400, 400, 413]
    assert send(dropped=True) == 200
    views = (time.sleep(0.05) or computer.get("/api/screen/view").text for _ in range(1000))
    assert any("keep up with" in view for view in views)
    computer.post("/api/camera/off", json={"camera": first})
    assert computer.get("/api/table").json()["live"]
