"""A match as a file, in every format that was ever released."""

from dataclasses import replace

from paniclab_vision.game.cards import CARDS
from paniclab_vision.game.match import Entry, Match
from paniclab_vision.game.result import Played, Player
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import checked_hour
from paniclab_vision.session.shapes import from_json, to_json
from paniclab_vision.session.storage import Fields, parse_record, record_bytes

FORMAT = 2


def match_bytes(match: Match) -> bytes:
    return record_bytes(FORMAT, {"target": match.target} | to_json(match))


def parse_match(data: bytes, place: str) -> Match:
    return parse_record(data, place, {1: _from_events, 2: _from_entries})


def _from_entries(fields: Fields) -> Match:
    return _sound(from_json(Match, fields))


def _from_events(fields: Fields) -> Match:
    """Format 1 listed what happened, and left the rounds to be counted."""
    players = tuple(Player(from_json(str, name)) for name in from_json(list, fields["players"]))
    match = Match(players, Rules(fields["rules"]), from_json(int, fields["target"])).checked()
    for event in from_json(list, fields["events"]):
        match event:
            case {"event": "rolled", "left": [_, *_]}:
                match = match.noted(from_json(Played, event))
            case {"event": "erred", "player": int(player)}:
                match = match.erred(player)
            case {"event": "won", "players": [*winners]}:
                # The last player out had ended the round; now that is one entry, not two.
                if winners or not _ended_all_out(match, fields["events"], event):
                    match = match.won([from_json(int, winner) for winner in winners])
            case {"event": "relaid"}:
                match = match.relaid()
            case _:
                raise ValueError(event)
    return _sound(match)


def _ended_all_out(match: Match, events: list[Fields], event: Fields) -> bool:
    before = next(index for index, each in enumerate(events) if each is event) - 1
    return before >= 0 and events[before]["event"] == "erred" and match.entries[-1].result.is_over


def _sound(match: Match) -> Match:
    """Names stay as they were stored, whatever a new match would accept."""
    entries: list[Entry] = [*match.entries, *(entry for step in match.undone for entry in step)]
    for player in match.players:
        player.name.encode()
        checked_hour(player.seat or 12)
    for entry in entries:
        result, played = entry.result, entry.result.played or Played(())
        named = (*(result.winners or ()), *result.wrong, *result.close)
        match.check_players([*named, *(guess.player for guess in result.guesses)])
        cards = (*played.left, *played.ring, *(guess.card for guess in result.guesses))
        if not 0 < entry.round <= len(entries) or {*cards} - {*CARDS, None}:
            raise ValueError(entry)
    return match.checked()


def without_secret(match: Match) -> Match:
    """The open round's note begins at its answer."""
    entries = [
        replace(entry, result=replace(entry.result, played=None))
        if entry.round >= match.standing.round
        else entry
        for entry in match.entries
    ]
    return replace(match, entries=tuple(entries), undone=())
