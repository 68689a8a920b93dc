"""Each slip that the coach names leads to its card, by a walk that is not the rules' own."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from paniclab_vision.api.views.practice import practice_view
from paniclab_vision.game import cards
from paniclab_vision.game.dice import DICE
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.typed_table import solve
from scripts.scenes.film import RULEBOOK_RING
from tests.support import paniclab

OTHER = {"slug": "tentacle", "orange": "purple", "striped": "dotted"}
OTHER |= {other: one for one, other in OTHER.items()}
SLIP_WORDS = {
    "other way": "other-way",
    "starting at": "wrong-lab",
    "missing the vent": "missed-vent",
    "forgetting": "forgotten-room",
    "twin": "twin",
}


def walk(ring, amoeba, at, way, *, overlooked=(), missed_vent=None):
    amoeba, rooms = list(amoeba), 0
    for _ in range(1000):
        at = (at + way) % len(ring)
        if at == missed_vent:
            missed_vent = None
        elif ring[at] == "vent":
            while ring[at := (at + way) % len(ring)] != "vent":
                pass
        elif at not in overlooked and ring[at].startswith("mutation"):
            if (rooms := rooms + 1) == 4:
                return at
            trait = ("shape", "color", "pattern").index(ring[at].split("-")[1])
            amoeba[trait] = OTHER[amoeba[trait]]
        elif at not in overlooked and ring[at] == "-".join(amoeba):
            return at
    return None


@settings(max_examples=200)
@given(
    st.sampled_from([cards.BOX, cards.BOX_WITHOUT_ROOMS, cards.BOX_WITHOUT_VENTS]).flatmap(
        st.permutations
    ),
    st.tuples(*map(st.sampled_from, DICE["box"].values())),
    st.sets(st.sampled_from(["lab-red", "lab-blue"])),
)
def test_a_named_slip_leads_to_its_card(dealt, faces, turned):
    ring, (*amoeba, lab, arrow) = [card.name for card in dealt], faces
    typed = " ".join(name + ":reversed" * (name in turned) for name in ring)
    verdict = solve(typed, JudgeOptions(dice=" ".join(faces))).to_dict()

    def leaving(name):
        return ring.index(name), 1 if (arrow == "white") != (name in turned) else -1

    start, way = leaving(f"lab-{lab}")
    named = [one for one in verdict["why_not"] if one["slip"]]
    told = [
        (one, sentence)
        for one in named
        for sentence in one["reason"].split(". ")
        if sentence.startswith(("You get here", "It is the twin"))
    ]
    assert {one["position"] for one, _ in told} == {one["position"] for one in named}
    for one, sentence in told:
        last_words = sentence.replace(",", "").rstrip(".").split()
        at = next((int(word) - 1 for word in last_words if word.isdigit()), None)
        match next(slip for words, slip in SLIP_WORDS.items() if words in sentence):
            case "other-way":
                reached = walk(ring, amoeba, start, -way)
            case "wrong-lab":
                reached = walk(ring, amoeba, *leaving(f"lab-{last_words[-2]}"))
            case "missed-vent":
                assert ring[at] == "vent"
                reached = walk(ring, amoeba, start, way, missed_vent=at)
            case "forgotten-room" if at is None:
                rooms = [place for place, name in enumerate(ring) if name.startswith("mutation")]
                reached = walk(ring, amoeba, start, way, overlooked=rooms)
            case slip:
                assert slip != "twin" or one["position"] not in verdict["path"]
                assert ring[at].startswith("mutation") == (slip == "forgotten-room")
                reached = walk(ring, amoeba, start, way, overlooked=[at])
        assert reached == one["position"] - 1
    if verdict["answer"] and (astray := walk(ring, amoeba, start, -way)) is not None:
        slips = {one["position"]: one["slip"] for one in named}
        assert astray + 1 == verdict["answer"]["position"] or slips[astray + 1] == "other-way"


def test_the_json_gives_the_coachs_reasons():
    dice = "tentacle purple striped yellow white"
    verdict = paniclab("solve", "--ring", " ".join(RULEBOOK_RING), "--dice", dice, "--json").json
    assert verdict["steps"][1]["reason"] == (
        "This one is a slug; ours is a tentacle. This one has dots; ours has stripes."
    )
    assert verdict["why_not"][17]["reason"].startswith("The amoeba is inside the vents")
    slips = {one["slip"] for one in verdict["why_not"]}
    assert slips >= {"other-way", "missed-vent", "forgotten-room", "wrong-lab"}
    assert verdict["why_not"][2]["slip"] == "forgotten-room"
    assert verdict["why_not"][2]["reason"].endswith("by starting at the blue lab.")
    assert len(verdict["hints"]) == 3


def test_the_first_hint_names_a_card_to_look_for_only_if_that_is_the_answer():
    for seed in range(100):
        verdict = practice_view("full", seed, "en")["verdict"]
        sought = re.fullmatch(r"Look for the (\w+) (\w+) (\w+)\.", verdict["hints"][0])
        assert bool(sought) != any(step["move"] == "mutate" for step in verdict["steps"])
        assert not sought or verdict["answer"]["card"] == sought.expand(r"\3-\1-\2")


def test_practice_never_names_the_answers_number():
    for seed in range(40):
        view = practice_view("full", seed, "en")
        number = re.compile(rf"number {view['verdict']['answer']['position']}\b")
        is_found = view["verdict"]["steps"][-1]["move"] == "found"
        assert not (is_found and any(map(number.search, view["nudges"])))
