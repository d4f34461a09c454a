"""The random walk of Yu, Huang and Ji on a dependency tree (sections 2 and 3.1), one function an equation.

An edge weighs 1 from head to dependent and 0.5 back. On a tree that chain is reversible: it is the walk on an
electrical network whose conductances double with each level. So Eq. 1-3 need no matrix inverse, and each time is a
sum of positive terms along a path, which stays exact at depths where the inverse has lost every digit.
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
    """A rooted tree. An edge is known by its lower node."""

    heads: Indexes
    above: Reals
    """(nodes, nodes) 1 where the column is the row's node or one of its ancestors, else 0."""
    depths: Reals
    conductance: Reals
    """Of the edge from each node to its head; 0 for the root."""


def grow_tree(heads: Indexes) -> Tree:
    """The extended dependency tree of section 2.1. The root is its own head."""
    above, reach = np.eye(len(heads), dtype=np.bool_), heads
    for _ in range((len(heads) - 1).bit_length()):
        above |= above.take(reach, 0)
        reach = reach.take(reach)
    lineage = above.astype(np.float64)
    depths = lineage.sum(1) - 1
    return Tree(heads, lineage, depths, REVERSE_WEIGHT ** -np.minimum(depths, DEEPEST) * (depths > 0))


def passage_times(tree: Tree) -> Reals:
    """Eq. 1-2: the mean first-passage time from each node to each node.

    Crossing an edge takes as long as the conductance behind the walker, divided by the edge's own.
    """
    own = np.maximum(tree.conductance, 1)
    up = 2 * (tree.conductance @ tree.above) / own - 1
    down = 2 * (tree.conductance @ (1 - tree.above)) / own + 1
    return _along_paths(tree.above, tree.above, up, down)


def commute_times(tree: Tree, nodes: Indexes) -> Reals:
    """Eq. 3: from each of `nodes` to every node and back; the total conductance times the path's resistance."""
    crossing = 2 * tree.conductance.sum() / np.maximum(tree.conductance, 1)
    return _along_paths(tree.above.take(nodes, 0), tree.above, crossing, crossing)


def _along_paths(sources: Reals, targets: Reals, up: Reals, down: Reals) -> Reals:
    """The cost of the edges climbed from each source, plus that of the edges descended to each target."""
    return (sources * up) @ (1 - targets).T + ((1 - sources) * down) @ targets.T


def comes_first(passage: Reals, i: Indexes, j: Indexes) -> Mask:
    """Section 2.2: whether i is the first argument. It is where the way out takes no less than the way back."""
    return passage[i, j] >= passage[j, i] * (1 - 1e-12)


def importance(tree: Tree, preferred: Indexes, back: float = BACK_PROBABILITY) -> Reals:
    """Eq. 4: TextRank that jumps back to the preferred nodes. The tree has two nodes or more."""
    size = len(tree.heads)
    edges = np.zeros((size, size))
    edges[np.arange(size), tree.heads] = tree.depths > 0
    inflow = edges + REVERSE_WEIGHT * edges.T
    system = inflow * ((back - 1) / inflow.sum(0))
    system.flat[:: size + 1] = 1
    preference = np.bincount(preferred, minlength=size) * (back / len(preferred))
    return np.linalg.solve(system, preference).astype(np.float64, copy=False)


def strength(importances: Reals, commute: Reals) -> Reals:
    """Eq. 5, between all the given nodes. Two mentions on one node count as one step apart."""
    return importances[:, None] * importances / np.maximum(commute, 1) ** 2


def spanning_pairs(strengths: Reals) -> tuple[Indexes, Indexes]:
    """Section 2.4: the edges of the maximum spanning tree. A strength of 0 is no edge."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    i, j = minimum_spanning_tree(csr_array(-np.triu(strengths, 1))).nonzero()
    return np.minimum(i, j).astype(np.intp), np.maximum(i, j).astype(np.intp)


def context_weights(between: Reals, from_first: Reals, from_second: Reals) -> Reals:
    """Eq. 6, a row for each pair: 1 on the path between the two, and less the longer the detour."""
    return between[:, None] / np.maximum(from_first + from_second, 1)
