"""Mehta et al.'s t tests, at their sample sizes, from the means and variances in a score table."""

import numpy as np
import pandas as pd
from scipy import stats

from thumbrule.report.episodes import Moments, compare_returns, standard_errors

PROJECTED = "From our mean and variance, at the paper's nominal number of episodes."


def robustness_test(scores: pd.DataFrame, method: str, episodes: int) -> pd.DataFrame:
    """A method without inference against itself with it, in the order that the paper reports.

    `scores` holds one condition. `se` is the sampling error of our value minus the paper's.
    """
    rows = scores[scores["method"] == method].sort_values("robust")
    test = compare_returns(*(Moments(episodes, *row) for row in rows[["score", "variance"]].values))
    ours_over_theirs = (rows["se"] ** 2 * episodes / rows["variance"].clip(1e-9)).mean()
    errors = pd.Series(standard_errors(test), dtype=float) * np.sqrt((1 + ours_over_theirs) / 2)
    return pd.DataFrame({"value": test, "se": errors.fillna(0)})


def p_of_lead(scores: pd.DataFrame, episodes: int) -> float:
    """The largest one-sided p that robust BMPS beats the paper's other methods, per condition."""
    scores = scores[scores["method"].isin(["bmps", "drqn", "meta_rl", "random"])]
    leader = (scores["method"] == "bmps") & scores["robust"]
    pairs = scores[~leader].merge(scores[leader], on="condition", suffixes=("", "_leader"))
    se = np.sqrt((pairs["variance"] + pairs["variance_leader"]) / episodes)
    return float(stats.norm.sf(((pairs["score_leader"] - pairs["score"]) / se).min()))
