"""The score sheet's rulings: a row for each roll, and taps that set a value in their own row."""

import pytest

from paniclab_vision.session.roll import TRANSITIONS, Phase
from paniclab_vision.tracking.observations import DiceLifted, DiceSettled
from scripts.scenes.film import RULEBOOK_ROLLS
from tests.session.scripted import Evening
from tests.support import KIT_RING, RULEBOOK_ANSWERS

FIRST, SECOND, THIRD = RULEBOOK_ROLLS
BLUE_CIRCLE = "circle circle blue down"
WRONG_CARD = 10


def live(seats=(3, 9), **fields):
    (table := Evening()).begin("Ann", "Ben", seats=seats, **fields)
    return table


def photographed(**fields):
    (table := Evening(live=False)).begin("Ann", "Ben", **fields)
    return table


def kit():
    table = Evening(KIT_RING, live=False)
    table.marker = 0
    table.begin("Ann", "Ben", rules="guide")
    return table


def race(table, first, *wrong):
    table.roll(FIRST)
    for hour in wrong:
        table.land(hour, WRONG_CARD)
    table.land(first, RULEBOOK_ANSWERS[0])
    table.wait(1)


def rows(table):
    return [(row["won"], row["wrong"], row["mark"]) for row in table.get("sheet")["rounds"]]


def swap_seats(table):
    table.tap("Seat", player=1, hour=9)
    table.tap("Seat", player=2, hour=3)


def test_every_phase_has_its_transitions_and_can_be_reached():
    reached = {phase for moves in TRANSITIONS.values() for phase in moves.values()}
    assert (set(TRANSITIONS), set(Phase) - reached) == (set(Phase), {Phase.RING_ONLY})


def test_swapped_seats_move_no_earlier_point():
    table = live(target=3)
    for _ in range(2):
        race(table, 3)
    swap_seats(table)
    race(table, 3)
    assert (table.scores, table.view["match"]["winner"], table.questions) == ([2, 1], None, [])


def test_an_old_question_answered_after_taking_seats_again_changes_only_its_round():
    table = live(seats=(3,))
    race(table, 3)
    race(table, 9)
    table.tap("AwaitHands", players=[1, 2])
    for hour in (9, 3):
        table.land(hour, 0)
    race(table, 9)
    table.claim(2)
    assert [row[0] for row in rows(table)] == [[1], [2], [1]]
    assert table.view["seats"] == {"Ann": 9, "Ben": 3}


def test_an_answer_stands_when_seats_are_swapped_after_it():
    table = live(seats=(3,))
    race(table, 9)
    table.claim(2)
    swap_seats(table)
    race(table, 9)
    assert (table.scores, table.view["seats"]) == ([1, 1], {"Ann": 9, "Ben": 3})


def test_not_a_player_shows_and_can_be_taken_back():
    table = live(seats=(3,))
    race(table, 9)
    (stranger,) = table.claim(None)["strangers"]
    race(table, 9)
    assert (stranger["hour"], table.scores, table.questions) == (9, [0, 0], [])
    assert table.tap("Readmit", hour=stranger["side"])["strangers"] == []
    table.claim(2)
    table.wait(1)
    assert (table.scores, table.view["seats"]["Ben"]) == ([0, 2], 9)


def test_two_photos_are_two_rounds_though_the_first_is_unscored():
    table = photographed()
    table.photo(FIRST)
    table.photo(SECOND)
    assert rows(table) == [([], [], "unscored"), ([], [], None)]
    for number in (1, 2):
        table.tap("Win", round=number, players=[number])
    assert (table.scores, rows(table)) == ([1, 1], [([1], [], None), ([2], [], None)])


def test_the_same_won_from_a_second_device_that_has_caught_up():
    table = photographed()
    for _ in range(2):
        table.tap("Win", players=[1], **table.aim)
    assert table.scores == [1, 0]


@pytest.mark.parametrize("was_read", [False, True])
def test_won_during_a_read_then_a_reload_and_the_photo_again(was_read):
    table = photographed()
    table.photo(FIRST)
    table.tap("Win", players=[1], **table.aim)
    table.tap("AnnouncePhoto", file_bytes=5000)
    table.tap("Win", players=[2], **table.aim)
    if was_read:
        name = table.keep_photo(SECOND, 5000)
        assert table.view["photo"] == name
    table.restart()
    table.tap("AnnouncePhoto", file_bytes=5000)
    table.tap("LayPhoto", id=(name := table.keep_photo(None if was_read else SECOND, 5000)))
    table.tap("Win", players=[2], **table.aim)
    assert (table.scores, table.view["photo"], len(rows(table))) == ([1, 1], name, 2)


