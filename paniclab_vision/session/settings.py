"""How the table likes to play. Every screen shares these."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from paniclab_vision.language import InputError
from paniclab_vision.session.shapes import from_json, to_json
from paniclab_vision.session.storage import Storage, parse_record, record_bytes, set_aside

_FILE, _FORMAT = "settings.json", 1
LONGEST_TIMER = 600


@dataclass(frozen=True)
class Settings:
    timer: float = 0
    """Seconds from the roll until its answer is shown; 0 for never."""
    auto_score: bool = True
    screen_dice: bool = False
    hints_first: bool = False
    """Whether a photo's answer is kept secret, as a live one is."""

    def __post_init__(self) -> None:
        if not 0 <= self.timer <= LONGEST_TIMER:
            raise InputError("The timer takes 0 to {most} seconds.", most=LONGEST_TIMER)


def _load(storage: Storage) -> Settings:
    if (data := storage.read(_FILE)) is None:
        return Settings()
    return parse_record(data, storage.place(_FILE), {_FORMAT: partial(from_json, Settings)})


def load_settings(storage: Storage) -> Settings:
    """A damaged file must not keep the game from starting."""
    with suppress(InputError):
        return _load(storage)
    return Settings()


def store_settings(storage: Storage, settings: Settings) -> None:
    try:
        _load(storage)
    except InputError:
        set_aside(storage, _FILE)
    storage.write(_FILE, record_bytes(_FORMAT, to_json(settings)))
