"""Reads lab/labels: labels and sentences written by a language model. Its README gives the notation."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from factwalk.core.trained import trained_relations
from lab.training.passages import EVERY, Fact, Passage, Region, Span, occurrences

FOLDER = Path(__file__).parents[1] / "labels"
COMPLETE = frozenset({EVERY})


def labels_of(source: str) -> dict[str, str]:
    """The notation for each labelled sentence of a public set, by the sentence's id."""
    lines = (FOLDER / f"{source}.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


def read_facts(notation: str, text: str, start: int = 0, end: int | None = None) -> Iterator[Fact]:
    """The facts of `SUBJECT > relation=OBJECT; ... || ...`, but for those whose words the text lacks."""

    def find(words: str) -> tuple[Span, ...]:
        if nth := re.fullmatch(r"(.+)#(\d+)", words.strip()):
            return occurrences(nth[1], text, start, end)[int(nth[2]) - 1 : int(nth[2])]
        return occurrences(words, text, start, end)

    for group in notation.split("||"):
        subject, _, claims = group.partition(" > ")
        for flags, relation, object_ in re.findall(r"(?:^|; )([-!]*)([^=;]+)=([^;]+)", claims.strip()):
            subjects, objects = find(subject), find(object_)
            if subjects and objects and (relation in trained_relations() or relation.startswith("~")):
                yield Fact(subjects, relation, objects, former="-" in flags, unasserted="!" in flags)


def labelled(text: str, notation: str) -> Passage:
    """One sentence with complete labels."""
    return Passage(text, list(read_facts(notation, text)), [Region(0, len(text), COMPLETE)])


def written(name: str) -> Iterator[Passage]:
    """The model-written sentences of one file."""
    for line in (FOLDER / f"{name}.txt").read_text("utf-8").splitlines():
        text, _, notation = line.partition(" ##")
        yield labelled(text, notation.strip())


class Page(NamedTuple):
    """A model-written web page."""

    text: str
    marks: list[tuple[int, str | None]]
    """Where each pronoun or nominal ends, and the name that it stands for, if any."""


def pages() -> Iterator[Page]:
    """The pages of pages.txt, with their marks taken out of the text."""
    for marked in (FOLDER / "pages.txt").read_text("utf-8").split("\n====\n"):
        *parts, last = re.split(r"\{([^{}]*)\}", marked.strip())
        text, marks = "", []
        for plain, name in zip(parts[::2], parts[1::2], strict=True):
            text += plain
            marks.append((len(text), None if name == "-" else name))
        yield Page(text + last, marks)
