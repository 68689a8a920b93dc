"""What a report of a misjudged roll holds, shown before it is saved."""

from typing import Any, TypedDict

from paniclab_vision.api.views.match.score import player_numbers
from paniclab_vision.locales import Language, Text
from paniclab_vision.session.roll import Roll
from paniclab_vision.session.state import State


class ReportView(TypedDict):
    """What a report will hold."""

    contents: list[str]
    frames: int
    is_corrected: bool


def report_view(now: State, roll: Roll, lang: Language) -> ReportView:
    """List what a roll's report will hold."""
    said, frames = roll.corrections, len(now.clips.get(roll.id, ()))
    dice = () if roll.has_screen_dice else said.dice.keys() - {"arrow"}
    count = len(said.cards) + len(dice) + (said.start is not None)
    contents = [Text("This picture"), Text("The verdict: {verdict}", verdict=roll.verdict.text)]
    if frames:
        contents.append(
            Text("Pictures of the race: {count}. They show hands and arms.", count=frames)
        )
    contents.append(Text("Your corrections of cards and dice: {count}", count=count))
    if roll.id in now.rounds:
        contents.append(Text("The seats and the round's result, by number and with no names"))
    return {
        "contents": [one.say(lang) for one in contents],
        "frames": frames,
        "is_corrected": count > 0,
    }


def report_details(now: State, roll: Roll) -> dict[str, Any]:
    """Return a round's seats and result for a report, by player number and picture hour."""
    if now.match is None or (number := now.rounds.get(roll.id)) is None:
        return {}
    result, seats = now.match.result(number), now.match.lineup(number).seats
    return {
        "seats": {
            str(now.match.names.index(name) + 1): now.bearing.of(seats[name]) for name in seats
        },
        "won": player_numbers(result.winners),
        "wrong": player_numbers(result.wrong),
    }