def test_a_match_that_is_won_during_a_read_keeps_the_photo():
    table = photographed(target=1)
    table.tap("AnnouncePhoto", file_bytes=5000)
    table.tap("Win", players=[2], **table.aim)
    table.keep_photo(FIRST, 5000)
    view = table.view
    assert (view["match"]["winner"], view["round"]["picture"]) == ("Ben", view["roll"])


def test_wrong_on_two_rolls_that_nobody_won():
    table = photographed()
    for faces in (FIRST, SECOND):
        table.photo(faces)
        for _ in range(2):
            table.tap("Penalise", player=1, **table.aim)
    assert [row[1] for row in rows(table)] == [[1], [1]]


def test_with_no_photo_a_round_lasts_until_next_round():
    table = photographed()
    table.tap("Win", players=[1], **table.aim)
    table.tap("Penalise", player=2, **(aim := table.aim))
    for _ in range(2):
        table.tap("NextRound", **aim)
    assert rows(table) == [([1], [2], None), ([], [], None)]


def test_a_point_stays_when_its_owners_penalty_is_lifted():
    table = photographed()
    table.photo(FIRST)
    table.tap("Win", players=[1], **table.aim)
    for counts in (True, False):
        table.tap("Penalise", player=1, counts=counts, **table.aim)
    assert (table.scores, rows(table)) == ([1, 0], [([1], [], None)])


def test_a_retake_two_rounds_later_is_the_same_roll():
    table = photographed()
    roll, lay = table.photo(FIRST)["roll"], (table.faces, table.spots)
    table.tap("Win", players=[1], **table.aim)
    for faces in (SECOND, THIRD):
        table.photo(faces)
        table.tap("Win", players=[2], **table.aim)
    table.restart()
    (table.faces, table.spots), table.turn = lay, 2
    assert (table.photo()["roll"], table.aim["round"]) == (roll, 1)
    table.tap("Win", players=[1], **table.aim)
    assert (table.scores, len(rows(table))) == ([1, 2], 3)


@pytest.mark.parametrize(("is_same", "scores"), [(True, [1, 0]), (False, [2, 0])])
def test_a_photo_in_which_one_die_has_moved_is_asked_about(is_same, scores):
    table = photographed()
    table.photo(FIRST)
    table.tap("Win", players=[1], **table.aim)
    table.spots[0] = table.spots[0] + 1
    roll = table.photo()["roll"]
    assert table.questions == [("same-roll", 2)]
    for _ in range(2):
        table.tap("SameRoll", roll=roll, is_same=is_same)
    table.tap("Win", players=[1], **table.aim)
    assert (table.scores, table.questions) == (scores, [])


def test_a_roll_that_is_gone_after_a_restart_stays_unscored():
    table = live()
    table.roll(FIRST)
    table.faces, table.spots = SECOND.split(), [-spot for spot in table.spots]
    table.restart()
    assert rows(table) == [([], [], "unscored"), ([], [], None)]


def test_a_roll_that_stays_undecided_while_it_is_raced_stays_unscored():
    table = live()
    table.roll("slug purple ? blue-white")
    table.land(3, 5)
    race(table, 9)
    assert rows(table) == [([], [], "unscored"), ([2], [], None)]


def test_nothing_is_played_in_the_lobby():
    table = live(awaits_go=True, handicaps=[{}, {"level": "hard"}])
    race(table, 3)
    table.roll(SECOND)
    table.wait(30)
    assert (table.view["is_lobby"], len(table.events("verdict"))) == (True, 2)
    table.tap("Go")
    table.land(3, RULEBOOK_ANSWERS[1])
    table.wait(30)
    assert rows(table) == [([], [], None)]
    race(table, 3)
    assert rows(table) == [([1], [], None)]


def test_a_throw_between_the_end_and_the_rematch_is_no_round():
    table = live(target=1, handicaps=[{}, {"level": "hard"}])
    race(table, 3)
    table.roll(SECOND)
    table.begin("Ann", "Ben", handicaps=[{}, {"level": "hard"}], rematch_of=table.aim["match"])
    table.wait(30)
    race(table, 3)
    assert rows(table) == [([1], [], None)]


def test_the_opponent_does_not_race_while_the_camera_is_lost():
    table = live(handicaps=[{}, {"level": "hard"}])
    table.roll(FIRST)
    table.see(is_away=True, seconds=30)
    table.wait(30)
    table.roll(SECOND)
    assert (table.scores, rows(table)[0]) == ([0, 0], ([], [], "unscored"))


