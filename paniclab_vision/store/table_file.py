"""A snapshot's files beside its match: the settings, the table and the family's box."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

from paniclab_vision.locales import InputError, Text
from paniclab_vision.session.commands import Settings
from paniclab_vision.session.state import Snapshot, TableState
from paniclab_vision.store.converter import from_stored, to_json
from paniclab_vision.store.formats import stored_types as stored
from paniclab_vision.store.formats import table_mapping, vision_mapping
from paniclab_vision.store.formats.migrations import table_from_1
from paniclab_vision.store.storage import (
    Fields,
    Formats,
    Storage,
    damaged,
    keep_copy,
    read_record,
    record_bytes,
)
from paniclab_vision.vision.learning.family_box import FamilyBox

T = TypeVar("T")
_SETTINGS = "settings.json"
_TABLE = "table.json"
_PHOTO = "table.jpg"
_BOX = "box.json"
_WRITTEN_FORMATS = {_SETTINGS: 1, _TABLE: 2, _BOX: 1}
_SAME_EVENING = timedelta(hours=6)  # An older roll no longer lies on the table.


def load_box(storage: Storage) -> FamilyBox:
    """Return the family's box, or an empty one if its file does not open."""
    return TableFiles(storage).box()


class TableFiles:
    """The three files. One that does not open is reported, and is never lost."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.troubles: dict[str, Text] = {}
        """Why a file did not open, by its name."""
        self._copied: set[str] = set()

    def box(self) -> FamilyBox:
        """Read the family's box."""

        def parse(fields: Fields) -> FamilyBox:
            """Turn the JSON of `box.json` into the family's lessons."""
            return vision_mapping.load_box(from_stored(stored.Box, fields))

        return self._read_or_note_trouble(_BOX, {1: parse}) or FamilyBox()

    def load(self, *, with_table: bool) -> Snapshot:
        """Read the settings, and for the program that has the table also the table and the box."""

        def settings(fields: Fields) -> Settings:
            """Turn the JSON of `settings.json` into the settings."""
            return table_mapping.load_settings(from_stored(stored.Settings, fields))

        snapshot = Snapshot(
            settings=self._read_or_note_trouble(_SETTINGS, {1: settings}) or Settings()
        )
        if not with_table:
            return snapshot
        formats = {1: lambda fields: self._table(table_from_1(fields)), 2: self._table}
        table, jpeg = self._read_or_note_trouble(_TABLE, formats) or (TableState(), b"")
        return replace(snapshot, table=table, jpeg=jpeg, box=self.box())

    def reject_table(self) -> None:
        """Report the table as damaged, since what it holds cannot be judged."""
        self.troubles[_TABLE] = damaged(self._storage.file_location(_TABLE)).text

    def store(self, new: Snapshot, old: Snapshot) -> None:
        """Write what has changed."""
        if new.settings != old.settings:
            self._write(_SETTINGS, table_mapping.dump_settings(new.settings))
        if new.box != old.box:
            self._write(_BOX, vision_mapping.dump_box(new.box))
        if new.jpeg != old.jpeg:
            self._storage.write(_PHOTO, new.jpeg)
        if new.table != old.table:
            time = self._storage.now().isoformat()
            self._write(_TABLE, table_mapping.dump_table(new.table, time, len(new.jpeg)))

    def _table(self, fields: Fields) -> tuple[TableState, bytes]:
        """Parse the stored table and read its photo. Rolls from another evening are dropped."""
        file = from_stored(stored.Table, fields)
        table, jpeg = table_mapping.load_table(file), self._storage.read(_PHOTO) or b""
        if abs(self._storage.now() - datetime.fromisoformat(file.time)) > _SAME_EVENING:
            table = replace(table, live=None, photo=None)
        # The photo is written first, so it may be a newer one.
        return table if len(jpeg) == file.photo_size else replace(table, photo=None), jpeg

    def _read_or_note_trouble(self, name: str, formats: Formats[T]) -> T | None:
        try:
            return read_record(self._storage, name, formats)
        except InputError as error:
            self.troubles[name] = error.text
            return None

    def _write(self, name: str, value: object) -> None:
        """Write a file, after keeping a copy of it if it did not open."""
        if name in self.troubles and name not in self._copied:
            keep_copy(self._storage, name)
            self._copied.add(name)
        self._storage.write(name, record_bytes(_WRITTEN_FORMATS[name], to_json(value)))
