"""Scores an anaphor's candidates, and "no antecedent", with a small network over hashed features."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from factwalk.core.kinds import EntityType
from factwalk.parser.chains import Chain
from factwalk.parser.discourse import Discourse
from factwalk.parser.lexicon import DATA
from factwalk.parser.networks import Weights, hashed, softmax
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.tokens import Floats, Span, Tokens

WEIGHTS = DATA / "ranker.npz"
_COUNTS, _SHARES = (0, 1, 2, 3, 5, 8, 13, 21, 34, 55), (0.02, 0.1, 0.3, 0.6, 0.9, 0.999)
_OPEN_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")

_PLACES: tuple[EntityType, ...] = ("GPE", "LOCATION")
# The types of name that a nominal of each type may stand for: a hospital is also a body, a newspaper also a firm.
_KINDRED: dict[EntityType, tuple[EntityType, ...]] = {
    "GPE": _PLACES,
    "LOCATION": _PLACES,
    "FACILITY": ("FACILITY", "ORGANIZATION", "LOCATION"),
    "ORGANIZATION": ("ORGANIZATION", "FACILITY"),
    "WORK": ("WORK", "PRODUCT", "ORGANIZATION"),
    "PRODUCT": ("WORK", "PRODUCT"),
}

Candidates = dict[Chain, int]
"""Each with the head of its nearest mention."""
Features = tuple[object, ...]


def chances(weights: Weights, rows: NDArray[np.intp]) -> Floats:
    """The chance of each row. An embedding's first column adds to the score, and the rest feed one hidden layer."""
    summed = weights["embeddings"][rows].sum(axis=1)
    return softmax(summed[:, 0] + np.maximum(summed[:, 1:] + weights["bias"], 0) @ weights["output"])


