"""The optimal strategy of the metalevel MDP."""

from math import comb, log10
from weakref import WeakSet

import numpy as np

from thumbrule.errors import TooLargeError
from thumbrule.planning.beliefs import nothing_seen, successors
from thumbrule.planning.distinct import distinct
from thumbrule.planning.exact.bounds import build_bounds
from thumbrule.planning.exact.dynamic_programming import (
    all_click_bounds,
    copy_memo,
    new_memo,
    new_stack,
    solve_states,
)
from thumbrule.planning.exact.reduction import build_routes, new_scratch, settled_nodes
from thumbrule.planning.lookahead.best import BestStrategy
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import TIE
from thumbrule.planning.strategies import GreedyStrategy

MAX_ROUTES = 256
MAX_LOG10_STATES = 13  # before merging and pruning; past this it isn't worth trying
MAX_WORK = 600_000_000  # some seconds. Counted, not timed, so that every machine agrees
WORK_PER_STATE = 200  # for each node and value
MAX_SLOTS = 2**25  # 800 MB
TOO_LARGE = "This problem is too large for the exact solver. Use method='best'."

_given_up: WeakSet[Problem] = WeakSet()  # so that nobody waits twice for the same refusal


def _log10_states(problem: Problem) -> float:
    """At most this many states can be reached."""
    sizes = np.sort(problem.model.value_count[problem.model.cost < np.inf])[::-1]
    limit = problem.click_limit
    capped = log10(comb(len(sizes), limit)) + np.log10(sizes[:limit] + 1).sum()
    return float(min(capped, np.log10(sizes + 1).sum()))


class ExactStrategy(GreedyStrategy):
    """Solves on creation: `value` is the optimal score in the problem that it believes.

    States off the optimal path are solved when they are first met. In a world that it doesn't
    believe in, those can be far more work than the problem was, and `best` then stands in.
    """

    method = "exact"

    def __init__(self, problem: Problem, robust: bool = True) -> None:
        super().__init__(problem, robust)
        believed, model = self.believed, self.believed.model
        hopeless = problem.graph.route_counts[-1] > MAX_ROUTES or believed in _given_up
        if hopeless or _log10_states(believed) > MAX_LOG10_STATES:
            raise TooLargeError(TOO_LARGE)
        self._alphabets = [
            row[:count].tolist() for row, count in zip(model.values, model.value_count)
        ]
        self._routes, self._bounds = build_routes(believed), build_bounds(believed, self._alphabets)
        self._stack = new_stack(model, self._routes, problem.click_limit + 1)
        self._memo, self._allowance = new_memo(2**14), 2 * MAX_WORK
        self._stand_in: BestStrategy | None = None
        try:
            self.value = float(self.values(nothing_seen(problem))[0])
        except TooLargeError:
            _given_up.add(believed)
            raise

    def values(self, seen: np.ndarray, max_work: int = MAX_WORK) -> np.ndarray:
        """The optimal expected reward from each state, less the cost of the clicks to come."""
        self._admit(seen)
        model, values, done = self.believed.model, np.empty(len(seen)), 0
        task = model, self._routes, self._bounds, self.problem.click_limit
        space = self._stack, new_scratch(model, self._routes)
        while True:
            done += solve_states(*task, seen[done:], values[done:], self._memo, *space, max_work)
            if done == len(seen):
                return values
            if self._memo.counters[1] > max_work or len(self._memo.gains) >= MAX_SLOTS:
                raise TooLargeError(TOO_LARGE)
            full, self._memo = self._memo, new_memo(min(MAX_SLOTS, 4 * len(self._memo.gains)))
            copy_memo(full, self._memo)

    def action_values(self, seen: np.ndarray) -> np.ndarray:
        return self._values_of_actions(seen, only_best=True)

    def all_action_values(self, seen: np.ndarray) -> np.ndarray:
        states, numbers = distinct(seen)
        return np.asarray(self._values_of_actions(states, only_best=False)[numbers])

    def _values_of_actions(self, seen: np.ndarray, only_best: bool) -> np.ndarray:
        # Solving a state again costs a little even when its value is known.
        self._allowance += WORK_PER_STATE * seen.size * self.believed.model.values.shape[1]
        if self._stand_in is None:
            try:
                return self._q(seen, only_best)
            except TooLargeError:
                self._stand_in = BestStrategy(self.problem, self.robust)
        return self._stand_in.action_values(seen)

    def _q(self, seen: np.ndarray, only_best: bool) -> np.ndarray:
        model, hidden = self.believed.model, np.isnan(seen)
        q = np.full((len(seen), seen.shape[1] + 1), -np.inf)
        q[:, -1] = (self.worths(seen) * self.on_route(seen)).sum(axis=1)
        may_click = (~hidden).sum(axis=1, keepdims=True) < self.problem.click_limit
        wanted = hidden & may_click & (model.cost < np.inf)
        if only_best:
            # Seeing a node that can't repay its click would start a whole new problem, for nothing.
            wanted &= ~settled_nodes(model)
            best, limits = self.values(seen, self._allowance), np.where(wanted, np.inf, -np.inf)
            all_click_bounds(model, self._bounds, seen, self._stack, limits)
            wanted = limits >= best[:, None] - 2 * TIE - 1e-12 * abs(self._bounds.top)
        rows, nodes = np.nonzero(wanted)
        click, after, chance = successors(model, seen, rows, nodes)
        q[rows, nodes] = np.bincount(click, chance * self.values(after, self._allowance), len(rows))
        q[rows, nodes] -= model.cost[nodes]
        return q

    def known_score(self, problem: Problem) -> float | None:
        return self.value if problem == self.believed else None

    def _admit(self, seen: np.ndarray) -> None:
        """Extend the bound's tables to values that no believed world allows."""
        novel = ~np.isnan(seen)
        for column in self._bounds.alphabet.T:
            novel &= seen != column
        if len(self._bounds.cdf) and novel.any():
            for node, alphabet in enumerate(self._alphabets):
                alphabet += np.unique(seen[novel[:, node], node]).tolist()
            self._bounds = build_bounds(self.believed, self._alphabets)


def optimum(problem: Problem) -> float | None:
    """The Bayes-optimal score, or None where the exact solver doesn't fit."""
    try:
        return ExactStrategy(problem).value
    except TooLargeError:
        return None
