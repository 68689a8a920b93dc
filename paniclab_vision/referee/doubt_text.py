"""A doubt in words: what cannot be seen, and how to mend that."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from paniclab_vision.game.dice import SHAPE_DICE
from paniclab_vision.language import Text, listed, sentences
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
}
_DIE_NAMES = {"arrow": "lab", **dict.fromkeys(SHAPE_DICE, "shape")}
# Programs know these under wider names.
_PUBLIC_CAUSES = {"start-conflict": "no-start", "lab-twice": "tile-unseen", "gap": "tile-unseen"}


def with_doubts(table: Verdict, doubts: Sequence[Doubt], guesses: Mapping[Doubt, str]) -> Verdict:
    """`guesses` holds the likeliest card or face for each doubt, to show the correction's form."""
    texts = [
        _text(cause, [doubt for doubt in doubts if doubt.cause == cause])
        for cause in dict.fromkeys(doubt.cause for doubt in doubts)
    ]
    cards = (guesses[doubt] for doubt in doubts if doubt.place is not None and doubt in guesses)
    options = [f"--set {card}" for card in dict.fromkeys(cards)]
    if faces := [guesses[doubt] for doubt in doubts if doubt.die]:
        options.append(f'--dice "{" ".join(faces)}"')
    public = tuple(
        replace(doubt, cause=_PUBLIC_CAUSES.get(doubt.cause, doubt.cause)) for doubt in doubts
    )
    if any(doubt.cause == "no-start" for doubt in public):
        options.append("--start N")
    text = sentences(*texts[:2])
    return replace(
        table, status=Status.UNSURE, text=text, doubts=public, correction=" ".join(options) or None
    )


def _text(cause: str, doubts: Sequence[Doubt]) -> Text:
    if cause in _WHOLE_TABLE:
        return _WHOLE_TABLE[cause]
    if cause == "die-unseen":
        names = dict.fromkeys(_DIE_NAMES.get(str(doubt.die), str(doubt.die)) for doubt in doubts)
        if len(names) > 2:
            return Text(
                "I cannot read the dice. Roll all four in plain view, in good light and in focus."
            )
        dice = listed(Text("the {die} die", die=Text(name)) for name in names)
        return Text(
            "I cannot read {dice}. Put it in plain view, or take the picture closer.", dice=dice
        )
    numbers = sorted(doubt.place + 1 for doubt in doubts if doubt.place is not None)
    if cause == "gap":
        return Text(
            "A card may lie hidden beside number {positions}. Clear the place, or close the gap.",
            positions=listed(numbers),
        )
    if cause == "lab-direction":
        return Text(
            "I cannot tell which way the lab at number {positions} points. "
            "Uncover it and turn its arrows along the ring.",
            positions=listed(numbers),
        )
    return Text(
        "The answer depends on what lies at {positions}, and I cannot see that well. "
        "Clear the place, and turn the card face up.",
        positions=listed(Text("number {position}", position=number) for number in numbers),
    )
