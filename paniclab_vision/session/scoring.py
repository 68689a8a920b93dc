"""The table's word on the score, as steps in the match. Saying it again changes nothing."""

from collections.abc import Sequence

from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import apart
from paniclab_vision.locales import ConflictError, InputError, listed
from paniclab_vision.match.match import Match
from paniclab_vision.match.result import Result
from paniclab_vision.match.round import Fined, Pardoned, Relaid, Seated, Won
from paniclab_vision.session.commands import (
    ChangePlaces,
    Fine,
    InRound,
    Pardon,
    Redo,
    Relay,
    Undo,
    Win,
    Word,
)


def heeding(match: Match, word: Word) -> Match:
    match word:
        case Win():
            return _won(match, word)
        case Fine():
            return _fined(match, word)
        case Pardon(token):
            number, (player,) = _round(match, word), players_of(match, [token])
            is_fined = player in match.result(number).wrong
            return match.taking(Pardoned(number, player)) if is_fined else match
        case Relay():
            check_open(match)
            if match.result(number := match.standing.round).relaid:
                return match.forgetting(number)
            return match.forgetting(number).taking(Relaid(number))
        case Undo(revision) | Redo(revision) if revision not in (None, match.revision):
            raise ConflictError("The score was changed a moment ago, so I left it. Look again.")
        case Undo():
            return match.undo()
        case Redo():
            return match.redo()
        case ChangePlaces():
            return match.reseated_from(match.standing.round)


def seated(match: Match, token: int | None, hour: float, *, is_answer: bool) -> Match:
    player = None if token is None else players_of(match, [token])[0]
    lineup, since = match.lineup(match.standing.round), match.seated_since
    if is_answer:
        asked = [number for number, one in enumerate(match.results, 1) if _asks(one, hour)]
        if not asked:
            raise ConflictError("That question has been answered already.")
        since = min(since, *asked)
        hour = hour if player is None else lineup.claimed(match.names[player], hour)
    elif player is None or lineup.seats.get(match.names[player]) == hour:
        return match
    return match.taking(Seated(since, player, hour), always_counts=is_answer)


def _asks(result: Result, hour: float) -> bool:
    return any(apart(side, hour) < 0.05 for side in result.sides)


def check_open(match: Match) -> None:
    if (winner := match.standing.winner) is not None:
        raise InputError(
            "{name} has won this match. Start a new one, or undo.", name=match.names[winner]
        )


def players_of(match: Match, tokens: Sequence[int]) -> tuple[int, ...]:
    for token in tokens:
        if not 1 <= token <= len(match.players):
            raise InputError("There is no player {number}.", number=token)
    return tuple(sorted({token - 1 for token in tokens}))


def _round(match: Match, word: InRound) -> int:
    """A roll keeps its round, whatever number comes with it."""
    now, evidence = match.standing, match.evidence_of(word.roll)
    number = evidence.round if evidence else now.round if word.round is None else word.round
    if number >= now.round and now.winner is not None and word.match:
        raise ConflictError("That match is no longer being played.")
    if number == now.round:
        check_open(match)
    elif not 1 <= number < now.round:
        raise ConflictError("Round {round} is not being played.", round=number)
    return number


def _won(match: Match, word: Win) -> Match:
    number, winners = _round(match, word), players_of(match, word.tokens)
    result, round_ = match.result(number), match.round(number)
    is_asked = bool(result.close or result.claimants or result.is_unscored)
    if result.winners == winners and not is_asked and result.offer is None:
        return match
    if match.rules is Rules.OFFICIAL and len(winners) > 1:
        raise InputError("Under the official rules only the first hand wins a chip.")
    if not word.replace:
        if result.is_over and not is_asked and result.winners != winners:
            raise _decided(match, number)
        _check_playing(match, number, winners)
    roll = round_.evidence[-1].roll if round_.evidence and word.roll else None
    answer = round_.answer.tag if round_.answer else None
    return match.taking(Won(number, winners, word.replace, roll, answer))


def _fined(match: Match, word: Fine) -> Match:
    """With no round named, each call is another fine."""
    number, (player,) = _round(match, word), players_of(match, [word.token])
    result = match.result(number)
    if player in result.wrong and (word.round or word.roll):
        return match
    _check_playing(match, number, [player])
    if player in (result.winners or ()) and not word.replace:
        raise _decided(match, number)
    return match.taking(Fined(number, player))


def _check_playing(match: Match, number: int, players: Sequence[int]) -> None:
    for player in set(match.result(number).wrong).intersection(players):
        if match.rules is Rules.GUIDE and not match.players[player].no_fines:
            raise InputError(
                "{name} was already on a wrong card in this round.", name=match.names[player]
            )


def _decided(match: Match, number: int) -> ConflictError:
    if not (winners := match.result(number).winners):
        return ConflictError("Round {round} has ended with no winner.", round=number)
    names = listed(match.names[player] for player in winners)
    return ConflictError("Round {round} has gone to {names}.", round=number, names=names)
