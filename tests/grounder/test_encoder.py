"""The encoder's batches, and what the grounder makes of doubtful ends. The sentences are model-written."""

import random
from dataclasses import replace

import numpy as np
import pytest

from factwalk.core.document import Document
from factwalk.core.schema import Schema
from factwalk.core.stages import Task
from factwalk.grounder.learned.encoder import EVERY_PAIR
from factwalk.grounder.learned.grounding import LearnedGrounder
from factwalk.grounder.learned.naming import Finding
from factwalk.grounder.learned.rows import MISCUT, RELATED
from factwalk.grounder.learned.trust import trusted

PEOPLE = ["Runa Eklund", "Omar Tell", "Ines Roca", "Wojciech Brzęczyszczykiewicz", "Li Na"]
CLAUSES = ["works for Veldt Labs", "was born in Malmö in 1964", "married Ada Obi", "plays the oboe", "owns a red boat"]


@pytest.fixture(scope="module")
def learned():
    return LearnedGrounder()


@pytest.fixture(scope="module")
def paired(parser, extractor):
    """Sentences of many lengths, several of each, with few pairs and with many."""
    rng = random.Random(0)
    texts = [
        f"{' and '.join(rng.sample(PEOPLE, rng.randint(1, 2)))} {' and '.join(rng.sample(CLAUSES, rng.randint(1, 4)))}."
        for _ in range(60)
    ]
    sentences = [s for parse in parser.parse([Document(text=text) for text in texts]) for s in parse.sentences]
    return [each for each in zip(sentences, extractor.extract(sentences, Task()), strict=True) if len(each[1].pairs)]


@pytest.mark.parametrize("seed", range(3))
def test_a_sentence_is_read_to_the_bit_alike_in_any_batch(learned, paired, seed):
    some = random.Random(seed).sample(paired, 40)
    for each, together in zip(some, learned.encoder.read(some), strict=True):
        (alone,) = learned.encoder.read([each])
        for output in ("logits", "meanings", "states", "rows"):
            assert np.array_equal(getattr(alone, output), getattr(together, output))


def test_the_screen_spares_most_pairs_but_no_fact_and_changes_no_score(learned, paired):
    screened, whole = learned.encoder.read(paired), learned.encoder.read(paired, EVERY_PAIR)
    assert sum(len(each.rows) for each in screened) < 0.7 * sum(len(each.rows) for each in whole)
    for some, every in zip(screened, whole, strict=True):
        assert len(every.ends) == 2 * len(every.candidates.pairs)
        kept = [every.ends.index(ends) for ends in some.ends]
        assert np.array_equal(some.logits, every.logits[kept])
        assert set(np.flatnonzero(every.logits[:, :RELATED].max(1) > 1)) <= set(kept)


def test_described_relations_are_scored_alike_in_any_batch(learned, paired):
    task = Task(target=Schema(name="s", relations=["boat owned", "boat colour", "woodwind"]), min_confidence=0.01)
    together = learned.ground(*map(list, zip(*paired, strict=True)), task)
    assert any(statement.relation for facts in together for statement in facts.statements)
    assert together == [learned.ground([sentence], [found], task)[0] for sentence, found in paired]


def test_a_doubtful_antecedent_lowers_the_confidence(learned, parser, extractor):
    (parse,) = parser.parse([Document(text="Runa Eklund is a chemist. She was born in Malmö.")])
    sentence = parse.sentences[1]

    def confidences(certainty):
        sentence.mentions[0] = replace(sentence.mentions[0], certainty=certainty)
        (facts,) = learned.ground([sentence], extractor.extract([sentence], Task()), Task())
        return [statement.confidence for statement in facts.statements]

    (sure,) = confidences(1)
    assert confidences(0.8) == [pytest.approx(0.8 * sure, abs=0.002)]
    assert confidences(0.4) == []


@pytest.mark.parametrize("doubted", [0, 1])
def test_either_end_that_seems_miscut_lowers_the_confidence(learned, parser, extractor, doubted):
    (sentence,) = parser.parse([Document(text="Omar Tell was born in Denver.")])[0].sentences
    (reading,) = learned.encoder.read([(sentence, *extractor.extract([sentence], Task()))])
    reading.logits[:, MISCUT] = -20
    reading.logits[doubted, MISCUT] = 0
    (finding,) = trusted([Finding(1, 0, *reading.ends[0], None, [])], reading, 0.1)
    assert finding.confidence == pytest.approx(0.5, abs=0.02)
