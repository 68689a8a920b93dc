"""What was seen of a roll, to and from its stored types. Matches, tables and reports share it."""

from collections.abc import Iterable

from paniclab_vision.game.cards import Names
from paniclab_vision.game.parsing import card_word, parse_card
from paniclab_vision.game.race import Blackout, Touch
from paniclab_vision.match.evidence import Answer, Evidence, LaidToken, Race
from paniclab_vision.referee.options import Corrections
from paniclab_vision.referee.registration import Arrangement
from paniclab_vision.store.formats import stored_types as stored

_CARDS_BY_LETTER = {letter: name for name, letter in stored.CARD_LETTERS.items()}


def dump_ring(names: Iterable[str | None]) -> str:
    """Return cards as their letters. Raises KeyError for a name that is no card's."""
    return "".join(stored.CARD_LETTERS[name] for name in names)


def load_ring(letters: str) -> Names:
    """Return letters as their cards. Raises KeyError for a letter that is no card's."""
    return tuple(_CARDS_BY_LETTER[letter] for letter in letters)


def dump_corrections(said: Corrections) -> stored.Corrections:
    """Return corrections as they are stored."""
    cards = {card_id: card_word(card) for card_id, card in said.cards.items()}
    return stored.Corrections(cards, dict(said.dice), said.start)


def load_corrections(said: stored.Corrections) -> Corrections:
    """Return stored corrections as the referee takes them."""
    cards = {at: None if word == "none" else parse_card(word) for at, word in said.cards.items()}
    return Corrections(cards, said.dice, said.start)


def dump_race(race: Race) -> stored.Race:
    """Return a race as it is stored."""
    return stored.Race(
        tuple(
            stored.Touch(
                one.time, one.hour, dict(one.tiles), one.time_margin, one.hour_sigma, one.frame_time
            )
            for one in race.touches
        ),
        tuple(stored.Blackout(one.since, one.until) for one in race.blackouts),
        tuple(stored.Token(one.number, one.card_id, one.time) for one in race.tokens),
        race.opponent,
        race.is_over,
        race.is_unraced,
    )


def load_race(race: stored.Race) -> Race:
    """Return a stored race as the engine takes it."""
    if any(token.number < 1 for token in race.tokens):
        raise ValueError(race.tokens)
    return Race(
        tuple(
            Touch(one.time, one.hour, one.tiles, one.time_doubt, one.hour_doubt, one.frame_time)
            for one in race.touches
        ),
        tuple(Blackout(one.since, one.until) for one in race.blackouts),
        tuple(LaidToken(one.number, one.tag, one.time) for one in race.tokens),
        race.opponent,
        race.is_over,
        race.is_unraced,
    )


def dump_arrangement(lay: Arrangement | None) -> stored.Arrangement | None:
    """Return an arrangement as it is stored."""
    return stored.Arrangement(lay.card_ids, lay.cards, lay.centers, lay.dice) if lay else None


def load_arrangement(lay: stored.Arrangement | None) -> Arrangement | None:
    """Return a stored arrangement as the engine takes it."""
    if lay and not len(lay.tags) == len(dump_ring(lay.cards)) == len(lay.centers):
        raise ValueError(lay)
    return Arrangement(lay.tags, lay.cards, lay.centers, lay.dice) if lay else None


def dump_answer(answer: Answer | None) -> stored.Answer | None:
    """Return an answer as it is stored."""
    if answer is None:
        return None
    slips = {str(place): slip for place, slip in answer.slips.items()}
    cards, left = dump_ring(answer.cards), dump_ring(answer.left)
    return stored.Answer(answer.place, " ".join(answer.card_ids), cards, left, answer.steps, slips)


def load_answer(answer: stored.Answer | None) -> Answer | None:
    """Return a stored answer as the engine takes it."""
    if answer is None:
        return None
    card_ids, cards = tuple(answer.card_ids.split(" ")), load_ring(answer.cards)
    if len(cards) != len(card_ids) or not 0 <= (answer.place or 0) < len(cards):
        raise ValueError(answer)
    slips = {int(place): slip for place, slip in answer.slips.items()}
    return Answer(answer.place, card_ids, cards, load_ring(answer.left), answer.steps, slips)


def dump_evidence(seen: Evidence) -> stored.Evidence:
    """Return a roll's evidence as it is stored."""
    return stored.Evidence(
        seen.roll,
        dump_answer(seen.answer),
        dump_corrections(seen.corrections),
        dump_race(seen.race),
        None if seen.expected is None else dump_ring(seen.expected),
        dump_arrangement(seen.arrangement),
        seen.may_repeat,
    )


def load_evidence(seen: stored.Evidence) -> Evidence:
    """Return stored evidence as the engine takes it."""
    return Evidence(
        seen.roll,
        load_answer(seen.answer),
        load_corrections(seen.corrections),
        load_race(seen.race),
        None if seen.expected is None else load_ring(seen.expected),
        load_arrangement(seen.arrangement),
        seen.may_repeat,
    )
