"""What a screen is to show of the table. A secret answer is in none of these fields."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NotRequired, TypedDict, cast

from paniclab_vision.api.views.route import RouteView, WhyNot, route_view, why_not_views
from paniclab_vision.game.rules import rule_set
from paniclab_vision.locales import Language, Text
from paniclab_vision.referee.explain.doubt_text import WHOLE_TABLE_ADVICE
from paniclab_vision.referee.explain.route_geometry import RingGeometry
from paniclab_vision.referee.explain.ruling_text import card_text
from paniclab_vision.referee.inference.decide import table_of
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.table import Point, Table
from paniclab_vision.referee.verdict import Verdict
from paniclab_vision.session.live.camera_input import RESTLESS
from paniclab_vision.session.photo_input import RING_IS_READY
from paniclab_vision.session.roll import Phase, Roll
from paniclab_vision.session.state import Live
from paniclab_vision.vision.reading import Reading

SceneState = Literal["start", "looking", "waiting", "rolled", "shown", "unsure", "no-camera"]
_PRESS_ROLL = Text("The ring is ready. Roll the dice on the screen.")
_NO_RING = WHOLE_TABLE_ADVICE["no-game"]


class Pointer(TypedDict):
    """A card of the ring, and where the picture has it."""

    position: int
    card: str | None
    center: Point


class CardView(Pointer):
    """A card of the ring, as the page draws and corrects it."""

    corners: list[Point]
    reversed: NotRequired[bool | None]
    card_id: str
    corrected: bool
    label_at: Point
    """Where its number goes."""


class DieAt(TypedDict):
    """Where the picture has a die."""

    center: Point
    size: float


class TakenOut(TypedDict):
    """A place where the players have said that no card lies."""

    card_id: str
    corners: list[Point]


class TableView(TypedDict):
    """What lies on the table. It tells nothing of the answer."""

    deck: str
    starts_at_lab: bool
    size: tuple[int, int]
    card_side: float
    """Of a typical card, in pixels."""
    mirrored: bool
    ring: list[CardView]
    faces: dict[str, str | None]
    """Of the four dice as they lie: the box's lab die shows a colour and an arrow."""
    dice_at: dict[str, DieAt]
    taken_out: list[TakenOut]
    corrected_dice: list[str]
    chosen_start: str | None


class StepView(TypedDict):
    """One step of the route, in words."""

    position: int
    move: str
    amoeba: str | None
    text: str
    reason: str


class DoubtView(TypedDict):
    """What keeps a table from being decided."""

    cause: str
    position: int | None
    die: str | None


class VerdictView(TypedDict):
    """A verdict, as the page shows and speaks it."""

    status: str
    start: Pointer | None
    answer: Pointer | None
    steps: list[StepView]
    route: RouteView | None
    why_not: list[WhyNot]
    hints: list[str]
    remove: NotRequired[list[int]]
    causes: list[str]
    doubts: list[DoubtView]
    summary: str
    spoken: str
    """A few words, with no card numbers."""
    notes: list[str]


@dataclass(frozen=True)
class Scene:
    """What the screens show of the table now."""

    state: SceneState
    text: Text
    roll: Roll | None = None
    table: Table | None = None
    reading: Reading | None = None
    corrections: Corrections = field(default_factory=Corrections)

    @classmethod
    def of_roll(cls, roll: Roll) -> "Scene":
        """Return the scene of a roll."""
        verdict = roll.verdict
        scene = cls("unsure", verdict.text, roll, verdict.table, roll.reading, roll.corrections)
        is_other_ring = any(doubt.cause == "ring-differs" for doubt in verdict.doubts)
        if roll.phase is Phase.RING_ONLY and not (roll.reading.problem or is_other_ring):
            return replace(
                scene, state="waiting", text=_PRESS_ROLL if roll.is_aside else RING_IS_READY
            )
        if roll.is_secret:
            return replace(scene, state="rolled", text=Text("Rolled! Who finds it first?"))
        return replace(scene, state="shown") if verdict.decided and roll.is_shown else scene

    @classmethod
    def of_camera(cls, live: Live, *, screen_dice: bool) -> "Scene":
        """Return the scene of the live table."""
        roll, reading, count = live.roll, live.reading, len(live.table.dice_at)
        if live.away and not (roll and roll.is_shown):
            return cls("no-camera", live.away, roll)
        if roll:
            return cls.of_roll(roll)
        if reading is None or not live.table.ring:
            return cls("looking", ring_problem(live) or _NO_RING)
        text = Text("Roll the dice!")
        if screen_dice:
            text = _PRESS_ROLL
        elif live.is_restless:
            text = RESTLESS
        elif 0 < count < len(reading.dice):
            text = Text(
                "I see only {count} of the 4 dice. Roll them where I can see them.", count=count
            )
        scene = cls("waiting", text, None, live.table, reading, live.corrections)
        return (
            replace(scene, state="looking", text=problem)
            if (problem := ring_problem(live))
            else scene
        )

    @property
    def told(self) -> Verdict | None:
        """The verdict, if the screens may have it."""
        return self.roll.verdict if self.roll and self.state in ("shown", "unsure") else None


def ring_problem(live: Live) -> Text | None:
    """Say what keeps the camera from seeing a whole ring, if anything does."""
    if live.reading and live.table.ring and not live.reading.problem:
        return None
    problem = live.reading and live.reading.problem
    return WHOLE_TABLE_ADVICE.get(problem or "", _NO_RING)


def as_read(reading: Reading, table: Table) -> Table:
    """Return a table with no corrections."""
    return table_of(reading, Terms(table.rules), Corrections())


def table_view(table: Table, corrections: Corrections, reading: Reading | None) -> TableView:
    """Return a table for the page."""
    fields, faces = table.to_dict(), dict(table.dice)
    if "arrow" in faces:
        arrow, lab = faces.pop("arrow"), faces["lab"]
        faces["lab"] = lab and arrow and f"{lab}-{arrow}"
    geometry = RingGeometry(table)
    for index, (entry, place) in enumerate(zip(fields["ring"], table.ring, strict=True)):
        entry |= {
            "card_id": place.card_id,
            "corrected": place.card_id in corrections.cards,
            "label_at": geometry.label_point(index),
        }
    gone = {card_id for card_id, card in corrections.cards.items() if card is None}
    read = as_read(reading, table).ring if gone and reading else ()
    fields |= {
        "starts_at_lab": rule_set(table.rules).starts_at_lab,
        "card_side": round(geometry.card_side, 1),
        "faces": faces,
        "taken_out": [
            {"card_id": one.card_id, "corners": one.corners} for one in read if one.card_id in gone
        ],
        "corrected_dice": list(corrections.dice),
        "chosen_start": corrections.start,
    }
    return cast("TableView", _keep_declared_fields(TableView, fields))


def verdict_view(verdict: Verdict, lang: Language) -> VerdictView:
    """Return a verdict for the page."""
    spoken, card = Text("No card fits. Roll again."), None
    if verdict.answer is not None:
        card = verdict.table.ring[verdict.answer].card
        spoken = Text("The {card}!", card=card_text(card))
    fields = verdict.to_dict(lang)
    fields["spoken"] = spoken.say(lang) if verdict.decided else ""
    fields["route"] = None
    if coach := verdict.coach:
        geometry = RingGeometry(verdict.table)
        fields["route"] = route_view(geometry.route(coach.ruling))
        fields["why_not"] = why_not_views(coach, geometry, lang)
    return cast("VerdictView", _keep_declared_fields(VerdictView, fields))


def _keep_declared_fields(view: type, fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name in view.__annotations__}
