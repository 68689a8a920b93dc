"""A snapshot's files beside its match: the settings, the table and the family's box."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from paniclab_vision.locales import InputError
from paniclab_vision.session.commands import Settings
from paniclab_vision.session.state import Snapshot, TableState
from paniclab_vision.store.converter import from_json, to_json
from paniclab_vision.store.storage import Storage, read_record, record_bytes, write_record
from paniclab_vision.vision.learning.family_box import FamilyBox

T = TypeVar("T")
_SETTINGS, _TABLE, _PHOTO, _BOX = "settings.json", "table.json", "table.jpg", "box.json"
_SAME_EVENING = timedelta(hours=6)


@dataclass(frozen=True)
class _Stored:
    lying: TableState
    time: str
    photo_size: int


def _load(storage: Storage, name: str, kind: type[T]) -> T | None:
    """A damaged file must not keep the game from starting."""
    with suppress(InputError):
        return read_record(storage, name, {1: partial(from_json, kind)})
    return None


def _store(storage: Storage, name: str, value: object) -> None:
    write_record(storage, name, {1: partial(from_json, type(value))}, to_json(value))


def load_box(storage: Storage) -> FamilyBox:
    return _load(storage, _BOX, FamilyBox) or FamilyBox()


def load_snapshot(storage: Storage, *, with_table: bool) -> Snapshot:
    snapshot = Snapshot(settings=_load(storage, _SETTINGS, Settings) or Settings())
    snapshot = replace(snapshot, box=load_box(storage)) if with_table else snapshot
    if not with_table or (stored := _load(storage, _TABLE, _Stored)) is None:
        return snapshot
    lying, jpeg = stored.lying, storage.read(_PHOTO) or b""
    if stored.time < datetime.isoformat(storage.now() - _SAME_EVENING):
        lying = replace(lying, live=None, photo=None)
    # The photo is written first, so it may be a newer one.
    lying = lying if len(jpeg) == stored.photo_size else replace(lying, photo=None)
    return replace(snapshot, lying=lying, jpeg=jpeg)


def store_snapshot(storage: Storage, new: Snapshot, old: Snapshot) -> None:
    """Only what has changed."""
    if new.settings != old.settings:
        _store(storage, _SETTINGS, new.settings)
    if new.box != old.box:
        _store(storage, _BOX, new.box)
    if new.jpeg != old.jpeg:
        storage.write(_PHOTO, new.jpeg)
    if new.lying != old.lying:
        stored = _Stored(new.lying, storage.now().isoformat(), len(new.jpeg))
        storage.write(_TABLE, record_bytes(1, to_json(stored)))
