"""Call a filmed take again from its recorded hands, with no picture and any landing reader."""

import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.game.seats import Lineup
from paniclab_vision.tracking.hands.tracks import Tracks
from paniclab_vision.tracking.touches.landings import Landings
from paniclab_vision.vision.imaging.arrays import length
from paniclab_vision.vision.networks import Network, run_sync
from scripts.races.calls import Outcome
from scripts.train.landings.filmed_tracks import Take

_NO_DICE = np.zeros((0, 2))


def replayed_touches(take: Take, landing_reader: Network) -> list[Touch]:
    """The touches that the product would tell of a take."""
    tracks, landings, told = Tracks(0), Landings(landing_reader), []
    for time, poses, hands in zip(take.times.tolist(), take.poses, take.hands, strict=True):
        tracks.see(time, poses)
        recorded = hands[hands["is_tracked"]]
        for track in tracks.all if len(recorded) else ():
            nearest = length(recorded["place"] - take.ring.flat(track.last.place)).argmin()
            track.last.evidence = recorded["evidence"][nearest]
        told += run_sync(landings.see(time, tracks.all, take.ring, _NO_DICE))
    told += run_sync(landings.flush(take.ring))
    return [landing.touch for landing in told]


def outcome_of(take: Take, touches: list[Touch]) -> Outcome:
    """The call that those touches get."""
    lineup = Lineup(tuple(take.seats), take.seats)
    call = lineup.call(touches, take.card_ids[take.answer], (), None)
    landed = {attempt.owners[0]: attempt.touch.time for attempt in reversed(call.attempts)}
    return Outcome(call.first, frozenset(call.close), frozenset(call.wrong), landed)
