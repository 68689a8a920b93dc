"""Dataclasses to JSON, and back from JSON that nobody has vouched for."""

from base64 import b64decode, b64encode
from typing import Any, TypeVar, get_origin

import numpy as np
from cattrs import Converter, override
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn
from cattrs.strategies import configure_tagged_union

from paniclab_vision.game.cards import Card
from paniclab_vision.game.parsing import card_word, parse_card
from paniclab_vision.match.round import Step
from paniclab_vision.session.roll import Roll
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.reading import Gap, Tile

T = TypeVar("T")
_LARGEST = 2.0**60
_converter = Converter(omit_if_default=True, detailed_validation=False)


def from_json(kind: type[T], value: object) -> T:
    """Unknown keys are ignored."""
    return _converter.structure(value, kind)


def to_json(value: object) -> Any:
    """Fields that have their defaults are left out."""
    return _converter.unstructure(value)


def _exactly(value: object, kind: type) -> object:
    """By default "no" would pass for true, and a list for a name."""
    if kind is float and type(value) in (int, float) and abs(float(str(value))) < _LARGEST:
        return float(str(value))
    if type(value) is not kind or kind is float:
        raise ValueError(value)
    return value


def _words(value: object, _: object) -> tuple[object, ...]:
    """By default one name would pass for a list of its letters."""
    if not isinstance(value, list | tuple):
        raise TypeError(value)
    return tuple(_exactly(one, str) for one in value)


def _array_fields(array: Array) -> list[object]:
    return [array.dtype.str, array.shape, b64encode(array.tobytes()).decode()]


def _array(fields: Any, _: object) -> Array:
    kind, shape, data = fields
    return np.frombuffer(b64decode(data), kind).reshape(shape).copy()


def _is_array(kind: object) -> bool:
    return kind is np.ndarray or kind == Array or get_origin(kind) is np.ndarray


for _kind in (int, float, str, bool):
    _converter.register_structure_hook_func(lambda kind, plain=_kind: kind is plain, _exactly)  # type: ignore[misc]
_converter.register_structure_hook_func(lambda kind: kind == tuple[str, ...], _words)
_converter.register_unstructure_hook_func(_is_array, _array_fields)
_converter.register_structure_hook_func(_is_array, _array)
_converter.register_unstructure_hook(Card | None, card_word)
_converter.register_structure_hook(
    Card | None, lambda word, _: None if word == "none" else parse_card(word)
)
configure_tagged_union(Step, _converter, lambda kind: kind.__name__.lower(), "step")
configure_tagged_union(Tile | Gap, _converter, lambda kind: kind.__name__.lower(), "kind")
_JUDGED_AGAIN: dict[str, Any] = dict.fromkeys(("verdict", "picture"), override(omit=True))
_converter.register_unstructure_hook(
    Roll, make_dict_unstructure_fn(Roll, _converter, **_JUDGED_AGAIN)
)
_converter.register_structure_hook(Roll, make_dict_structure_fn(Roll, _converter, **_JUDGED_AGAIN))
