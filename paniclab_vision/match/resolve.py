"""A round's result, from its evidence and the table's word. The table's word stands."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Lineup, is_unclaimed
from paniclab_vision.match.result import Placing, Player, Result
from paniclab_vision.match.round import (
    Answer,
    Fined,
    LaidToken,
    Pardoned,
    Race,
    Recorded,
    Relaid,
    Round,
    Won,
)


def resolve(round_: Round, players: Sequence[Player], rules: Rules, lineup: Lineup) -> Result:
    word, won, spared = _word(round_)
    wrong, called, seen = list(word.wrong), Result(), Result()

    def camera(race: Race, answer: Answer | None, out: Collection[int]) -> Result:
        if answer is None or answer.place is None:
            return Result()
        if rules is Rules.OFFICIAL:
            return _by_hands(race, answer, lineup)
        never_out = {*spared, *(at for at, player in enumerate(players) if player.no_fines)}
        return _by_tokens(race.tokens, answer, len(players), out, never_out)

    for evidence in round_.evidence:
        race, answer = evidence.race, round_.corrected(evidence).answer
        seen = camera(race, answer, wrong)
        if calls := round_.calls(evidence.roll):
            tokens = tuple(race.tokens[index] for call in calls for index in call.tokens)
            called = camera(replace(race, tokens=tokens), answer, wrong)
            wrong += [one for one in called.wrong if one not in (*wrong, *spared)]

    def unfined(named: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(one for one in named if one not in word.wrong)

    result = replace(word, wrong=tuple(wrong), placings=seen.placings or word.placings)
    if not word.is_over:
        result = replace(
            result,
            winners=called.winners and unfined(called.winners),
            close=unfined(called.close),
            claimants=unfined(called.claimants),
        )
    if answer := round_.answer:
        # If no card fitted, a winner found one that was not seen, and the ring is not known.
        result = replace(
            result, left=None if answer.place is None and word.winners else answer.left
        )
        if won and won.roll and won.answer != answer.tag and seen.winners:
            result = replace(result, offer=next(iter(set(seen.winners) - set(won.players)), None))
    if rules is Rules.GUIDE and not result.is_over:
        is_all_out = all(at in wrong and not one.no_fines for at, one in enumerate(players))
        result = replace(result, winners=() if is_all_out else None)
    return replace(result, sides=called.sides)


def _word(round_: Round) -> tuple[Result, Won | None, set[int]]:
    """What the table alone has said: a result, its last winner, and whom no camera may fine."""
    word, won, spared = Result(), None, set[int]()

    def without(named: tuple[int, ...], *players: int) -> tuple[int, ...]:
        return tuple(one for one in named if one not in players)

    for step in round_.steps:
        match step:
            case Recorded(result=result):
                word = result
            case Won(players=players, pardons=pardons):
                wrong = without(word.wrong, *players) if pardons else word.wrong
                word, won = replace(word, winners=players, close=(), wrong=wrong), step
            case Fined(player=player):
                winners = word.winners and without(word.winners, player)
                close, wrong = without(word.close, player), (*word.wrong, player)
                word = replace(word, winners=winners, close=close, wrong=wrong)
            case Pardoned(player=player):
                word = replace(word, wrong=without(word.wrong, player))
                spared.add(player)
            case Relaid():
                word = replace(word, relaid=True, left=None)
    return word, won, {*spared, *(word.winners or ())}


def _placing(answer: Answer, player: int, tag: str, time: float | None) -> Placing:
    place = answer.tags.index(tag)
    seconds = None if time is None else round(max(time, 0), 3)
    card, slip = answer.cards[place], answer.slips.get(place)
    return Placing(player, place + 1, card, place == answer.place, seconds, slip)


def _by_hands(race: Race, answer: Answer, lineup: Lineup) -> Result:
    def players(names: Sequence[str]) -> tuple[int, ...]:
        return tuple(lineup.names.index(name) for name in names if name in lineup.names)

    call = race.call(answer, lineup)
    if not race.is_over or not (call.attempts or call.close or race.has_hands):
        return Result()
    contenders = call.close or ((call.first,) if call.first else ())
    sides = {
        attempt.owners[0]: attempt.touch.hour
        for attempt in call.attempts[::-1]
        if is_unclaimed(attempt.owners[0]) and attempt.owners[0] in (*contenders, *call.wrong)
    }
    placings = tuple(
        _placing(answer, player, attempt.card_id, attempt.touch.time)
        for attempt in call.attempts
        if len(attempt.owners) == 1
        for player in players(attempt.owners)
    )
    result = Result((), players(call.wrong), sides=tuple(sides.values()), placings=placings)
    if sides.keys() & set(contenders):
        unseated = [name for name in lineup.people if name not in lineup.seats] or lineup.people
        return replace(result, claimants=tuple(sorted({*players(contenders), *players(unseated)})))
    return replace(
        result, winners=() if call.close else players(contenders), close=players(call.close)
    )


def _by_tokens(
    tokens: Sequence[LaidToken],
    answer: Answer,
    count: int,
    out: Collection[int],
    never_out: Collection[int],
) -> Result:
    """`out` were on a wrong card before this roll, or by the table's own word."""
    wrong, right, placings = list[int](), list[Placing](), []
    for token in sorted(tokens, key=lambda token: token.time or 0):
        if (player := token.number - 1) >= count or token.tag not in answer.tags:
            continue
        placing = _placing(answer, player, token.tag, token.time)
        is_out = player in (*out, *wrong) and player not in never_out
        if is_out or (right and placing.seconds != right[0].seconds):
            continue
        placings.append(placing)
        if placing.right:
            right.append(placing)
        elif player not in wrong:
            wrong.append(player)
    # A photo cannot show which of two right tokens came first, so it leaves that to the table.
    is_told = len(right) == 1 or bool(right and right[0].seconds is not None)
    winners = tuple(sorted(placing.player for placing in right)) if is_told else None
    return Result(winners, tuple(wrong), placings=tuple(placings))
