"""The race's rulings, from scripted landings."""

import pytest

from paniclab_vision.game.race import Blackout, Touch
from paniclab_vision.session.commands import AddFrame
from scripts.scenes.film import RULEBOOK_ROLLS
from tests.session.scripted import Evening

FIRST, SECOND, _ = RULEBOOK_ROLLS
ANSWER, NEXT_ANSWER, SEATS = 5, 6, (3, 6, 9)


def seated(**fields):
    (table := Evening()).begin(seats=SEATS, **fields)
    table.roll(FIRST)
    return table


def called(table):
    table.wait(2)
    (race,) = table.events("race")
    return race["first"], race["close"], race["wrong"]


@pytest.mark.parametrize(
    ("hands", "call"),
    [
        ([(3, ANSWER, 0.4), (6, ANSWER, 0.1)], ("A", [], [])),
        ([(3, ANSWER, 0.4), (6, ANSWER, 0.06)], (None, ["A", "B"], [])),
        ([(3, 10, 0.4), (6, ANSWER, 0.3)], ("B", [], ["A"])),
        ([(3, 10, 0.4), (3, ANSWER, 0.6), (9, ANSWER, 0.5)], ("C", [], ["A"])),
        ([(3, 10, 0.4), (3, ANSWER, 0.01)], (None, ["A"], [])),
        ([(3, ANSWER, 0.4), (6, 10, 0.69)], ("A", [], [])),
        ([(3, ANSWER, 0.4), (6, 10, 0.35)], ("A", [], ["B"])),
        ([(3, ANSWER, 0.4), (6, 10, 0.8)], ("A", [], [])),
        ([(3, 1, 0.4), (6, 2, 0.4), (9, 10, 0.4)], (None, [], ["A", "B", "C"])),
        ([(4.5, ANSWER, 0.4)], (None, ["A", "B"], [])),
        ([(4.5, 10, 0.4), (9, ANSWER, 0.4)], ("C", [], [])),
    ],
)
def test_calls(hands, call):
    table = seated()
    for hour, index, seconds in hands:
        table.land(hour, index, seconds=seconds)
    assert called(table) == call
    assert table.answer == ANSWER + 1
    assert table.scores == [int(name == call[0]) for name in "ABC"]


def test_a_hand_whose_tile_is_in_doubt_is_neither_credited_nor_fined():
    table = seated()
    table.land(3, ANSWER, chance=0.4)
    table.land(6, ANSWER)
    assert called(table) == (None, ["A", "B"], [])


@pytest.mark.parametrize(
    ("maybe", "surely", "call"),
    [
        (10, 12, ("B", [], ["A"])),
        (ANSWER, ANSWER, ("A", [], [])),
        (10, ANSWER, (None, ["A", "B"], [])),
        (ANSWER, 12, (None, ["A", "B"], [])),
    ],
)
def test_a_doubtful_landing_spoils_the_next_only_if_they_differ(maybe, surely, call):
    table = seated()
    table.wait(0.5)
    table.see(Touch(table.time - 0.3, 3, {str(table.ring[maybe][1]): 0.4}))
    table.land(3, surely)
    table.land(6, ANSWER, seconds=0.2)
    assert called(table) == call


def test_what_may_have_been_a_hover_does_not_end_the_race():
    table = seated()
    table.wait(0.5)
    table.see(Touch(table.time - 0.3, 3, {str(table.ring[ANSWER][1]): 0.6}))
    table.wait(1)
    table.land(6, ANSWER)
    assert called(table) == (None, ["A", "B"], [])


@pytest.mark.parametrize(
    ("chance", "call"), [(0.999, ("B", [], ["A"])), (0.96, (None, ["A", "B"], []))]
)
def test_only_a_certain_touch_costs_a_player_the_round(chance, call):
    table = seated()
    table.wait(0.5)
    table.see(Touch(table.time - 0.3, 3, {str(table.ring[10][1]): chance}))
    table.land(3, ANSWER)
    table.land(6, ANSWER, seconds=0.2)
    assert called(table) == call


def test_a_hand_that_may_have_hung_over_the_answer_before_the_start_does_not_end_the_race():
    table = seated()
    table.land(3, ANSWER, chance=0.63, time_margin=5)
    table.wait(3)
    assert table.events("race") == []
    table.land(6, ANSWER)
    assert called(table) == (None, ["A", "B"], [])


def test_a_blackout_leaves_the_race_to_the_table_and_fines_nobody():
    table = seated()
    table.see(Blackout(table.time, table.time + 1), seconds=1)
    table.land(3, 10)
    table.land(6, ANSWER)
    first, close, wrong = called(table)
    assert (first, sorted(close), wrong) == (None, ["A", "B", "C"], [])


def test_a_blackout_after_the_winner_changes_nothing_when_nobody_is_named():
    (table := Evening()).roll(FIRST)
    table.land(6, ANSWER)
    table.see(Blackout(table.time - 0.1, table.time + 1), seconds=1)
    assert called(table) == ("6", [], [])


def test_a_hand_before_the_verdict_counts_and_one_before_the_roll_does_not():
    (table := Evening()).begin(seats=SEATS)
    table.land(6, ANSWER)
    table.roll(FIRST)
    table.land(3, ANSWER, seconds=0.15)
    assert called(table) == ("A", [], [])


