"""The three networks. Each takes a batch of BGR bytes, channels last."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.vision import labels
from paniclab_vision.vision.crops import PIECE_CROP, TILE_CROP


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(width, width, 3, 1, 1, bias=False), nn.BatchNorm2d(width)
        )

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.body(features))


class Finder(nn.Module):
    """Maps at a quarter of the picture's size: see `labels`."""

    def __init__(self) -> None:
        super().__init__()
        self.eighth = nn.Sequential(
            _conv(3, 16, 2, 4), _conv(16, 32, 2), _conv(32, 48, 2), _Residual(48)
        )
        self.sixteenth = nn.Sequential(_conv(48, 64, 2), _Residual(64))
        self.coarse = nn.Sequential(
            _conv(64, 96, 2), _Residual(96), _Residual(96), _conv(96, 64, 1, 1)
        )
        self.middle = nn.Sequential(_Residual(64), _conv(64, 48, 1, 1))
        self.fine = nn.Sequential(_Residual(48), _conv(48, 96, 1, 1))
        self.head = nn.Conv2d(96, labels.FINDER_MAPS * 4, 1)
        with torch.no_grad():
            self.head.weight *= 0.1
            self.head.get_parameter("bias").zero_()[: 4 * 4] = -4

    def forward(self, images: Tensor) -> Tensor:
        eighth = self.eighth(images.permute(0, 3, 1, 2).float() * (1 / 64) - 2)
        sixteenth = self.sixteenth(eighth)
        middle = self.middle(
            sixteenth + functional.interpolate(self.coarse(sixteenth), scale_factor=2.0)
        )
        fine = self.fine(eighth + functional.interpolate(middle, scale_factor=2.0))
        return functional.pixel_shuffle(self.head(fine), 2)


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
    if network == "finder":
        return Finder()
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
    return Reader(PIECE_CROP, body, 96 * 9, len(labels.PIECES))
