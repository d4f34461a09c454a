"""Links the names of one entity: the same name, short names, acronyms, and "also known as"."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from factwalk import gazetteer
from factwalk.parser.agreement import name_gender
from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import classes, pattern, words
from factwalk.parser.nouns import SUBJECTS, describing
from factwalk.parser.tokens import Span, Tokens

_LEGAL_FORMS, _GENERATIONS, _FUNCTION_WORDS = words("legal_forms"), words("generations"), words("function_words")
_NOUN_TYPES = classes("noun_types")
_ALIAS_LINK = pattern("alias_link")
_PREFIXES = {tuple(prefix.split()) for prefix in words("name_prefixes")}
_PLACES = ("GPE", "LOCATION")
# How many namesakes a name is compared with. It keeps a list of a thousand Smiths linear.
_RIVALS = 12

Key = tuple[str, ...]


@lru_cache(maxsize=1 << 14)
def name_key(text: str) -> Key:
    """A name's words, without case, accents, punctuation or a company's legal form."""
    parts = re.findall(r"[^\s,\"“”()]+", gazetteer.lookup.key(re.sub(r"\b([A-Z])\.(?=[A-Z]\.? )", r"\1 ", text)))
    while len(parts) > 1 and parts[-1] in _LEGAL_FORMS and parts[-1] != "company":
        parts.pop()
    return tuple(parts) or (text,)


def link_names(tokens: Tokens, names: list[Span]) -> list[Chain]:
    """The chains of a document's names."""
    groups: dict[tuple[Key, str], list[Span]] = defaultdict(list)
    for name in names:
        groups[_identity(name)].append(name)
    linker = _Linker(tokens)
    for (key, _), mentions in sorted(groups.items(), key=lambda group: -len(group[0][0])):
        linker.add(key, mentions)
    outer = [name for name in names if not name.nested and not name.value]
    linker.join_stated_aliases(outer)
    linker.join_heading(outer)
    chains = list(dict.fromkeys(linker.chain_of[name] for name in names))
    for chain in chains:
        chain.settle()
    return chains


def _identity(name: Span) -> tuple[Key, str]:
    """What mentions of the same name share. The place, the people and the language that share a word stay apart."""
    if name.value:
        return name_key(name.text), "demonym"
    places = gazetteer.places(name.text) if name.type in _PLACES else ()
    if places and places[0].kind == "country":
        return name_key(places[0].name), "place"
    return name_key(name.text), "place" if name.nested else ""


