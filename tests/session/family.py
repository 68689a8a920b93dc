"""A simulated family plays an evening, and the sheet must equal its own truth.

    python -m tests.session.family 10000

It plays with the camera, photos, the screen's dice and taps alone, on two devices whose screens
lag. It changes seats, errs and repairs, and restarts the program at any step.
"""

import sys
from contextlib import contextmanager
from functools import partial
from random import Random
from unittest.mock import patch

from paniclab_vision.referee.inference.decide import decide, table_of
from paniclab_vision.session.commands import AddFrame, CloseCamera
from paniclab_vision.tracking.observations import DiceLifted, DiceSettled
from tests.session.scripted import Evening
from tests.session.truth import Row, Truth, answer_of
from tests.support import KIT_RING

NAMES = ("Ann", "Ben", "Cy")
LONGEST_LAG_S = 3
AMOEBAS = [
    f"{shape}-{color}-{pattern}"
    for shape in ("slug", "tentacle")
    for color in ("orange", "purple")
    for pattern in ("dotted", "striped")
]
JUNIOR_RING = ("lab-red", *AMOEBAS[:5], "lab-blue", *AMOEBAS[::-1], "lab-yellow", *AMOEBAS[5:])
BOX_ROLLS = (
    "slug purple dotted blue-white",
    "tentacle orange striped red-black",
    "slug orange striped yellow-white",
)


