"""The data folder, and writing that a kill at any moment cannot spoil."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from paniclab_vision.locales import InputError

T = TypeVar("T")
_LOCK_SECONDS = 10
_BUSY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8)
_PART = re.compile(r"\.[0-9a-f]{12}\.part")
_ABANDONED_SECONDS = 300


def data_folder() -> Path:
    from platformdirs import user_data_path

    folder = Path(
        os.environ.get("PANICLAB_HOME") or user_data_path("paniclab-vision", appauthor=False)
    )
    nearest = next(filter(os.path.lexists, (folder, *folder.parents)), None)
    if nearest and not os.path.isdir(nearest):
        raise InputError(
            "I keep my data in {folder}, but {path} is not a folder. "
            "Move it away, or set PANICLAB_HOME to a folder.",
            folder=str(folder),
            path=str(nearest),
        )
    return folder


def _patiently(action: Callable[[], T]) -> T:
    """Windows refuses a file for a moment while a reader or a virus scanner has it open."""
    for pause in _BUSY_PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def _sweep(folder: Path) -> None:
    """Remove what killed writes left. A young part may belong to a write that is under way."""
    with suppress(OSError):
        for name in filter(_PART.fullmatch, os.listdir(folder)):
            with suppress(OSError):
                if time.time() - (folder / name).stat().st_mtime > _ABANDONED_SECONDS:
                    (folder / name).unlink()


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
        _patiently(lambda: part.replace(path))
    except OSError as error:
        raise _cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            part.unlink()
    _sweep(path.parent)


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


def take_table(page: str) -> object:
    """Two programs would score each roll twice. This one has it while it holds the lock."""
    from filelock import FileLock, Timeout

    folder = data_folder()
    lock = FileLock(folder / ".table.lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
        write_atomically(folder / ".table", page.encode(), private=True)
    except Timeout:
        raise InputError(
            "Another paniclab has the table. Use its page at {url}, or stop it first.",
            url=(read_bytes(folder / ".table") or b"?").decode(errors="replace"),
        ) from None
    except (OSError, InputError):
        pass  # The page tells of a folder that cannot be written to.
    return lock


def read_bytes(path: Path) -> bytes | None:
    """None if there is no such file."""
    try:
        return _patiently(path.read_bytes)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise cannot_read(path, error) from None


def cannot_read(path: Path, error: OSError) -> InputError:
    return InputError("I cannot read {path}: {reason}.", path=str(path), reason=str(error.strerror))
