"""A match's scoreboard, as it is documented. A `token` there is a player's number."""

from typing import TypedDict

from paniclab_vision.game.cards import CARDS, Names
from paniclab_vision.locales import Language, Text, listed
from paniclab_vision.match.match import Match
from paniclab_vision.referee.explain.ruling_text import card_text
from paniclab_vision.referee.verdict import SCHEMA


class PlayerView(TypedDict):
    """A player, with their score and handicaps."""

    name: str
    token: int
    score: int
    out: bool
    target: int
    no_fines: bool
    delay: float
    seat: float | None
    level: str | None


class CloseCall(TypedDict):
    """A round that the table has yet to decide, and between whom."""

    round: int
    tokens: list[int]


class Board(TypedDict):
    """A match as it stands."""

    schema: int
    id: str
    rules: str
    by_deck: bool
    counts_penalties: bool
    target: int
    round: int
    players: list[PlayerView]
    winner: str | None
    ring: list[str | None] | None
    lay_out_again: bool
    can_undo: bool
    can_redo: bool
    revision: int
    removed: bool
    close_calls: list[CloseCall]
    unscored: list[int]
    message: str


def player_numbers(players: tuple[int, ...] | None) -> list[int]:
    """Turn players' indices into their numbers, which count from 1."""
    return [player + 1 for player in players or ()]


def scoreboard(name: str, match: Match, lang: Language) -> Board:
    """Return a match's scoreboard."""
    now, seats = match.standing, match.lineup().seats
    ring = match.rings_for(now.round)[-1]
    return {
        "schema": SCHEMA,
        "id": name,
        "rules": match.rules.value,
        "by_deck": match.by_deck,
        "counts_penalties": match.counts_penalties,
        "target": match.target,
        "round": now.round,
        "players": [
            {
                "name": player.name,
                "token": index + 1,
                "score": now.scores[index],
                "out": index in now.out,
                "target": match.target_of(index),
                "no_fines": player.no_fines,
                "delay": player.delay,
                "seat": seats.get(player.name),
                "level": player.level and player.level.value,
            }
            for index, player in enumerate(match.players)
        ],
        "winner": None if now.winner is None else match.names[now.winner],
        "ring": None if ring is None else list(ring),
        "lay_out_again": now.lay_out_again,
        "can_undo": bool(match.history),
        "can_redo": bool(match.undone),
        "revision": match.revision,
        "removed": match.is_removed,
        "close_calls": _close_calls(match),
        "unscored": [
            at for at, row in enumerate(match.counted_rounds, 1) if row.result.is_unscored
        ],
        "message": (_news(match, ring) or _round_and_target_text(match)).say(lang),
    }


def named(match: Match, players: tuple[int, ...]) -> Text:
    """Return players' names as a list in words."""
    return listed(match.names[player] for player in dict.fromkeys(players))


def stakes(match: Match) -> Text | None:
    """Say what the players must know before the next round, if there is anything."""
    now = match.standing
    if news := _news(match, match.rings_for(now.round)[-1]):
        return news
    nearly = tuple(
        at for at, score in enumerate(now.scores) if 0 < score == match.target_of(at) - 1
    )
    if len(nearly) == 1:
        return Text("Match point for {name}!", name=named(match, nearly))
    return Text("Match point!") if nearly else None


def _news(match: Match, ring: Names | None) -> Text | None:
    """Announce a win, a tie, a round that must be decided, or the ring to lay next."""
    now = match.standing
    if now.winner is not None:
        return Text("{name} wins the match!", name=match.names[now.winner])
    if now.lay_out_again:
        return Text("Fewer than 5 cards are left. Shuffle them all and lay a new ring.")
    if now.rivals:
        rivals = {player + 1 for player in now.rivals}
        deciding = (one["round"] for one in _close_calls(match) if rivals & set(one["tokens"]))
        number = next(deciding, now.round - 1)
        return Text("Decide round {round} to find the winner.", round=number)
    if any(score >= match.target_of(player) for player, score in enumerate(now.scores)):
        return Text("A tie at the top: play on until one is ahead.")
    if match.rule_set.removes_cards and ring:
        return Text(
            "Round {round}: {count} cards, starting at the {start}.",
            round=now.round,
            count=len(ring),
            start=card_text(CARDS.get(ring[0] or "")),
        )
    return None


def _round_and_target_text(match: Match) -> Text:
    number = match.standing.round
    if any(player.target for player in match.players):
        return Text("Round {round}. Each player has their own points to win.", round=number)
    return Text("Round {round}. The first to {target} wins.", round=number, target=match.target)


def _close_calls(match: Match) -> list[CloseCall]:
    return [
        {"round": number, "tokens": player_numbers(row.result.close or row.result.claimants)}
        for number, row in enumerate(match.counted_rounds, 1)
        if row.result.close or row.result.claimants
    ]
