"""Mehta et al.'s t tests on the returns of episodes, from their means and variances."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

Z_95 = 1.96


class Moments(NamedTuple):
    n: int
    mean: float
    variance: float

    @classmethod
    def of(cls, returns: np.ndarray) -> "Moments":
        return cls(returns.size, float(returns.mean()), float(returns.var(ddof=1)))

    @property
    def se(self) -> float:
        return float(np.sqrt(self.variance / self.n))


def compare_returns(without: Moments, with_: Moments) -> pd.DataFrame:
    """Means, 95% half-widths and the two-sided pooled t test, `without` minus `with_`.

    `se` is how far a value varies from one run of this size to the next, where that is known.
    """
    a, b = without, with_
    t, p = stats.ttest_ind_from_stats(a.mean, a.variance**0.5, a.n, b.mean, b.variance**0.5, b.n)
    d = abs(a.mean - b.mean) / ((a.variance + b.variance) / 2) ** 0.5
    episodes = a.n + b.n
    rows = {
        "mean_without": (a.mean, a.se),
        "half_width_without": (Z_95 * a.se, Z_95 * a.se / episodes**0.5),
        "mean_with": (b.mean, b.se),
        "half_width_with": (Z_95 * b.se, Z_95 * b.se / episodes**0.5),
        "t": (t, 1.0),
        "df": (episodes - 2, np.nan),
        "p": (p, np.nan),
        "d": (d, 2 / episodes**0.5),
    }
    return pd.DataFrame(rows.values(), pd.Index(rows, name="statistic"), ["value", "se"])


def robustness_test(scores: pd.DataFrame, method: str, episodes: int) -> pd.DataFrame:
    """A method without inference against itself with it, had each played this many episodes.

    `scores` holds one condition. `se` is the sampling error of our value minus the paper's.
    """
    rows = scores[scores["method"] == method].set_index("robust")
    without, with_ = (
        Moments(episodes, rows["score"][robust], rows["variance"][robust])
        for robust in (False, True)
    )
    test = compare_returns(without, with_)
    ours_over_theirs = (rows["se"] ** 2 * episodes / rows["variance"].clip(1e-9)).mean()
    return test.assign(se=test["se"] * np.sqrt(1 + ours_over_theirs))


def p_of_lead(scores: pd.DataFrame, episodes: int) -> float:
    """The largest one-sided p that robust BMPS beats the paper's other methods, per condition."""
    scores = scores[scores["method"].isin(["bmps", "drqn", "meta_rl", "random"])]
    leader = (scores["method"] == "bmps") & scores["robust"]
    pairs = scores[~leader].merge(scores[leader], on="condition", suffixes=("", "_leader"))
    se = np.sqrt((pairs["variance"] + pairs["variance_leader"]) / episodes)
    return float(stats.norm.sf(((pairs["score_leader"] - pairs["score"]) / se).min()))
