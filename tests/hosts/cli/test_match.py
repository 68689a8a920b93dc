import csv
from pathlib import Path

import pytest

from scripts.scenes import laying
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS
from tests.support import (
    KIT_RING,
    RULEBOOK_ANSWERS,
    answered,
    box_table,
    kit_table,
    paniclab,
    save,
)


def match(*words):
    return paniclab("match", *words, "--json").json


def scores(board):
    return [player["score"] for player in board["players"]]


def judged(studio, tokens=()):
    for number, index in tokens:
        laying.put_token(studio.rng, studio.table, number, index)
    return match("judge", save(studio, Path("round.jpg")))


def test_an_official_match_from_pictures_to_the_winner():
    match("new", "سارا", "Omid", "--target", 2)
    entries = (
        [("won", "Omid")],
        [("won", "سارا"), ("wrong", "omid")],
        [("wrong", "۲"), ("won", 1)],
    )
    seen = []
    for roll, answer, told in zip(RULEBOOK_ROLLS, RULEBOOK_ANSWERS, entries, strict=True):
        studio = box_table(roll)
        assert answered(studio, judged(studio)) == answer
        seen.append(scores([match(*words) for words in told][-1]))
    assert seen == [[0, 1], [1, 0], [2, 0]]
    assert match("show")["winner"] == "سارا"
    assert "has won" in match("won", "Omid")["message"]
    assert (scores(board := match("undo")), board["winner"]) == ([1, 0], None)


def test_a_guide_match_from_pictures_to_the_winner():
    match("new", "Sara", "Omid", "--rules", "guide", "--target", 2)
    board = judged(kit_table(), [(2, 8)])["match"]
    assert [player["out"] for player in board["players"]] == [False, True]
    board = judged(kit_table(), [(1, 5)])["match"]
    assert (scores(board), board["ring"]) == ([1, 0], list(KIT_RING[5:]))

    # No marker: the match knows the start.
    verdict = judged(kit_table("square square blue right", KIT_RING[5:], None), [(2, 4)])
    assert verdict["start"]["card"] == "circle-blue"
    assert (scores(verdict["match"]), verdict["match"]["lay_out_again"]) == ([1, 1], True)

    verdict = judged(kit_table("star star blue left"), [(2, 11), (1, 3)])
    assert "On the right card: Omid. Out for this round: Sara." in verdict["message"]
    assert verdict["match"]["winner"] == "Omid"


def test_a_ring_or_a_marker_that_the_match_does_not_expect():
    match("new", "Sara", "Omid", "--rules", "guide")
    judged(kit_table(), [(1, 5)])
    assert judged(kit_table(ring=KIT_RING[5:], start=3))["causes"] == ["no-start"]
    other = [KIT_RING[0], *KIT_RING[5:-1]]
    verdict = judged(kit_table(ring=other))
    assert verdict["causes"] == ["ring-differs"]
    assert "Missing: blue star. Should not be there: red star." in verdict["message"]
    match("relay")
    assert judged(kit_table(ring=other))["status"] == "ok"


def test_tiles_that_changed_places_are_named():
    match("new", "Sara", "Omid")
    judged(box_table())
    match("won", "Sara")
    ring = list(RULEBOOK_RING)
    ring[1], ring[8] = ring[8], ring[1]
    assert (
        "vent (number 2) and orange striped slug (number 9)"
        in judged(box_table(ring=ring))["message"]
    )


def test_an_earlier_round_is_scored_by_its_number():
    match("new", "A", "B")
    match("skip")
    match("won", "B")
    assert scores(match("won", "A", "--round", 1)) == [1, 1]
    assert (scores(board := match("skip", "--round", 2)), board["round"]) == ([1, 0], 3)
    assert "Round 9 is not being played" in match("wrong", "A", "--round", 9)["message"]


def test_play_goes_on_after_a_tie():
    match("new", "A", "B", "C", "--rules", "guide", "--target", 1)
    assert (scores(board := match("won", "A", "B")), board["winner"]) == ([1, 1, 0], None)
    assert match("won", "C")["winner"] is None
    assert match("won", "B")["winner"] == "B"


def test_who_is_out_cannot_win_and_all_out_ends_the_round():
    match("new", "A", "B", "--rules", "guide")
    match("wrong", "A")
    assert match("won", "A")["status"] == "error"
    assert match("wrong", "B")["round"] == 2
    assert [player["out"] for player in match("undo")["players"]] == [True, False]


def test_a_match_can_be_left_and_resumed():
    name = match("new", "A", "B")["id"]
    match("won", "B")
    paniclab("match", "leave")
    assert "No match" in match("show")["message"]
    match("new", "C", "D")
    assert len(paniclab("match", "list", "--json").lines) == 2
    assert scores(match("resume", name)) == [0, 1]


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["A"], "2 to 10"),
        (list("ABCDEFGHIJK"), "2 to 10"),
        (["Sara", "SARA"], "Two players"),
        (["علی", "علي"], "Two players"),
        (["A", " "], "printable"),
        (["A", "\u200f\u3164"], "printable"),
        (["علیرضا", "علی\u200cرضا"], "Two players"),
        (["A", "\x1b[2J"], "printable"),
        (["A", "B", "--target", 0], "points to win"),
    ],
)
def test_a_match_that_cannot_be_played(words, says):
    assert says in match("new", *words)["message"]


def test_names_are_found_however_they_were_typed():
    board = match("new", "سارا\u200f", "علی\u200cرضا")
    assert [player["name"] for player in board["players"]] == ["سارا", "علی\u200cرضا"]
    assert [scores(match("won", name)) for name in ("سارا", "عليرضا")] == [[1, 0], [1, 1]]


def test_a_photo_that_scored_is_corrected_by_judging_it_again():
    match("new", "Sara", "Omid", "--rules", "guide")
    assert scores(judged(kit_table(), [(1, 5), (2, 3)])["match"]) == [1, 0]
    assert scores(match("judge", "round.jpg")["match"]) == [1, 0]
    assert scores(match("judge", "round.jpg", "--dice", "triangle")["match"]) == [0, 1]
    assert scores(match("judge", "round.jpg", "--dice", "circle")["match"]) == [1, 0]


def test_export_keeps_names_as_text_and_other_files_as_they_are():
    names = ["=SUM(A1)", "007", "May 5", 'Sara, "S"']
    match("new", *names)
    rows = list(csv.DictReader(paniclab("match", "export").out.splitlines()))
    assert [row["player"] for row in rows] == ["'=SUM(A1)", "'007", "'May 5", 'Sara, "S"']
    assert [paniclab("match", "export", "--out", "all.csv").code for _ in range(2)] == [0, 0]
    Path("mine.csv").write_text("eggs")
    assert paniclab("match", "export", "--out", "mine.csv").code == 1
    assert Path("mine.csv").read_text() == "eggs"


def test_a_data_folder_that_is_a_file(home):
    home.write_text("eggs")
    ran = paniclab("match", "list")
    assert (ran.code, str(home) in ran.err) == (1, True)


def test_a_typed_ring_of_a_thousand_cards():
    ring = ["star-red"] * 999 + ["circle-blue"]
    ran = paniclab("solve", "--ring", " ".join(ring), "--dice", "circle blue down", "--json")
    assert (ran.json["answer"]["position"], len(ran.json["remove"])) == (1000, 999)
