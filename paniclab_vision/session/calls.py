"""From the hands and tokens of a roll to the round's result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from paniclab_vision.game import race
from paniclab_vision.game.match import Match
from paniclab_vision.game.race import Call, Touch
from paniclab_vision.game.result import Guess, Result
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Seats, apart, owners, side_name
from paniclab_vision.session.round import Landing, Roll

_SIDE = "\0"
"""Begins the name of a side that nobody has claimed. No player's name can."""
_SUPPOSED_PLAYERS, _SAME_SIDE = 6, 0.75


def is_side(owner: str) -> bool:
    return owner.startswith(_SIDE)


def owner_name(owner: str) -> str:
    return owner.removeprefix(_SIDE)


def claimed(landings: Sequence[Landing], hour: float, name: str | None) -> list[Landing]:
    """With the unknown side at that hour given to a player, or left out."""
    near = (one.owners[0] for one in landings if apart(one.seen.hour, hour) <= _SAME_SIDE)
    sides = set(filter(is_side, near))
    renamed = (
        (one.seen, dict.fromkeys(name if owner in sides else owner for owner in one.owners))
        for one in landings
    )
    return [Landing(seen, tuple(filter(None, names))) for seen, names in renamed if any(names)]


@dataclass(frozen=True)
class Lineup:
    """Who plays, and where they sit."""

    names: tuple[str, ...]
    seats: Seats
    delays: Mapping[str, float]

    def landing(self, seen: Touch, earlier: Sequence[Landing]) -> Landing:
        sides = {one.owners[0]: one.seen.hour for one in earlier if is_side(one.owners[0])}
        count = max(len(self.names), len(sides) + 1, _SUPPOSED_PLAYERS)
        return Landing(
            seen,
            owners(seen.hour, seen.hour_doubt, self.seats, len(self.names))
            or owners(seen.hour, seen.hour_doubt, sides, count)
            or (_SIDE + side_name(seen.hour),),
        )

    def call(self, roll: Roll) -> Call:
        table, answer = roll.verdict.table, roll.verdict.answer
        tags = {place.tag for place in table.ring}
        touches = [
            replace(one.seen, tiles={tag: p for tag, p in one.seen.tiles.items() if tag in tags})
            for one in roll.landings
        ]
        whose = [one.owners for one in roll.landings]
        tag = None if answer is None else table.ring[answer].tag
        return race.call(touches, whose, tag, self.names, self.delays)


@dataclass(frozen=True)
class Said:
    """What the camera makes of a round, by the match's players."""

    winners: tuple[int, ...] | None = None
    close: tuple[int, ...] = ()
    wrong: tuple[int, ...] = ()
    guesses: tuple[Guess, ...] = ()


def said_of(roll: Roll, match: Match, out: Sequence[int], seated: Seats) -> Said:
    """`out` were on a wrong card before this roll, or by the table's own word."""
    if roll.verdict.answer is None:
        return Said()
    if match.rules is Rules.GUIDE:
        return _by_tokens(roll, match, out)
    return _by_hands(roll, roll.call, match, seated) if roll.call and roll.call.attempts else Said()


def _guess(roll: Roll, player: int, place: int, time: float | None) -> Guess:
    verdict, coach = roll.verdict, roll.verdict.coach
    card, is_right = verdict.table.ring[place].card, place == verdict.answer
    slip = None if is_right or coach is None else coach.slips.get(place)
    seconds = None if time is None else round(max(time - roll.began, 0), 3)
    name = card.name if card else None
    return Guess(player, place + 1, name, is_right, seconds, slip.kind.value if slip else None)


def _by_hands(roll: Roll, call: Call, match: Match, seated: Seats) -> Said:
    def players(names: Sequence[str]) -> tuple[int, ...]:
        return tuple(match.names.index(name) for name in names if name in match.names)

    contenders = call.close or ((call.first,) if call.first else ())
    close = players(call.close)
    if any(name not in match.names for name in contenders):
        unseated = [name for name in match.names if name not in seated] or match.names
        close = tuple(dict.fromkeys([*close, *players(unseated)]))
    guesses = tuple(
        _guess(roll, player, roll.verdict.table.place_of(hand.tag) or 0, hand.touch.time)
        for hand in call.attempts
        if len(hand.owners) == 1
        for player in players(hand.owners)
    )
    return Said(() if close else players(contenders), close, players(call.wrong), guesses)


def _by_tokens(roll: Roll, match: Match, out: Sequence[int]) -> Said:
    wrong, right, guesses = list[int](), list[Guess](), []
    for token in sorted(roll.tokens, key=lambda token: token.time or 0):
        player, place = token.number - 1, roll.verdict.table.place_of(token.tag)
        if player >= len(match.players) or place is None:
            continue
        guess = _guess(roll, player, place, token.time)
        is_out = player in (*out, *wrong) and not match.players[player].no_fines
        if is_out or (right and guess.seconds != right[0].seconds):
            continue
        guesses.append(guess)
        if guess.right:
            right.append(guess)
        elif player not in wrong:
            wrong.append(player)
    # A photo cannot show which of two right tokens came first, so it leaves that to the table.
    is_told = len(right) == 1 or bool(right and right[0].seconds is not None)
    winners = tuple(sorted(guess.player for guess in right)) if is_told else None
    return Said(winners, (), tuple(wrong), tuple(guesses))


def with_call(result: Result, said: Said, kept: Sequence[int]) -> Result:
    """The table's own word on the winner stands, and so do the fines that are `kept`."""
    if not result.is_over or result.by_camera:
        result = replace(result, winners=said.winners, close=said.close, by_camera=True)
    spared = (*kept, *(result.winners or ()))
    return replace(result, wrong=(*kept, *(one for one in said.wrong if one not in spared)))
