"""Takes the steps of a run, and keeps its checkpoint."""

import time
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor, nn

from lab.training.loss import Loss
from lab.training.network import Network

WARM_UP, REPORT_EVERY = 100, 200
READER_RATE, HEAD_RATE, MOST_NORM = 1.5e-4, 1e-3, 160.0


class Optimiser:
    """AdamW. The rate warms up, holds, and falls to nothing at the last step from 4,000 steps before it."""

    def __init__(self, network: Network, loss: Loss, steps: int, step: int = 0) -> None:
        self._network, self._loss, self.steps, self.step = network, loss, steps, step
        self._losses: dict[str, list[float]] = defaultdict(list)
        self.restart()

    def restart(self) -> None:
        """Takes up the weights anew, as it must after pruning."""
        trained = _trained(nn.ModuleList([self._network, self._loss]))
        groups = [[w for name, w in trained.items() if ("reader.layers" in name) == slow] for slow in (True, False)]
        self._weights, self._started = list(trained.values()), self.step
        self._adam = torch.optim.AdamW(
            [{"params": group} for group in groups], betas=(0.9, 0.98), weight_decay=0.02, fused=True
        )

    def learn(self, losses: dict[str, Tensor]) -> None:
        """One step. The gradients stay until the next."""
        self.step += 1
        warmth = min(self.step / WARM_UP, (self.step - self._started) / 20)
        share = min(warmth, 1, (self.steps + 1 - self.step) / min(4000, self.steps / 2))
        for group, rate in zip(self._adam.param_groups, (READER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * share
        self._adam.zero_grad()
        sum(losses.values()).backward()
        nn.utils.clip_grad_norm_(self._weights, MOST_NORM, foreach=True)
        self._adam.step()
        for name, loss in losses.items():
            self._losses[name].append(loss.item())
        if self.step % REPORT_EVERY == 0:
            means = {name: round(sum(each) / len(each)) for name, each in sorted(self._losses.items())}
            print(time.strftime("%X"), self.step, means, flush=True)
            self._losses.clear()

    def save(self, path: Path) -> None:
        """Only the trained weights: the others come from the pretrained model."""
        trained = {name: weights.detach() for name, weights in _trained(self._network).items()}
        state = {"network": trained, "conventions": self._loss.conventions.state_dict(), "step": self.step}
        torch.save(state, path.with_suffix(".new"))
        path.with_suffix(".new").replace(path)


def _trained(module: nn.Module) -> dict[str, nn.Parameter]:
    return {name: weights for name, weights in module.named_parameters() if weights.requires_grad}


def restore(path: Path, network: Network, loss: Loss) -> int:
    """Puts a checkpoint's weights in place, in whatever sizes pruning left them, and gives its step."""
    state = torch.load(path)
    for name, weights in state["network"].items():
        network.get_parameter(name).data = weights
    loss.conventions.load_state_dict(state["conventions"])
    return state["step"]
