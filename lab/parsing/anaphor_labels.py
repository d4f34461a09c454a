"""What the data sets say, or imply, of pronouns and nominals."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from factwalk.parser.chains import Chain
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.ranker import Anaphor
from factwalk.parser.tokens import Tokens
from lab.parsing import corpora, reading
from lab.parsing.corpora import GumDocument, Label, Passage

Judge = Callable[[Anaphor, dict[Chain, int]], list[bool] | None]
"""Which candidates may be right, and last whether "none" may be. None where the data does not say."""


def sources(data: Path) -> Iterator[tuple[str, Tokens, Judge]]:
    gum = corpora.gum(data / "gum/train.conllu.gz")
    docred = [*corpora.docred(data / "redocred/train.json.gz"), *corpora.docred(data / "docred/train.json.gz")]
    for source, passages, judge in (
        ("gap", corpora.gap(data / "gap/gap-development.tsv"), gap_judge),
        ("gum", gum, gum_judge),
        ("knowledgenet", corpora.knowledgenet(data / "knowledgenet/train.jsonl"), knowledgenet_judge),
        ("docred", docred, docred_judge),
    ):
        for passage in passages:
            tokens = reading.recognised(passage.text)
            yield source, tokens, judge(passage, tokens)


def _named(chain: Chain, places: set[int]) -> bool:
    return any(m.kind == "name" and not places.isdisjoint(range(m.first, m.stop)) for m in chain.mentions)


def _places(tokens: Tokens, label: Label) -> set[int]:
    return set(range(*tokens.covering(label.start, label.end)))


def gap_judge(passage: Passage, tokens: Tokens) -> Judge:
    pronoun, *names = passage.labels
    index = tokens.covering(pronoun.start, pronoun.end)[0]
    right = set().union(*(_places(tokens, name) for name in names if name.entity))
    wrong = set().union(*(_places(tokens, name) for name in names if not name.entity))

    def judge(anaphor: Anaphor, candidates: dict[Chain, int]) -> list[bool] | None:
        if anaphor.index != index:
            return None
        if right:
            return [*(_named(chain, right) for chain in candidates), False]
        return [*(not _named(chain, wrong) for chain in candidates), True]

    return judge


def gum_judge(document: GumDocument, tokens: Tokens) -> Judge:
    entity_at = {}
    for mention in sorted(document.mentions, key=lambda mention: -len(mention.words)):
        word = document.words[mention.head]
        label = reading.gum_name(document, mention) or Label(word.start, word.end, "")
        entity_at |= dict.fromkeys(_places(tokens, label), mention.entity)

    def judge(anaphor: Anaphor, candidates: dict[Chain, int]) -> list[bool]:
        entity = entity_at.get(anaphor.index, "none")
        found = [
            entity_at.get(chain.mentions[0].head if chain.names else head) == entity
            for chain, head in candidates.items()
        ]
        return [*found, not any(found)]

    return judge


def knowledgenet_judge(passage: Passage, tokens: Tokens) -> Judge:
    """A pronoun and a name that are linked to one Wikidata item corefer."""
    entity_at, places = {}, defaultdict(set)
    for label in passage.labels:
        if label.entity:
            entity_at[tokens.covering(label.start, label.end)[0]] = label.entity
            places[label.entity] |= _places(tokens, label)

    def judge(anaphor: Anaphor, candidates: dict[Chain, int]) -> list[bool] | None:
        found = [_named(chain, places[entity_at.get(anaphor.index)]) for chain in candidates]
        return [*found, False] if any(found) else None

    return judge


def docred_judge(passage: Passage, tokens: Tokens) -> Judge:
    """A sentence's subject is the absent entity that has facts with things that only this sentence names."""
    places, sentences = defaultdict(set), defaultdict(set)
    for label in passage.labels:
        places[label.entity] |= _places(tokens, label)
        sentences[label.entity] |= {tokens.sentence_of[index] for index in _places(tokens, label)}
    implied = defaultdict(set)
    for subject, relation, object_ in passage.facts:
        for absent, present in ((subject, object_), (object_, subject)):
            spatial = relation in ("P17", "P131", "P150", "P27", "P495", "P30") and absent == object_
            if len(sentences[present]) == 1 and sentences[absent].isdisjoint(sentences[present]) and not spatial:
                implied[min(sentences[present])].add(absent)

    def judge(anaphor: Anaphor, candidates: dict[Chain, int]) -> list[bool] | None:
        index, entities = anaphor.index, implied[tokens.sentence_of[anaphor.index]]
        subject = tokens.deps[index] in SUBJECTS and tokens.deps[tokens.heads[index]] == "ROOT"
        found = [any(_named(chain, places[entity]) for entity in entities) for chain in candidates]
        return [*found, False] if subject and sum(found) == 1 else None

    return judge
