"""The parser stage: from a document to its sentences, mentions and entities."""

from collections import Counter
from operator import add

from factwalk.core.document import Document
from factwalk.core.ids import content_id
from factwalk.core.parse import Mention, Parse, Sentence
from factwalk.parser.aliases import link_names
from factwalk.parser.anaphora import resolve
from factwalk.parser.chains import Chain
from factwalk.parser.cleaning import clean
from factwalk.parser.given import Given
from factwalk.parser.language import english_blocks
from factwalk.parser.literals import find_literals
from factwalk.parser.names import find_names
from factwalk.parser.nouns import find_nouns
from factwalk.parser.recogniser import Recogniser
from factwalk.parser.syntax import Syntax
from factwalk.parser.tokens import Span, Tokens


class Parser:
    """Text to trees, mentions and coreference. It loads the language model, and fetches it on first use."""

    def __init__(self) -> None:
        self._syntax = Syntax()
        self._recogniser = Recogniser(self._syntax.nlp.vocab.vectors)

    def parse(self, documents: list[Document]) -> list[Parse]:
        """One parse for each document.

        Each step goes through the whole batch before the next begins, which keeps its tables in the processor's cache.
        """
        cleaned = [english_blocks(clean(document.prose)) for document in documents]
        trees = list(self._syntax.read_all([blocks for blocks, _ in cleaned]))
        self._recogniser.recognise(trees)
        return [
            Parse(document=document.id, sentences=sentences, notices=notices)
            for document, sentences, (_, notices) in zip(documents, annotate(documents, trees), cleaned, strict=True)
        ]


def annotate(documents: list[Document], trees: list[Tokens]) -> list[list[Sentence]]:
    """Each document's sentences with their mentions, from its trees."""
    for document, tokens in zip(documents, trees, strict=True):
        tokens.layout = document.layout
    given = list(map(Given, documents, trees))
    literals = list(map(find_literals, trees, [document.date for document in documents]))
    names = list(map(find_names, trees, literals, [document.known_names for document in documents]))
    settled = list(map(Given.names, given, names, literals))
    names, literals = [each for each, _ in settled], [each for _, each in settled]
    nouns = list(map(find_nouns, trees, map(add, literals, names)))
    chains = list(map(Given.regrouped, given, map(link_names, trees, names)))
    chains = list(map(Given.completed, given, map(resolve, trees, chains, nouns)))
    return list(map(_sentences, documents, trees, chains, names, literals, nouns))


def _sentences(
    document: Document, tokens: Tokens, chains: list[Chain], names: list[Span], literals: list[Span], nouns: list[Span]
) -> list[Sentence]:
    in_names = {index for name in names for index in range(name.first, name.stop)}
    # The year in "1998 World Cup" dates the event, while the 8 in "Apollo 8" counts nothing.
    literals = [span for span in literals if span.first not in in_names or span.type == "DATE"]
    mentions: list[list[Mention]] = [[] for _ in tokens.sentences]
    for chain, entity in _identified(document.id, chains):
        for span in chain.mentions:
            mentions[tokens.sentence_of[span.first]].append(_mention(tokens, span, entity, chain))
    for span in literals + [noun for noun in nouns if noun.kind == "term"]:
        entity_id = content_id("e", document.id, "term", span.text.lower()) if span.kind == "term" else None
        mentions[tokens.sentence_of[span.first]].append(_mention(tokens, span, entity_id))
    return [_sentence(document.text, tokens, *each) for each in zip(tokens.sentences, mentions, strict=True)]


def _identified(document: str, chains: list[Chain]) -> list[tuple[Chain, str]]:
    """An id is a hash of the document's id, the name, and how many entities of that name came before."""
    seen: Counter[str] = Counter()
    found = []
    for chain in chains:
        found.append((chain, content_id("e", document, chain.name, seen[chain.name])))
        seen[chain.name] += 1
    return found


def _mention(tokens: Tokens, span: Span, entity: str | None, chain: Chain | None = None) -> Mention:
    base = tokens.sentence(span.first).start
    return Mention(
        first=span.first - base,
        stop=span.stop - base,
        head=span.head - base,
        kind=span.kind,
        type=chain.type if chain else span.type,
        entity=entity,
        name=chain.name if chain else span.text,
        value=span.value,
        given=span.given,
        certainty=round(span.certainty, 3),
        nameless=chain is not None and chain.nameless,
    )


def _sentence(text: str, tokens: Tokens, sentence: range, mentions: list[Mention]) -> Sentence:
    part = slice(sentence.start, sentence.stop)
    return Sentence.model_construct(
        text=text[tokens.starts[sentence.start] : tokens.ends[sentence.stop - 1]],
        words=tokens.words[part],
        starts=tokens.starts[part],
        ends=tokens.ends[part],
        lemmas=tokens.lemmas[part],
        pos=tokens.pos[part],
        tags=tokens.tags[part],
        deps=tokens.deps[part],
        heads=[head - sentence.start for head in tokens.heads[part]],
        mentions=sorted(mentions, key=lambda mention: (mention.first, -mention.stop)),
    )
