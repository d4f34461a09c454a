"""Writes the network as an int8 ONNX model."""

import random
import shutil
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from torch import Tensor, nn

from factwalk.extractor.pairs import pair_batch
from factwalk.grounder.learned.encoder import PROMISING, Outputs
from factwalk.grounder.learned.features import Inputs, stacked
from factwalk.grounder.learned.rows import ROWS
from lab.training.glosses import GlossSampler
from lab.training.int8 import to_int8
from lab.training.network import Network
from lab.training.operators import pick
from lab.training.reader import PRETRAINED
from lab.training.samples import Sample

SENTENCES, DRAWS = 300, 3
"""The sentences, and the draws of glosses, that set the scales."""
AXES = {
    "pieces": ["pieces"], "tokens": ["tokens"], "mentions": ["mentions"], "pairs": ["pairs"],
    "weights": ["pairs", "tokens"], "path": ["pairs", "tokens"],
    "logits": ["directed"], "meanings": ["directed"], "states": ["tokens"], "kept": ["kept"],
}  # fmt: skip


class Screened(nn.Module):
    """The network as the grounder runs it: it scores only the pairs whose promise is above a bar."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        pieces: Tensor,
        tokens: Tensor,
        mentions: Tensor,
        pairs: Tensor,
        weights: Tensor,
        path: Tensor,
        bar: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """`Outputs`. Each sentence has as many pairs as the one that keeps most, and those to spare are kept as -1."""
        read, pairs = self.network.read(pieces, tokens, mentions), pairs.long()
        is_kept = (self.network.screen(read, pairs, path) > bar) & (pairs[..., 0] != pairs[..., 1])
        from_the_end = is_kept * torch.arange(pairs.shape[1], 0, -1)
        places, rows = from_the_end.topk(is_kept.sum(1).max().clamp(min=1))
        logits, meanings = self.network.score(read, *(pick(each, rows) for each in (pairs, weights, path)))
        return logits, meanings, read.states, torch.where(places > 0, rows, -1)


def examples_of(network: Network, samples: list[Sample], sampler: GlossSampler) -> list[Inputs]:
    """Random sentences and glosses."""
    rng, featurizer = random.Random(0), network.reader.featurizer
    sentences = [sample.sentence for sample in rng.sample(samples, SENTENCES)]
    paired = zip(sentences, pair_batch(sentences), strict=True)
    glosses = [drawn.gloss for _ in range(DRAWS) for drawn in sampler.draw(list(ROWS))]
    return [featurizer.sentence(*each) for each in paired] + [*map(featurizer.gloss, glosses)]


def export(network: Network, examples: list[Inputs], folder: Path) -> None:
    """Writes the encoder and its word pieces into a model folder."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(hf_hub_download(PRETRAINED, "tokenizer.json"), folder / "tokenizer.json")
    to_int8(network.eval(), examples)
    torch.onnx.export(
        Screened(network).eval(),
        (*map(torch.from_numpy, stacked(examples[:3])), torch.tensor([PROMISING])),
        folder / "encoder.onnx",
        input_names=(*Inputs._fields, "bar"),
        output_names=Outputs._fields,
        dynamic_axes={name: dict(enumerate(["sentences", *axes])) for name, axes in AXES.items()},
        dynamo=False,
        opset_version=20,
    )
