"""A match, to and from its stored type. An unsound one raises ValueError or LookupError."""

from collections.abc import Iterable

from paniclab_vision.game.names import check_distinct, check_printable
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import checked_hour
from paniclab_vision.match import entries
from paniclab_vision.match.entries import Entry
from paniclab_vision.match.match import Match
from paniclab_vision.match.opponent import Level
from paniclab_vision.match.result import Guess, Player, Result
from paniclab_vision.match.round import Round
from paniclab_vision.match.seat_plan import SeatPlan
from paniclab_vision.store.formats import evidence_mapping as evidence
from paniclab_vision.store.formats import stored_types as stored

_MOST_PENALTIES = 10_000  # Of one player in one round: more can only be damage.


def dump_heading(match: Match) -> stored.Match:
    """Return a match as it is stored, but for its history and rounds."""
    return stored.Match(
        players=tuple(
            stored.Player(
                one.name, one.target, one.no_fines, one.delay, one.level and one.level.value
            )
            for one in match.players
        ),
        rules=match.rules.value,
        target=match.target,
        seats=_dump_seats(match.seats),
        undone=tuple(tuple((at, _dump_entry(one)) for at, one in each) for each in match.undone),
        revision=match.revision,
        by_deck=match.by_deck,
        counts_penalties=match.counts_penalties,
        awaits_go=match.awaits_go,
        began=match.began,
        last_played=match.last_played,
        is_removed=match.is_removed,
    )


def dump_round(row: Round) -> stored.Round:
    """Return a row as it is stored."""
    return stored.Round(
        evidence.dump_evidence(row.evidence) if row.evidence else None,
        _dump_seats(row.seats),
        tuple(map(_dump_entry, row.entries)),
        _dump_result(row.result),
        row.is_ended,
        row.awaited_bytes,
    )


def load_match(file: stored.Match) -> Match:
    """Return a stored match as the engine takes it. No round is scored anew."""
    _check_consistent(file)
    match = Match(
        players=tuple(
            Player(
                one.name,
                one.target,
                one.no_fines,
                one.delay,
                Level(one.level) if one.level else None,
            )
            for one in file.players
        ),
        rules=Rules(file.rules),
        target=file.target,
        rounds=tuple(map(_load_round, file.rounds)),
        seats=_load_seats(file.seats),
        history=file.history,
        undone=tuple(tuple((at, _load_entry(one)) for at, one in each) for each in file.undone),
        revision=file.revision,
        by_deck=file.by_deck,
        counts_penalties=file.counts_penalties,
        awaits_go=file.awaits_go,
        began=file.began,
        last_played=file.last_played,
        is_removed=file.is_removed,
    ).checked()
    # Names stay as they were stored, whatever a new match would accept.
    check_printable(match.names)
    check_distinct(match.names, match.names)
    return match


def _load_round(row: stored.Round) -> Round:
    return Round(
        evidence.load_evidence(row.evidence) if row.evidence else None,
        _load_seats(row.seats),
        tuple(map(_load_entry, row.entries)),
        _load_result(row.result),
        row.is_ended,
        row.awaited_bytes,
    )


def _dump_seats(seats: SeatPlan) -> stored.Seats:
    return stored.Seats(tuple(seats.hours.items()), seats.strangers, seats.moves)


def _load_seats(seats: stored.Seats) -> SeatPlan:
    hours = {player: checked_hour(hour) for player, hour in seats.hours}
    return SeatPlan(hours, seats.strangers, seats.moves)


def _dump_result(result: Result) -> stored.Result:
    return stored.Result(
        result.winners,
        result.wrong,
        result.proposed,
        result.close,
        result.sides,
        result.claimants,
        tuple(
            stored.Guess(one.player, one.position, one.card, one.right, one.seconds, one.slip)
            for one in result.guesses
        ),
        None if result.left is None else evidence.dump_ring(result.left),
        result.relaid,
        result.is_unscored,
        result.is_disputed,
    )


