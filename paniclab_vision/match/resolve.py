"""A round's result, from its evidence and its entries. What the players have said stands."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from paniclab_vision.game.rules import RuleSet
from paniclab_vision.game.seats import Lineup, is_unclaimed
from paniclab_vision.match.entries import Called, Entry, Penalised, Recorded, Relaid, Won
from paniclab_vision.match.evidence import Answer, LaidToken, Race
from paniclab_vision.match.result import Guess, Player, Result
from paniclab_vision.match.round import Round


def resolve(round_: Round, players: Sequence[Player], rules: RuleSet) -> Result:
    """Work out a round's result."""
    said, pardoned = _said(round_.entries)
    spared = {*pardoned, *(said.winners or ())}
    seen, called = _seen_and_called(round_, players, rules, said.wrong, spared)

    def without_penalised(named: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(one for one in named if one not in said.wrong)

    result = replace(said, guesses=seen.guesses or said.guesses, sides=called.sides)
    caught = tuple(one for one in without_penalised(called.wrong) if one not in spared)
    calls = (one for one in round_.entries if isinstance(one, Called))
    if not rules.uses_chips or any(call.counts_penalties for call in calls):
        result = replace(result, wrong=said.wrong + caught)
    else:
        result = replace(result, proposed=tuple(one for one in caught if not players[one].no_fines))
    if not said.is_over:
        result = replace(
            result,
            winners=called.winners and without_penalised(called.winners),
            close=without_penalised(called.close),
            claimants=without_penalised(called.claimants),
        )
    is_disputed = bool(seen.winners) and result.winners not in (None, seen.winners)
    return _closed(replace(result, is_disputed=is_disputed), round_, players, rules)


def _said(entries: Sequence[Entry]) -> tuple[Result, set[int]]:
    """Return the result by the table's overrides alone, and the players whom it has pardoned."""
    said, pardoned = Result(), set[int]()
    for entry in entries:
        match entry:
            case Recorded(result):
                said = result
            case Won(players):
                said = replace(said, winners=players, close=(), claimants=(), is_unscored=False)
            case Penalised(player, count):
                others = (one for one in said.wrong if one != player)
                said = replace(said, wrong=(*others, *[player] * count))
                pardoned.add(player)  # A penalty that the table counts takes the camera's place.
            case Relaid():
                said = replace(said, relaid=True, left=None)
    return said, pardoned - set(said.wrong)


def _seen_and_called(
    round_: Round,
    players: Sequence[Player],
    rules: RuleSet,
    out: Collection[int],
    spared: Collection[int],
) -> tuple[Result, Result]:
    """Return the result by all that the camera saw, and by the part that it was let score."""
    evidence, answer = round_.evidence, round_.answer
    if evidence is None or answer is None or answer.place is None:
        return Result(), Result()
    calls = [one for one in round_.entries if isinstance(one, Called) and not evidence.may_repeat]
    if rules.races_by_hand:
        seen = _result_by_hands(evidence.race, answer, round_.lineup(players))
        return seen, seen if calls else Result()
    never_out = {*spared, *(at for at, player in enumerate(players) if player.no_fines)}
    laid = evidence.race.tokens
    scored = [laid[index] for call in calls for index in call.tokens]
    return (
        _by_tokens(laid, answer, len(players), out, never_out),
        _by_tokens(scored, answer, len(players), out, never_out),
    )


def _closed(result: Result, round_: Round, players: Sequence[Player], rules: RuleSet) -> Result:
    """Add the ring that the round leaves, and close it if nobody can win it or play went on."""
    evidence, answer = round_.evidence, round_.answer
    if answer:
        # If no card fitted, a winner found one that was not seen, and the ring is not known.
        is_unknown = answer.place is None and result.winners
        result = replace(result, left=None if is_unknown else answer.left)
    if result.is_over:
        return result
    is_all_out = not rules.uses_chips and all(
        at in result.wrong and not player.no_fines for at, player in enumerate(players)
    )
    has_no_card = answer and answer.place is None and evidence and evidence.race.is_over
    if is_all_out or has_no_card:
        return replace(result, winners=())
    is_unraced = bool(evidence and evidence.race.is_unraced)
    if not (is_unraced or round_.is_ended):
        return result
    # Nobody has said that cards left, so the next ring will show it.
    left = evidence.expected if evidence and rules.removes_cards else result.left
    return replace(result, winners=(), left=left, is_unscored=not is_unraced)


def _guess(answer: Answer, player: int, card_id: str, time: float | None) -> Guess:
    """Return the record of a player's hand or token on a card, and whether it was right."""
    place = answer.card_ids.index(card_id)
    seconds = None if time is None else round(max(time, 0), 3)
    card, slip = answer.cards[place], answer.slips.get(place)
    return Guess(player, place + 1, card, place == answer.place, seconds, slip)


def _result_by_hands(race: Race, answer: Answer, lineup: Lineup) -> Result:
    def players(names: Sequence[str]) -> tuple[int, ...]:
        """Turn names into players' indices, leaving out those who do not play."""
        return tuple(lineup.names.index(name) for name in names if name in lineup.names)

    if not race.is_over:
        return Result()
    call = race.call(answer, lineup)
    if not (call.attempts or call.close or race.has_hands):
        return Result()
    contenders = call.close or ((call.first,) if call.first else ())
    sides = {
        attempt.owners[0]: attempt.touch.hour
        for attempt in call.attempts[::-1]
        if is_unclaimed(attempt.owners[0]) and attempt.owners[0] in (*contenders, *call.wrong)
    }
    guesses = tuple(
        _guess(answer, player, attempt.card_id, attempt.touch.time)
        for attempt in call.attempts
        if len(attempt.owners) == 1
        for player in players(attempt.owners)
    )
    result = Result((), players(call.wrong), sides=tuple(sides.values()), guesses=guesses)
    if sides.keys() & set(contenders):
        unseated = [name for name in lineup.people if name not in lineup.seats] or lineup.people
        return replace(result, claimants=tuple(sorted({*players(contenders), *players(unseated)})))
    winners = () if call.close else players(contenders)
    return replace(result, winners=winners, close=players(call.close))


def _by_tokens(
    tokens: Sequence[LaidToken],
    answer: Answer,
    player_count: int,
    out: Collection[int],
    never_out: Collection[int],
) -> Result:
    """Score tokens in the order in which they were laid. The table has put `out` out."""
    wrong: list[int] = []
    right: list[Guess] = []
    guesses: list[Guess] = []
    for token in sorted(tokens, key=lambda token: token.time or 0):
        if (player := token.number - 1) >= player_count or token.card_id not in answer.card_ids:
            continue
        guess = _guess(answer, player, token.card_id, token.time)
        is_out = player in (*out, *wrong) and player not in never_out
        if is_out or (right and guess.seconds != right[0].seconds):
            continue
        guesses.append(guess)
        if guess.right:
            right.append(guess)
        elif player not in wrong:
            wrong.append(player)
    # A photo cannot show which of two right tokens came first, so the players must say.
    is_told = len(right) == 1 or bool(right and right[0].seconds is not None)
    winners = tuple(sorted(guess.player for guess in right)) if is_told else None
    return Result(winners, tuple(wrong), guesses=tuple(guesses))
