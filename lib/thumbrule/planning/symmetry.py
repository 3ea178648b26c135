"""The structure that the exact solver finds in a problem: independent parts and like nodes."""

from collections import defaultdict

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.model import root_groups
from thumbrule.planning.problem import Problem


def _components(linked: np.ndarray) -> np.ndarray:
    """SciPy's `connected_components` would take longer to import than a solve takes."""
    labels, previous = np.arange(len(linked)), np.empty(0)
    while not np.array_equal(labels, previous):
        labels, previous = np.where(linked, labels, len(linked)).min(axis=1), labels
    return np.unique(labels, return_inverse=True)[1]


def branches(problem: Problem) -> np.ndarray:
    """Label nodes 0, 1, ... so that no route has two labels. A signal goes with its subject."""
    subject = problem.model.subject
    return _components(problem.graph.shares_route[np.ix_(subject, subject)])


def independent_parts(problem: Problem) -> np.ndarray:
    """The branches, joined wherever an uncertain group links them."""
    group, branch = root_groups(problem.model), branches(problem)
    return _components((branch[:, None] == branch) | (group[:, None] == group) & (group > 0))


def node_classes(problem: Problem, part: np.ndarray, marks: np.ndarray | None = None) -> np.ndarray:
    """Number nodes alike if they are interchangeable twins, or in the same place in equal parts.

    Nodes whose rows of `marks` differ are never alike.
    """
    model, graph, group = problem.model, problem.graph, root_groups(problem.model)
    classes = np.zeros(len(part), dtype=np.int64)
    signalled = np.bincount(model.subject)[model.subject] > 1
    numbers: dict[object, int] = {}
    for label in range(part.max() + 1):
        nodes = np.flatnonzero(part == label)
        links = graph.leads_to[np.ix_(nodes, nodes)]
        traits = [
            (
                None if marks is None else marks[node].tobytes(),
                graph.is_root[node],
                links[index].tobytes(),
                links[:, index].tobytes(),
                model.cost[node],
                nodes.tolist().index(model.subject[node]) if signalled[node] else None,
                group[nodes].tolist().index(group[node]),
                model.prior[group[node]].round(14).tobytes(),
                model.link[model.group[node]].tobytes(),
                model.values[node].tobytes(),
                model.pmf[node].tobytes(),
            )
            for index, node in enumerate(nodes)
        ]
        shape = numbers.setdefault(tuple(traits), len(numbers))
        classes[nodes] = [numbers.setdefault((shape, trait), len(numbers)) for trait in traits]
    return classes


def has_equal_parts(problem: Problem) -> bool:
    """Whether two independent parts, each of several nodes, are alike."""
    part = independent_parts(problem)
    classes = node_classes(problem, part)
    firsts = [classes[part == label][0] for label in np.flatnonzero(np.bincount(part) > 1)]
    return len(set(firsts)) < len(firsts)


class Mirror:
    """Rearranges states so that mirror images, under swaps of twins or of equal parts, coincide."""

    def __init__(self, problem: Problem, marks: np.ndarray) -> None:
        part = independent_parts(problem)
        classes = node_classes(problem, part, marks)
        twins, blocks = defaultdict(list), defaultdict(list)
        for node, key in enumerate(zip(part, classes)):
            twins[key].append(node)
        for label in range(part.max() + 1):
            nodes = np.flatnonzero(part == label)
            blocks[classes[nodes[0]]].append(nodes)
        swaps = [np.array(nodes)[:, None] for nodes in twins.values()] + [
            *map(np.array, blocks.values())
        ]
        self._swaps = [swap for swap in swaps if len(swap) > 1]

    def __call__(self, seen: np.ndarray, last: np.ndarray) -> None:
        """In place."""
        for swap in self._swaps:
            _sort_blocks(seen, last, swap)


@inner
def _comes_later(state: np.ndarray, first: np.ndarray, second: np.ndarray) -> bool:
    """Whether one block's values sort after another's. Hidden nodes sort last."""
    for position in range(len(first)):
        x, y = state[first[position]], state[second[position]]
        if np.isnan(x) != np.isnan(y):
            return bool(np.isnan(x))
        if x != y and not np.isnan(x):
            return bool(x > y)
    return False


@kernel
def _sort_blocks(seen: np.ndarray, last: np.ndarray, blocks: np.ndarray) -> None:
    """Bubble sort each state's interchangeable `blocks` [block, position] of nodes."""
    for row in range(len(seen)):
        for end in range(len(blocks) - 1, 0, -1):
            for block in range(end):
                if _comes_later(seen[row], blocks[block], blocks[block + 1]):
                    for position in range(blocks.shape[1]):
                        a, b = blocks[block, position], blocks[block + 1, position]
                        seen[row, a], seen[row, b] = seen[row, b], seen[row, a]
                        if last[row] in (a, b):
                            last[row] = a + b - last[row]
