"""A sentence's tree as links between content words, so that one rule covers the many ways to say one thing.

- A preposition is a link's label: `live >in Paris`. A possessor is `>of`, and any other modifier is `>mod`.
- Voice is undone: `>subj` is who does it and `>obj` to whom, in the active and in the passive.
- A verb without a subject takes the one that it shares, and a relative pronoun's noun.
- Each item of a list, and each apposition, has the links of the first.
- `=` joins a thing and what it is said to be: by "is", "became", "served as", an apposition or a title.
"""

from factwalk.extractor.syntax import NOMINAL, PREMODIFIERS, PREPOSITIONS, RELATIVE_TAGS, VERBAL, Syntax
from factwalk.extractor.words import word_lists

SAME = "="
UNSPOKEN = frozenset({"subj", "obj", "mod", "of", ""})
"""The labels that need no word in the sentence."""
_WORDS = word_lists("words")
_MODIFIERS = PREMODIFIERS | {"nummod", "npadvmod"}
_ADJUNCT = frozenset({"pobj", "prep", "appos", "npadvmod", "nummod"})


class Links:
    """The steps that lead from each token: `>label` down to a dependent, `<label` up to a head, and `=`."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.steps: list[list[tuple[str, int]]] = [[] for _ in syntax.heads]
        self._words: dict[int, str] = {}
        self._titles = _titles(syntax)
        for name, title in self._titles.items():
            self._equate(name, title)
        self._link_all()

    def _link_all(self) -> None:
        syntax, pos, headed = self.syntax, self.syntax.pos, self.syntax.headed
        for token, dep in enumerate(syntax.deps):
            if dep == "pobj":
                self._preposition(token)
            elif dep in _MODIFIERS:
                if token in headed or pos[token] == "VERB":
                    self._link(self._modified(token), "mod", token)
                continue
            elif dep == "poss":
                self._link(self._modified(token), "of", token)
            elif dep == "appos":
                self._equate(syntax.heads[token], token)
            elif dep == "dobj" and pos[token] != "VERB":
                self._link(syntax.heads[token], "obj", token)
            if (pos[token] in VERBAL and dep not in ("aux", "auxpass", "prep")) or dep == "acomp":
                self._predicate(token)

    def word(self, token: int) -> str:
        """A token as rules spell it: its lemma, with a particle or words that change its sense (vice_president)."""
        if token not in self._words:
            verb = self.syntax.pos[token] == "VERB"
            self._words[token] = self.syntax.verb_word(token) if verb else _noun_word(self.syntax, token)
        return self._words[token]

    def _link(self, head: int, label: str, dependent: int) -> None:
        items = self._items(dependent)
        for owner in self._owners(head, dependent):
            self._join(owner, label, items)

    def _join(self, head: int, label: str, dependents: list[int]) -> None:
        for dependent in dependents:
            self.steps[head].append((">" + label, dependent))
            self.steps[dependent].append(("<" + label, head))

    def _equate(self, thing: int, description: int) -> None:
        for item in self.syntax.subtree(description, "conj"):
            self.steps[thing].append((SAME, item))
            self.steps[item].append((SAME, thing))

    def _items(self, token: int) -> list[int]:
        """A noun, with those listed or apposed after it; and for "who", the noun that it stands for."""
        syntax = self.syntax
        if syntax.tags[token] in RELATIVE_TAGS:
            clause = next((above for above in syntax.ancestors(token) if syntax.deps[above] == "relcl"), None)
            return [token] if clause is None else self._referents(syntax.heads[clause])
        items = syntax.subtree(token, "conj", "appos")
        if len(items) == 1:
            return items
        aside = next((word for word in range(token, max(items)) if syntax.lemmas[word] == "("), len(syntax.heads))
        return [item for item in items if item < aside or syntax.deps[item] == "conj"]

    def _referents(self, noun: int) -> list[int]:
        """A noun, and what it describes: Y for "company" in "Y is a company based in Z"."""
        syntax, first = self.syntax, self.syntax.first_conjunct(noun)
        if syntax.deps[first] == "appos":
            return [noun, syntax.heads[first]]
        subject = syntax.subject(syntax.heads[first]) if syntax.deps[first] == "attr" else None
        return [noun] if subject is None or syntax.kind(noun) == "name" else [noun, subject]

    def _owners(self, head: int, dependent: int) -> list[int]:
        """A head, and those listed with it that share its last dependent: "founder and CEO of", "wrote and sang"."""
        syntax = self.syntax
        if dependent < head or (syntax.deps[head] != "conj" and syntax.child(head, "conj") is None):
            return [head]
        items = syntax.subtree(syntax.first_conjunct(head), "conj")
        if dependent < max(items) or syntax.kind(head) == "name":
            return [head]
        bare = [item for item in items if syntax.child(item, "prep", "dobj", "agent", "attr", "poss") is None]
        return [head, *(item for item in bare if item != head and syntax.kind(item) != "name")]

    def _preposition(self, noun: int) -> None:
        syntax, preposition = self.syntax, self.syntax.heads[noun]
        first = syntax.first_conjunct(preposition)
        head = syntax.heads[first] if syntax.deps[first] in PREPOSITIONS else first
        while syntax.deps[head] == "prep" and head != syntax.heads[head]:
            head = syntax.heads[head]
        label = "subj" if syntax.deps[first] == "agent" else syntax.lemmas[preposition]
        self._link(head, label, noun)
        if syntax.pos[head] in VERBAL and label != "as":
            for role in syntax.roles(head) if syntax.lemmas[head] in _WORDS["being"] else ():
                self._link(role, label, noun)
        elif syntax.kind(head) == "literal" or (syntax.kind(head) == "name" and label in ("in", "on")):
            self._past_neighbour(head, label, noun)

    def _past_neighbour(self, head: int, label: str, noun: int) -> None:
        """In "born on 4 May in Lisbon" the parser may hang the place on the date, or the date on the place."""
        syntax = self.syntax
        if "literal" in (syntax.kind(head), syntax.kind(noun)):
            verb = next((above for above in syntax.ancestors(head) if syntax.deps[above] not in _ADJUNCT), head)
            if syntax.pos[verb] == "VERB":
                self._link(verb, label, noun)

    def _modified(self, token: int) -> int:
        """The words before a title are the title's, though the parser hung them on the name after it."""
        head = self.syntax.heads[token]
        return self._titles[head] if token < self._titles.get(head, -1) else head

    def _predicate(self, verb: int) -> None:
        syntax, subject = self.syntax, self.syntax.subject(verb)
        if subject is None:
            return
        lent = syntax.deps[verb] in ("acl", "relcl") and subject == syntax.heads[verb]
        things = self._referents(subject) if lent else self._items(subject)
        self._join(verb, "obj" if _is_passive(syntax, verb) else "subj", things)
        if syntax.lemmas[verb] in _WORDS["being"]:
            roles = syntax.dependents(verb, "attr", "oprd") + syntax.objects_of(verb, "as")
            bearer = syntax.child(verb, "dobj") if syntax.lemmas[verb] in _WORDS["appointing"] else None
            for thing in things if bearer is None else self._items(bearer):
                for role in roles:
                    self._equate(thing, role)


