"""A request and its reply."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from paniclab_vision.game.parsing import parse_position
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import (
    ConflictError,
    InputError,
    Language,
    MissingError,
    Text,
    known_language,
)
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.store.converter import from_json
from paniclab_vision.store.storage import MISFITS

T = TypeVar("T")
_LONGEST_WORD = 60  # Characters of a wrong value that an error repeats.
_FLAGS = dict.fromkeys(("1", "true", "t", "yes", "y", "on"), True)
_FLAGS |= dict.fromkeys(("0", "false", "f", "no", "n", "off"), False)


class RefusedError(Exception):
    """A request that a host turns away, with the HTTP status for that."""

    def __init__(self, status: int, text: Text) -> None:
        self.status, self.text = status, text


@dataclass(frozen=True)
class Request:
    """A request to the API."""

    method: str
    path: str
    """After `/api/`."""
    query: Mapping[str, Sequence[str]] = field(default_factory=dict)
    body: bytes = b""

    def value(self, name: str, parse: Callable[[str], T]) -> T | None:
        """Return a query parameter, parsed, or None if it is not given."""
        if not (texts := self.query.get(name)) or not texts[-1]:
            return None
        try:
            return parse(texts[-1])
        except InputError:
            raise
        except (ValueError, KeyError):
            raise InputError(
                "'{word}' is not a value that {name} takes.",
                word=texts[-1][:_LONGEST_WORD],
                name=name,
            ) from None

    def flag(self, name: str) -> bool:
        """Return a query parameter that says yes or no."""
        return bool(self.value(name, lambda text: _FLAGS[text.lower()]))

    @property
    def lang(self) -> Language:
        """The language to answer in."""
        return self.value("lang", Language) or Language.EN

    @property
    def options(self) -> JudgeOptions:
        """The query's options for judging."""
        return JudgeOptions(
            self.value("rules", Rules),
            self.value("start", parse_position),
            self.lang,
            self.value("dice", str) or "",
            tuple(self.query.get("set", ())),
        )

    def json(self, shape: type[T], **usual: object) -> T:
        """Return the body as a dataclass. The `usual` values stand where it names none."""
        try:
            return from_json(shape, usual | json.loads(self.body.strip() or b"{}"))
        except InputError:
            raise
        except MISFITS:
            names = ", ".join(each.name for each in fields(shape))  # type: ignore[arg-type]
            raise InputError(
                "The request needs JSON with these fields: {fields}.", fields=names
            ) from None


@dataclass(frozen=True)
class Reply:
    """A reply of the API."""

    body: bytes
    kind: str = "application/json"
    status: int = 200

    @classmethod
    def of(cls, fields: Mapping[str, Any], status: int = 200) -> "Reply":
        """Return a reply in JSON."""
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        return cls(text.encode(errors="backslashreplace"), status=status)

    @classmethod
    def of_verdict(cls, verdict: Verdict) -> "Reply":
        """Return a verdict as a reply, with 400 for an error."""
        return cls.of(verdict.to_dict(), 400 if verdict.status is Status.ERROR else 200)


def error_reply(error: InputError | RefusedError, lang: str | None) -> Reply:
    """Return a refusal, which has the form of a verdict whose status is `error`."""
    status = (
        409 if isinstance(error, ConflictError) else 404 if isinstance(error, MissingError) else 400
    )
    verdict = Verdict(Status.ERROR, error.text, known_language(lang))
    # A page may change its language while the message is up.
    in_all = {"messages": {each.value: error.text.say(each) for each in Language}}
    return Reply.of(verdict.to_dict() | in_all, getattr(error, "status", status))


def jpeg_reply(jpeg: bytes | None) -> Reply:
    """Return a JPEG as a reply, or raise MissingError."""
    if jpeg is None:
        raise MissingError("There is no such picture.")
    return Reply(jpeg, "image/jpeg")


Answer = Reply | Mapping[str, Any]
Routes = dict[str, Callable[..., Answer | Awaitable[Answer]]]
"""By method and path. Each `*` in a path is handed on, after the request."""
