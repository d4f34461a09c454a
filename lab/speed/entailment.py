"""The zero-shot baseline: stock spaCy finds the mentions, and an entailment model is asked about each typed pair."""

import time
import tomllib
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from spacy.tokens import Span

from factwalk.core import result
from factwalk.core.batching import chunks
from factwalk.core.document import Document
from lab.evaluation.files import read_lines
from lab.evaluation.knowledgenet import read_names, score
from lab.evaluation.scores import Tally
from lab.speed.library import Library

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
BATCH = 16
THRESHOLDS = (0.5, 0.7, 0.9, 0.95, 0.98, 0.99, 0.995)
HYPOTHESES = tomllib.loads(Path(__file__).with_name("hypotheses.toml").read_text("utf-8"))
TYPES = {
    "PERSON": {"person"},
    "ORG": {"organization", "party"},
    "GPE": {"place", "nation"},
    "LOC": {"place"},
    "NORP": {"nation", "party"},
    "DATE": {"date"},
}
PRONOUNS = dict.fromkeys(("he", "him", "his"), "he") | dict.fromkeys(("she", "her"), "she") | {"i": "I", "my": "I"}


class Contest(NamedTuple):
    """CPU seconds and scores on the same documents."""

    documents: int
    tokens: int
    questions: int
    threshold: float
    theirs: tuple[float, Tally]
    ours: tuple[float, Tally]


class End(NamedTuple):
    """A mention, as a hypothesis names it."""

    name: str
    types: set[str]
    span: result.Span


class Question(NamedTuple):
    """Whether a sentence states a relation between two of its mentions."""

    document: int
    premise: str
    hypothesis: str
    relation: str
    ends: tuple[End, End]


def contest(library: Library, data: Path, size: int) -> Contest:
    """On a seeded sample of KnowledgeNet's dev documents. The baseline gets the threshold that is best there."""
    rows, model = read_lines(data / "knowledgenet/dev.jsonl"), Entailment()
    rows = Random(0).sample(rows, min(size, len(rows)))
    documents = [Document(id=row["documentId"], text=row["documentText"]) for row in rows]
    start = time.process_time()
    docs = list(library.nlp.pipe(document.text for document in documents))
    asked = [question for index, doc in enumerate(docs) for each in doc.sents for question in questions(index, each)]
    chances = model.chances(asked)
    middle = time.process_time()
    results = list(library.results(documents))
    ours = time.process_time() - middle, score(rows, results, read_names(data)).total
    tallies = {least: scored(rows, [each for each in asked if chances[each[1:3]] >= least]) for least in THRESHOLDS}
    best = max(THRESHOLDS, key=lambda least: tallies[least].f1)
    return Contest(len(rows), sum(map(len, docs)), len(chances), best, (middle - start, tallies[best]), ours)


def questions(document: int, sentence: Span) -> Iterator[Question]:
    """One for each pair of names, dates and personal pronouns, and each relation that takes their types."""
    ends = [_end(name.text, TYPES[name.label_], name) for name in sentence.ents if name.label_ in TYPES]
    for token in sentence:
        if token.lower_ in PRONOUNS and not token.ent_type:
            ends.append(_end(PRONOUNS[token.lower_], {"person"}, sentence.doc[token.i : token.i + 1]))
    for first, second in permutations(ends, 2):
        for relation, (subject, object_, claim) in HYPOTHESES.items():
            if subject in first.types and object_ in second.types and first.name != second.name:
                hypothesis = claim.format(subject=first.name, object=second.name)
                yield Question(document, sentence.text.strip(), hypothesis, relation, (first, second))


def scored(rows: list[Any], accepted: list[Question]) -> Tally:
    """By the measure that factwalk gets."""
    results = [result.Result(id="", schema="", entities=[], relations=[], open_relations=[]) for _ in rows]
    for question in accepted:
        first, second = question.ends
        end = result.Argument(name="", type="TEXT")
        evidence = result.Evidence.model_construct(subject=first.span, object=second.span)
        results[question.document].relations.append(
            result.Relation(
                id="", subject=end, relation=question.relation, object=end, confidence=1, evidence=[evidence]
            )
        )
    return score(rows, results, {name: [name] for name in HYPOTHESES}).total


def _end(name: str, types: set[str], span: Span) -> End:
    return End(name, types, result.Span(start=span.start_char, end=span.end_char))


class Entailment:
    """The model as it is published, in PyTorch on one thread."""

    def __init__(self) -> None:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        torch.set_num_threads(1)
        self._tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self._model = AutoModelForSequenceClassification.from_pretrained(MODEL).eval().requires_grad_(False)

    def chances(self, asked: list[Question]) -> dict[tuple[str, str], float]:
        """That each premise entails its hypothesis. None is asked twice, and batches are sorted by length."""
        pairs = sorted({question[1:3] for question in asked}, key=lambda pair: (len("".join(pair)), pair))
        found, column = [], self._model.config.label2id["entailment"]
        for some in chunks(pairs, BATCH):
            texts = map(list, zip(*some, strict=True))
            inputs = self._tokenizer(*texts, padding=True, truncation=True, return_tensors="pt")
            found += self._model(**inputs).logits.softmax(dim=1)[:, column].tolist()
        return dict(zip(pairs, found, strict=True))
