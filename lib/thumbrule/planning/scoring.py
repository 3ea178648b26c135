"""A policy's expected score: exact where its tree of states fits, and simulated where not."""

from typing import NamedTuple

import numpy as np

from thumbrule.planning.beliefs import nothing_seen, successors, worths
from thumbrule.planning.distinct import distinct
from thumbrule.planning.policy import NO_CLICK, Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import best_routes
from thumbrule.planning.simulation import batches
from thumbrule.planning.symmetry import Mirror

TREE_CELLS = 30_000_000  # states x nodes
SIMULATED_CELLS = 2_400_000  # episodes x nodes, by default


class Score(NamedTuple):
    mean: float
    se: float  # 0 where the score is exact


def _mirror(policy: Policy, problem: Problem) -> Mirror | None:
    """Tied routes go to the first node, which breaks symmetry if their true worths can differ."""
    marks, model = policy.marks(), problem.model
    steady_means = ((model.mean == model.mean[:, :1]) | (model.prior[model.group] == 0)).all()
    return (
        Mirror(problem, marks)
        if marks is not None and steady_means and problem == policy.problem
        else None
    )


def exact_score(policy: Policy, problem: Problem, max_cells: int = TREE_CELLS) -> float | None:
    """Sum over the states that the policy reaches, a click at a time. None if too many."""
    n, model = len(problem.nodes), problem.model
    limit = min(problem.click_limit, policy.problem.click_limit)
    seen, last, memory = nothing_seen(problem), np.array([NO_CLICK]), policy.initial_memory(1)
    mass: np.ndarray = np.ones(1)
    total, mirror = 0.0, _mirror(policy, problem)
    for turn in range(limit + 1):
        weights = np.eye(1, n + 1, n).repeat(len(seen), axis=0)
        if turn < limit:
            weights, memory = policy.act(seen, last, memory)
        share = mass / weights.sum(axis=1, dtype=float)
        stops = np.flatnonzero(weights[:, n])
        reward = (worths(model, seen[stops]) * policy.on_route(seen[stops])).sum(axis=1)
        total += (share[stops] * weights[stops, n] * (reward - turn * problem.click_cost)).sum()
        rows, nodes = np.nonzero(weights[:, :n])
        if not len(rows):
            break
        max_cells -= model.value_count[nodes].sum() * (n + memory.shape[1])
        if max_cells < 0:
            return None
        click, seen, chance = successors(model, seen, rows, nodes)
        last = nodes[click] if policy.remembers_last_click else np.full(len(click), NO_CLICK)
        if mirror:
            mirror(seen, last)
        states, numbers = distinct(np.column_stack([seen, last, memory[rows[click]]]))
        mass = np.bincount(numbers, (share[rows] * weights[rows, nodes])[click] * chance)
        seen, last, memory = states[:, :n].copy(), states[:, n].astype(int), states[:, n + 1 :]
    return float(total)


def simulated_score(policy: Policy, problem: Problem, episodes: int, seed: int = 0) -> Score:
    """Policies scored with the same seed meet the same boards."""
    shift, total, squares = no_click_score(problem), 0.0, 0.0
    for batch in batches(policy, problem, episodes, seed):
        total += (batch.expected - shift).sum()
        squares += ((batch.expected - shift) ** 2).sum()
    variance = max(0.0, squares - total**2 / episodes) / (episodes - 1)
    return Score(float(shift + total / episodes), float(variance / episodes) ** 0.5)


def score(
    policy: Policy,
    problem: Problem,
    episodes: int | None = None,
    seed: int = 0,
    tree_cells: int = TREE_CELLS,
) -> Score:
    """The expected score over `problem`'s worlds. `episodes` applies if the tree doesn't fit."""
    n = len(problem.nodes)
    # A state of a large problem costs more to decide, and its tree is less likely to end.
    scale = min(1.0, (12 / n) ** 1.5, 1 / policy.slowness)
    exact = policy.known_score(problem)
    if exact is None:
        exact = exact_score(policy, problem, int(tree_cells * scale))
    if exact is not None:
        return Score(exact, 0.0)
    return simulated_score(
        policy, problem, episodes or max(200, int(SIMULATED_CELLS * scale / n)), seed
    )


def no_click_score(problem: Problem) -> float:
    means = worths(problem.model, nothing_seen(problem))
    return float((means * best_routes(problem.graph.edges, means)).sum())


def share_of_optimum(mean: float, optimum: float, problem: Problem) -> float:
    """The part of what clicking can gain that a score gains. Where nothing can be gained: 1."""
    floor = no_click_score(problem)
    return (mean - floor) / (optimum - floor) if optimum - floor > 1e-9 else 1.0
