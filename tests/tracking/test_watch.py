"""`watch --json` on drawn films."""

from pathlib import Path

import pytest

from scripts.scenes import laying
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio
from scripts.scenes.table import Prop
from tests.support import KIT_RING, RULEBOOK_ANSWERS, answered, index_at, kit_table, paniclab
from tests.tracking.films import laid_table


@pytest.fixture
def studio():
    studio = Studio(RULEBOOK_RING, "box", 2)
    studio.hold(0.3)
    return studio


def play(studio, faces=RULEBOOK_ROLLS[0]):
    settled = studio.throw(faces)
    studio.hold(0.8)
    return settled


def watch(studio, *options):
    ran = paniclab("watch", "--json", "--source", studio.write(Path("game.mp4")), *options)
    assert ran.code == 0
    return ran.lines


def only(kind, events):
    return [event for event in events if event["event"] == kind]


def test_one_verdict_for_each_roll_soon_after_it_lies_still(studio):
    settled = [play(studio, faces) for faces in RULEBOOK_ROLLS]
    verdicts = only("verdict", watch(studio))
    assert tuple(answered(studio, verdict) for verdict in verdicts) == RULEBOOK_ANSWERS
    assert all(
        0 <= each["time"] - then <= 0.5 for each, then in zip(verdicts, settled, strict=True)
    )


@pytest.mark.parametrize(("hidden", "answers"), [(5, [6]), (19, [6, 5])])
def test_a_ring_that_was_whole_has_not_lost_a_tile(studio, hidden, answers):
    """A tile lies squarely on its neighbour, and the gap is closed. Only the answer's matters."""
    play(studio, RULEBOOK_ROLLS[1])
    tiles = studio.table.tiles
    places = [tile.at for tile in tiles]
    for behind, share in enumerate((1, 0.8, 0.6, 0.4, 0.2), 1):
        at = hidden - behind
        tiles[at].at = places[at] + share * (places[at + 1] - places[at])
    tiles[hidden - 1].turn, tiles[hidden - 1].layer = tiles[hidden].turn, 1
    studio.hold(0.5)
    play(studio)
    studio.hold(2)
    events = watch(studio)
    assert [answered(studio, verdict) for verdict in only("verdict", events)] == answers
    assert len(only("doubt", events)) == 2 - len(answers)


def test_the_same_roll_twice_running(studio):
    play(studio)
    play(studio)
    assert [answered(studio, verdict) for verdict in only("verdict", watch(studio))] == [5, 5]


def nudge(studio):
    studio.nudge(45, -20, 0.05)


def dim(studio):
    studio.light = 0.5


def shade_the_dice(studio):
    for die in studio.table.dice:
        studio.table.props.append(Prop("hand", die.at - (0, 130), 0, 1))
    studio.hold(0.8)
    studio.table.props = []


@pytest.mark.parametrize("disturb", [nudge, dim, shade_the_dice])
def test_a_disturbance_is_no_new_roll(studio, disturb):
    play(studio)
    disturb(studio)
    studio.hold(1)
    second = play(studio, RULEBOOK_ROLLS[1])
    _, last = only("verdict", watch(studio))
    assert last["time"] >= second
    assert answered(studio, last) == RULEBOOK_ANSWERS[1]


def test_the_ring_is_remembered_under_a_hand(studio):
    laying.put_hand(studio.rng, studio.table, studio.table.tiles[0].at * 0.6)
    play(studio)
    (verdict,) = only("verdict", watch(studio))
    assert answered(studio, verdict) == 5


def test_tiles_that_change_places_are_noticed_and_a_secret_answer_follows(studio):
    play(studio)
    one, other = studio.table.tiles[2], studio.table.tiles[5]
    one.name, other.name = other.name, one.name
    studio.hold(0.8)
    play(studio)
    events = watch(studio)
    assert "Changed places" in only("ring", events)[-1]["changes"][0]
    assert [answered(studio, event) for event in only("verdict", events)] == [5, 2]
    assert [answered(studio, event) for event in only("revised", events)] == [2]


SEATS = ("--seat", "Ann=3", "--seat", "Bo=6", "--seat", "Cy=9")


def test_the_race_names_the_first_right_hand_and_the_wrong_one():
    studio = laid_table(30)
    settled = studio.throw(RULEBOOK_ROLLS[0])
    studio.land(9, 18, settled + 0.7)
    studio.land(3, 5, settled + 0.9, grip="flat")
    studio.land(6, 5, settled + 1.1)
    studio.hold(2.2)
    (race,) = only("race", watch(studio, *SEATS))
    assert (race["first"], race["close"], race["wrong"]) == ("Ann", [], ["Cy"])
    assert race["time"] - (settled + 0.9) < 1.2


def test_a_dead_heat_is_left_to_the_table():
    studio = laid_table(30)
    settled = studio.throw(RULEBOOK_ROLLS[0])
    studio.land(3, 5, settled + 0.8)
    studio.land(6, 5, settled + 0.81)
    studio.hold(1.9)
    (race,) = only("race", watch(studio, *SEATS))
    assert (race["first"], sorted(race["close"])) == (None, ["Ann", "Bo"])


def test_the_rollers_hand_shows_nothing(studio):
    settled = studio.throw(RULEBOOK_ROLLS[0])
    studio.land(6, 5, settled - 0.2, stay=3)
    studio.hold(2.5)
    events = watch(studio)
    assert (len(only("verdict", events)), only("shown", events)) == (1, [])


def test_a_shrinking_ring_and_tokens():
    studio = kit_table()
    play(studio, "circle circle blue down")
    for number, index in ((2, 8), (1, 5)):
        laying.put_token(studio.rng, studio.table, number, index)
        studio.hold(0.9)
    studio.lay(KIT_RING[5:])
    laying.put_marker(studio.rng, studio.table, 0)
    studio.table.dice = []
    studio.hold(0.5)
    play(studio, "square star green left")
    events = watch(studio)
    first, second = only("verdict", events)
    assert (first["answer"]["card"], len(first["ring"])) == ("circle-blue", 12)
    assert (index_at(studio, second["answer"]["center"]), len(second["ring"])) == (2, 7)
    wrong, right = only("tokens", events)
    assert (wrong["wrong"], right["right"]) == ([2], [1])
    assert [event["time"] for event in only("shown", events)] == [right["time"]]


def test_a_missing_die_gives_no_verdict(studio):
    studio.roll(RULEBOOK_ROLLS[0])
    studio.table.dice.pop()
    studio.hold(1.5)
    events = watch(studio)
    assert (len(only("ring", events)), only("verdict", events)) == (1, [])
