"""The four kinds of text that are timed."""

import re
from pathlib import Path
from random import Random

from factwalk.core.document import Document
from lab.evaluation.files import read_lines
from lab.operations.documents import CITIES, made_up

WEB, SENTENCES, LISTS, BOOK = "web pages", "single sentences", "name-dense lists", "one book"
OPENING = "Ada Lovelace was born in London in 1815, and she married William King."
"""What a process reads before it is timed, as it loads some tables only on first use."""
NAMES = 60
_SENTENCE = re.compile(r"(?:^|(?<=[a-z]{3}\. ))[A-Z][^.\n]{50,250}[a-z]{3}\.(?=\s)", re.MULTILINE)
_LISTS = (
    ("The signatories were ", "{person}", ", "),
    ("Speakers\n\n", "{person}, {firm} Group, {city}", "\n"),
    ("The prize went to ", "{person} of {city} ({year})", "; "),
)

Workloads = dict[str, list[Document]]


def workloads(data: Path, pages: int, sentences: int, lists: int, book: int) -> Workloads:
    """The sentences are a seeded sample of the web pages', and the book is those pages end to end."""
    web = [row["text"] for row in read_lines(data / "corpus/web.jsonl")]
    whole = "\n\n".join(web)
    found = _SENTENCE.findall(whole)
    texts = {
        WEB: web[:pages],
        SENTENCES: Random(0).sample(found, min(sentences, len(found))),
        LISTS: list(map(name_list, range(lists))),
        BOOK: [(whole * (book // len(whole) + 1))[-book:]] if book else [],
    }
    return {
        kind: [Document(id=f"{kind} {number}", text=text) for number, text in enumerate(each)]
        for kind, each in texts.items()
        if each
    }


def name_list(number: int) -> str:
    """Sixty made-up people: in one sentence, one a line, or each with a town and a year."""
    random, (opening, item, between) = Random(number), _LISTS[number % len(_LISTS)]

    def entry() -> str:
        person, firm = made_up(random, 2), made_up(random, 1)
        return item.format(person=person, firm=firm, city=random.choice(CITIES), year=random.randrange(1900, 2020))

    return opening + between.join(entry() for _ in range(NAMES)) + "."
