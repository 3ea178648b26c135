"""Best routes, given a worth for every node."""

import numpy as np

from thumbrule.jit import kernel, step
from thumbrule.planning.graph import Edges

TIE = 1e-9


@step
def best_onward(edges: Edges, worth: np.ndarray, onward: np.ndarray) -> float:
    """Fill in the best total from each node on, itself included. Returns the best route's."""
    for node in edges.order:
        best = 0.0 if edges.first[node] == edges.first[node + 1] else -np.inf
        for edge in range(edges.first[node], edges.first[node + 1]):
            best = max(best, onward[edges.child[edge]])
        onward[node] = best + (worth[node] if node < len(worth) else 0.0)
    return onward[len(worth)]


@step
def best_through(edges: Edges, worth: np.ndarray, onward: np.ndarray, through: np.ndarray) -> float:
    """Fill in the total of the best route through each node. Returns the best route's."""
    best = best_onward(edges, worth, onward)
    for node in range(len(worth)):
        through[node] = -np.inf
    for position in range(len(worth), -1, -1):
        node = edges.order[position]
        so_far = through[node] - onward[node] + worth[node] if node < len(worth) else 0.0
        for edge in range(edges.first[node], edges.first[node + 1]):
            child = edges.child[edge]
            through[child] = max(through[child], so_far + onward[child])
    return best


@step
def best_avoiding(edges: Edges, worth: np.ndarray, node: int, onward: np.ndarray) -> float:
    """The total of the best route that avoids `node`: -inf if there is none."""
    kept, worth[node] = worth[node], -np.inf
    best = best_onward(edges, worth, onward)
    worth[node] = kept
    return best


@kernel
def best_routes(edges: Edges, worths: np.ndarray) -> np.ndarray:
    """For each row of worths, which nodes are on the best route. Ties go to the first node."""
    on_route = np.zeros(worths.shape, dtype=np.bool_)
    onward = np.empty(worths.shape[1] + 1)
    for row in range(len(worths)):
        best_onward(edges, worths[row], onward)
        node = worths.shape[1]
        while edges.first[node] < edges.first[node + 1]:
            chosen = edges.child[edges.first[node]]
            for edge in range(edges.first[node] + 1, edges.first[node + 1]):
                if onward[edges.child[edge]] > onward[chosen] + TIE:
                    chosen = edges.child[edge]
            node = chosen
            on_route[row, node] = True
    return on_route
