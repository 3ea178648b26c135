"""The structure that the exact solver finds in a problem: independent parts and like nodes."""

import numpy as np

from thumbrule.planning.problem import Problem


def independent_parts(problem: Problem) -> np.ndarray:
    """Label nodes 0, 1, ... so that no route and no uncertain group has two labels."""
    group = _uncertain_group(problem)
    linked = problem.graph.shares_route | (group[:, None] == group) & (group > 0)
    labels, previous = np.arange(len(group)), None
    while not np.array_equal(labels, previous):
        labels, previous = np.where(linked, labels, len(group)).min(axis=1), labels
    return np.unique(labels, return_inverse=True)[1]


def _uncertain_group(problem: Problem) -> np.ndarray:
    model = problem.model
    return np.where(model.world_count[model.group] > 1, model.group, 0)


def node_classes(problem: Problem, part: np.ndarray) -> np.ndarray:
    """Number nodes alike if they are interchangeable twins, or in the same place in equal parts."""
    model, graph, group = problem.model, problem.graph, _uncertain_group(problem)
    classes = np.zeros(len(part), dtype=np.int64)
    numbers: dict[object, int] = {}
    for label in range(part.max() + 1):
        nodes = np.flatnonzero(part == label)
        links = graph.leads_to[np.ix_(nodes, nodes)]
        traits = [
            (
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
