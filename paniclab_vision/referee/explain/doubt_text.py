"""Put a doubt into words: what cannot be seen, and how to mend that.

The advice suits a photo and a live camera alike.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from paniclab_vision.game.dice import SHAPE_DICE
from paniclab_vision.locales import Text, listed, sentences
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Doubt, Status, Verdict

WHOLE_TABLE_ADVICE = {
    "no-game": Text(
        "I see no ring of cards. Lay the ring, and point the camera down at all of it."
    ),
    "ring-cut": Text(
        "Part of the ring is outside the picture. Move the camera back until every card is in view."
    ),
    "ring-open": Text("The ring has a wide gap. Close it up, or move whatever lies on it."),
    "two-rings": Text(
        "I see two rings, and cannot tell which one is being played. Show me only one."
    ),
    "no-color": Text(
        "The picture has no colour, and colours decide the game. Switch the camera to colour."
    ),
    "no-start": Text(
        "I cannot tell which card is the start. Put the start marker right beside it."
    ),
    "start-conflict": Text(
        "The start marker is not at the card that was found last. Move it there."
    ),
    "lab-missing": Text("The rolled lab is not in the ring. Put it back, or roll again."),
    "lab-twice": Text("I see the rolled lab twice. Take one of the two away."),
    "mirror": Text("I cannot tell whether this picture is mirrored. Move the camera closer."),
    "ring-differs": Text(
        "This is not the ring that the match expects. Put it right, or play it as it is."
    ),
    "extra-dice": Text("I see more than four dice. Take away those that were not rolled."),
    "die-leaning": Text("A die is leaning, with no side clearly up. Roll it again."),
}
REMEDIES = {
    "glare": Text("Glare washes it out. Turn the flash off, or move the lamp to one side."),
    "blur": Text("The picture is blurred. Hold the camera still, and let it focus on the table."),
    "dark": Text("The table is dark. Add light."),
    "too-small": Text("The table is too small in the picture. Move the camera closer."),
}
"""For each flaw of a picture. Where there is one, it replaces the usual advice."""
_CLOSER = Text("Move the camera closer, and point it straight down.")
_CARD_ADVICE = {
    "covered": Text("Lift your hands, and anything else that covers it."),
    "overlapped": Text("Pull the cards there apart."),
    "face-down": Text("Turn the card face up."),
    "sideways": Text("Turn its arrows along the ring."),
    "unclear": _CLOSER,
    "disputed": Text("You once called it another card, so please say which it is."),
}
"""By what follows `tile-` or `lab-` in a cause."""
_DIE_NAMES = {"arrow": "lab", **dict.fromkeys(SHAPE_DICE, "shape")}
_MOST_NAMED_DICE = 2
_MOST_TOLD = 2
_PUBLIC_CAUSES = {
    "start-conflict": "no-start",
    **dict.fromkeys(("extra-dice", "die-unclear", "die-leaning"), "die-unseen"),
    **dict.fromkeys(("lab-twice", "gap", "stray", "order"), "tile-unseen"),
    **{f"tile-{trouble}": "tile-unseen" for trouble in _CARD_ADVICE},
    **{f"lab-{trouble}": "lab-direction" for trouble in _CARD_ADVICE},
}
"""Programs know these under wider names."""


def unsure(
    table: Table, doubts: Sequence[Doubt], guesses: Mapping[Doubt, str], flaw: str | None = None
) -> Verdict:
    """The verdict that declines a table.

    `guesses` holds the likeliest card or face for each doubt, to show the correction's form.
    """
    public = [replace(it, cause=_PUBLIC_CAUSES.get(it.cause, it.cause)) for it in doubts]
    cards = (guesses[doubt] for doubt in doubts if doubt.place is not None and doubt in guesses)
    options = [f"--set {card}" for card in dict.fromkeys(cards)]
    if faces := {doubt.die: guesses[doubt] for doubt in doubts if doubt.die}:
        options.append(f'--dice "{" ".join(faces.values())}"')
    if any(doubt.cause == "no-start" for doubt in public):
        options.append("--start N")
    if flaw:
        public.insert(1, Doubt(flaw))
    return Verdict(
        Status.UNSURE,
        sentences(*_sentences(doubts, flaw)),
        table=table,
        doubts=tuple(dict.fromkeys(public)),
        correction=" ".join(options) or None,
    )


def _sentences(doubts: Sequence[Doubt], flaw: str | None) -> list[Text]:
    """Say the first two causes of doubt, with their advice or the picture's remedy."""
    if flaw and doubts[0].cause == "no-game":
        return [Text("I cannot make out a ring of cards."), REMEDIES[flaw]]
    causes = list(dict.fromkeys(doubt.cause for doubt in doubts))[:_MOST_TOLD]
    told = [
        _problem_and_advice(cause, [doubt for doubt in doubts if doubt.cause == cause])
        for cause in causes
    ]
    if flaw:
        return [*(parts[0] for parts in told), REMEDIES[flaw]]
    return list(dict.fromkeys(text for parts in told for text in parts))


def _problem_and_advice(cause: str, doubts: Sequence[Doubt]) -> list[Text]:
    """What is wrong, and then any advice that a remedy would replace."""
    if cause in WHOLE_TABLE_ADVICE:
        return [WHOLE_TABLE_ADVICE[cause]]
    if cause.startswith("die-"):
        return _unread_dice_problem_and_advice(cause, doubts)
    numbers = sorted(doubt.place + 1 for doubt in doubts if doubt.place is not None)
    positions = listed(Text("number {position}", position=number) for number in numbers)
    if cause == "gap":
        return [
            Text("A card may lie hidden beside {positions}.", positions=positions),
            Text("Lift your hands, pull the cards apart and close any gap."),
        ]
    if cause in ("stray", "order"):
        return [
            Text("I cannot tell the order of the cards beside {positions}.", positions=positions),
            Text("Put them back in line."),
        ]
    what, trouble = cause.split("-", 1)
    if what == "lab":
        text = Text("I cannot tell which way the lab at {positions} points.", positions=positions)
    else:
        text = Text(
            "The answer depends on what lies at {positions}, and I cannot see that well.",
            positions=positions,
        )
    return [text, _CARD_ADVICE[trouble]]


def _unread_dice_problem_and_advice(cause: str, doubts: Sequence[Doubt]) -> list[Text]:
    names = dict.fromkeys(_DIE_NAMES.get(str(doubt.die), str(doubt.die)) for doubt in doubts)
    if len(names) > _MOST_NAMED_DICE:
        return [Text("I cannot read the dice."), Text("Roll all four in plain view.")]
    dice = listed(Text("the {die} die", die=Text(name)) for name in names)
    advice = _CLOSER if cause == "die-unclear" else Text("Put it in plain view, inside the ring.")
    return [Text("I cannot read {dice}.", dice=dice), advice]
