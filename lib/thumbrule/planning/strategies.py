"""Discovered planning policies: what they believe, and how they break ties."""

from abc import abstractmethod
from collections.abc import Mapping

import numpy as np

from thumbrule.learnt import Learnt
from thumbrule.planning.beliefs import state_of, worths
from thumbrule.planning.distinct import distinct
from thumbrule.planning.io.saving import problem_to_json
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import TIE
from thumbrule.storage import Stored
from thumbrule.strategy import Strategy


class PlanningStrategy(Policy, Strategy):
    """A discovered policy. It believes the posterior if robust, and else the description."""

    def __init__(self, problem: Problem, robust: bool) -> None:
        self.problem, self.robust = problem, robust
        self.believed = problem if robust else problem.as_described()

    def worths(self, seen: np.ndarray) -> np.ndarray:
        return worths(self.believed.model, seen)

    def next_click(self, seen: Mapping[str, float]) -> str | None:
        return self.permitted(seen)[0]

    def learnt(self) -> Learnt:
        """What its method needs to make it again."""
        return Learnt({}, {})

    def stored(self) -> Stored:
        learnt, arrays = self.learnt()
        settings = {"method": self.method, "robust": self.robust, "learnt": learnt}
        return Stored("planning", settings | {"problem": problem_to_json(self.problem)}, arrays)

    @property
    def subject(self) -> str:
        return repr(self.problem.name)


class GreedyStrategy(PlanningStrategy):
    """A strategy that takes the action of highest value."""

    @abstractmethod
    def action_values(self, seen: np.ndarray) -> np.ndarray:
        """[row, action]. Only the best need be exact; seen nodes have -inf."""

    def all_action_values(self, seen: np.ndarray) -> np.ndarray:
        """The same, with no action left out for being clearly worse."""
        return self.action_values(seen)

    def click_values(self, seen: Mapping[str, float]) -> dict[str | None, float]:
        """What each next click, and stopping, is worth if the strategy goes on from there.

        A click's regret is the highest of these less its own. They are the true Q-values for the
        method `exact`, and estimates for `best`. For `bmps` and `myopic` they are gains over
        stopping, as those methods reckon them.

        Parameters
        ----------
        seen : mapping of str to float
            The values seen so far, by node.

        Returns
        -------
        dict
            By node, and None for stopping. What was paid for `seen` is not taken off.

        Examples
        --------
        >>> import thumbrule
        >>> values = thumbrule.discover(thumbrule.load("increasing")).click_values({"A3": 48})
        >>> values[None], round(values["B1"], 2)
        (48.0, 47.19)
        """
        state = state_of(self.problem, seen)
        *values, stop = self.all_action_values(state)[0].tolist()
        may_click = len(seen) < self.problem.click_limit
        named = zip(self.problem.nodes, values if may_click else [])
        return {name: value for name, value in named if value > -np.inf} | {None: stop}

    def best_actions(self, seen: np.ndarray) -> np.ndarray:
        states, numbers = distinct(seen)
        values = self.action_values(states)
        return np.take(values >= values.max(axis=1, keepdims=True) - TIE, numbers, axis=0)

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        # Ties go to stopping, then to the first node.
        best = self.best_actions(seen)
        action = np.where(best[:, -1], seen.shape[1], best.argmax(axis=1))
        return np.eye(best.shape[1], dtype=bool).take(action, axis=0), memory


class RandomStrategy(PlanningStrategy):
    """Uniform over the hidden nodes and stopping."""

    method = "random"

    def __init__(self, problem: Problem, robust: bool, seed: int = 0) -> None:
        super().__init__(problem, robust)
        self._rng = np.random.default_rng(seed)

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        allowed = np.ones((len(seen), seen.shape[1] + 1), dtype=bool)
        allowed[:, :-1] = np.isnan(seen) & (self.problem.model.cost < np.inf)
        return allowed, memory

    def next_click(self, seen: Mapping[str, float]) -> str | None:
        actions = self.permitted(seen)
        return actions[self._rng.integers(len(actions))]


class Demonstrator(Policy):
    """A greedy strategy as it demonstrates: ties are broken at random."""

    def __init__(self, strategy: GreedyStrategy) -> None:
        self.strategy, self.problem = strategy, strategy.problem

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return self.strategy.best_actions(seen), memory

    def worths(self, seen: np.ndarray) -> np.ndarray:
        return self.strategy.worths(seen)


def demonstrator(strategy: PlanningStrategy) -> Policy:
    return Demonstrator(strategy) if isinstance(strategy, GreedyStrategy) else strategy
