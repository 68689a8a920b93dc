"""Stored files, wherever they are kept: in a folder, or in a browser."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, Protocol, TypeVar

from paniclab_vision.locales import InputError

T = TypeVar("T")
Fields = dict[str, Any]
Formats = Mapping[int, Callable[[Fields], T]]
MISFITS = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    ArithmeticError,
    EOFError,
)
"""What JSON of another form raises."""


class Storage(Protocol):
    """Names are relative, with `/`. A failure is an InputError that names its cause."""

    def read(self, name: str) -> bytes | None: ...

    def write(self, name: str, data: bytes) -> None:
        """All of it, or nothing."""

    def names(self, folder: str) -> list[str]: ...

    def locked(self) -> AbstractContextManager[None]:
        """Another program may be changing the same files."""

    def place(self, name: str) -> str:
        """Where a person would find the file."""

    def now(self) -> datetime: ...


def record_bytes(version: int, fields: Fields) -> bytes:
    text = json.dumps({"format": version, **fields}, ensure_ascii=False, separators=(",", ":"))
    return f"{text}\n".encode(errors="backslashreplace")


def parse_record(data: bytes, place: str, formats: Formats[T]) -> T:
    try:
        fields = json.loads(data)
        if not fields["format"] > max(formats):
            return formats[fields["format"]](fields)
    except MISFITS:
        raise InputError(
            "{path} is damaged. It is kept as it is; you can start afresh.", path=place
        ) from None
    raise InputError("{path} comes from a newer version. Upgrade to open it.", path=place)


def read_record(storage: Storage, name: str, formats: Formats[T]) -> T | None:
    data = storage.read(name)
    return None if data is None else parse_record(data, storage.place(name), formats)


def write_record(storage: Storage, name: str, formats: Formats[T], fields: Fields) -> None:
    """In the newest format. A copy is kept of a damaged file that it replaces."""
    try:
        read_record(storage, name, formats)
    except InputError:
        stem, number = name.removesuffix(".json"), 1
        while storage.read(copy := f"{stem}{f'-{number}' * (number > 1)}.damaged") is not None:
            number += 1
        storage.write(copy, storage.read(name) or b"")
    storage.write(name, record_bytes(max(formats), fields))
