"""What coreferee's rules and word lists say of a pronoun and a possible antecedent."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from types import SimpleNamespace
from typing import Any

from factwalk.parser.lexicon import classes, section, words
from factwalk.parser.tokens import Span, Tokens

GENDERS, PRONOUNS = classes("genders"), classes("pronouns")
SUBJECT_FORMS = {kind: forms.split()[0] for kind, forms in section("words")["pronouns"].items()}
_MORPHOLOGY, _UNISEX = section("words")["morphology"], words("unisex_names")


@cache
def rules() -> Any:
    """coreferee's English rule analyser, with its word lists as sets. Its own loader takes time quadratic in them."""
    from coreferee.lang.en.language_specific_rules import LanguageSpecificRulesAnalyzer

    analyzer = LanguageSpecificRulesAnalyzer()
    for language in ("en", "common"):
        for file in files("coreferee").joinpath(f"lang/{language}/data").iterdir():
            if file.name.endswith(".dat"):
                entries = frozenset(map(str.strip, file.read_text("utf-8").splitlines())) - {""}
                setattr(analyzer, file.name.removesuffix(".dat"), entries)
    analyzer.exclusively_male_names = analyzer.male_names - analyzer.female_names
    analyzer.exclusively_female_names = analyzer.female_names - analyzer.male_names
    return analyzer


def stated_gender(tokens: Tokens, name: Span) -> str | None:
    """ "male" or "female", by the title or noun before a name or at its front."""
    before = name.first - 1 - (tokens.word(name.first - 1) == ".")
    front = GENDERS.get(tokens.lower[name.first]) if name.stop - name.first > 1 else None
    return GENDERS.get(tokens.word(before).rstrip("."), front)


def name_gender(tokens: Tokens, name: Span) -> str | None:
    """The stated gender, or else that of the given name."""
    given = tokens.words[name.first]
    male, female = given in rules().male_names, given in rules().female_names
    unsure = male == female or given.lower() in _UNISEX
    return stated_gender(tokens, name) or (None if unsure else "male" if male else "female")


class Rules:
    """Runs coreferee's rules on our columns. It stands in for a spaCy `Doc`, and makes only the tokens asked for."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._words: dict[int, _Word] = {}

    def __getitem__(self, index: int) -> "_Word":
        if index not in self._words:
            self._words[index] = _Word(self, index)
        return self._words[index]

    def refers(self, pronoun: int) -> bool:
        """False for an "it" that looks empty, as in "it is clear that"."""
        return bool(rules().is_potential_anaphor(self[pronoun]))

    def verdict(self, pronoun: int, head: int, person: bool) -> int:
        """0 if the rules forbid the pair, 1 if they doubt it, and 2 if they allow it."""
        self[head].ent_type_ = "PERSON" if person else ""
        mention = SimpleNamespace(root_index=head, token_indexes=[head])
        return int(rules().is_potential_anaphoric_pair(mention, self[pronoun], True))

    def clear(self) -> None:
        """Lets go of the tokens, which point back here."""
        self._words.clear()


class _Morphology(dict[str, list[str]]):
    def get(self, key: str, _: object = None) -> list[str]:
        return super().get(key, [])


@cache
def _morphology(tag: str, pronoun: str) -> _Morphology:
    features = _MORPHOLOGY.get(PRONOUNS.get(pronoun, tag), "") + " Reflex=Yes" * ("sel" in pronoun)
    return _Morphology({key: [value] for key, value in (feature.split("=") for feature in features.split())})


class _Word:
    """The part of a spaCy `Token`, and of coreferee's extension to it, that the rules read."""

    temp_has_or_coordination = False

    def __init__(self, doc: Rules, index: int) -> None:
        tokens = doc.tokens
        self.doc, self.i, self.text, self.ent_type_ = doc, index, tokens.words[index], ""
        self.tag_, self.pos_, self.dep_ = tokens.tags[index], tokens.pos[index], tokens.deps[index]
        self.lemma_ = self.text if self.pos_ == "PROPN" else tokens.lemmas[index]
        self.morph = _morphology(self.tag_, tokens.lower[index] if tokens.lower[index] in PRONOUNS else "")

    @property
    def coref_chains(self) -> "_Word":
        return self

    _ = coref_chains

    @property
    def head(self) -> "_Word":
        return self.doc[self.doc.tokens.heads[self.i]]

    @property
    def children(self) -> list["_Word"]:
        return [self.doc[child] for child in self.doc.tokens.children[self.i]]

    @property
    def ancestors(self) -> Iterator["_Word"]:
        return map(self.doc.__getitem__, self.doc.tokens.ancestors(self.i))

    @property
    def subtree(self) -> list["_Word"]:
        found = [self]
        for word in found:
            found += word.children
        return sorted(found, key=lambda word: word.i)

    @property
    def temp_dependent_siblings(self) -> list["_Word"]:
        return [child for child in self.children if child.dep_ == "conj"]

    @property
    def temp_governing_sibling(self) -> "_Word | None":
        return self.head if self.dep_ == "conj" else None