class Family:
    def __init__(self, seed):
        self.chance = chance = Random(seed)
        self.truth = Truth(is_guide=chance.random() < 0.35, target=chance.choice([2, 3, 9]))
        self.ring = list(KIT_RING if self.truth.is_guide else JUNIOR_RING)
        self.table = table = Evening(self.ring, live=False)
        table.marker = 0 if self.truth.is_guide else None
        self.seats = {1: 1, 2: 5, 3: 9}
        self.seated = [1, 2, 3][: chance.choice([2, 3, 3])]
        self.clock, self.restarts, self.photos = 0.0, 0, []
        self.in_view = self.ended = None
        self.screens = []
        """The views that were pushed: each with its time, and the row that it should be on."""
        self.rules = {
            "rules": "guide" if self.truth.is_guide else "official",
            "target": self.truth.target,
        }
        self.counts_penalties = chance.random() < 0.3
        seats = [self.seats[player] for player in self.seated]
        table.begin(
            *NAMES,
            seats=seats,
            awaits_go=True,
            counts_penalties=self.counts_penalties,
            **self.rules,
        )

    def play(self):
        ways = (
            [self.by_camera] * 4
            + [self.by_photo] * 3
            + [self.by_taps, self.by_screen_dice, self.by_program]
        )
        way = self.chance.choice(ways)
        for _ in range(self.chance.randint(2, 5)):
            way = self.chance.choice(ways) if self.sometimes(0.3) else way
            way()
            if self.check():
                return self.rematch()
            self.chance.choice(
                [self.err_and_undo, self.penalty_and_pardon, self.score_late, self.tap_won]
            )()
            if self.check():
                return self.rematch()
        return None

    # The two screens.

    def sometimes(self, share):
        return self.chance.random() < share

    def step(self, row=None):
        """Time passes, the program may be restarted, and the screens are sent the view."""
        self.clock += self.chance.uniform(0.2, 2)
        if self.sometimes(0.04):
            self.table.restart()
            self.restarts += 1
        self.view = self.table.view
        self.in_view = row or self.truth.rows[-1]
        # After a route has ended a round, the screens are on one that is yet to be rolled.
        if self.in_view is not self.ended:
            self.screens.append((self.clock, self.view, self.in_view))
        return self.view

    def lagging_screen(self):
        """What one of the devices shows, and the roll that whoever looks at it has in mind."""
        time = self.clock - self.chance.uniform(0, LONGEST_LAG_S)
        return next((one for one in reversed(self.screens) if one[0] <= time), self.screens[0])[1:]

    def tap(self, command, view=None, **fields):
        view = view or self.view
        self.table.post(
            f"table/{command}", match=view["match"]["id"], round=view["round"]["round"], **fields
        )

    def check(self):
        """Compare the sheet with the truth, and return whether the match is won."""
        rows, scores, winner = self.truth.outcome()
        board = self.view["match"]
        sheet = [(row["won"], sorted(row["wrong"])) for row in self.view["rounds"]]
        if len(sheet) > len(rows) and not self.view["rounds"][-1]["over"]:
            assert sheet.pop() == ([], [])  # The next round, which has not been played.
        assert sheet == rows, (sheet, rows)
        assert [player["score"] for player in board["players"]] == scores
        assert board["winner"] == (winner and NAMES[winner - 1])
        assert not (self.view["secret"] and self.view["verdict"])
        return winner

    # Taps.

    def tap_won(self):
        for _ in range(self.chance.choice([1, 2])):
            view, row = self.lagging_screen()
            if row in self.truth.rows[: len(self.truth.outcome()[0])]:
                self.tap("Win", view, players=[row.first])
                row.said = [row.first]
            self.step_on()

    def step_on(self):
        return self.step(self.in_view)

    def won_now(self, row):
        self.tap("Win", players=[row.first])
        row.said = [row.first]

    def loser(self, row):
        return self.chance.choice([player for player in (1, 2, 3) if player != row.first])

    def penalty_and_pardon(self):
        view, row = self.lagging_screen()
        player = self.loser(row)
        for _ in range(2):
            self.tap("Penalise", view, player=player)
        row.penalties.add(player)
        self.step_on()
        if self.sometimes(0.5) and not self.check():
            self.tap("Penalise", view, player=player, counts=False)
            row.penalties.remove(player)
            self.step_on()

    def err_and_undo(self):
        number, screens = self.truth.rows.index(self.in_view) + 1, list(self.screens)
        self.table.post("table/Win", round=number, players=[self.loser(self.in_view)])
        for command in ("Undo", "Redo", "Undo")[: self.chance.choice([1, 3])]:
            revision = self.step_on()["match"]["revision"]
            self.table.post(f"table/{command}", revision=revision)
            assert self.table.ask("POST", f"table/{command}", revision=revision)[0] == 409
        self.screens = screens  # Nobody scores from a screen that showed the mistake.
        self.step_on()

    def score_late(self):
        number = self.chance.randint(1, len(self.truth.rows))
        row = self.truth.rows[number - 1]
        self.table.post("table/Win", round=number, players=[row.first])
        row.said = [row.first]
        self.step_on()

    def rematch(self):
        table, old = self.table, self.view["match"]["id"]
        if table.live:
            table.roll(self.throw()[0])
        for _ in range(2):
            table.begin(*NAMES, rematch_of=old, **self.rules)
        view = table.view
        assert (view["match"]["id"], [row["over"] for row in view["rounds"]]) == (
            f"{old}-2",
            [False],
        )
        assert view["match"]["players"][0]["seat"] == self.seats[1]

    # Rolls.

    def throw(self):
        """The dice, and the index of their answer."""
        faces = self.chance.choice(BOX_ROLLS)
        if self.truth.is_guide:
            shape, color = self.ring[self.chance.randint(1, 2)].split("-")
            faces = f"{shape} {shape} {color} down"
        return faces, answer_of(self.ring, faces.split())

    def new_row(self):
        self.truth.rows.append(row := Row(self.chance.randint(1, 3)))
        return row

    def tidy(self, answer, row):
        """Take the tokens back, and the cards away that the guide's rules say."""
        self.table.tokens = {}
        # A token counts as taken back only once a few looks have missed it.
        for _ in range(3 if self.table.live and self.truth.is_guide else 0):
            self.table.read()
        if self.truth.is_guide and (row.winners or self.sometimes(0.5)):
            self.ring = self.ring[answer:] if len(self.ring) - answer >= 5 else list(KIT_RING)
            self.table.lay(self.ring)

    def accept_ring(self):
        verdict = self.view["verdict"]
        if verdict and "ring-differs" in verdict["causes"]:
            self.tap("Relay")
            self.step()

    def use_camera(self, is_on):
        table = self.table
        if table.live and not is_on:
            table.gather()
            table.store.apply(CloseCamera())
        was_on, table.live = table.live, is_on
        if is_on and not was_on:
            table.restart_camera()
        if is_on and not self.truth.rows:
            table.roll(self.throw()[0])
            table.land(self.seats[1], 3)
            for command in ("Ready", "Go"):
                table.post(f"table/{command}")

    def change_seats(self):
        one, other = self.chance.sample(self.seated, 2)
        self.seats[one], self.seats[other] = self.seats[other], self.seats[one]
        if self.sometimes(0.5):
            self.table.gather()
            self.table.post("table/AwaitHands", players=[one, other])
            for player in (one, other):
                self.table.land(self.seats[player], 0)
        else:
            for player in (one, other):
                self.table.post("table/Seat", player=player, hour=self.seats[player])

    def by_camera(self):
        self.use_camera(True)
        table, (faces, answer), restarts = self.table, self.throw(), self.restarts
        if self.sometimes(0.3) and not self.truth.is_guide:
            self.change_seats()
        is_hidden = self.sometimes(0.15)
        shown = faces.split()
        table.roll(" ".join([*shown[:2], "?", shown[3]]) if is_hidden else faces)
        if not is_hidden and self.sometimes(0.1):
            table.see(DiceLifted())
            table.see(DiceSettled(table.time + 0.3, table.reading()), seconds=0.5)
        row = self.new_row()
        self.step()
        self.accept_ring()
        if is_hidden and self.sometimes(0.7):
            is_hidden = False
            if self.sometimes(0.5):
                table.post("live/correct", {"dice": shown[2]})
            else:
                self.tap(
                    "Correct",
                    roll=self.view["roll"],
                    die=list(self.view["table"]["faces"])[2],
                    value=shown[2],
                )
        wrong = self.race(row, answer)
        is_seen = not is_hidden and restarts == self.restarts
        self.step()
        if is_seen:
            self.settle_questions(row, wrong)
        elif not is_hidden or self.sometimes(0.5):
            self.won_now(row)
            if wrong:
                self.tap("Penalise", player=wrong)
                row.penalties.add(wrong)
        self.step()
        if self.truth.is_guide:
            table.gather()
        self.tidy(answer, row)

    def race(self, row, answer):
        table, wrong = self.table, self.loser(row) if self.sometimes(0.3) else None
        wrong = wrong if wrong in self.seated else None
        table.store.apply(AddFrame(table.time, b"frame"))
        for player, index in [(wrong, answer + 2)] * bool(wrong) + [(row.first, answer)]:
            if self.truth.is_guide:
                table.put(player, index % len(self.ring))
            else:
                table.land(self.seats[player], index % len(self.ring))
        table.wait(1)
        return wrong

    def settle_questions(self, row, wrong):
        row.seen = row.first
        if wrong and (self.truth.is_guide or self.counts_penalties):
            row.penalties.add(wrong)
        if not self.truth.is_guide and row.first not in self.seated:
            hand = {"hour": self.seats[row.first]}
            if self.sometimes(0.4):
                self.tap("Claim", player=None, **hand)
                self.tap("Readmit", **hand)
            for _ in range(2):
                self.tap("Claim", player=row.first, **hand)
            self.seated.append(row.first)
        elif wrong and wrong not in row.penalties:
            assert self.view["round"]["proposed"] == [wrong]
            if self.sometimes(0.5):
                self.tap("Penalise", player=wrong)
                row.penalties.add(wrong)

    def by_photo(self):
        self.use_camera(False)
        table, (faces, answer), row = self.table, self.throw(), self.new_row()
        file_bytes = 1000 + len(self.truth.rows)
        if self.sometimes(0.2):  # A file that is no photo.
            for command in ("AnnouncePhoto", "WithdrawPhoto"):
                table.post(f"table/{command}", file_bytes=4)
        table.post("table/AnnouncePhoto", file_bytes=file_bytes)
        self.step()
        if self.sometimes(0.2) and self.truth.target == 9:
            self.won_now(row)
            table.post("table/AnnouncePhoto", file_bytes=file_bytes)
        if self.truth.is_guide and self.sometimes(0.6):
            table.tokens, row.seen = {row.first: answer}, row.first
        table.post("table/LayPhoto", id=table.keep_photo(faces, file_bytes))
        self.step()
        self.accept_ring()
        assert self.view["verdict"]["answer"]["position"] == answer + 1
        if self.sometimes(0.7):
            self.won_now(row)
        self.photos.append((row, table.ring, table.faces, table.spots))
        self.step()
        if self.sometimes(0.3) and not self.check():
            self.retake()
        self.tidy(answer, row)

    def retake(self):
        """Another photo of this roll or of an earlier one, in which a die may have been knocked."""
        table, present = self.table, self.table.ring
        row, table.ring, table.faces, spots = self.chance.choice(self.photos)
        is_knocked = self.sometimes(0.3)
        table.spots, table.tokens = [spots[0] + 5 * is_knocked, *spots[1:]], {}
        view = table.photo()
        if is_knocked:
            assert view["questions"][-1]["kind"] == "same-roll"
            table.post("table/SameRoll", roll=view["roll"], is_same=True)
        self.step(row)
        self.won_now(row)
        table.ring, table.faces = present, []
        self.step(row)

    def next_round(self):
        self.use_camera(False)
        self.table.faces = []
        if self.truth.rows:
            # After a look back at an earlier photo it takes two.
            while self.view["round"]["round"] <= len(self.truth.rows):
                self.tap("NextRound", roll=self.view["roll"])
                self.view = self.table.view

    def by_taps(self):
        self.next_round()
        row = self.new_row()
        self.step()
        self.won_now(row)
        self.step()

    def by_program(self):
        """Another program judges a photo and scores it, through the documented routes."""
        self.next_round()
        other = Evening(self.ring, live=False, storage=self.table.storage, has_table=False)
        other.marker, other.throws = self.table.marker, 50 + len(self.truth.rows)
        (faces, answer), row = self.throw(), self.new_row()
        path = f"photos/{other.keep_photo(faces, name=f'file-{other.throws}')}/verdict"
        if other.post(path, {"in_match": 1})["causes"] == ["ring-differs"]:
            other.post("match/relay")
        other.post("match/wrong", token=(wrong := self.loser(row)))
        row.penalties.add(wrong)
        self.step()
        other.post("match/won", tokens=[row.first])
        row.said, self.ended = [row.first], row
        self.tidy(answer, row)
        self.step()

    def by_screen_dice(self):
        if self.truth.is_guide:
            return self.by_taps()
        self.use_camera(False)
        table = self.table
        table.post("settings", screen_dice=True)
        after = table.photo("? ? ? ?")["last_roll"]
        for _ in range(2):
            table.post("table/Throw", after=after)
        row, roll = self.new_row(), self.step()["roll"]
        for command in ("Hint", "Show", "Forget"):
            table.post(f"table/{command}", roll=roll)
        self.won_now(row)
        table.post("settings", screen_dice=False)
        table.faces = []
        return self.step()


