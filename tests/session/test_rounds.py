"""One result for each roll, whatever is tapped, twice or late."""

import pytest

from paniclab_vision.game.ruling import Rules
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.store.report import label_of
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS
from tests.session.scripted import Evening
from tests.support import KIT_RING

FIRST, SECOND, THIRD = RULEBOOK_ROLLS
BLUE_CIRCLE = "circle circle blue down"


@pytest.fixture
def table():
    (table := Evening()).begin()
    return table


def kit(ring=KIT_RING, *, live=True, **fields):
    table = Evening(ring, live=live)
    table.marker = 0
    table.begin(rules="guide", **fields)
    return table


def test_two_devices_tap_won_for_one_roll(table):
    table.roll(FIRST)
    aim = table.aim
    table.post("match/won", tokens=[1], **aim)
    table.post("match/won", tokens=[1], **aim)
    status, refusal = table.ask("POST", "match/won", tokens=[2], **aim)
    assert (status, refusal["message"], table.scores) == (409, "Round 1 has gone to A.", [1, 0, 0])
    table.post("match/won", tokens=[2], replace=True, **aim)
    assert (table.scores, table.answer) == ([0, 1, 0], 6)


def test_a_named_fine_counts_once_and_a_bare_one_each_time(table):
    for _ in range(4):
        table.post("match/won", tokens=[1])
    aim = table.aim
    for _ in range(2):
        table.post("match/wrong", token=1, **aim)
    assert table.scores == [3, 0, 0]
    table.post("match/wrong", token=1)
    assert table.scores == [2, 0, 0]


def test_undo_takes_back_one_thing_says_what_and_redo_puts_it_back(table):
    table.post("match/won", tokens=[2])
    table.post("match/wrong", token=2)
    table.post("match/won", tokens=[1])
    assert table.post("match/undo")["undone"] == "Taken back: the point for A in round 2."
    assert table.post("match/undo")["undone"] == "Taken back: the penalty for B in round 2."
    assert table.scores == [0, 1, 0]
    for _ in range(2):
        table.post("match/redo")
    assert table.scores == [1, 0, 0]


@pytest.mark.parametrize("path", ["won", "wrong", "undo"])
def test_a_tap_for_a_match_that_was_replaced(table, path):
    aim = table.aim
    table.begin("X", "Y")
    assert table.ask("POST", f"match/{path}", tokens=[1], token=1, **aim)[0] == 409
    assert table.scores == [0, 0]


def test_a_match_that_is_won_takes_no_further_round():
    (table := Evening()).begin(target=1)
    aim = table.aim
    table.post("match/won", tokens=[1], **aim)
    table.post("match/won", tokens=[1], **aim)
    assert table.ask("POST", "match/won", tokens=[2], **aim | {"round": 2})[0] == 409


@pytest.mark.parametrize("is_shown", [False, True])
def test_won_for_the_last_roll_keeps_the_next_one_secret(table, is_shown):
    table.roll(FIRST)
    aim = table.aim
    if is_shown:
        table.post("live/show")
    table.roll(SECOND)
    table.post("match/won", tokens=[1], **aim)
    assert (table.scores, table.view["state"], table.aim["round"]) == ([1, 0, 0], "rolled", 2)
    table.post("match/won", tokens=[2], **table.aim)
    assert (table.scores, table.answer) == ([1, 1, 0], 7)


def test_another_program_ends_the_round_and_the_answer_is_shown(table):
    table.roll(FIRST)
    Evening(live=False, storage=table.storage).post("match/won", tokens=[3])
    assert (table.scores, table.answer) == ([0, 0, 1], 6)


def test_a_reroll_with_a_hidden_die_uses_none_of_the_last_roll(table):
    table.roll(FIRST)
    roll = table.roll("tentacle ? striped red-black")
    assert (table.view["state"], table.aim["round"]) == ("unsure", 2)
    table.tap("Correct", roll=roll, die="color", value="orange")
    table.tap("Show", roll=roll)
    assert table.answer == 7


def test_a_token_does_not_score_on_the_last_rolls_dice():
    table = kit()
    table.roll(BLUE_CIRCLE)
    table.roll("star star ? down")
    table.put(1, 5)
    assert table.scores == [0, 0, 0]


def test_a_late_correction_does_not_reach_the_next_roll(table):
    roll = table.roll(FIRST)
    table.roll(SECOND)
    assert table.ask("POST", "table/Correct", roll=roll, die="shape", value="slug")[0] == 409
    assert table.ask("POST", "table/Correct", die="shape", value="slug")[0] == 409
    assert table.ask("POST", "table/Show", roll=roll)[0] == 409
    assert table.view["table"]["faces"]["shape"] == "tentacle"


