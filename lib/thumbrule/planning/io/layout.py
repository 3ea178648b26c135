"""Where to draw a problem's nodes."""

import numpy as np

from thumbrule.planning.graph import Graph
from thumbrule.planning.problem import Problem


def positions(graph: Graph) -> np.ndarray:
    """[node, (level, place within the level)], the start last. Neighbours are at least 1 apart."""
    level = np.append(graph.depth, 0)
    place, leaves = np.full(len(level), np.nan), 0

    def visit(node: int) -> float:
        """Leaves in the order first reached, and each other node amid its children."""
        nonlocal leaves
        if np.isnan(place[node]):
            below = [visit(child) for child in graph.children[node]]
            place[node], leaves = (np.mean(below), leaves) if below else (leaves, leaves + 1)
        return float(place[node])

    visit(graph.start)
    for depth in np.unique(level):
        nodes = sorted(np.flatnonzero(level == depth), key=place.item)
        steps = np.arange(len(nodes))
        spread = np.maximum.accumulate(place[nodes] - steps) + steps
        place[nodes] = spread - spread.mean() + place[nodes].mean()
    return np.column_stack([level, place - place.min()])


def places(problem: Problem) -> np.ndarray:
    """`positions` with signals: a table's are columns, and a graph's stand in a last level."""
    n, graph = len(problem.nodes), problem.graph
    on_routes = np.flatnonzero(graph.on_a_route)
    at = np.zeros((n + 1, 2))
    at[[*on_routes, n]] = positions(graph.restricted(on_routes.tolist()))
    if problem.table:
        for level, column in enumerate(problem.table.columns, start=1):
            for place, cell in enumerate(column.cells):
                if cell:
                    at[problem.nodes.index(cell)] = level, place
        return at
    level, free = graph.depth.max() + 1, 0.0
    for signal in sorted(
        np.flatnonzero(~graph.on_a_route), key=lambda s: at[problem.model.subject[s], 1]
    ):
        at[signal] = level, max(free, at[problem.model.subject[signal], 1])
        free = at[signal, 1] + 1
    return at


def order_shown(problem: Problem) -> np.ndarray:
    """The nodes from the first place to the last, and by level within a place."""
    return np.lexsort(places(problem)[:-1].T)