def _load_result(result: stored.Result) -> Result:
    evidence.dump_ring(
        one.card for one in result.guesses
    )  # It raises for a name that is no card's.
    return Result(
        result.winners,
        result.wrong,
        result.proposed,
        result.close,
        result.sides,
        result.claimants,
        tuple(
            Guess(one.player, one.position, one.card, one.right, one.seconds, one.slip)
            for one in result.guesses
        ),
        None if result.left is None else evidence.load_ring(result.left),
        result.relaid,
        result.is_unscored,
        result.is_disputed,
    )


def _dump_entry(entry: Entry) -> stored.Entry:
    match entry:
        case entries.Won(players):
            return stored.Entry("won", players)
        case entries.Penalised(player, count):
            return stored.Entry("penalised", (player,), count)
        case entries.Relaid():
            return stored.Entry("relaid")
        case entries.Corrected(corrections, answer):
            said = evidence.dump_corrections(corrections)
            return stored.Entry("corrected", corrections=said, answer=evidence.dump_answer(answer))
        case entries.Claimed(hour, player, takes_seat):
            owner = () if player is None else (player,)
            return stored.Entry("claimed", owner, hour=hour, takes_seat=takes_seat)
        case entries.Readmitted(hour):
            return stored.Entry("readmitted", hour=hour)
        case entries.Called(tokens, counts_penalties):
            return stored.Entry("called", tokens=tokens, counts_penalties=counts_penalties)
        case entries.Recorded(result):
            return stored.Entry("recorded", result=_dump_result(result))


def _load_entry(entry: stored.Entry) -> Entry:
    match entry.kind:
        case "won":
            return entries.Won(entry.players)
        case "penalised":
            return entries.Penalised(entry.players[0], entry.count)
        case "relaid":
            return entries.Relaid()
        case "corrected":
            said = evidence.load_corrections(entry.corrections)
            return entries.Corrected(said, evidence.load_answer(entry.answer))
        case "claimed":
            return entries.Claimed(entry.hour, next(iter(entry.players), None), entry.takes_seat)
        case "readmitted":
            return entries.Readmitted(entry.hour)
        case "called":
            return entries.Called(entry.tokens, entry.counts_penalties)
        case "recorded":
            return entries.Recorded(_load_result(entry.result))


def _check_consistent(file: stored.Match) -> None:
    """Raise ValueError if a stored match names what does not exist, or its history is unsound."""
    rows = dict(enumerate(file.rounds, 1))
    undone = [pair for change in file.undone for pair in change]
    written = [(number, entry) for number, row in rows.items() for entry in row.entries]
    plans = (file.seats, *(row.seats for row in file.rounds))
    named = {player for plan in plans for player, _ in plan.hours}
    for number, entry in (*written, *undone):
        seen = rows[number].evidence if number in rows else None
        named.update(entry.players)
        _check_indices_in_range(entry.tokens, len(seen.race.tokens) if seen else 0)
        _check_indices_in_range([entry.count], _MOST_PENALTIES)
        _check_indices_in_range([number - 1], len(rows) + len(undone))
    for result in (
        *(row.result for row in file.rounds),
        *(one.result for _, one in written + undone),
    ):
        named.update(result.winners or (), result.wrong, result.proposed, result.close)
        named.update(result.claimants, (guess.player for guess in result.guesses))
    _check_indices_in_range(named, len(file.players))
    lengths = {number: len(row.entries) for number, row in rows.items()}
    for marks in reversed(file.history):
        for number, index in marks:
            _check_indices_in_range([index], lengths[number])
            lengths[number] = index
    for number, row in rows.items():
        _check_indices_in_range([(row.evidence and row.evidence.may_repeat) or 0], number)
    has_open_row = any(row.result.winners is None for row in file.rounds[:-1])
    if has_open_row or not all(file.history) or not all(file.undone):
        raise ValueError(file)


def _check_indices_in_range(indices: Iterable[int], count: int) -> None:
    if not all(0 <= index < count for index in indices):
        raise ValueError(indices)
