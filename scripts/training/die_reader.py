"""The die reader, whose first stages are those of a ResNet-18."""

from torch import Tensor, nn
from torch.nn import functional

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.crops import DIE_CROP


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential()
        if stride > 1:
            self.downsample += nn.Sequential(
                nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)
            )

    def forward(self, features: Tensor) -> Tensor:
        inner = functional.relu(self.bn1(self.conv1(features)), inplace=True)
        return functional.relu(self.bn2(self.conv2(inner)) + self.downsample(features), True)


class DieReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(_Block(64, 64), _Block(64, 64))
        self.layer2 = nn.Sequential(_Block(64, 128, 2), _Block(128, 128))
        self.head = nn.Sequential(
            *(_Block(128, 160, 2), nn.Conv2d(160, 160, 3, 2, 1, bias=False)),
            *(nn.BatchNorm2d(160), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(160 * 4, 256, bias=False), nn.BatchNorm1d(256), nn.ReLU()),
            nn.Linear(256, labels.TO_THE_TOP.stop),
        )

    def forward(self, crops: Tensor) -> Tensor:
        light = crops.float().flatten(1)
        light = light - light.mean(1, keepdim=True)
        light = light * (1 / (light.abs().mean(1, keepdim=True) + 2))
        relative = light.view(-1, DIE_CROP, DIE_CROP, 3).permute(0, 3, 1, 2)
        # Pooling first gives the same, on a quarter of the cells.
        stem = functional.max_pool2d(self.conv1(relative), 3, 2, 1)
        read: Tensor = self.head(self.layer2(self.layer1(functional.relu(self.bn1(stem)))))
        return read
