"""A table played from scripted observations: no picture, network, disk or clock."""

import json
from contextlib import nullcontext
from datetime import datetime, timedelta
from itertools import count
from random import Random

import numpy as np

from paniclab_vision.api.routes.exchange import Request
from paniclab_vision.api.routes.router import Ports, Router
from paniclab_vision.game.race import Touch
from paniclab_vision.hosts.desktop.calibration import load_calibration
from paniclab_vision.locales import InputError
from paniclab_vision.session.commands import KeepPhoto, Observe, OpenCamera
from paniclab_vision.session.session import Session
from paniclab_vision.store.session_store import SessionStore
from paniclab_vision.tracking.observations import DiceGone, DiceSettled, Moment, TableRead
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, rotation
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.reading import Die, Piece, Reading, Tile
from scripts.scenes.film import RULEBOOK_RING

CALIBRATION = load_calibration()


class Memory:
    def __init__(self):
        self.files, self.is_full, self.time = {}, False, datetime(2026, 12, 25, 20)
        self.read, self.locked, self.file_location = self.files.get, nullcontext, str

    def write(self, name, data):
        if self.is_full:
            raise InputError("I cannot write {path}: {reason}.", path=name, reason="No space left")
        self.files[name] = data

    def names(self, folder):
        return [name.split("/")[1] for name in self.files if name.startswith(f"{folder}/")]

    def now(self):
        self.time += timedelta(milliseconds=1)
        return self.time


async def _nothing(*_):
    return b"frame"


