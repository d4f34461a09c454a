import pytest

from factwalk.core.document import Document
from factwalk.core.facts import phrase_of
from factwalk.core.stages import Task
from tests.extractor.cases import describe, read_cases, row_of, words_of

FRAMES, VOTES, PHRASES = map(read_cases, ("frames.txt", "votes.txt", "phrases.txt"))


@pytest.fixture
def read(parser, extractor):
    def read(text, method="default"):
        sentence = parser.parse([Document(text=text)])[0].sentences[-1]
        return sentence, extractor.extract([sentence], Task(method=method))[0]

    return read


@pytest.mark.parametrize("text", FRAMES)
def test_frames(read, text):
    sentence, found = read(text)
    frames = [(a, b, describe(found.frames.get(row_of(sentence, found, a, b)))) for a, b, _ in FRAMES[text]]
    assert frames == FRAMES[text]


@pytest.mark.parametrize("text", VOTES)
def test_votes(read, text):
    sentence, found = read(text)
    cast = {(words_of(sentence, v.subject), v.relation, words_of(sentence, v.object), v.method) for v in found.votes}
    assert {vote for vote in VOTES[text] if vote[3] != "none"} <= cast
    assert not {vote[:3] for vote in VOTES[text] if vote[3] == "none"} & {vote[:3] for vote in cast}


@pytest.mark.parametrize("text", PHRASES)
def test_phrases(read, text):
    sentence, found = read(text)
    for first, phrase, second in PHRASES[text]:
        row = row_of(sentence, found, first, second)
        assert phrase_of(sentence, found, row) == phrase
        assert not phrase or words_of(sentence, found.pairs[row, 0]) == first


def test_the_papers_sentence_keeps_the_papers_pairs(read):
    sentence, found = read("Lucille Clifton, whom he married in 1958, was born in 1936.", "paper")
    pairs = {frozenset(words_of(sentence, end) for end in pair) for pair in found.pairs}
    assert pairs == set(map(frozenset, [("Lucille Clifton", "1936"), ("he", "1958"), ("Lucille Clifton", "he")]))
