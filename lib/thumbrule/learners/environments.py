"""Both tasks as Gymnasium environments, for learners from elsewhere."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from thumbrule.errors import InputError
from thumbrule.learners.neural.arena import Arena, Batch
from thumbrule.learners.neural.planning import PlanningArena
from thumbrule.learners.neural.risky import RiskyArena
from thumbrule.learners.risky import believe
from thumbrule.planning.problem import Problem
from thumbrule.risky.task import LOWEST, Task

_ROW = np.array([0])


class ClickEnv(gymnasium.Env):
    """Action i < n reveals cell i at a cost, and action n stops and earns the expected payoff.

    The observation is each cell's expected value, then for each cell 1 if it has been seen. A
    masked click costs as much as any other and reveals nothing. After 2n steps the episode is
    truncated, which only masked clicks can bring about.
    """

    def __init__(self, arena: Arena, largest_value: float) -> None:
        self.arena, self.cells = arena, arena.shape.cells
        self.action_space = spaces.Discrete(self.cells + 1)
        ends = np.repeat([[-largest_value, 0], [largest_value, 1]], self.cells, axis=1)
        self.observation_space = spaces.Box(*ends.astype(np.float32))
        self._game: Batch | None = None
        self._steps, self._mask = 0, np.ones(self.cells + 1, bool)

    def action_masks(self) -> np.ndarray:
        """The actions that are of any use now. `info["action_mask"]` has them as int8."""
        return self._mask.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        self._game, self._steps = self.arena.deal(1, self.np_random), 0
        return self._observe(self._game)

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if (game := self._game) is None:
            raise gymnasium.error.ResetNeeded("No episode is under way: call reset().")
        if not self.action_space.contains(action):
            raise InputError(f"An action is a whole number from 0 to {self.cells}, not {action!r}.")
        self._steps += 1
        stopped = bool(action == self.cells)
        truncated = not stopped and self._steps >= 2 * self.cells
        if not stopped and self._mask[action]:
            game.click(_ROW, np.array([action]))
        if stopped or truncated:
            self._game = None
        reward = game.stop_values(_ROW)[0] if stopped else -self._cost(game, action)
        observation, info = self._observe(game)
        return observation, float(reward), stopped, truncated, info

    def _cost(self, game: Batch, action: int) -> float:
        """A cell that can never be clicked is charged like the dearest that can."""
        costs = game.cost(np.zeros(self.cells, int), np.arange(self.cells))
        return float(min(costs[action], costs.max(initial=0, where=costs < np.inf)))

    def _observe(self, game: Batch) -> tuple[np.ndarray, dict[str, Any]]:
        observation = game.observe(_ROW)
        values, flags = observation.cells[0].T
        self._mask = np.append(observation.allowed[0], True)
        return np.append(values, flags > 0), {"action_mask": self._mask.astype(np.int8)}


class PlanningEnv(ClickEnv):
    """Cells are `problem.nodes`. Episodes come from the posterior, or else from the description.

    Parameters
    ----------
    problem : Problem
    robust : bool

    Examples
    --------
    >>> import thumbrule
    >>> env = PlanningEnv(thumbrule.load("web"))
    >>> observation, info = env.reset(seed=0)
    >>> env.step(0)[1]
    -1.0
    """

    def __init__(self, problem: Problem, robust: bool = True) -> None:
        models = problem.model, problem.as_described().model
        largest = max(float(np.abs(model.values).max()) for model in models)
        super().__init__(PlanningArena([problem], robust, published=True), largest or 1)


class RiskyChoiceEnv(ClickEnv):
    """Cells are `task.cell_names`, with probabilities in percent. See `learners.risky.discover`.

    Parameters
    ----------
    counts : array_like
        Ten counts that describe the payoffs.
    task : Task, optional
    robust : bool
    biases : array_like, optional

    Examples
    --------
    >>> env = RiskyChoiceEnv([0, 0, 2, 8, 15, 15, 8, 2, 0, 0], robust=False)
    >>> int(env.action_space.n)
    33
    """

    def __init__(
        self,
        counts: ArrayLike,
        task: Task | None = None,
        robust: bool = True,
        biases: ArrayLike | None = None,
    ) -> None:
        arena = RiskyArena([task or Task()], believe(counts, robust, biases), published=True)
        super().__init__(arena, -LOWEST)
