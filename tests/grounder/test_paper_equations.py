import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.core.kinds import ENTITY_TYPES
from factwalk.grounder.paper import equations
from factwalk.grounder.paper.vectors import name_words


def array(*values):
    return np.array(values, np.float32)


def signature(**shares):
    return [shares.get(name, 0) for name in ENTITY_TYPES]


def admitted(subject, object_):
    pairs = np.argwhere(equations.type_constraints(array([subject, object_]))[0])
    return {(ENTITY_TYPES[first], ENTITY_TYPES[second]) for first, second in pairs}


def test_similarity_is_the_absolute_cosine():
    relations = equations.unit(array([3, 4], [-6, -8], [4, -3], [1, 0], [0, 0]))
    assert equations.similarities(array(0.3, 0.4), relations) == pytest.approx([1, 1, 0, 0.6, 0], abs=1e-6)


def test_weights_are_squared():
    assert equations.weighted(array(0.8, 0.4), array(0.5, 1)) == pytest.approx([0.2, 0.4])


@given(st.lists(st.integers(0, 50), min_size=12, max_size=12).filter(lambda counts: len(set(counts)) > 1))
def test_the_break_minimises_the_spread_within_two_tiers(counts):
    values = equations.type_probabilities(array(*counts)).astype(float)

    def spread(least):
        return sum(tier.var() * len(tier) for tier in (values[values < least], values[values >= least]))

    best = min(spread(value) for value in values if value > values.min())
    assert spread(equations.natural_break(tuple(values))) == pytest.approx(best, abs=1e-9)


def test_rare_types_fall_below_the_break():
    subject, object_ = signature(PERSON=0.97, WORK=0.03), signature(GPE=0.5, LOCATION=0.45, CONCEPT=0.05)
    assert admitted(subject, object_) == {("PERSON", "GPE"), ("PERSON", "LOCATION")}


@given(st.sets(st.sampled_from(ENTITY_TYPES)), st.sets(st.sampled_from(ENTITY_TYPES)))
def test_declared_types_admit_exactly_themselves(subjects, objects):
    expected = {(first, second) for first in subjects or ENTITY_TYPES for second in objects or ENTITY_TYPES}
    assert admitted(equations.evenly(subjects), equations.evenly(objects)) == expected


@pytest.mark.parametrize(
    ("name", "label", "words"),
    [
        ("dbo:politicalGroups", "groups", "political Groups"),
        ("dbo:winsAtPGATour", "", "wins PGA Tour"),
        ("per:city_of_birth", "", "city birth"),
        ("wdt:P19", "place of birth", "place birth"),
        ("sold: by auction", "", "sold auction"),
        ("is_in", "", "is in"),
    ],
)
def test_names_are_segmented(name, label, words):
    assert name_words(name, label) == words.split()
