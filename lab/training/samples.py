"""Parses labelled passages and ties their labels to the parser's mentions."""

import pickle
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from pathlib import Path

from factwalk.core.batching import chunks
from factwalk.core.document import Document
from factwalk.core.parse import Mention, Parse, Sentence
from factwalk.core.trained import trained_relations
from factwalk.grounder.learned.synonyms import plain, synonyms
from lab.training.corpora import HELD_OUT_NAMES, READERS
from lab.training.passages import EVERY, Fact, Passage, Region, Span
from lab.training.selection import USES, taught

LEAST_OVERLAP = 0.4
_TRIMMINGS = re.compile(
    r"(?i)^\W*(the )?((dr|mrs?|ms|st|sir|lady|lord|king|queen|prince|princess|emperor)\.? )?|(['’]s)?\W*$"
)


@dataclass
class Label:
    """A fact in one sentence. At least one of its pairs of mentions states it; the others may only corefer."""

    fact: Fact
    pairs: list[tuple[int, int]]
    sure: bool = True
    """False where the document states the fact, but perhaps not in this sentence."""
    miscut: dict[int, bool] = field(default_factory=dict)
    """For each end that is a name or a literal, whether the parser's words for it differ from the label's."""


@dataclass
class Sample:
    """A parsed sentence with its labels."""

    source: str
    sentence: Sentence
    labels: list[Label]
    region: Region

    @property
    def calibrates(self) -> bool:
        """One fully labelled sentence in fifteen is kept from the encoder, to weigh the votes on."""
        return EVERY in self.region.complete and _is_set_aside(self.sentence)


@cache
def _parser():
    from factwalk.parser import Parser

    return Parser()


def _parses(texts: list[str], work: Path, source: str) -> dict[str, Parse]:
    """Parses are kept in the work folder; delete them after the parser changes."""
    path = work / f"parses-{source}.pickle"
    parses: dict[str, Parse] = pickle.loads(path.read_bytes()) if path.exists() else {}
    if missing := sorted({*texts} - parses.keys()):
        for texts in chunks(missing, 200):
            parses |= zip(texts, _parser().parse([Document(text=text) for text in texts]), strict=True)
        work.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(parses))
    return parses


def load_samples(data: Path, work: Path, source: str) -> list[Sample]:
    """One set's labelled sentences."""
    passages = list(taught(READERS[source](data), USES[source]))
    parses = _parses([passage.text for passage in passages], work, source)
    samples = (sample for passage in passages for sample in align(source, passage, parses[passage.text]))
    allowed = (s for s in samples if not any(HELD_OUT_NAMES.match(label.fact.relation) for label in s.labels))
    # WebRED repeats a sentence for each of its pairs.
    return list({s.sentence.text if source == "webred" and s.region.complete else id(s): s for s in allowed}.values())


def load_unlabelled(data: Path, work: Path, source: str) -> list[Sample]:
    """One set's sentences without their labels, less any that may weigh the votes or name a held-out relation."""
    passages = (each for each in READERS[source](data) if not any(HELD_OUT_NAMES.match(f.relation) for f in each.facts))
    texts = list(dict.fromkeys(passage.text for passage in passages))
    parses = _parses(texts, work, source)
    sentences = (sentence for text in texts for sentence in parses[text].sentences)
    return [Sample(source, sentence, [], Region(0, 0)) for sentence in sentences if not _is_set_aside(sentence)]


def _is_set_aside(sentence: Sentence) -> bool:
    return zlib.crc32(sentence.text.encode()) % 15 == 0


def align(source: str, passage: Passage, parse: Parse) -> Iterator[Sample]:
    """The passage's sentences, with a mention added wherever the parser missed a labelled end."""
    sentences = [sentence.model_copy(update={"mentions": [*sentence.mentions]}) for sentence in parse.sentences]
    labels: list[list[Label]] = [[] for _ in sentences]
    for fact in map(_under_trained_name, passage.facts):
        for number, label in _place(fact, sentences):
            label.miscut = _miscut(sentences[number], label)
            labels[number].append(label)
    for sentence, found in zip(sentences, labels, strict=True):
        middle = (sentence.starts[0] + sentence.ends[-1]) // 2
        region = next((region for region in passage.regions if region.start <= middle < region.end), None)
        if region or (found and not passage.regions):
            yield Sample(source, sentence, found, region or Region(0, len(passage.text)))


def _under_trained_name(fact: Fact) -> Fact:
    """The sets have many names for one relation."""
    if fact.relation[0] != "~" or len(meanings := synonyms().get(plain(fact.relation), ())) != 1:
        return fact
    (name, reverse), ends = meanings[0], (fact.subjects, fact.objects)
    return replace(fact, relation=name, subjects=ends[reverse], objects=ends[not reverse])


