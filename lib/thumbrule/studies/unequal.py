"""Two tests that allow groups to differ in size and spread, and that pingouin lacks."""

from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

PERMUTED_BELOW = 20  # people in the smaller group
TINY = 5
PERMUTATIONS = 4999


def _placements(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each value, the share of the other group below it. Ties count half."""
    nx, ny = x.shape[-1], y.shape[-1]
    ranks = stats.rankdata(np.concatenate([x, y], axis=-1), axis=-1)
    return (
        (ranks[..., :nx] - stats.rankdata(x, axis=-1)) / ny,
        (ranks[..., nx:] - stats.rankdata(y, axis=-1)) / nx,
    )


def _lead(x: np.ndarray, y: np.ndarray, axis: int = -1) -> np.ndarray:
    """Brunner and Munzel's statistic, signed as x minus y, along the last axis."""
    of_x, of_y = _placements(x, y)
    variance = sum(part.var(axis, ddof=1) / part.shape[axis] for part in (of_x, of_y))
    # Groups that don't overlap have no variance, and count as if just one pair were tied.
    least = 0.5 / (x.shape[axis] * y.shape[axis]) ** 2
    return np.asarray((of_x.mean(axis) - 0.5) / np.sqrt(np.maximum(variance, least)))


@lru_cache
def _permuted_leads(ranks: tuple[float, ...], size: int) -> np.ndarray:
    """They depend on the groups' sizes and ties alone, so most measures share them."""
    groups = np.array(ranks[:size]), np.array(ranks[size:])
    test = stats.permutation_test(groups, _lead, n_resamples=PERMUTATIONS, batch=1000, rng=0)
    return np.asarray(test.null_distribution)


def _permuted_p(x: np.ndarray, y: np.ndarray, alternative: str) -> float:
    lead = _lead(x, y)
    leads = _permuted_leads(tuple(np.sort(stats.rankdata(np.append(x, y)))), len(x))
    if len(leads) == PERMUTATIONS:  # a sample of the splits, which may lack the one observed
        leads = np.append(leads, lead)
    tails = {"less": np.mean(leads <= lead + 1e-9), "greater": np.mean(leads >= lead - 1e-9)}
    return float((tails | {"two-sided": min(1, 2 * min(tails.values()))})[alternative])


def brunner_munzel(x: ArrayLike, y: ArrayLike, alternative: str = "two-sided") -> pd.DataFrame:
    """Whether one group tends to be ahead, as a row in pingouin's manner.

    `A` is the chance that y is ahead. Small groups, and those that don't overlap, are permuted
    (Neubert and Brunner, 2007), and then there are no degrees of freedom. Either way of finding p
    can be too bold there, so the larger counts.
    """
    x, y = np.sort(np.asarray(x, float)), np.sort(np.asarray(y, float))
    of_x, of_y = _placements(x, y)
    parts = np.array([part.var(ddof=1) / len(part) for part in (of_x, of_y)])
    few, many = sorted((len(x), len(y)))
    p = stats.brunnermunzel(x, y, alternative=alternative).pvalue if parts.any() else 0.0
    if few >= PERMUTED_BELOW and parts.any():
        dof = parts.sum() ** 2 / (parts**2 / [len(x) - 1, len(y) - 1]).sum()
    else:
        p, dof = max(p, _permuted_p(x, y, alternative)), np.nan
    if few <= TINY and many >= few + 2:
        # A few widely spread people all fall on one side of a tight crowd as often as coins agree.
        p = max(p, 0.5**few * (2 if alternative == "two-sided" else 1))
    row = {"W_val": float(_lead(x, y)), "dof": dof, "alternative": alternative, "p_val": p}
    return pd.DataFrame([row | {"A": of_y.mean()}])


def welch_james(cells: pd.DataFrame, contrasts: np.ndarray) -> tuple[float, int, float, float]:
    """F, its two degrees of freedom and p, for contrasts of cell means (Johansen, 1980).

    `cells` has each cell's `mean`, `var` and `count`. One contrast of two cells is Welch's t test.
    """
    variances, q = np.diag(cells["var"] / cells["count"]), len(contrasts)
    precision = contrasts.T @ np.linalg.inv(contrasts @ variances @ contrasts.T) @ contrasts
    a = (np.diag(variances @ precision) ** 2 / (cells["count"] - 1)).sum()
    means = cells["mean"].to_numpy()
    f, within = means @ precision @ means / (q + 2 * a - 6 * a / (q + 2)), q * (q + 2) / (3 * a)
    return f, q, within, stats.f.sf(f, q, within)
