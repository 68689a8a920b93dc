"""The score sheet for a screen: a row for each round. Players go by their numbers."""

from typing import Literal, TypedDict

from paniclab_vision.api.views.match.score import named, player_numbers
from paniclab_vision.locales import Language, Text, sentences
from paniclab_vision.match import entries
from paniclab_vision.match.match import Match
from paniclab_vision.session.state import State

Mark = Literal["unscored", "asking", "disputed", "proposed"]


class RoundView(TypedDict):
    """A row of the sheet."""

    round: int
    over: bool
    won: list[int]
    wrong: list[int]
    proposed: list[int]
    close: list[int]
    mark: Mark | None
    """Why the row wants a look."""
    message: str | None
    seen: str | None
    """What the camera saw, where the players have said otherwise."""
    picture: str | None
    """The ID of its roll, while the picture that was read is kept."""
    replay: str | None
    """The same, while the frames of its race are."""


class Sheet(TypedDict):
    """A match's rows, the first one first."""

    match: str | None
    rounds: list[RoundView]


def sheet_view(now: State, lang: Language, most: int | None = None) -> Sheet:
    """Return the sheet up to the round that the page is on, or only its last rows."""
    if (match := now.match) is None:
        return {"match": None, "rounds": []}
    numbers = range(1, match.page_round + 1)[-most if most else 0 :]
    return {"match": now.id, "rounds": [round_view(now, match, at, lang) for at in numbers]}


def round_view(now: State, match: Match, number: int, lang: Language) -> RoundView:
    """Return one row."""
    row, text = match.round(number), result_text(match, number)
    result, roll = row.result, now.rolls.get(row.evidence.roll) if row.evidence else None
    marks: dict[Mark, object] = {
        "asking": result.close or result.sides,
        "unscored": result.is_unscored,
        "disputed": result.is_disputed,
        "proposed": result.proposed,
    }
    first = next((one.player for one in result.guesses if one.right), None)
    seen = (
        None
        if first is None
        else Text("The camera saw {name} on the right card.", name=match.names[first])
    )
    has_picture = roll and not roll.is_secret and (roll.picture or roll.photo in now.photos)
    return {
        "round": number,
        "over": result.is_over,
        "won": player_numbers(result.winners),
        "wrong": player_numbers(result.wrong),
        "proposed": player_numbers(result.proposed),
        "close": player_numbers(result.close),
        "mark": next((mark for mark, applies in marks.items() if applies), None),
        "message": text.say(lang) if text else None,
        "seen": seen.say(lang) if seen and result.is_disputed else None,
        "picture": roll.id if roll and has_picture else None,
        "replay": roll.id if roll and roll.is_shown and roll.id in now.clips else None,
    }


def result_text(match: Match, number: int) -> Text | None:
    """Say how a round ended, or return None if there is nothing to say yet."""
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


def undo_text(match: Match) -> Text | None:
    """Say what an undo would take back, if anything."""
    if (last := match.last_entry) is None:
        return None
    number, entry = last
    match entry:
        case entries.Won(players=()):
            return Text("that nobody won round {round}", round=number)
        case entries.Won(players):
            return Text(
                "the point for {names} in round {round}", names=named(match, players), round=number
            )
        case entries.Penalised(player, count=0):
            return Text(
                "lifting the penalty for {name} in round {round}",
                name=match.names[player],
                round=number,
            )
        case entries.Penalised(player):
            return Text(
                "the penalty for {name} in round {round}", name=match.names[player], round=number
            )
    whose = Text("whose hand it was in round {round}", round=number)
    return {
        entries.Claimed: whose,
        entries.Readmitted: whose,
        entries.Called: Text("the camera's call of round {round}", round=number),
        entries.Corrected: Text("the correction in round {round}", round=number),
        entries.Relaid: Text("playing the ring as it is"),
    }.get(type(entry), Text("the last change to round {round}", round=number))
