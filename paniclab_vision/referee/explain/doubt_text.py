"""A doubt in words: what cannot be seen, and how to mend that."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from paniclab_vision.game.dice import SHAPE_DICE
from paniclab_vision.locales import Text, listed, sentences
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Doubt, Status, Verdict

_WHOLE_TABLE = {
    "no-game": Text(
        "I see no ring of cards. Lay the ring and take the picture from above, "
        "with all of it in view."
    ),
    "ring-cut": Text(
        "Part of the ring is outside the picture. Move the camera back until every card is in view."
    ),
    "ring-open": Text("The ring has a wide gap. Close it up, or move whatever lies on it."),
    "two-rings": Text(
        "I see two rings, and cannot tell which one is being played. Show me only one."
    ),
    "no-color": Text("The picture has no colour, and colours decide the game. Take it in colour."),
    "no-start": Text(
        "I cannot tell which card is the start. Put the start marker right beside it."
    ),
    "start-conflict": Text(
        "The start marker is not at the card that was found last. Move it there."
    ),
    "lab-missing": Text("The rolled lab is not in the ring. Put it back, or roll again."),
    "lab-twice": Text("I see the rolled lab twice. Take one of the two away."),
    "mirror": Text("I cannot tell whether this picture is mirrored. Take a sharper one."),
    "ring-differs": Text(
        "This is not the ring that the match expects. Mend it, or play it as it lies."
    ),
    "extra-dice": Text("I see more than four dice. Take away those that were not rolled."),
}
REMEDIES = {
    "glare": Text("Glare washes it out. Turn the flash off, or move the lamp to one side."),
    "blur": Text("The picture is blurred. Hold the camera still, and let it focus on the table."),
    "dark": Text("The table is dark. Add light."),
    "too-small": Text("The table is too small in the picture. Move the camera closer."),
}
"""For each flaw of a picture. Where there is one, it replaces the usual advice."""
_DIE_NAMES = {"arrow": "lab", **dict.fromkeys(SHAPE_DICE, "shape")}
# Programs know these under wider names.
_PUBLIC_CAUSES = {
    "start-conflict": "no-start",
    "lab-twice": "tile-unseen",
    "gap": "tile-unseen",
    "tile-unclear": "tile-unseen",
    "lab-unclear": "lab-direction",
    "lab-sideways": "lab-direction",
    "extra-dice": "die-unseen",
    "die-unclear": "die-unseen",
}


def unsure(
    table: Table, doubts: Sequence[Doubt], guesses: Mapping[Doubt, str], flaw: str | None = None
) -> Verdict:
    """`guesses` holds the likeliest card or face for each doubt, to show the correction's form."""
    told = [
        _told(cause, [doubt for doubt in doubts if doubt.cause == cause])
        for cause in dict.fromkeys(doubt.cause for doubt in doubts)
    ][:2]
    if flaw and doubts[0].cause == "no-game":
        texts = [Text("I cannot make out a ring of cards."), REMEDIES[flaw]]
    elif flaw:
        texts = [*(parts[0] for parts in told), REMEDIES[flaw]]
    else:
        texts = list(dict.fromkeys(text for parts in told for text in parts))
    cards = (guesses[doubt] for doubt in doubts if doubt.place is not None and doubt in guesses)
    options = [f"--set {card}" for card in dict.fromkeys(cards)]
    if faces := {doubt.die: guesses[doubt] for doubt in doubts if doubt.die}:
        options.append(f'--dice "{" ".join(faces.values())}"')
    public = [
        replace(doubt, cause=_PUBLIC_CAUSES.get(doubt.cause, doubt.cause)) for doubt in doubts
    ]
    if any(doubt.cause == "no-start" for doubt in public):
        options.append("--start N")
    if flaw:
        public.insert(1, Doubt(flaw))
    return Verdict(
        Status.UNSURE,
        sentences(*texts),
        table=table,
        doubts=tuple(dict.fromkeys(public)),
        correction=" ".join(options) or None,
    )


def _told(cause: str, doubts: Sequence[Doubt]) -> list[Text]:
    """What is wrong, and then any advice that a remedy would replace."""
    if cause in _WHOLE_TABLE:
        return [_WHOLE_TABLE[cause]]
    if cause in ("die-unseen", "die-unclear"):
        names = dict.fromkeys(_DIE_NAMES.get(str(doubt.die), str(doubt.die)) for doubt in doubts)
        if len(names) > 2:
            return [Text("I cannot read the dice."), Text("Roll all four in plain view.")]
        dice = listed(Text("the {die} die", die=Text(name)) for name in names)
        advice = Text("Put it in plain view, inside the ring.")
        if cause == "die-unclear":
            advice = Text("Take the picture closer, from straight above.")
        return [Text("I cannot read {dice}.", dice=dice), advice]
    numbers = sorted(doubt.place + 1 for doubt in doubts if doubt.place is not None)
    if cause == "gap":
        return [
            Text(
                "A card may lie hidden beside number {positions}. "
                "Clear the place, or close the gap.",
                positions=listed(numbers),
            )
        ]
    if cause.startswith("lab-"):
        trouble = Text(
            "I cannot tell which way the lab at number {positions} points.",
            positions=listed(numbers),
        )
    else:
        trouble = Text(
            "The answer depends on what lies at {positions}, and I cannot see that well.",
            positions=listed(Text("number {position}", position=number) for number in numbers),
        )
    if cause == "lab-sideways":
        return [trouble, Text("Turn its arrows along the ring.")]
    if cause.endswith("-unclear"):
        return [trouble, Text("Take the picture closer, from straight above.")]
    return [trouble, Text("Clear the place, and turn the card face up.")]
