"""The session's storage on a computer: the data folder."""

import os
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

from paniclab_vision.language import InputError
from paniclab_vision.storage.files import data_folder, locked, write_atomically


class Folder:
    def __init__(self) -> None:
        self.path = data_folder()

    def read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise _cannot_read(self.path / name, error) from None

    def write(self, name: str, data: bytes) -> None:
        write_atomically(self.path / name, data, private=True)

    def names(self, folder: str) -> list[str]:
        try:
            return os.listdir(self.path / folder)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise _cannot_read(self.path / folder, error) from None

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.path / "matches")

    def place(self, name: str) -> str:
        return str(self.path / name)

    def now(self) -> datetime:
        return datetime.now()


def _cannot_read(path: Path, error: OSError) -> InputError:
    return InputError("I cannot read {path}: {reason}.", path=str(path), reason=str(error.strerror))
