"""A match as JSON."""

from typing import Any

from paniclab_vision.game.cards import CARDS
from paniclab_vision.game.match import Match
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError, Language, Text, listed, sentences
from paniclab_vision.referee.ruling_text import card_text
from paniclab_vision.referee.verdict import SCHEMA
from paniclab_vision.session.matches import MatchStore

Board = dict[str, Any]


def _next_step(match: Match) -> Text:
    now = match.standing
    if now.winner is not None:
        return Text("{name} wins the match!", name=match.names[now.winner])
    if now.lay_out_again:
        return Text("Fewer than 5 cards are left. Shuffle them all and lay a new ring.")
    if now.waits_for_call:
        return Text("A close call decides who wins. Choose who was first.")
    if any(score >= match.scoring.target_of(player) for player, score in enumerate(now.scores)):
        return Text("A tie at the top: play on until one is ahead.")
    if match.rules is Rules.GUIDE and now.ring:
        start = card_text(CARDS.get(now.ring[0] or ""))
        return Text(
            "Round {round}: {count} cards, starting at the {start}.",
            round=now.round,
            count=len(now.ring),
            start=start,
        )
    if any(player.target for player in match.players):
        return Text("Round {round}. The first to their own target wins.", round=now.round)
    return Text("Round {round}. The first to {target} wins.", round=now.round, target=match.target)


def result_text(match: Match, number: int) -> Text | None:
    result, told = match.result(number), []
    if result.close:
        told.append(Text("Too close to call."))
    elif result.winners:
        told.append(Text("A point for {names}!", names=_named(match, result.winners)))
    elif result.is_over:
        told.append(Text("Nobody scores."))
    if result.wrong:
        told.append(Text("On a wrong card: {names}.", names=_named(match, result.wrong)))
    return sentences(*told) if told else None


def _named(match: Match, players: tuple[int, ...]) -> Text:
    return listed(match.names[player] for player in dict.fromkeys(players))


def round_fields(match: Match, number: int, lang: Language) -> Board:
    result, text = match.result(number), result_text(match, number)
    return {
        "round": number,
        "over": result.is_over,
        "won": [player + 1 for player in result.winners or ()],
        "wrong": [player + 1 for player in result.wrong],
        "close": [player + 1 for player in result.close],
        "message": text and text.say(lang),
    }


def scoreboard(name: str | None, match: Match, lang: Language) -> Board:
    now = match.standing
    return {
        "schema": SCHEMA,
        "id": name,
        "rules": match.rules.value,
        "target": match.target,
        "round": now.round,
        "players": [
            {
                "name": player.name,
                "token": index + 1,
                "score": now.scores[index],
                "out": index in now.out,
                "target": match.scoring.target_of(index),
                "no_fines": player.no_fines,
                "delay": player.delay,
                "seat": player.seat,
            }
            for index, player in enumerate(match.players)
        ],
        "winner": None if now.winner is None else match.names[now.winner],
        "ring": now.ring and list(now.ring),
        "lay_out_again": now.lay_out_again,
        "can_undo": match.can_undo,
        "can_redo": bool(match.undone),
        "revision": match.revision,
        "close_calls": [
            {"round": number, "tokens": [player + 1 for player in result.close]}
            for number, result in enumerate(match.results[: now.round - 1], 1)
            if result.close
        ],
        "message": _next_step(match).say(lang),
    }


def scoreboards(store: MatchStore, lang: Language) -> list[Board]:
    """Every stored match, the oldest first. One that cannot be opened has only `id` and `error`."""
    return [listed_board(name, match, lang) for name, match in store.every()]


def listed_board(name: str, match: Match | InputError, lang: Language) -> Board:
    if isinstance(match, InputError):
        return {"id": name, "error": match.text.say(lang)}
    return scoreboard(name, match, lang)
