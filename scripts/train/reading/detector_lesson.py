"""One training step of the detector."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging import squares
from scripts.train.reading.detector_scenes import SCENE
from scripts.train.variation import either, recolored, shadowed, some

_CELLS, _NEAR, _USUAL_THINGS = SCENE // labels.STRIDE, 5, 36
# How much of a tile, a die and a disc may be hidden: surely found up to one, never past the other.
_FOUND_UP_TO, _LOST_FROM = (0.62, 0.3, 0.35), (0.85, 0.65, 0.7)
_PARTLY_HIDDEN = 0.2
_PARTIAL_EMPHASIS = 1.5
"""How much more a partly hidden tile counts."""
_TILE_EMPHASIS, _PIECE_EMPHASIS = (3, 3, 3, 0.7, 0.7), (0.8, 0.8, 1.5)


def detector_loss(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    images, masks, things = _turned(batch["image"], batch["masks"], batch["things"])
    maps = model(shadowed(recolored(images))).float()
    kinds, places, hidden, code = things[..., 0], things[..., 1:3], things[..., 3], things[..., 4:]
    is_tile = kinds == labels.TILE_SCORE
    sizes = code[..., 0].exp() * torch.where(is_tile, squares.USUAL_SIDE, squares.USUAL_PIECE)
    spreads = (sizes * torch.where(is_tile, 0.13, 0.18)).clamp(min=2.4)
    apart = places[..., None] - (torch.arange(_CELLS) + 0.5) * labels.STRIDE
    bells = (-0.5 * (apart / spreads[..., None, None]).square()).exp()
    margins = torch.minimum(places, SCENE - places).amin(2)
    bells = bells / torch.where(margins[..., None, None] > 0, bells.amax(3, keepdim=True), 1)
    heats = bells[:, :, 1, :, None] * bells[:, :, 0, None]

    found, counts = torch.zeros(()), torch.zeros_like(is_tile)
    for kind, (found_up_to, lost_from) in enumerate(zip(_FOUND_UP_TO, _LOST_FROM, strict=True)):
        is_there = (kinds == kind) & (hidden <= lost_from)
        is_open = is_there & ((hidden > found_up_to) | (margins < 2))
        wanted, unsure = ((heats * each[..., None, None]).amax(1) for each in (is_there, is_open))
        miss = functional.binary_cross_entropy_with_logits(maps[:, kind], wanted, reduction="none")
        focus = (maps[:, kind].sigmoid() - wanted).square() + 0.02
        # A tile that lies on a doubtful one is still to be found.
        sure = (heats * (is_there & ~is_open)[..., None, None]).amax(1)
        is_partial = is_there & (hidden > _PARTLY_HIDDEN) & (kind == labels.TILE_SCORE)
        focus = focus * (1 + _PARTIAL_EMPHASIS * (heats * is_partial[..., None, None]).amax(1))
        found = found + (miss * focus * ((unsure < 0.03) | (sure > 2 * unsure))).sum()
        counts = counts | (is_there & (margins > 0))
    tiles, pieces = _misplaced(maps, places, code, sizes, bells)
    placed = (torch.where(is_tile, tiles * (1 + (hidden > _PARTLY_HIDDEN)), pieces) * counts).sum()
    masked = functional.binary_cross_entropy_with_logits(
        maps[:, [labels.COVER, labels.CARD_PIXELS]], masks.permute(0, 3, 1, 2) / 255
    )
    return (3 * found + 1.5 * placed) / (len(images) * _USUAL_THINGS) + 20 * masked


def _misplaced(
    maps: Tensor, places: Tensor, code: Tensor, sizes: Tensor, bells: Tensor
) -> tuple[Tensor, Tensor]:
    """The error of the geometry round each thing, were it a tile, and were it a piece."""
    cells = (places // labels.STRIDE).long()[..., None] + torch.arange(_NEAR) - _NEAR // 2
    cells = cells.clamp(0, _CELLS - 1)
    across, down = bells.gather(3, cells).unbind(2)
    heats = down[..., None] * across[:, :, None]
    weights = heats * (heats > 0.35)
    weights = weights / (weights.sum((2, 3), keepdim=True) + 1e-6)
    flat = (cells[:, :, 1, :, None] * _CELLS + cells[:, :, 0, None]).flatten(1)
    read = maps.flatten(2).gather(2, flat[:, None].expand(-1, maps.shape[1], -1))
    read = torch.unflatten(read, 2, heats.shape[1:]).transpose(0, 1)
    right, below = (places[..., None] / labels.STRIDE - cells - 0.5).unbind(2)
    wanted = [right[:, :, None], below[..., None], *code[..., None, None].unbind(2)]

    def error(geometry: slice, emphases: tuple[Tensor | float, ...]) -> Tensor:
        parts = zip(read[geometry], wanted, emphases, strict=False)
        misses = [((own - true).abs() * weights).sum((2, 3)) * each for own, true, each in parts]
        return torch.stack(misses).sum(0)

    tiles = error(labels.TILE_GEOMETRY, (20 / sizes, 20 / sizes, *_TILE_EMPHASIS))
    return tiles, error(labels.PIECE_GEOMETRY, _PIECE_EMPHASIS)


def _turned(images: Tensor, masks: Tensor, things: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """A thing is its kind, its place, its hidden share and `squares.encode`."""
    for axis in (0, 1):
        is_flipped, flipped = some(0.5, len(images)), things.clone()
        flipped[..., 1 + axis] = SCENE - things[..., 1 + axis]
        flipped[..., 6::2] *= -1
        images, masks = (either(is_flipped, each.flip(2 - axis), each) for each in (images, masks))
        things = either(is_flipped, flipped, things)
    is_swapped, swapped = some(0.5, len(images)), things.clone()
    swapped[..., 1:3] = things[..., 1:3].flip(2)
    swapped[..., 5::3] *= -1
    images, masks = (either(is_swapped, each.transpose(1, 2), each) for each in (images, masks))
    return images, masks, either(is_swapped, swapped, things)