class _Linker:
    """Takes names from the longest to the shortest, and joins each to a longer one that it shortens."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self.chain_of: dict[Span, Chain] = {}
        self._by_word: dict[str, list[tuple[Key, Chain]]] = defaultdict(list)
        self._places: dict[Key, Chain] = {}

    def add(self, key: Key, mentions: list[Span]) -> None:
        own = Chain(mentions.copy())
        own.settle()
        fuller = self._fuller(key, own) if mentions[0].odds is not None or own.type in ("PERSON", "WORK") else []
        own.mentions = []
        if own.type in _PLACES and not mentions[0].value:
            own = self._places.setdefault(key, own)
        for mention in mentions:
            chain = self._choose(mention, fuller) or own
            chain.mentions.append(mention)
            self.chain_of[mention] = chain
        if len(key) > 1 and not mentions[0].value:
            for word in {key[0], key[0][:3], key[-1], key[-2], *_acronyms(key)}:
                if len(self._by_word[word]) < _RIVALS:
                    self._by_word[word].append((key, self.chain_of[mentions[0]]))

    def _fuller(self, key: Key, own: Chain) -> list[Chain]:
        entries = self._by_word.get(key[0], []) + self._by_word.get(key[-1], [])
        found = [chain for full, chain in entries if _shortens(key, own, full, chain)]
        if not found and len(key) == 1 and own.type == "PERSON":
            found = [
                chain for full, chain in self._by_word.get(key[0][:3], []) if self._is_nickname(own, full[0], chain)
            ]
        return list(dict.fromkeys(found))

    def _is_nickname(self, short: Chain, given: str, chain: Chain) -> bool:
        """Chris for Christopher, but not Paul for Pauline."""
        gender, name = self._gender(short.names[0]), short.name.lower()
        agrees = chain.type == "PERSON" and gender in (None, self._gender(chain.mentions[0]))
        return agrees and given.startswith(name) and _same_given_name(name, given)

    def _choose(self, mention: Span, fuller: list[Chain]) -> Chain | None:
        """Of several fuller names, one of the mention's type and gender that came before it; then the first named."""
        if mention.type in _PLACES and self._reads_as_place(mention):
            fuller = [chain for chain in fuller if chain.type in _PLACES]
        elif mention.type != "PERSON":
            fuller = [chain for chain in fuller if chain.type != "PERSON" or not self._is_namesake(mention, chain)]
        if self._tokens.lower[mention.stop - 1].rstrip(".") in _LEGAL_FORMS:
            fuller = [
                chain
                for chain in fuller
                if _is_generic(name_key(chain.mentions[0].text)[len(name_key(mention.text)) :])
            ]
        if len(fuller) < 2:
            return fuller[0] if fuller else None
        gender, tokens = self._gender(mention), self._tokens
        sentence = tokens.sentence(mention.first)

        def rank(chain: Chain) -> tuple[bool, ...] | tuple[int, ...]:
            full = chain.mentions[0]
            clash = bool(gender) and self._gender(full) not in (gender, None)
            beside = full.first in sentence
            return chain.type != mention.type, clash, beside, full.first > mention.first, full.first

        return min(fuller, key=rank)

    def _reads_as_place(self, mention: Span) -> bool:
        before = self._tokens.word(mention.first - 1)
        return before in ("in", "near", ",", "from", "to", "at", "of") and self._tokens.deps[mention.head] != "poss"

    def _is_namesake(self, mention: Span, person: Chain) -> bool:
        """Whether it is a firm or the like that bears the person's name: "Peter Holt runs Holt, a shipping company"."""
        tokens = self._tokens
        types = {_NOUN_TYPES.get(tokens.lemmas[noun]) for noun in describing(tokens, mention.first, mention.head)}
        beside = person.mentions[0].first in tokens.sentence(mention.first) and tokens.deps[mention.head] == "pobj"
        return beside or bool(types - {None, "PERSON"})

    def _gender(self, name: Span) -> str | None:
        return name_gender(self._tokens, name)

    def join_stated_aliases(self, names: list[Span]) -> None:
        """Joins "X, also known as Y" and "X (Y)", where Y is made of X's letters."""
        tokens = self._tokens
        for name, alias in pairwise(names):
            if alias.first - name.stop > 25 or alias.first not in tokens.sentence(name.first):
                continue
            between = " ".join(tokens.lower[name.stop : alias.first])
            stated = _ALIAS_LINK.fullmatch(between) or _ALIAS_LINK.fullmatch(re.sub(r"^\( [^()]* \) ", "", between))
            said_of_another = between.startswith(("is ", "was ", "are ")) and tokens.deps[name.head] not in SUBJECTS
            if said_of_another or (between.endswith("born") and alias.type != "PERSON"):
                continue
            if stated or (between == "(" and tokens.word(alias.stop) in (")", ";", ",") and _abbreviates(alias, name)):
                other = self._detached(alias)
                for mention in (
                    other.mentions
                    if stated and other is not self.chain_of[name] and name.first < other.mentions[0].first
                    else ()
                ):
                    mention.alias = True
                self._merge(self.chain_of[name], other)

    def join_heading(self, names: list[Span]) -> None:
        """A page headed "Joe Inman" that opens with "Joseph Cooper Inman, Jr." is about one man."""
        tokens = self._tokens
        if len(names) < 2 or len(tokens.blocks) < 2 or names[0].first or names[0].stop != tokens.blocks[1]:
            return
        heading, opener = self.chain_of[names[0]], self.chain_of[names[1]]
        shared = set(name_key(names[0].text)) & set(name_key(names[1].text)) - _FUNCTION_WORDS
        introduced = tokens.word(names[1].stop) in ("(", "is", "was") and names[1].first - tokens.blocks[1] < 3
        if shared and introduced and heading.type == opener.type == "PERSON":
            self._merge(heading, opener)

    def _detached(self, alias: Span) -> Chain:
        """An alias's chain. In "Ida Berg (née Holt)", Holt first leaves the chain of Peter Holt."""
        chain = self.chain_of[alias]
        if chain.type == "PERSON" and alias.stop - alias.first == 1 and " " in chain.mentions[0].text:
            chain.mentions.remove(alias)
            self.chain_of[alias] = Chain([alias], "PERSON")
        return self.chain_of[alias]

    def _merge(self, chain: Chain, other: Chain) -> None:
        if chain is other:
            return
        small, large = sorted((chain, other), key=lambda each: len(each.mentions))
        for mention in other.mentions:
            mention.type, mention.odds = chain.type, None
        large.type = chain.type
        large.mentions += small.mentions
        self.chain_of.update(dict.fromkeys(small.mentions, large))


