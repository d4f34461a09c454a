"""The network: all-MiniLM-L6-v2 reads the sentence, and a small head makes each directed pair's vectors."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwalk.core.candidates import FIRST_SIDE, OFF_PATH, SECOND_SIDE, TOP
from factwalk.grounder.learned.features import DEPENDENCIES, KINDS, PADDING, SHAPES, TYPES
from factwalk.grounder.learned.rows import OUTPUTS
from lab.training.operators import from_heads, in_heads, in_parts, pick, unit
from lab.training.reader import WIDTH, Reader

PAIR, PRODUCT, GLANCES, GLANCE, SCREEN = 256, 128, 4, 32, 48
DISTANCES = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45)


def _table(rows: int, width: int, spread: float) -> nn.Embedding:
    table = nn.Embedding(rows + 1, width)
    nn.init.normal_(table.weight, std=spread)
    return table


def _mean(members: Tensor, states: Tensor) -> Tensor:
    return members / members.sum(-1, keepdim=True).clamp(min=1e-3) @ states


class Read(NamedTuple):
    """What the network has made of some sentences before it turns to their pairs."""

    tokens: Tensor
    mentions: Tensor
    owns: Tensor
    """(sentences, tokens, pieces)"""
    spans: Tensor
    """(sentences, mentions, tokens)"""
    words: Tensor
    """Each piece out of its context."""
    states: Tensor
    """Each token in its context."""
    ends: Tensor
    """Each mention."""


class Screen(nn.Module):
    """A cheap look at each pair, which tells whether the network need score it."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second, self.between = (nn.Linear(WIDTH, SCREEN) for _ in range(3))
        self.added, self.multiplied = nn.Linear(SCREEN, 1), nn.Linear(SCREEN, 1)

    def forward(self, read: Read, pairs: Tensor, path: Tensor) -> Tensor:
        """(sentences, pairs) the log odds that either direction may be a fact."""
        first, second = pick(self.first(read.ends), pairs[..., 0]), pick(self.second(read.ends), pairs[..., 1])
        between = (path > OFF_PATH).float() @ self.between(read.states)
        return (self.added((first + second + between).relu()) + self.multiplied(first * second))[..., 0]


class Network(nn.Module):
    """Scores both directions of every pair: first all pairs as given, then all of them reversed."""

    def __init__(self) -> None:
        super().__init__()
        self.reader = Reader()
        self.shape_hint, self.label_hint, self.type_hint = (
            _table(rows, WIDTH, 0.01) for rows in (SHAPES, len(DEPENDENCIES), len(TYPES))
        )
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
        self.rows, self.meaning = nn.Linear(PAIR, OUTPUTS), nn.Linear(PAIR, WIDTH)
        self.screen = Screen()
        nn.init.constant_(self.rows.bias, -6.0)
        nn.init.normal_(self.meaning.weight, std=0.005)

    def forward(
        self, pieces: Tensor, tokens: Tensor, mentions: Tensor, pairs: Tensor, weights: Tensor, path: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The scores of all pairs, each token's state, and what the screen makes of each pair."""
        read, pairs = self.read(pieces, tokens, mentions), pairs.long()
        return *self.score(read, pairs, weights, path), read.states, self.screen(read, pairs, path)

    def read(self, pieces: Tensor, tokens: Tensor, mentions: Tensor) -> Read:
        """The one pass over each sentence."""
        at = torch.arange(tokens.shape[1])
        owns = (pieces[:, None, :, 1] == at[:, None]).float()
        spans = ((mentions[..., :1] <= at) & (at < mentions[..., 1:2])).float()
        hints = self.shape_hint(tokens[..., 0]) + self.label_hint(tokens[..., 1])
        hints = hints + spans.transpose(1, 2) @ self.type_hint(mentions[..., 3])
        ids, real = pieces[..., 0].clamp(min=0), pieces[..., 1] != PADDING
        states, words = self.reader(ids, owns.transpose(1, 2) @ hints, real)
        states = _mean(owns, states)
        ends = self.mention(torch.cat([_mean(spans, states), pick(states, mentions[..., 2])], -1))
        ends = self.mention_norm(ends + self.types(mentions[..., 3]) + self.kinds(mentions[..., 4]))
        return Read(tokens, mentions, owns, spans, words, states, ends)

    def score(self, read: Read, pairs: Tensor, weights: Tensor, path: Tensor) -> tuple[Tensor, Tensor]:
        """Each directed pair's logit for every trained row, and its unit vector among glosses."""
        tokens, mentions, owns, spans, words, states, ends = read
        at, path = torch.arange(tokens.shape[1]), path.long()
        first, second = torch.cat([pairs, pairs.flip(-1)], 1).unbind(-1)
        reverse = torch.where((path == FIRST_SIDE) | (path == SECOND_SIDE), FIRST_SIDE + SECOND_SIDE - path, path)
        path, weights = torch.cat([path, reverse], 1), torch.cat([weights, weights], 1) ** 2
        context, top, keys, values = in_parts(
            self.token, states, [PAIR, PAIR, (GLANCES + 1) * GLANCE, GLANCES * GLANCE]
        )
        starts = pick(mentions[..., :1], first), pick(mentions[..., :1], second)
        pair = self._ends(ends, first, second, (starts[1] - starts[0])[..., 0]) + self._route(tokens, path)
        pair = pair + _mean(weights, context) + (path == TOP).float() @ top

        # The pair looks over the sentence, drawn to the walk's words and aware of where each lies.
        zone = (at > starts[0]).long() + 2 * (at > starts[1]).long()
        zone = torch.where(pick(spans, first) > 0, 4, torch.where(pick(spans, second) > 0, 5, zone))
        bias = (self.position(4 * zone + path) + weights[..., None] * self.walk).permute(0, 3, 1, 2)
        bias = bias + (owns.amax(-1)[:, None, None] - 1) * 1e4
        query = in_heads(self.query(self.norm(pair)), GLANCES + 1)
        looks = (query @ in_heads(keys, GLANCES + 1).transpose(2, 3) / GLANCE**0.5 + bias).softmax(-1)
        seen = looks[:, 1:] @ in_heads(values, GLANCES)
        pair = pair + self.glanced(from_heads(seen))
        pair = self.last_norm(pair + self.down(functional.relu(self.up(self.norm(pair)))))

        # The words' own vectors pass through untouched, so an unseen relation matches the words of its name.
        plain = unit(states) + unit(owns @ words)
        return self.rows(pair), unit(looks[:, 0] @ plain + 0.2 * self.meaning(pair))

    def _ends(self, ends: Tensor, first: Tensor, second: Tensor, offset: Tensor) -> Tensor:
        subject, subject_factor = (pick(part, first) for part in in_parts(self.subject, ends, [PAIR, PRODUCT]))
        object_, object_factor = (pick(part, second) for part in in_parts(self.object, ends, [PAIR, PRODUCT]))
        far = (offset.abs()[..., None] >= torch.tensor(DISTANCES)).sum(-1)
        both = self.product(subject_factor * object_factor)
        return subject + object_ + both + self.distance(2 * far + (offset > 0).long())

    def _route(self, tokens: Tensor, path: Tensor) -> Tensor:
        steps = self.steps(tokens[..., 1])
        return self.route(torch.cat([(path == side).float() @ steps for side in (FIRST_SIDE, SECOND_SIDE)], -1).tanh())