class Evening:
    """Change `ring`, `faces`, `tokens` or `marker`; then the camera looks, or a photo is taken."""

    def __init__(
        self,
        ring=RULEBOOK_RING,
        *,
        live=True,
        options=None,
        seats=None,
        storage=None,
        has_table=True,
    ):
        self.storage, self.reports, self.told = storage or Memory(), [], []
        self._card_ids, self._photos, self.throws = count(), count(), 0
        self.live, self._options, self._seats = live, options, seats
        self.faces, self.tokens, self.marker, self.turn = [], {}, None, 0
        self._has_table = has_table
        self.lay(ring)
        self._start()
        if live:
            self.read()

    def _start(self):
        def restore(snapshot):
            chance = Random(len(self.storage.files) + next(self._photos))
            return Session(snapshot, CALIBRATION, chance, self._options, self._seats)

        self.store, self.time = SessionStore(self.storage, restore, has_table=self._has_table), 0.0
        ports = Ports("en", _nothing, _nothing, lambda _: None, self._report)
        self.router = Router(self.store, ports)

    def restart(self):
        """The program, from what it has stored."""
        self._start()
        if self.live:
            self.restart_camera()

    def restart_camera(self):
        """It has a new clock, and numbers the same tiles another way."""
        self.store.apply(OpenCamera())
        self.ring = [(name, len(self.ring) - index) for index, (name, _) in enumerate(self.ring)]
        self.time = 0.0
        self.see(TableRead(self.reading(), has_roll=False), is_fresh=True)
        if self.faces:
            self.see(DiceSettled(self.time, self.reading()), seconds=0.3)

    def _report(self, *report):
        self.reports.append(report)
        return f"report-{len(self.reports)}"

    def lay(self, ring):
        self.ring = [(name, next(self._card_ids)) for name in ring]
        self.deck = "box" if ring[0] in labels.DECK_CARDS["box"] else "shapes"

    def _at(self, index, outward=0):
        angle = 2 * np.pi * index / len(self.ring)
        return self._turned(
            (len(self.ring) / 5 + outward) * np.array([np.sin(angle), -np.cos(angle)])
        )

    def _die_at(self, index):
        return self._turned(self.spots[index])

    def _turned(self, spot):
        return 10 + rotation(self.turn * np.pi / 6) @ spot

    def reading(self):
        names = labels.DECK_CARDS[self.deck]
        tiles = [
            Tile(
                self._at(index),
                self._at(index) + UNIT_SQUARE,
                np.array([len(names) * (one == name) + 1e-9 for one in names]),
                0,
                (1, 0, 0),
                0,
                card_id,
                thumbnail=None,
            )
            for index, (name, card_id) in enumerate(self.ring)
        ]
        shown = [*self.faces, *[None] * 4]
        dice = {
            die: Die(
                Piece(self._die_at(index), 0.3) if shown[index] else None,
                {face: float(face == shown[index]) for face in faces},
            )
            for index, (die, faces) in enumerate(labels.DECK_DICE[self.deck].items())
        }
        tokens = {number: Piece(self._at(index), 0.4) for number, index in self.tokens.items()}
        markers = [] if self.marker is None else [Piece(self._at(self.marker, 0.9), 0.6)]
        return Reading((20, 20), None, self.deck, tiles, dice, tokens, markers, mirrored=0)

    def see(self, *observations, seconds=0.1, **more):
        self.time += seconds
        self.told += self.store.apply(Observe(Moment(self.time, observations), **more))

    def wait(self, seconds):
        self.see(seconds=seconds)

    def read(self):
        self.see(TableRead(self.reading(), has_roll=bool(self.faces)))

    def gather(self):
        self.faces = []
        self.see(DiceGone(), TableRead(self.reading(), has_roll=False))

    def roll(self, faces, tokens=()):
        """A `?` is a hidden die. The verdict comes 0.2 s after they lie still, and the `tokens`."""
        self.gather()
        self.tokens.update(tokens)
        self._throw(faces)
        self.see(DiceSettled(self.time + 0.3, self.reading()), seconds=0.5)
        return self.view["roll"]

    def land(self, hour, index, *, ago=0.3, seconds=0.4, chance=1.0, **doubts):
        self.time += seconds
        tiles = {str(self.ring[index][1]): chance, str(self.ring[index - 1][1]): 1 - chance}
        self.see(Touch(self.time - ago, hour, tiles, **doubts), seconds=0)

    def put(self, token, index):
        self.tokens[token] = index
        self.read()
        self.wait(0.35)

    def keep_photo(self, faces=None, file_bytes=0, name=None):
        """With no `faces`, the dice lie as they did."""
        if faces:
            self._throw(faces)
        name = name or f"photo-{next(self._photos)}"
        self.store.apply(KeepPhoto(name, self.reading(), b"jpeg", file_bytes))
        return name

    def photo(self, faces=None, counts=True):
        """As the page sends one."""
        file_bytes = 1 + next(self._photos)
        if counts:
            self.post("table/AnnouncePhoto", file_bytes=file_bytes)
        return self.tap("LayPhoto", id=self.keep_photo(faces, file_bytes), counts=counts)

    def _throw(self, faces):
        self.faces = [None if face == "?" else face for face in faces.split()]
        self.throws += 1
        chance = Random(self.throws)
        self.spots = [np.array([chance.uniform(-2, 2), chance.uniform(-2, 2)]) for _ in range(4)]

    def ask(self, method, path, query=None, body=None, **fields):
        query = {name: [str(value)] for name, value in (query or {}).items()}
        request = Request(method, path, query, body or json.dumps(fields).encode())
        reply = run_sync(self.router.answer(request))
        return reply.status, json.loads(reply.body) if "json" in reply.kind else reply.body

    def tap(self, command, **fields):
        """As the page does. Gives the view."""
        self.post(f"table/{command}", **fields)
        return self.view

    def get(self, path, **query):
        status, answer = self.ask("GET", path, query)
        assert status == 200, answer
        return answer

    def post(self, path, query=None, **fields):
        status, answer = self.ask("POST", path, query, **fields)
        assert status == 200, answer["message"]
        return answer

    def begin(self, *players, seats=(), **fields):
        self.post("match", players=players or ("A", "B", "C"), **fields)
        for player, hour in enumerate(seats, 1):
            self.post("table/Seat", player=player, hour=hour)

    def claim(self, player):
        """Answer the first "whose hand?"."""
        asked = next(one for one in self.view["questions"] if one["kind"] == "seat")
        return self.tap("Claim", round=asked["round"], hour=asked["side"], player=player)

    @property
    def view(self):
        return self.get("table")

    @property
    def aim(self):
        """What a page that shows the table now would name with a tap."""
        view = self.view
        return {"match": view["match"]["id"], "round": view["round"]["round"]}

    @property
    def aimed(self):
        return self.view["round"]

    def result(self, number):
        return self.get("sheet")["rounds"][number - 1]

    @property
    def questions(self):
        return [(one["kind"], one["round"]) for one in self.view["questions"]]

    @property
    def step(self):
        board = self.view["match"]
        return {"match": board["id"], "revision": board["revision"]}

    @property
    def scores(self):
        return [player["score"] for player in self.view["match"]["players"]]

    @property
    def answer(self):
        verdict = self.view["verdict"]
        return verdict and verdict["answer"] and verdict["answer"]["position"]

    def card_id(self, index):
        """As the page knows that card."""
        ring = self.view["table"]["ring"]
        return min(ring, key=lambda one: np.hypot(*(one["center"] - self._at(index))))["card_id"]

    def events(self, kind):
        return [event for event in self.told if event["event"] == kind]
