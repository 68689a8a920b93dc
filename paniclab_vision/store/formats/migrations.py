"""Turn the JSON of earlier formats into that of the present ones.

Nothing here asks the engine, so a file keeps the scores that its own release gave it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from paniclab_vision.store.formats.evidence_mapping import dump_ring
from paniclab_vision.store.storage import Fields

_HEADING = ("rules", "target", "revision", "by_deck", "began", "last_played", "is_removed")
_RESULT = ("winners", "wrong", "close", "sides", "claimants", "relaid", "is_unscored")
_SAME_STRANGER_HOURS = 0.5  # As format 3's release had it.
_FEWEST_CARDS = 5  # With fewer, the ring was laid out again.


def match_from_1(fields: Fields) -> Fields:
    """Bring format 1, a list of events with no rounds, to the present format."""
    players, steps = fields["players"], []
    number, result, has_just_ended = 1, dict[str, Any](), False
    for event in fields["events"]:
        if has_just_ended and event == {"event": "won", "players": []}:
            has_just_ended = False  # The last player who was out has ended that round already.
            continue
        result = _after_event(result, event)
        is_all_out = len(set(result.get("wrong", ()))) == len(players)
        has_just_ended = fields["rules"] == "guide" and is_all_out and "winners" not in result
        result = result | {"winners": []} if has_just_ended else result
        is_quiet = event["event"] == "rolled"
        steps.append({"step": "recorded", "round": number, "result": result, "is_quiet": is_quiet})
        if "winners" in result:
            number, result = number + 1, {}
    if not isinstance(players, list):
        raise TypeError(players)
    revision = sum(not step["is_quiet"] for step in steps)
    named = {"players": [{"name": name} for name in players], "revision": revision}
    return match_from_3(
        fields | named | {"steps": steps, "resolved": _final_result_of_each_round(steps)}
    )


def _after_event(result: Fields, event: Fields) -> Fields:
    """Return a round's result with one event of format 1 applied."""
    match event:
        case {"event": "rolled", "left": [_, *_] as left}:
            return result | {"left": left}
        case {"event": "erred", "player": player}:
            return result | {"wrong": [*result.get("wrong", ()), player]}
        case {"event": "won", "players": [*winners]}:
            return result | {"winners": winners}
        case {"event": "relaid"}:
            return result | {"relaid": True, "left": None}
    raise ValueError(event)


def match_from_2(fields: Fields) -> Fields:
    """Bring format 2, with each round's results and no evidence, to the present format."""

    def step(entry: Fields) -> Fields:
        """Turn an entry of format 2 into a step of format 3."""
        result, played = entry["result"], entry["result"].get("played") or {}
        left = played.get("left")
        # No card fitted, so the winner found one that was not seen, and the ring is not known.
        is_unknown = (
            fields["rules"] == "guide" and result.get("winners") and left == played.get("ring")
        )
        return {
            "step": "recorded",
            "round": entry["round"],
            "result": result
            | {"placings": result.get("guesses", ()), "left": None if is_unknown else left},
            "is_quiet": entry.get("is_note", False),
        }

    entries = fields.get("entries", ())
    steps = list(map(step, entries))
    last = {entry["round"]: entry["result"] for entry in entries}
    evidence = [
        {"roll": roll, "round": number, "race": {"is_over": True}}
        for number, result in last.items()
        if (roll := (result.get("played") or {}).get("roll")) and result.get("winners") is not None
    ]
    undone = [list(map(step, change)) for change in fields.get("undone", ())]
    kept = {"steps": steps, "evidence": evidence, "undone": undone}
    return match_from_3(fields | kept | {"resolved": _final_result_of_each_round(steps)})


def _final_result_of_each_round(steps: Sequence[Fields]) -> list[Fields]:
    results = {step["round"]: step["result"] for step in steps}
    if max(results, default=0) > len(steps):
        raise ValueError(results)
    return [results.get(number + 1, {}) for number in range(max(results, default=0))]


