"""Dataclasses to JSON, and back from JSON that nobody has vouched for."""

from enum import StrEnum
from typing import Any, TypeVar

from cattrs import Converter

T = TypeVar("T")
_LARGEST_NUMBER = 2.0**60  # Anything beyond, infinity and NaN included, is no time or place.


def from_json(kind: type[T], value: object) -> T:
    """Read a request's JSON. Unknown keys are ignored, but a value must have its exact type."""
    return _REQUESTS.structure(value, kind)


def from_stored(kind: type[T], value: object) -> T:
    """Read a file's JSON. An unknown key is a misspelt one, so it is refused."""
    return _FILES.structure(value, kind)


def to_json(value: object) -> Any:
    """Write a dataclass as JSON, without the fields that have their defaults."""
    return _FILES.unstructure(value)


def _exactly(value: object, kind: type) -> object:
    """Refuse what cattrs would convert: "false" to true, 1.9 to 1, and null to "None"."""
    if type(value) is not kind:
        raise TypeError(value)
    return value


def _parse_finite_number(value: object, _: type) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TypeError(value)
    if not abs(value) < _LARGEST_NUMBER:
        raise ValueError(value)
    return float(value)


def _words(value: object, _: object) -> tuple[object, ...]:
    """Refuse one name in place of a list, which would pass for a list of its letters."""
    if not isinstance(value, list | tuple):
        raise TypeError(value)
    return tuple(_exactly(one, str) for one in value)


def _strict_converter(*, forbid_extra_keys: bool) -> Converter:
    converter = Converter(
        omit_if_default=True, detailed_validation=False, forbid_extra_keys=forbid_extra_keys
    )
    # By class, since cattrs's own hooks for these outrank any that is given by a predicate.
    for kind in (int, str, bool):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(float, _parse_finite_number)
    converter.register_structure_hook(StrEnum, lambda value, kind: kind(value))
    converter.register_structure_hook_func(lambda kind: kind == tuple[str, ...], _words)
    return converter


_REQUESTS = _strict_converter(forbid_extra_keys=False)
_FILES = _strict_converter(forbid_extra_keys=True)
