import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwalk.core.errors import BadSchemaError
from factwalk.extractor.syntax import Syntax
from factwalk.extractor.votes.alignment import NONE, Alignment
from factwalk.extractor.votes.links import Links
from factwalk.extractor.votes.matchers import TokenPatterns
from factwalk.extractor.votes.paths import PathPatterns, paths_from
from factwalk.extractor.votes.rules import Rule
from factwalk.extractor.votes.triggers import Triggers, symbols_of
from lab.rules import align, bootstrap
from lab.rules.review import Reviewed
from lab.training.passages import EVERY, Fact, Region
from lab.training.samples import Label, Sample
from tests.extractor.sentences import any_sentence, build

ANY_TYPE = frozenset({"PERSON", "ORGANIZATION", "GPE", "CONCEPT", "DATE"})
quick = settings(derandomize=True, deadline=None, max_examples=100)


def matches(kind, pattern, sentence):
    patterns = kind([Rule("custom", pattern, "pattern", ANY_TYPE, ANY_TYPE)])
    return {(vote.subject, vote.object) for vote in patterns.votes(Syntax(sentence), symbols_of(sentence))}


def clause(verb, person="Ann"):
    tokens = f"{person}/NNP/nsubj/1 {verb}/VB/ROOT/1 in/IN/prep/1 Leeds/NNP/pobj/2"
    return build(tokens, (0, 1, "name", "PERSON"), (3, 4, "name", "GPE"))


def test_one_path_covers_both_voices_and_either_end_first():
    ends = (0, 1, "name", "PERSON"), (3, 4, "name", "PERSON")
    active = build("Ann/NNP/nsubj/2 just/DT/advmod/2 sue/VB/ROOT/2 Bo/NNP/dobj/2", *ends)
    passive = build("Bo/NNP/nsubjpass/1 sue/VBN/ROOT/1 by/IN/agent/1 Ann/NNP/pobj/2", *ends)
    for pattern in ("S <subj sue|charge >obj O", "O <obj * >subj S"):
        assert matches(PathPatterns, pattern, active) == {(0, 1)}
        assert matches(PathPatterns, pattern, passive) == {(1, 0)}
    assert not matches(PathPatterns, "S:GPE <subj sue >obj O", active)


@pytest.mark.parametrize(
    "pattern", ["", "S", "S <subj sue", "S <subj sue >obj S", "S subj sue >obj O", "S = @none = O"]
)
def test_a_faulty_path_is_refused(pattern):
    with pytest.raises(BadSchemaError):
        matches(PathPatterns, pattern, clause("live"))


@quick
@given(any_sentence())
def test_a_path_that_is_read_from_a_sentence_matches_it(sentence):
    links = Links(Syntax(sentence))
    for token, first in links.syntax.headed.items():
        for path, last in list(paths_from(links, token, 3))[:5] if sentence.mentions[first].kind != "term" else ():
            assert (first, last) in matches(PathPatterns, path, sentence)


def test_a_token_pattern_keeps_its_distance_bound():
    assert matches(TokenPatterns, "S ~2!, O", clause("live")) == {(0, 1)}
    assert not matches(TokenPatterns, "S ~1!, O", clause("live"))
    assert not matches(TokenPatterns, "S ~2!in O", clause("live"))


symbols = st.sets(st.sampled_from("abcdef"), max_size=4)


@quick
@given(st.lists(st.lists(symbols, max_size=4), max_size=8), symbols)
def test_the_index_finds_the_patterns_whose_needs_are_met(needs, present):
    expected = {index for index, each in enumerate(needs) if all(need & present for need in each)}
    assert set(Triggers(enumerate(needs)).possible(present)) == expected


@pytest.fixture
def corpus():
    def sample(verb, person):
        labels = [Label(Fact((), "residence", ()), [(0, 1)])] if verb != "sneeze" else []
        return Reviewed(Sample("test", clause(verb, person), labels, Region(0, 99, frozenset({EVERY}))))

    return [sample(verb, f"P{number}") for verb in ("live", "dwell", "sneeze") for number in range(20)]


def test_bootstrapping_accepts_what_the_labels_approve(corpus):
    grown = bootstrap.grow("residence", {"S <subj live >in O"}, bootstrap.list_paths(corpus))
    assert grown == {"S <subj live >in O": (20, 0), "S <subj dwell >in O": (20, 0)}


def test_alignment_learns_phrases_and_respects_types(corpus, tmp_path):
    np.savez(tmp_path / "alignment.npz", **align.train(list(align.examples(corpus))))
    alignment = Alignment((tmp_path / "alignment.npz").read_bytes())
    phrases = [["1PERSON", second, verb, "in"] for second in ("2GPE", "2DATE") for verb in ("dwell", "sneeze")]
    assert alignment.align(phrases) == ["residence", NONE, NONE, NONE]
