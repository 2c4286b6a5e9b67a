"""The networks. Each takes a batch of 8-bit BGR pictures; vision/reader/outputs.py explains what comes out."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reader import crops, outputs

_TRAINED_ROW_LENGTH = 2.0
"""About where training leaves the weights of each channel. The size of a step is suited to it."""


class Conv(nn.Module):
    def __init__(self, inputs: int, channels: int, kernel: int = 3, stride: int = 1, relu: bool = True) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, channels, kernel, stride, (kernel - stride + 1) // 2, bias=False)
        self.norm: nn.Module = nn.BatchNorm2d(channels, momentum=0.05)
        self.relu = relu

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(self.conv(x))
        return torch.relu_(x) if self.relu else x


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = Conv(channels, channels), Conv(channels, channels, relu=False)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu_(x + self.second(self.first(x)))


def fold_norms(net: nn.Module) -> nn.Module:
    """Merges each batch norm into its convolution, as the ONNX files have them."""
    for block in net.eval().modules():
        if isinstance(block, Conv) and isinstance(block.norm, nn.BatchNorm2d):
            block.conv, block.norm = nn.utils.fuse_conv_bn_eval(block.conv, block.norm), nn.Identity()
    return net


def unfold_norms(net: nn.Module, run: Callable[[], object]) -> nn.Module:
    """Undoes `fold_norms`, so that a net read from ONNX can bear long training. `run` shows the net a batch."""
    blocks = [block for block in net.modules() if isinstance(block, Conv)]
    seen: dict[nn.Module, list[Tensor]] = {block.conv: [] for block in blocks}

    def note(conv: nn.Module, _: object, output: Tensor) -> None:
        seen[conv].append(torch.stack([output.float().mean((0, 2, 3)), output.float().square().mean((0, 2, 3))]))

    hooks = [block.conv.register_forward_hook(note) for block in blocks]
    with torch.no_grad():
        for _ in range(12):
            run()
        for block, hook in zip(blocks, hooks, strict=True):
            hook.remove()
            conv, (mean, square) = block.conv, torch.stack(seen[block.conv]).mean(0)
            scale = conv.weight.flatten(1).norm(dim=1).clamp(min=1e-6) / _TRAINED_ROW_LENGTH
            norm = nn.BatchNorm2d(len(mean), momentum=0.05)
            norm.running_mean, norm.running_var = (mean - conv.bias) / scale, (square - mean**2).clamp(min=0) / scale**2
            norm.weight.copy_(scale * (norm.running_var + norm.eps).sqrt())
            norm.bias.copy_(mean)
            conv.weight /= scale[:, None, None, None]
            conv.bias, block.norm = None, norm
    return net


def _stage(inputs: int, channels: int) -> nn.Module:
    return nn.Sequential(Conv(inputs, channels, stride=2), Residual(channels))


def _blocks(pictures: Tensor, framing: crops.Framing, block: int) -> Tensor:
    """Evens out brightness and contrast, and stacks each block of pixels into channels."""
    rows, columns = framing.rows // block, framing.view // block
    sample = pictures[:, 1::4, 1::4].flatten(1).float()
    mean = sample.mean(1).reshape(-1, 1, 1, 1)
    spread = (sample.reshape(-1, 1, 1, framing.rows * framing.view * 3 // 16) - mean).abs().mean(3, keepdim=True)
    x = (
        pictures.reshape(-1, rows, block, columns, block * 3)
        .transpose(2, 3)
        .reshape(-1, rows, columns, block * block * 3)
    )
    return x.float().sub_(mean).mul_(1 / (spread * 1.3 + 4)).permute(0, 3, 1, 2)


def _doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0)


def _map_head(inputs: int, maps: int, start: float) -> nn.Conv2d:
    head = nn.Conv2d(inputs, maps, 1)
    nn.init.normal_(head.weight, std=0.01)
    assert head.bias is not None
    nn.init.constant_(head.bias, start)
    return head


def _width(layout: dict[str, slice]) -> int:
    return max(int(part.stop) for part in layout.values())


class Finder(nn.Module):
    """Marks the middle and span of each die, in a picture whose sides are multiples of 32."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(Conv(3, 32, 4, 4), Conv(32, 48, stride=2), Conv(48, 48))
        self.middle, self.coarse = _stage(48, 64), _stage(64, 96)
        self.from_coarse, self.from_middle = Conv(96, 64, 1), Conv(64, 48)
        self.merge, self.head = Conv(48, 32), _map_head(32, 4, 0)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures.permute(0, 3, 1, 2).float() / 64 - 1.75)
        middle = self.middle(fine)
        middle = middle + _doubled(self.from_coarse(self.coarse(middle)))
        maps: Tensor = self.head(self.merge(fine + _doubled(self.from_middle(middle))))
        return maps


class DieNet(nn.Module):
    """Reads one die's kind, outer face, colour and pose, and maps where its top faces lie."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(Conv(48, 48, 1), Conv(48, 32), Conv(32, 64, stride=2), Residual(64))
        self.hint = nn.Linear(3, 128)
        self.reduce, self.coarse = Conv(64, 128, stride=2), Residual(128)
        self.context = nn.Sequential(Conv(128, 96, stride=2), nn.Flatten(), nn.Linear(96 * 9, 192), nn.ReLU())
        self.from_context, self.from_coarse = nn.Linear(192, 64), Conv(128, 64, 1)
        self.merge, self.map_head = Conv(64, 64), _map_head(64, 12, -4)
        self.marks, self.attention_head = Conv(64, 128, 1), _map_head(64, 1, 0)
        self.hidden = nn.Linear(192 + 128 + 128, 256)
        self.head = nn.Linear(256, outputs.DIE_WIDTH)

    def forward(self, pictures: Tensor, hints: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.fine(_blocks(pictures, crops.DIE, 4))
        coarse = self.coarse(self.reduce(fine) + self.hint(hints)[:, :, None, None])
        context = self.context(coarse)
        merged = self.merge(fine + _doubled(self.from_coarse(coarse) + self.from_context(context)[:, :, None, None]))
        attention = self.attention_head(merged).flatten(1).softmax(1)[:, None]
        marks = (attention @ self.marks(merged).permute(0, 2, 3, 1).flatten(1, 2)).flatten(1)
        pooled = torch.cat([context, coarse.permute(0, 2, 3, 1).flatten(1, 2).sum(1) / 36, marks], 1)
        maps = functional.pixel_shuffle(self.map_head(merged), 2)
        return self.head(torch.relu(self.hidden(pooled))), maps, pooled


class FaceNet(nn.Module):
    """Reads one top face from close up."""

    def __init__(self, layout: dict[str, slice], framing: crops.Framing) -> None:
        super().__init__()
        self.framing, cells = framing, math.ceil(framing.rows / 16) * math.ceil(framing.view / 16)
        self.fine = nn.Sequential(Conv(12, 32), Conv(32, 64, stride=2), Residual(64))
        self.map_head = _map_head(64, 1, -3)
        self.coarse = _stage(64, 96)
        self.summary = nn.Sequential(Conv(96, 128, stride=2), nn.Flatten(), nn.Linear(128 * cells, 192), nn.ReLU())
        self.head = nn.Linear(192, _width(layout))

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.fine(_blocks(pictures, self.framing, 2))
        features = self.summary(self.coarse(fine))
        return self.head(features), self.map_head(fine), features


def build(name: str) -> nn.Module:
    if name == "finder":
        return Finder()
    if name == "die":
        return DieNet()
    return FaceNet({"pips": outputs.PIPS, "numeral": outputs.NUMERAL, "word": outputs.WORD}[name], crops.FRAMINGS[name])
