"""Every text that the name recogniser learns from, with the names that its data set marks."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from lab.parsing import corpora, reading
from lab.parsing.corpora import Label, Passage
from lab.training import passages
from lab.training.corpora import READERS

MARKED = Path(__file__).with_name("marked_names.txt")
RELATION_SETS = {
    "knowledgenet": (2, 1), "written": (1, 0.4), "properties": (1, 0.3), "rel2text": (1, 1), "core": (0.8, 0.2),
    "webred": (1, 0.2), "gap": (0.7, 0), "hyperred": (0.3, 0),
}  # fmt: skip
"""Sets in which only the ends of facts are marked, with their repeats and variants."""
_MARK = re.compile(r"\[([A-Z]) ([^][]+)\]")

Labelling = Literal["exact", "complete", "partial"]
"""Every name as the parser should give it; every name by another guideline; or only some names."""


class Source(NamedTuple):
    passages: Iterable[Passage]
    labelling: Labelling
    repeats: float
    """How often an epoch reads each sentence."""
    variants: float
    """How many rewritten copies each sentence gets. Text like the web's gets most."""


def sources(data: Path) -> Iterator[Source]:
    yield Source(marked(), "exact", 4, 25)
    for name in ("docred", "redocred"):
        yield Source(corpora.docred(data / name / "train.json.gz"), "complete", 1, 0.3)
    yield Source(map(reading.gum_names, corpora.gum(data / "gum/train.conllu.gz")), "complete", 2, 0.5)
    yield Source(map(_pair, corpora.read_lines(data / "fewrel/train.jsonl.gz")), "partial", 0.35, 0.05)
    for name, shares in RELATION_SETS.items():
        yield Source((_ends(each) for each in READERS[name](data) if each.facts), "partial", *shares)


def marked() -> Iterator[Passage]:
    """Model-written lines with every name marked, as in `[P Ida Berg]`."""
    for line in MARKED.read_text("utf-8").splitlines():
        passage, parts = Passage(""), _MARK.split(line)
        for plain, letter, name in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            passage.text += plain + name
            passage.labels.append(Label(len(passage.text) - len(name), len(passage.text), letter, len(passage.labels)))
        passage.text += parts[-1]
        yield from [passage] * (not line.startswith("#"))


def _ends(labelled: passages.Passage) -> Passage:
    """The ends of a passage's facts. Those with the same words are one entity."""
    passage = Passage(labelled.text)
    for fact in labelled.facts:
        ends = [(labelled.text[slice(*spans[0])], spans) for spans in (fact.subjects, fact.objects)]
        passage.labels += [Label(*span, "", words) for words, spans in ends for span in spans]
        passage.facts += [(ends[0][0], fact.relation, ends[1][0])] * fact.true
    return passage


def _pair(row: dict) -> Passage:
    text, spans = corpora.join(row["tokens"])
    labels = [Label(spans[row[end][0]][0], spans[row[end][1] - 1][1], "", end) for end in "ht"]
    return Passage(text, labels, [("h", row["relation"], "t")])
