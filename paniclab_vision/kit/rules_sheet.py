"""The kit's last page: how to play."""

from reportlab.pdfgen.canvas import Canvas

from paniclab_vision.game.cards import CREATURE_COLORS, CREATURE_SHAPES, Creature
from paniclab_vision.kit import artwork
from paniclab_vision.kit.artwork import placed
from paniclab_vision.kit.lettering import Lettering
from paniclab_vision.locales import Text

_RULES = (
    (
        Text("Lay the ring"),
        Text(
            "Shuffle the 25 cards, or the ones marked 15, and lay them in a ring, pictures "
            "outward. Put the start marker just outside one card. Everybody takes a token: 2 to "
            "10 can play."
        ),
    ),
    (
        Text("Roll the four dice"),
        Text(
            "They tell two shapes, a colour and a way. Right and down go clockwise. Left and up "
            "go counter-clockwise. The curled arrow shows it too."
        ),
    ),
    (
        Text("Chase the amoeba"),
        Text(
            "It leaves the start card and hops from card to card. It stops on the first card with"
            " the rolled colour and either rolled shape. The start card counts last. If no card "
            "fits, roll again."
        ),
    ),
    (
        Text("Be the first"),
        Text(
            "Put your token on that card! The first right token scores a point. On a wrong card? "
            "Take your token back: you are out until the next roll."
        ),
    ),
    (
        Text("The ring shrinks"),
        Text(
            "Take away the start card and every card that the amoeba hopped over. The found card "
            "always stays: move the marker to it and close up the ring. With fewer than 5 cards "
            "left, shuffle them all and lay a new ring."
        ),
    ),
    (
        Text("Win"),
        Text(
            "The first to 5 points wins, or to 7 if you like. If two get there together, play on "
            "until one is ahead."
        ),
    ),
)
_CUES = (
    Text("red has spots"),
    Text("blue has waves"),
    Text("green has stripes"),
    Text("yellow is plain"),
)
_TOKEN = 14


def draw_rules(pen: Canvas, lettering: Lettering) -> None:
    """Draw the page that explains the kit's game."""
    lettering.line(3, 244, 15, Text("Amoeba Chase"), bold=True)
    subtitle = Text("An amoeba has run away. Who finds it first?")
    # Persian letters hang further below the line.
    lettering.line(3, 232 if lettering.from_the_right else 235, 4.6, subtitle)
    y = 220.0
    for number, (title, text) in enumerate(_RULES, 1):
        with placed(pen, lettering.left_of(3, _TOKEN), y - 9, _TOKEN / 100):
            artwork.token(pen, number)
        lettering.line(22, y, 5.4, title, bold=True)
        for line in lettering.wrapped(text, 3.9, 160):
            y -= 5.8
            lettering.line(22, y, 3.9, line)
        y -= 12
    for index, traits in enumerate(zip(CREATURE_SHAPES, CREATURE_COLORS, strict=True)):
        with placed(pen, lettering.left_of(25 + 45 * index, 0), 34, 0.42):
            artwork.creature(pen, Creature(*traits))
        lettering.centred(25 + 45 * index, 12, 3.6, _CUES[index], bold=True)
    lettering.line(
        3, 2, 3.2, Text("No quarrels: 'paniclab watch' referees with a webcam and keeps the score.")
    )
