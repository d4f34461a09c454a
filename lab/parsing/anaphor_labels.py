"""What the data sets say of pronouns and nominals."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from factwalk.parser.chains import Chain
from factwalk.parser.ranker import Question
from factwalk.parser.short_names import name_key
from factwalk.parser.tokens import Tokens
from lab.parsing import corpora, reading
from lab.parsing.corpora import GumDocument, Label, Passage
from lab.training import model_labels
from lab.training.model_labels import Page

HELD_OUT = 8
"""One written page in this many is kept for measuring."""
REFERENTS = Path(__file__).with_name("referents.tsv")
"""Model-labelled. A line has a set, a text's number in it, and `end=name` for each anaphor, with `-` for no name."""

Judge = Callable[[Question], list[bool] | None]
"""Which candidates may be right, and last whether "none" may be. None where the data does not say."""


class Text(NamedTuple):
    source: str
    tokens: Tokens
    judge: Judge


def training_texts(data: Path) -> Iterator[Text]:
    for source, passages, judge in (
        ("gap", corpora.gap(data / "gap/gap-development.tsv"), gap_judge),
        ("gum", corpora.gum(data / "gum/train.conllu.gz"), gum_judge),
        ("written", written_pages(held_out=False), written_judge),
        *(("marked", marked_pages(data, name), marked_judge) for name in ("docred", "gap", "knowledgenet")),
    ):
        for passage in passages:
            tokens = reading.recognised(passage.text)
            yield Text(source, tokens, judge(passage, tokens))


def written_pages(held_out: bool) -> list[Page]:
    return [page for page in model_labels.pages() if (zlib.crc32(page.text.encode()) % HELD_OUT == 0) == held_out]


def marked_pages(data: Path, source: str) -> Iterator[Page]:
    """The documents of one source that referents.tsv marks."""
    texts = source_texts(data, source)
    for line in REFERENTS.read_text("utf-8").splitlines():
        name, number, *marks = line.split("\t")
        if name == source:
            parts = (mark.split("=", 1) for mark in marks)
            yield Page(texts[int(number)], [(int(end), None if name == "-" else name) for end, name in parts])


def source_texts(data: Path, source: str) -> list[str]:
    """A set's texts. Every second one of DocRED's stands under its title, as on the web."""
    if source == "web":
        return [row["text"] for row in corpora.read_lines(data / "corpus/web.jsonl")]
    if source == "gap":
        return [passage.text for passage in corpora.gap(data / "gap/gap-development.tsv")]
    if source == "knowledgenet":
        return [passage.text for passage in corpora.knowledgenet(data / "knowledgenet/train.jsonl")]
    path = data / "docred/train.json.gz"
    documents = enumerate(zip(json.loads(corpora.read(path)), corpora.docred(path), strict=True))
    return [f"{row['title']}\n\n" * (number % 2) + passage.text for number, (row, passage) in documents]


def _named(chain: Chain, places: set[int]) -> bool:
    return any(not places.isdisjoint(range(name.first, name.stop)) for name in chain.names)


def _places(tokens: Tokens, label: Label) -> set[int]:
    return set(range(*tokens.covering(label.start, label.end)))


def is_called(names: Iterable[str], referent: str) -> bool:
    """Whether one of an entity's names is the referent's, give or take one word in three."""
    theirs, *ours = ({*name_key(name)} - {"the"} for name in (referent, *names))
    return any(3 * len(theirs & words) >= 2 * len(theirs | words) for words in ours)


def marked_judge(page: Page, tokens: Tokens, complete: bool = False) -> Judge:
    """By the name that marks an anaphor. Where the marks are complete, a nominal with none stands for no name."""
    referents = dict(page.marks)

    def judge(question: Question) -> list[bool] | None:
        end = tokens.ends[question.span.head]
        if end not in referents and not (complete and question.span.kind == "nominal"):
            return None
        if referent := referents.get(end):
            if any(found := [is_called({n.text for n in chain.names}, referent) for chain in question.candidates]):
                return [*found, False]
            if any(chain.names and {*name_key(chain.name)} & {*name_key(referent)} for chain in question.candidates):
                return None
        return [*(not chain.names for chain in question.candidates), True]

    return judge


def written_judge(page: Page, tokens: Tokens) -> Judge:
    return marked_judge(page, tokens, complete=True)


def gap_judge(passage: Passage, tokens: Tokens) -> Judge:
    pronoun, *names = passage.labels
    index = tokens.covering(pronoun.start, pronoun.end)[0]
    right = set().union(*(_places(tokens, name) for name in names if name.entity))
    wrong = set().union(*(_places(tokens, name) for name in names if not name.entity))

    def judge(question: Question) -> list[bool] | None:
        if question.span.head != index:
            return None
        if right:
            return [*(_named(chain, right) for chain in question.candidates), False]
        return [*(not _named(chain, wrong) for chain in question.candidates), True]

    return judge


def gum_judge(document: GumDocument, tokens: Tokens) -> Judge:
    entity_at = {}
    for mention in sorted(document.mentions, key=lambda mention: -len(mention.words)):
        word = document.words[mention.head]
        label = reading.gum_name(document, mention) or Label(word.start, word.end, "")
        entity_at |= dict.fromkeys(_places(tokens, label), mention.entity)

    def judge(question: Question) -> list[bool]:
        entity = entity_at.get(question.span.head, "none")
        found = [
            entity_at.get(chain.names[0].head if chain.names else head) == entity
            for chain, head in question.candidates.items()
        ]
        return [*found, not any(found)]

    return judge
