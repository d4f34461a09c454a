"""Links the names of one entity: the same name, short names, acronyms, and those that the text gives as one."""

from collections import defaultdict

from factwalk import gazetteer
from factwalk.parser.agreement import name_gender
from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import classes, words
from factwalk.parser.namesakes import namesakes
from factwalk.parser.nouns import SUBJECTS, describing
from factwalk.parser.short_names import PLACES, Key, acronyms, is_generic, name_key, same_given_name, shortens
from factwalk.parser.stated_aliases import heading_and_opener, stated_aliases
from factwalk.parser.tokens import Span, Tokens

_NOUN_TYPES = classes("noun_types")
_LEGAL_FORMS = {form: form for form in words("legal_forms")} | classes("same_legal_forms")
_KIN = words("kin") | words("couple_words")
_ARGUMENTS = ("pobj", "prep", "agent", "attr", "dobj", *SUBJECTS)
# How many namesakes a name is compared with. It keeps a list of a thousand Smiths linear.
_RIVALS = 12
# How often each manner of joining is right.
_RATES = {"person": 0.99, "acronym": 0.98, "generic": 0.95, "part": 0.85, "retyped": 0.8, "shared": 0.75}


def link_names(tokens: Tokens, names: list[Span]) -> list[Chain]:
    """The chains of a document's names."""
    linker = _Linker(tokens)
    for (key, _, which), mentions in sorted(_groups(tokens, names).items(), key=lambda group: -len(group[0][0])):
        linker.add(key, which, mentions)
    outer = [name for name in names if not name.nested]
    for name, alias in stated_aliases(tokens, outer):
        linker.join_alias(name, alias)
    if pair := heading_and_opener(tokens, [name for name in outer[:4] if not name.value]):
        linker.join(*pair)
    chains = list(dict.fromkeys(linker.chain_of[name] for name in names))
    for chain in chains:
        if chain.names != chain.mentions:
            chain.settle()
    opener = next((name for name in outer[:4] if tokens.deps[name.head] in SUBJECTS), outer[0] if outer else None)
    return chains + _split(tokens, linker.chain_of[opener], outer) if opener else chains


def _split(tokens: Tokens, subject: Chain, names: list[Span]) -> list[Chain]:
    """Takes a namesake relative's mentions out of the chain of the text's subject."""
    if subject.type != "PERSON":
        return []
    relative = Chain(namesakes(tokens, subject, [name for name in names if name.type == "PERSON"]))
    if not relative.mentions:
        return []
    subject.mentions = [name for name in subject.mentions if name not in relative.mentions]
    for name in relative.mentions:
        name.certainty = 1.0
    subject.settle()
    relative.settle()
    return [relative]


def _groups(tokens: Tokens, names: list[Span]) -> dict[tuple[Key, str, str], list[Span]]:
    """The mentions of each name.

    "Tessel GmbH" is not "Tessel Inc.", nor "Paris, Texas" "Paris, France". The plain name is the first of them.
    """
    groups: dict[tuple[Key, str, str], list[Span]] = defaultdict(list)
    firsts: dict[Key, str] = {}
    starting = {name.first: name for name in names if name.type in PLACES}
    for name in names:
        key, sense = _identity(name)
        which = _legal_form(name) or _lies_in(
            name, starting.get(name.stop + 1) if tokens.word(name.stop) == "," else None
        )
        groups[key, sense, which if which and firsts.setdefault(key, which) != which else ""].append(name)
    return groups


def _lies_in(name: Span, following: Span | None) -> str | None:
    """A town's state and country, where the place named after it says which town it is."""
    towns = gazetteer.inside(name.text, [following.text]) if following and name.type in PLACES else ()
    return f"{towns[0].state}, {towns[0].country}" if towns and towns[0].kind == "city" else None


def _legal_form(name: Span) -> str | None:
    return _LEGAL_FORMS.get(name.text.rpartition(" ")[2].lower().replace(".", "")) if " " in name.text else None


def _identity(name: Span) -> tuple[Key, str]:
    """What mentions of the same name share. The place, the people and the language that share a word stay apart."""
    if name.value:
        return name_key(name.text), "demonym"
    places = gazetteer.places(name.text) if name.type in PLACES else ()
    if places and places[0].kind == "country":
        return name_key(places[0].name), "place"
    return name_key(name.text), "place" if name.nested else ""


