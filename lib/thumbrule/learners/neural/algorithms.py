"""The two learners: how each explores, which episodes it learns from, and its loss."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable

import numpy as np
from torch import Tensor

from thumbrule.learners.neural.experience import Experience, greedy, lambda_returns
from thumbrule.learners.neural.networks import FORBIDDEN, Network

CRITIC_WEIGHT = 0.25


class Learner(ABC):
    def __init__(self, network: Network) -> None:
        self.network, self.recipe = network, network.recipe
        self.exploration = self.recipe.exploration[0]
        self.replay: deque[Experience] = deque(maxlen=self.recipe.buffer // self.recipe.batch)

    @abstractmethod
    def explore(self, scores: np.ndarray, rng: np.random.Generator) -> np.ndarray: ...

    @abstractmethod
    def lessons(self, fresh: Experience, rng: np.random.Generator) -> Iterable[Experience]:
        """The batches to update on, after a round of play."""

    @abstractmethod
    def loss(self, batch: Experience) -> Tensor: ...

    def _of_actions(self, table: Tensor, batch: Experience) -> Tensor:
        return table.gather(1, self.network.tensor(batch.actions[:, None]))[:, 0]


class Drqn(Learner):
    """Algorithm 2: ε-greedy Q-learning on replayed episodes. With λ > 0 it is Peng's Q(λ)."""

    def explore(self, scores: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        at_random = greedy(rng.random(scores.shape) + (scores > FORBIDDEN))
        return np.where(rng.random(len(scores)) < self.exploration, at_random, greedy(scores))

    def lessons(self, fresh: Experience, rng: np.random.Generator) -> Iterable[Experience]:
        self.replay.extend(fresh.batches(self.recipe.batch))
        updates = self.recipe.actors // self.recipe.batch
        return [self.replay[index] for index in rng.integers(len(self.replay), size=updates)]

    def loss(self, batch: Experience) -> Tensor:
        q, _ = self.network(batch.observation, batch.turns, batch.episodes)
        targets = lambda_returns(batch, q.detach().cpu().numpy().max(axis=1), self.recipe)
        errors = self._of_actions(q, batch) - self.network.tensor(targets)
        return errors.square().sum() / self.recipe.batch


class MetaRl(Learner):
    """Advantage actor-critic. As in A3C, the actors' updates land one after another."""

    def explore(self, scores: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return greedy(scores + rng.gumbel(size=scores.shape))  # a draw from the softmax

    def lessons(self, fresh: Experience, rng: np.random.Generator) -> Iterable[Experience]:
        return fresh.batches(self.recipe.batch)

    def loss(self, batch: Experience) -> Tensor:
        logits, values = self.network(batch.observation, batch.turns, batch.episodes)
        targets = lambda_returns(batch, values.detach().cpu().numpy(), self.recipe)
        advantages, log_policy = self.network.tensor(targets) - values, logits.log_softmax(dim=1)
        actor = -(advantages.detach() * self._of_actions(log_policy, batch)).sum()
        entropy = -(logits.softmax(dim=1) * log_policy).sum()
        critic = advantages.square().sum()
        loss: Tensor = actor + CRITIC_WEIGHT * critic - self.exploration * entropy
        return loss / self.recipe.batch


LEARNERS: dict[str, type[Learner]] = {"drqn": Drqn, "meta_rl": MetaRl}
