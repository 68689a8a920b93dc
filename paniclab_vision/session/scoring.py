"""Turn what the players say into entries on the sheet. Saying it again changes nothing."""

from collections.abc import Callable, Sequence
from typing import Any

from paniclab_vision.game.seats import apart
from paniclab_vision.locales import ConflictError, InputError, listed
from paniclab_vision.match.entries import Called, Claimed, Entry, Penalised, Readmitted, Relaid, Won
from paniclab_vision.match.match import Match
from paniclab_vision.match.round import Round
from paniclab_vision.match.seat_plan import SAME_HAND_HOURS
from paniclab_vision.session import commands


def apply(match: Match, command: commands.ScoreCommand) -> Match:
    """Return the match with a command applied, or raise InputError if it cannot be."""
    return _HANDLERS[type(command)](match, command)


def check_open(match: Match) -> None:
    """Raise InputError if the match has been won."""
    if (winner := match.standing.winner) is not None:
        raise InputError(
            "{name} has won this match. Start a new one, or undo.", name=match.names[winner]
        )


def players_of(match: Match, numbers: Sequence[int]) -> tuple[int, ...]:
    """Turn player numbers into indices, in order and each once."""
    for number in numbers:
        if not 1 <= number <= len(match.players):
            raise InputError("There is no player {number}.", number=number)
    return tuple(sorted({number - 1 for number in numbers}))


def _apply_win_tap(match: Match, tap: commands.Win) -> Match:
    _check_round_is_in_play(match, tap.round, match.page_round)
    return _with_winners(match, tap.round, players_of(match, tap.players))


def _with_winners(match: Match, number: int, winners: tuple[int, ...]) -> Match:
    if len(winners) > 1 and not match.rule_set.shares_wins:
        raise InputError("Under the official rules only the first hand wins the point.")
    said = (one for one in reversed(match.round(number).entries) if isinstance(one, Won))
    won = Won(winners)
    return match if next(said, None) == won else match.entering((number, won))


def _apply_penalty_tap(match: Match, tap: commands.Penalise) -> Match:
    _check_round_is_in_play(match, tap.round, match.page_round)
    return _with_penalty(match, tap.round, *players_of(match, [tap.player]), counts=tap.counts)


def _with_penalty(match: Match, number: int, player: int, *, counts: bool) -> Match:
    """Return the match with a player's penalty in a round counted, or pardoned."""
    row = match.round(number)
    said = [one for one in row.entries if isinstance(one, Penalised) and one.player == player]
    if said and bool(said[-1].count) == counts:
        return match
    return match.entering((number, Penalised(player, int(counts))))


def _claim(match: Match, tap: commands.Claim) -> Match:
    """Say whose hand it was, in every round that asks about it while people sat as they did."""
    _check_round_is_in_play(match, tap.round, match.page_round)
    player = None if tap.player is None else players_of(match, [tap.player])[0]
    row, seats = match.round(tap.round), match.seats
    if not _asks_whose_hand_at(row, tap.hour):
        claims = (one for one in row.entries if isinstance(one, Claimed) and one.player == player)
        if any(apart(one.hour, tap.hour) <= SAME_HAND_HOURS for one in claims):
            return match
        raise ConflictError("That question has been answered already.")
    is_current = row.seats.moves == seats.moves
    needs_seat = is_current if player is None else player not in seats.hours
    first = Claimed(tap.hour, player, takes_seat=needs_seat and seats.is_free(tap.hour))
    others = (
        (number, Claimed(tap.hour, player))
        for number, other in enumerate(match.rounds, 1)
        if number != tap.round and other.seats.moves == row.seats.moves
        if _asks_whose_hand_at(other, tap.hour)
        or (other.evidence and not other.evidence.race.is_over)
    )
    return match.entering((tap.round, first), *others)


def _asks_whose_hand_at(row: Round, hour: float) -> bool:
    return any(apart(side, hour) <= SAME_HAND_HOURS for side in row.result.sides)


def _readmit(match: Match, tap: commands.Readmit) -> Match:
    """Take back that a hand is no player's, so that each round which left it out asks again."""

    def leaves_out(row: Round) -> bool:
        """Tell whether a round took the hand from that hour for no player's."""
        lineup = row.lineup(match.players)
        hours = (*lineup.strangers, *(hour for hour, name in lineup.claims if name is None))
        return any(apart(hour, tap.hour) <= SAME_HAND_HOURS for hour in hours)

    numbers = [number for number, row in enumerate(match.rounds, 1) if leaves_out(row)]
    return match.entering(*((at, Readmitted(tap.hour)) for at in numbers)) if numbers else match


