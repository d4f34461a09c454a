"""The two encoders that can read a sentence for the network: a large teacher, and the small student that is shipped."""

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel
from transformers.utils import cached_file

from factwalk.grounder.learned.features import Featurizer
from lab.training.operators import attend

TEACHER, STUDENT = "FacebookAI/roberta-large", "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, HEAD_WIDTH, BOUND = 384, 32, 6.0


class Bounded(nn.Linear):
    """Learns to do without the few huge inputs that would make eight bits too coarse for all the others."""

    def forward(self, rows: Tensor) -> Tensor:
        return super().forward(functional.hardtanh(rows, -BOUND, BOUND))


class Layer(nn.Module):
    """One BERT layer, with as many heads and inner units as pruning has left it."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = Bounded(WIDTH, 4 * WIDTH), Bounded(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        mixed = self.qkv(states)
        width = int(mixed.shape[-1]) // 3
        seen = attend(*mixed.split(width, -1), real, width // HEAD_WIDTH)
        states = self.first_norm(states + self.mix(seen))
        return self.second_norm(states + self.down(functional.gelu(self.up(states))))


class StudentReader(nn.Module):
    """all-MiniLM-L6-v2, given by its name or its folder."""

    width = WIDTH

    def __init__(self, pretrained: str, layers: int = 6) -> None:
        super().__init__()
        self.featurizer = Featurizer(cached_file(pretrained, "tokenizer.json"))
        theirs = load_file(cached_file(pretrained, "model.safetensors"))
        places = theirs["embeddings.position_embeddings.weight"] + theirs["embeddings.token_type_embeddings.weight"][0]
        # Frozen, so that words that training never saw keep their place among the others.
        self.words = nn.Embedding.from_pretrained(theirs["embeddings.word_embeddings.weight"])
        self.places, self.norm = nn.Embedding.from_pretrained(places), nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(layers))
        self.load_state_dict(self.state_dict() | _renamed(theirs, layers))

    def forward(self, ids: Tensor, hints: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """Each piece in its context, and out of it."""
        words = self.words(ids)
        states = self.norm(words + self.places.weight[: words.shape[1]]) + hints
        for layer in self.layers:
            states = layer(states, real)
        return states, words


def _renamed(theirs: dict[str, Tensor], layers: int) -> dict[str, Tensor]:
    names = {"mix": "attention.output.dense", "up": "intermediate.dense", "down": "output.dense"}
    names |= {"first_norm": "attention.output.LayerNorm", "second_norm": "output.LayerNorm"}
    ours = {}
    for part in ("weight", "bias"):
        ours[f"norm.{part}"] = theirs[f"embeddings.LayerNorm.{part}"]
        for n in range(layers):
            at = f"encoder.layer.{n}"
            ours |= {f"layers.{n}.{name}.{part}": theirs[f"{at}.{old}.{part}"] for name, old in names.items()}
            ours[f"layers.{n}.qkv.{part}"] = torch.cat(
                [theirs[f"{at}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
            )
    return ours


class _TeacherFeaturizer(Featurizer):
    MARKS = "<s>", "</s>", "<unk>"

    def _pieces(self, word: str) -> list[int]:
        """RoBERTa's pieces hold the space before a word."""
        return super()._pieces(" " * (word[:1].isalnum() or word in "($") + word)


class TeacherReader(nn.Module):
    """RoBERTa, given by its name or its folder, and narrowed at its end to the student's width."""

    def __init__(self, pretrained: str) -> None:
        super().__init__()
        self.featurizer = _TeacherFeaturizer(cached_file(pretrained, "tokenizer.json"))
        self.layers = AutoModel.from_pretrained(pretrained, add_pooling_layer=False, dtype=torch.float32)
        self.layers.get_input_embeddings().requires_grad_(False)
        self.width, self.mask = self.layers.config.hidden_size, self.layers.config.vocab_size - 1
        self.narrow_states = nn.Sequential(nn.Linear(self.width, WIDTH), nn.LayerNorm(WIDTH))
        self.narrow_words = nn.Linear(self.width, WIDTH)

    def forward(self, ids: Tensor, hints: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """Each piece in its context, and out of it."""
        words = self.layers.get_input_embeddings()(ids)
        states = self.layers(inputs_embeds=words + hints, attention_mask=real).last_hidden_state
        return self.narrow_states(states), self.narrow_words(words)
