"""The ready check, taking seats, the referee as a player, and awards."""

import pytest

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.session.commands import KeepPhoto
from paniclab_vision.vision.networks import run_sync
from scripts.scenes.film import RULEBOOK_ROLLS
from tests.session.scripted import Evening
from tests.support import KIT_RING, RULEBOOK_ANSWERS, WEBCAM

FIRST, SECOND, THIRD = RULEBOOK_ROLLS


def test_each_hand_in_turn_takes_a_seat_and_scores_nothing():
    (table := Evening()).begin()
    table.roll(FIRST)
    table.restart()
    assert table.view["ready"]["unseated"] == [1, 2, 3]
    table.tap("AwaitHands", players=[1, 2, 3])
    for hour in (2, 2.3, 7, 11):
        table.land(hour, 5)
    table.wait(2)
    assert (table.view["seats"], table.scores) == ({"A": 2, "B": 7, "C": 11}, [0, 0, 0])


def test_a_roll_ends_the_taking_of_seats():
    (table := Evening()).begin()
    table.tap("AwaitHands", players=[1, 2, 3])
    table.roll(FIRST)
    table.land(3, 10)
    assert (table.view["awaited"], table.view["seats"]) == (None, {})


def test_the_check_is_not_repeated_until_the_camera_is_aimed_anew():
    (table := Evening()).begin(seats=(3, 6, 9))
    assert table.view["ready"]
    assert table.tap("Ready")["ready"] is None
    table.restart()
    table.begin()
    assert table.view["ready"] is None
    table.lay(KIT_RING[:7])
    table.restart()
    assert table.view["ready"]


def test_the_deck_chooses_the_rules_unless_the_family_has():
    table = Evening(KIT_RING)
    for by_deck, rules in ((True, "guide"), (False, "official")):
        table.begin(by_deck=by_deck)
        table.read()
        assert table.view["match"]["rules"] == rules


def against(level, **fields):
    (table := Evening()).begin("Mina", "Referee", handicaps=[{}, {"level": level}], **fields)
    return table


def referees_time(table, faces):
    table.roll(faces)
    began = table.time
    while table.view["secret"]:
        table.wait(0.25)
    return table.time - began


def test_the_referees_time_follows_the_route_and_its_level():
    easy, hard = against("easy"), against("hard")
    assert referees_time(easy, THIRD) > referees_time(easy, FIRST) > 2 * referees_time(hard, FIRST)
    assert (easy.scores, easy.get("history")["standings"][0]["name"]) == ([0, 2], "Referee")


def test_one_child_needs_no_seat_and_plays_by_the_same_rules():
    table = against("medium", counts_penalties=True)
    table.roll(FIRST)
    table.land(4, RULEBOOK_ANSWERS[0], seconds=2)
    table.wait(1)
    assert (table.scores, table.view["questions"]) == ([1, 0], [])
    table.roll(SECOND)
    table.land(10, 0)
    table.wait(20)
    assert (table.scores, table.result(2)["wrong"]) == ([0, 1], [1])


@pytest.mark.parametrize("seconds", [3, 14])
def test_one_level_keeps_pace_with_the_player(seconds):
    table = against("keeps-pace", target=99)
    for _ in range(12):
        table.roll(FIRST)
        table.wait(seconds - 0.1)
        table.wait(0.1)
        table.land(4, RULEBOOK_ANSWERS[0], seconds=0.1, ago=0)
        table.wait(1)
    assert referees_time(table, FIRST) == pytest.approx(seconds, rel=0.5)


def test_every_player_gets_an_award_that_is_true():
    (table := Evening()).begin(
        "A", "B", "C", "D", seats=(3, 6, 9, 12), target=2, counts_penalties=True
    )
    for hour, seconds in ((6, 0.5), (3, 1), (3, 1)):
        table.roll(FIRST)
        table.land(9, 0, seconds=0.3)
        table.land(hour, RULEBOOK_ANSWERS[0], seconds=seconds)
        table.wait(1)
    assert [(one["player"], one["reason"]) for one in table.view["awards"]] == [
        (1, "Points: 2"),
        (2, "The quickest find, in round 1"),
        (3, "Bold tries: 3"),
        (4, "Rounds played: 3"),
    ]


def test_a_match_resumed_on_a_later_evening_is_in_its_standings():
    (table := Evening(live=False)).begin("A", "B")
    name = table.view["match"]["id"]
    table.storage.time = table.storage.time.replace(day=27)
    table.begin("C", "D")
    table.post("match/won", tokens=[])
    table.post("match/resume", id=name)
    table.post("match/won", tokens=[1])
    assert [one["name"] for one in table.get("history")["standings"]] == list("ABCD")


def test_a_correction_teaches_once_and_only_while_it_stands():
    table = Evening(live=False)
    table.store.apply(KeepPhoto("photo", run_sync(load_referee().read(open_picture(WEBCAM)))))
    view = table.tap("LayPhoto", id="photo")
    table.restart()
    card = {"roll": view["roll"], "card_id": view["table"]["ring"][3]["card_id"]}
    die = {"roll": view["roll"], "die": "shape"}
    assert [table.tap("Correct", **card, value=name)["learnt"] for name in ("lab-red", "vent")] == [
        1,
        1,
    ]
    assert table.tap("Correct", **die, value="slug")["learnt"] == 2
    table.restart()
    assert [table.tap("Correct", **which)["learnt"] for which in (card, die)] == [1, 0]
    table.post("photos/photo/verdict", {"set": "4=vent", "in_match": 1})
    assert table.view["learnt"] == 0


def test_a_lesson_goes_when_its_correction_is_put_back_on_a_retake():
    (table := Evening(live=False)).begin()
    reading = run_sync(load_referee().read(open_picture(WEBCAM)))
    for name in ("photo", "retake"):
        table.store.apply(KeepPhoto(name, reading))
    roll = table.tap("LayPhoto", id="photo")["roll"]
    assert table.tap("Correct", roll=roll, die="shape", value="slug")["learnt"] == 1
    view = table.tap("LayPhoto", id="retake")
    assert table.tap("Correct", roll=view["roll"], die="shape")["learnt"] == 0
