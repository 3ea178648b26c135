"""Beliefs: what the values seen so far say about the worlds and about the hidden nodes.

A belief state is a row of values, in points, with NaN for hidden nodes; `seen` is a batch of them.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from thumbrule.errors import InputError, suggestion
from thumbrule.jit import inner, kernel
from thumbrule.planning.model import FORBIDDEN, Model, extremes
from thumbrule.planning.problem import Problem

# TINY keeps a division finite where all that was seen is impossible. Its traces are then swept up.
TINY, NEGLIGIBLE = 1e-300, 1e-250


def nothing_seen(problem: Problem, rows: int = 1) -> np.ndarray:
    return np.full((rows, len(problem.nodes)), np.nan)


def read_seen(problem: Problem, seen: Mapping[str, float]) -> list[tuple[int, float]]:
    """A user's `seen`, as (node number, points) in the order clicked."""
    clicks: list[tuple[int, float]] = []
    for name, value in seen.items():
        if str(name) not in problem.nodes:
            raise InputError(f"There is no node '{name}'. {suggestion(str(name), problem.nodes)}")
        if not (isinstance(value, int | float | np.number) and np.isfinite(value)):
            raise InputError(f"The value seen at '{name}' must be a finite number, not {value!r}.")
        node = problem.nodes.index(str(name))
        points = float(value) * problem.node_weights[node] + 0.0
        if problem.are_costs and points > max(0, extremes(problem.model)[1][node]):
            raise InputError(
                f"Every value of '{problem.name}' is a cost. Give '{name}' with the sign that it "
                f"has in the problem file: {-value:g}, and not {value:g}."
            )
        clicks.append((node, points))
    return clicks


def state_of(problem: Problem, seen: Mapping[str, float]) -> np.ndarray:
    """A user's `seen`, as a batch of one belief state."""
    state = nothing_seen(problem)
    for node, value in read_seen(problem, seen):
        state[0, node] = value
    return state


@inner
def value_index(model: Model, node: int, value: float) -> int:
    """Which of the node's values this is, or -1."""
    for k in range(model.value_count[node]):
        if abs(model.values[node, k] - value) <= 1e-12 * abs(value):
            return k
    return -1


@inner
def _add_evidence(model: Model, node: int, value: float, log_likelihood: np.ndarray) -> None:
    """Off the grid of a continuous law, the log-likelihood follows the line between two points."""
    left = right = value_index(model, node, value)
    share = 0.0
    if left < 0:
        for k in range(model.value_count[node]):
            if model.smooth[node, k] and (left < 0 or model.values[node, right] < value):
                left, right = right, k
        if left < 0:
            return
        low, high = model.values[node, left], model.values[node, right]
        share = min(max((value - low) / (high - low), -3.0), 4.0)
    for world in range(model.world_count[model.group[node]]):
        first, second = model.log_pmf[node, world, left], model.log_pmf[node, world, right]
        if min(first, second) == FORBIDDEN:  # no line leads to an impossible value
            log_likelihood[world] += first if share < 0.5 else second
        else:
            log_likelihood[world] += first + share * (second - first)


@inner
def _exponentiate(log_likelihood: np.ndarray, prior: np.ndarray, worlds: int) -> None:
    """In place, relative to the likeliest world that the prior allows."""
    top = -np.inf
    for world in range(worlds):
        if prior[world] > 0:
            top = max(top, log_likelihood[world])
    for world in range(worlds):
        gap = log_likelihood[world] - top
        if gap >= 0:
            log_likelihood[world] = 1.0
        else:
            log_likelihood[world] = np.exp(gap) if gap > -700 else 0.0


@inner
def _message(model: Model, child: int, parent_world: int, likelihood: np.ndarray) -> float:
    """The chance of what a child group has shown, in one world of its parent."""
    total = TINY
    for world in range(model.world_count[child]):
        total += model.link[child, parent_world, world] * likelihood[world]
    return total


@inner
def _weigh_child(
    model: Model, child: int, above: np.ndarray, likelihood: np.ndarray, spare: np.ndarray
) -> None:
    """Multiply a child's likelihood by its prior, given all that was seen outside of it."""
    parents = model.world_count[model.parent[child]]
    for parent_world in range(parents):
        spare[parent_world] = above[parent_world] / _message(model, child, parent_world, likelihood)
    for world in range(model.world_count[child]):
        prior = TINY
        for parent_world in range(parents):
            prior += spare[parent_world] * model.link[child, parent_world, world]
        likelihood[world] *= prior
    for parent_world in range(parents):
        spare[parent_world] = 0.0


