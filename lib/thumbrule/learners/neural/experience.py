"""Playing episodes with a network, and the returns that they teach."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thumbrule.learners.neural.arena import Arena, Observation
from thumbrule.learners.neural.networks import Network
from thumbrule.learners.neural.recipes import Recipe

Select = Callable[[np.ndarray], np.ndarray]  # from [row, action] scores to actions


class Experience(NamedTuple):
    """One row for each turn: episode by episode, and in order within each."""

    observation: Observation
    actions: np.ndarray
    rewards: np.ndarray
    turns: np.ndarray

    @property
    def episodes(self) -> np.ndarray:
        return np.asarray(np.cumsum(self.turns == 0) - 1)

    def columns(self) -> tuple[np.ndarray, ...]:
        return (*self.observation, *self[1:])

    @classmethod
    def from_columns(cls, columns: Sequence[np.ndarray]) -> "Experience":
        return cls(Observation(*columns[:-3]), *columns[-3:])

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        return cls.from_columns([np.concatenate(c) for c in zip(*(p.columns() for p in parts))])

    def take(self, rows: np.ndarray | slice) -> "Experience":
        return self.from_columns([column[rows] for column in self.columns()])

    def batches(self, episodes: int) -> Iterator["Experience"]:
        starts = np.flatnonzero(self.turns == 0)[::episodes].tolist()
        return (self.take(slice(*ends)) for ends in zip(starts, [*starts[1:], None]))


def greedy(scores: np.ndarray) -> np.ndarray:
    """The first of the best actions. Scores of like cells differ by rounding, which is ignored."""
    return np.asarray((scores >= scores.max(axis=1, keepdims=True) - 1e-5).argmax(axis=1))


def gather(
    network: Network, arena: Arena, games: int, select: Select, rng: np.random.Generator
) -> tuple[Experience, float]:
    """Fresh episodes, and their mean score.

    The paper pays a click its cost, and stopping the chosen option's value. Otherwise each click
    is also paid the change that it makes to that value. The sum differs only by a constant, and
    the network need not learn what stopping is worth.
    """
    batch, rows, memory = arena.deal(games, rng), np.arange(games), network.blank_memory(games)
    turns: list[Experience] = []
    owners, total = [], 0.0
    while len(rows):
        observation = batch.observe(rows)
        scores, memory = network.step(observation, memory)
        actions = select(scores)
        going, before = actions < arena.shape.cells, batch.stop_values(rows)
        gains, costs = np.zeros((2, len(rows)))
        costs[going] = batch.cost(rows[going], actions[going])
        gains[going] = batch.click(rows[going], actions[going]) - before[going]
        total += (gains - costs).sum() + (0 if turns else before.sum())
        rewards = (~going * before if network.recipe.as_published else gains) - costs
        turn = np.full(len(rows), len(turns))
        turns.append(Experience(observation, actions, rewards / arena.unit, turn))
        owners.append(rows)
        rows, memory = rows[going], memory[going]
    by_episode = np.argsort(np.concatenate(owners), kind="stable")
    return Experience.joined(turns).take(by_episode), total / games


def lambda_returns(experience: Experience, values: np.ndarray, recipe: Recipe) -> np.ndarray:
    """G = r + γ · (V' + λ · (G' - V')), from the last turn back."""
    returns = experience.rewards.astype(np.float32)
    for turn in range(experience.turns.max(), 0, -1):
        rows = np.flatnonzero(experience.turns == turn)
        ahead = values[rows] + recipe.trace_decay * (returns[rows] - values[rows])
        returns[rows - 1] += recipe.discount * ahead
    return returns
