"""Stored files, wherever they are kept: in a folder, or in a browser."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, Protocol, TypeVar

from paniclab_vision.language import InputError

T = TypeVar("T")
Fields = dict[str, Any]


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
    text = json.dumps({"format": version, **fields}, ensure_ascii=False, indent=1)
    return f"{text}\n".encode(errors="backslashreplace")


def parse_record(data: bytes, place: str, formats: Mapping[int, Callable[[Fields], T]]) -> T:
    try:
        fields = json.loads(data)
        if not fields["format"] > max(formats):
            return formats[fields["format"]](fields)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise InputError(
            "{path} is damaged. It is kept as it is; you can start afresh.", path=place
        ) from None
    raise InputError("{path} comes from a newer version. Upgrade to open it.", path=place)


def set_aside(storage: Storage, name: str) -> None:
    """Keep a copy of a damaged file that is about to be replaced."""
    stem, number = name.removesuffix(".json"), 1
    while storage.read(copy := f"{stem}{f'-{number}' * (number > 1)}.damaged") is not None:
        number += 1
    storage.write(copy, storage.read(name) or b"")
