"""The random walk of Yu, Huang and Ji on a dependency tree (sections 2 and 3.1), one function an equation.

An edge weighs 1 from head to dependent and 0.5 back. On a tree that chain is reversible: it is the walk on an
electrical network whose conductances double with each level. So Eq. 1-3 need no matrix inverse, and each time is a
sum of positive terms along a path, which stays exact at depths where the inverse has lost every digit.

The functions take one tree or, along a first axis, a stack of trees of one size.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Reals = NDArray[np.float64]

REVERSE_WEIGHT = 0.5
BACK_PROBABILITY = 0.3
"""The paper gives none. Anything from 0.2 to 0.85 keeps the three pairs of its example."""
DEEPEST = 400
"""Below this level conductance stops doubling, so that a squared commute time fits a float."""


class Tree(NamedTuple):
    """A rooted tree. An edge is known by its lower node. A stack pads its trees with lone roots."""

    heads: Indexes
    above: Reals
    """(nodes, nodes) 1 where the column is the row's node or one of its ancestors, else 0."""
    depths: Reals
    conductance: Reals
    """Of the edge from each node to its head; 0 for the root."""


def grow_tree(heads: Indexes) -> Tree:
    """The extended dependency tree of section 2.1. The root is its own head."""
    size = heads.shape[-1]
    above, reach = np.eye(size, dtype=np.bool_).take(np.arange(heads.size) % size, 0), _flat(heads, size).ravel()
    for _ in range((size - 1).bit_length()):
        above |= above.take(reach, 0)
        reach = reach.take(reach)
    lineage = above.astype(np.float64).reshape(*heads.shape, size)
    depths = lineage @ np.ones(size) - 1
    return Tree(heads, lineage, depths, REVERSE_WEIGHT ** -np.minimum(depths, DEEPEST) * (depths > 0))


def rows_of(matrix: Reals, nodes: Indexes) -> Reals:
    """Each tree's rows for the given nodes of that tree."""
    return matrix.reshape(-1, matrix.shape[-1]).take(_flat(nodes, matrix.shape[-2]), 0)


def _flat(nodes: Indexes, size: int) -> Indexes:
    """Nodes counted through the whole stack."""
    return nodes + size * np.arange(nodes[..., 0].size).reshape(*nodes.shape[:-1], 1)


def passage_times(tree: Tree) -> Reals:
    """Eq. 1-2: the mean first-passage time from each node of one tree to each node.

    Crossing an edge takes as long as the conductance behind the walker, divided by the edge's own.
    """
    own = np.maximum(tree.conductance, 1)
    up = 2 * (tree.conductance @ tree.above) / own - 1
    down = 2 * (tree.conductance @ (1 - tree.above)) / own + 1
    return _along_paths(tree.above, tree.above, up, down)


def commute_times(tree: Tree, nodes: Indexes) -> Reals:
    """Eq. 3: from each of `nodes` to every node and back; the total conductance times the path's resistance."""
    resistance = 1 / np.maximum(tree.conductance, 1)[..., None, :]
    total: Reals = 2 * tree.conductance.sum(-1)[..., None, None]
    return total * _along_paths(rows_of(tree.above, nodes), tree.above, resistance, resistance)


def _along_paths(sources: Reals, targets: Reals, up: Reals, down: Reals) -> Reals:
    """The cost of the edges climbed from each source, plus that of the edges descended to each target."""
    return (sources * up) @ (1 - targets).mT + ((1 - sources) * down) @ targets.mT


def comes_first(passage: Reals, i: Indexes, j: Indexes) -> Mask:
    """Section 2.2: whether i is the first argument. It is where the way out takes no less than the way back."""
    return passage[i, j] >= passage[j, i] * (1 - 1e-12)


def importance(tree: Tree, preferred: Reals, back: float = BACK_PROBABILITY) -> Reals:
    """Eq. 4: TextRank that jumps back to the entities. `preferred` counts those on each node."""
    size = tree.heads.shape[-1]
    nodes = np.flatnonzero(tree.depths)
    heads = _flat(tree.heads, size).take(nodes)
    outflow = np.bincount(heads, minlength=tree.heads.size) + REVERSE_WEIGHT * (tree.depths.ravel() > 0)
    system = np.tile(np.eye(size), (tree.heads.size // size, 1))
    system[nodes, heads % size] = (back - 1) / outflow[heads]
    system[heads, nodes % size] = (back - 1) * REVERSE_WEIGHT / outflow[nodes]
    preference = preferred / preferred.sum(-1, keepdims=True)
    scores: Reals = np.linalg.solve(system.reshape(tree.above.shape), back * preference[..., None])[..., 0]
    return scores


def strength(importances: Reals, commute: Reals) -> Reals:
    """Eq. 5, between all the given nodes. Two mentions on one node count as one step apart."""
    products: Reals = importances[..., None] * importances[..., None, :]
    return products / np.square(np.maximum(commute, 1))


def spanning_pairs(strengths: Reals) -> tuple[Indexes, Indexes]:
    """Section 2.4: the edges of the maximum spanning tree. A strength of 0 is no edge."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    i, j = minimum_spanning_tree(csr_array(-np.triu(strengths, 1))).nonzero()
    return np.minimum(i, j).astype(np.intp), np.maximum(i, j).astype(np.intp)


def context_weights(between: Reals, from_first: Reals, from_second: Reals) -> Reals:
    """Eq. 6, a row for each pair: 1 on the path between the two, and less the longer the detour."""
    return between[:, None] / np.maximum(from_first + from_second, 1)
