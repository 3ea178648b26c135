"""What every planning strategy and every aid has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from thumbrule.planning.beliefs import nothing_seen, read_seen, worths
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import TIE, best_routes

NO_CLICK = -1


class Policy(ABC):
    """A rule for clicking, on batches of belief states. Action n, after the n nodes, is to stop."""

    problem: Problem
    remembers_last_click: bool = False
    slowness: float = 1.0  # of a decision, against a cheap one: scoring affords fewer of these

    def initial_memory(self, rows: int) -> np.ndarray:
        """[row, anything] as floats: a procedure's step, say, or a network's hidden state."""
        return np.zeros((rows, 0))

    @abstractmethod
    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """[row, action] weights, such as a mask of equally likely actions, and the next memory.

        `last` is the node clicked last, or NO_CLICK. Callers enforce the limit on clicks.
        """

    @abstractmethod
    def worths(self, seen: np.ndarray) -> np.ndarray:
        """[row, node]: what each node counts for when the route is chosen."""

    def known_score(self, problem: Problem) -> float | None:
        """The exact score in `problem`, if it is known without playing."""
        return None

    def marks(self) -> np.ndarray | None:
        """[node, anything] by which it tells apart nodes that the problem treats alike.

        None if it may tell any two apart, as by taking the first of equals.
        """
        return None

    def on_route(self, seen: np.ndarray) -> np.ndarray:
        return best_routes(self.problem.graph.edges, self.worths(seen))

    def permitted(self, seen: Mapping[str, float]) -> list[str | None]:
        """The actions after the clicks in `seen`, replayed in order. None is to stop."""
        clicks = read_seen(self.problem, seen)
        if len(clicks) >= self.problem.click_limit:
            return [None]
        state, memory = nothing_seen(self.problem), self.initial_memory(1)
        last = np.array([NO_CLICK])
        for node, value in clicks:
            if memory.size:
                _, memory = self.act(state, last, memory)
            state[0, node], last[0] = value, node
        weights, _ = self.act(state, last, memory)
        return [name for name, weight in zip((*self.problem.nodes, None), weights[0]) if weight]

    def route(self, seen: Mapping[str, float]) -> list[str]:
        """The nodes that it would travel now, the start left out."""
        state = nothing_seen(self.problem)
        for node, value in read_seen(self.problem, seen):
            state[0, node] = value
        nodes = np.flatnonzero(self.on_route(state)[0])
        return [self.problem.nodes[n] for n in sorted(nodes, key=self.problem.graph.depth.item)]


class Strategy(Policy):
    """A discovered policy. It believes the posterior if robust, and else the description."""

    method: ClassVar[str]

    def __init__(self, problem: Problem, robust: bool) -> None:
        self.problem, self.robust = problem, robust
        self.believed = problem if robust else problem.as_described()

    def worths(self, seen: np.ndarray) -> np.ndarray:
        return worths(self.believed.model, seen)

    def next_click(self, seen: Mapping[str, float]) -> str | None:
        """A node's name, or None to stop. `seen` maps nodes to values, in the order clicked."""
        return self.permitted(seen)[0]

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """What was learnt: settings that JSON can hold, and named arrays."""
        return {}, {}

    def save(self, path: str | Path) -> None:
        """Write one file, problem included, for `thumbrule.load_strategy`."""
        from thumbrule.planning.saving import save_strategy

        save_strategy(self, Path(path))

    def __repr__(self) -> str:
        kind = "robust" if self.robust else "non-robust"
        return f"<Strategy for {self.problem.name!r}: {kind}, method {self.method!r}>"

    def _repr_html_(self) -> str:
        from thumbrule.planning.display import strategy_html

        return strategy_html(self)


class GreedyStrategy(Strategy):
    """A strategy that takes the action of highest value."""

    @abstractmethod
    def action_values(self, seen: np.ndarray) -> np.ndarray:
        """[row, action]. Only the best need be exact; seen nodes have -inf."""

    def best_actions(self, seen: np.ndarray) -> np.ndarray:
        values = self.action_values(seen)
        return values >= values.max(axis=1, keepdims=True) - TIE

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        # Ties go to stopping, then to the first node.
        best = self.best_actions(seen)
        action = np.where(best[:, -1], seen.shape[1], best.argmax(axis=1))
        return action[:, None] == np.arange(best.shape[1]), memory


class RandomStrategy(Strategy):
    """Uniform over the hidden nodes and stopping."""

    method = "random"

    def __init__(self, problem: Problem, robust: bool, seed: int = 0) -> None:
        super().__init__(problem, robust)
        self._rng = np.random.default_rng(seed)

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        allowed = np.ones((len(seen), seen.shape[1] + 1), dtype=bool)
        allowed[:, :-1] = np.isnan(seen)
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


def demonstrator(strategy: Strategy) -> Policy:
    return Demonstrator(strategy) if isinstance(strategy, GreedyStrategy) else strategy
