"""The pretrained encoder that reads a sentence for the network."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from factwalk.grounder.learned.features import Featurizer
from lab.training.operators import attend, in_parts

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, HEAD_WIDTH, LAYERS, MASK = 384, 32, 6, 103
BOUND, ROUNDING, DROPOUT = 6.0, 48, 0.08


class Steady(nn.Linear):
    """Pads its rows to one of a few counts, since the bfloat16 kernels are compiled anew for each."""

    def forward(self, rows: Tensor) -> Tensor:
        flat = rows.flatten(0, 1)
        whole = super().forward(functional.pad(flat, (0, 0, 0, -len(flat) % ROUNDING)))
        return whole[: len(flat)].unflatten(0, rows.shape[:2])


class Bounded(Steady):
    """Learns to do without the few huge inputs that would make eight bits too coarse for all the others."""

    def forward(self, rows: Tensor) -> Tensor:
        return super().forward(functional.hardtanh(rows, -BOUND, BOUND))


class Layer(nn.Module):
    """One BERT layer, with as many heads and inner units as pruning has left it."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.mix = Steady(WIDTH, 3 * WIDTH), Steady(WIDTH, WIDTH)
        self.up, self.down = Bounded(WIDTH, 4 * WIDTH), Bounded(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        width = int(self.qkv.bias.shape[0]) // 3
        seen = attend(*in_parts(self.qkv, states, [width] * 3), real, width // HEAD_WIDTH)
        states = self.first_norm(states + self._drop(self.mix(seen)))
        return self.second_norm(states + self._drop(self.down(functional.gelu(self.up(states)))))

    def _drop(self, states: Tensor) -> Tensor:
        """A sentence's words share one dropout mask, as a mask for each costs a fifth of the training time."""
        return states * functional.dropout(torch.ones_like(states[:, :1]), DROPOUT) if self.training else states


class Reader(nn.Module):
    """all-MiniLM-L6-v2."""

    def __init__(self) -> None:
        super().__init__()
        self.featurizer = Featurizer(hf_hub_download(PRETRAINED, "tokenizer.json"))
        theirs = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        places = theirs["embeddings.position_embeddings.weight"] + theirs["embeddings.token_type_embeddings.weight"][0]
        # Frozen, so that words that training never saw keep their place among the others.
        self.words = nn.Embedding.from_pretrained(theirs["embeddings.word_embeddings.weight"])
        self.places, self.norm = nn.Embedding.from_pretrained(places), nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.load_state_dict(self.state_dict() | _renamed(theirs))

    def forward(self, ids: Tensor, hints: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """Each piece in its context, and out of it."""
        words = self.words(ids)
        states = self.norm(words + self.places.weight[: words.shape[1]]) + hints
        # Training in bfloat16 takes half the time on a processor that has it.
        with torch.autocast("cpu", enabled=self.training and torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            for layer in self.layers:
                states = layer(states, real)
        return functional.dropout(states, 0.1, self.training), words


def _renamed(theirs: dict[str, Tensor]) -> dict[str, Tensor]:
    names = {"mix": "attention.output.dense", "up": "intermediate.dense", "down": "output.dense"}
    names |= {"first_norm": "attention.output.LayerNorm", "second_norm": "output.LayerNorm"}
    ours = {}
    for part in ("weight", "bias"):
        ours[f"norm.{part}"] = theirs[f"embeddings.LayerNorm.{part}"]
        for n in range(LAYERS):
            at = f"encoder.layer.{n}"
            ours |= {f"layers.{n}.{name}.{part}": theirs[f"{at}.{old}.{part}"] for name, old in names.items()}
            ours[f"layers.{n}.qkv.{part}"] = torch.cat(
                [theirs[f"{at}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
            )
    return ours