def match_from_3(fields: Fields) -> Fields:
    """Bring format 3, one list of steps with several rolls in a round, to the present format."""
    steps, results = fields.get("steps", ()), list(fields.get("resolved", ()))
    last_begun = max((one["round"] for one in steps if one["step"] != "seated"), default=0)
    if last_begun > len(results):
        raise ValueError(last_begun)
    # Past the first open round there is at most a roll that was not played yet.
    is_open = (
        at for at, one in enumerate(results, 1) if at >= last_begun and one.get("winners") is None
    )
    count = next(is_open, len(results))
    sheet = _Sheet(fields, results[:count])
    history = sheet.write(steps)
    undone = [sheet.changes(change) for change in reversed(fields.get("undone", ()))][::-1]
    *seats, next_seats = _seats_by_round(fields, count + 1)
    rounds = [sheet.row(number) | {"seats": plan} for number, plan in enumerate(seats, 1)]
    if rounds and not (rounds[-1]["entries"] or rounds[-1]["evidence"]):
        rounds.pop()
    return {name: fields[name] for name in _HEADING if name in fields} | {
        "target": fields.get("target", 5),
        "players": [{key: one[key] for key in one if key != "seat"} for one in fields["players"]],
        "seats": next_seats,
        "rounds": rounds,
        "history": history,
        "undone": list(filter(None, undone)),
    }


class _Sheet:
    """Format 3's steps and rolls, sorted into rows."""

    def __init__(self, fields: Fields, results: list[Fields]) -> None:
        self._results = results
        self._rolls = {one["round"]: one for one in fields.get("evidence", ())}
        self._entries = defaultdict[int, list[Fields]](list)
        self._penalties = defaultdict[int, Counter[int]](Counter)
        self._winners: dict[int, list[int]] = {}

    def write(self, steps: Sequence[Fields]) -> list[list[tuple[int, int]]]:
        """Add each old step's entries to its round, and return the history for undoing.

        For each action that history lists the rounds that it changed, each with its number of
        entries before. A step that is marked as quiet is undone with the one before it.
        """
        history: list[dict[int, int]] = []
        for step in steps:
            for index, entry in enumerate(self._entries_of(step)):
                row = self._entries[number := step["round"]]
                if index == 0 and not step.get("is_quiet"):
                    history.append({})
                if history:
                    history[-1].setdefault(number, len(row))
                row.append(entry)
        return [list(marks.items()) for marks in history]

    def changes(self, steps: Sequence[Fields]) -> list[tuple[int, Fields]]:
        """Return steps that were undone, as entries with their rounds."""
        return [(step["round"], entry) for step in steps for entry in self._entries_of(step)]

    def row(self, number: int) -> Fields:
        """Return a row, with its result as it was stored."""
        result, roll = _result_from_3(self._results[number - 1]), self._rolls.get(number)
        is_over = result.get("winners") is not None
        if not is_over and number < len(self._results):
            result |= {"winners": [], "is_unscored": True}
        evidence = roll and {
            **{key: roll[key] for key in roll if key != "round"},
            "answer": _answer_from_3(roll.get("answer")),
            "expected": self._expected_ring(number),
        }
        is_ended = is_over or number < len(self._results)
        return {
            "evidence": evidence,
            "entries": self._entries[number],
            "result": result,
            "is_ended": is_ended,
        }

    def _expected_ring(self, number: int) -> str | None:
        left = self._results[number - 2].get("left") if number > 1 else None
        is_any = not left or len(left) < _FEWEST_CARDS or self._results[number - 1].get("relaid")
        return None if is_any else dump_ring(left or ())

    def _entries_of(self, step: Fields) -> Iterator[Fields]:
        """Yield the present format's entries for one step of format 3."""
        kind, number = step["step"], step["round"]
        is_last_roll = step.get("roll") == self._rolls.get(number, {}).get("roll")
        if kind in ("won", "fined", "pardoned"):
            yield from self._entries_of_win_or_penalty(step)
        elif kind == "recorded":
            self._penalties[number] = Counter(step["result"].get("wrong", ()))
            yield {"kind": kind, "result": _result_from_3(step["result"])}
        elif kind == "relaid":
            yield {"kind": kind}
        elif kind == "corrected" and is_last_roll:
            yield {
                "kind": kind,
                "corrections": step["corrections"],
                "answer": _answer_from_3(step["answer"]),
            }
        elif kind == "called" and is_last_roll:
            yield {"kind": kind, "tokens": step.get("tokens", ()), "counts_penalties": True}
        elif kind == "called" and number <= len(self._results):
            # Only the penalties of a round's earlier rolls stood.
            for player in set(self._results[number - 1].get("wrong", ())):
                yield {"kind": "penalised", "players": [player]}
        elif kind not in ("corrected", "called", "seated", "begun"):
            raise ValueError(step)

    def _entries_of_win_or_penalty(self, step: Fields) -> Iterator[Fields]:
        number = step["round"]
        penalties = self._penalties[number]
        if step["step"] == "won":
            self._winners[number] = step["players"]
            yield {"kind": "won", "players": step["players"]}
            for player in step["players"] if step.get("pardons") else ():
                penalties[player] = 0
                yield {"kind": "penalised", "players": [player], "count": 0}
            return
        player = step["player"]
        penalties[player] = penalties[player] + 1 if step["step"] == "fined" else 0
        yield {"kind": "penalised", "players": [player], "count": penalties[player]}
        if penalties[player] and player in self._winners.get(number, ()):
            self._winners[number] = [one for one in self._winners[number] if one != player]
            yield {"kind": "won", "players": self._winners[number]}