@pytest.mark.parametrize("is_scored", [True, False])
@pytest.mark.parametrize(("faces", "gone"), [(BLUE_CIRCLE, 5), ("square square green down", 1)])
def test_the_closed_ring_with_the_old_dice_waits_for_a_roll(faces, gone, is_scored):
    table = kit()
    table.photo(faces)
    if is_scored:
        table.tap("Win", players=[1], **table.aim)
    table.lay(KIT_RING[gone:])
    view = table.photo()
    assert (view["state"], view["verdict"], view["notices"]) == ("waiting", None, [])
    verdict = table.post(f"photos/{view['photo']}/verdict", {"in_match": 1})
    assert (verdict["causes"], verdict["answer"]) == (["no-roll"], None)
    assert table.photo("star star blue down")["verdict"]["start"]["card"] == KIT_RING[gone]
    assert table.aim["round"] == 2


@pytest.mark.parametrize("gone", [0, 5])
def test_after_an_unscored_roll_the_next_ring_shows_whether_its_cards_left(gone):
    table = kit()
    table.photo(BLUE_CIRCLE)
    table.lay(KIT_RING[gone:])
    before = table.photo("star star blue down")
    after = table.tap("Win", round=1, players=[1])
    assert before["verdict"]["status"] == "ok"
    assert (after["verdict"], after["match"]["ring"]) == (
        before["verdict"],
        before["match"]["ring"],
    )


def test_the_cameras_penalty_is_proposed_and_can_be_counted_later():
    table = live()
    race(table, 9)
    race(table, 3, 9)
    assert (table.scores, table.questions) == ([1, 1], [("penalty", 2)])
    assert table.events("race")[-1]["wrong"] == ["Ben"]
    table.roll(SECOND)
    assert (table.questions, table.result(2)["mark"]) == ([], "proposed")
    table.tap("Penalise", round=2, player=2)
    assert table.scores == [1, 0]


def test_agreeing_with_the_camera_stands_through_a_correction():
    table = live()
    race(table, 3)
    table.tap("Win", players=[1], **table.aim)
    table.tap("Correct", roll=table.view["roll"], die="pattern", value="striped")
    assert table.scores == [1, 0]


def test_dice_that_are_lifted_and_thrown_again_make_one_round():
    table = live()
    table.roll(SECOND)
    table.land(9, WRONG_CARD, chance=0.6)
    table.see(DiceLifted())
    table.land(9, RULEBOOK_ANSWERS[1])
    assert (table.view["state"], len(table.events("withdrawn"))) == ("waiting", 1)
    table.restart()
    table.see(DiceLifted())
    table.faces = FIRST.split()
    table.see(DiceSettled(table.time + 0.3, table.reading()), seconds=0.5)
    table.land(3, RULEBOOK_ANSWERS[0])
    table.wait(1)
    assert (rows(table), len(table.events("race"))) == ([([1], [], None)], 1)


def test_dice_that_are_lifted_and_gathered_close_their_round():
    table = live()
    table.roll(FIRST)
    table.see(DiceLifted())
    race(table, 9)
    assert rows(table) == [([], [], None), ([2], [], None)]


def test_a_rematch_on_two_devices_is_one_match():
    table = photographed(target=1)
    old = table.post("match/won", tokens=[1])["match"]["id"]
    for _ in range(2):
        table.begin("Ann", "Ben", rematch_of=old)
    assert len(table.get("matches")["matches"]) == 2


def test_an_empty_match_and_a_clock_a_year_ahead_leave_the_standings_alone():
    table = Evening(live=False)
    today = table.storage.time
    for time, names in ((today.replace(year=2027), ("Cy", "Di")), (today, ("Ann", "Ben"))):
        table.storage.time = time
        table.begin(*names)
        table.post("match/won", tokens=[1])
    table.begin("Ann", "Ben")
    standings = table.get("history")["standings"]
    assert [(one["name"], one["matches"]) for one in standings] == [("Ann", 1), ("Ben", 1)]
    assert table.get("regulars")["last"]["players"][0]["name"] == "Ann"


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("match/won", {"tokens": [2], "round": 1, "replace": "false"}),
        ("match/won", {"tokens": ["2"]}),
        ("match/won", {"tokens": [1.9]}),
        ("match/won", {"tokens": [True]}),
        ("match", {"players": ["A", None]}),
        ("table/Seat", {"player": 1, "hour": float("nan")}),
        ("qr-code", {"text": "\ud800"}),
    ],
)
def test_a_value_of_another_type_is_refused(path, fields):
    table = photographed()
    table.post("match/won", tokens=[1])
    assert (table.ask("POST", path, **fields)[0], table.scores) == (400, [1, 0])
