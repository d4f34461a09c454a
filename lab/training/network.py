"""The network: all-MiniLM-L6-v2 reads the sentence, and a small head makes each directed pair's vectors."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from factwalk.core.candidates import FIRST_SIDE, SECOND_SIDE, TOP
from factwalk.grounder.learned.features import DEPENDENCIES, KINDS, SHAPES, TYPES

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, LAYERS, HEADS, VOCABULARY = 384, 6, 12, 30522
PAIR, PRODUCT, GLANCES, GLANCE = 256, 128, 4, 32
DISTANCES = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45)
PADDING = -2


def _in_heads(rows: Tensor, heads: int) -> Tensor:
    """(sentences, rows, width) as (sentences, heads, rows, width / heads), in a way that exports as two operators."""
    return rows.reshape(len(rows), -1, heads, int(rows.shape[-1]) // heads).transpose(1, 2)


def _attend(query: Tensor, key: Tensor, value: Tensor, real: Tensor | None) -> Tensor:
    """On sentences this short, torch's fused attention is slower to train."""
    scores = _in_heads(query, HEADS) @ _in_heads(key, HEADS).mT * (WIDTH // HEADS) ** -0.5
    scores = scores if real is None else scores.masked_fill(~real, -1e4)
    return (scores.softmax(-1) @ _in_heads(value, HEADS)).transpose(1, 2).flatten(2)


class _FusedAttention(torch.autograd.Function):
    """Exports as ONNX Runtime's one operator for all of `_attend`."""

    @staticmethod
    def forward(_: object, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        return _attend(query, key, value, None)

    @staticmethod
    def symbolic(graph, query, key, value):
        return graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=HEADS).setType(query.type())


class Layer(nn.Module):
    """One BERT layer."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        parts = self.qkv(states).split(WIDTH, -1)
        seen = _FusedAttention.apply(*parts) if torch.onnx.is_in_onnx_export() else _attend(*parts, real)
        states = self.first_norm(states + self._drop(self.mix(seen)))
        return self.second_norm(states + self._drop(self.down(functional.gelu(self.up(states)))))

    def _drop(self, states: Tensor) -> Tensor:
        """A sentence's words share one dropout mask, as a mask for each costs a fifth of the training time."""
        return states * functional.dropout(torch.ones_like(states[:, :1]), 0.08) if self.training else states


class Reader(nn.Module):
    """The pretrained encoder, told each word's letter case, dependency label and mention type."""

    def __init__(self) -> None:
        super().__init__()
        # Frozen, so that words that training never saw keep their place among the others.
        self.words = nn.Embedding(VOCABULARY, WIDTH).requires_grad_(False)
        self.places, self.norm = nn.Embedding(512, WIDTH).requires_grad_(False), nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))

    def forward(self, words: Tensor, hints: Tensor, real: Tensor | None) -> Tensor:
        states = self.norm(words + self.places.weight[: words.shape[1]]) + hints
        # Training in bfloat16 takes half the time on a processor that has it.
        with torch.autocast("cpu", enabled=self.training and torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            for layer in self.layers:
                states = layer(states, real)
        return states

    def load_pretrained(self) -> None:
        theirs = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        ours = {
            "words.weight": theirs["embeddings.word_embeddings.weight"],
            "places.weight": theirs["embeddings.position_embeddings.weight"]
            + theirs["embeddings.token_type_embeddings.weight"][0],
        }
        names = {"mix": "attention.output.dense", "up": "intermediate.dense", "down": "output.dense"}
        names |= {"first_norm": "attention.output.LayerNorm", "second_norm": "output.LayerNorm"}
        for part in ("weight", "bias"):
            ours[f"norm.{part}"] = theirs[f"embeddings.LayerNorm.{part}"]
            for n in range(LAYERS):
                at = f"encoder.layer.{n}"
                ours |= {f"layers.{n}.{name}.{part}": theirs[f"{at}.{old}.{part}"] for name, old in names.items()}
                ours[f"layers.{n}.qkv.{part}"] = torch.cat(
                    [theirs[f"{at}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
                )
        self.load_state_dict(ours)


def _table(rows: int, width: int, spread: float) -> nn.Embedding:
    table = nn.Embedding(rows + 1, width)
    nn.init.normal_(table.weight, std=spread)
    return table


def _pick(rows: Tensor, index: Tensor) -> Tensor:
    """Each sentence's own rows. A lone sentence takes the cheaper operator."""
    return rows[0][index] if len(rows) == 1 else rows[torch.arange(len(rows))[:, None], index]


def _mean(members: Tensor, states: Tensor) -> Tensor:
    return members / members.sum(-1, keepdim=True).clamp(min=1e-3) @ states


class Network(nn.Module):
    """Scores both directions of every pair: first all pairs as given, then all of them reversed."""

    def __init__(self, rows: int) -> None:
        super().__init__()
        self.reader = Reader()
        self.shape_hint, self.label_hint = _table(SHAPES, WIDTH, 0.01), _table(len(DEPENDENCIES), WIDTH, 0.01)
        self.type_hint = _table(len(TYPES), WIDTH, 0.01)
        self.mention = nn.Linear(2 * WIDTH, WIDTH)
        self.types, self.kinds = _table(len(TYPES), WIDTH, 0.1), _table(len(KINDS), WIDTH, 0.1)
        self.mention_norm = nn.LayerNorm(WIDTH)
        self.subject, self.object = nn.Linear(WIDTH, PAIR + PRODUCT), nn.Linear(WIDTH, PAIR + PRODUCT)
        self.product = nn.Linear(PRODUCT, PAIR)
        self.distance = _table(2 * len(DISTANCES) + 1, PAIR, 0.1)
        self.steps = _table(len(DEPENDENCIES), 2 * GLANCE, 0.3)
        self.route = nn.Linear(4 * GLANCE, PAIR)
        self.token = nn.Linear(WIDTH, 2 * PAIR + (2 * GLANCES + 1) * GLANCE)
        self.query = nn.Linear(PAIR, (GLANCES + 1) * GLANCE)
        self.position, self.walk = _table(24, GLANCES + 1, 0.3), nn.Parameter(torch.ones(GLANCES + 1))
        self.glanced = nn.Linear(GLANCES * GLANCE, PAIR)
        self.norm, self.last_norm = nn.LayerNorm(PAIR), nn.LayerNorm(PAIR)
        self.up, self.down = nn.Linear(PAIR, PAIR), nn.Linear(PAIR, PAIR)
        self.rows, self.meaning = nn.Linear(PAIR, rows), nn.Linear(PAIR, WIDTH)
        nn.init.constant_(self.rows.bias, -6.0)
        nn.init.normal_(self.meaning.weight, std=0.005)

    def forward(
        self, pieces: Tensor, tokens: Tensor, mentions: Tensor, pairs: Tensor, weights: Tensor, path: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each directed pair's logit for every trained row and its unit vector among glosses; each token's state."""
        at = torch.arange(tokens.shape[1])
        owns = (pieces[:, None, :, 1] == at[:, None]).float()
        spans = ((mentions[..., :1] <= at) & (at < mentions[..., 1:2])).float()
        hints = self.shape_hint(tokens[..., 0]) + self.label_hint(tokens[..., 1])
        hints = hints + spans.transpose(1, 2) @ self.type_hint(mentions[..., 3])
        words = self.reader.words(pieces[..., 0])
        real = None if len(pieces) == 1 else (pieces[..., 1] != PADDING)[:, None, None]
        states = _mean(
            owns, functional.dropout(self.reader(words, owns.transpose(1, 2) @ hints, real), 0.1, self.training)
        )

        ends = self.mention(torch.cat([_mean(spans, states), _pick(states, mentions[..., 2])], -1))
        ends = self.mention_norm(ends + self.types(mentions[..., 3]) + self.kinds(mentions[..., 4]))
        pairs, path = pairs.long(), path.long()
        first, second = torch.cat([pairs, pairs.flip(-1)], 1).unbind(-1)
        reverse = torch.where((path == FIRST_SIDE) | (path == SECOND_SIDE), FIRST_SIDE + SECOND_SIDE - path, path)
        path, weights = torch.cat([path, reverse], 1), torch.cat([weights, weights], 1) ** 2
        context, top, keys, values = self.token(states).split(
            [PAIR, PAIR, (GLANCES + 1) * GLANCE, GLANCES * GLANCE], -1
        )
        starts = _pick(mentions[..., 0], first), _pick(mentions[..., 0], second)
        pair = self._ends(ends, first, second, starts[1] - starts[0]) + self._route(tokens, path)
        pair = pair + _mean(weights, context) + (path == TOP).float() @ top

        # The pair looks over the sentence, drawn to the walk's words and aware of where each lies.
        zone = (at > starts[0][..., None]).long() + 2 * (at > starts[1][..., None]).long()
        zone = torch.where(_pick(spans, first) > 0, 4, torch.where(_pick(spans, second) > 0, 5, zone))
        bias = (self.position(4 * zone + path) + weights[..., None] * self.walk).permute(0, 3, 1, 2)
        if real is not None:
            bias = bias.masked_fill(owns.sum(-1)[:, None, None] == 0, -1e4)
        query = _in_heads(self.query(self.norm(pair)), GLANCES + 1)
        looks = (query @ _in_heads(keys, GLANCES + 1).transpose(2, 3) / GLANCE**0.5 + bias).softmax(-1)
        seen = looks[:, 1:] @ _in_heads(values, GLANCES)
        pair = pair + self.glanced(seen.transpose(1, 2).reshape(len(seen), -1, GLANCES * GLANCE))
        pair = self.last_norm(pair + self.down(functional.relu(self.up(self.norm(pair)))))

        # The words' own vectors pass through untouched, so an unseen relation matches the words of its name.
        plain = functional.normalize(states, dim=-1) + functional.normalize(owns @ words, dim=-1)
        return self.rows(pair), functional.normalize(looks[:, 0] @ plain + 0.2 * self.meaning(pair), dim=-1), states

    def _ends(self, ends: Tensor, first: Tensor, second: Tensor, offset: Tensor) -> Tensor:
        subject, object_ = _pick(self.subject(ends), first), _pick(self.object(ends), second)
        far = (offset.abs()[..., None] >= torch.tensor(DISTANCES)).sum(-1)
        both = self.product(subject[..., PAIR:] * object_[..., PAIR:])
        return subject[..., :PAIR] + object_[..., :PAIR] + both + self.distance(2 * far + (offset > 0).long())

    def _route(self, tokens: Tensor, path: Tensor) -> Tensor:
        steps = self.steps(tokens[..., 1])
        return self.route(torch.cat([(path == side).float() @ steps for side in (FIRST_SIDE, SECOND_SIDE)], -1).tanh())
