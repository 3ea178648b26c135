"""A policy's expected score: exact where its tree of states fits, and simulated where not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from thumbrule.planning.beliefs import nothing_seen, successors, worths
from thumbrule.planning.distinct import distinct
from thumbrule.planning.luck import lucks, without_luck
from thumbrule.planning.policy import NO_CLICK, Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import best_routes
from thumbrule.planning.simulation import FIRST_BATCH, Episodes, batches
from thumbrule.planning.symmetry import Mirror

TREE_CELLS = 30_000_000  # states x nodes
SIMULATED_CELLS = 100_000_000  # episodes x nodes x slowness, at most
PRECISION = 0.003  # the standard error aimed for, as a share of what the clicks gain
ENOUGH = 4000  # episodes for a rare outcome to show in the standard error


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
        total += (share[stops] * weights[stops, n] * reward).sum()
        rows, nodes = np.nonzero(weights[:, :n])
        if not len(rows):
            break
        total -= (share[rows] * weights[rows, nodes]) @ model.cost[nodes]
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


def simulated_score(
    policy: Policy, problem: Problem, episodes: int, seed: int = 0, judge: Policy | None = None
) -> Score:
    """Policies scored with the same seed meet the same boards. `judge` says what was luck."""
    tally = _Tally(judge or policy, problem)
    for batch in batches(policy, problem, episodes, seed):
        tally.add(batch)
    return tally.score


class _Tally:
    """The mean of a policy's returns so far, with their luck taken off."""

    def __init__(self, judge: Policy, problem: Problem) -> None:
        self.judge, self.problem, self.floor = judge, problem, no_click_score(problem)
        self.count, self.total, self.squares = 0, 0.0, 0.0

    def add(self, played: Episodes) -> None:
        gains = without_luck(played.expected - self.floor, lucks(self.judge, self.problem, played))
        self.count += len(gains)
        self.total, self.squares = self.total + gains.sum(), self.squares + gains @ gains

    @property
    def score(self) -> Score:
        mean = self.total / self.count
        variance = max(0.0, self.squares - self.count * mean**2) / (self.count - 1)
        return Score(float(self.floor + mean), float(variance / self.count) ** 0.5)

    @property
    def is_precise(self) -> bool:
        mean, se = self.score
        return se <= PRECISION * abs(mean - self.floor)


def _simulated_together(
    policies: Sequence[Policy], problem: Problem, seed: int, effort: float
) -> list[Score]:
    """On the same boards, until each score is precise or the work allowed is spent."""
    work = len(problem.nodes) * max(policy.slowness for policy in policies)
    most = max(FIRST_BATCH, int(effort * SIMULATED_CELLS / work))
    tallies = [_Tally(policy, problem) for policy in policies]
    for played in zip(*(batches(policy, problem, most, seed) for policy in policies)):
        for tally, batch in zip(tallies, played):
            tally.add(batch)
        if all(tally.is_precise and tally.count >= min(most / 256, ENOUGH) for tally in tallies):
            break
    return [tally.score for tally in tallies]


def scores(
    policies: Sequence[Policy],
    problem: Problem,
    episodes: int | None = None,
    seed: int = 0,
    effort: float = 1.0,
) -> list[Score]:
    """Expected scores over `problem`'s worlds. Those whose trees don't fit meet the same boards."""
    found, inexact = {}, []
    for policy in policies:
        # A state of a large problem costs more to decide, and its tree is less likely to end.
        scale = effort * min(1.0, (12 / len(problem.nodes)) ** 1.5, 1 / policy.slowness)
        exact = policy.known_score(problem)
        if exact is None and policy.is_predictable:
            exact = exact_score(policy, problem, int(TREE_CELLS * scale))
        if exact is None:
            inexact.append(policy)
        else:
            found[policy] = Score(exact, 0.0)
    if episodes:
        found |= {policy: simulated_score(policy, problem, episodes, seed) for policy in inexact}
    elif inexact:
        found |= zip(inexact, _simulated_together(inexact, problem, seed, effort))
    return [found[policy] for policy in policies]


def score(policy: Policy, problem: Problem, episodes: int | None = None, seed: int = 0) -> Score:
    """The expected score over `problem`'s worlds. `episodes` applies if the tree doesn't fit."""
    return scores([policy], problem, episodes, seed)[0]


def no_click_score(problem: Problem) -> float:
    means = worths(problem.model, nothing_seen(problem))
    return float((means * best_routes(problem.graph.edges, means)).sum())


def share_of_optimum(mean: float, optimum: float, problem: Problem) -> float:
    """The part of what clicking can gain that a score gains. Where nothing can be gained: 1."""
    floor = no_click_score(problem)
    return (mean - floor) / (optimum - floor) if optimum - floor > 1e-9 else 1.0