def _seats_by_round(fields: Fields, count: int) -> Iterator[Fields]:
    """Yield the seats of each round. A step held from its round on, until a later step."""
    hours = {at: one["seat"] for at, one in enumerate(fields["players"]) if one.get("seat")}
    strangers, moves = list[float](), 0
    by_round, taken_at = defaultdict[int, list[tuple[int, Fields]]](list), dict[int, int]()
    for order, step in enumerate(fields.get("steps", ())):
        if step["step"] == "seated":
            by_round[min(step["round"], count)].append((order, step))
    for number in range(1, count + 1):
        for order, step in by_round[number]:
            player, hour = step["player"], step["hour"]
            strangers = [
                at for at in strangers if abs((at - hour + 6) % 12 - 6) > _SAME_STRANGER_HOURS
            ]
            if player is None:
                strangers.append(hour)
            elif order >= taken_at.get(player, 0):
                moves += player in hours
                hours[player], taken_at[player] = hour, order
        yield {"hours": list(hours.items()), "strangers": list(strangers), "moves": moves}


def _result_from_3(old: Fields) -> Fields:
    left = old.get("left")
    return {name: old[name] for name in _RESULT if name in old} | {
        "guesses": old.get("placings", ()),
        "left": None if left is None else dump_ring(left),
        "is_disputed": old.get("offer") is not None,
    }


def _answer_from_3(old: Fields | None) -> Fields | None:
    if old is None:
        return None
    rings = {"cards": dump_ring(old["cards"]), "left": dump_ring(old["left"])}
    return (
        {key: old[key] for key in old if key != "tags"}
        | rings
        | {"card_ids": " ".join(old["tags"])}
    )


def table_from_1(fields: Fields) -> Fields:
    """Migrate a table whose rolls had flags in place of a phase."""
    table = dict(fields)
    lying = dict(table.pop("lying"))
    for name in ("live", "photo"):
        if lying.get(name):
            lying[name] = _roll_from_1(dict(lying[name]))
    return table | lying


def _roll_from_1(roll: Fields) -> Fields:
    """Migrate a stored roll's flags to a phase."""
    roll.pop("is_opposed", None)
    roll.pop("is_gathered", None)
    phase = "undecided"
    if roll.pop("is_ring_only", False):
        phase = "ring-only"
    elif roll.get("shown_at") is not None:
        phase = "shown" if roll.get("race", {}).get("is_over") else "closing"
    # An empty match ID stood for a roll that counted in none.
    return roll | {
        "phase": phase,
        "match": roll.get("match") or None,
        "is_aside": roll.get("match") == "",
    }