def _surname(key: Key) -> str:
    return key[-2] if key[-1] in _GENERATIONS and len(key) > 1 else key[-1]


def _acronyms(key: Key) -> set[str]:
    forms = {"".join(word[0] for word in key), "".join(word[0] for word in key if word not in _FUNCTION_WORDS)}
    return {form for form in forms if len(form) > 1}


def _abbreviates(short: Span, name: Span) -> bool:
    letters = iter(name.text.lower())
    capitals = sum(map(str.isupper, short.text)) >= 2 and " " not in short.text
    return capitals and short.text[0] == name.text[0] and all(c in letters for c in short.text.lower() if c.isalpha())


def _shortens(key: Key, short: Chain, full: Key, chain: Chain) -> bool:
    if len(key) == 1 and short.name.isupper() and key[0] in _acronyms(full):
        return chain.type != "PERSON" and (len(key[0]) > 2 or short.type == chain.type)
    if chain.type == "PERSON":
        return (short.type == "PERSON" or len(key) == 1) and _shortens_person(key, full)
    if len(key) >= len(full) or chain.type in _PLACES or short.type in _PLACES:
        return chain.type == short.type == "LOCATION" and full in ((*key, "river"), ("river", *key), ("mount", *key))
    if full[-len(key) :] == key:
        return full[: -len(key)] in _PREFIXES
    if full[: len(key)] != key or any(word in _FUNCTION_WORDS or word.isdigit() for word in full[len(key) :]):
        return False
    # "Acme" shortens "Acme Tools", but a known firm's "Acme Europe" or "Acme Foundation" is another body.
    introduced = chain.mentions[0].first < short.mentions[0].first
    return chain.type == "ORGANIZATION" and (introduced or _is_generic(full[len(key) :])) and key[-1] not in _NOUN_TYPES


def _is_generic(rest: Key) -> bool:
    return all(word in _LEGAL_FORMS or word in ("group", "university", "fc") for word in rest)


def _shortens_person(key: Key, full: Key) -> bool:
    """ "Ann", "Lee", "A. Lee" and "Ann Lee" shorten "Ann Mary Lee". "Ann Lee" is not "Ann Lee Jr."."""
    if len(key) == 1:
        return key[0] in (full[0], _surname(full), full[-2] if len(key[0]) > 3 else "")
    if key[-1] != full[-1]:
        return False
    if not _same_given_name(key[0], full[0]) and (len(key[0]) == 1 or key[0] not in full):
        return False
    rest = iter(full[:-1])
    given = all(any(_same_given_name(word, other) for other in rest) for word in key[:-1])
    return given and (len(key) < len(full) or any(len(word) == 1 for word in key + full))


def _same_given_name(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    return long.startswith(short) and (len(short) == 1 or len(long) - len(short) != 1)
