"""What a strategy knows about the payoffs before its first click, for each of some descriptions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from thumbrule.risky.task import Games, Task


@dataclass(frozen=True)
class Beliefs:
    """`counts` (descriptions, 10) start each game; `draws` (descriptions, n, 10) are the laws
    that training samples its trials from. A true law is in neither, unless it is `fixed` here.
    """

    counts: np.ndarray
    draws: np.ndarray
    learns: bool

    @classmethod
    def fixed(cls, counts: np.ndarray) -> "Beliefs":
        """Each row is taken as the truth, whatever turns up."""
        counts = np.array(counts, dtype=float, ndmin=2)
        laws = counts / counts.sum(axis=1, keepdims=True)
        return cls(laws, laws[:, None], learns=False)

    @classmethod
    def uncertain(cls, dirichlets: Sequence[np.ndarray], draws: Sequence[np.ndarray]) -> "Beliefs":
        """Dirichlet beliefs, which each payoff seen updates."""
        fewest = min(map(len, draws))
        return cls(np.array(dirichlets), np.array([laws[:fewest] for laws in draws]), learns=True)

    def __len__(self) -> int:
        return len(self.counts)

    def only(self, description: int) -> "Beliefs":
        return Beliefs(self.counts[[description]], self.draws[[description]], self.learns)

    def draw_laws(self, described: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self.draws[described, rng.integers(self.draws.shape[1], size=len(described))]

    def games(self, task: Task, trials: np.ndarray, described: np.ndarray) -> Games:
        return Games(task, trials, self.counts[described], self.learns)

    def deal(self, task: Task, games: int, rng: np.random.Generator) -> tuple[Games, np.ndarray]:
        """Games to train on, and the law that each was drawn from."""
        described = rng.integers(len(self), size=games)
        laws = self.draw_laws(described, rng)
        return self.games(task, task.draw_trials(laws, rng), described), laws