def test_a_correction_after_the_dice_are_picked_up(table):
    table.roll(THIRD)
    table.post("live/show")
    table.gather()
    live = table.post("live/correct", {"dice": "blue"})
    assert (live["verdict"]["answer"]["position"], live["corrections"]["dice"]) == (3, "blue")


def test_the_answer_leaves_an_empty_table(table):
    table.roll(FIRST)
    table.post("live/show")
    table.wait(20)
    assert table.answer == 6
    table.gather()
    assert (table.view["state"], table.answer) == ("waiting", None)


def test_show_while_the_camera_is_lost(table):
    table.roll(FIRST)
    table.see(is_away=True)
    assert (table.view["state"], table.view["secret"]) == ("no-camera", True)
    table.post("live/show")
    assert table.answer == 6


def test_a_corrected_card_stays_corrected_until_it_moves(table):
    roll = table.roll(FIRST)
    table.tap("Correct", roll=roll, card_id=table.card_id(2), value="slug-purple-dotted")
    table.post("live/show")
    table.roll(FIRST)
    table.post("live/show")
    assert (table.answer, table.view["table"]["ring"][2]["corrected"]) == (3, True)
    table.ring[2] = ("tentacle-purple-striped", 99)
    table.roll(FIRST)
    table.post("live/show")
    assert table.answer == 6


def test_a_correction_can_be_put_back(table):
    roll = table.roll(FIRST)
    table.post("live/show")
    table.tap("Correct", roll=roll, card_id=(card_id := table.card_id(1)), value="none")
    assert (table.answer, table.view["table"]["taken_out"][0]["card_id"]) == (5, card_id)
    table.tap("Correct", roll=roll, card_id=card_id)
    assert (table.answer, table.view["table"]["taken_out"]) == (6, [])


@pytest.mark.parametrize(
    "fields", [{"die": "shape", "value": "orange"}, {"card_id": "1", "value": "star-red"}]
)
def test_a_correction_that_cannot_be_changes_nothing(table, fields):
    roll, before = table.roll(FIRST), table.view
    assert table.ask("POST", "table/Correct", roll=roll, **fields)[0] == 400
    assert table.view == before


def test_the_chosen_start_stays_on_its_card():
    table = Evening(KIT_RING, live=False)
    roll = table.photo(BLUE_CIRCLE)["roll"]
    table.tap("Correct", roll=roll, start=True, value=table.card_id(3))
    view = table.tap("Correct", roll=roll, card_id=table.card_id(1), value="none")
    assert view["verdict"]["start"]["card"] == KIT_RING[3]


def test_a_later_round_of_a_watch_with_a_start():
    table = Evening(KIT_RING, options=JudgeOptions(start=3))
    table.begin(rules="guide")
    table.roll(BLUE_CIRCLE)
    table.put(1, 5)
    table.tokens = {}
    table.lay((*KIT_RING[5:], *KIT_RING[:2]))
    table.roll("star star green down")
    table.post("live/correct", {"dice": "blue"})
    assert table.post("live/show")["verdict"]["start"]["card"] == "circle-blue"


def test_nobody_won_a_roll_that_no_card_fits():
    table = kit()
    table.roll("triangle triangle red down")
    assert table.post("match/won", tokens=[], **table.aim)["match"]["ring"] == list(KIT_RING)


def test_a_token_scores_once_and_a_corrected_die_moves_the_point():
    table = kit()
    roll = table.roll(BLUE_CIRCLE)
    table.put(2, 9)
    table.put(1, 5)
    assert (table.scores, table.view["match"]["ring"]) == ([1, 0, 0], list(KIT_RING[5:]))
    for die in ("shape-1", "shape-2"):
        table.tap("Correct", roll=roll, die=die, value="square")
    assert table.scores == [0, 1, 0]
    assert table.view["match"]["lay_out_again"]
    assert table.view["last_call"]["message"] == "A point for B!"


def test_a_token_that_lands_before_the_verdict_counts_and_a_leftover_does_not():
    table = kit()
    table.put(2, 5)
    table.roll(BLUE_CIRCLE, tokens={3: 5})
    table.wait(0.4)
    assert table.scores == [0, 0, 1]


def test_a_photo_scores_once_whatever_is_asked_again():
    table = kit(live=False)
    table.tokens = {1: 5}
    name = table.keep_photo(BLUE_CIRCLE)

    def judged(lang):
        return table.post(f"photos/{name}/verdict", {"in_match": 1, "lang": lang})["status"]

    assert (judged("en"), table.scores) == ("ok", [1, 0, 0])
    table.post("match/undo")
    assert (judged("fa"), table.scores) == ("ok", [0, 0, 0])
    table.begin(rules="guide")
    assert (judged("en"), table.scores) == ("ok", [0, 0, 0])


