"""Measures links from anaphors to names, and their certainty: python -m lab.parsing.evaluate_anaphors --data FOLDER"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from factwalk.core.document import Document
from factwalk.parser.agreement import PRONOUNS
from factwalk.parser.pipeline import annotate
from lab.parsing import anaphor_labels, corpora, reading
from lab.training.model_labels import Page

SORTS = {"male": "he, she", "female": "he, she", "thing": "it", "plural": "they", "speaker": "I", "speakers": "we"}
BANDS = (0.5, 0.7, 0.9)


class Outcome(NamedTuple):
    sort: str
    has_referent: bool
    linked: bool
    right: bool
    certainty: float
    note: str


def outcomes(page: Page) -> Iterator[Outcome]:
    """One for each mark. A marked phrase that we take for no mention is a link missed."""
    tokens = reading.recognised(page.text)
    sentences, names = annotate([Document(text=page.text)], [tokens])[0], defaultdict(list)
    anaphors = {s.span(m)[1]: m for s in sentences for m in s.mentions if m.kind in ("pronoun", "nominal")}
    for sentence in sentences:
        for mention in sentence.mentions:
            names[mention.entity] += [sentence.quote(mention)] * (mention.kind == "name")
    for end, referent in page.marks:
        mention, kind = anaphors.get(end), PRONOUNS.get(tokens.word(tokens.covering(end - 1, end)[0]), "nominal")
        ours = names[mention.entity] if mention else []
        right = bool(referent) and anaphor_labels.is_called(ours, referent)
        note = f"{page.text[max(end - 150, 0) : end]}[{referent} | {ours[:1]}]{page.text[end : end + 40]}"
        yield Outcome(SORTS.get(kind, kind), bool(referent), bool(ours), right, mention.certainty if ours else 0, note)


def report(title: str, found: list[Outcome]) -> None:
    print(title)
    for sort in (*sorted({each.sort for each in found}), "all"):
        some = [each for each in found if sort in (each.sort, "all")]
        true, linked, right = np.sum([each[1:4] for each in some], axis=0)
        print(f"  {sort}: P {right / max(linked, 1):.3f} R {right / max(true, 1):.3f} ({true} true)")
    right, certainty = np.array([(each.right, each.certainty) for each in found if each.linked]).T
    bands = np.digitize(certainty, BANDS)
    for inside in (bands == band for band in np.unique(bands)):
        print(f"  certainty {certainty[inside].mean():.2f}: right {right[inside].mean():.2f} ({inside.sum()} links)")


def measure(title: str, pages: Iterable[Page], errors: bool) -> None:
    found = [outcome for page in pages for outcome in outcomes(page)]
    for each in found if errors else ():
        if (each.linked or each.has_referent) and not each.right:
            print(f"{each.certainty:.2f}", *each.note.split())
    report(title, found)


def main() -> None:
    parser = corpora.arguments(__doc__)
    parser.add_argument("--errors", action="store_true", help="print each error")
    args = parser.parse_args()
    measure("Web pages", anaphor_labels.marked_pages(args.data, "web"), args.errors)
    measure("Held-out written pages", anaphor_labels.written_pages(held_out=True), args.errors)


if __name__ == "__main__":
    main()
