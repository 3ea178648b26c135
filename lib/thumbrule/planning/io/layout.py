"""Where to draw a problem's nodes."""

import numpy as np

from thumbrule.planning.graph import Graph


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
