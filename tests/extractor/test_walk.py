from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwalk.extractor import walk

WORDS = ["born", "Lucille", "was", "in2", "1936", "married", "whom", "he", "in1", "1958"]
EXAMPLE = walk.grow_tree(np.array([0, 0, 0, 0, 3, 1, 5, 5, 5, 8]))
ENTITIES = np.array([WORDS.index(word) for word in ("Lucille", "1958", "he", "1936")])

trees = st.lists(st.integers(0, 99), min_size=1, max_size=14).map(
    lambda picks: np.array([0] + [pick % (node + 1) for node, pick in enumerate(picks)])
)
quick = settings(derandomize=True, deadline=None, max_examples=60)


def transitions(heads, one=1.0):
    weights = np.full((len(heads), len(heads)), 0 * one)
    for node, head in enumerate(heads):
        if node != head:
            weights[head, node], weights[node, head] = one, one / 2
    return weights / weights.sum(1, keepdims=True)


def exact_inverse(matrix):
    rows = np.hstack([matrix, np.eye(len(matrix), dtype=int).astype(object)])
    for column in range(len(rows)):
        pivot = column + np.flatnonzero(rows[column:, column])[0]
        rows[[column, pivot]] = rows[[pivot, column]]
        rows[column] /= rows[column, column]
        for row in set(np.flatnonzero(rows[:, column])) - {column}:
            rows[row] -= rows[row, column] * rows[column]
    return rows[:, len(rows) :]


def passage_as_printed(heads, one=1.0, invert=np.linalg.inv):
    moves, identity = transitions(heads, one), np.eye(len(heads), dtype=int)
    stationary = invert(identity - moves + 1).sum(0)
    fundamental = invert(identity - moves + stationary) - stationary  # Eq. 1
    return ((fundamental.diagonal() - fundamental) / stationary).astype(float)  # Eq. 2


def assert_times(heads, passage):
    tree = walk.grow_tree(heads)
    np.testing.assert_allclose(walk.passage_times(tree), passage, rtol=1e-7)
    np.testing.assert_allclose(walk.commute_times(tree, np.arange(len(heads))), passage + passage.T, rtol=1e-7)


@quick
@given(trees)
def test_closed_form_equals_equations_1_to_3(heads):
    assert_times(heads, passage_as_printed(heads))


def test_closed_form_is_exact_where_a_float_inverse_fails():
    heads = np.array([0, *range(60), 3, 30, 58])
    assert_times(heads, passage_as_printed(heads, Fraction(1), exact_inverse))


def test_passage_times_of_a_very_deep_tree_obey_the_first_step_equations():
    heads = np.array([0, *range(380), *range(0, 380, 20)])
    passage = walk.passage_times(walk.grow_tree(heads))
    expected = 1 + transitions(heads) @ passage
    np.fill_diagonal(expected, 0)
    np.testing.assert_allclose(passage, expected, rtol=1e-9)


def test_strength_is_finite_at_any_depth():
    tree, nodes = walk.grow_tree(np.array([0, *range(1100)])), np.array([0, 1099, 1100])
    strengths = walk.strength(
        walk.importance(tree, np.bincount(nodes))[nodes], walk.commute_times(tree, nodes)[:, nodes]
    )
    assert np.isfinite(strengths).all()
    assert strengths[1, 2] > strengths[0, 2] > 0


def test_passage_times_of_the_example():
    table = [[0, 20.25, 18.5, 120], [27, 0, 18.5, 147], [22, 15.25, 0, 142], [15, 35.25, 33.5, 0]]
    np.testing.assert_allclose(walk.passage_times(EXAMPLE)[np.ix_(ENTITIES, ENTITIES)], table)


def test_roles_of_the_example():
    lucille, wedding, _, birth = ENTITIES
    first = walk.comes_first(walk.passage_times(EXAMPLE), np.array([lucille, lucille]), np.array([birth, wedding]))
    assert first.tolist() == [True, False]


def test_context_weights_of_the_example():
    commute = walk.commute_times(EXAMPLE, ENTITIES)
    weights = walk.context_weights(commute[[0], ENTITIES[2]], commute[[0]], commute[[2]])[0]
    assert [round(weights[WORDS.index(word)], 2) for word in ("married", "in1", "born", "in2")] == [1, 0.6, 0.27, 0.16]


@quick
@given(trees)
def test_importance_is_the_fixed_point_of_equation_4(heads):
    preferred = np.arange(0, len(heads), 3)
    scores = walk.importance(walk.grow_tree(heads), np.bincount(preferred, minlength=len(heads)))
    preference = np.isin(np.arange(len(heads)), preferred) / len(preferred)
    np.testing.assert_allclose(scores, 0.7 * scores @ transitions(heads) + 0.3 * preference)


@pytest.mark.parametrize(("back", "as_in_paper"), [(0.15, False), (0.2, True), (0.3, True), (0.85, True)])
def test_spanning_tree_of_the_example(back, as_in_paper):
    scores = walk.importance(EXAMPLE, np.bincount(ENTITIES), back)[ENTITIES]
    i, j = walk.spanning_pairs(walk.strength(scores, walk.commute_times(EXAMPLE, ENTITIES)[:, ENTITIES]))
    assert (set(zip(i, j, strict=True)) == {(0, 3), (1, 2), (0, 2)}) is as_in_paper


def test_spanning_tree_keeps_tiny_strengths():
    strengths = np.zeros((3, 3))
    for (i, j), value in zip(combinations(range(3), 2), (1e-40, 1e-30, 1e-20), strict=True):
        strengths[i, j] = value
    assert set(zip(*walk.spanning_pairs(strengths), strict=True)) == {(0, 2), (1, 2)}
