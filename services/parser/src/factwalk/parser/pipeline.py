"""The parser stage: from a document to its sentences, mentions and entities."""

from collections import Counter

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
        """One parse for each document."""
        cleaned = [english_blocks(clean(document.prose)) for document in documents]
        trees = self._syntax.read_all([blocks for blocks, _ in cleaned])
        return list(map(self._parse, documents, trees, [notices for _, notices in cleaned]))

    def _parse(self, document: Document, tokens: Tokens, notices: list[str]) -> Parse:
        self._recogniser.recognise(tokens)
        return Parse(document=document.id, sentences=annotate(document, tokens), notices=notices)


def annotate(document: Document, tokens: Tokens) -> list[Sentence]:
    """A document's sentences with their mentions, from its trees."""
    tokens.layout, given = document.layout, Given(document, tokens)
    literals = find_literals(tokens, document.date)
    names, literals = given.names(find_names(tokens, literals, document.known_names), literals)
    nouns = find_nouns(tokens, literals + names)
    chains = given.completed(resolve(tokens, given.regrouped(link_names(tokens, names)), nouns))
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
