"""Stored files, wherever they are kept: in a folder, or in a browser."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import datetime
from typing import Any, Protocol, TypeVar

from cattrs import ForbiddenExtraKeysError

from paniclab_vision.locales import ConflictError, InputError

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
    ForbiddenExtraKeysError,
)
"""What JSON of another form raises."""


class Storage(Protocol):
    """A place for files, named relatively with `/`. A failure is an InputError."""

    def read(self, name: str) -> bytes | None:
        """Return a file's bytes, or None if there is no such file."""

    def write(self, name: str, data: bytes) -> None:
        """Replace a file: all of it, or nothing."""

    def names(self, folder: str) -> list[str]:
        """List a folder's files."""

    def locked(self) -> AbstractContextManager[None]:
        """Keep other programs out. Raises ConflictError if one holds the lock for long."""

    def file_location(self, name: str) -> str:
        """Say where a person would find a file."""

    def now(self) -> datetime:
        """Return the local time."""


@contextmanager
def locked_if_possible(storage: Storage) -> Iterator[None]:
    """Hold the lock, or raise ConflictError if another program does.

    Where no lock can be made no file can be written either, and the write will say so.
    """
    with ExitStack() as stack:
        try:
            stack.enter_context(storage.locked())
        except ConflictError:
            raise
        except InputError:
            pass
        yield


def json_bytes(value: object) -> bytes:
    """Return compact JSON in UTF-8."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


def record_bytes(version: int, fields: Fields) -> bytes:
    """Return a file that names its format."""
    return json_bytes({"format": version, **fields}) + b"\n"


def damaged(location: str) -> InputError:
    """Return the error for a file that does not open."""
    return InputError(
        "{path} is damaged. It is kept as it is; you can start afresh.", path=location
    )


def parse_fields(fields: Any, location: str, formats: Formats[T]) -> T:
    """Read a file's JSON by its format, or raise InputError with its `location`."""
    try:
        if not fields["format"] > max(formats):
            return formats[fields["format"]](
                {key: fields[key] for key in fields if key != "format"}
            )
    except MISFITS:
        raise damaged(location) from None
    raise InputError("{path} comes from a newer version. Upgrade to open it.", path=location)


def parse_record(data: bytes, location: str, formats: Formats[T]) -> T:
    """Read a file by its format, or raise InputError with its `location`."""
    try:
        fields = json.loads(data)
    except MISFITS:
        raise damaged(location) from None
    return parse_fields(fields, location, formats)


def read_record(storage: Storage, name: str, formats: Formats[T]) -> T | None:
    """Read a stored file, or return None if there is none."""
    data = storage.read(name)
    return None if data is None else parse_record(data, storage.file_location(name), formats)


def write_record(storage: Storage, name: str, formats: Formats[T], fields: Fields) -> None:
    """Write a file in the newest format. A copy is kept of a damaged one that it replaces."""
    try:
        read_record(storage, name, formats)
    except InputError:
        keep_copy(storage, name)
    storage.write(name, record_bytes(max(formats), fields))


def keep_copy(storage: Storage, name: str) -> None:
    """Copy a file that does not open to `NAME.damaged`, before it is replaced."""
    stem, number = name.removesuffix(".json"), 1
    while storage.read(copy := f"{stem}{f'-{number}' * (number > 1)}.damaged") is not None:
        number += 1
    storage.write(copy, storage.read(name) or b"")
