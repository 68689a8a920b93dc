"""The session in a worker. It answers the routes that a server would."""

import asyncio
import json
import time
from random import Random

from paniclab_vision.api.routes.exchange import RefusedError, Reply, Request, error_reply
from paniclab_vision.api.routes.router import Ports, Router
from paniclab_vision.api.routes.taps import view
from paniclab_vision.hosts.browser.bridge import (
    BrowserStorage,
    Js,
    encoded,
    networks_of,
    photo_picture,
)
from paniclab_vision.hosts.browser.live_task import LiveTask
from paniclab_vision.hosts.browser.script_pixels import ScriptPixels
from paniclab_vision.locales import InputError, Language, Text
from paniclab_vision.referee.inference.calibration import parse_calibration
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.session.photo_input import read_photo_to_keep
from paniclab_vision.session.session import Session
from paniclab_vision.store.session_store import SessionStore
from paniclab_vision.vision.imaging.picture import check_pixels, usual_reduction

_NOT_STORED = Text(
    "The browser's storage is full or blocked, so the match will be lost when this "
    'page closes. Save it to a file from "Scores and history".'
)
_LONGEST_TURN_SECONDS = 0.02  # Slow work holds up a tap for no longer.


class Host:
    """The object that `page/hosts/app/engine.js` calls."""

    def __init__(self, bridge: Js) -> None:
        calibration, lang = parse_calibration(bridge.thresholds), Language(bridge.lang)
        self._push = bridge.push
        self._referee = Referee(
            networks_of(bridge.run), calibration, lambda: self._store.view().box
        )
        self._store = SessionStore(
            BrowserStorage(bridge.files, bridge.store),
            lambda stored: Session(stored, calibration, Random(), JudgeOptions(lang=lang)),
            has_table=True,
        )
        self._reader, self._pixels = self._referee.reader, ScriptPixels(bridge.pixels)
        self._live: LiveTask | None = None
        self._router = Router(
            self._store, Ports(lang, encoded, self._yield_to_event_loop_if_due, self._switch_camera)
        )
        self._paused_at, self._is_stored = 0.0, True

    async def answer(self, method: str, path: str, query: str, body: Js, photo: Js) -> Reply:
        """Answer a request. `photo` is its body as the browser has decoded it, or false."""
        values = {name: [text] for name, text in json.loads(query).items()}
        request = Request(method, path, values, body.to_bytes())
        if path not in ("judge", "photos"):
            return await self._router.answer(request)
        try:
            picture = photo_picture(photo, self._pixels, _reduction(request.body, photo))
            if path == "judge":
                return Reply.of_verdict((await self._referee.judge(picture, request.options))[1])
            self._store.apply(
                kept := await read_photo_to_keep(request.body, picture, self._reader, encoded)
            )
            return Reply.of({"id": kept.id})
        except (InputError, RefusedError) as error:
            return error_reply(error, request.value("lang", str))

    def view(self, lang: str, is_stored: bool) -> bytes:
        """Return the screen's view as JSON, and remember whether the browser could store all."""
        self._is_stored = is_stored
        return Reply.of(view(self._store, Language(lang), *[_NOT_STORED] * (not is_stored))).body

    def take(self, camera: int, time: float, image: Js, after_drops: bool) -> None:
        """Take a frame, or give it straight back if its camera no longer has the table."""
        if self._live and camera == self._router.camera.number:
            self._live.put(time, image, after_drops=after_drops)
        else:
            image.giveBack(True, False)

    def film(self, camera: int, time: float, jpeg: Js) -> None:
        """Keep an encoded frame for the replay."""
        if self._live and camera == self._router.camera.number:
            self._live.keep_for_replay(time, jpeg.to_bytes())

    def beat(self) -> bool:
        """Let time pass, and return whether the view may have changed by itself."""
        if self._live:
            self._live.wake()
        return bool(self._live) or not self._is_stored

    async def _yield_to_event_loop_if_due(self) -> None:
        if time.monotonic() - self._paused_at > _LONGEST_TURN_SECONDS:
            await asyncio.sleep(0)
            self._paused_at = time.monotonic()

    def _switch_camera(self, is_on: bool) -> None:
        if self._live:
            self._live.stop()
        self._live = None
        if is_on:
            self._live = LiveTask(
                self._store,
                self._reader,
                self._pixels,
                self._yield_to_event_loop_if_due,
                self._push,
            )


def _reduction(data: bytes, photo: Js) -> int:
    """Return how much smaller a photo is opened, or raise `InputError` if it cannot be read."""
    if not data:
        raise InputError("The file is empty. Copy or take the photo again.")
    if not photo:
        raise InputError("The file is not a picture that this browser can open. Try a JPEG.")
    check_pixels(pixels := photo.width * photo.height)
    return usual_reduction(pixels)
