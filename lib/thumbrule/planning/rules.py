"""A user's own function of what has been seen, as a policy."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from thumbrule.errors import InputError, suggestion
from thumbrule.planning.distributions import tidy
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.simulation import simulate

Function = Callable[[dict[str, float]], str | None]


class FunctionPolicy(Policy):
    """It clicks what the function names, and takes the route that is best by the posterior."""

    remembers_last_click = True
    slowness = 30.0

    def __init__(self, function: Function, problem: Problem) -> None:
        self.function, self.problem = function, problem

    @cached_property
    def is_predictable(self) -> bool:
        """A function that draws lots can't be followed through its tree of states."""
        first, second = (simulate(self, self.problem, 100).clicks for _ in range(2))
        return np.array_equal(first, second)

    def initial_memory(self, rows: int) -> np.ndarray:
        """Each node's turn, which keeps the order of the clicks."""
        return np.zeros((rows, len(self.problem.nodes)))

    def _action(self, state: np.ndarray, turns: np.ndarray) -> int:
        nodes, weights = self.problem.nodes, self.problem.node_weights
        order = sorted(np.flatnonzero(~np.isnan(state)), key=turns.item)
        seen = {nodes[node]: tidy(state[node] / weights[node]) for node in order}
        name = self.function(dict(seen))
        if name is None:
            return len(nodes)
        if not isinstance(name, str) or name not in nodes:
            cure = suggestion(str(name), nodes)
            raise InputError(f"After {seen}, the rule gave {name!r}, which is no node. {cure}")
        if name in seen or self.problem.model.cost[nodes.index(name)] == np.inf:
            why = "was seen already" if name in seen else "can't be looked at"
            raise InputError(f"After {seen}, the rule gave '{name}', which {why}. None is to stop.")
        return nodes.index(name)

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        newest = np.arange(seen.shape[1]) == last[:, None]
        turns = np.where(newest, np.isfinite(seen).sum(axis=1, keepdims=True), memory)
        actions = np.array(list(map(self._action, seen, turns)), dtype=int)
        return actions[:, None] == np.arange(seen.shape[1] + 1), turns
