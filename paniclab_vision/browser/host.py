"""The door to the session in a worker. It answers the routes that a server would."""

import json
from collections.abc import Awaitable
from random import Random

from paniclab_vision.browser.bridge import (
    BrowserStorage,
    Js,
    frame_picture,
    networks_of,
    photo_picture,
)
from paniclab_vision.language import InputError, Language, Text
from paniclab_vision.referee.calibration import parse_calibration
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.routes.camera import DROPPING
from paniclab_vision.routes.exchange import RefusedError, Reply, Request, refusal
from paniclab_vision.routes.photos import KeptPhoto
from paniclab_vision.routes.router import Router
from paniclab_vision.session.camera import Camera
from paniclab_vision.session.round import photo_id
from paniclab_vision.session.session import Session
from paniclab_vision.session.view import table_view
from paniclab_vision.vision.picture import Picture, check_pixels, usual_reduction

_NOT_STORED = Text(
    "The browser's storage is full or refused, so the match will be lost when this page closes. "
    "Save it to a file from the record."
)


class Host:
    def __init__(self, bridge: Js) -> None:
        calibration = parse_calibration(bridge.thresholds)
        storage = BrowserStorage(bridge.files, bridge.store)
        self._referee = Referee(networks_of(bridge.run), calibration)
        options = JudgeOptions(lang=Language(bridge.lang))
        self._session = Session(storage, calibration, Random(), options)
        self._camera = Camera(self._referee.reader)
        self._router = Router(self._session, None, self._switch_camera, {})

    def answer(self, method: str, path: str, query: str, body: Js) -> Reply:
        return self._router.answer(_request(method, path, query, body.to_bytes()))

    async def answer_photo(self, path: str, query: str, data: Js, photo: Js) -> Reply:
        """`photo` is false if the browser could not decode `data`."""
        request = _request("POST", path, query, data.to_bytes())
        try:
            return await self._read(request, photo)
        except (InputError, RefusedError) as error:
            return refusal(error, request.value("lang", str))

    def view(self, lang: str, is_stored: bool) -> bytes:
        view = table_view(self._session, Language(lang))
        view["notices"] += [_NOT_STORED.say(lang)] * (not is_stored)
        return Reply.of(view).body

    def has_table(self, camera: int) -> bool:
        return camera == self._router.camera.number

    async def see(self, time: float, image: Js, has_dropped: bool) -> bool:
        """`image` is false while no frames come. True if the view may have changed."""
        live, camera = self._session.live, self._camera
        picture = frame_picture(image) if image else None
        eager = bool(live and live.wants_tokens)
        report = await camera.report(time, picture, [DROPPING] * has_dropped, eager=eager)
        # The camera may have been switched while the networks ran.
        return camera is self._camera and report.deliver(self._session)

    def film(self, time: float, jpeg: Js) -> None:
        self._session.rounds.reel.add(time, jpeg.to_bytes())

    def _switch_camera(self, _: bool) -> None:
        self._camera = Camera(self._referee.reader)

    async def _read(self, request: Request, photo: Js) -> Reply:
        picture = _opened(request.body, photo)
        if request.path == "judge":
            return Reply.of_verdict((await self._referee.judge(picture, request.options))[1])
        reading = await self._referee.read(picture)
        jpeg: Awaitable[Js] = photo.jpeg(picture.reduction)
        kept = KeptPhoto((await jpeg).to_bytes(), picture.reduction, reading)
        self._router.photos.keep(name := photo_id(request.body), kept)
        return Reply.of({"id": name})


def _request(method: str, path: str, query: str, body: bytes) -> Request:
    return Request(method, path, {name: [text] for name, text in json.loads(query).items()}, body)


def _opened(data: bytes, photo: Js) -> Picture:
    if not data:
        raise InputError("The file is empty. Copy or take the photo again.")
    if not photo:
        raise InputError("The file is not a picture that this browser can open. Try a JPEG.")
    check_pixels(pixels := photo.width * photo.height)
    return photo_picture(photo, usual_reduction(pixels))
