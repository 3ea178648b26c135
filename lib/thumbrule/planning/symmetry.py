"""The structure that the exact solver finds in a problem: independent parts and like nodes."""

from collections import defaultdict

import numpy as np

from thumbrule.jit import kernel
from thumbrule.planning.problem import Problem


def independent_parts(problem: Problem) -> np.ndarray:
    """Label nodes 0, 1, ... so that no route and no uncertain group has two labels."""
    group = _uncertain_group(problem)
    linked = problem.graph.shares_route | (group[:, None] == group) & (group > 0)
    labels, previous = np.arange(len(group)), np.empty(0)
    while not np.array_equal(labels, previous):
        labels, previous = np.where(linked, labels, len(group)).min(axis=1), labels
    return np.unique(labels, return_inverse=True)[1]


def _uncertain_group(problem: Problem) -> np.ndarray:
    model = problem.model
    return np.where(model.world_count[model.group] > 1, model.group, 0)


def node_classes(problem: Problem, part: np.ndarray, marks: np.ndarray | None = None) -> np.ndarray:
    """Number nodes alike if they are interchangeable twins, or in the same place in equal parts.

    Nodes whose rows of `marks` differ are never alike.
    """
    model, graph, group = problem.model, problem.graph, _uncertain_group(problem)
    classes = np.zeros(len(part), dtype=np.int64)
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
                group[nodes].tolist().index(group[node]),
                model.prior[group[node]].round(14).tobytes(),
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


@kernel
def _sort_blocks(seen: np.ndarray, last: np.ndarray, blocks: np.ndarray) -> None:
    """Bubble sort each state's interchangeable `blocks` [block, position] of nodes."""
    for row in range(len(seen)):
        for end in range(len(blocks) - 1, 0, -1):
            for block in range(end):
                order = 0.0
                for position in range(blocks.shape[1]):
                    a, b = blocks[block, position], blocks[block + 1, position]
                    x, y = seen[row, a], seen[row, b]
                    if order == 0:
                        order = 1.0 * np.isnan(x) - np.isnan(y) if np.isnan(x + y) else x - y
                for position in range(blocks.shape[1] * (order > 0)):
                    a, b = blocks[block, position], blocks[block + 1, position]
                    seen[row, a], seen[row, b] = seen[row, b], seen[row, a]
                    last[row] = b if last[row] == a else a if last[row] == b else last[row]
