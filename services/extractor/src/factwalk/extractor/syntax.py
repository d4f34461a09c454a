"""Questions about one sentence's tree, asked by frames and rules alike."""

from collections.abc import Iterator
from functools import cached_property

from factwalk.core.parse import Sentence
from factwalk.extractor.words import word_lists

SUBJECTS = frozenset({"nsubj", "nsubjpass"})
VERBAL = frozenset({"VERB", "AUX"})
NOMINAL = frozenset({"NOUN", "PROPN"})
PREPOSITIONS = frozenset({"prep", "agent", "dative"})
SIDE_BY_SIDE = frozenset({"conj", "advcl", "parataxis"})
"""A path that takes such an edge only passes by the edge's head: "born" in "X was born in A and lives in B"."""
PREMODIFIERS = frozenset({"compound", "amod", "nmod"})
RELATIVE_TAGS = frozenset({"WP", "WDT", "WP$"})
_WITH_ROLE = word_lists("cues")["with_role"]


class Syntax:
    """A sentence's tree, with what each question needs worked out when it is first asked."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.mentions = sentence, sentence.mentions
        self.lemmas, self.pos, self.tags = sentence.lemmas, sentence.pos, sentence.tags
        self.deps, self.heads = sentence.deps, sentence.heads

    @cached_property
    def children(self) -> list[list[int]]:
        """Each token's dependents, in text order."""
        children: list[list[int]] = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if token != head:
                children[head].append(token)
        return children

    @cached_property
    def headed(self) -> dict[int, int]:
        """By token, the longest mention that it heads."""
        return {mention.head: index for index, mention in reversed(list(enumerate(self.mentions)))}

    @cached_property
    def in_names(self) -> set[int]:
        """The tokens of all names."""
        return {token for m in self.mentions if m.kind == "name" for token in range(m.first, m.stop)}

    def lemma(self, token: int) -> str:
        """A token's lemma; nothing beyond the sentence's ends."""
        return self.lemmas[token] if 0 <= token < len(self.lemmas) else ""

    def verb_word(self, verb: int) -> str:
        """A verb with its particle, as the word lists spell it: step_down."""
        particle = self.child(verb, "prt")
        return self.lemmas[verb] if particle is None else f"{self.lemmas[verb]}_{self.lemmas[particle]}"

    def kind(self, token: int) -> str | None:
        """The kind of the mention that a token heads."""
        return self.mentions[self.headed[token]].kind if token in self.headed else None

    def child(self, token: int, *deps: str) -> int | None:
        """The first dependent with one of the labels."""
        for child in self.children[token]:
            if self.deps[child] in deps:
                return child
        return None

    def dependents(self, token: int, *deps: str) -> list[int]:
        """All dependents with one of the labels."""
        return [child for child in self.children[token] if self.deps[child] in deps]

    def subtree(self, token: int, *deps: str) -> list[int]:
        """A token and all below it; with labels, only as far as those edges lead."""
        found = [token]
        for member in found:
            for child in self.children[member]:
                if not deps or self.deps[child] in deps:
                    found.append(child)
        return found

    def ancestors(self, token: int) -> Iterator[int]:
        """A token, its head, and so on up to the root."""
        yield token
        while token != self.heads[token]:
            token = self.heads[token]
            yield token

    def first_conjunct(self, token: int) -> int:
        """The item that heads a token's list."""
        while self.deps[token] == "conj":
            token = self.heads[token]
        return token

    def phrase_head(self, token: int) -> int:
        """The noun that a word leads up to: "executive" for "former" in "former chief executive"."""
        while self.heads[token] > token and self.deps[token] in (*PREMODIFIERS, "det", "advmod", "nummod", "dep"):
            token = self.heads[token]
        return token

    def subject(self, verb: int) -> int | None:
        """A verb's own subject, or the one that it shares with the clause that it hangs on."""
        for token in self.ancestors(verb):
            if (subject := self.child(token, "nsubj", "nsubjpass")) is not None:
                return subject
            if self.deps[token] in ("acl", "relcl"):
                return self.heads[token]
            if self.deps[token] not in ("conj", "xcomp", "advcl", "pcomp", "prep", "acomp", "oprd", "dep"):
                break
        return None

    def objects_of(self, token: int, *prepositions: str) -> list[int]:
        """The nouns that the given prepositions tie to a token."""
        found = [child for child in self.children[token] if self.lemmas[child] in prepositions]
        return [noun for preposition in found for noun in self.dependents(preposition, "pobj")]

    def roles(self, verb: int) -> list[int]:
        """The common nouns that a verb says someone is: "is CEO", "was named CEO", "serves as CEO", "the CEO is"."""
        nouns = self.dependents(verb, "attr", "oprd") + self.objects_of(verb, "as")
        if self.lemmas[verb] in _WITH_ROLE:
            nouns += self.dependents(verb, "dobj", "acomp")
        if self.lemmas[verb] == "be" and nouns and self.kind(nouns[0]) == "name":
            nouns += self.dependents(verb, "nsubj")
        return [noun for noun in nouns if self.pos[noun] in NOMINAL and self.kind(noun) not in ("name", "literal")]

    def tense(self, verb: int) -> str:
        """The tag of the finite verb that dates a verb: its own, its auxiliary's, or that of the clause above."""
        for token in self.ancestors(verb):
            for word in (*self.dependents(token, "aux", "auxpass"), token):
                if self.tags[word] in ("VBD", "VBZ", "VBP", "MD"):
                    return self.tags[word]
            if self.deps[token] in ("acl", "appos"):
                break
        return ""
