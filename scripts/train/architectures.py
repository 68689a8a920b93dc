"""The networks. Each takes a batch of BGR bytes, channels last."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.crops import PIECE_CROP, TILE_CROP

_SAME, _GREY = torch.eye(3), torch.full((3, 1), 1 / 3)
_FRAME, _ADDED, _MOVED, _ADDED_BEFORE = torch.tensor(
    [[1.0, 0, 0], [1, -1, 0], [1, 0, -1], [0, -1, 1]]
)[..., None]
_SIGNED = torch.cat(
    [torch.kron(_FRAME, _SAME), 2 * torch.kron(_ADDED, _GREY), 2 * torch.kron(_MOVED, _GREY)], 1
)
_DIFFERENCES = torch.cat(
    [
        22 * torch.kron(_ADDED, _SAME - _GREY),
        *(8 * torch.kron(each, _SAME) for each in (_ADDED, _MOVED, _ADDED_BEFORE)),
    ],
    1,
)
_CLIP_SIGNS = torch.kron(torch.tensor([[1.0, 5, 0], [0, -5, 0], [0, 0, 2], [0, 0, -2]]), _SAME)
"""The close-up, how it has moved, and what hides or shades the table."""
_SUMS = torch.kron(torch.eye(4), torch.ones(3, 1))


def _conv(
    inputs: int, outputs: int, stride: int = 1, kernel: int = 3, *, padded: bool = True
) -> nn.Module:
    padding = (kernel - 1) // 2 * padded
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(width, width, 3, 1, 1, bias=False), nn.BatchNorm2d(width)
        )

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.body(features))


class Mapper(nn.Module):
    """Maps at a quarter of the picture's size: see `labels`. The first `masks` are mostly empty."""

    def __init__(
        self, stem: list[nn.Module], widths: tuple[int, int, int], maps: int, masks: int, depth: int
    ) -> None:
        super().__init__()
        fine, middle, coarse = widths
        self.eighth = nn.Sequential(*stem, _Residual(fine))
        self.sixteenth = nn.Sequential(_conv(fine, middle, 2), _Residual(middle))
        self.coarse = nn.Sequential(
            *(_conv(middle, coarse, 2), _Residual(coarse), _Residual(coarse)),
            _conv(coarse, middle, 1, 1),
        )
        self.middle = nn.Sequential(
            *(_Residual(middle) for _ in range(depth)), _conv(middle, fine, 1, 1)
        )
        self.fine = nn.Sequential(_Residual(fine), _conv(fine, 96, 1, 1))
        self.head = nn.Conv2d(96, maps * 4, 1)
        with torch.no_grad():
            self.head.weight *= 0.1
            self.head.get_parameter("bias").zero_()[: masks * 4] = -4

    def forward(self, images: Tensor) -> Tensor:
        eighth = self.eighth(images)
        sixteenth = self.sixteenth(eighth)
        middle = self.middle(
            sixteenth + functional.interpolate(self.coarse(sixteenth), scale_factor=2.0)
        )
        fine = self.fine(eighth + functional.interpolate(middle, scale_factor=2.0))
        return functional.pixel_shuffle(self.head(fine), 2)


class _Changes(nn.Module):
    """From a frame, its backdrop and the frame before: the frame, and how they differ.

    As ratios, so that a shadow is the same change on any colour.
    """

    def forward(self, frames: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            light = (frames.float() * (1 / 110) + 0.11).log()
            sizes = ((light @ _DIFFERENCES).square() @ _SUMS + 1).log()
            return torch.cat([light @ _SIGNED, 0.4 * sizes], 3).permute(0, 3, 1, 2)


class _Plain(nn.Module):
    def forward(self, images: Tensor) -> Tensor:
        return images.permute(0, 3, 1, 2).float() * (1 / 64) - 2


class HandReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(_Changes(), _conv(9, 24, 2, 4), _conv(24, 48, 2), _Residual(48)),
            *(_conv(48, 64, 2), _Residual(64), _conv(64, 96, 2), _Residual(96)),
            *(nn.Flatten(), nn.Linear(96 * 12, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU()),
        )
        self.head = nn.Linear(192, outputs.HAND_SIGMAS.stop)

    def forward(self, crops: Tensor) -> Tensor:
        features = self.body(crops).float()
        # Sixteen bits cannot place a finger to a fraction of a pixel.
        with torch.autocast("cpu", enabled=False):
            read: Tensor = self.head(features)
            return read


class TouchReader(nn.Module):
    """From a close-up, the one before, and the stage's frame and backdrop at the same place."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(_conv(9, 20, 2, 4), _conv(20, 32, 2), _Residual(32), _conv(32, 48, 2), _Residual(48)),
            *(_conv(48, 64, 2), nn.Flatten(), nn.Linear(64 * 16, 64, bias=False)),
            *(nn.BatchNorm1d(64), nn.ReLU(), nn.Linear(64, 2)),
        )

    def forward(self, clips: Tensor) -> Tensor:
        light = ((clips.float() * (1 / 110) + 0.11).log() @ _CLIP_SIGNS).permute(0, 3, 1, 2)
        logits: Tensor = self.body(light)
        return logits


class Reader(nn.Module):
    """Logits for a crop."""

    def __init__(self, side: int, body: nn.Module, features: int, outputs: int) -> None:
        super().__init__()
        self.crop, self.body = (side, side, 3), body
        self.head = nn.Sequential(
            nn.Flatten(),
            nn.Linear(features, 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(),
            nn.Linear(192, outputs),
        )

    def forward(self, crops: Tensor) -> Tensor:
        light = crops.float().flatten(1)
        # Relative to its own brightness and contrast, a crop in shade or glare is like any.
        light = light - light.mean(1, keepdim=True)
        light = light * (1 / (light.abs().mean(1, keepdim=True) + 4))
        relative = light.view(-1, *self.crop).permute(0, 3, 1, 2)
        logits: Tensor = self.head(self.body(relative))
        return logits


def build(network: str) -> nn.Module:
    if network == "detector":
        stem = [_Plain(), _conv(3, 16, 2, 4), _conv(16, 32, 2), _conv(32, 48, 2)]
        return Mapper(stem, (48, 64, 96), labels.DETECTOR_MAPS, 4, depth=1)
    if network == "arms":
        stem = [_Changes(), _conv(9, 32, 2, 2, padded=False), _conv(32, 48, 2)]
        return Mapper(stem, (48, 64, 96), outputs.ARM_SIGMAS.stop, 2, depth=2)
    if network == "hands":
        return HandReader()
    if network == "touches":
        return TouchReader()
    if network == "tiles":
        body = nn.Sequential(
            *(_conv(3, 16, 2, 4), _conv(16, 32, 2), _Residual(32)),
            *(_conv(32, 64, 2), _Residual(64), _conv(64, 96, 2), _Residual(96)),
        )
        return Reader(TILE_CROP, body, 96 * 16, len(labels.TILES) + labels.POSES)
    body = nn.Sequential(
        *(_conv(3, 32, 2, 4), _conv(32, 32), _conv(32, 64, 2), _Residual(64)),
        *(_conv(64, 96, 2), _Residual(96), _conv(96, 96, 2)),
    )
    return Reader(PIECE_CROP, body, 96 * 9, labels.TO_THE_TOP.stop)
