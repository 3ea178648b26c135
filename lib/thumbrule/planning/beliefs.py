"""Beliefs: what the values seen so far say about the worlds and about the hidden nodes.

A belief state is a row of node values with NaN for hidden nodes; `seen` is a batch of them.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from thumbrule.errors import InputError, suggestion
from thumbrule.jit import inner, kernel
from thumbrule.planning.model import Model
from thumbrule.planning.problem import Problem


def nothing_seen(problem: Problem, rows: int = 1) -> np.ndarray:
    return np.full((rows, len(problem.nodes)), np.nan)


def read_seen(problem: Problem, seen: Mapping[str, float]) -> list[tuple[int, float]]:
    """A user's `seen`, as (node number, value) in the order clicked."""
    clicks: list[tuple[int, float]] = []
    for name, value in seen.items():
        if str(name) not in problem.nodes:
            raise InputError(f"There is no node '{name}'. {suggestion(str(name), problem.nodes)}")
        if not (isinstance(value, int | float | np.number) and np.isfinite(value)):
            raise InputError(f"The value seen at '{name}' must be a finite number, not {value!r}.")
        clicks.append((problem.nodes.index(str(name)), float(value)))
    return clicks


@inner
def weigh_worlds(model: Model, state: np.ndarray, posterior: np.ndarray) -> None:
    """Fill in P(world | state) for each group."""
    for group in range(len(posterior)):
        for world in range(posterior.shape[1]):
            posterior[group, world] = 0.0
    for node in range(len(state)):
        group = model.group[node]
        if model.world_count[group] > 1 and not np.isnan(state[node]):
            for k in range(model.value_count[node]):
                if abs(model.values[node, k] - state[node]) <= 1e-12 * abs(state[node]):
                    for world in range(model.world_count[group]):
                        posterior[group, world] += model.log_pmf[node, world, k]
                    break
    for group in range(len(posterior)):
        worlds, top, total = model.world_count[group], -np.inf, 0.0
        for world in range(worlds):
            top = max(top, posterior[group, world])
        for world in range(worlds):
            gap = posterior[group, world] - top
            ratio = 1.0 if gap == 0 else np.exp(gap) if gap > -700 else 0.0
            posterior[group, world] = model.prior[group, world] * ratio
            total += posterior[group, world]
        for world in range(worlds):
            posterior[group, world] /= total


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
            worlds[row, group] = quantile(model.prior[group], world_draws[row, group])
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
