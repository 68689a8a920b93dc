"""What the screens see of the calls: the round to score, the last call, and open questions."""

from typing import Any

from paniclab_vision.game.race import Call
from paniclab_vision.game.seats import apart
from paniclab_vision.language import Language, Text, listed
from paniclab_vision.session.calls import is_side, owner_name
from paniclab_vision.session.round import Round
from paniclab_vision.session.scoreboard import round_fields
from paniclab_vision.session.session import Session

Fields = dict[str, Any]


def scoring(session: Session, lang: Language) -> Fields | None:
    """The round that a tap on a player is for."""
    rounds, scorer = session.rounds, session.scorer
    if (match := scorer.match) is None:
        return None
    round_ = session.live.current if session.live else session.photos.current
    if session.live and not (round_ and round_.is_shown):
        round_ = rounds.unscored(round_) or round_
    if round_ and not (rounds.counts(round_) or scorer.is_over(round_)):
        round_ = None
    now = match.standing
    number = (round_ and scorer.number_of(round_)) or now.round - (now.winner is not None)
    return round_fields(match, number, lang) | {"roll": round_ and round_.roll.id}


def last_call(session: Session, lang: Language) -> Fields | None:
    shown = [one for one in session.rounds.recent if one.is_shown and one.photo is None]
    if not shown:
        return None
    filmed = [one for one in shown if session.rounds.reel.has(one.roll.id)]
    return _call(session, shown[-1], lang) | {
        "replays": [{"roll": one.roll.id, "round": _number(session, one)} for one in filmed]
    }


def _number(session: Session, round_: Round) -> int | None:
    return session.scorer.number_of(round_) if session.scorer.holds(round_) else None


def _who(owner: str) -> Text | str:
    if is_side(owner):
        return Text("the hand from {hour} o'clock", hour=int(owner_name(owner)))
    return owner


def _race_text(call: Call | None) -> Text | None:
    if call is None or not call.attempts:
        return None
    if call.first:
        return Text("First on the card: {name}.", name=_who(call.first))
    if call.close:
        return Text("Too close to call: {names}.", names=listed(map(_who, call.close)))
    return Text("No hand is on the right card.")


def _call(session: Session, round_: Round, lang: Language) -> Fields:
    match, number = session.scorer.match, _number(session, round_)
    result = round_fields(match, number, lang) if match and number else None
    race = _race_text(round_.roll.call)
    is_told = result and result["message"] and not (result["close"] and race)
    return {
        "roll": round_.roll.id,
        "result": result,
        "message": result["message"] if result and is_told else race and race.say(lang),
    }


def photo_finish(session: Session, round_: Round, lang: Language) -> Fields:
    """Times are seconds from the roll."""
    roll, names = round_.roll, session.scorer.lineup.names
    table, answer = roll.verdict.table, roll.verdict.answer
    landed: list[tuple[float, Text, int | None]] = [
        (hand.touch.time, listed(map(_who, hand.owners)), table.place_of(hand.tag))
        for hand in (roll.call.attempts if roll.call else ())
    ]
    for token in roll.tokens:
        name = Text("token {number}", number=token.number)
        name = listed([names[token.number - 1]]) if token.number <= len(names) else name
        landed.append((token.time or 0, name, table.place_of(token.tag)))
    return _call(session, round_, lang) | {
        "size": table.size,
        "answer": None if answer is None else table.ring[answer].corners,
        "times": [round(time - roll.began, 3) for time, _ in session.rounds.reel.frames(roll.id)],
        "hands": [
            {
                "name": name.say(lang),
                "seconds": round(time - roll.began, 3),
                "position": place + 1,
                "center": table.ring[place].center,
                "right": place == answer,
            }
            for time, name, place in sorted(landed, key=lambda one: one[0])
            if place is not None
        ],
    }


def seat_questions(session: Session) -> list[Fields]:
    """One for each new side whose hand won, may have won, or is to be fined."""
    questions: list[Fields] = []
    for round_ in session.rounds.recent:
        call, number = round_.roll.call, _number(session, round_)
        if call is None or number is None:
            continue
        matters = {call.first, *call.close, *call.wrong}
        for hand in call.attempts:
            is_new = all(apart(hand.touch.hour, one["hour"]) > 0.5 for one in questions)
            if is_side(hand.owners[0]) and hand.owners[0] in matters and is_new:
                questions.append({"hour": hand.touch.hour, "roll": round_.roll.id, "round": number})
    return questions
