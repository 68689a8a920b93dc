import json
import os
import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from subprocess import PIPE, Popen

import httpx
import psutil
import pytest

from tests.support import PANICLAB, WEBCAM, paniclab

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


def stalled_upload(port):
    """It returns once the server is waiting for the body."""
    line = socket.create_connection(("127.0.0.1", port), 60)
    line.sendall(b"POST /api/judge HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n")
    line.sendall(b"Content-Length: 5000\r\n\r\n")
    assert line.recv(100).startswith(b"HTTP/1.1 100")
    return line


def test_slow_senders_hold_up_nobody_until_there_are_too_many(client):
    with ExitStack() as lines:
        for _ in range(31):
            lines.enter_context(stalled_upload(client.base_url.port))
        assert client.post("/api/judge", content=PHOTO).json()["path"][-1] == 7
        lines.enter_context(stalled_upload(client.base_url.port))
        refusal = client.post("/api/judge", content=b"a photo")
        assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "2")


def test_a_burst_is_judged_in_turn(client):
    with ThreadPoolExecutor(12) as pool:
        answers = pool.map(lambda _: client.post("/api/judge", content=PHOTO), range(12))
    assert [answer.json()["path"][-1] for answer in answers] == [7] * 12


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process")
@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_during_an_upload_is_quiet(presses):
    command = [*PANICLAB, "serve", "--port", "0", "--no-browser"]
    listens = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with Popen(command, stdout=PIPE, stderr=PIPE, text=True, preexec_fn=listens) as child:
        with stalled_upload(int(re.search(r":(\d+)/", child.stdout.readline())[1])):
            for _ in range(presses):
                child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[1] == ""
        assert child.returncode in (0, 130, -signal.SIGINT)


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="It limits a process's files")
@pytest.mark.parametrize("is_freed", [True, False])
def test_ctrl_c_after_a_full_disk_stores_the_point_or_says_so(is_freed):
    paniclab("match", "new", "A", "B")
    command = [*PANICLAB, "serve", "--port", "0", "--no-browser"]
    listens = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with Popen(command, stdout=PIPE, stderr=PIPE, text=True, preexec_fn=listens) as child:
        url = re.search(r"http://127\S+", child.stdout.readline())[0]
        limit = partial(psutil.Process(child.pid).rlimit, psutil.RLIMIT_FSIZE)
        usual = limit()
        limit((0, usual[1]))
        httpx.post(f"{url}api/match/won", json={"tokens": [1]}, trust_env=False, timeout=60)
        if is_freed:
            limit(usual)
        child.send_signal(signal.SIGINT)
        said = child.communicate(timeout=60)[1]
    score = paniclab("match", "show", "--json").json["players"][0]["score"]
    assert (child.returncode, score, "not stored" in said) == (
        (0, 1, False) if is_freed else (1, 0, True)
    )


def test_a_named_round_is_won_once(client):
    match = client.post("/api/match", json={"players": ["A", "B"]}).json()["match"]["id"]

    def won(token, **more):
        return client.post(
            "/api/match/won", json={"tokens": [token], "match": match, "round": 1} | more
        )

    with ThreadPoolExecutor(4) as pool:
        assert {answer.status_code for answer in pool.map(won, [1] * 4)} == {200}
    assert won(2).status_code == 409
    assert [one["score"] for one in won(2, replace=True).json()["match"]["players"]] == [0, 1]
    paniclab("match", "new", "C", "D")
    assert won(2).status_code == 409


def test_the_page_and_the_command_line_share_the_match(client):
    client.post("/api/match", json={"players": ["A", "B"], "target": 2})
    paniclab("match", "won", "B")
    assert client.post("/api/match/won", json={"tokens": [2]}).json()["match"]["winner"] == "B"
    assert paniclab("match", "show", "--json").json["winner"] == "B"


def test_a_port_that_is_taken(client):
    ran = paniclab("serve", "--no-browser", "--port", client.base_url.port)
    assert ran.code == 1
    assert "Choose another with --port" in ran.err


def test_a_second_program_says_who_has_the_table(client):
    for words in (["serve"], ["watch", "--source", WEBCAM]):
        ran = paniclab(*words, "--no-browser", "--port", 0)
        assert (ran.code, str(client.base_url) in ran.err) == (1, True)
    assert paniclab("match", "new", "A", "B").code == 0
    assert paniclab("watch", "--json", "--source", WEBCAM).lines[-1]["event"] == "verdict"


def test_a_large_file_of_saved_matches_load_while_taps_are_answered(client, home):
    name = client.post("/api/match", json={"players": ["A", "B"]}).json()["match"]["id"]
    match = client.get(f"/api/matches/{name}/file").json()
    matches = [match | {"began": f"2020-01-01T00:00:00.{at:06}"} for at in range(250)]
    # Padded to the size that 2,500 long matches had in format 3.
    bundle = f'{{"format":4,"matches":[{",".join(map(json.dumps, matches))}]}}' + " " * 60_000_000
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(client.post, "/api/matches", content=bundle)
        answered_meanwhile = 0
        while not loading.done():
            assert client.post("/api/match/won", json={"tokens": []}).status_code == 200
            answered_meanwhile += 1 < len(os.listdir(home / "matches")) - 1 < 250
            time.sleep(0.02)
    assert (len(set(loading.result().json()["ids"])), answered_meanwhile > 1) == (250, True)
