"""Runs spaCy over a document's blocks and copies the trees out as columns."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, cast

import numpy as np
from spacy.attrs import DEP, HEAD, SENT_START
from spacy.lookups import Lookups
from spacy.tokens import Doc

from factwalk.core.spacy_model import model_path
from factwalk.parser.boundaries import MUST, sentence_starts
from factwalk.parser.casing import recase
from factwalk.parser.cleaning import Block
from factwalk.parser.context import Context
from factwalk.parser.lexicon import classes
from factwalk.parser.model import load_model
from factwalk.parser.tokenizing import Tokenizer, Word
from factwalk.parser.tokens import Floats, Tokens

_CHUNK = 20_000
_POS, _LEMMAS = classes("parts_of_speech"), classes("lemmas")
_INFLECTED = {"NNS": "noun", "JJR": "adj", "JJS": "adj"} | dict.fromkeys(("VBD", "VBG", "VBN", "VBZ"), "verb")


class Syntax:
    """spaCy's tagger and parser. Tables stand in for its attribute ruler and lemmatizer, at a tenth of the cost."""

    def __init__(self) -> None:
        self.nlp = load_model(exclude=["attribute_ruler", "lemmatizer", "ner"])
        self._tokenizer, self._context = Tokenizer(self.nlp), Context(self.nlp)
        self._parser = cast(Any, self.nlp.get_pipe("parser"))
        self._deps = {self.nlp.vocab.strings[label]: label for label in self.nlp.pipe_labels["parser"]}
        tagger: Any = self.nlp.get_pipe("tagger")
        layer = tagger.model.get_ref("softmax")
        self._tags, self._tag_weights, self._tag_bias = tagger.labels, layer.get_param("W").T, layer.get_param("b")
        tables = Lookups().from_disk(model_path() / "lemmatizer" / "lookups")
        self._rules, self._exceptions = tables.get_table("lemma_rules"), tables.get_table("lemma_exc")
        self._bases = {kind: frozenset(tables.get_table("lemma_index")[kind]) for kind in _INFLECTED.values()}
        self._lemma = lru_cache(maxsize=1 << 14)(self._find_lemma)

    def read(self, blocks: list[Block]) -> Tokens:
        """One document's tokens. Documents never share a batch, so none can change another's arithmetic."""
        tokens, tensors = Tokens(), []
        for chunk in _chunks(blocks):
            worded = [self._tokenizer(recase(block.text)) for block in chunk]
            vectors = self._context(worded)
            docs = [doc for each in zip(worded, vectors, strict=True) for doc in self._stretches(*each)]
            self._parser.set_annotations(docs, self._parser.predict(docs))
            for block, words in zip(chunk, worded, strict=True):
                _add_words(tokens, block, words)
            self._copy_trees(docs, tensor := np.concatenate(vectors), tokens)
            tensors.append(tensor.astype(np.float16))
        if tensors:
            tokens.tensor = np.concatenate(tensors)
        return tokens

    def _stretches(self, words: list[Word], vectors: Floats) -> Iterator[Doc]:
        """A block cut where a sentence must begin, as the parser is quicker on many short pieces at once.

        It reads only vectors and sentence starts, so the words stay out of spaCy's vocabulary.
        """
        starts = np.array(sentence_starts([word.text for word in words], [word.spaced for word in words]))
        for first, stop in pairwise([*np.flatnonzero(starts == MUST).tolist(), len(words)]):
            doc: Any = Doc(self.nlp.vocab, words=["a"] * (stop - first))
            doc.from_array([SENT_START], starts[first:stop].astype(np.uint64))
            doc.tensor = vectors[first:stop]
            yield doc

    def _copy_trees(self, docs: list[Doc], vectors: Floats, tokens: Tokens) -> None:
        base, table = len(tokens.heads), np.concatenate([doc.to_array([DEP, HEAD, SENT_START]) for doc in docs])
        tags = [self._tags[row] for row in (vectors @ self._tag_weights + self._tag_bias).argmax(axis=1).tolist()]
        deps = [self._deps.get(label, "dep") for label in table[:, 0].tolist()]
        lemmas = list(map(self._lemma, tokens.lower[base:], tags))
        tokens.tags += tags
        tokens.deps += deps
        tokens.lemmas += lemmas
        tokens.pos += map(_part_of_speech, tags, deps, lemmas)
        tokens.heads += (table[:, 1].astype(np.int64) + np.arange(base, base + len(table))).tolist()
        tokens.children += [[] for _ in tags]
        firsts = (np.flatnonzero(table[1:, 2] == 1) + base + 1).tolist()
        for first, stop in pairwise([base, *firsts, base + len(table)]):
            _add_sentence(tokens, range(first, stop))

    def _find_lemma(self, word: str, tag: str) -> str:
        if word in _LEMMAS and tag[:2] in ("VB", "MD", "RB"):
            return str(_LEMMAS[word])
        if not (kind := _INFLECTED.get(tag)):
            return word
        if word in self._exceptions[kind]:
            return str(self._exceptions[kind][word][0])
        forms = [word.removesuffix(old) + new for old, new in self._rules[kind] if word.endswith(old) and word != old]
        return next((form for form in forms if form in self._bases[kind]), forms[0] if forms else word)


def _chunks(blocks: list[Block]) -> Iterator[list[Block]]:
    first = size = 0
    for stop, block in enumerate(blocks, 1):
        size += len(block.text) + 20
        if size >= _CHUNK or stop == len(blocks):
            yield blocks[first:stop]
            first, size = stop, 0


@lru_cache(maxsize=1 << 14)
def _part_of_speech(tag: str, dep: str, lemma: str) -> str:
    pos: str = _POS.get(tag, "PUNCT")
    if pos == "VERB" and (lemma == "be" or dep in ("aux", "auxpass")):
        return "AUX"
    if pos == "DET" and dep not in ("det", "predet"):
        return "PRON"
    return "SCONJ" if dep == "mark" and tag == "IN" else "PART" if lemma == "not" else pos


def _add_words(tokens: Tokens, block: Block, words: list[Word]) -> None:
    texts, spaces, _ = zip(*words, strict=True)
    lengths = np.fromiter(map(len, texts), np.intp)
    starts = np.cumsum(lengths + spaces) - lengths - spaces
    tokens.blocks.append(len(tokens.words))
    tokens.words += texts
    tokens.lower += map(str.lower, texts)
    tokens.spaces += [*spaces[:-1], True]
    tokens.starts += block.offsets[starts].tolist()
    tokens.ends += (block.offsets[starts + lengths - 1] + 1).tolist()


def _add_sentence(tokens: Tokens, sentence: range) -> None:
    """Records a sentence as one tree: any second root hangs from the first."""
    heads = tokens.heads
    root, *others = [index for index in sentence if heads[index] == index or heads[index] not in sentence]
    heads[root], tokens.deps[root] = root, "ROOT"
    for index in others:
        heads[index], tokens.deps[index] = root, "dep"
    for index in sentence:
        if index != root:
            tokens.children[heads[index]].append(index)
    tokens.sentence_of += [len(tokens.sentences)] * len(sentence)
    tokens.sentences.append(sentence)
