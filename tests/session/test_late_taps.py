"""A late tap, a reload or a corrected seat gives no wrong point."""

import json

import pytest

from paniclab_vision.game.race import Blackout
from paniclab_vision.session.commands import Observe
from paniclab_vision.tracking.observations import Moment
from scripts.scenes.film import RULEBOOK_ROLLS
from tests.session.scripted import Evening
from tests.support import KIT_RING, RULEBOOK_ANSWERS, WEBCAM

FIRST, SECOND, THIRD = RULEBOOK_ROLLS
SEATS, WRONG_CARD = (3, 6, 9), 10


def seated(seats=SEATS, **fields):
    (table := Evening()).begin(seats=seats, target=9, **fields)
    return table


def photographed():
    (table := Evening(live=False)).begin("A", "B", target=9)
    return table


def race(table, first, *wrong, number=0, **doubts):
    """Hands from those hours."""
    roll = table.roll(RULEBOOK_ROLLS[number])
    for hour in wrong:
        table.land(hour, WRONG_CARD)
    table.land(first, RULEBOOK_ANSWERS[number], **doubts)
    table.wait(1)
    return roll


def test_a_lifted_fine_stays_lifted():
    table = seated(SEATS[:2], counts_penalties=True)
    race(table, 6)
    roll = race(table, 3, 6, 10)
    assert table.scores == [1, 0, 0]
    table.tap("Penalise", counts=False, player=2, **table.aim)
    table.claim(3)
    table.tap("Correct", roll=roll, card_id=table.card_id(20), value="vent")
    assert (table.scores, table.aimed["wrong"]) == ([1, 1, 0], [3])


def test_an_undone_point_stays_undone():
    table = seated()
    roll = race(table, 3)
    assert table.post("table/Undo")["undone"] == "Taken back: the camera's call of round 1."
    table.tap("Seat", player=1, hour=3.5)
    table.tap("Correct", roll=roll, card_id=table.card_id(20), value="vent")
    table.read()
    table.restart()
    assert table.scores == [0, 0, 0]


def test_a_close_call_at_a_low_rate_stays_close_when_the_rate_rises():
    table = seated()
    roll = table.roll(FIRST)
    table.land(3, 5, frame_time=0.1)
    table.land(6, 5, seconds=0.15, frame_time=0.1)
    for _ in range(60):
        table.wait(1 / 60)
    table.tap("Correct", roll=roll, card_id=table.card_id(20), value="vent")
    assert (table.scores, table.questions) == ([0, 0, 0], [("close", 1)])


@pytest.mark.parametrize("restart", [Evening.restart, Evening.restart_camera])
def test_dice_that_lie_through_a_restart_are_the_same_roll(restart):
    table = seated()
    roll = table.roll("slug purple ? blue-white")
    table.tap("Correct", roll=roll, die="pattern", value="dotted")
    table.tap("Correct", roll=roll, card_id=table.card_id(2), value="slug-purple-dotted")
    table.land(3, 2)
    table.wait(1)
    restart(table)
    table.land(3, 2)
    table.wait(1)
    assert (table.view["roll"], table.answer, table.scores) == (roll, 3, [1, 0, 0])


def test_a_race_that_a_restart_cuts_is_left_to_the_table():
    table = seated()
    table.roll(FIRST)
    table.restart()
    table.land(3, 5)
    table.wait(1)
    assert (table.scores, table.questions) == ([0, 0, 0], [("close", 1)])


def test_seats_and_corrections_follow_a_camera_that_comes_back_turned():
    table = seated()
    table.tap("Correct", card_id=table.card_id(2), value="slug-purple-dotted")
    table.turn = 6
    table.restart_camera()
    assert table.view["seats"] == {"A": 9, "B": 12, "C": 3}
    table.roll(FIRST)
    table.land(9, 2)
    table.wait(1)
    assert table.scores == [1, 0, 0]


def test_seats_are_shown_where_a_turned_picture_has_them():
    table = seated()
    table.store.apply(Observe(Moment(1, turn=3)))
    assert table.tap("Seat", player=1, hour=5)["seats"] == {"A": 5, "B": 9, "C": 12}
    assert table.view["match"]["players"][0]["seat"] == 2


def test_an_open_seat_question_is_the_only_one_and_is_kept():
    table = seated(SEATS[:2], counts_penalties=True)
    race(table, 6)
    for number in range(2):
        race(table, 10, number=number)
    race(table, 3, 6)
    for _ in range(2):
        assert (table.questions, table.scores) == ([("seat", 2)], [1, 0, 0])
        table.restart()
    table.claim(3)
    assert (table.questions, table.scores) == ([], [1, 0, 2])


