"""Measures the parser: python -m lab.parsing.evaluate --data FOLDER [OPTIONS] [MEASURE...]"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from factwalk.core.document import Document
from factwalk.core.parse import Mention
from factwalk.parser.pipeline import annotate
from lab.parsing import corpora, reading
from lab.parsing.corpora import Label

# GUM does not tell the three kinds of place apart.
GUM_TYPES = {"PERSON": "person", "ORGANIZATION": "organization"} | dict.fromkeys(
    ("GPE", "LOCATION", "FACILITY"), "place"
)
DOCRED_TYPES = {"PERSON": "PER", "ORGANIZATION": "ORG", "DATE": "TIME", "NUMBER": "NUM"}
DOCRED_TYPES |= dict.fromkeys(("GPE", "LOCATION", "FACILITY"), "LOC")
GAP_FILES = {"dev": "gap-validation.tsv", "train": "gap-development.tsv"}

Mentions = dict[tuple[int, int], Mention]


@dataclass
class Trial:
    data: Path
    spacy: bool = False
    errors: bool = False
    split: str = "dev"

    def mentions(self, text: str) -> Mentions:
        tokens = reading.recognised(text)
        if self.spacy:
            tokens.names = reading.spacy_names([tokens])[0]
        return {s.span(m): m for s in annotate([Document(text=text)], [tokens])[0] for m in s.mentions}

    def error(self, kind: str, text: str, start: int, end: int, note: object = "", reach: int = 40) -> None:
        if self.errors:
            print(
                f"  {kind}: {text[max(start - reach, 0) : start]}[[{text[start:end]}]]{text[end : end + 30]}".replace(
                    "\n", " "
                ),
                "|",
                note,
            )


def report(name: str, found: int, guessed: int, true: int) -> None:
    print(f"{name}: P {found / guessed:.3f} R {found / true:.3f} F1 {2 * found / (guessed + true):.3f} ({true} true)")


def overlapping(mentions: Mentions, label: Label) -> Mentions:
    return {span: m for span, m in mentions.items() if span[0] < label.end and label.start < span[1]}


def outermost(spans: dict) -> dict:
    return {
        span: value
        for span, value in spans.items()
        if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in spans)
    }


def gum_names(trial: Trial) -> None:
    """Names of people, organisations and places, by exact span. Demonyms and nested names count on neither side."""
    counts = Counter()
    for document in corpora.gum(trial.data / f"gum/{trial.split}.conllu.gz"):
        mentions = trial.mentions(document.text)
        demonyms = {span for span, m in mentions.items() if m.kind == "name" and m.value}
        labels = outermost({(label.start, label.end): label.type for label in reading.gum_names(document).labels})
        truths = {span: type_ for span, type_ in labels.items() if type_ in GUM_TYPES.values() and span not in demonyms}
        names = outermost({span: m for span, m in mentions.items() if m.kind == "name" and not m.value})
        guesses = {span: GUM_TYPES[m.type] for span, m in names.items() if m.type in GUM_TYPES}
        counts.update(guessed=len(guesses), true=len(truths), spans=len(guesses.keys() & truths.keys()))
        counts.update(typed=len(guesses.items() & truths.items()))
        for span in sorted({span for span, _ in guesses.items() ^ truths.items()}):
            trial.error(
                f"{labels.get(span)}, we say {names[span].type if span in names else None}", document.text, *span
            )
    report("GUM names, span", counts["spans"], counts["guessed"], counts["true"])
    report("GUM names, span and type", counts["typed"], counts["guessed"], counts["true"])


def gum_anaphors(trial: Trial) -> None:
    """Links from a pronoun or nominal to a named entity. A link is right if the entity's names are GUM's for it."""
    counts = Counter()
    for document in corpora.gum(trial.data / f"gum/{trial.split}.conllu.gz"):
        mentions, names = trial.mentions(document.text), reading.gum_names(document).labels
        entity_at = {document.words[m.head].end: m.entity for m in document.mentions}
        named = {(m.entity, label.entity) for label in names for m in [mentions.get((label.start, label.end))] if m}
        ours, theirs = {m.entity for m in mentions.values() if m.kind == "name"}, {label.entity for label in names}
        for (start, end), mention in mentions.items():
            if mention.kind in ("pronoun", "nominal") and end in entity_at:
                right = (mention.entity, entity_at[end]) in named
                counts.update(found=right, guessed=mention.entity in ours, true=entity_at[end] in theirs)
                if not right and (mention.entity in ours or entity_at[end] in theirs):
                    trial.error(
                        "wrong" if mention.entity in ours else "missed", document.text, start, end, mention.name, 120
                    )
    report("GUM anaphors", counts["found"], counts["guessed"], counts["true"])


def gap(trial: Trial) -> None:
    counts = Counter()
    for passage in corpora.gap(trial.data / "gap" / GAP_FILES[trial.split]):
        mentions, (pronoun, *names) = trial.mentions(passage.text), passage.labels
        ours = mentions.get((pronoun.start, pronoun.end))
        for name in names:
            linked = any(
                ours and m.kind == "name" and m.entity == ours.entity for m in overlapping(mentions, name).values()
            )
            counts.update(found=linked and name.entity, guessed=linked, true=name.entity)
            if name.entity and not linked:
                note = passage.text[name.start : name.end], ours and ours.name
                trial.error("missed", passage.text, pronoun.start, pronoun.end, note, 250)
    report("GAP", counts["found"], counts["guessed"], counts["true"])


def knowledgenet(trial: Trial) -> None:
    """The share of facts with a mention at each end: any that overlaps and is no term, and one with the same span."""
    counts = Counter()
    for passage in corpora.knowledgenet(trial.data / f"knowledgenet/{trial.split}.jsonl"):
        mentions = {span: m for span, m in trial.mentions(passage.text).items() if m.kind != "term"}
        for subject, _, object_ in passage.facts:
            near = [{m.entity or span for span, m in overlapping(mentions, end).items()} for end in (subject, object_)]
            reached = all(near) and len(near[0] | near[1]) > 1
            counts.update(
                all=1, reached=reached, exact=all((end.start, end.end) in mentions for end in (subject, object_))
            )
            for end, found in zip((subject, object_), near, strict=True):
                if not found or (all(near) and not reached):
                    trial.error("one entity" if found else "missed", passage.text, end.start, end.end, end.type)
    reached, exact = counts["reached"] / counts["all"], counts["exact"] / counts["all"]
    print(f"KnowledgeNet facts: both ends reached {reached:.3f}, exactly {exact:.3f} ({counts['all']} facts)")


def redocred(trial: Trial) -> None:
    """Mentions reached by one that shares half its characters; their types; and pairs of names of one entity."""
    counts = Counter()
    for passage in corpora.docred(trial.data / f"redocred/{trial.split}.json.gz"):
        mentions, matched = trial.mentions(passage.text), []
        for label in passage.labels:
            shares = {span: _share(span, label) for span in overlapping(mentions, label)}
            best = max(shares, key=shares.get, default=None)
            if best is None or shares[best] < 0.5:
                trial.error(label.type, passage.text, label.start, label.end, [passage.text[a:b] for a, b in shares])
                continue
            counts.update(
                reached=1, exact=shares[best] == 1, typed=DOCRED_TYPES.get(mentions[best].type, "MISC") == label.type
            )
            matched += [(label.entity, mentions[best].entity)] * (mentions[best].kind == "name")
        counts.update(all=len(passage.labels))
        for one, other in combinations(matched, 2):
            theirs, ours = one[0] == other[0], one[1] == other[1]
            counts.update(found=theirs and ours, guessed=ours, true=theirs)
    reached, exact = counts["reached"] / counts["all"], counts["exact"] / counts["all"]
    typed = counts["typed"] / counts["reached"]
    print(f"Re-DocRED mentions: reached {reached:.3f}, exactly {exact:.3f}, right type {typed:.3f}")
    report("Re-DocRED name links", counts["found"], counts["guessed"], counts["true"])


def _share(span: tuple[int, int], label: Label) -> float:
    return (min(span[1], label.end) - max(span[0], label.start)) / (max(span[1], label.end) - min(span[0], label.start))


MEASURES: dict[str, Callable[[Trial], None]] = {
    f.__name__: f for f in (gum_names, gum_anaphors, gap, knowledgenet, redocred)
}


def main() -> None:
    parser = corpora.arguments(__doc__)
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(MEASURES)}; all by default")
    parser.add_argument("--spacy", action="store_true", help="use spaCy's recogniser in place of ours")
    parser.add_argument("--errors", action="store_true", help="print each error")
    parser.add_argument("--split", choices=GAP_FILES, default="dev")
    args = parser.parse_args()
    for name in args.measures or MEASURES:
        MEASURES[name](Trial(args.data, args.spacy, args.errors, args.split))


if __name__ == "__main__":
    main()
