"""Fine-tunes the encoder, exports it and weighs the votes: `python -m lab.training.train --data FOLDER`.

A run keeps a checkpoint in its work folder, and carries on from it when started again.
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from torch.optim.swa_utils import get_ema_multi_avg_fn

from factwalk.extractor.pairs import pair_batch
from factwalk.grounder.learned.encoder import SHIPPED
from factwalk.grounder.learned.features import KINDS, TYPES, Featurizer, Inputs
from factwalk.grounder.learned.rows import OUTPUTS
from lab.training.export import export
from lab.training.glosses import GlossSampler
from lab.training.loss import gloss_loss, recognition_loss, row_loss, run
from lab.training.network import PRETRAINED, Network
from lab.training.samples import Sample, load_samples
from lab.training.targets import Targets, targets
from lab.training.weigh import weigh

SHARES = {
    "knowledgenet": 1.2, "written": 0.9, "properties": 1.0, "docred": 0.7, "redocred": 0.7, "gum": 0.6, "core": 0.4,
    "rel2text": 0.8, "pararel": 1.0, "fewrel": 0.25, "hyperred": 0.2, "webred": 0.6, "tekgen": 0.2,
}  # fmt: skip
"""How often each of a set's sentences is read in one round."""
OWN_CONVENTIONS = ("redocred", "fewrel", "hyperred", "webred", "tekgen")
"""These sets count more as stated than we do. Each gets a bias of its own, which is not exported."""
BATCH_PIECES, WARM_UP, ENCODER_RATE, HEAD_RATE = 760, 150, 1.7e-4, 1.3e-3
MASK, GLOSS_SHARE, GLOSS_WEIGHT, RECOGNITION_WEIGHT = 103, 0.08, 1.2, 0.5

Example = tuple[Sample, Inputs]