def test_a_second_photo_of_the_same_dice_is_the_same_roll():
    table = photographed()
    roll = table.photo("slug purple ? blue-white")["roll"]
    table.tap("Correct", roll=roll, die="pattern", value="dotted")
    table.tap("Win", players=[1], **table.aim)
    table.tap("NextRound", **table.aim, roll=roll)
    table.turn = 4
    assert table.photo()["verdict"]["status"] == "ok"
    table.tap("Win", players=[1], **table.aim)
    assert table.scores == [1, 0]
    table.photo(FIRST)
    table.tap("Win", players=[1], **table.aim)
    assert table.scores == [2, 0]


def test_undo_on_two_devices_takes_back_one_round_and_tells_the_second():
    table = photographed()
    for _ in range(2):
        table.post("match/won", tokens=[1])
    step = table.step
    table.tap("Undo", **step)
    status, refusal = table.ask("POST", "table/Undo", **step)
    assert (status, table.scores) == (409, [1, 0])
    assert "has just changed" in refusal["message"]


def test_a_photo_corrected_after_a_reload_scores_once():
    table = photographed()
    table.photo("slug purple ? blue-white")
    table.restart()
    table.tap("Correct", roll=table.view["roll"], die="pattern", value="dotted")
    for _ in range(3):
        table.tap("Win", players=[1], **table.aim)
    assert table.scores == [1, 0]


def test_a_guide_photo_corrected_after_a_reload_scores_its_tokens():
    table = Evening(KIT_RING, live=False)
    table.marker, table.tokens = 0, {2: 5}
    table.begin(rules="guide")
    table.photo("circle circle ? down")
    table.restart()
    table.tap("Correct", roll=table.view["roll"], die="color", value="blue")
    assert table.scores == [0, 1, 0]


def test_no_older_photo_returns():
    table = photographed()
    roll = table.photo(FIRST)["roll"]
    table.tap("Win", players=[1], **table.aim)
    table.post("match/won", tokens=[2])
    table.restart()
    assert (table.view["photo"], table.aim["round"]) == (None, 3)
    roll = table.photo(SECOND)["roll"]
    table.tap("NextRound", **table.aim, roll=roll)
    table.keep_photo(THIRD)
    table.restart()
    assert table.view["photo"] is None


def saved(table):
    return json.dumps(table.get(f"matches/{table.view['match']['id']}/file")).encode()


def test_a_file_of_a_stored_match_is_that_match():
    table, other = photographed(), Evening(live=False)
    table.post("match/won", tokens=[1])
    earlier = saved(table)
    table.post("match/won", tokens=[2])
    for file in (earlier, saved(table), earlier):
        for device in (table, other):
            device.post("matches", body=file)
    for device in (table, other):
        (board,) = device.get("history")["matches"]
        assert [one["score"] for one in board["players"]] == [1, 1]


def test_a_copy_that_went_another_way_is_kept_as_a_removed_match():
    table, other = photographed(), Evening(live=False)
    other.post("match/resume", id=other.post("matches", body=saved(table))["ids"][0])
    other.post("match/won", tokens=[2])
    for _ in range(2):
        table.post("match/won", tokens=[1])
    for _ in range(2):
        table.post("matches", body=saved(other))
    history = table.get("history")
    assert [(one["round"], one["removed"]) for one in history["matches"]] == [(3, False), (2, True)]
    assert [one["points"] for one in history["standings"]] == [2, 0]


def test_a_match_is_removed_and_brought_back():
    table = photographed()
    name = table.post("match/won", tokens=[1])["match"]["id"]
    table.post(f"matches/{name}/remove")
    assert (table.view["match"], table.get("matches")["matches"]) == (None, [])
    assert table.get("export/csv")["text"].count("\n") == 1
    table.post(f"matches/{name}/restore")
    assert table.get("matches")["matches"][0]["players"][0]["score"] == 1


def test_a_point_that_the_disk_has_no_room_for_is_stored_later():
    table = seated()
    table.storage.is_full = True
    race(table, 3)
    table.roll(SECOND)
    table.wait(60)
    assert (table.scores, "No space left" in table.view["notices"][0]) == ([1, 0, 0], True)
    assert table.ask("POST", "match", players=["X", "Y"])[0] == 400
    table.storage.is_full = False
    assert table.view["notices"] == []
    table.restart()
    assert table.scores == [1, 0, 0]


def test_a_point_given_by_hand_stands_and_its_row_is_marked():
    table = seated()
    table.post("settings", auto_score=False)
    roll = race(table, 3, 6)
    table.tap("Win", players=[1], **table.aim)
    table.tap("Correct", roll=roll, card_id=table.card_id(5), value="slug-orange-dotted")
    table.tap("Correct", roll=roll, card_id=table.card_id(8), value="lab-red")
    assert (table.scores, table.aimed["mark"]) == ([1, 0, 0], "disputed")
    assert table.aimed["seen"] == "The camera saw B on the right card."
    table.tap("Win", players=[2], **table.aim)
    assert (table.scores, table.aimed["mark"]) == ([0, 1, 0], None)


