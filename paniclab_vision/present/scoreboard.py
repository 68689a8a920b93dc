"""A match as JSON."""

from typing import Any

from paniclab_vision.game.cards import CARDS
from paniclab_vision.game.match import Match, Rolled
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError, Language, Text
from paniclab_vision.referee.ruling_text import card_text
from paniclab_vision.referee.verdict import SCHEMA
from paniclab_vision.storage.matches import MatchStore


def _next_step(match: Match) -> Text:
    now = match.standing
    if now.winner is not None:
        return Text("{name} wins the match!", name=match.players[now.winner])
    if now.lay_out_again:
        return Text("Fewer than 5 cards are left. Shuffle them all and lay a new ring.")
    if max(now.scores) >= match.target:
        return Text("A tie at the top: play on until one is ahead.")
    if match.rules is Rules.GUIDE and now.ring:
        start = card_text(CARDS.get(now.ring[0] or ""))
        return Text(
            "Round {round}: {count} cards, starting at the {start}.",
            round=now.round,
            count=len(now.ring),
            start=start,
        )
    return Text("Round {round}. The first to {target} wins.", round=now.round, target=match.target)


def scoreboard(name: str | None, match: Match, lang: Language) -> dict[str, Any]:
    now = match.standing
    return {
        "schema": SCHEMA,
        "id": name,
        "rules": match.rules.value,
        "target": match.target,
        "round": now.round,
        "players": [
            {"name": player, "token": index + 1, "score": score, "out": index in now.out}
            for index, (player, score) in enumerate(zip(match.players, now.scores, strict=True))
        ],
        "winner": None if now.winner is None else match.players[now.winner],
        "ring": now.ring and list(now.ring),
        "lay_out_again": now.lay_out_again,
        "can_undo": any(not isinstance(event, Rolled) for event in match.events),
        "message": _next_step(match).say(lang),
    }


def scoreboards(store: MatchStore, lang: Language) -> list[dict[str, Any]]:
    """Every stored match, the oldest first. One that cannot be opened has only `id` and `error`."""
    boards = []
    for name in store.names():
        try:
            boards.append(scoreboard(name, store.load(name), lang))
        except InputError as error:
            boards.append({"id": name, "error": error.text.say(lang)})
    return boards
