"""The teacher's answers on variants of all the sentences, and on a bank of glosses. Students learn from these alone."""

import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from factwalk.core.parse import Sentence
from factwalk.extractor.pairs import pair_batch
from factwalk.grounder.learned.features import Featurizer, Inputs, padded
from factwalk.grounder.learned.rows import RELATED
from lab.training.batches import made, on_device, plan, run, run_glosses, tensors
from lab.training.corpus import Corpus
from lab.training.glosses import GlossSampler
from lab.training.network import Network
from lab.training.selection import USES
from lab.training.variants import Rewriter, mistyped

BATCH_TOKENS, MOST_PAIRS, LONGEST_GLOSS = 7000, 64, 32
UNRELATED = -4.0
LOGIT_STEPS, UNIT_STEPS = 8, 400
"""Answers are kept as bytes: this many steps make a logit of 1, and a unit vector's full length."""


class Answers(NamedTuple):
    """One batch."""

    inputs: Inputs
    """In the student's pieces."""
    heads: Tensor
    """(sentences, tokens) the parser's trees, padded with -1."""
    logits: Tensor
    states: Tensor
    related: Tensor
    """(cells, 3) the sentence, direction and pair of each of `meanings`."""
    meanings: Tensor


class Bank(NamedTuple):
    """All the glosses."""

    inputs: Inputs
    logits: Tensor
    vectors: Tensor


class _Questions:
    """Makes a plan's batches in the pieces of both readers."""

    def __init__(self, sentences: list[Sentence], teacher: Featurizer, student: Featurizer) -> None:
        self._sentences, self._rewrite, self._teacher, self._student = sentences, Rewriter(sentences), teacher, student

    def __call__(self, planned: tuple[int, list[int]]) -> tuple[Inputs, Tensor, Tensor]:
        rng, sentences = random.Random(planned[0]), [self._sentences[n] for n in planned[1]]
        inputs, pieces, kept = [], [], []
        for sentence, found in zip(sentences, pair_batch(sentences), strict=True):
            if rows := rng.sample(range(len(found.pairs)), min(len(found.pairs), MOST_PAIRS)):
                kept.append(variant := self._rewrite(sentence, rng))
                whole = self._student.sentence(variant, found)
                some = {name: getattr(whole, name)[rows] for name in ("pairs", "weights", "path")}
                inputs.append(whole._replace(mentions=mistyped(whole.mentions, rng), **some))
                pieces.append(inputs[-1]._replace(pieces=self._teacher.sentence(variant, found).pieces))
        return tensors(inputs), tensors(pieces).pieces, heads_of(kept)


def heads_of(sentences: list[Sentence]) -> Tensor:
    """As `Answers` holds them."""
    return torch.from_numpy(padded([np.array([sentence.heads]) for sentence in sentences], -1)[:, 0])


def real_pairs(inputs: Inputs) -> Tensor:
    """(sentences, 1, pairs) which are not padding."""
    return (inputs.pairs[..., 0] != inputs.pairs[..., 1])[:, None]


def _bytes(values: Tensor, steps: int) -> Tensor:
    return (values * steps).round().clamp(-127, 127).to(torch.int8)


@torch.no_grad()
def write_answers(teacher: Network, student: Featurizer, corpus: Corpus, folder: Path, scale: float) -> None:
    """One file for each batch, and `bank.pt`. `scale` multiplies each set's number of copies."""
    folder.mkdir(exist_ok=True)
    torch.save(_bank(teacher.eval(), student, corpus), folder / "bank.pt")
    sentences = [sentence for part in corpus.sentences.values() for sentence in part]
    shares = [scale * USES[source].copies for source, part in corpus.sentences.items() for _ in part]
    batches = plan(sentences, shares, BATCH_TOKENS, random.Random(0))
    questions = _Questions(sentences, teacher.reader.featurizer, student)
    for number, (inputs, pieces, heads) in enumerate(made(batches, questions)):
        logits, meanings, states = run(teacher, inputs._replace(pieces=pieces))
        related = (logits[..., RELATED] > UNRELATED) & real_pairs(inputs)
        units = (_bytes(each, UNIT_STEPS) for each in (functional.normalize(states, dim=-1), meanings[related]))
        answers = Answers(inputs, heads, _bytes(logits, LOGIT_STEPS), next(units), related.nonzero(), next(units))
        torch.save(answers, folder / f"{number}.answers")


def _bank(teacher: Network, student: Featurizer, corpus: Corpus) -> Bank:
    glosses = GlossSampler(corpus.descriptions, corpus.labelled).bank()
    glosses = [gloss for gloss in glosses if len(student.gloss(gloss).pieces) <= LONGEST_GLOSS]
    parts = (glosses[first : first + 500] for first in range(0, len(glosses), 500))
    read = [run_glosses(teacher, on_device(tensors([*map(teacher.reader.featurizer.gloss, part)]))) for part in parts]
    return Bank(tensors([*map(student.gloss, glosses)]), *map(torch.cat, zip(*read, strict=True)))
