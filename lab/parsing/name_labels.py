"""Turns the data sets into the recogniser's targets. Most labels are coarse, so a target allows several answers."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from factwalk import gazetteer
from factwalk.parser.lexicon import classes
from factwalk.parser.name_bounds import is_no_name, split_name, tighten
from factwalk.parser.recogniser import BEGINS, CONTINUES, OUTSIDE, Features
from factwalk.parser.tokens import NAME_TYPES, Tokens
from lab.parsing import corpora, reading
from lab.parsing.corpora import Label, Passage

NOUN_TYPES, PRONOUNS = classes("noun_types"), classes("pronouns")
LABELS = {label: set(types.split()) for label, types in reading.ARGUMENT_TYPES["labels"].items()}
ROLES = {name: [set(end.split()) for end in ends] for name, ends in reading.ARGUMENT_TYPES["relations"].items()}
TEACHER_WEIGHT = 0.3
FEWREL_EACH = 160


@dataclass
class Example:
    features: Features
    allowed: np.ndarray
    """tokens x (3 places in a name + the types)"""
    weights: np.ndarray
    """tokens x 2: of the place's loss, and of the type's"""


def examples(data: Path) -> list[Example]:
    full = [*corpora.docred(data / "docred/train.json.gz"), *corpora.docred(data / "redocred/train.json.gz")]
    gum = [reading.gum_names(document) for document in corpora.gum(data / "gum/train.conllu.gz")]
    web = list(corpora.knowledgenet(data / "knowledgenet/train.jsonl"))
    for passage in web:
        passage.facts = [(id(subject), name, id(object_)) for subject, name, object_ in passage.facts]
        passage.labels = [label for label in passage.labels if "DATE" not in label.type or "subject" in label.type]
        for label in passage.labels:
            label.entity = id(label)
    found = []
    for passages, complete, copies in (
        (full, True, 1),
        (gum, True, 2),
        (web, False, 2),
        (list(_pairs(data)), False, 1),
    ):
        documents = [reading.trees(passage.text) for passage in passages]
        taught = zip(passages, documents, reading.spacy_names(documents), strict=True)
        found += [_example(*each, complete) for each in taught if each[1].words] * copies
    return found


def _pairs(data: Path) -> Iterator[Passage]:
    """Sentences with one labelled pair, whose relation tells the types."""
    rows = corpora.read_lines(data / "fewrel/train.jsonl.gz")
    random.Random(0).shuffle(rows)
    seen = Counter()
    for row in rows:
        seen[row["relation"]] += 1
        if row["relation"] in ROLES and seen[row["relation"]] <= FEWREL_EACH:
            yield _pair(row["tokens"], row["relation"], row["h"], row["t"])
    for row in corpora.read_lines(data / "core/train.jsonl.gz"):
        ends = [(row[f"{end}_start"], row[f"{end}_end"] + 1) for end in ("e1", "e2")]
        if row["relation"] in ROLES and not (row["relation"].startswith("product") and not row["invert_relation"]):
            yield _pair(row["context"], row["relation"], *ends)


def _pair(words: list[str], relation: str, *ends: tuple[int, int]) -> Passage:
    text, spans = corpora.join(words)
    labels = [Label(spans[first][0], spans[stop - 1][1], "", index) for index, (first, stop) in enumerate(ends)]
    return Passage(text, labels, [(0, relation, 1)])


def _example(passage: Passage, tokens: Tokens, taught: list, complete: bool) -> Example:
    count = len(tokens.words)
    example = Example(
        reading.recogniser().features(tokens, range(count)),
        np.zeros((count, 3 + len(NAME_TYPES)), bool),
        np.zeros((count, 2), np.float32),
    )
    example.allowed[:, OUTSIDE] = example.allowed[:, 3:] = True
    example.weights[:, 0] = 1 if complete else [_doubt(tokens, index) for index in range(count)]
    guesses = [(first, stop, NAME_TYPES[odds.argmax()]) for first, stop, odds in taught]
    names = _names(passage, tokens, guesses, complete)
    labelled = {index for first, stop, _ in names for index in range(first, stop)}
    for first, stop, type_ in guesses:
        first, stop = tighten(tokens, first, stop, type_)
        missing = not complete or gazetteer.demonym(tokens.text(first, stop))
        if missing and first < stop and labelled.isdisjoint(range(first, stop)) and not is_no_name(tokens, first, stop):
            _mark(example, first, stop, {type_}, (TEACHER_WEIGHT, TEACHER_WEIGHT / 3))
    for first, stop, types in names:
        _mark(example, first, stop, types, (1, 1))
    return example


def _doubt(tokens: Tokens, index: int) -> float:
    """How sure it is that an unlabelled token of a partly labelled text is no name."""
    return 0.1 if tokens.pos[index] == "PROPN" and not is_no_name(tokens, index, index + 1) else 1


def _mark(example: Example, first: int, stop: int, types: set[str], weights: tuple[float, float]) -> None:
    example.allowed[first:stop] = [False, False, True, *(type_ in types for type_ in NAME_TYPES)]
    example.allowed[first, [BEGINS, CONTINUES]] = True, False
    example.weights[first:stop] = weights


def _names(passage: Passage, tokens: Tokens, guesses: list, complete: bool) -> list[tuple[int, int, set[str]]]:
    """The outermost labelled names, tightened as the parser's are."""
    types, found, end = _entity_types(passage, tokens, guesses), [], 0
    for label in sorted(passage.labels, key=lambda label: (label.start, -label.end)):
        first, stop = tokens.covering(label.start, label.end)
        if label.type in ("TIME", "NUM", "time") or first < end or first >= stop:
            continue
        allowed = types[label.entity]
        likeliest = min(allowed, key=NAME_TYPES.index)
        first, stop = tighten(tokens, first, stop, likeliest)
        if first >= stop or is_no_name(tokens, first, stop) or tokens.lower[first] in ("where", *PRONOUNS):
            continue
        inner = any(a <= first and stop <= b and b - a > stop - first + 1 for a, b, type_ in guesses if type_ != "GPE")
        if not tokens.text(first, stop).islower() and (complete or not (inner and "GPE" in allowed)):
            found += [(*part, allowed) for part in split_name(tokens, first, stop, likeliest)]
            end = stop
    return found


