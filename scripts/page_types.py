"""Write the page's types, from the views and the commands.

python -m scripts.page_types
"""

from dataclasses import MISSING, fields
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from paniclab_vision.api.routes.taps import TAPS
from paniclab_vision.api.views.match.history import HistoryView, Regulars
from paniclab_vision.api.views.match.photo_finish import Finish
from paniclab_vision.api.views.match.sheet import Sheet
from paniclab_vision.api.views.practice import PracticeView
from paniclab_vision.api.views.report_preview import ReportView
from paniclab_vision.api.views.screen import View
from paniclab_vision.api.views.setup import Setup
from paniclab_vision.resources import PAGE

FILE = PAGE / "core/types.d.ts"
_VIEWS: list[type] = [View, Sheet, Setup, Finish, HistoryView, Regulars, PracticeView, ReportView]
_PLAIN: dict[object, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
}


def _spelt(kind: object, found: list[type]) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_typeddict(kind):
        found += [kind] * (kind not in found)
        return kind.__name__
    if origin is Literal:
        return " | ".join(f'"{part}"' for part in parts)
    if origin in (Union, UnionType):
        return " | ".join(_spelt(part, found) for part in parts)
    if origin is list or (origin is tuple and parts[-1] is ...):
        return f"Array<{_spelt(parts[0], found)}>"
    if origin is dict:
        return f"Record<string, {_spelt(parts[1], found)}>"
    return "Point" if origin is tuple else _PLAIN[kind]


def page_types() -> str:
    found, lines = list(_VIEWS), ["// Written by `python -m scripts.page_types`.", ""]
    lines.append("export type Point = [number, number];")
    for view in found:
        optional = getattr(view, "__optional_keys__", ())
        lines.append(f"export interface {view.__name__} {{")
        lines += [
            f"  {name}{'?' * (name in optional)}: {_spelt(kind, found)};"
            for name, kind in get_type_hints(view).items()
        ]
        lines.append("}")
    lines.append("export interface Taps {")
    for name, tap in TAPS.items():
        hints = get_type_hints(tap)
        members = "; ".join(
            f"{one.name}{'?' * (one.default is not MISSING)}: {_spelt(hints[one.name], found)}"
            for one in fields(tap)
        )
        lines.append(
            f"  {name}: {{ {members} }};" if members else f"  {name}: Record<string, never>;"
        )
    return "\n".join([*lines, "}", ""])


if __name__ == "__main__":
    FILE.write_text(page_types(), encoding="utf-8", newline="\n")
