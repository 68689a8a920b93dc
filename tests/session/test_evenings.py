"""Any evening at all: rolls, hands, tokens, seats, two devices that lag behind, and restarts."""

import json
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from paniclab_vision.api.views.screen import View
from paniclab_vision.match.round import Called
from paniclab_vision.store.converter import from_json
from paniclab_vision.vision import labels
from scripts.scenes.film import RULEBOOK_RING
from tests.session.scripted import Evening
from tests.support import KIT_RING

DEVICES, TOKENS, NUMBERS = st.integers(0, 1), st.integers(1, 3), st.integers(0, 99)
SEATS = (3, 6, 9)
KEPT = ("match", "rounds", "questions", "undo", "awards", "settings", "seats", "photo")


class Evenings(RuleBasedStateMachine):
    @initialize(is_kit=st.booleans(), is_live=st.sampled_from([True, True, False]), dice=NUMBERS)
    def sit_down(self, is_kit, is_live, dice):
        self.table = Evening(KIT_RING if is_kit else RULEBOOK_RING, live=is_live)
        self.table.marker, self.is_live = 0 if is_kit else None, is_live
        self.rules = "guide" if is_kit else "official"
        self.new_match(dice)
        self.screens = [self.table.view] * 2
        self.roll(dice, None)

    def said(self, command, **fields):
        """It may be refused, and then changes no score. Said again, it changes nothing."""
        before = self.table.view["match"]
        status, _ = self.table.ask("POST", f"table/{command}", **fields)
        after = self.table.view
        assert status == 200 or (status in (400, 409) and after["match"] == before)
        self.table.ask("POST", f"table/{command}", **fields)
        assert self.table.view == after
        return status == 200

    def aim(self, device):
        view = self.screens[device]
        return {"match": view["match"]["id"], "round": view["aim"], "roll": view["aimed_roll"]}

    def round_of(self, aim):
        return self.table.keeper.view().rounds.get(aim["roll"], aim["round"])

    def index(self, number):
        """Often the answer's, which the test may peek at."""
        roll = self.table.keeper.view().live.last
        answer = roll and roll.verdict.answer
        return (answer if number % 2 and answer is not None else number) % len(self.table.ring)

    @precondition(lambda self: self.table.view["match"]["round"] > 2)
    @rule(number=NUMBERS)
    def new_match(self, number):
        self.table.begin(seats=SEATS[: number % 4], rules=self.rules, target=3)
        self.winners, self.fines = {}, {}

    @rule(dice=NUMBERS, hidden=st.sampled_from([None, None, None, 0, 2]))
    def roll(self, dice, hidden):
        table = self.table
        if (ring := table.view["match"]["ring"]) and self.rules == "guide":
            table.lay(ring)
        faces = [
            "?" if index == hidden else faces[(dice >> index) % len(faces)]
            for index, faces in enumerate(labels.DECK_DICE[table.deck].values())
        ]
        table.tokens = {} if self.is_live or dice % 2 else {1 + dice % 3: dice % len(table.ring)}
        (table.roll if self.is_live else table.photo)(" ".join(faces))
        self.screens[0] = table.view

    @precondition(lambda self: self.is_live)
    @rule(dice=NUMBERS, hands=st.lists(st.tuples(TOKENS, NUMBERS), min_size=1, max_size=3))
    def race(self, dice, hands):
        self.roll(dice, None)
        for token, number in hands:
            self.guess(token, number, (0.01, 0.2, 0.4)[number % 3])
        self.table.wait(1.5)

    @precondition(lambda self: self.is_live)
    @rule(token=TOKENS, number=NUMBERS, seconds=st.sampled_from([0.01, 0.2, 1.0]))
    def guess(self, token, number, seconds):
        if self.rules == "guide":
            self.table.put(token, self.index(number))
        else:
            self.table.land(SEATS[token - 1], self.index(number), seconds=seconds)

    @precondition(lambda self: self.is_live)
    @rule(gathers=st.booleans())
    def wait(self, gathers):
        self.table.gather() if gathers else self.table.wait(1.5)

    @precondition(lambda self: not self.is_live)
    @rule()
    def photograph_again(self):
        before = self.table.scores
        is_scored = self.table.view["photo"] and self.table.aimed["over"]
        self.table.photo()
        assert self.table.scores == before or not is_scored

    @rule()
    def restart(self):
        before = self.table.view
        self.table.restart()
        after = self.table.view
        assert [after[name] for name in KEPT] == [before[name] for name in KEPT]
        if before["roll"] and (self.table.faces and before["table"]["ring"]):
            assert (after["roll"], after["state"]) == (before["roll"], before["state"])
            assert after["table"]["faces"] == before["table"]["faces"]

    @rule(device=DEVICES)
    def catch_up(self, device):
        self.screens[device] = self.table.view

    @rule(device=DEVICES, tokens=st.lists(TOKENS, max_size=1), replace=st.booleans())
    def won(self, device, tokens, replace):
        aim, revision = self.aim(device), self.table.view["match"]["revision"]
        self.said("Win", tokens=tokens, replace=replace, **aim)
        if self.table.view["match"]["revision"] != revision:
            self.winners[number := self.round_of(aim)] = tokens
            self.fines = {
                key: is_fined for key, is_fined in self.fines.items() if key != (number, *tokens)
            }

    @rule(device=DEVICES, token=TOKENS, is_fine=st.booleans())
    def wrong(self, device, token, is_fine):
        aim, revision = self.aim(device), self.table.view["match"]["revision"]
        self.said("Fine" if is_fine else "Pardon", token=token, **aim)
        if self.table.view["match"]["revision"] != revision:
            self.fines[self.round_of(aim), token] = is_fine

    @rule(token=st.none() | TOKENS)
    def answer_a_seat(self, token):
        if asked := [one for one in self.table.view["questions"] if one["kind"] == "seat"]:
            self.table.tap("Seat", token=token, hour=asked[0]["hour"], is_answer=True)

    @rule(token=TOKENS, hour=st.sampled_from([*SEATS, 12]))
    def drag_a_seat(self, token, hour):
        self.said("Seat", token=token, hour=hour)

    @rule(device=DEVICES, way=st.sampled_from(["Undo", "Redo"]))
    def undo(self, device, way):
        board, last = self.screens[device]["match"], self.table.keeper.view().match.last_step
        if self.said(way, match=board["id"], revision=board["revision"]):
            is_cameras = way == "Undo" and isinstance(last, Called)
            self.winners, self.fines = (self.winners, self.fines) if is_cameras else ({}, {})

    @rule()
    def undo_and_redo(self):
        before = self.table.view["match"]
        if before["can_undo"]:
            self.table.post("match/undo", **self.table.step)
            self.table.post("match/redo", **self.table.step)
            assert self.table.view["match"]["players"] == before["players"]

    @rule(device=DEVICES)
    def show(self, device):
        if roll := self.screens[device]["roll"]:
            self.said("Show", roll=roll)

    @rule(device=DEVICES, number=NUMBERS, is_card=st.booleans())
    def correct(self, device, number, is_card):
        view, deck = self.screens[device], self.table.deck
        if view["roll"] and view["table"]:
            die, faces = list(labels.DECK_DICE[deck].items())[number % 4]
            names, ring = labels.DECK_CARDS[deck], view["table"]["ring"]
            card = {"tag": ring[number % len(ring)]["tag"], "value": names[number % len(names)]}
            fields = card if is_card else {"die": die, "value": faces[number // 4 % len(faces)]}
            self.said("Correct", roll=view["roll"], **fields)

    @invariant()
    def a_roll_scores_once(self):
        scored = Counter(
            one.roll
            for _, match in self.table.keeper.shelf.every()
            for one in match.evidence
            if match.result(one.round).winners and match.round(one.round).evidence[-1] is one
        )
        assert set(scored.values()) <= {1}

    @invariant()
    def the_tables_word_stands(self):
        for shown in self.table.view["rounds"]:
            number = shown["round"]
            assert shown["won"] == self.winners.get(number, shown["won"])
            for token in (1, 2, 3):
                is_fined = token in shown["wrong"]
                assert is_fined == self.fines.get((number, token), is_fined)

    @invariant()
    def the_score_follows_from_the_results(self):
        view, scores = self.table.view, [0, 0, 0]
        from_json(View, view)
        for shown in view["rounds"]:
            for token in shown["wrong"]:
                scores[token - 1] -= self.rules == "official" and scores[token - 1] > 0
            for token in shown["won"]:
                scores[token - 1] += 1
        assert [player["score"] for player in view["match"]["players"]] == scores

    @invariant()
    def nothing_tells_the_secret(self):
        view = self.table.view
        if view["secret"]:
            told = [view, *([self.table.get("live")] if self.is_live else [])]
            assert [one["verdict"] for one in told] == [None] * len(told)
            assert view["roll"] not in json.dumps(
                self.table.get(f"matches/{view['match']['id']}/file")
            )


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
def test_any_evening():
    run_state_machine_as_test(Evenings, settings=settings(max_examples=25, stateful_step_count=30))
