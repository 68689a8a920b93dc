"""A match as a file: written in the present format, and read in every one that was released."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from paniclab_vision.game.names import check_distinct, check_printable, cleaned
from paniclab_vision.locales import InputError
from paniclab_vision.match.entries import Recorded
from paniclab_vision.match.match import Match
from paniclab_vision.match.result import Result
from paniclab_vision.match.round import Round
from paniclab_vision.store.converter import from_json, from_stored, to_json
from paniclab_vision.store.formats import migrations
from paniclab_vision.store.formats import stored_types as stored
from paniclab_vision.store.formats.match_mapping import dump_heading, dump_round, load_match
from paniclab_vision.store.storage import MISFITS, Fields, json_bytes, parse_fields, parse_record

FORMAT = 4
MOST_MATCH_BYTES = 250_000_000  # Of a file to load: 10,000 matches in format 3, the longest.
_BUNDLE_START = re.compile(r'\{"format":[0-9]+,"matches":\[(?=\{)')


class MatchWriter:
    """Writes one match again and again, and encodes only the rows that have changed."""

    def __init__(self) -> None:
        self._rounds: tuple[Round, ...] = ()
        self._encoded: list[bytes] = []

    def bytes_of(self, match: Match) -> bytes:
        """Return the match's file."""
        encoded = [
            data if row is old else _round_bytes(row)
            for row, old, data in zip(match.rounds, self._rounds, self._encoded, strict=False)
        ]
        encoded += map(_round_bytes, match.rounds[len(encoded) :])
        self._rounds, self._encoded = match.rounds, encoded
        heading = {"format": FORMAT, **to_json(dump_heading(match)), "history": match.history}
        return b'%s,"rounds":[%s]}\n' % (json_bytes(heading).removesuffix(b"}"), b",".join(encoded))


def _round_bytes(row: Round) -> bytes:
    return json_bytes(to_json(dump_round(row)))


def match_bytes(match: Match) -> bytes:
    """Return a match's file."""
    return MatchWriter().bytes_of(match)


def _migrating_reader(migrate: Callable[[Fields], Fields]) -> Callable[[Fields], Match]:
    return lambda fields: load_match(from_stored(stored.Match, migrate(fields)))


_FORMATS = {
    1: _migrating_reader(migrations.match_from_1),
    2: _migrating_reader(migrations.match_from_2),
    3: _migrating_reader(migrations.match_from_3),
    FORMAT: _migrating_reader(dict),
}


def parse_match(data: bytes, location: str) -> Match:
    """Read a match's file, or raise InputError with its `location`."""
    return parse_record(data, location, _FORMATS)


def parse_chosen(data: bytes, location: str) -> Iterator[Match]:
    """Read a file that somebody picked, a match at a time: one, a bundle, or anything else."""
    try:
        for fields in _chosen_fields(data):
            yield _with_clean_names(fields, location)
    except InputError:
        raise
    except MISFITS:
        if data.lstrip().startswith(b"{") and b'"players"' in data:
            parse_match(data, location)  # It raises, and names the damage.
        raise InputError(
            'That is not a match file. Pick one that "Save to a file" made: paniclab-DATE.json.'
        ) from None


def _chosen_fields(data: bytes) -> Iterator[Fields]:
    """Yield each match's JSON. A bundle as we write it is decoded in parts, to hold nothing up."""
    text = data.decode(json.detect_encoding(data))
    if not (start := _BUNDLE_START.match(text)):
        fields = json.loads(text)
        yield from fields.get("matches", [fields]) if fields["format"] else []
        return
    at, decoder = start.end(), json.JSONDecoder()
    while not text.startswith("]}", at):
        fields, at = decoder.raw_decode(text, at)
        yield fields
        while text[at] in ", \r\n":
            at += 1


def _with_clean_names(fields: Fields, location: str) -> Match:
    """Read a loaded match, whose names are cleaned as typed ones are."""
    given = [one["name"] if isinstance(one, dict) else one for one in fields["players"]]
    names = [cleaned(name) for name in from_json(tuple[str, ...], given)]
    check_printable(names)
    check_distinct(names, names)
    match = parse_fields(fields, location, _FORMATS)
    players = (replace(one, name=name) for one, name in zip(match.players, names, strict=True))
    return replace(match, players=tuple(players))


def without_secret(match: Match) -> Match:
    """Return a match without its last roll while that is raced, since it holds the answer."""
    row, number = match.round(len(match.rounds)), len(match.rounds)
    if row.evidence is None or row.evidence.race.is_over or row.result.is_over:
        return match
    said = Result(wrong=row.result.wrong, relaid=row.result.relaid)
    match = match.without_last_round()
    match = match if said == Result() else match.entering((number, Recorded(said)))
    return replace(match, revision=match.revision - bool(row.entries) - (said != Result()))
