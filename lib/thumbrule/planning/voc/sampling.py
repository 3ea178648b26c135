"""VPI and VPIsub from fixed stratified draws: for any graph, and any number of groups."""

from typing import NamedTuple

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.beliefs import quantile
from thumbrule.planning.graph import Edges
from thumbrule.planning.model import Model
from thumbrule.planning.problem import Problem

DRAWS = 64
NOW, ALL, SOME = 0, 1, 2  # which nodes a table of onward totals takes as revealed


class Draws(NamedTuple):
    world_draws: np.ndarray  # [group, draw]
    values: np.ndarray  # [node, world, draw]
    revealed: np.ndarray  # [clicked node, node]
    table: np.ndarray  # [clicked node, node]: where that node's onward total is


def stratified_draws(problem: Problem) -> Draws:
    model, graph, n = problem.model, problem.graph, len(problem.nodes)
    strata = np.tile((np.arange(DRAWS) + 0.5) / DRAWS, (n + len(model.prior), 1))
    draws = np.random.default_rng(0).permuted(strata, axis=1)
    values = np.empty((n, model.prior.shape[1], DRAWS), dtype=np.float32)
    for node in range(n):
        k = (model.pmf[node].cumsum(axis=1)[:, None] < draws[node, :, None]).sum(axis=2)
        values[node] = model.values[node, np.minimum(k, model.value_count[node] - 1)]
    table = np.full((n, n + 1), SOME, dtype=np.int8)
    table[:, :n][~(graph.shares_route | graph.shares_route @ graph.reaches.T)] = NOW
    table[:, :n][graph.reaches | np.eye(n, dtype=bool)] = ALL
    return Draws(draws[n:], values, graph.shares_route, table)


def work_per_state(problem: Problem, design: Draws) -> int:
    """Roughly, in passes over the draws."""
    degree = 1 + np.diff(problem.graph.edges.first)
    return int(((design.table == SOME) @ degree).sum() + 2 * degree.sum() + design.table.size / 20)


@inner
def _onward(
    edges: Edges, node: int, own: np.ndarray, tables: np.ndarray, onward: np.ndarray, into: int
) -> None:
    """A node's value plus its best child's onward total, in each draw."""
    first, end, out = edges.first[node], edges.first[node + 1], onward[into, node]
    for draw in range(len(out)):
        out[draw] = own[draw] if first == end else np.float32(-np.inf)
    for edge in range(first, end):
        total = onward[tables[edges.child[edge]], edges.child[edge]]
        # Adding in the same pass avoids a conditional store, which is several times slower.
        is_last = np.float32(edge == end - 1)
        for draw in range(len(out)):
            out[draw] = max(out[draw], total[draw]) + is_last * own[draw]


@inner(fastmath={"reassoc"})
def _average(draws: np.ndarray) -> float:
    total = 0.0
    for draw in range(DRAWS):
        total += draws[draw]
    return total / DRAWS


@kernel
def sampled_gains(
    model: Model,
    edges: Edges,
    design: Draws,
    seen: np.ndarray,
    worths: np.ndarray,
    posteriors: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """VPI [row] and VPIsub [row, node]."""
    n = seen.shape[1]
    vpi, vpi_sub = np.zeros(len(seen)), np.zeros(seen.shape)
    value, onward = np.zeros((2, n + 1, DRAWS), np.float32), np.zeros((3, n + 1, DRAWS), np.float32)
    world, everywhere = np.zeros(design.world_draws.shape, np.int64), np.zeros((2, n + 1), np.int8)
    for node in range(n + 1):
        everywhere[ALL, node] = ALL
    for row in range(len(seen)):
        for group in range(1, len(world)):
            for draw in range(DRAWS):
                world[group, draw] = quantile(
                    posteriors[row, group], design.world_draws[group, draw]
                )
        for node in range(n):
            for draw in range(DRAWS):
                value[ALL, node, draw] = design.values[node, world[model.group[node], draw], draw]
            # Centred on the true mean, so that no gain comes out negative.
            centre, hidden = np.float32(_average(value[ALL, node])), np.isnan(seen[row, node])
            for draw in range(DRAWS):
                value[NOW, node, draw] = worths[row, node]
                spread = value[ALL, node, draw] - centre if hidden else np.float32(0)
                value[ALL, node, draw] = value[NOW, node, draw] + spread
        for table in range(2):
            for node in edges.order:
                _onward(edges, node, value[table, node], everywhere[table], onward, table)
        stop = onward[NOW, n, 0]
        vpi[row] = max(0.0, _average(onward[ALL, n]) - stop)
        for clicked in range(n):
            if np.isnan(seen[row, clicked]):
                tables = design.table[clicked]
                for node in edges.order:
                    if tables[node] == SOME:
                        own = value[
                            ALL if node < n and design.revealed[clicked, node] else NOW, node
                        ]
                        _onward(edges, node, own, tables, onward, SOME)
                vpi_sub[row, clicked] = max(0.0, _average(onward[SOME, n]) - stop)
    return vpi, vpi_sub