_JUDGED = {}


def _remembering(judge, reading, *rest):
    dice = [
        max(die.faces, key=die.faces.get) if die.piece else None for die in reading.dice.values()
    ]
    ring = [(tile.card_id, int(tile.cards.argmax())) for tile in reading.ring]
    tokens = [(number, piece.center.tobytes()) for number, piece in reading.tokens.items()]
    key = repr((judge.__name__, dice, ring, tokens, rest[:2]))
    if key not in _JUDGED:
        _JUDGED[key] = judge(reading, *rest)
    return _JUDGED[key]


@contextmanager
def quick_referee():
    """Judge each table once. That is most of an evening's time, and not what is tested here."""
    with (
        patch("paniclab_vision.session.play.decide", partial(_remembering, decide)),
        patch("paniclab_vision.session.play.table_of", partial(_remembering, table_of)),
        patch(
            "paniclab_vision.session.live.camera_input.table_of", partial(_remembering, table_of)
        ),
    ):
        yield


if __name__ == "__main__":
    failed, seeds = [], range(*map(int, sys.argv[1:]))
    with quick_referee():
        for seed in seeds:
            try:
                Family(seed).play()
            except Exception as error:
                failed.append(seed)
                print(seed, repr(error)[:200], flush=True)
            if seed % 250 == 249:
                print(f"Played up to seed {seed}.", flush=True)
    print(f"{len(seeds) - len(failed)} of {len(seeds)} evenings agree with their truth.")
    sys.exit(bool(failed))
