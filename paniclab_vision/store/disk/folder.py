"""The session's storage on a computer: the data folder."""

import os
from contextlib import AbstractContextManager
from datetime import datetime

from paniclab_vision.store.disk.files import (
    cannot_read,
    data_folder,
    locked,
    read_bytes,
    write_atomically,
)


class Folder:
    """The data folder, as a `Storage`."""

    def __init__(self) -> None:
        self.path = data_folder()

    def read(self, name: str) -> bytes | None:
        """Return a file's bytes, or None if there is no such file."""
        return read_bytes(self.path / name)

    def write(self, name: str, data: bytes) -> None:
        """Replace a file: all of it, or nothing."""
        write_atomically(self.path / name, data, private=True)

    def names(self, folder: str) -> list[str]:
        """List a folder's files."""
        try:
            return os.listdir(self.path / folder)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise cannot_read(self.path / folder, error) from None

    def locked(self) -> AbstractContextManager[None]:
        """Keep other programs out. Raises ConflictError if one holds the lock for long."""
        return locked(self.path / "matches")

    def file_location(self, name: str) -> str:
        """Say where a person would find a file."""
        return str(self.path / name)

    def now(self) -> datetime:
        """Return the local time."""
        return datetime.now()