class _Linker:
    """Takes names from the longest to the shortest, and joins each to a longer one that it shortens."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self.chain_of: dict[Span, Chain] = {}
        self._by_sentence: dict[int, list[Span]] = defaultdict(list)
        self._by_word: dict[str, list[tuple[Key, Chain]]] = defaultdict(list)
        self._places: dict[tuple[Key, str], Chain] = {}

    def add(self, key: Key, which: str, mentions: list[Span]) -> None:
        own = Chain(mentions.copy())
        own.settle()
        # A demonym, a language and a nested place are known by their words, and shorten nothing.
        certain = mentions[0].odds is None and own.type in ("GPE", "LOCATION", "CONCEPT")
        fuller = [] if certain else self._fuller(key, own)
        own.mentions = []
        if own.type in PLACES and not mentions[0].value:
            own = self._places.setdefault((key, which), own)
        for mention in mentions:
            chain = (self._choose(mention, fuller) if fuller else None) or own
            chain.mentions.append(mention)
            self.chain_of[mention] = chain
            self._by_sentence[self._tokens.sentence_of[mention.first]].append(mention)
        if len(key) > 1 and not mentions[0].value:
            for word in {key[0], key[0][:3], key[-1], key[-2], *acronyms(key)}:
                if len(self._by_word[word]) < _RIVALS:
                    self._by_word[word].append((key, self.chain_of[mentions[0]]))

    def _fuller(self, key: Key, own: Chain) -> list[Chain]:
        entries = self._by_word.get(key[0], []) + self._by_word.get(key[-1], [])
        found = [chain for full, chain in entries if shortens(key, own, full, chain) and not self._is_kin(own, chain)]
        if not found and len(key) == 1 and own.type == "PERSON":
            found = [
                chain for full, chain in self._by_word.get(key[0][:3], []) if self._is_nickname(own, full[0], chain)
            ]
        return list(dict.fromkeys(found))

    def _is_kin(self, short: Chain, chain: Chain) -> bool:
        """A text that has spoken of "Berg", and then names "her father Peter Berg", has named someone new."""
        tokens, full, first = self._tokens, chain.mentions[0], short.names[0]
        if chain.type != "PERSON" or first.first > full.first or full.text.startswith(first.text):
            return False
        before = tokens.lemmas[max(tokens.sentence(full.first).start, full.first - 12) : full.first]
        return not _KIN.isdisjoint(before)

    def _is_nickname(self, short: Chain, given: str, chain: Chain) -> bool:
        """Chris for Christopher, but not Paul for Pauline."""
        gender, name = self._gender(short.names[0]), short.name.lower()
        agrees = chain.type == "PERSON" and gender in (None, self._gender(chain.mentions[0]))
        return agrees and given.startswith(name) and same_given_name(name, given)

    def _choose(self, mention: Span, fuller: list[Chain]) -> Chain | None:
        """Of several fuller names, one of the mention's type and gender that came before it; then the first named."""
        fuller = [chain for chain in fuller if not self._is_another(mention, chain)]
        if not fuller:
            return None
        gender, tokens = self._gender(mention), self._tokens
        sentence = tokens.sentence(mention.first)

        def rank(chain: Chain) -> tuple[bool, ...] | tuple[int, ...]:
            full = chain.mentions[0]
            clash = bool(gender) and self._gender(full) not in (gender, None)
            beside = full.first in sentence
            return chain.type != mention.type, clash, beside, full.first > mention.first, full.first

        chosen = min(fuller, key=rank)
        rivalled = sum(rank(chain)[:2] == rank(chosen)[:2] for chain in fuller) > 1
        if rivalled and chosen.type != "PERSON":
            return None
        mention.certainty = _RATES[_manner(mention, chosen, rivalled)]
        return chosen

    def _is_another(self, mention: Span, chain: Chain) -> bool:
        """Whether the text shows that it only shares a name with the chain."""
        tokens, full = self._tokens, chain.mentions[0]
        if mention.type in PLACES and chain.type not in PLACES and self._reads_as_place(mention):
            return True
        if form := _legal_form(mention):
            rest = name_key(full.text)[len(name_key(mention.text)) :]
            if _legal_form(full) not in (form, None) or not is_generic(rest):
                return True
        if chain.type == "PERSON" != mention.type:
            types = {_NOUN_TYPES.get(tokens.lemmas[noun]) for noun in describing(tokens, mention.first, mention.head)}
            if types - {None, "PERSON"}:
                return True
        beside = self._by_sentence[tokens.sentence_of[mention.first]]
        return any(self.chain_of[name] is chain and _are_related(tokens, mention, name) for name in beside)

    def _reads_as_place(self, mention: Span) -> bool:
        before = self._tokens.word(mention.first - 1)
        return before in ("in", "near", ",", "from", "to", "at", "of") and self._tokens.deps[mention.head] != "poss"

    def _gender(self, name: Span) -> str | None:
        return name_gender(self._tokens, name)

    def join_alias(self, name: Span, alias: Span) -> None:
        """In "Ida Berg (née Holt)", Holt first leaves the chain of Peter Holt."""
        chain, other = self.chain_of[name], self.chain_of[alias]
        if other is not chain and other.type == "PERSON" and " " not in alias.text and " " in other.mentions[0].text:
            other.mentions.remove(alias)
            other = self.chain_of[alias] = Chain([alias], "PERSON")
        if other is not chain and name.first < other.mentions[0].first:
            for mention in other.mentions:
                mention.alias = True
        self._merge(chain, other)

    def join(self, heading: Span, opener: Span) -> None:
        """The name in a sentence is the better guide to their type."""
        self._merge(self.chain_of[opener], self.chain_of[heading])

    def _merge(self, chain: Chain, other: Chain) -> None:
        if chain is other:
            return
        small, large = sorted((chain, other), key=lambda each: len(each.mentions))
        for mention in other.mentions:
            mention.type, mention.odds = chain.type, None
        large.type = chain.type
        large.mentions += small.mentions
        self.chain_of.update(dict.fromkeys(small.mentions, large))


def _manner(short: Span, chain: Chain, rivalled: bool) -> str:
    """How a short name came to be joined to a fuller one."""
    full, key = chain.mentions[0], name_key(short.text)
    if rivalled:
        return "shared"
    if chain.type == "PERSON":
        return "person" if short.type == "PERSON" else "retyped"
    if len(key) == 1 and short.text.isupper() and key[0] not in name_key(full.text):
        return "acronym"
    return "generic" if is_generic(name_key(full.text)[len(key) :]) else "part"


def _are_related(tokens: Tokens, short: Span, full: Span) -> bool:
    """Whether one is said of the other: "Tessel Foods bought Tessel", "Smith's father, John Smith"."""
    if short.text == full.text:
        return False
    if tokens.deps[short.head] == "poss":
        return tokens.heads[short.head] in (full.head, *describing(tokens, full.first, full.head))
    heads = short.head, full.head
    if sum(tokens.deps[head] in SUBJECTS for head in heads) != 1:
        return False
    one, other = (next(i for i in (h, *tokens.ancestors(h)) if tokens.deps[i] not in _ARGUMENTS) for h in heads)
    return one == other
