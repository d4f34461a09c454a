"""Turns a data set's marks into targets. Most are coarse or leave names out, so a target allows several answers."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from factwalk import gazetteer
from factwalk.core.spellings import spellings
from factwalk.core.trained import trained_relations
from factwalk.parser.lexicon import classes, words
from factwalk.parser.literals import find_literals
from factwalk.parser.name_bounds import is_no_name, split_name, tighten
from factwalk.parser.recogniser import BEGINS, CONTINUES, PLACES
from factwalk.parser.tokens import NAME_TYPES, Tokens
from lab.parsing import reading
from lab.parsing.corpora import Passage
from lab.parsing.name_sources import Labelling

NOUN_TYPES, PRONOUNS, FUNCTION_WORDS = classes("noun_types"), classes("pronouns"), words("function_words")
KNOWN_TYPES, TITLES = classes("name_types"), words("titles")
LABELS = {label: set(types.split()) for label, types in reading.ARGUMENT_TYPES["labels"].items()}
ROLES = {name: [set(row.subject), set(row.object)] for name, row in trained_relations().items()} | {
    name: [set(end.split()) for end in ends] for name, ends in reading.ARGUMENT_TYPES["relations"].items()
}
ANSWERS = PLACES + len(NAME_TYPES)
ANY = frozenset(NAME_TYPES)
Name = tuple[int, int, set[str]]


def allowed_answers(passage: Passage, tokens: Tokens, labelling: Labelling) -> np.ndarray:
    """Tokens x answers."""
    allowed = np.ones((len(tokens.words), ANSWERS), bool)
    demonyms = np.array([word[0].isupper() and bool(gazetteer.demonym(word)) for word in tokens.words])
    # GUM leaves demonyms out.
    unsure = _unsure(passage, tokens) if labelling == "partial" else demonyms
    allowed[~unsure, BEGINS:PLACES] = False
    names = _exact(passage, tokens) if labelling == "exact" else list(_names(passage, tokens, labelling))
    for _, stop, _ in names:
        allowed[stop : stop + 1, CONTINUES] = False
    for first, stop, types in names:
        allowed[first:stop] = [False, False, True, *(type_ in types for type_ in NAME_TYPES)]
        allowed[first, [BEGINS, CONTINUES]] = True, False
    return allowed


def _exact(passage: Passage, tokens: Tokens) -> list[Name]:
    spans = ((*tokens.covering(label.start, label.end), LABELS[label.type]) for label in passage.labels)
    return [span for span in spans if span[0] < span[1]]


def _unsure(passage: Passage, tokens: Tokens) -> np.ndarray:
    """The tokens of a partly labelled text that may lie in a name: capitals and what is near them, but for terms."""
    capitals = np.array([_is_capital(tokens, index) for index in range(len(tokens.words))])
    for first, stop in np.flatnonzero(np.diff(capitals, prepend=False, append=False)).reshape(-1, 2).tolist():
        alone = {tokens.word(first - 1), tokens.word(stop)}.isdisjoint(("of", "for", "and", "&"))
        capitals[first:stop] = not (alone and is_no_name(tokens, first, stop))
    around = np.pad(capitals, 2)
    unsure = capitals | around[1:-3] | around[3:-1] | (around[:-4] & around[4:])
    terms = {object_ for _, relation, object_ in passage.facts if relation in reading.ARGUMENT_TYPES["term_relations"]}
    for label in passage.labels:
        first, stop = tokens.covering(label.start, label.end)
        if label.entity in terms and all(map(_is_ordinary, tokens.lower[first:stop])):
            unsure[first:stop] = False
    return unsure


def _is_ordinary(word: str) -> bool:
    return not spellings().get(word, "A")[0].isupper() or not word.isalpha() or word in TITLES


def _is_capital(tokens: Tokens, index: int) -> bool:
    word = tokens.words[index]
    opens = index == tokens.sentence(index).start and tokens.tags[index][:2] not in ("NN", "JJ")
    return word != word.lower() and not (opens and _is_ordinary(tokens.lower[index]))


def _names(passage: Passage, tokens: Tokens, labelling: Labelling) -> Iterator[Name]:
    """The outermost labelled names, tightened as the parser's are."""
    types, end = _entity_types(passage, tokens), 0
    spans = [(*tokens.covering(label.start, label.end), label) for label in passage.labels]
    values = {index for span in find_literals(tokens, None) for index in range(span.first, span.stop)}
    labelled = {index for first, stop, _ in spans for index in range(first, stop)}
    for first, stop, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        if (
            first < end
            or first >= stop
            or not (allowed := types[label.entity])
            or label.type in ("TIME", "NUM", "time")
        ):
            continue
        likeliest = min(allowed, key=NAME_TYPES.index) if allowed != ANY else "WORK"
        first, stop = tighten(tokens, first, stop, likeliest)
        if first >= stop or values.issuperset(range(first, stop)) or not _is_name(tokens, first, stop):
            continue
        if labelling == "complete" or _is_whole(tokens, first, stop, labelled, allowed):
            yield from ((*part, allowed) for part in split_name(tokens, first, stop, likeliest))
        end = stop