@dataclass(slots=True)
class Anaphor:
    """A third-person pronoun, or a nominal."""

    discourse: Discourse
    span: Span
    kind: str
    """A class of pronouns in words.toml, or "nominal"."""

    @property
    def index(self) -> int:
        """Its head."""
        return self.span.head

    @property
    def personal(self) -> bool:
        """Whether it stands for a person."""
        return self.span.type == "PERSON"

    @property
    def sort(self) -> str:
        """Its kind, with "he" and "she" as one."""
        return "personal" if self.kind in ("male", "female") else self.kind

    def fit(self, chain: Chain) -> float:
        """The chance that an entity is of a type that the anaphor can stand for."""
        if self.kind in ("thing", "plural"):
            return 1 - chain.chance("PERSON")
        return sum(map(chain.chance, _KINDRED.get(self.span.type, (self.span.type,))))

    def rows(self, candidates: Candidates) -> NDArray[np.intp]:
        """The features of each candidate, and last of "no antecedent"."""
        form, above = self.form, [self.index, *self.discourse.tokens.ancestors(self.index)]
        own, clauses, rows = self._own(form), self._subjects(above), []
        shared = [hashed(slot, self.sort, value) for slot, value in enumerate(own, 100)]
        for (chain, head), standing in zip(candidates.items(), self._standings(candidates), strict=True):
            binding = form, min(clauses.index(chain), 2) if chain in clauses else None, bool(clauses)
            features = (*standing, *self._entity(chain), *self._agreement(chain, head), *self._place(chain, head, form))
            features += (binding, *self._tree(head, form, above))
            rows.append([*map(hashed, range(len(features)), features), *shared])
        none = [hashed(slot, self.sort, value) for slot, value in enumerate(own, 200)]
        return np.array([*rows, none + [hashed(99)] * (len(rows[0]) - len(none))])

    def _subjects(self, above: list[int]) -> list[Chain | None]:
        """Those of the clauses that hold the anaphor, the innermost first."""
        subjects = (self.discourse.tokens.child(verb, *SUBJECTS) for verb in above[1:])
        return [self.discourse.chain_at.get(each) for each in subjects if each is not None and each != self.index]

    def _standings(self, candidates: Candidates) -> Iterator[Features]:
        """How each compares with its rivals in salience and nearness."""
        saliences = [self.discourse.salience(chain, self.index) for chain in candidates]
        agreeing = [not self._clashes(chain) for chain in candidates]
        rivals, nearer = list(compress(saliences, agreeing)) or [0.0], 0
        for head, salience, agrees in zip(candidates.values(), saliences, agreeing, strict=True):
            rank = min(sum(other > salience for other in rivals), 3)
            yield rank, _share(salience / (max(rivals) + 1e-9)), _count(salience * 2), min(nearer, 5)
            nearer += head < self.index and agrees

    @property
    def form(self) -> str:
        """Its case, or that it is reflexive."""
        tokens, index = self.discourse.tokens, self.index
        if self.kind != "nominal" and "sel" in tokens.lower[index]:
            return "reflexive"
        return "subject" if tokens.deps[index] in SUBJECTS else "poss" if tokens.deps[index] == "poss" else "object"

    def _own(self, form: str) -> Features:
        tokens, index, first = self.discourse.tokens, self.index, self.span.first
        governor = tokens.heads[index]
        empty = tokens.lower[index] == "it" and not self.discourse.rules.refers(index)
        clause = tokens.child(governor, "ccomp", "xcomp", "csubj") is not None
        return (
            (form, min(_count(first - tokens.sentence(index).start), 4)),
            (form, tokens.deps[governor]),
            (empty, clause, tokens.child(governor, "acomp") is not None) if self.kind == "thing" else form,
            (self.span.type, first < index, tokens.child(index, "prep", "relcl", "acl") is not None),
            _word_class(tokens, first - 1),
            tokens.lemmas[index if self.kind == "nominal" else governor] if self.sort != "personal" else "",
        )

    def _clashes(self, chain: Chain) -> bool:
        if self.sort != "personal":
            return False
        pronouns, (stated, suggested) = self.discourse.pronouns[chain], self.discourse.genders(chain)
        return (stated or suggested or (pronouns[-1] if pronouns else None)) not in (None, self.kind)

    def _entity(self, chain: Chain) -> Features:
        discourse, names = self.discourse, chain.names
        before = bisect_left(names, self.index, key=lambda name: name.head)
        short = bool(names) and names[0].stop - names[0].first == 1
        return (
            (self.sort, chain is discourse.topic, bool(names), bool(chain.mentions)),
            (self.personal, _count(before), short),
            (self.personal, min(len(names) - before, 3), short),
            (self.personal, _count(len(discourse.history.get(chain, ())))),
            self._next_name(names[before]) if before < len(names) else None,
        )

    def _next_name(self, name: Span) -> Features:
        numbers = self.discourse.tokens.sentence_of
        away = min(numbers[name.head] - numbers[self.index], 2)
        return away, self.discourse.role(name.head)[0] if away < 2 else ""

    def _agreement(self, chain: Chain, head: int) -> Features:
        discourse, tokens = self.discourse, self.discourse.tokens
        pronouns, lemma = discourse.pronouns[chain][-3:], tokens.lemmas[self.index]
        if self.kind == "nominal":
            verdict = None
            words: Features = lemma in discourse.nouns[chain], lemma in chain.name.lower(), self.span.first < self.index
        else:
            verdict = discourse.rules.verdict(self.index, head, chain.type == "PERSON")
            words = tuple(g and g == self.kind for g in discourse.genders(chain)) if self.personal else ()
        return (
            (self.sort, verdict),
            (self.sort, words),
            (self.sort, pronouns.count(self.kind), any(kind not in (self.kind, "nominal") for kind in pronouns)),
            (self.sort, self.span.type, chain.type, bool(chain.names)),
            (self.sort, _share(self.fit(chain))),
            (tokens.lemmas[tokens.heads[self.index]], chain.type) if self.kind == "thing" else None,
        )

    def _place(self, chain: Chain, head: int, form: str) -> Features:
        discourse, tokens, index = self.discourse, self.discourse.tokens, self.index
        (role, top), numbers = discourse.role(head), tokens.sentence_of
        away = -1 if head > index else min(numbers[index] - numbers[head], 4)
        first, stop = (name.first, name.stop) if (name := discourse.names.get(head, (None,))[0]) else (head, head + 1)
        roles = [(numbers[index] - numbers[h], discourse.role(h)[0]) for h in discourse.history.get(chain, ())[-8:]]
        return (
            (self.sort, away),
            (head > index, _count(abs(index - head))),
            (self.personal, role),
            (role, min(away, 2), form),
            (tokens.pos[head], stop - first > 1, min(away, 1)),
            (tokens.deps[head], top != head, tokens.child(head, "conj") is not None),
            _word_class(tokens, first - 1),
            _word_class(tokens, stop),
            ((0, "subject") in roles, (1, "subject") in roles, (2, "subject") in roles, form),
            (role, tokens.deps[tokens.heads[top]], tokens.deps[tokens.heads[tokens.heads[top]]] == "ROOT"),
            (role, tokens.lemmas[tokens.heads[top]]),
            tokens.lemmas[tokens.heads[top]] == tokens.lemmas[tokens.heads[index]],
            (tokens.is_aside(head), tokens.is_aside(index), tokens.block(head) == tokens.block(index)),
        )

    def _tree(self, head: int, form: str, above: list[int]) -> Features:
        """How the two are joined, if they share a sentence."""
        discourse, tokens, index = self.discourse, self.discourse.tokens, self.index
        if tokens.sentence_of[head] != tokens.sentence_of[index]:
            return None, None, None, None
        other = [top := discourse.role(head)[1], *tokens.ancestors(top)]
        meeting = next(node for node in other if node in above)
        theirs, ours = ([tokens.deps[node] for node in path[: path.index(meeting)]] for path in (other, above))
        between = tokens.lower[min(head, index) + 1 : max(head, index)]
        return (
            (tuple(theirs[-1:]), len(theirs) > 1, tuple(ours[-1:]), head > index),
            (min(len(theirs), 4), min(len(ours), 4), form),
            (min(between.count(","), 2), between.count('"') % 2, ";" in between),
            " ".join(between) if len(between) < 3 else _word_class(tokens, index - 1),
        )


def _count(value: float) -> int:
    return bisect_left(_COUNTS, value)


def _share(value: float) -> int:
    return bisect_right(_SHARES, value)


def _word_class(tokens: Tokens, index: int) -> str:
    """A small word itself, or the part of speech of any other."""
    word = tokens.word(index)
    return tokens.pos[index] if word and tokens.pos[index] in _OPEN_CLASSES else word
