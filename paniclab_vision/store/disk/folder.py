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
    def __init__(self) -> None:
        self.path = data_folder()

    def read(self, name: str) -> bytes | None:
        return read_bytes(self.path / name)

    def write(self, name: str, data: bytes) -> None:
        write_atomically(self.path / name, data, private=True)

    def names(self, folder: str) -> list[str]:
        try:
            return os.listdir(self.path / folder)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise cannot_read(self.path / folder, error) from None

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.path / "matches")

    def place(self, name: str) -> str:
        return str(self.path / name)

    def now(self) -> datetime:
        return datetime.now()