def test_wrong_hands_end_the_race_only_when_the_dice_are_gathered():
    table = seated()
    table.land(3, 10)
    table.wait(5)
    assert table.view["secret"]
    table.gather()
    assert called(table) == (None, [], ["A"])
    assert table.view["match"]["round"] == 2


def test_a_delay_is_added_and_not_reported():
    table = seated(handicaps=[{"delay": 0.5}])
    table.land(3, ANSWER)
    table.land(6, ANSWER, seconds=0.3)
    assert called(table) == ("B", [], [])
    assert table.get("history")["players"][1]["times"] == [0.3]


def test_own_targets_and_no_fines():
    table = seated(handicaps=[{"target": 2, "no_fines": True}])
    table.post("match/won", tokens=[1])
    table.roll(SECOND)
    table.land(3, 1)
    table.land(6, NEXT_ANSWER)
    table.wait(1)
    assert table.scores == [1, 1, 0]
    assert table.post("match/won", tokens=[1])["match"]["winner"] == "A"


def test_a_close_call_waits_and_holds_back_the_winner():
    table = seated(target=1)
    table.land(3, ANSWER)
    table.land(6, ANSWER, seconds=0.01)
    table.wait(1)
    table.roll(SECOND)
    table.land(9, NEXT_ANSWER)
    table.wait(1)
    board = table.view["match"]
    assert (board["winner"], board["close_calls"]) == (None, [{"round": 1, "tokens": [1, 2]}])
    assert table.post("match/won", tokens=[2], round=1)["match"]["winner"] == "B"
    table.post("match/undo", **table.step)
    assert table.post("match/won", tokens=[], round=1)["match"]["winner"] == "C"


def test_a_new_side_is_asked_about_once_and_remembered_in_the_next_match():
    (table := Evening()).begin()
    table.roll(FIRST)
    table.land(2.8, ANSWER)
    assert called(table) == ("3", [], [])
    assert table.questions == [("seat", 1)]
    assert table.scores == [0, 0, 0]
    table.claim(2)
    assert (table.scores, table.view["match"]["close_calls"]) == ([0, 1, 0], [])
    table.begin("C", "B")
    table.roll(SECOND)
    table.land(3.2, NEXT_ANSWER)
    table.wait(1)
    assert (table.scores, table.view["questions"]) == ([0, 1], [])


def test_a_strangers_hand_is_left_out():
    (table := Evening()).begin(seats=SEATS[:2])
    table.roll(FIRST)
    table.land(11, ANSWER)
    table.land(3, ANSWER, seconds=0.2)
    table.wait(1)
    table.claim(None)
    assert (table.scores, table.view["questions"]) == ([1, 0, 0], [])


def test_one_tap_overrules_and_a_later_correction_leaves_that_alone():
    table = seated()
    table.land(3, ANSWER)
    table.wait(1)
    table.post("match/won", tokens=[3], replace=True, **table.aim)
    table.tap("Correct", roll=table.view["roll"], die="pattern", value="striped")
    assert (table.scores, table.answer) == ([0, 0, 1], 5)


def test_a_corrected_die_moves_the_point_and_the_fine():
    table = seated()
    table.land(3, ANSWER)
    table.land(6, 4, seconds=0.2)
    table.wait(1)
    table.tap("Correct", roll=table.view["roll"], die="pattern", value="striped")
    assert (table.scores, table.aimed["proposed"]) == ([0, 1, 0], [1])


def test_with_automatic_scoring_off_the_call_is_only_told():
    table = seated()
    table.post("settings", auto_score=False)
    table.land(3, ANSWER)
    table.wait(1)
    assert table.view["last_call"]["message"] == "First on the card: A."
    assert table.scores == [0, 0, 0]
    table.post("match/won", tokens=[1], **table.aim)
    assert table.get("history")["players"][0]["times"] == [0.3]


def test_the_record_names_the_usual_slip_and_keeps_names_as_text():
    (table := Evening()).begin("=1+1", "سارا", seats=SEATS[:2], counts_penalties=True)
    table.roll(FIRST)
    table.land(3, 10)
    table.land(6, ANSWER)
    table.wait(1)
    assert table.get("history")["players"][1]["slip"] == "Started at the wrong lab"
    assert table.get("export/csv")["text"].splitlines()[1:] == [
        "2026-12-25,official,1,'=1+1,1,wrong,0,0.3,11,slug-purple-dotted,wrong-lab",
        "2026-12-25,official,1,سارا,2,won,1,0.7,6,slug-purple-dotted,",
    ]


def test_the_photo_finish_keeps_a_few_rounds():
    table = seated(target=99)
    rolls = []
    for _ in range(14):
        rolls.append(table.roll(FIRST))
        for frame in range(15):
            table.store.apply(AddFrame(table.time + frame / 30, b"%d" % frame))
        table.land(3, ANSWER, seconds=0.5)
        table.wait(1)
    finish = table.get(f"finish/{rolls[-1]}")
    assert [(hand["name"], hand["seconds"]) for hand in finish["hands"]] == [("A", 0.4)]
    assert (len(finish["times"]), table.get(f"finish/{rolls[-1]}/3")) == (15, b"3")
    assert table.ask("GET", f"finish/{rolls[0]}")[0] == 404
