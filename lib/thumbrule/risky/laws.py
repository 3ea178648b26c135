"""Binned stable laws, and the Dirichlet distributions fitted to them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

from thumbrule.risky.task import BIN_WIDTH, MIDPOINTS

# The authors' prior over laws: their fit to 1,360 stable laws from these ranges.
PRIOR = np.array([2.0438, 1.2574, 2.251, 5.2849, 14.4972, 25.8964, 13.8111, 2.9021, 0.9578, 0.9517])
PRIOR_RANGES = {
    "stability": (1.2, 1.8),
    "skewness": (-0.8, -0.4),
    "scale": (0.08, 0.2),
    "mean payoff": (1.0, 14.0),
}

_INNER_EDGES = (MIDPOINTS[1:] - BIN_WIDTH / 2) / 100


class Stable(NamedTuple):
    """A stable distribution in SciPy's S1 form, in units of 100 points."""

    stability: float
    skewness: float
    location: float
    scale: float

    def law(self) -> np.ndarray:
        """The mass in each bin. The outer bins take the tails."""
        return np.asarray(np.diff(stats.levy_stable.cdf(_INNER_EDGES, *self), prepend=0, append=1))


def _stocks(scales: dict[float, float]) -> tuple[Stable, ...]:
    return tuple(
        Stable(stability, -0.7, location * multiple, scale)
        for stability, location in {1.2: -0.07, 1.4: 0.01, 1.6: 0.025}.items()
        for scale, multiple in scales.items()
    )


BENCHMARK_STOCKS = _stocks({0.08: 1.0, 0.13: 1.5, 0.18: 2.0})
NARROW_STOCKS = _stocks({0.03: 0.5})  # only the bias study showed these


def laws_of(stocks: Sequence[Stable]) -> np.ndarray:
    return np.array([stock.law() for stock in stocks])


def total_variation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray(np.abs(first - second).sum(axis=-1) / 2)


def match_moments(laws: np.ndarray) -> np.ndarray:
    """The Dirichlet parameters that give a sample's mean and total variance."""
    mean = laws.mean(axis=0)
    return np.asarray(mean * ((mean * (1 - mean)).sum() / laws.var(axis=0).sum() - 1))


def fit_dirichlet(laws: np.ndarray) -> np.ndarray:
    """The maximum-likelihood Dirichlet parameters for a sample of laws."""
    mean_log = np.log(laws).mean(axis=0)

    def loss(log_counts: np.ndarray) -> tuple[float, np.ndarray]:
        counts = np.exp(log_counts)
        value = special.gammaln(counts).sum() - special.gammaln(counts.sum()) - counts @ mean_log
        return value, counts * (special.digamma(counts) - special.digamma(counts.sum()) - mean_log)

    return np.asarray(
        np.exp(optimize.minimize(loss, np.log(match_moments(laws)), jac=True, tol=1e-8).x)
    )


@cache
def stable_family(size: int = 256) -> np.ndarray:
    """Stable laws spread evenly over the prior's ranges."""
    points = stats.qmc.Halton(len(PRIOR_RANGES), seed=0).random(size)
    stocks = []
    for stability, skewness, scale, mean in stats.qmc.scale(points, *zip(*PRIOR_RANGES.values())):
        # Truncation moves the mean, so shift each law by what is missing from the wanted one.
        centred = Stable(stability, skewness, 0.0, scale)
        stocks.append(centred._replace(location=(mean - centred.law() @ MIDPOINTS) / 100))
    return laws_of(stocks)
