"""Lemmas and parts of speech. Tables stand in for spaCy's attribute ruler and lemmatizer, at a tenth of the cost."""

from functools import cache, lru_cache

from spacy.lookups import Lookups

from factwalk.core.spacy_model import model_path
from factwalk.parser.lexicon import classes

_POS, _LEMMAS = classes("parts_of_speech"), classes("lemmas")
_INFLECTED = {"NNS": "noun", "JJR": "adj", "JJS": "adj"} | dict.fromkeys(("VBD", "VBG", "VBN", "VBZ"), "verb")


class Lemmatizer:
    """spaCy's rules and exceptions for English endings."""

    def __init__(self) -> None:
        tables = Lookups().from_disk(model_path() / "lemmatizer" / "lookups")
        self._rules, self._exceptions, self._bases = (
            {kind: container(tables.get_table(name)[kind]) for kind in set(_INFLECTED.values())}
            for name, container in (("lemma_rules", list), ("lemma_exc", dict), ("lemma_index", frozenset))
        )
        self._lemma = lru_cache(maxsize=1 << 14)(self._find_lemma)

    def __call__(self, words: list[str], tags: list[str]) -> list[str]:
        """The lemma of each word, which is in lower case."""
        return [
            self._lemma(word, tag) if tag in _INFLECTED or word in _LEMMAS else word
            for word, tag in zip(words, tags, strict=True)
        ]

    def _find_lemma(self, word: str, tag: str) -> str:
        if word in _LEMMAS and tag[:2] in ("VB", "MD", "RB"):
            return str(_LEMMAS[word])
        if not (kind := _INFLECTED.get(tag)):
            return word
        if word in self._exceptions[kind]:
            return str(self._exceptions[kind][word][0])
        forms = [word.removesuffix(old) + new for old, new in self._rules[kind] if word.endswith(old) and word != old]
        return next((form for form in forms if form in self._bases[kind]), forms[0] if forms else word)


def parts_of_speech(tags: list[str], deps: list[str], lemmas: list[str]) -> list[str]:
    """Each token's universal part of speech."""
    return list(map(_part_of_speech, tags, deps, [lemma if lemma in ("be", "not") else "" for lemma in lemmas]))


@cache
def _part_of_speech(tag: str, dep: str, lemma: str) -> str:
    pos: str = _POS.get(tag, "PUNCT")
    if pos == "VERB" and (lemma == "be" or dep in ("aux", "auxpass")):
        return "AUX"
    if pos == "DET" and dep not in ("det", "predet"):
        return "PRON"
    return "SCONJ" if dep == "mark" and tag == "IN" else "PART" if lemma == "not" else pos