def _accept_ring_as_it_lies(match: Match, tap: commands.Relay) -> Match:
    if tap.round and (named := match.round(tap.round)).evidence and not named.answer:
        return match if named.result.relaid else match.entering((tap.round, Relaid()))
    check_open(match)
    row = match.round(match.standing.round)
    if row.answer and row.evidence and row.evidence.race.is_over:
        match = match.with_last_ended()  # That roll is played, so the next ring is meant.
    number = match.standing.round
    return match if match.result(number).relaid else match.entering((number, Relaid()))


def _undo_or_redo(match: Match, tap: commands.Undo | commands.Redo) -> Match:
    if tap.revision not in (None, match.revision):
        raise ConflictError("Somebody has just changed the score. Look at it, and try again.")
    return match.undo() if isinstance(tap, commands.Undo) else match.redo()


def _declare_win(match: Match, command: commands.DeclareWin) -> Match:
    """End a round with its winners, for the command line and the documented routes."""
    number, winners = _declared_round(match, command), players_of(match, command.players)
    result = match.result(number)
    if not command.replace and result.winners != winners:
        if _is_settled(match.round(number)):
            raise _round_already_decided_error(match, number)
        _check_not_out(match, number, winners)
    pardons = [(number, Penalised(one, 0)) for one in winners if one in result.wrong]
    after = _with_winners(match, number, winners)
    if command.replace and pardons:
        after = match.entering((number, Won(winners)), *pardons)
    return after.with_last_ended() if number == len(after.rounds) else after


def _declare_wrong(match: Match, command: commands.DeclareWrong) -> Match:
    """Give wrong-card penalties, for the command line and the documented routes."""
    for player_number in command.players:
        number, (player,) = _declared_round(match, command), players_of(match, [player_number])
        result = match.result(number)
        if player in result.wrong and command.round:
            match = _with_penalty(match, number, player, counts=True)
            continue
        _check_not_out(match, number, [player])
        entries: list[Entry] = [Penalised(player, result.wrong.count(player) + 1)]
        if result.winners and player in result.winners:
            if not command.replace:
                raise _round_already_decided_error(match, number)
            entries.append(Won(tuple(one for one in result.winners if one != player)))
        match = match.entering(*((number, entry) for entry in entries))
    return match


def _declared_round(match: Match, command: commands.DeclareWin | commands.DeclareWrong) -> int:
    """Return the round that a command means, or raise if that cannot be scored."""
    now = match.standing
    number = now.round if command.round is None else command.round
    if number >= now.round and now.winner is not None and command.match:
        raise ConflictError("That match is no longer being played.")
    if number == now.round:
        check_open(match)
    _check_round_is_in_play(match, number, now.round)
    return number


def _check_round_is_in_play(match: Match, number: int, last: int) -> None:
    if number > last and match.standing.winner is not None:
        raise ConflictError("That match is no longer being played.")
    if not 1 <= number <= last:
        raise ConflictError("Round {round} is not being played.", round=number)


def _is_settled(row: Round) -> bool:
    """Tell whether the table or the camera has given a round its result."""
    result = row.result
    is_asked = result.close or result.claimants or result.is_unscored
    is_given = result.winners or any(isinstance(one, Won | Called) for one in row.entries)
    return bool(result.is_over and not is_asked and (is_given or row.evidence is None))


def _check_not_out(match: Match, number: int, players: Sequence[int]) -> None:
    """Raise InputError if a wrong card has put one of these players out of the round."""
    for player in set(match.result(number).wrong).intersection(players):
        if not (match.rule_set.uses_chips or match.players[player].no_fines):
            raise InputError(
                "{name} was already on a wrong card in this round.", name=match.names[player]
            )


def _round_already_decided_error(match: Match, number: int) -> ConflictError:
    if not (winners := match.result(number).winners):
        return ConflictError("Round {round} has ended with no winner.", round=number)
    names = listed(match.names[player] for player in winners)
    return ConflictError("Round {round} has gone to {names}.", round=number, names=names)


_HANDLERS: dict[type, Callable[[Match, Any], Match]] = {
    commands.Win: _apply_win_tap,
    commands.Penalise: _apply_penalty_tap,
    commands.Claim: _claim,
    commands.Readmit: _readmit,
    commands.Relay: _accept_ring_as_it_lies,
    commands.Undo: _undo_or_redo,
    commands.Redo: _undo_or_redo,
    commands.DeclareWin: _declare_win,
    commands.DeclareWrong: _declare_wrong,
}