def _place(fact: Fact, sentences: list[Sentence]) -> list[tuple[int, Label]]:
    subjects, objects = (
        [_mentions(sentence, spans, fact, role) for sentence in sentences]
        for spans, role in ((fact.subjects, "subject"), (fact.objects, "object"))
    )
    direct = [n for n in range(len(sentences)) if subjects[n] and objects[n]]
    subjects, objects = _with_chains(subjects, sentences), _with_chains(objects, sentences)
    pairs = {n: [(s, o) for s, o in product(subjects[n], objects[n]) if s != o] for n in range(len(sentences))}
    both = [n for n in pairs if pairs[n]]
    if fact.evidence is None:
        return [(n, Label(fact, pairs[n])) for n in direct if pairs[n]]
    cited = [n for n in both if any(sentences[n].starts[0] <= at < sentences[n].ends[-1] for at in fact.evidence)]
    sure = cited if fact.evidence else both * (len(both) == 1)
    return [(n, Label(fact, pairs[n], n in sure)) for n in both]


def _miscut(sentence: Sentence, label: Label) -> dict[int, bool]:
    """Only ends that the label takes for names or values count: "Abbot of Brechin" says nothing of "Brechin"."""
    found, base, known = {}, sentence.starts[0], trained_relations().get(label.fact.relation)
    for role, spans in enumerate((label.fact.subjects, label.fact.objects)):
        for index in (
            {pair[role] for pair in label.pairs} if not role or (known and "CONCEPT" not in known.object) else ()
        ):
            mention = sentence.mentions[index]
            near = [(a, b) for a, b in spans if a >= base and _overlap(sentence.span(mention), (a, b))]
            if near and mention.kind in ("name", "literal"):
                theirs = [sentence.text[start - base : end - base] for start, end in near]
                if (verdict := _differs(sentence.quote(mention), theirs)) is not None:
                    found[index] = verdict
    return found


def _differs(ours: str, theirs: list[str]) -> bool | None:
    """None where a label may be loose: "Buffalo" for our "City of Buffalo", or "Tucson, Arizona" for our "Tucson"."""
    ours, *theirs = (re.sub(r"\W", "", _TRIMMINGS.sub("", words)) for words in (ours, *_with_parts(theirs)))
    if ours in theirs:
        return False
    extra = [words.replace(ours, "") if ours in words else ours.replace(words, "") for words in theirs]
    return (
        None
        if any(each.islower() or (words in ours and len(each) < 9) for words, each in zip(theirs, extra, strict=True))
        else True
    )


def _with_parts(names: list[str]) -> list[str]:
    return [part for name in names for part in (name, *name.split(","))]


def _with_chains(found: list[set[int]], sentences: list[Sentence]) -> list[set[int]]:
    chains = {s.mentions[index].entity for s, indexes in zip(sentences, found, strict=True) for index in indexes}
    return [
        indexes | {index for index, mention in enumerate(s.mentions) if mention.entity and mention.entity in chains}
        for s, indexes in zip(sentences, found, strict=True)
    ]


def _mentions(sentence: Sentence, spans: tuple[Span, ...], fact: Fact, role: str) -> set[int]:
    found = set()
    for start, end in spans:
        if start < sentence.ends[-1] and sentence.starts[0] < end:
            overlaps = [_overlap(sentence.span(mention), (start, end)) for mention in sentence.mentions]
            if max(overlaps, default=0) >= LEAST_OVERLAP:
                found.add(overlaps.index(max(overlaps)))
            elif mention := _missed(sentence, start, end, fact, role):
                found.add(len(sentence.mentions))
                sentence.mentions.append(mention)
    return found


def _overlap(a: Span, b: Span) -> float:
    return max(0, min(a[1], b[1]) - max(a[0], b[0])) / (max(a[1], b[1]) - min(a[0], b[0]))


def _missed(sentence: Sentence, start: int, end: int, fact: Fact, role: str) -> Mention | None:
    tokens = [n for n in range(len(sentence.words)) if sentence.starts[n] < end and start < sentence.ends[n]]
    if not tokens or any((m.first, m.stop) == (tokens[0], tokens[-1] + 1) for m in sentence.mentions):
        return None
    head = max(n for n in tokens if sentence.heads[n] not in tokens or sentence.heads[n] == n)
    name = " ".join(sentence.words[n] for n in tokens)
    known = trained_relations().get(fact.relation)
    type_ = getattr(known, role)[0] if known else "NUMBER" if name[0].isdigit() else "CONCEPT"
    kind = "pronoun" if sentence.pos[head] == "PRON" else "name" if not name.islower() else "term"
    kind = (
        "literal" if type_ in {"DATE", "NUMBER", "TEXT"} else "nominal" if (kind, role) == ("term", "subject") else kind
    )
    return Mention(first=tokens[0], stop=tokens[-1] + 1, head=head, kind=kind, type=type_, name=name)
