"""Risky choice, as a network sees it, and the policy that a trained network is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from thumbrule.learners.neural.arena import Observation, Shape, paper_cells
from thumbrule.learners.neural.experience import greedy
from thumbrule.learners.neural.networks import Network, one_thread
from thumbrule.learners.neural.risky_cells import FEATURES, UNIT, describe_cells
from thumbrule.learnt import Learnt
from thumbrule.risky.beliefs import Beliefs
from thumbrule.risky.games import Chooser, Games
from thumbrule.risky.task import MIDPOINTS, STOP, Task, expectations

_LANDMARKS = np.array([-40, 0, 20, 40, 60])  # a law is shown by its mean distance from each


class RiskyBatch:
    """Games whose dispersion and cost may differ from row to row."""

    def __init__(
        self, games: Games, alphas: np.ndarray, costs: np.ndarray, published: bool
    ) -> None:
        self.games, self.alphas, self.costs, self.published = games, alphas, costs, published

    def cost(self, rows: np.ndarray, cells: np.ndarray) -> np.ndarray:
        return np.asarray(self.costs[rows])

    def observe(self, rows: np.ndarray) -> Observation:
        games, task = self.games, self.games.task
        seen, laws = games.seen[rows], games.beliefs.laws(rows)
        hidden, means = np.isnan(seen), laws @ MIDPOINTS
        chances, values = expectations(seen, means, task.events)
        last = games.last_clicks(rows)
        reward = np.where(last == STOP, 0, -self.costs[rows])
        if self.published:
            expected = np.where(hidden, means[:, None], seen)
            expected[:, : task.events] = 100 * chances
            overview = np.zeros((len(rows), 0), np.float32)
            return Observation(paper_cells(expected, hidden), overview, hidden, last, reward)
        dispersion = 1 / (1 + self.alphas[rows])
        spreads = laws @ np.abs(MIDPOINTS[:, None] - _LANDMARKS)
        spreads -= np.abs(means[:, None] - _LANDMARKS)
        overview = np.column_stack(
            [
                2 * dispersion - 1,
                np.log(self.costs[rows] + 0.1),
                (values.max(axis=1) - means) / UNIT,
                2 * chances.max(axis=1),
                means / UNIT,
                2 * spreads / UNIT,
            ]
        )
        cells, allowed = np.zeros((*seen.shape, FEATURES), np.float32), np.empty_like(hidden)
        describe_cells(seen, means, chances, values, dispersion, cells, allowed)
        return Observation(cells, overview.astype(np.float32), allowed, last, reward / UNIT)

    def stop_values(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self.games.gamble_values(rows).max(axis=1))

    def click(self, rows: np.ndarray, cells: np.ndarray) -> np.ndarray:
        self.games.click(rows, cells)
        return self.stop_values(rows)


class RiskyArena:
    """Games drawn from the beliefs, in tasks of one size."""

    def __init__(self, tasks: Sequence[Task], beliefs: Beliefs, published: bool = False) -> None:
        self.tasks, self.beliefs, self.published = tasks, beliefs, published
        self.unit = 1.0 if published else UNIT
        cells, overview, *_ = self.deal(1, np.random.default_rng(0)).observe(np.arange(1))
        self.shape = Shape(
            tasks[0].cells, cells.shape[2], overview.shape[1], tasks[0].events, False
        )

    def deal(self, games: int, rng: np.random.Generator) -> RiskyBatch:
        beliefs = self.beliefs.take(rng.integers(len(self.beliefs), size=games))
        laws, which = beliefs.draw_laws(rng), rng.integers(len(self.tasks), size=games)
        trials = np.empty((games, self.tasks[0].cells))
        for index, task in enumerate(self.tasks):
            trials[which == index] = task.draw_trials(laws[which == index], rng)
        alphas, costs = np.array([(task.alpha, task.cost) for task in self.tasks])[which].T
        return RiskyBatch(Games(self.tasks[0], trials, beliefs), alphas, costs, self.published)


@dataclass(frozen=True)
class NetworkPolicy:
    """Takes the network's highest-scoring action."""

    network: Network

    def stored(self) -> Learnt:
        return self.network.stored()

    def start(self, games: Games) -> Chooser:
        task, memory = games.task, self.network.blank_memory(len(games))
        alphas, costs = np.full(len(games), task.alpha), np.full(len(games), task.cost)
        batch = RiskyBatch(games, alphas, costs, self.network.recipe.as_published)

        def choose(rows: np.ndarray) -> np.ndarray:
            with one_thread():
                scores, memory[rows] = self.network.step(batch.observe(rows), memory[rows])
            actions = greedy(scores)
            return np.where(actions < task.cells, actions, STOP)

        return choose
