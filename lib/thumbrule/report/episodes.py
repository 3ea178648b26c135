"""Mehta et al.'s comparison of two samples of episode returns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

Z_95 = 1.96


class Moments(NamedTuple):
    n: int
    mean: float
    variance: float

    @property
    def se(self) -> float:
        return float(np.sqrt(self.variance / self.n))


def moments(returns: ArrayLike | Moments) -> Moments:
    if isinstance(returns, Moments):
        return returns
    sample = np.asarray(returns, dtype=float)
    return Moments(sample.size, float(sample.mean()), float(sample.var(ddof=1)))


def compare_returns(without: ArrayLike | Moments, with_: ArrayLike | Moments) -> dict[str, float]:
    """Means, 95% half-widths and the two-sided pooled t test, `without` minus `with_`."""
    a, b = moments(without), moments(with_)
    t, p = stats.ttest_ind_from_stats(a.mean, a.variance**0.5, a.n, b.mean, b.variance**0.5, b.n)
    return {
        "mean_without": a.mean,
        "half_width_without": Z_95 * a.se,
        "mean_with": b.mean,
        "half_width_with": Z_95 * b.se,
        "t": float(t),
        "df": a.n + b.n - 2,
        "p": float(p),
        "d": abs(a.mean - b.mean) / ((a.variance + b.variance) / 2) ** 0.5,
    }


def standard_errors(comparison: dict[str, float]) -> dict[str, float | None]:
    """How far each figure of `compare_returns` differs between two runs of the same size."""
    n = comparison["df"] / 2 + 1
    one_run = {
        "mean_without": comparison["half_width_without"] / Z_95,
        "half_width_without": comparison["half_width_without"] / (2 * n) ** 0.5,
        "mean_with": comparison["half_width_with"] / Z_95,
        "half_width_with": comparison["half_width_with"] / (2 * n) ** 0.5,
        "t": 1.0,
        "d": (2 / n) ** 0.5,
    }
    return {key: one_run[key] * 2**0.5 if key in one_run else None for key in comparison}