def _batches(examples: list[Example], rng: random.Random) -> Iterator[tuple[bool, list[Example]]]:
    """Batches of like length, round after round. Those marked True also train glosses."""
    while True:
        drawn = [e for e in examples for _ in range(int(SHARES[e[0].source] + rng.random()))]
        streams = defaultdict(list)
        for example in drawn:
            sample = example[0]
            unnamed = any(label.fact.relation[0] == "~" for label in sample.labels)
            glossed = rng.random() < (
                GLOSS_SHARE if not unnamed else 0.4 if sample.source in ("knowledgenet", "docred") else 1
            )
            streams[glossed].append(example)
        batches = []
        for glossed, stream in streams.items():
            stream.sort(key=lambda example: len(example[1].pieces) + 2 * rng.random())
            while stream:
                size = max(1, int(BATCH_PIECES * (0.7 if glossed else 1)) // len(stream[-1][1].pieces))
                batches.append((glossed, stream[-size:]))
                del stream[-size:]
        rng.shuffle(batches)
        yield from batches


def _disturb(inputs: Inputs, rng: random.Random) -> Inputs:
    """Hides some words and names and mistypes others, so that the model reads on through the parser's errors."""
    pieces, mentions = inputs.pieces.copy(), inputs.mentions.copy()
    pieces[[rng.random() < 0.02 and owner >= 0 for owner in pieces[:, 1]], 0] = MASK
    for mention in mentions[:]:
        if mention[4] == KINDS["name"]:
            if rng.random() < 0.06:
                mention[3] = rng.randint(1, TYPES["CONCEPT"])
            elif mention[3] in (TYPES["PERSON"], TYPES["ORGANIZATION"]) and rng.random() < 0.18:
                pieces[(mention[0] <= pieces[:, 1]) & (pieces[:, 1] < mention[1]), 0] = MASK
    return inputs._replace(pieces=pieces, mentions=mentions)


class Trainer:
    """The network, a running average of its weights, and its optimiser."""

    def __init__(self, checkpoint: Path) -> None:
        torch.manual_seed(0)
        self.checkpoint, self.step = checkpoint, 0
        self.network, self.conventions = Network(OUTPUTS), torch.nn.Embedding(len(OWN_CONVENTIONS) + 1, OUTPUTS, 0)
        self.network.reader.load_pretrained()
        torch.nn.init.zeros_(self.conventions.weight)
        self.trained = {name: p for name, p in self.network.named_parameters() if p.requires_grad}
        self.average = {name: p.detach().clone() for name, p in self.trained.items()}
        head = [p for name, p in self.trained.items() if not name.startswith("reader")]
        reader = [p for name, p in self.trained.items() if name.startswith("reader")]
        groups = [{"params": reader}, {"params": [*head, self.conventions.weight]}]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.03, fused=True)
        if checkpoint.exists():
            state = torch.load(checkpoint)
            self.step, self.average = state["step"], state["average"]
            for part in ("network", "conventions", "optimiser"):
                getattr(self, part).load_state_dict(state[part])

    def save(self) -> None:
        state = {part: getattr(self, part).state_dict() for part in ("network", "conventions", "optimiser")}
        torch.save(state | {"step": self.step, "average": self.average}, self.checkpoint.with_suffix(".new"))
        self.checkpoint.with_suffix(".new").replace(self.checkpoint)

    def learn(self, loss: torch.Tensor, steps: int) -> None:
        """One step. The rate warms up, holds, and falls to nothing over the last two fifths of the run."""
        self.step += 1
        share = min(self.step / WARM_UP, 1, (steps + 1 - self.step) / (0.4 * steps))
        for group, rate in zip(self.optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * share
        loss.backward()
        torch.nn.utils.clip_grad_norm_(list(self.trained.values()), 5.0, foreach=True)
        self.optimiser.step()
        self.optimiser.zero_grad()
        if self.step % 5 == 0:
            keep = min(0.975, self.step / (self.step + 40))
            get_ema_multi_avg_fn(keep)(list(self.average.values()), list(self.trained.values()), None)


def _read_glosses(network: Network, inputs: list[Inputs]) -> tuple[torch.Tensor, torch.Tensor]:
    """Their logits and vectors. Short and long glosses go through apart, to spare the padding."""
    order = np.argsort([len(each.pieces) for each in inputs])
    parts = np.split(order, [sum(len(each.pieces) <= 8 for each in inputs)])
    outputs = zip(*(run(network, [inputs[n] for n in part]) for part in parts if len(part)), strict=True)
    logits, meanings = (torch.cat(output)[np.argsort(order)] for output in outputs)
    return logits[:, :, 0], meanings[:, 0, 0]


def train(data: Path, work: Path, steps: int) -> None:
    """Trains until the checkpoint in `work` has taken that many steps."""
    trainer = Trainer(work / "checkpoint.pt")
    rng, featurizer = random.Random(trainer.step), Featurizer(Path(hf_hub_download(PRETRAINED, "tokenizer.json")))
    samples = [sample for source in SHARES for sample in load_samples(data, work, source) if not sample.calibrates]
    paired = zip(samples, pair_batch([sample.sentence for sample in samples]), strict=True)
    examples = [(sample, featurizer.sentence(sample.sentence, found)) for sample, found in paired if len(found.pairs)]
    sampler, losses = GlossSampler(data, samples, rng), defaultdict(list)
    print(f"a round has {sum(SHARES[s.source] * len(inputs.pieces) for s, inputs in examples):,.0f} pieces", flush=True)
    for glossed, chosen in _batches(examples, rng):
        if trainer.step >= steps:
            break
        batch: list[Targets] = [targets(sample, _disturb(inputs, rng), rng) for sample, inputs in chosen]
        logits, meanings = run(trainer.network, [each.inputs for each in batch])
        sources = torch.tensor([(*OWN_CONVENTIONS, s.source).index(s.source) + 1 for s, _ in chosen])
        biased = logits + trainer.conventions(sources % (len(OWN_CONVENTIONS) + 1))[:, None, None]
        parts = {"rows": row_loss(biased, batch)}
        if glossed:
            drawn = sampler.draw([name for each in batch for name, _ in each.named])
            recognised, vectors = _read_glosses(trainer.network, [featurizer.gloss(each.gloss) for each in drawn])
            parts["glosses"] = GLOSS_WEIGHT * gloss_loss(logits, meanings, vectors, drawn, batch)
            parts["recognition"] = RECOGNITION_WEIGHT * recognition_loss(recognised, drawn)
        trainer.learn(sum(parts.values()) / 32, steps)
        for name, part in parts.items():
            losses[name].append(part.item())
        if trainer.step % 200 == 0 or trainer.step == steps:
            means = {name: round(float(np.mean(losses.pop(name))), 1) for name in sorted(losses)}
            print(time.strftime("%X"), trainer.step, means, flush=True)
            trainer.save()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("work/encoder"))
    parser.add_argument("--steps", type=int, default=13200)
    parser.add_argument("--model", type=Path, default=SHIPPED, help="the folder to write")
    arguments = parser.parse_args()
    train(arguments.data, arguments.work, arguments.steps)
    export(arguments.work / "checkpoint.pt", arguments.model)
    weigh(arguments.data, arguments.work, arguments.model)


if __name__ == "__main__":
    main()
