"""The newest examples of one kind."""

import torch
from torch import Tensor

from scripts.train.staging import Example


class Pool:
    def __init__(self, size: float) -> None:
        """`size` is in bytes."""
        self._size, self.seen = size, 0
        self.rows: dict[str, Tensor] = {}
        self._filled = 0

    def __len__(self) -> int:
        return self._filled

    def add(self, examples: Example) -> None:
        """They are stacked, and take the place of the oldest."""
        count = len(next(iter(examples.values())))
        room = max(int(count * self._size / sum(each.nbytes for each in examples.values())), count)
        places = (self.seen + torch.arange(count)) % room
        for key, values in examples.items():
            new = torch.as_tensor(values)
            if key not in self.rows:
                self.rows[key] = new.new_empty((room, *new.shape[1:]))
            self.rows[key][places] = new
        self.seen += count
        self._filled = min(self.seen, room)

    def draw(self, count: int) -> dict[str, Tensor]:
        chosen = torch.randint(self._filled, (count,))
        return {key: rows[chosen] for key, rows in self.rows.items()}