@inner
def weigh_worlds(model: Model, state: np.ndarray, posterior: np.ndarray) -> None:
    """Fill in P(world | state) for each group, by belief propagation from children to parents."""
    groups = len(model.prior)
    for group in range(groups):
        for world in range(posterior.shape[1]):
            posterior[group, world] = 0.0
    for node in range(len(state)):
        if model.world_count[model.group[node]] > 1 and not np.isnan(state[node]):
            _add_evidence(model, node, state[node], posterior[model.group[node]])
    for group in range(groups - 1, -1, -1):
        _exponentiate(posterior[group], model.prior[group], model.world_count[group])
        parent = model.parent[group]
        if parent:
            for world in range(model.world_count[parent]):
                posterior[parent, world] += np.log(_message(model, group, world, posterior[group]))
    for group in range(groups):
        row, worlds = posterior[group], model.world_count[group]
        if model.parent[group]:  # group 0 has one sure world, so its row is free to work in
            _weigh_child(model, group, posterior[model.parent[group]], row, posterior[0])
        else:
            for world in range(worlds):
                row[world] *= model.prior[group, world]
        total = 0.0
        for world in range(worlds):
            total += row[world]
        for world in range(worlds):
            row[world] = row[world] / total if row[world] > NEGLIGIBLE * total else 0.0
    posterior[0, 0] = 1.0


@kernel
def posteriors_of(model: Model, seen: np.ndarray) -> np.ndarray:
    """[row, group, world]."""
    result = np.empty((len(seen), model.prior.shape[0], model.prior.shape[1]))
    for row in range(len(seen)):
        weigh_worlds(model, seen[row], result[row])
    return result


@inner
def chance(model: Model, posterior: np.ndarray, node: int, k: int) -> float:
    """The probability that a hidden node shows its k-th value."""
    group, total = model.group[node], 0.0
    for world in range(model.world_count[group]):
        total += posterior[group, world] * model.pmf[node, world, k]
    return total


@inner
def expect_nodes(model: Model, state: np.ndarray, posterior: np.ndarray, worth: np.ndarray) -> None:
    """Fill in each node's worth: its value if seen, or else its posterior mean."""
    for node in range(len(state)):
        worth[node] = state[node]
        if np.isnan(state[node]):
            group, total = model.group[node], 0.0
            for world in range(model.world_count[group]):
                total += posterior[group, world] * model.mean[node, world]
            worth[node] = total


@kernel
def worths(model: Model, seen: np.ndarray) -> np.ndarray:
    """[row, node]: the value if seen, or else the posterior mean."""
    result, posterior = np.empty(seen.shape), model.prior.copy()
    learns = False  # in the papers' tasks every kind has the same mean
    for node in range(seen.shape[1]):
        for world in range(model.world_count[model.group[node]]):
            learns |= model.mean[node, world] != model.mean[node, 0]
    for row in range(len(seen)):
        if learns:
            weigh_worlds(model, seen[row], posterior)
        expect_nodes(model, seen[row], posterior, result[row])
    return result


@kernel
def outcomes(model: Model, seen: np.ndarray, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """[click, k]: the chance of each value, for a click on `nodes[i]` in state `rows[i]`."""
    result, posterior = np.zeros((len(rows), model.values.shape[1])), model.prior.copy()
    for click in range(len(rows)):
        if click == 0 or rows[click] != rows[click - 1]:
            weigh_worlds(model, seen[rows[click]], posterior)
        for k in range(model.value_count[nodes[click]]):
            result[click, k] = chance(model, posterior, nodes[click], k)
    return result


class Successors(NamedTuple):
    click: np.ndarray  # which of the clicks leads here
    seen: np.ndarray
    chance: np.ndarray


def successors(model: Model, seen: np.ndarray, rows: np.ndarray, nodes: np.ndarray) -> Successors:
    """Every state that a click on `nodes[i]` in state `rows[i]` can lead to."""
    rows, nodes = np.ascontiguousarray(rows), np.ascontiguousarray(nodes)
    chances = outcomes(model, seen, rows, nodes)
    click, k = np.nonzero(chances)
    after = seen[rows[click]]
    after[np.arange(len(click)), nodes[click]] = model.values[nodes[click], k]
    return Successors(click, after, chances[click, k])


@inner
def quantile(probabilities: np.ndarray, u: float) -> int:
    """The index that a uniform draw `u` selects; never one of probability zero."""
    chosen = 0
    for index in range(len(probabilities)):
        if probabilities[index] > 0:
            chosen = index
            u -= probabilities[index]
            if u < 0:
                break
    return chosen


@kernel
def worlds_at(model: Model, world_draws: np.ndarray) -> np.ndarray:
    """[row, group]: the worlds that uniform draws select."""
    worlds = np.empty(world_draws.shape, dtype=np.int64)
    for row in range(len(worlds)):
        for group in range(len(model.prior)):
            parent = model.parent[group]
            chances = model.link[group, worlds[row, parent]] if parent else model.prior[group]
            worlds[row, group] = quantile(chances, world_draws[row, group])
    return worlds


@kernel
def boards_at(model: Model, world_draws: np.ndarray, value_draws: np.ndarray) -> np.ndarray:
    """[row, node]: the values that uniform draws, per group and per node, select."""
    boards, worlds = np.empty(value_draws.shape), worlds_at(model, world_draws)
    for row in range(len(boards)):
        for node in range(len(model.group)):
            k = quantile(model.pmf[node, worlds[row, model.group[node]]], value_draws[row, node])
            boards[row, node] = model.values[node, k]
    return boards


def draw_boards(problem: Problem, count: int, rng: np.random.Generator) -> np.ndarray:
    """[episode, node]: all the values, each episode in a fresh world from the posterior."""
    model = problem.model
    world_draws = rng.random((count, len(model.prior)))
    return boards_at(model, world_draws, rng.random((count, len(problem.nodes))))
