"""Dataclasses from JSON that nobody has vouched for: stored files, and requests."""

import math
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")
_hints = cache(get_type_hints)


def from_json(shape: type[T], value: object) -> T:
    """Raises ValueError unless the value has that shape. Unknown keys are ignored."""
    return cast("T", _built(shape, value))


def _built(shape: Any, value: object) -> object:
    if isinstance(shape, UnionType):
        (kind,) = (each for each in get_args(shape) if each is not NoneType)
        return None if value is None else _built(kind, value)
    if get_origin(shape) is tuple and isinstance(value, list):
        return tuple(_built(get_args(shape)[0], item) for item in value)
    if isinstance(shape, type) and is_dataclass(shape) and isinstance(value, dict):
        hints = _hints(shape)
        try:
            return shape(**{key: _built(hints[key], value[key]) for key in hints if key in value})
        except TypeError:
            raise ValueError(value) from None
    if isinstance(shape, type) and issubclass(shape, Enum):
        return shape(value)
    if shape is float and isinstance(value, int | float) and abs(value) < math.ldexp(1, 60):
        return float(value)
    if shape is int and isinstance(value, str | float) and float(value).is_integer():
        return int(float(value))  # Requests have always been allowed "2" and 2.0.
    if type(value) is shape and shape is not float:
        return value
    raise ValueError(value)


def to_json(value: object) -> Any:
    """Fields that have their defaults are left out."""
    if is_dataclass(value):
        return {
            field.name: to_json(part)
            for field in fields(value)
            if (part := getattr(value, field.name)) != field.default or field.default is MISSING
        }
    return list(map(to_json, value)) if isinstance(value, tuple) else value