def test_a_photo_is_judged_again_once_its_ring_is_taken_as_it_lies():
    table = kit(live=False)
    table.tokens = {1: 5}
    table.photo(BLUE_CIRCLE)
    table.tokens = {2: 7}
    path = f"photos/{table.keep_photo('star star green down')}/verdict"
    assert table.post(path, {"in_match": 1})["causes"] == ["ring-differs"]
    table.post("match/relay")
    assert (table.post(path, {"in_match": 1})["status"], table.scores) == ("ok", [1, 1, 0])


def test_a_second_photo_of_a_rings_last_round():
    table = kit(KIT_RING[:7], live=False)
    table.tokens = {1: 5}
    for faces in (BLUE_CIRCLE, None):
        table.photo(faces)
        assert (table.scores, table.aimed["message"]) == ([1, 0, 0], "A point for A!")


def test_a_corrected_photo_changes_the_point_the_ring_and_who_is_out():
    table = kit(live=False)
    table.tokens = {1: 5, 2: 3}
    roll = table.photo(BLUE_CIRCLE)["roll"]
    view = table.tap("Correct", roll=roll, die="shape-1", value="triangle")
    assert (table.scores, table.aimed["wrong"]) == ([0, 1, 0], [1])
    assert view["match"]["ring"] == list(KIT_RING[3:])
    view = table.tap("Correct", roll=roll, die="color", value="yellow")
    assert [player["out"] for player in view["match"]["players"]] == [True, True, False]
    assert (table.scores, view["match"]["round"]) == ([0, 0, 0], 1)


def test_a_dispute_photo_beside_a_live_guide_match():
    table = Evening(options=JudgeOptions(Rules.GUIDE, 1))
    table.begin(rules="guide")
    table.marker = 0
    table.roll(THIRD)
    name = table.keep_photo(THIRD)
    verdict = table.post(f"photos/{name}/verdict")
    assert (verdict["rules"], verdict["answer"]["position"]) == ("guide", 3)
    view = table.tap("LayPhoto", id=name)
    assert (view["photo"], view["verdict"], len(view["notices"])) == (None, None, 1)
    table.post("live/show")
    assert (table.view["photo"], table.answer, table.scores) == (name, 3, [0, 0, 0])


def test_the_kit_in_an_official_match_and_the_example_in_a_guide_match():
    table = Evening(KIT_RING, live=False)
    table.marker, table.tokens = 0, {1: 5}
    table.begin()
    assert "does not count" in table.photo(BLUE_CIRCLE)["verdict"]["notes"][-1]
    table.begin(rules="guide")
    table.lay(RULEBOOK_RING)
    table.photo(FIRST, counts=False)
    assert (table.answer, table.scores) == (6, [0, 0, 0])


def test_the_timer_and_a_doubt_are_told_in_time(table):
    table.post("settings", timer=3)
    table.roll("slug purple ? blue-white")
    assert table.events("doubt") == []
    table.wait(0.6)
    assert table.events("doubt")[0]["causes"] == ["die-unseen"]
    table.faces[2] = "dotted"
    table.read()
    assert (len(table.events("verdict")), table.answer) == (1, None)
    table.wait(2.2)
    assert (table.answer, table.events("shown")[0]["why"]) == (6, "timer")


def test_hints_come_one_at_a_time(table):
    roll = table.roll(SECOND)
    for _ in range(2):
        view = table.tap("Hint", roll=roll, hints=0)
    assert view["hints"] == ["Look for the orange striped tentacle."]


@pytest.mark.parametrize("live", [True, False])
def test_dice_on_the_screen(live):
    table = Evening(live=live)
    table.post("settings", screen_dice=True)
    if live:
        table.roll(FIRST)
    else:
        table.photo("? ? ? ?")
    before = table.view
    assert before["state"] == "waiting"
    for _ in range(2):
        view = table.tap("Throw", after=before["last_roll"])
    assert (view["state"], view["roll"].endswith("-1")) == ("rolled", True)
    assert table.tap("Show", roll=view["roll"])["verdict"]["status"] == "ok"


def test_a_report_is_saved_once_and_is_a_label_only_when_corrected():
    table = Evening(live=False)
    view = table.photo(FIRST)
    for _ in range(2):
        table.post(f"photos/{view['photo']}/report")
    table.tap("Correct", roll=view["roll"], die="shape", value="tentacle")
    table.post(f"photos/{view['photo']}/report")
    assert ["disputed" in label_of(roll, "") for _, roll in table.reports] == [True, False]


def test_a_blank_name_between_others_is_refused(table):
    status, refusal = table.ask("POST", "match", players=["A", "", "C"])
    assert (status, refusal["message"][:21]) == (400, "Player 2 needs a name")
