"""The optimiser that teacher and student share, and their files."""

import time
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor, nn

from lab.training.network import Network

WARM_UP, REPORT_EVERY = 100, 250


class Optimiser:
    """AdamW, slower on pretrained layers. The rate warms up, holds, and falls to nothing over a run's second half."""

    def __init__(self, model: nn.Module, steps: int, rates: tuple[float, float]) -> None:
        self._model, self._steps, self._rates, self.step = model, steps, rates, 0
        self._losses: dict[str, list[Tensor]] = defaultdict(list)
        self.restart()

    def restart(self) -> None:
        """Takes up the model's weights anew, as it must after pruning."""
        trained = {name: weights for name, weights in self._model.named_parameters() if weights.requires_grad}
        groups = [[w for name, w in trained.items() if ("reader.layers" in name) == slow] for slow in (True, False)]
        self._weights, self._started = list(trained.values()), self.step
        self._adam = torch.optim.AdamW(
            [{"params": group} for group in groups], betas=(0.9, 0.98), eps=1e-6, weight_decay=0.02, fused=True
        )

    def learn(self, losses: dict[str, Tensor]) -> None:
        """One step. The gradients stay until the next."""
        self.step += 1
        warmth = min(self.step / WARM_UP, (self.step - self._started) / 20)
        share = min(warmth, 1, 2 * (self._steps + 1 - self.step) / self._steps)
        for group, rate in zip(self._adam.param_groups, self._rates, strict=True):
            group["lr"] = rate * share
        self._adam.zero_grad()
        sum(losses.values()).backward()
        nn.utils.clip_grad_norm_(self._weights, 1000.0, foreach=True)
        self._adam.step()
        for name, loss in losses.items():
            self._losses[name].append(loss.detach())
        if self.step % REPORT_EVERY == 0 or self.step in (20, 50):
            means = {name: round(torch.stack(self._losses.pop(name)).mean().item()) for name in sorted(self._losses)}
            print(time.strftime("%X"), self.step, means, flush=True)


def save(network: Network, path: Path) -> None:
    """Only the trained weights: the others come from the pretrained model."""
    torch.save({name: w.detach().half().cpu() for name, w in network.named_parameters() if w.requires_grad}, path)


def restore(network: Network, path: Path) -> Network:
    """The network with the weights of a file, in whatever sizes pruning left them."""
    for name, weights in torch.load(path).items():
        network.get_parameter(name).data = weights.float()
    return network