def _entity_types(passage: Passage, tokens: Tokens, guesses: list) -> dict[object, set[str]]:
    """Each entity's label, narrowed by its relations, its head noun, what it is said to be, and spaCy's guess."""
    hints = defaultdict(lambda: [[], [], [], [], []])
    guessed = {stop: type_ for _, stop, type_ in guesses}
    for subject, relation, object_ in passage.facts:
        for entity, types in zip((subject, object_), ROLES.get(relation, ()), strict=False):
            hints[entity][1].append(types)
    for label in passage.labels:
        first, stop = tokens.covering(label.start, label.end)
        if first < stop:
            head = tokens.span(first, stop, "name", "CONCEPT").head
            noun = tokens.child(tokens.heads[head], "attr") if tokens.deps[head] == "nsubj" else None
            noun = tokens.heads[head] if tokens.deps[head] == "appos" else noun
            own = hints[label.entity]
            own[0].append(LABELS.get(label.type, set()))
            own[2].append({NOUN_TYPES.get(tokens.lemmas[noun])} if noun is not None else set())
            own[3].append({NOUN_TYPES.get(tokens.lower[head])} if stop - first > 1 else set())
            own[4].append({guessed.get(stop)})
    return defaultdict(lambda: set(NAME_TYPES), {entity: _narrow(each) for entity, each in hints.items()})


def _narrow(hints: list[list[set]]) -> set[str]:
    allowed = set(NAME_TYPES)
    for hint in (hint for source in hints for hint in source):
        allowed = allowed & hint or allowed
    return allowed
