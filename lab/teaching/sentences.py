"""FewRel's sentences as a store to teach from and a set to score on, and the user who knows their labels."""

import random
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from factwalk.core.schema import RelationType, parse_example
from factwalk.teach.marking import Offsets, overlap
from factwalk.teach.views import Question
from lab.evaluation.files import read_lines
from lab.training.corpora import fewrel, properties
from lab.training.passages import join_tokens
from lab.training.selection import USES, taught

OWN, OTHER = (10, 85, 60), (0, 25, 20)
"""How many sentences give examples, are stored and are scored: of a relation to teach, and of any other."""
REVERSED = {"P3450": ("has season", "a season or a year in which this sports league or competition was held")}
"""Its subject is a year, and a fact's subject is an entity, so it is taught the other way round."""


class Labelled(NamedTuple):
    """A sentence, and the one pair in it that FewRel labels."""

    text: str
    relation: str
    subject: Offsets
    object: Offsets

    def judge(self, relation: str, subject: Offsets, object_: Offsets) -> bool | None:
        """Whether a fact is right. None if it keeps one labelled end only, as the other items of a list do."""
        same = overlap(subject, self.subject) > 0, overlap(object_, self.object) > 0
        backwards = overlap(subject, self.object) and overlap(object_, self.subject)
        if relation != self.relation or not any(same) or (backwards and not all(same)):
            return False
        return True if all(same) else None

    def marked(self) -> str | None:
        """As an example, unless its ends are nested."""
        (a, b), (c, d) = sorted((self.subject, self.object))
        first, second = ("subject", "object") if self.subject < self.object else ("object", "subject")
        text = self.text
        return f"{text[:a]}[{text[a:b]}]({first}){text[b:c]}[{text[c:d]}]({second}){text[d:]}" if b <= c else None


class Split(NamedTuple):
    """Three sets with no sentence in common."""

    examples: list[Labelled]
    stored: list[Labelled]
    scored: list[Labelled]


def split(data: Path, relations: Collection[str], half: int) -> Split:
    """One of two halves, of sentences that the model was not trained on. Settings were chosen on half 0."""
    parts = Split([], [], [])
    for relation, sentences in _unseen(data).items():
        sizes = OWN if relation in relations else OTHER
        first = half * sum(sizes)
        for part, size in zip(parts, sizes, strict=True):
            part += sentences[first : first + size]
            first += size
    return parts


def _unseen(data: Path) -> dict[str, list[Labelled]]:
    rows, seen = (
        read_lines(data / "fewrel/train.jsonl.gz"),
        {each.text for each in taught(fewrel(data), USES["fewrel"])},
    )
    random.Random(1).shuffle(rows)
    found = defaultdict(list)
    for row in rows:
        text, spans = join_tokens([" ".join(token.split()) or "-" for token in row["tokens"]])
        ends = [(spans[row[end][0]][0], spans[row[end][1] - 1][1]) for end in "ht"]
        if text not in seen and join_tokens(row["tokens"])[0] not in seen:
            seen.add(text)
            plain = text.replace("[", "(").replace("]", ")")
            found[row["relation"]].append(
                Labelled(plain, row["relation"], *ends[:: -1 if row["relation"] in REVERSED else 1])
            )
    return found


def described(data: Path, relation: str) -> RelationType:
    """By Wikidata's label and description, with no types."""
    known = properties(data)[relation]
    name, description = REVERSED.get(relation, (known["label"], known["description"]))
    return RelationType(name=name, description=description)


class SimulatedUser:
    """Answers from the labels, and skips what they leave open."""

    def __init__(self, stored: list[Labelled], relation: str) -> None:
        self._stored, self._relation = stored, relation

    def answer(self, question: Question) -> bool | None:
        """A pattern is accepted if none of the matches shown is wrong, and some is right."""
        verdicts = {self._judge(example) for example in question.examples}
        return False if False in verdicts else True if True in verdicts else None

    def _judge(self, example: str) -> bool | None:
        text, *ends = parse_example(example)
        source = next(labelled for labelled in self._stored if text in labelled.text)
        shift = source.text.index(text)
        return source.judge(self._relation, *((start + shift, end + shift) for start, end in ends))
