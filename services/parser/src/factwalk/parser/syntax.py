"""Tags and parses documents' blocks, and writes the trees out as columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, islice, pairwise
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from factwalk.parser.boundaries import sentence_starts
from factwalk.parser.casing import recase
from factwalk.parser.cleaning import Block
from factwalk.parser.context import Context
from factwalk.parser.model import load_model
from factwalk.parser.morphology import Lemmatizer, parts_of_speech
from factwalk.parser.tokenizing import Tokenizer
from factwalk.parser.tokens import Tokens
from factwalk.parser.trees import TreeParser, Trees

_CHUNK = 20_000


@dataclass(eq=False)
class _Chunk:
    """Blocks that are read together, in columns with one entry a token."""

    words: tuple[str, ...]
    lower: tuple[str, ...]
    spaces: NDArray[np.bool_]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    tags: list[str]
    trees: Trees
    tensor: NDArray[np.float16]
    blocks: list[slice]
    """The tokens of each block."""


class Syntax:
    """spaCy's tagger and parser."""

    def __init__(self) -> None:
        self.nlp = load_model(exclude=["attribute_ruler", "lemmatizer", "ner", "strings"])
        self._tokenizer, self._context, self._parser = Tokenizer(self.nlp), Context(), TreeParser(self.nlp)
        self._tags, self._lemmatizer = self.nlp.pipe_labels["tagger"], Lemmatizer()

    def read(self, blocks: list[Block]) -> Tokens:
        """One document's tokens."""
        return next(self.read_all([blocks]))

    def read_all(self, documents: list[list[Block]]) -> Iterator[Tokens]:
        """Each document's tokens. Documents share the networks' batches, and none changes a digit of another's."""
        chunks = map(self._read, _chunks(list(chain.from_iterable(documents))))
        placed = ((chunk, block) for chunk in chunks for block in chunk.blocks)
        for blocks in documents:
            tokens, tensor = Tokens(), bytearray()  # It grows in place: joining a book's pieces would hold it twice.
            for chunk, group in groupby(islice(placed, len(blocks)), itemgetter(0)):
                part = self._copy(chunk, [block for _, block in group], tokens)
                tensor += chunk.tensor[part].tobytes()
            if tensor:
                tokens.tensor = np.frombuffer(tensor, np.float16).reshape(len(tokens.words), -1)
            yield tokens

    def _read(self, blocks: list[Block]) -> _Chunk:
        worded = self._tokenizer([recase(block.text) for block in blocks])
        words, lower, spaces, vectors = zip(*chain.from_iterable(worded), strict=True)
        parts = [slice(*bounds) for bounds in pairwise([0, *accumulate(map(len, worded))])]
        seen, spaced = self._context(vectors, list(map(len, worded))), np.array(spaces)
        starts = [start for part in parts for start in sentence_starts(words[part], spaces[part])]
        tags, trees = [self._tags[row] for row in seen.tags.tolist()], self._parser(seen.features, starts)
        offsets = _offsets(blocks, words, spaced)
        spaced[[part.stop - 1 for part in parts]] = True
        return _Chunk(words, lower, spaced, *offsets, tags, trees, seen.vectors.astype(np.float16), parts)

    def _copy(self, chunk: _Chunk, blocks: list[slice], tokens: Tokens) -> slice:
        """Appends some of a chunk's blocks to their document's tokens, and returns where in the chunk they lie."""
        part, base = slice(blocks[0].start, blocks[-1].stop), len(tokens.words)
        tokens.blocks += [base + block.start - part.start for block in blocks]
        tokens.words += chunk.words[part]
        tokens.lower += chunk.lower[part]
        tokens.spaces += chunk.spaces[part].tolist()
        tokens.starts += chunk.starts[part].tolist()
        tokens.ends += chunk.ends[part].tolist()
        tokens.tags += chunk.tags[part]
        tokens.deps += chunk.trees.deps[part]
        tokens.lemmas += self._lemmatizer(tokens.lower[base:], tokens.tags[base:])
        tokens.pos += parts_of_speech(tokens.tags[base:], tokens.deps[base:], tokens.lemmas[base:])
        tokens.heads += (chunk.trees.steps[part] + np.arange(base, len(tokens.words))).tolist()
        firsts = (np.flatnonzero(chunk.trees.opens[part][1:]) + base + 1).tolist()
        for first, stop in pairwise([base, *firsts, len(tokens.words)]):
            _add_sentence(tokens, range(first, stop))
        return part


def _chunks(blocks: list[Block]) -> Iterator[list[Block]]:
    first = size = 0
    for stop, block in enumerate(blocks, 1):
        size += len(block.text) + 20
        if size >= _CHUNK or stop == len(blocks):
            yield blocks[first:stop]
            first, size = stop, 0


def _offsets(
    blocks: list[Block], words: tuple[str, ...], spaced: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each token starts and ends in the text as it was sent."""
    offsets, lengths = np.concatenate([block.offsets for block in blocks]), np.fromiter(map(len, words), np.intp)
    ends = np.cumsum(lengths + spaced) - spaced
    return offsets[ends - lengths], offsets[ends - 1] + 1


def _add_sentence(tokens: Tokens, sentence: range) -> None:
    """Records a sentence as one tree: any second root hangs from the first."""
    heads, children, root = tokens.heads, tokens.children, None
    children += [[] for _ in sentence]
    for index in sentence:
        if heads[index] == index or heads[index] not in sentence:
            root, tokens.deps[index] = (index, "ROOT") if root is None else (root, "dep")
            heads[index] = root
        if index != root:
            children[heads[index]].append(index)
    tokens.sentence_of += [len(tokens.sentences)] * len(sentence)
    tokens.sentences.append(sentence)
