import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support import WEBCAM, paniclab

PHOTO = WEBCAM.read_bytes()


@pytest.fixture
def client(serve):
    with httpx.Client(base_url=serve(), trust_env=False, timeout=60) as client:
        yield client


def test_judge_gives_the_commands_json(client):
    options = {"lang": "fa", "dice": "slug", "set": ["18=lab-red:reversed", "2=vent"]}
    words = "--lang fa --dice slug --set 18=lab-red:reversed --set 2=vent"
    expected = paniclab("judge", WEBCAM, "--json", *words.split()).json | {"source": None}
    del expected["marked"]
    answer = client.post("/api/judge", content=PHOTO, params=options)
    assert (answer.status_code, answer.json()) == (200, expected)
    guide = client.post("/api/judge?rules=guide&start=۱۰", content=PHOTO).json()
    assert guide["path"] == [10, 9, 8, 7]


def test_bad_input_is_a_4xx_with_the_cause(client):
    cases = [
        ("judge", b"", "empty"),
        ("judge", b"hello", "not a picture"),
        ("judge?rules=chess", PHOTO, "rules"),
        ("judge?set=0=vent", PHOTO, "no position 0"),
        ("judge?start=first", PHOTO, "not a position"),
        ("match", b"{", "players"),
        ("match/undo", b"", "No match"),
        ("match/resume", b'{"id": "../camera"}', "no match called"),
        ("photos/gone/verdict", b"", "Send it again"),
    ]
    for path, body, says in cases:
        answer = client.post(f"/api/{path}", content=body)
        assert (answer.is_client_error, answer.json()["status"]) == (True, "error")
        assert says in answer.json()["message"]


def test_other_sites_are_kept_out(client):
    strangers = [
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ]
    new = {"players": ["A", "B"]}
    for headers in strangers:
        assert client.get("/api/match", headers=headers).status_code == 403
        assert client.post("/api/match", json=new, headers=headers).status_code == 403
    assert client.get("/api/match").json() == {"match": None}


def test_with_lan_every_request_needs_the_token(serve):
    address, token = serve("serve", "--lan").split("?token=")
    with httpx.Client(base_url=address, trust_env=False) as client:
        for path in ("/", "/main.js", "/api/match", "/?token=guess", "/?token=رمز"):
            assert client.get(path).status_code == 401
        assert client.get("/", params={"token": token}).status_code == 200
        assert client.get("/api/match").status_code == 200


def test_too_large_an_upload_is_refused_before_its_body(client):
    with socket.create_connection(("127.0.0.1", client.base_url.port), 30) as line:
        line.sendall(b"POST /api/judge HTTP/1.1\r\nHost: localhost\r\n")
        line.sendall(b"Content-Length: 100000001\r\n\r\n")
        assert line.recv(100).startswith(b"HTTP/1.1 413")


def test_a_burst_queues_or_is_refused_clearly(client):
    with ThreadPoolExecutor(48) as pool:
        answers = list(pool.map(lambda _: client.post("/api/judge", content=PHOTO), range(48)))
    judged = [answer.json()["path"][-1] for answer in answers if answer.status_code != 429]
    assert len(judged) >= 32
    assert set(judged) == {7}


def test_the_page_and_the_command_line_share_the_match(client):
    client.post("/api/match", json={"players": ["A", "B"], "target": 2})
    paniclab("match", "won", "B")
    assert client.post("/api/match/won", json={"tokens": [2]}).json()["match"]["winner"] == "B"
    assert paniclab("match", "show", "--json").json["winner"] == "B"


def test_a_port_that_is_taken(client):
    ran = paniclab("serve", "--no-browser", "--port", client.base_url.port)
    assert ran.code == 1
    assert "Choose another with --port" in ran.err
