"""An upper bound on the optimum, for problems whose routes fall into independent parts.

Alone against a sure payoff t, a part is worth V(t). V is convex, so it equals E max(W, t) for a
random W whose CDF is V's slope, and no policy earns more than E max of the parts' W (Whittle's
integral). Chords of V on a grid only raise the bound.
"""

from typing import NamedTuple

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.beliefs import chance, expect_nodes, weigh_worlds
from thumbrule.planning.graph import Edges
from thumbrule.planning.model import Model
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import best_onward
from thumbrule.planning.symmetry import independent_parts

GRID = 96
MAX_PART_STATES = 300_000


class Bounds(NamedTuple):
    """A part's state is a row of `cdf`: its first row plus stride x (1 + value index) per node."""

    cdf: np.ndarray  # [state of a part, grid point]; no rows where there is no bound
    first_row: np.ndarray  # [part]
    part: np.ndarray  # [node]
    stride: np.ndarray  # [node]
    alphabet: np.ndarray  # [node, k]: the model's values, then any others seen, then NaN
    top: float
    spacing: float


@kernel
def _part_values(
    model: Model,
    edges: Edges,
    nodes: np.ndarray,
    stride: np.ndarray,
    alphabet: np.ndarray,
    grid: np.ndarray,
    value: np.ndarray,
) -> None:
    """V(t) in each state of one part, by backward induction: a click leads to a later row."""
    n = len(stride)
    state, worth, onward = np.full(n, -np.inf), np.empty(n), np.empty(n + 1)
    posterior, clicked = model.prior.copy(), np.empty(len(grid))
    for row in range(len(value) - 1, -1, -1):
        rest = row
        for node in nodes[::-1]:
            code, rest = divmod(rest, stride[node])
            state[node] = alphabet[node, code - 1] if code else np.nan
        weigh_worlds(model, state, posterior)
        expect_nodes(model, state, posterior, worth)
        stop = best_onward(edges, worth, onward)
        for t in range(len(grid)):
            value[row, t] = max(stop, grid[t])
        for node in nodes:
            if np.isnan(state[node]):
                for t in range(len(grid)):
                    clicked[t] = -model.cost[node]
                for k in range(model.value_count[node]):
                    p, after = chance(model, posterior, node, k), row + (k + 1) * stride[node]
                    for t in range(len(grid)):
                        clicked[t] += p * value[after, t]
                for t in range(len(grid)):
                    value[row, t] = max(value[row, t], clicked[t])


def build_bounds(problem: Problem, alphabets: list[list[float]]) -> Bounds:
    """`alphabets` lists the values that each node may show, the model's own first."""
    n, edges, part = len(problem.nodes), problem.graph.edges, independent_parts(problem)
    alphabet = np.full((n, max(map(len, alphabets))), np.nan)
    for node, values in enumerate(alphabets):
        alphabet[node, : len(values)] = values
    radix = np.array([len(values) + 1.0 for values in alphabets])
    members = [np.flatnonzero(part == label) for label in range(part.max() + 1)]
    sizes = np.exp([min(50, np.log(radix[nodes]).sum()) for nodes in members]).round()
    stride = np.zeros(n, dtype=np.int64)
    if len(members) < 2 or sizes.sum() > MAX_PART_STATES:
        return Bounds(np.empty((0, GRID)), stride[:1], stride, stride, alphabet, 0.0, 0.0)
    low, top = (
        best_onward(edges, extreme(alphabet, axis=1), np.empty(n + 1))
        for extreme in (np.nanmin, np.nanmax)
    )
    grid, spacing = np.linspace(low, max(top, low + 1e-6 * (1 + abs(low))), GRID + 1, retstep=True)
    first_row = np.cumsum([0, *sizes]).astype(np.int64)
    value = np.empty((first_row[-1], GRID + 1))
    for label, nodes in enumerate(members):
        stride[nodes] = np.cumprod([1, *radix[nodes[:-1]]])
        rows = value[first_row[label] : first_row[label + 1]]
        _part_values(problem.model, edges, nodes, stride, alphabet, grid, rows)
    return Bounds(
        np.diff(value) / spacing, first_row[:-1], part, stride, alphabet, grid[-1], spacing
    )


@inner(fastmath={"reassoc", "contract"})
def click_bounds(
    model: Model,
    bounds: Bounds,
    state: np.ndarray,
    posterior: np.ndarray,
    rows: np.ndarray,
    others: np.ndarray,
    limit: np.ndarray,
) -> None:
    """Lower each finite or +inf `limit[node]` to a bound on the value of clicking that node."""
    if not len(bounds.cdf):
        return
    for part in range(len(rows)):
        rows[part] = bounds.first_row[part]
    for node in range(len(state)):
        for k in range(bounds.alphabet.shape[1]):
            if bounds.alphabet[node, k] == state[node]:
                rows[bounds.part[node]] += (k + 1) * bounds.stride[node]
    current = -1
    for node in range(len(state)):
        if limit[node] == -np.inf:
            continue
        if bounds.part[node] != current:
            current = bounds.part[node]
            for t in range(GRID):
                others[t] = 1.0
            for part in range(len(rows)):
                if part != current:
                    for t in range(GRID):
                        others[t] *= bounds.cdf[rows[part], t]
        below = 0.0
        for k in range(model.value_count[node]):
            p, after = (
                chance(model, posterior, node, k),
                rows[current] + (k + 1) * bounds.stride[node],
            )
            if p > 0:
                for t in range(GRID):
                    below += p * others[t] * bounds.cdf[after, t]
        limit[node] = bounds.top - bounds.spacing * below - model.cost[node]
