"""The best route's total as a formula of sums and maxima in which each node appears once.

Such a formula exists if the graph is series-parallel: every tree is, and so are full layers.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from thumbrule.planning.graph import Graph


class Formula(NamedTuple):
    """Terms 0..n-1 are the nodes. Each later term joins two earlier ones; the last is the total."""

    left: np.ndarray
    right: np.ndarray
    is_sum: np.ndarray
    parent: np.ndarray
    additive: np.ndarray  # only sums lie above it, so only its mean matters to the total's


def read_once_formula(graph: Graph) -> Formula | None:
    """Merge nodes in series or in parallel until one is left. None if that gets stuck."""
    n, start = graph.start, -1
    after = {node: frozenset(graph.children[node]) for node in range(n)}
    after[start] = frozenset(graph.children[n])
    terms = [(0, 0, False)] * n
    while len(after) > 2:
        if (join := _next_join(after, start)) is None:
            return None
        left, right, _ = join
        after[len(terms)] = after[right]
        del after[left], after[right]
        for node, children in after.items():
            if left in children:
                after[node] = children - {left, right} | {len(terms)}
        terms.append(join)
    parent, additive = np.full(len(terms), -1), np.ones(len(terms), dtype=bool)
    for term in range(len(terms) - 1, n - 1, -1):
        *operands, is_sum = terms[term]
        parent[operands], additive[operands] = term, additive[term] and is_sum
    lefts, rights, sums = map(np.array, zip(*terms))
    return Formula(lefts, rights, sums, parent, additive)


def _next_join(after: dict[int, frozenset[int]], start: int) -> tuple[int, int, bool] | None:
    before: dict[int, set[int]] = defaultdict(set)
    for node, children in after.items():
        for child in children:
            before[child].add(node)
    twins: dict[tuple[frozenset[int], frozenset[int]], int] = {}
    for node in after.keys() - {start}:
        if (twin := twins.setdefault((frozenset(before[node]), after[node]), node)) != node:
            return twin, node, False
        if len(after[node]) == 1 and len(before[child := min(after[node])]) == 1:
            return node, child, True
    return None


def most_atoms(formula: Formula, value_counts: list[int]) -> int:
    """An upper bound on the size of any distribution that evaluating the formula needs."""
    atoms = [count + 1 for count in value_counts]
    for term in range(len(atoms), len(formula.left)):
        a, b = atoms[formula.left[term]], atoms[formula.right[term]]
        atoms.append(a + b if not formula.is_sum[term] else 1 if formula.additive[term] else a * b)
    return max(atoms)
