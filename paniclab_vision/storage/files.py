"""The data folder, and writing that a kill at any moment cannot spoil."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from paniclab_vision.language import InputError

T = TypeVar("T")
_LOCK_SECONDS = 10


def data_folder() -> Path:
    from platformdirs import user_data_path

    return Path(
        os.environ.get("PANICLAB_HOME") or user_data_path("paniclab-vision", appauthor=False)
    )


def _cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(
        "I cannot write {path}: {reason}.", path=str(path), reason=error.strerror or str(error)
    )


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    part = path.parent / f".{os.urandom(6).hex()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(
            part, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)
        ) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        part.replace(path)
    except OSError as error:
        with suppress(OSError):
            part.unlink()
        raise _cannot_write(path, error) from None


def holds(path: Path, signature: str, within: int) -> bool:
    """Whether a file has that text in its first `within` bytes."""
    try:
        with path.open("rb") as stream:
            return signature.encode() in stream.read(within)
    except OSError:
        return False


def check_replaceable(path: Path, is_ours: Callable[[Path], bool]) -> None:
    """Only an empty file, or one that this program wrote, may be written over."""
    if os.path.exists(path) and os.path.getsize(path) and not is_ours(path):
        raise InputError(
            "{path} exists and is not mine to overwrite. Choose another name.", path=str(path)
        )


def free_path(path: Path) -> Path:
    """`path`, or the first of `name-2`, `name-3`... that is not taken."""
    candidate, number = path, 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The page and the command line may both be changing a folder."""
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock", timeout=_LOCK_SECONDS)
        lock.acquire()
    except OSError as error:
        raise _cannot_write(folder, error) from None
    try:
        yield
    finally:
        lock.release()


def write_record(path: Path, version: int, fields: dict[str, Any]) -> None:
    text = json.dumps({"format": version, **fields}, ensure_ascii=False, indent=1)
    write_atomically(path, f"{text}\n".encode(errors="backslashreplace"), private=True)


def read_record(path: Path, version: int, parse: Callable[[dict[str, Any]], T]) -> T:
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] == version:
            return parse(fields)
        if fields["format"] < version:
            raise ValueError
    except OSError as error:
        raise InputError(
            "I cannot read {path}: {reason}.", path=str(path), reason=str(error.strerror)
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            "{path} is damaged. It is kept as it is; you can start afresh.", path=str(path)
        ) from None
    raise InputError("{path} comes from a newer version. Upgrade to open it.", path=str(path))
