"""A match as a file, in every format that was ever released."""

import json
from dataclasses import replace

from paniclab_vision.game.cards import CARDS, Names
from paniclab_vision.game.names import check_distinct, check_printable
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import checked_hour
from paniclab_vision.locales import InputError
from paniclab_vision.match.match import Match
from paniclab_vision.match.result import Player, Result
from paniclab_vision.match.round import Evidence, Race, Recorded
from paniclab_vision.session.commands import Fine, Relay, Win
from paniclab_vision.session.scoring import heeding
from paniclab_vision.store.converter import from_json, to_json
from paniclab_vision.store.storage import MISFITS, Fields, parse_record, record_bytes

FORMAT = 3
MOST_MATCH_BYTES = 50_000_000


def match_bytes(match: Match) -> bytes:
    return record_bytes(FORMAT, {"target": match.target} | to_json(match))


def parse_match(data: bytes, place: str) -> Match:
    formats = {1: _from_events, 2: _from_entries, 3: lambda fields: from_json(Match, fields)}
    return parse_record(
        data,
        place,
        {
            number: lambda fields, read=read: _sound(read(fields))
            for number, read in formats.items()
        },
    )


def parse_chosen(data: bytes, place: str) -> list[Match]:
    """A file that somebody picked: one match, a bundle of them, or anything else."""
    try:
        fields = json.loads(data)
        each = fields.get("matches", [fields]) if fields["format"] else []
        names = [
            [
                from_json(str, one["name"] if isinstance(one, dict) else one)
                for one in match["players"]
            ]
            for match in each
        ]
    except MISFITS:
        is_cut_off = data.lstrip().startswith(b"{") and b'"players"' in data
        if is_cut_off:
            return [parse_match(data, place)]
        raise InputError(
            'That is not a match file. Pick one that "Save to a file" made: paniclab-DATE.json.'
        ) from None
    for players in names:
        _check_names(players)
    return [parse_match(json.dumps(match).encode(), place) for match in each]


def without_secret(match: Match) -> Match:
    """The open round's roll has its answer in it, until its race is over."""
    racing = {
        one.roll
        for one in match.evidence
        if not one.race.is_over and one.round >= match.standing.round
    }
    if not racing:
        return match
    results = [
        result if number < match.standing.round else replace(result, left=None, placings=())
        for number, result in enumerate(match.resolved, 1)
    ]
    rounds = {one.round for one in match.evidence if one.roll in racing}
    return replace(
        match,
        evidence=tuple(one for one in match.evidence if one.round not in rounds),
        steps=(
            *(one for one in match.steps if one.round not in rounds or hasattr(one, "hour")),
            *(
                Recorded(at, results[at - 1])
                for at in sorted(rounds)
                if results[at - 1] != Result()
            ),
        ),
        undone=(),
        resolved=tuple(results),
    )


def _from_entries(fields: Fields) -> Match:
    """Format 2 kept each round's results, and none of their evidence."""

    def step(entry: Fields) -> Recorded:
        result, played = entry["result"], entry["result"].get("played") or {}
        left = played.get("left")
        # No card fitted, so the winner found one that was not seen, and the ring is not known.
        is_unknown = (
            fields["rules"] == "guide" and result.get("winners") and left == played.get("ring")
        )
        kept = result | {
            "placings": result.get("guesses", ()),
            "left": None if is_unknown else left,
        }
        is_quiet = from_json(bool, entry.get("is_note", False))
        return Recorded(from_json(int, entry["round"]), from_json(Result, kept), is_quiet=is_quiet)

    entries = fields.get("entries", ())
    steps = tuple(map(step, entries))
    results = {one.round: one.result for one in steps}
    if max(results, default=0) > len(steps):
        raise ValueError(results)
    rolls = {one["round"]: (one["result"].get("played") or {}).get("roll") for one in entries}
    return replace(
        from_json(Match, fields | {"undone": []}),
        evidence=tuple(
            Evidence(from_json(str, roll), number, race=Race(is_over=True))
            for number, roll in rolls.items()
            if roll and results[number].is_over
        ),
        steps=steps,
        undone=tuple(tuple(map(step, undone)) for undone in fields.get("undone", ())),
        resolved=tuple(results.get(at + 1, Result()) for at in range(max(results, default=0))),
    )


def _from_events(fields: Fields) -> Match:
    """Format 1 listed what happened, and left the rounds to be counted."""
    players = tuple(map(Player, from_json(tuple[str, ...], fields["players"])))
    match = Match(players, Rules(fields["rules"]), from_json(int, fields["target"])).checked()
    has_just_ended = False
    for event in fields["events"]:
        number = match.standing.round
        match event:
            case {"event": "rolled", "left": [_, *_] as left}:
                result = replace(match.result(number), left=from_json(Names, left))
                match = match.taking(Recorded(number, result, is_quiet=True))
            case {"event": "erred", "player": int(player)}:
                match = heeding(match, Fine(player + 1))
            case {"event": "won", "players": []} if has_just_ended:
                pass  # The last player who was out has ended that round already.
            case {"event": "won", "players": [*winners]}:
                match = heeding(match, Win(tuple(from_json(int, one) + 1 for one in winners)))
            case {"event": "relaid"}:
                match = heeding(match, Relay())
            case _:
                raise ValueError(event)
        has_just_ended = event["event"] == "erred" and match.standing.round > number
    return match


def _check_names(names: list[str]) -> None:
    """Names stay as they were stored, whatever a new match would accept."""
    check_printable(names)
    check_distinct(names, names)


def _sound(match: Match) -> Match:
    _check_names(list(match.checked().names))
    steps = [*match.steps, *(step for undone in match.undone for step in undone)]
    results = [*match.resolved, *(step.result for step in steps if isinstance(step, Recorded))]
    answers = [
        answer for one in (*match.evidence, *steps) if (answer := getattr(one, "answer", None))
    ]
    answers = [answer for answer in answers if not isinstance(answer, str)]
    named = {getattr(step, "player", None) for step in steps} | {one.offer for one in results}
    named.update(*(getattr(step, "players", ()) for step in steps))
    cards = {card for answer in answers for card in (*answer.cards, *answer.left)}
    for result in results:
        named.update(result.winners or (), result.wrong, result.close, result.claimants)
        named.update(placing.player for placing in result.placings)
        cards.update(result.left or (), (placing.card for placing in result.placings))
    for hour in (*(one.seat for one in match.players), *(getattr(one, "hour", 0) for one in steps)):
        checked_hour(hour or 12)
    laid = {one.roll: len(one.race.tokens) for one in match.evidence}
    if (
        not named <= {None, *range(len(match.players))}
        or not cards <= {None, *CARDS}
        or not all(match.undone)
        or any(
            not 0 < one.round <= len(match.resolved) + len(steps) + 1
            for one in (*steps, *match.evidence)
        )
        or any(
            len(one.cards) != len(one.tags) or not 0 <= (one.place or 0) < len(one.tags)
            for one in answers
        )
        or any(
            not 0 <= index < laid.get(getattr(step, "roll", ""), index + 1)
            for step in steps
            for index in getattr(step, "tokens", ())
        )
    ):
        raise ValueError(match)
    return match
