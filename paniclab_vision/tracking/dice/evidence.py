"""What several looks at one die add up to."""

from dataclasses import replace

import numpy as np

from paniclab_vision.vision.reading import Die

_MOST_WEIGHT = 1.6
"""Looks at one die share most of their errors, so any number count for less than two."""
_ALIKE = 0.15
"""Looks whose log odds differ by less saw the same pixels, and count as one."""
_FLOOR = 1e-6


def pooled(looks: list[Die]) -> Die:
    """The latest look's die, with the faces that all the looks give it."""
    names = list(looks[-1].faces)
    chances = np.array([[look.faces[name] for name in names] for look in looks])
    seen = np.minimum(chances.sum(axis=1), 1)
    if len(looks) == 1 or seen.max() < _FLOOR:
        return looks[-1]
    logs = np.log(chances / (seen[:, None] + _FLOOR) + _FLOOR)
    likely = logs.max(axis=0) > np.log(1e-3)
    twins = (np.abs(logs[:, None] - logs)[..., likely].max(axis=2) < _ALIKE).sum(axis=1)
    weights = seen / twins
    # Looks that name different faces are no surer together than apart.
    is_agreed = len(set(logs[seen > 0.5 * seen.max()].argmax(axis=1).tolist())) == 1
    distinct = weights.sum() / seen.max()
    weight = 1 + is_agreed * (_MOST_WEIGHT - 1) * max(1 - 1 / distinct, 0)
    faces = np.exp(weight * (weights @ logs) / weights.sum())
    if not is_agreed:
        faces = faces / faces.sum() + weights @ np.exp(logs) / weights.sum()
    presence = 1 - (1 - seen.max()) ** weight if seen.max() > 0.5 else seen.max()
    shares = (faces / faces.sum() * presence).tolist()
    return replace(looks[-1], faces=dict(zip(names, shares, strict=True)))
