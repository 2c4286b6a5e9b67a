"""The training loop."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from vision.training.lessons import Lesson
from vision.writing import replacing

log = logging.getLogger(__name__)
RATE = 0.009
_REPORT_EVERY = 500


class Muon:
    """Momentum whose steps are made orthogonal. Small convolutional nets need far fewer steps with it than with Adam.

    torch.optim.Muon takes matrices only, and these weights have four axes.
    """

    def __init__(self, weights: Iterable[Tensor]) -> None:
        self.velocities = [(weight, torch.zeros_like(weight)) for weight in weights]
        self.precision = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32

    def step(self, rate: float, decay: float) -> None:
        for weight, velocity in self.velocities:
            if weight.grad is None:
                continue
            ahead = weight.grad.lerp(velocity.lerp_(weight.grad, 0.08), 0.92)
            x = ahead.reshape(len(weight), -1).to(self.precision)
            tall = x.shape[0] > x.shape[1]
            x = (x.T if tall else x) / (x.norm() + 1e-7)
            for _ in range(4):
                gram = x @ x.T
                x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
            weight.mul_(1 - rate * decay).sub_((x.T if tall else x).reshape(weight.shape), alpha=rate)


def train(
    net: nn.Module,
    lesson: Lesson,
    checkpoint: Path,
    *,
    steps: int,
    seed: int,
    rate: float = RATE,
    minutes: float = 1e9,
) -> None:
    """Trains for `steps`, or winds down sooner to end within `minutes`. Carries on from `checkpoint` if it exists."""
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        net.load_state_dict(saved["weights"])
        done = saved["steps"]
    for weight in net.parameters():
        if weight.ndim == 4:
            weight.data = weight.data.contiguous(memory_format=torch.channels_last)
    named = dict(net.train().named_parameters())
    hidden = {name for name, weight in named.items() if weight.ndim > 1 and "head" not in name and "hint" not in name}
    muon = Muon(named[name] for name in sorted(hidden))
    adam = torch.optim.AdamW([w for name, w in named.items() if name not in hidden], betas=(0.9, 0.98), fused=True)
    random, started = np.random.default_rng([seed, done]), time.monotonic()
    sums: dict[str, float] = defaultdict(float)
    for step in range(done + 1, steps + 1):
        progress = max(step / steps, (time.monotonic() - started) / 60 / minutes)
        pace = min((step - done) / 80, 1, max((1 - progress) / 0.9, 0.01))
        losses = lesson(net, random)
        net.zero_grad()
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        with torch.no_grad():
            muon.step(rate * pace, decay=0.03)
        adam.param_groups[0]["lr"] = rate * pace / 5
        adam.step()
        for name, loss in losses.items():
            sums[name] += loss.item()
        if step % _REPORT_EVERY == 0 or progress >= 1:
            count = (step - done - 1) % _REPORT_EVERY + 1
            parts = " ".join(f"{name} {total / count:.3f}" for name, total in sums.items())
            log.info("%s, step %d, %.0f%%: %s", checkpoint.stem, step, 100 * progress, parts)
            sums.clear()
            with replacing(checkpoint) as file:
                torch.save({"weights": net.state_dict(), "steps": step}, file)
        if progress >= 1:
            return