def _titles(syntax: Syntax) -> dict[int, int]:
    """By a name's head, the common noun right before the name: "CEO" in "Acme CEO Ann Lee"."""
    titles = {}
    for mention in syntax.mentions:
        if mention.kind == "name" and (before := mention.first - 1) >= 0 and syntax.deps[before] in PREMODIFIERS:
            before -= before > 0 and syntax.lemmas[before].rstrip(".") in _WORDS["honorifics"]
            if syntax.pos[before] in NOMINAL and syntax.kind(before) not in ("name", "literal"):
                titles[mention.head] = before
    return titles


def _is_passive(syntax: Syntax, verb: int) -> bool:
    if syntax.child(verb, "auxpass", "agent", "nsubjpass") is not None:
        return True
    if (
        syntax.tags[verb] != "VBN"
        or syntax.lemmas[verb] == "be"
        or syntax.child(verb, "dobj", "aux", "nsubj") is not None
    ):
        return False
    return syntax.deps[verb] != "conj" or _is_passive(syntax, syntax.heads[verb])


def lemma_in(word: str) -> str:
    """The lemma of the token that `Links.word` spells so: "president" for vice_president, "grow" for grow_up."""
    parts = word.split("_")
    return next((part for part in parts if part not in _WORDS["binding"]), parts[-1])


def _noun_word(syntax: Syntax, token: int) -> str:
    parts, before = [syntax.lemmas[token]], token - 1
    while before >= 0 and ((word := syntax.sentence.words[before].lower()) in _WORDS["binding"] or word == "-"):
        parts, before = [word, *parts], before - 1
    if syntax.lemmas[token + 1 : token + 3] == ["-", "in"] or syntax.lemmas[token + 1 : token + 3] == ["in", "law"]:
        parts += ["in", "law"]
    return "_".join(part for part in parts if part != "-")
