"""What every planning strategy and every aid has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from thumbrule.planning.beliefs import nothing_seen, read_seen, state_of, worths
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import best_routes

NO_CLICK = -1


class Policy(ABC):
    """A rule for clicking, on batches of belief states. Action n, after the n nodes, is to stop."""

    problem: Problem
    remembers_last_click: bool = False
    slowness: float = 1.0  # of a decision, against a cheap one: scoring affords fewer of these

    @property
    def is_predictable(self) -> bool:
        """Whether `act` gives all that it may do, and the same each time."""
        return True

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

    def worths(self, seen: np.ndarray) -> np.ndarray:
        """[row, node]: what each node counts for when the route is chosen."""
        return worths(self.problem.model, seen)

    def known_score(self, problem: Problem) -> float | None:
        """The exact score in `problem`, if it is known without playing."""
        return None

    def promise(self, seen: np.ndarray) -> np.ndarray | None:
        """[row]: roughly what its further clicks will gain, if it has a view on that.

        It only serves to take noise out of a simulated score, so it need not be right.
        """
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
        """The route that it would take now.

        Parameters
        ----------
        seen : mapping of str to float
            The values seen so far, by node.

        Returns
        -------
        list of str
            Its nodes in order, the start left out.

        Examples
        --------
        >>> import thumbrule
        >>> thumbrule.discover(thumbrule.load("increasing")).route({"B4": 48})
        ['B1', 'B2', 'B4']
        """
        nodes = np.flatnonzero(self.on_route(state_of(self.problem, seen))[0])
        return [self.problem.nodes[n] for n in sorted(nodes, key=self.problem.graph.depth.item)]