def _is_name(tokens: Tokens, first: int, stop: int) -> bool:
    text = tokens.text(first, stop)
    return not (is_no_name(tokens, first, stop) or text.lower() in ("where", *PRONOUNS) or text == text.lower())


def _is_whole(tokens: Tokens, first: int, stop: int, labelled: set[int], allowed: set[str]) -> bool:
    """The end of a fact may be a phrase that holds a name, an ordinary word, or a piece of a name."""
    plain = [word for word in tokens.words[first:stop] if word.isalpha() and word.islower() and len(word) > 3]
    if any(word not in FUNCTION_WORDS for word in plain):
        return False
    if allowed == ANY and ("," in tokens.words[first:stop] or tokens.lower[first] in TITLES):
        return False
    if stop - first == 1 and "CONCEPT" in allowed and _is_ordinary(tokens.lower[first]):
        return False
    return not _is_part(tokens, first, stop, labelled)


def _is_part(tokens: Tokens, first: int, stop: int, labelled: set[int]) -> bool:
    """Whether an unlabelled capital that is no job title stands next to it, or beyond an "of"."""
    joints = ("of", "-", "&", "de", "for")
    return any(
        index in tokens.sentence(first)
        and index not in labelled
        and _is_capital(tokens, index)
        and not is_no_name(tokens, index, index + 1)
        for index in (first - 1 - (tokens.word(first - 1) in joints), stop + (tokens.word(stop) in joints))
    )


def _entity_types(passage: Passage, tokens: Tokens) -> dict[object, set[str]]:
    """Each entity's label, narrowed by its relations and then its words. A term or a value has no type."""
    hints, types = defaultdict(list), {}
    for label in passage.labels:
        hints[label.entity].append(LABELS.get(label.type, ANY))
    for subject, relation, object_ in passage.facts:
        for entity, role in zip((subject, object_), ROLES.get(relation, ()), strict=False):
            hints[entity].append(role)
        if relation in reading.ARGUMENT_TYPES["term_relations"]:
            types[object_] = set()
    for label in passage.labels:
        first, stop = tokens.covering(label.start, label.end)
        if first < stop:
            hints[label.entity] += _word_hints(tokens, first, stop, _narrow(hints[label.entity]))
    return {entity: _narrow(each) for entity, each in hints.items()} | types


def _word_hints(tokens: Tokens, first: int, stop: int, known: set[str]) -> Iterator[set]:
    """What a name is said to be, its head noun, its quotes and the gazetteer. Only the first can rule out a person."""
    head, text = tokens.span(first, stop, "name", "CONCEPT").head, tokens.text(first, stop)
    noun = tokens.child(tokens.heads[head], "attr") if tokens.deps[head] == "nsubj" else None
    noun = tokens.heads[head] if tokens.deps[head] == "appos" else noun
    if noun is not None and tokens.tags[noun] == "NN" and (known != ANY or tokens.deps[head] == "nsubj"):
        yield {NOUN_TYPES.get(tokens.lemmas[noun])}
    if "PERSON" not in known:
        yield {"WORK"} if tokens.word(first - 1) == tokens.word(stop) == '"' else set()
        yield {KNOWN_TYPES.get(text.lower())}
        yield {NOUN_TYPES.get(tokens.lower[head])} if stop - first > 1 else set()
        yield {NOUN_TYPES.get(tokens.lower[first])} & {"LOCATION"}
        yield {"GPE"} if gazetteer.places(text) and "ORGANIZATION" not in known else set()
        yield {"GPE", "CONCEPT"} if gazetteer.demonym(text) else set()


def _narrow(hints: list[set]) -> set[str]:
    allowed = set(ANY)
    for hint in hints:
        allowed = allowed & hint or allowed
    return allowed
