"""Any evening at all: rolls, hidden dice, hands, tokens, and two devices that lag behind."""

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

from paniclab_vision.vision import labels
from scripts.scenes.film import RULEBOOK_RING
from tests.session.scripted import Evening
from tests.support import KIT_RING

DEVICES, TOKENS, NUMBERS = st.integers(0, 1), st.integers(1, 3), st.integers(0, 99)
SEATS = (3, 6, 9)


class Evenings(RuleBasedStateMachine):
    @initialize(is_kit=st.booleans(), is_live=st.sampled_from([True, True, False]), dice=NUMBERS)
    def sit_down(self, is_kit, is_live, dice):
        self.table = Evening(KIT_RING if is_kit else RULEBOOK_RING, live=is_live)
        self.table.marker, self.is_live = 0 if is_kit else None, is_live
        self.rules, self.rolls = "guide" if is_kit else "official", 0
        self.new_match()
        self.screens = [self.table.view] * 2
        self.roll(dice, None)

    def said(self, path, **fields):
        """It may be refused, and then changes nothing."""
        before = dict(self.table.storage.files)
        status, _ = self.table.ask("POST", path, **fields)
        assert status == 200 or (status in (400, 409) and self.table.storage.files == before)

    def said_twice(self, path, **fields):
        self.said(path, **fields)
        after = self.table.view
        self.said(path, **fields)
        assert self.table.view == after

    def aim(self, device):
        view = self.screens[device]
        return {"match": view["match"]["id"]} | {
            name: view["scoring"][name] for name in ("round", "roll")
        }

    def index(self, number):
        """Often the answer's, which the test may peek at."""
        round_ = self.table.session.live.round if self.is_live else None
        answer = round_ and round_.roll.verdict.answer
        return (answer if number % 2 and answer is not None else number) % len(self.table.ring)

    @rule()
    def new_match(self):
        self.table.begin(seats=SEATS, rules=self.rules, target=3)

    @rule(dice=NUMBERS, hidden=st.sampled_from([None, None, None, 0, 2]))
    def roll(self, dice, hidden):
        table, self.rolls = self.table, self.rolls + 1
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

    @rule(device=DEVICES)
    def catch_up(self, device):
        self.screens[device] = self.table.view

    @rule(device=DEVICES, tokens=st.lists(TOKENS, max_size=1), replace=st.booleans())
    def won(self, device, tokens, replace):
        live = self.table.session.live
        secret = live and self.table.view["secret"] and live.round.roll.id
        aim = self.aim(device)
        self.said_twice("match/won", tokens=tokens, replace=replace, **aim)
        if secret and aim["roll"] not in (None, secret):
            assert self.table.view["verdict"] is None or self.table.view["state"] == "unsure"

    @rule(device=DEVICES, token=TOKENS, way=st.sampled_from(["wrong", "pardon"]))
    def wrong(self, device, token, way):
        self.said_twice(f"match/{way}", token=token, **self.aim(device))

    @rule(device=DEVICES, way=st.sampled_from(["undo", "redo"]))
    def undo(self, device, way):
        board = self.screens[device]["match"]
        self.said_twice(f"match/{way}", match=board["id"], revision=board["revision"])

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
            self.said_twice("table/show", roll=roll)

    @rule(device=DEVICES, number=NUMBERS, is_card=st.booleans())
    def correct(self, device, number, is_card):
        table, roll = self.table, self.screens[device]["roll"]
        die, faces = list(labels.DECK_DICE[table.deck].items())[number % 4]
        names = labels.DECK_CARDS[table.deck]
        card = {"tag": table.tag(number % len(table.ring)), "value": names[number % len(names)]}
        fields = card if is_card else {"die": die, "value": faces[number // 4 % len(faces)]}
        if roll:
            self.said_twice("table/correct", roll=roll, **fields)

    @invariant()
    def a_roll_scores_once(self):
        keys = Counter(
            result.played.roll
            for _, match in self.table.session.scorer.store.every()
            for result in match.results
            if result.is_over and result.played
        )
        assert set(keys.values()) <= {1}

    @invariant()
    def the_score_follows_from_the_results(self):
        board = self.table.view["match"]
        stored = json.loads(self.table.storage.files[f"matches/{board['id']}.json"])
        results = {entry["round"]: entry["result"] for entry in stored.get("entries", ())}
        scores = [0, 0, 0]
        for number in range(1, board["round"] + (board["winner"] is None)):
            for player in results.get(number, {}).get("wrong", ()):
                scores[player] -= self.rules == "official" and scores[player] > 0
            for player in results.get(number, {}).get("winners", ()):
                scores[player] += 1
        assert [player["score"] for player in board["players"]] == scores

    @invariant()
    def no_view_tells_the_secret(self):
        """Whatever the secret answer were, every view would be the same."""
        live = self.table.session.live
        if live is None or live.round is None or live.round.is_shown:
            return
        roll, match = live.round.roll, self.table.view["match"]["id"]
        if not roll.verdict.decided:
            return

        def views():
            paths = ("table", "live", "match", "matches", "record", "matches.csv")
            return [self.table.get(path) for path in paths]

        seen, true = views(), roll.verdict
        roll.verdict = type(true)(true.status, type(true.text)("?"), table=true.table)
        assert views() == seen
        roll.verdict = true
        assert roll.id not in json.dumps(self.table.get(f"matches/{match}/file"))


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
def test_any_evening():
    run_state_machine_as_test(Evenings, settings=settings(max_examples=25, stateful_step_count=30))
