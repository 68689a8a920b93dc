"""A match and its rounds."""

from typing import TypedDict

from paniclab_vision.game.cards import CARDS
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import Language, Text, listed, sentences
from paniclab_vision.match import round as steps
from paniclab_vision.match.match import Match
from paniclab_vision.referee.explain.ruling_text import card_text
from paniclab_vision.referee.verdict import SCHEMA


class PlayerView(TypedDict):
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
    round: int
    tokens: list[int]


class Board(TypedDict):
    schema: int
    id: str
    rules: str
    by_deck: bool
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
    message: str


class Chip(TypedDict):
    token: int
    change: int
    text: str


class RoundView(TypedDict):
    round: int
    roll: str | None
    over: bool
    won: list[int]
    wrong: list[int]
    close: list[int]
    message: str | None
    chips: list[Chip]


def tokens(players: tuple[int, ...] | None) -> list[int]:
    return [player + 1 for player in players or ()]


def scoreboard(name: str, match: Match, lang: Language) -> Board:
    now, seats = match.standing, match.lineup(match.standing.round).seats
    return {
        "schema": SCHEMA,
        "id": name,
        "rules": match.rules.value,
        "by_deck": match.by_deck,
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
        "ring": None if now.ring is None else list(now.ring),
        "lay_out_again": now.lay_out_again,
        "can_undo": match.last_step is not None,
        "can_redo": bool(match.undone),
        "revision": match.revision,
        "removed": match.is_removed,
        "close_calls": [
            {"round": number, "tokens": tokens(result.close or result.claimants)}
            for number, result in enumerate(match.results[: now.round - 1], 1)
            if result.close or result.claimants
        ],
        "message": _next_step(match).say(lang),
    }


def round_view(match: Match, number: int, lang: Language) -> RoundView:
    result, text = match.result(number), _result_text(match, number)
    evidence = match.round(number).evidence
    return {
        "round": number,
        "roll": evidence[-1].roll if evidence else None,
        "over": result.is_over,
        "won": tokens(result.winners),
        "wrong": tokens(result.wrong),
        "close": tokens(result.close),
        "message": text.say(lang) if text else None,
        "chips": _chips(match, number, lang),
    }


def step_text(match: Match, step: steps.Step) -> Text:
    """What an undo of it takes back."""
    number, names = step.round, match.names
    match step:
        case steps.Won(players=()):
            return Text("that nobody won round {round}", round=number)
        case steps.Won(players=players):
            return Text(
                "the point for {names} in round {round}", names=named(match, players), round=number
            )
        case steps.Fined(player=player):
            return Text("the fine for {name} in round {round}", name=names[player], round=number)
        case steps.Pardoned(player=player):
            return Text("the pardon for {name} in round {round}", name=names[player], round=number)
        case steps.Seated(player=None):
            return Text("that a hand was no player's")
        case steps.Seated(player=int(player)):
            return Text("the seat of {name}", name=names[player])
        case steps.Called():
            return Text("the camera's call of round {round}", round=number)
        case steps.Corrected():
            return Text("the correction in round {round}", round=number)
        case steps.Relaid():
            return Text("playing the ring as it lies")
    return Text("the last entry of round {round}", round=number)


def named(match: Match, players: tuple[int, ...]) -> Text:
    return listed(match.names[player] for player in dict.fromkeys(players))


def _next_step(match: Match) -> Text:
    now = match.standing
    if now.winner is not None:
        return Text("{name} wins the match!", name=match.names[now.winner])
    if now.lay_out_again:
        return Text("Fewer than 5 cards are left. Shuffle them all and lay a new ring.")
    if now.waits_for_answer:
        return Text("An open question decides who wins. Answer it.")
    if any(score >= match.target_of(player) for player, score in enumerate(now.scores)):
        return Text("A tie at the top: play on until one is ahead.")
    if match.rules is Rules.GUIDE and now.ring:
        return Text(
            "Round {round}: {count} cards, starting at the {start}.",
            round=now.round,
            count=len(now.ring),
            start=card_text(CARDS.get(now.ring[0] or "")),
        )
    if any(player.target for player in match.players):
        return Text("Round {round}. The first to their own target wins.", round=now.round)
    return Text("Round {round}. The first to {target} wins.", round=now.round, target=match.target)


def _result_text(match: Match, number: int) -> Text | None:
    result, told = match.result(number), []
    if result.claimants:
        told.append(Text("Whose hand was that?"))
    elif len(result.close) == 1:
        told.append(Text("Did {name} touch it?", name=named(match, result.close)))
    elif result.close:
        told.append(Text("Too close to call: {names}.", names=named(match, result.close)))
    elif result.winners:
        told.append(Text("A point for {names}!", names=named(match, result.winners)))
    elif result.is_unscored:
        told.append(Text("No point was given."))
    elif result.is_over:
        told.append(Text("Nobody scores."))
    if result.wrong:
        told.append(Text("On a wrong card: {names}.", names=named(match, result.wrong)))
    return sentences(*told) if told else None


def _chips(match: Match, number: int, lang: Language) -> list[Chip]:
    """Nobody gives back a chip that they do not have."""
    if not 0 < number < len(match.standings):
        return []
    chips: list[Chip] = []
    before, after = (match.standings[at].scores for at in (number - 1, number))
    for player, name in enumerate(match.names):
        if not (change := after[player] - before[player]):
            continue
        text = Text("{name}, take a chip.", name=name)
        if change == -1:
            text = Text("{name}, give a chip back.", name=name)
        elif change < 0:
            text = Text("{name}, give {count} chips back.", name=name, count=-change)
        elif match.players[player].level:
            text = Text("Put a chip aside for {name}.", name=name)
        words = text.say(lang) if match.rules is Rules.OFFICIAL else ""
        chips.append({"token": player + 1, "change": change, "text": words})
    return sorted(chips, key=lambda chip: -chip["change"])
