"""A table played from scripted observations: no picture, network, disk or clock."""

import json
from contextlib import nullcontext
from datetime import datetime
from itertools import count
from random import Random

import numpy as np

from paniclab_vision.desktop.calibration import load_calibration
from paniclab_vision.game.race import Touch
from paniclab_vision.live.observations import DiceGone, DiceSettled, Looked, Moment
from paniclab_vision.routes.exchange import Request
from paniclab_vision.routes.photos import KeptPhoto
from paniclab_vision.routes.router import Router
from paniclab_vision.session.session import Session
from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import UNIT_SQUARE
from paniclab_vision.vision.reading import Die, Piece, Reading, Tile
from scripts.scenes.film import RULEBOOK_RING


class Memory:
    def __init__(self):
        self.files = {}
        self.read, self.write = self.files.get, self.files.__setitem__
        self.locked, self.place = nullcontext, str
        self.now = lambda: datetime(2026, 12, 25, 20)

    def names(self, folder):
        return [name.split("/")[1] for name in self.files if name.startswith(f"{folder}/")]


class Evening:
    """Change `ring`, `faces`, `tokens` or `marker`; then the camera looks, or a photo is taken."""

    def __init__(self, ring=RULEBOOK_RING, *, live=True, options=None, seats=None, storage=None):
        self.storage = storage or Memory()
        self.session = Session(self.storage, load_calibration(), Random(1), options, seats)
        self.reports = []
        self.router = Router(self.session, self._report, lambda _: None, {})
        self.time, self._tags, self._photos = 0.0, count(), count()
        self.faces, self.tokens, self.marker = [], {}, None
        self.lay(ring)
        if live:
            self.look()

    def _report(self, *report):
        self.reports.append(report)
        return f"report-{len(self.reports)}"

    def lay(self, ring):
        self.ring = [(name, next(self._tags)) for name in ring]
        self.deck = "box" if ring[0] in labels.DECK_CARDS["box"] else "shapes"

    def _at(self, index, outward=0):
        angle = 2 * np.pi * index / len(self.ring)
        return 10 + (len(self.ring) / 5 + outward) * np.array([np.sin(angle), -np.cos(angle)])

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
                tag,
            )
            for index, (name, tag) in enumerate(self.ring)
        ]
        shown = [*self.faces, *[None] * 4]
        dice = {
            die: Die(
                Piece(np.array([10 + index / 3, 10]), 0.3) if shown[index] else None,
                {face: float(face == shown[index]) for face in faces},
            )
            for index, (die, faces) in enumerate(labels.DECK_DICE[self.deck].items())
        }
        tokens = {number: Piece(self._at(index), 0.4) for number, index in self.tokens.items()}
        markers = [] if self.marker is None else [Piece(self._at(self.marker, 0.9), 0.6)]
        return Reading((20, 20), None, self.deck, tiles, dice, tokens, markers, mirrored=0)

    def see(self, *observations, seconds=0.1):
        self.time += seconds
        self.session.see(Moment(self.time, observations))

    def wait(self, seconds):
        self.see(seconds=seconds)

    def look(self):
        self.see(Looked(self.reading(), has_roll=bool(self.faces)))

    def gather(self):
        self.faces = []
        self.see(DiceGone(), Looked(self.reading(), has_roll=False))

    def roll(self, faces, tokens=()):
        """A `?` is a hidden die. The verdict comes 0.2 s after they lie still, and the `tokens`."""
        self.gather()
        self.tokens.update(tokens)
        self.faces = [None if face == "?" else face for face in faces.split()]
        self.see(DiceSettled(self.time + 0.3, self.reading()), seconds=0.5)
        return self.view["roll"]

    def land(self, hour, index, *, ago=0.3, seconds=0.4, chance=1.0, **doubts):
        self.time += seconds
        tiles = {str(self.ring[index][1]): chance, str(self.ring[index - 1][1]): 1 - chance}
        self.see(Touch(self.time - ago, hour, tiles, **doubts), seconds=0)

    def put(self, token, index):
        self.tokens[token] = index
        self.look()
        self.wait(0.35)

    def keep_photo(self, faces):
        self.faces = [None if face == "?" else face for face in faces.split()]
        name = f"photo-{next(self._photos)}"
        self.router.photos.keep(name, KeptPhoto(b"jpeg", 1, self.reading()))
        return name

    def photo(self, faces, **fields):
        return self.post("table/photo", id=self.keep_photo(faces), **fields)

    def ask(self, method, path, query=None, **fields):
        query = {name: [str(value)] for name, value in (query or {}).items()}
        reply = self.router.answer(Request(method, path, query, json.dumps(fields).encode()))
        return reply.status, json.loads(reply.body) if "json" in reply.kind else reply.body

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
        for token, hour in enumerate(seats, 1):
            self.post("match/seat", token=token, hour=hour)

    @property
    def view(self):
        return self.get("table")

    @property
    def aim(self):
        """What a page that shows the table now would name with a tap."""
        view = self.view
        scoring = view["scoring"]
        return {"match": view["match"]["id"], "round": scoring["round"], "roll": scoring["roll"]}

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

    def tag(self, index):
        return str(self.ring[index][1])

    def events(self, kind):
        return [event for event in self.session.rounds.events if event["event"] == kind]
