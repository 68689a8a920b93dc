"""What really happened on an evening, by a plain model of the rulings.

It imports nothing, so it shares no code with the product. Players go by their numbers.
"""


class Row:
    """One roll."""

    def __init__(self, first):
        self.first = first
        """Who really was first on the answer."""
        self.seen = None
        """Whom the camera, or a token in a photo, has shown to be first."""
        self.said = None
        """The winners as the table has named them."""
        self.penalties = set()

    @property
    def winners(self):
        if self.said is not None:
            return self.said
        return [self.seen] if self.seen and self.seen not in self.penalties else []


class Truth:
    def __init__(self, is_guide, target):
        self.is_guide, self.target, self.rows = is_guide, target, []

    def outcome(self):
        """The rows that count, the scores, and the match's winner."""
        scores, rows = {1: 0, 2: 0, 3: 0}, []
        for row in self.rows:
            rows.append((row.winners, sorted(row.penalties)))
            for player in () if self.is_guide else row.penalties:
                scores[player] = max(scores[player] - 1, 0)
            for player in row.winners:
                scores[player] += 1
                if scores[player] == self.target:
                    return rows, list(scores.values()), player
        return rows, list(scores.values()), None


def answer_of(ring, faces):
    """The index of the card to point at, in a ring with no vents or rooms."""
    if faces[-1] == "down":
        start, way, wanted = 0, 1, f"{faces[0]}-{faces[2]}"
    else:
        lab, arrow = faces[3].split("-")
        start, way, wanted = (
            ring.index(f"lab-{lab}"),
            {"white": 1, "black": -1}[arrow],
            "-".join(faces[:3]),
        )
    walk = ((start + way * step) % len(ring) for step in range(1, len(ring) + 1))
    return next(index for index in walk if ring[index] == wanted)