def test_the_screens_dice_play_on_the_ring_as_it_now_lies():
    table = Evening(KIT_RING, live=False)
    table.marker = 0
    table.begin(rules="guide")
    table.post("settings", screen_dice=True)
    view = table.tap("Throw", after=table.photo("star star green down")["last_roll"])
    for die, face in zip(view["table"]["faces"], ("circle", "circle", "red", "down"), strict=True):
        table.tap("Correct", roll=view["roll"], die=die, value=face)
    table.tap("Win", players=[1], **table.aim)
    view = table.tap("NextRound", **table.aim, roll=view["roll"])
    assert (view["state"], len(view["table"]["ring"])) == ("waiting", 10)
    view = table.tap("Throw", after=view["last_roll"])
    table.restart()
    assert table.view | {"rounds": None} == view | {"rounds": None}
    assert table.tap("Show", roll=view["roll"])["verdict"]["start"]["card"] == "circle-red"


def test_other_rules_for_photos_keep_the_corrections():
    table = Evening(live=False)
    table.marker = 0
    table.tap("Correct", roll=table.photo(FIRST)["roll"], die="pattern", value="striped")
    table.post("settings", photo_rules="guide")
    shown = table.view["table"]
    assert (shown["starts_at_lab"], shown["faces"]["pattern"], table.answer) == (
        False,
        "striped",
        5,
    )


@pytest.mark.parametrize(
    ("file", "says"),
    [
        ({"players": ["A" * 100_000, "B"]}, "Player 1 needs a name of 1 to 40"),
        ({"players": ["A", "B\0"]}, "Player 2 needs a name"),
        ({"players": ["A", "A"]}, "Two players are called A"),
        (WEBCAM.read_bytes(), "not a match file. Pick one that"),
        (b"\xef\xbb\xbfmatch,rules,round\r\n", "not a match file"),
        (b'{"format": 1, "timer": 3}', "not a match file"),
        (b'{"format": 2, "players": [{"name": "A"}, {"na', "damaged"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_file_that_is_no_match_is_refused_with_the_cause(file, says):
    if isinstance(file, dict):
        file = json.dumps(
            {"format": 1, "rules": "guide", "target": 5, "events": []} | file
        ).encode()
    status, refusal = Evening(live=False).ask("POST", "matches", body=file)
    assert (status, says in refusal["message"]) == (400, True)


def test_a_roll_that_was_watched_and_not_raced_is_closed_and_can_be_scored():
    table = seated()
    table.post("settings", timer=3)
    table.roll(FIRST)
    table.wait(4)
    race(table, 6, number=1)
    assert (table.result(1)["message"], table.scores) == ("Nobody scores.", [0, 1, 0])
    table.tap("Win", players=[1], round=1)
    assert (table.questions, table.scores) == ([], [1, 1, 0])


def test_one_doubtful_hand_is_asked_about_by_name():
    table = seated()
    race(table, 3, chance=0.8)
    table.wait(1)  # What may be a hover leaves the others longer to get there.
    assert table.view["questions"][0]["text"] == "Round 1: did A touch it?"


def test_lost_frames_leave_the_race_to_the_table():
    table = seated()
    table.roll(FIRST)
    table.see(Blackout(table.time, table.time + 2), seconds=2)
    table.gather()
    assert (table.events("race")[0]["close"], table.questions) == (list("ABC"), [("close", 1)])


def test_a_hand_that_was_down_before_show_counts_though_it_is_told_later():
    table = seated()
    roll = table.roll(FIRST)
    table.time += 1
    table.store.apply(Observe(Moment(table.time, touches_until=table.time - 0.4)))
    table.tap("Show", roll=roll)
    table.land(6, WRONG_CARD, ago=0, seconds=0.1)
    assert table.scores == [0, 0, 0]
    table = seated()
    roll = table.roll(FIRST)
    table.time += 1
    table.store.apply(Observe(Moment(table.time, touches_until=table.time - 0.4)))
    table.tap("Show", roll=roll)
    table.land(3, 5, seconds=0.1)
    assert table.scores == [1, 0, 0]


def test_a_race_that_ends_while_the_program_is_down_is_asked_about():
    table = seated()
    table.roll(FIRST)
    table.land(6, WRONG_CARD)
    table.faces = []
    table.restart()
    assert (table.questions, table.result(1)["close"]) == ([("close", 1), ("penalty", 1)], [1, 3])
