"""Take in request bodies with bounded memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeVar

from pydantic import BaseModel
from starlette.requests import ClientDisconnect, Request

from paniclab_vision.language import InputError, Text

MOST_BYTES = 100 * 10**6
_MOST_JSON = 32_000
_AT_ONCE, _MOST_WAITING, _SECONDS = 2, 32, 120
Model = TypeVar("Model", bound=BaseModel)


class RefusedError(Exception):
    def __init__(self, status: int, text: Text) -> None:
        self.status, self.text = status, text


async def _body(request: Request, most: int, too_large: Text) -> bytes:
    if int(request.headers.get("content-length", 0)) > most:
        raise RefusedError(413, too_large)
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most:
                    raise RefusedError(413, too_large)
    except (TimeoutError, ClientDisconnect):
        raise RefusedError(408, Text("The upload stopped before its end. Try again.")) from None
    return bytes(body)


async def json_body(request: Request, model: type[Model]) -> Model:
    body = await _body(request, _MOST_JSON, Text("The request is too large."))
    try:
        return model.model_validate_json(body or b"{}")
    except ValueError:
        raise InputError(
            "The request needs JSON with these fields: {fields}.",
            fields=", ".join(model.model_fields),
        ) from None


class UploadQueue:
    """A waiting upload's body stays with its sender, so a burst costs no memory."""

    def __init__(self) -> None:
        self._turns, self._waiting = asyncio.Semaphore(_AT_ONCE), 0

    @asynccontextmanager
    async def photo(self, request: Request) -> AsyncIterator[bytes]:
        too_large = Text(
            "The photo is larger than {most} MB. Send a smaller copy.", most=MOST_BYTES // 10**6
        )
        if int(request.headers.get("content-length", 0)) > MOST_BYTES:
            raise RefusedError(413, too_large)
        if self._waiting >= _MOST_WAITING:
            raise RefusedError(429, Text("Too many photos at once. Try again in a moment."))
        self._waiting += 1
        try:
            async with self._turns:
                yield await _body(request, MOST_BYTES, too_large)
        finally:
            self._waiting -= 1
