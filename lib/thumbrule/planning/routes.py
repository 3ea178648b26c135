"""Best routes, given a worth for every node."""

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.graph import Edges

TIE = 1e-9


@inner
def best_onward(edges: Edges, worth: np.ndarray, onward: np.ndarray) -> float:
    """Fill in the best total from each node on, itself included. Returns the best route's."""
    for node in edges.order:
        best = 0.0 if edges.first[node] == edges.first[node + 1] else -np.inf
        for edge in range(edges.first[node], edges.first[node + 1]):
            best = max(best, onward[edges.child[edge]])
        onward[node] = best + (worth[node] if node < len(worth) else 0.0)
    return float(onward[len(worth)])


@inner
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


@inner
def best_avoiding(edges: Edges, worth: np.ndarray, node: int, onward: np.ndarray) -> float:
    """The total of the best route that avoids `node`: -inf if there is none."""
    kept, worth[node] = worth[node], -np.inf
    best = best_onward(edges, worth, onward)
    worth[node] = kept
    return best


@inner
def next_on_best_route(edges: Edges, onward: np.ndarray, node: int) -> int:
    """The child to move to, or -1 at a leaf. Ties go to the first node."""
    chosen = -1
    for child in edges.child[edges.first[node] : edges.first[node + 1]]:
        if chosen < 0 or onward[child] > onward[chosen] + TIE:
            chosen = child
    return chosen


@kernel
def best_routes(edges: Edges, worths: np.ndarray) -> np.ndarray:
    """For each row of worths, which nodes are on the best route."""
    on_route = np.zeros(worths.shape, dtype=np.bool_)
    onward = np.empty(worths.shape[1] + 1)
    for row in range(len(worths)):
        best_onward(edges, worths[row], onward)
        node = next_on_best_route(edges, onward, worths.shape[1])
        while node >= 0:
            on_route[row, node] = True
            node = next_on_best_route(edges, onward, node)
    return on_route


@kernel
def best_totals(edges: Edges, worths: np.ndarray) -> np.ndarray:
    """For each row of worths, the best route's total."""
    totals, onward = np.empty(len(worths)), np.empty(worths.shape[1] + 1)
    for row in range(len(worths)):
        totals[row] = best_onward(edges, worths[row], onward)
    return totals


@kernel
def route_leads(edges: Edges, worths: np.ndarray) -> np.ndarray:
    """[row, node]: the best route through the node, less the best that avoids it."""
    leads, onward = np.empty_like(worths), np.empty(worths.shape[1] + 1)
    for row in range(len(worths)):
        worth, lead = worths[row], leads[row]
        best = best_through(edges, worth, onward, lead)
        for node in range(len(worth)):
            on_best = lead[node] > best - TIE
            lead[node] -= best_avoiding(edges, worth, node, onward) if on_best else best
    return leads
