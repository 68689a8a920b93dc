"""Show an example a little differently each time. Images are batches, with the channels last."""

import torch
from torch import Tensor
from torch.nn import functional

_FOUR = torch.eye(4)[None]


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(shape)


def some(share: float, count: int) -> Tensor:
    return torch.rand(count) < share


def either(is_first: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """Example by example."""
    return torch.where(is_first.view(-1, *[1] * (first.ndim - 1)), first, second)


def rotations(angles: Tensor) -> Tensor:
    cos, sin = angles.cos(), angles.sin()
    return torch.stack([cos, -sin, sin, cos], 1).view(-1, 2, 2)


def recolored(images: Tensor, *, shuffles: bool = False) -> Tensor:
    """As floats. An image may hold several pictures, channel upon channel, which change alike.

    If it `shuffles`, each image's three colours also change places.
    """
    count, colors = len(images), images.reshape(len(images), -1, 12).float()
    vivid = uniform(0.8, 1.2, count, 1, 1)
    mix = torch.eye(3) * vivid + (1 - vivid) / 3 + 0.02 * torch.randn(count, 3, 3)
    mix = mix * uniform(0.85, 1.12, count, 1, 1)
    if shuffles:
        mix = mix.gather(2, torch.rand(count, 1, 3).argsort(2).expand(mix.shape))
    # Four pixels to a row make a product of a shape that is quick.
    with torch.autocast("cpu", enabled=False):
        mixed = torch.baddbmm(5 * torch.randn(count, 1, 1), colors, torch.kron(_FOUR, mix))
    return mixed.clamp_(0, 255).view(images.shape)


def windows(images: Tensor, corners: Tensor, side: int) -> Tensor:
    """Squares from there, moved by whole pixels. Past the edge, the edge is repeated."""
    count, height, width = images.shape[:3]
    columns, rows = (corners[..., None] + torch.arange(side)).clamp(0, height - 1).unbind(1)
    pixels = (torch.arange(count)[:, None, None] * height + rows[..., None]) * width
    pixels = pixels + columns[:, None]
    cut = images.flatten(0, 2).index_select(0, pixels.flatten())
    return cut.view(*pixels.shape, *images.shape[3:])


def warped(images: Tensor, warps: Tensor, size: tuple[int, int], beyond: str) -> Tensor:
    """As `Pixels.cut`, from square images. `beyond` their edge are `zeros`, or the `border`."""
    across, down = torch.arange(size[0])[:, None], torch.arange(size[1])[:, None, None]
    right, below, corner = warps[:, None, None].unbind(-1)
    grid = (corner + across * right + down * below + 0.5) * (2 / images.shape[1]) - 1
    planes = images.permute(0, 3, 1, 2).float()
    return functional.grid_sample(planes, grid, "bilinear", beyond, False).permute(0, 2, 3, 1)


def jogged(crops: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
    """Turned, zoomed and shifted a little, with where a point of each goes, from its middle."""
    count, side = crops.shape[:2]
    steps = rotations(0.07 * torch.randn(count)) * uniform(0.91, 1.04, count, 1, 1)
    shifts = uniform(-1.2, 1.2, count, 2)
    corners = (1 - steps.sum(2)) * (side - 1) / 2 + shifts
    moved = warped(crops, torch.cat([steps, corners[..., None]], 2), (side, side), "border")
    return moved, torch.linalg.solve(steps, points - shifts)


def worsened(crops: Tensor) -> Tensor:
    """Now and then blurred past reading or in deep shade, to teach where sight ends."""
    blurred, shaded = crops[::24], crops[1::14]
    count, side = blurred.shape[:2]
    apart = torch.arange(side) - torch.arange(side)[:, None]
    bells = (-0.5 * (apart / uniform(1, 5, count, 1, 1)).square()).softmax(2)
    soft = torch.einsum("nyv,nvuc,nxu->nyxc", bells, blurred, bells)
    blurred.copy_(soft + torch.randn(soft.shape) * uniform(0, 3, count, 1, 1, 1))
    shaded.mul_(uniform(0.15, 0.7, len(shaded), 1, 1, 1))
    return crops.round_().clamp_(0, 255)


def shadowed(images: Tensor) -> Tensor:
    """Some have a body's shadow, in a picture that is exposed for the lit part."""
    shaded = images[::5]
    count, side = shaded.shape[:2]
    clouds = functional.interpolate(torch.randn(count, 1, 10, 10), side, mode="bicubic")
    shadows = (0.5 + clouds[:, 0, ..., None] * uniform(1, 5, count, 1, 1, 1)).clamp(0, 1)
    shaded.mul_(1 - shadows * uniform(0.5, 0.92, count, 1, 1, 1)).round_()
    return images
