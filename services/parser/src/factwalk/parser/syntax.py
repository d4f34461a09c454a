"""Runs spaCy over a document's blocks and copies the trees out as columns."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import cast

import numpy as np
from spacy.attrs import DEP, HEAD, IDX, LENGTH, SENT_START, SPACY, TAG
from spacy.lookups import Lookups
from spacy.tokens import Doc
from thinc.types import Ints2d

from factwalk.core.spacy_model import model_path
from factwalk.parser.boundaries import sentence_starts
from factwalk.parser.casing import recase
from factwalk.parser.cleaning import Block
from factwalk.parser.context import Context
from factwalk.parser.lexicon import classes
from factwalk.parser.model import load_model
from factwalk.parser.tokens import Tokens

_CHUNK = 20_000
_POS, _LEMMAS = classes("parts_of_speech"), classes("lemmas")
_INFLECTED = {"NNS": "noun", "JJR": "adj", "JJS": "adj"} | dict.fromkeys(("VBD", "VBG", "VBN", "VBZ"), "verb")


class Syntax:
    """spaCy's tagger and parser. Tables stand in for its attribute ruler and lemmatizer, at a tenth of the cost."""

    def __init__(self) -> None:
        self.nlp = load_model(exclude=["attribute_ruler", "lemmatizer", "ner"])
        self._context = Context(self.nlp)
        strings = self.nlp.vocab.strings
        self._labels = {strings[label]: label for labels in self.nlp.pipe_labels.values() for label in labels}
        tables = Lookups().from_disk(model_path() / "lemmatizer" / "lookups")
        self._rules, self._exceptions = tables.get_table("lemma_rules"), tables.get_table("lemma_exc")
        self._bases = {kind: frozenset(tables.get_table("lemma_index")[kind]) for kind in _INFLECTED.values()}
        self._lemma = lru_cache(maxsize=1 << 16)(self._find_lemma)

    def read(self, blocks: list[Block]) -> Tokens:
        """One document's tokens. Documents never share a batch, so none can change another's arithmetic."""
        tokens, tensors = Tokens(), []
        for chunk in _chunks(blocks):
            with self.nlp.memory_zone():
                docs = [self._tokenize(block, tokens) for block in chunk]
                self._context(docs)
                for doc in self.nlp.pipe(docs, batch_size=len(docs), disable=["tok2vec"]):
                    self._copy_trees(doc, tokens)
                    tensors.append(np.asarray(doc.tensor, np.float16))
        if tensors:
            tokens.tensor = np.concatenate(tensors)
        return tokens

    def _tokenize(self, block: Block, tokens: Tokens) -> Doc:
        text = recase(block.text)
        doc = self.nlp.make_doc(text)
        starts, lengths, spaces = doc.to_array([IDX, LENGTH, SPACY]).astype(np.intp).T
        words = [text[start:end] for start, end in zip(starts.tolist(), (starts + lengths).tolist(), strict=True)]
        spaced = [*spaces[:-1].astype(bool).tolist(), True]
        doc.from_array([SENT_START], cast(Ints2d, np.array(sentence_starts(words, spaced)).astype(np.uint64)))
        tokens.blocks.append(len(tokens.words))
        tokens.words += words
        tokens.lower += map(str.lower, words)
        tokens.spaces += spaced
        tokens.starts += block.offsets[starts].tolist()
        tokens.ends += (block.offsets[starts + lengths - 1] + 1).tolist()
        return doc

    def _copy_trees(self, doc: Doc, tokens: Tokens) -> None:
        base, table = len(tokens.heads), doc.to_array([TAG, DEP, HEAD, SENT_START])
        tags, deps = ([self._labels.get(label, "dep") for label in table[:, column].tolist()] for column in (0, 1))
        lemmas = list(map(self._lemma, tokens.lower[base : base + len(doc)], tags))
        tokens.tags += tags
        tokens.deps += deps
        tokens.lemmas += lemmas
        tokens.pos += map(_part_of_speech, tags, deps, lemmas)
        tokens.heads += (table[:, 2].astype(np.int64) + np.arange(base, base + len(doc))).tolist()
        tokens.children += [[] for _ in tags]
        firsts = (np.flatnonzero(table[1:, 3] == 1) + base + 1).tolist()
        for first, stop in pairwise([base, *firsts, base + len(doc)]):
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
