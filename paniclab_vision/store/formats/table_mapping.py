"""The settings, and what lies on the table, to and from their stored types."""

from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Bearing
from paniclab_vision.referee.aiming import Aim
from paniclab_vision.referee.options import Terms
from paniclab_vision.session.commands import Settings
from paniclab_vision.session.live.sight import KnownRing
from paniclab_vision.session.roll import Phase, Roll
from paniclab_vision.session.state import TableState
from paniclab_vision.store.formats import evidence_mapping as evidence
from paniclab_vision.store.formats import stored_types as stored
from paniclab_vision.store.formats.vision_mapping import dump_reading, load_reading

_PHASES = {
    "ring-only": Phase.RING_ONLY,
    "undecided": Phase.UNDECIDED,
    "racing": Phase.RACING,
    "lifted": Phase.LIFTED,
    "closing": Phase.CLOSING,
    "shown": Phase.SHOWN,
}
"""Those of a roll that still lies on the table."""
_PHASE_NAMES = {phase: name for name, phase in _PHASES.items()}


def dump_settings(now: Settings) -> stored.Settings:
    """Return the settings as they are stored."""
    rules = now.photo_rules and now.photo_rules.value
    return stored.Settings(now.timer, now.auto_score, now.screen_dice, now.hints_first, rules)


def load_settings(file: stored.Settings) -> Settings:
    """Return stored settings as the session takes them."""
    rules = Rules(file.photo_rules) if file.photo_rules else None
    return Settings(file.timer, file.auto_score, file.screen_dice, file.hints_first, rules)


def dump_table(table: TableState, time: str, photo_size: int) -> stored.Table:
    """Return the table as it is stored."""
    ring, checked = table.ring, table.checked
    return stored.Table(
        time,
        photo_size,
        stored.Ring(
            evidence.dump_arrangement(ring.arrangement),
            stored.Bearing(ring.bearing.turn, ring.bearing.is_flipped),
            evidence.dump_corrections(ring.corrections),
            ring.card_ids,
        ),
        stored.Framing(checked.size, checked.box) if checked else None,
        _dump_roll(table.live) if table.live else None,
        _dump_roll(table.photo) if table.photo else None,
    )


def load_table(file: stored.Table) -> TableState:
    """Return a stored table as the session takes it. Its rolls are yet to be judged."""
    ring, checked = file.ring, file.checked
    return TableState(
        KnownRing(
            evidence.load_arrangement(ring.arrangement),
            Bearing(ring.bearing.turn, ring.bearing.is_flipped),
            evidence.load_corrections(ring.corrections),
            ring.tags,
        ),
        Aim(checked.size, checked.box) if checked else None,
        _load_roll(file.live) if file.live else None,
        _load_roll(file.photo) if file.photo else None,
    )


def _dump_roll(roll: Roll) -> stored.Roll:
    return stored.Roll(
        id=roll.id,
        reading=dump_reading(roll.reading),
        phase=_PHASE_NAMES[roll.phase],
        corrections=evidence.dump_corrections(roll.corrections),
        asked=_dump_terms(roll.asked),
        terms=_dump_terms(roll.terms),
        photo=roll.photo,
        match=roll.match,
        is_aside=roll.is_aside,
        is_thrown=roll.has_screen_dice,
        is_watched=roll.is_watched,
        race=evidence.dump_race(roll.race),
        began=roll.began,
        decided_at=roll.decided_at,
        closed_at=roll.closed_at,
        shown_at=roll.shown_at,
        hints=roll.hints,
    )


def _load_roll(roll: stored.Roll) -> Roll:
    return Roll(
        id=roll.id,
        reading=load_reading(roll.reading),
        phase=_PHASES[roll.phase],
        corrections=evidence.load_corrections(roll.corrections),
        asked=_load_terms(roll.asked),
        terms=_load_terms(roll.terms),
        photo=roll.photo,
        match=roll.match,
        is_aside=roll.is_aside,
        has_screen_dice=roll.is_thrown,
        is_watched=roll.is_watched,
        race=evidence.load_race(roll.race),
        began=roll.began,
        decided_at=roll.decided_at,
        closed_at=roll.closed_at,
        shown_at=roll.shown_at,
        hints=roll.hints,
    )


def _dump_terms(terms: Terms) -> stored.Terms:
    return stored.Terms(
        terms.rules and terms.rules.value, terms.start, terms.expected, terms.players
    )


def _load_terms(terms: stored.Terms) -> Terms:
    evidence.dump_ring(terms.expected or ())  # It raises for a name that is no card's.
    rules = Rules(terms.rules) if terms.rules else None
    return Terms(rules, terms.start, terms.expected, terms.players)
