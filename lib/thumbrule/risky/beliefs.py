"""What players believe about the law of the payoffs: one row for each game, or each description."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from thumbrule.jit import kernel
from thumbrule.risky.task import ALL, BINS, Rows


@dataclass(frozen=True)
class Beliefs:
    """Each row of `weights`, once normalised, is taken as the true law whatever turns up."""

    weights: np.ndarray

    def __len__(self) -> int:
        return len(self.weights)

    def take(self, rows: np.ndarray | list[int]) -> Self:
        return replace(self, weights=self.weights[rows].astype(float))

    def laws(self, rows: Rows = ALL) -> np.ndarray:
        """The chance that the next payoff falls in each bin."""
        weights = self.weights[rows]
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def laws_after(self, rows: Rows) -> np.ndarray:
        """[row, bin]: what `laws` will be after a payoff in that bin."""
        return self.laws(rows)[:, None].repeat(BINS, axis=1)

    def observe(self, rows: np.ndarray, bins: np.ndarray) -> None:
        """Update these rows in place."""

    def draw_laws(self, rng: np.random.Generator) -> np.ndarray:
        """For each row, a law that may be the true one."""
        return self.laws()


class DirichletBeliefs(Beliefs):
    """The weights are Dirichlet parameters, and a payoff seen adds 1 to its bin (Algorithm 1)."""

    def laws_after(self, rows: Rows) -> np.ndarray:
        after = self.weights[rows][:, None] + np.eye(BINS)
        return np.asarray(after / after.sum(axis=2, keepdims=True))

    def observe(self, rows: np.ndarray, bins: np.ndarray) -> None:
        self.weights[rows, bins] += 1

    def draw_laws(self, rng: np.random.Generator) -> np.ndarray:
        masses = rng.gamma(self.weights)
        return np.asarray(masses / masses.sum(axis=1, keepdims=True))


@kernel(fastmath=True)
def _reweigh(
    weights: np.ndarray, laws: np.ndarray, by_bin: np.ndarray, rows: np.ndarray, bins: np.ndarray
) -> None:
    """Bayes' rule, in place. `by_bin` is [bin, member of the family]."""
    for index, row in enumerate(rows):
        seen = bins[index]
        scale = 1 / laws[row, seen]
        for member in range(weights.shape[1]):
            weights[row, member] *= by_bin[seen, member] * scale
        for i in range(BINS):
            chance = 0.0
            for member in range(weights.shape[1]):
                chance += weights[row, member] * by_bin[i, member]
            laws[row, i] = chance


@dataclass(frozen=True)
class MixtureBeliefs(Beliefs):
    """The weights are the probabilities of the laws in `family`, and follow Bayes' rule.

    A Dirichlet learns about one bin at a time. Here a few small payoffs also make large ones
    less likely, because they point to a narrow law.
    """

    family: np.ndarray

    @cached_property
    def _laws(self) -> np.ndarray:
        return np.asarray(self.weights @ self.family)

    @cached_property
    def _pairs(self) -> np.ndarray:
        return np.asarray(
            np.einsum("li,lj->lij", self.family, self.family).reshape(-1, BINS * BINS)
        )

    def laws(self, rows: Rows = ALL) -> np.ndarray:
        return self._laws[rows]

    def laws_after(self, rows: Rows) -> np.ndarray:
        after = (self.weights[rows] @ self._pairs).reshape(-1, BINS, BINS)
        return np.asarray(after / after.sum(axis=2, keepdims=True))

    def observe(self, rows: np.ndarray, bins: np.ndarray) -> None:
        _reweigh(self.weights, self._laws, self.family.T.copy(), rows, bins)

    def draw_laws(self, rng: np.random.Generator) -> np.ndarray:
        passed = self.weights[:, :-1].cumsum(axis=1) <= rng.random((len(self), 1))
        return np.asarray(self.family[passed.sum(axis=1)])
