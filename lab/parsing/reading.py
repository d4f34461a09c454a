"""Parses the data sets' text, and puts their labels on our tokens."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np
from spacy.tokens import Doc

from factwalk.parser import lexicon
from factwalk.parser.cleaning import clean
from factwalk.parser.model import load_model
from factwalk.parser.name_features import FeatureReader
from factwalk.parser.recogniser import Recogniser
from factwalk.parser.syntax import Syntax
from factwalk.parser.tokens import NAME_TYPES, Tokens
from lab.parsing.corpora import GumDocument, GumMention, Label, Passage

ARGUMENT_TYPES = tomllib.loads(Path(__file__).with_name("argument_types.toml").read_text())
_NAME_PARTS = ("flat", "compound", "amod", "nummod", "nmod", "conj", "dep", "nmod:poss", "nmod:desc")
_TITLES = lexicon.words("titles")


@cache
def syntax() -> Syntax:
    return Syntax()


@cache
def recogniser() -> Recogniser:
    return Recogniser(syntax().nlp.vocab.vectors)


@cache
def name_features() -> FeatureReader:
    return FeatureReader(syntax().nlp.vocab.vectors)


def trees(text: str) -> Tokens:
    return syntax().read(clean(text))


def recognised(text: str) -> Tokens:
    tokens = trees(text)
    recogniser().recognise([tokens])
    return tokens


@cache
def _stock_recogniser():
    return load_model(exclude=["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"])


def spacy_names(documents: list[Tokens]) -> list[list[tuple[int, int, np.ndarray]]]:
    """What spaCy's own recogniser finds, in the form of `Tokens.names`: the baseline."""
    nlp, types = _stock_recogniser(), ARGUMENT_TYPES["spacy"]
    one_hot = dict(zip(NAME_TYPES, np.eye(len(NAME_TYPES), dtype=np.float32), strict=True))
    docs = (
        Doc(nlp.vocab, t.words, t.spaces, sent_starts=[i == t.sentence(i).start for i in range(len(t.words))])
        for t in documents
    )
    return [
        [(e.start, e.end, one_hot[types[e.label_]]) for e in doc.ents if e.label_ in types]
        for doc in nlp.pipe(docs, batch_size=32)
    ]


def gum_name(document: GumDocument, mention: GumMention) -> Label | None:
    """The name inside a noun phrase: GUM's span also has its article, title and modifiers."""
    words, head = document.words, _name_head(document, mention)
    if head is None:
        return None
    core = [head]
    for above in core:
        for index in mention.words:
            word = words[index]
            plain = word.text.islower() and word.text.isalpha() and word.dep != "flat"
            if word.head != above or word.dep not in _NAME_PARTS or plain:
                continue
            case = [words[i].text for i in mention.words if words[i].head == index and words[i].dep == "case"]
            personal = above == head and mention.type == "person" and word.dep != "flat"
            separate = word.dep == "nmod" and not {"of", "for", "on"} & set(case)
            if word.dep == "conj" and above == head and _heads_mention(document, index):
                return None
            if not personal and not separate and not (word.dep == "nmod:poss" and _heads_mention(document, index)):
                core.append(index)
    if words[head].dep == "flat":
        core += [i for i in mention.words if words[i].head == words[head].head and words[i].dep == "flat"]
    return Label(words[min(core)].start, words[max(core)].end, mention.type, mention.entity)


def _name_head(document: GumDocument, mention: GumMention) -> int | None:
    """The phrase's head, or the name that it introduces: "magician David Gish", "the village of Afiniam"."""
    words = document.words
    head = words[mention.head]
    if head.tag.startswith("NNP") and not (mention.type == "person" and head.text.lower() in _TITLES):
        return mention.head
    links = ("flat", "appos") if mention.type == "person" else ("flat", "appos", "nmod", "compound")
    below = (i for i in mention.words if words[i].head == mention.head and words[i].dep in links)
    return next((i for i in below if words[i].tag == "NNP" and not _heads_mention(document, i)), None)


def _heads_mention(document: GumDocument, index: int) -> bool:
    return any(mention.head == index for mention in document.mentions)


def gum_names(document: GumDocument) -> Passage:
    """Each name once. "Sochi, Russia" is Sochi, as Russia has its own label."""
    names = list(filter(None, (gum_name(document, mention) for mention in document.mentions)))
    for name in names:
        if name.type == "place" and (comma := document.text.find(",", name.start, name.end)) > 0:
            name.end = comma
    return Passage(document.text, list({(name.start, name.end): name for name in names}.values()))
