"""What a document says around an entity, whatever the schema: its names, its roles and the words near it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest

from factwalk.core.parse import Mention, Parse, Sentence
from factwalk.core.result import Entity
from factwalk.kb.lexicon import NATIONAL_WORDS, is_occupation
from factwalk.kb.names import content_words, name_key

WINDOW = 200
"""Characters on each side of a mention."""
WINDOWS = 4
MOST_NAMES = 8
MOST_ROLES = 4
MOST_COMPANY = 16
NAMED = "+"
_DESCRIBING = frozenset({"appos", "compound", "nmod", "attr", "conj"})


def names_of(entity: Entity, text: str) -> list[str]:
    """The different names that the text gives an entity, the fullest first. None for "the company" or "she"."""
    written = [" ".join(text[m.start : m.end].split()) for m in entity.mentions if m.kind == "name"]
    return list(dict.fromkeys([entity.name, *written]))[:MOST_NAMES] if written else []


def words_around(entity: Entity, text: str) -> frozenset[str]:
    """The content words near an entity's first mentions."""
    pieces, reached = [], 0
    for mention in entity.mentions:
        if mention.end > reached:
            pieces.append(text[max(reached, mention.start - WINDOW) : mention.end + WINDOW])
            reached = mention.end + WINDOW
            if len(pieces) == WINDOWS:
                break
    return content_words(" ".join(pieces))


def company_of(entities: Iterable[Entity]) -> list[str]:
    """A word for each of a document's most mentioned names, but for states and countries. It starts with NAMED."""
    named = (e for e in entities if e.place in (None, "city") and any(m.kind == "name" for m in e.mentions))
    keys = (name_key(entity.name).split() for entity in nlargest(MOST_COMPANY, named, key=lambda e: len(e.mentions)))
    return [NAMED + "_".join(words[:4]) for words in keys if not NATIONAL_WORDS.issuperset(words)]


def surroundings(entity: Entity, text: str, company: Sequence[str]) -> str:
    """The words near a person, and the other names of the document. Only a surname is ever matched by those."""
    if entity.type != "PERSON" or not any(mention.kind == "name" for mention in entity.mentions):
        return ""
    own = name_key(entity.name).rpartition(" ")[2]
    others = [name for name in company if not name.endswith(own)]
    return " ".join(sorted({*words_around(entity, text), *others} - content_words(entity.name)))


def roles(parse: Parse) -> dict[str, list[str]]:
    """By entity, the nouns that say what a person or an organization is: "composer", "maker"."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for sentence in parse.sentences:
        linked = [token for token, dep in enumerate(sentence.deps) if dep in _DESCRIBING]
        for mention in sentence.mentions:
            if mention.entity and mention.type in ("PERSON", "ORGANIZATION") and mention.kind != "term":
                for token in _describing_tokens(sentence, mention, linked):
                    noun = sentence.lemmas[token]
                    if is_occupation(noun) if mention.type == "PERSON" else sentence.pos[token] == "NOUN":
                        found[mention.entity][noun] = None
    return {entity: list(nouns)[:MOST_ROLES] for entity, nouns in found.items()}


def _describing_tokens(sentence: Sentence, mention: Mention, linked: list[int]) -> Iterator[int]:
    """The nouns in apposition to a mention, before it as a title, or after it with "is", and those joined to them."""
    heads, deps, head = sentence.heads, sentence.deps, mention.head
    above = heads[head]
    copula = above if deps[head] == "nsubj" and sentence.lemmas[above] in ("be", "become") else None
    nouns = {above} if deps[head] == "appos" else set()
    for token in linked:
        parent, dep = heads[token], deps[token]
        if parent == head:
            if dep == "appos" or (dep in ("compound", "nmod") and token < mention.first):
                nouns.add(token)
        elif (parent == copula and dep == "attr") or (dep == "conj" and parent in nouns):
            nouns.add(token)
    names = [m for m in sentence.mentions if m.kind == "name"] if nouns else []
    for token in sorted(nouns):
        if sentence.pos[token] in ("NOUN", "PROPN") and not any(m.first <= token < m.stop for m in names):
            yield token
