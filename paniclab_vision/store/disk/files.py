"""The data folder, and writing that a kill at any moment cannot spoil."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from paniclab_vision.locales import ConflictError, InputError

T = TypeVar("T")
_LOCK_SECONDS = 2  # A change takes milliseconds, so a program that needs longer is stuck.
_LOCK_POLL_SECONDS = 0.001  # Loading many matches frees the lock only for moments.
_BUSY_PAUSES_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8)
_PART = re.compile(r"\.[0-9a-f]{12}\.part")
_ABANDONED_SECONDS = 300  # No write takes this long.
_swept_at: dict[Path, float] = {}
"""When each folder was last swept. Listing thousands of matches at each tap would slow it."""


def data_folder() -> Path:
    """Return the data folder's path, or raise InputError if a file is in its way."""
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
    """Try again for a while, since Windows refuses a file that a reader or a scanner has open."""
    for pause in _BUSY_PAUSES_S:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def _sweep(folder: Path) -> None:
    """Remove what killed writes left. A young part may belong to a write that is under way."""
    if time.time() - _swept_at.get(folder, 0) < _ABANDONED_SECONDS:
        return
    _swept_at[folder] = time.time()
    with suppress(OSError):
        for name in filter(_PART.fullmatch, os.listdir(folder)):
            with suppress(OSError):
                if time.time() - (folder / name).stat().st_mtime > _ABANDONED_SECONDS:
                    (folder / name).unlink()


def _cannot_write_error(path: Path, error: OSError) -> InputError:
    return InputError(
        "I cannot write {path}: {reason}.", path=str(path), reason=error.strerror or str(error)
    )


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file: all of it, or nothing. A `private` one is for its owner alone."""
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
        raise _cannot_write_error(path, error) from None
    finally:
        with suppress(OSError):
            part.unlink()
    _sweep(path.parent)


def has_signature(path: Path, signature: str, within: int) -> bool:
    """Tell whether a file has that text in its first `within` bytes."""
    try:
        with path.open("rb") as stream:
            return signature.encode() in stream.read(within)
    except OSError:
        return False


def check_replaceable(path: Path, is_ours: Callable[[Path], bool]) -> None:
    """Raise InputError unless a file is absent, empty, or one that this program wrote."""
    if os.path.exists(path) and os.path.getsize(path) and not is_ours(path):
        raise InputError(
            "{path} exists already, and I will not overwrite it. Choose another name.",
            path=str(path),
        )


def free_path(path: Path) -> Path:
    """Return `path`, or the first of `name-2`, `name-3`... that is not taken."""
    candidate, number = path, 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Lock a folder, since the page and the command line may both be changing it."""
    from filelock import FileLock, Timeout

    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock", timeout=_LOCK_SECONDS)
        lock.acquire(poll_interval=_LOCK_POLL_SECONDS)
    except Timeout:
        raise ConflictError(
            "Another paniclab has locked {folder}. Let it finish, or stop it.",
            folder=str(folder),
        ) from None
    except OSError as error:
        raise _cannot_write_error(folder, error) from None
    try:
        yield
    finally:
        lock.release()


def lock_out_second_referee(page: str) -> object:
    """Lock the table for as long as the result is held. Two programs would score twice."""
    from filelock import FileLock, Timeout

    folder = data_folder()
    lock = FileLock(folder / ".table.lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
        write_atomically(folder / ".table", page.encode(), private=True)
    except Timeout:
        raise InputError(
            "The referee is running already. Use its page at {url}, or stop it first.",
            url=(read_bytes(folder / ".table") or b"?").decode(errors="replace"),
        ) from None
    except (OSError, InputError):
        pass  # The page tells of a folder that cannot be written to.
    return lock


def read_bytes(path: Path) -> bytes | None:
    """Return a file's bytes, or None if there is no such file."""
    try:
        return _patiently(path.read_bytes)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise cannot_read(path, error) from None


def cannot_read(path: Path, error: OSError) -> InputError:
    """Return the error for a file that cannot be read."""
    return InputError("I cannot read {path}: {reason}.", path=str(path), reason=str(error.strerror))
