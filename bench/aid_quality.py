"""`python -m bench.aid_quality [FIRST_SEED]`: aids' shares of the optimum on 30 random problems."""

import sys

import numpy as np

import thumbrule
from bench.random_problems import random_problem
from thumbrule.parallel import run_jobs
from thumbrule.planning.scoring import no_click_score

PROBLEMS = 30


def shares_of(seed: int) -> tuple[float, float]:
    """Of the best rung and the default. NaN where there is no optimum, or no click pays."""
    problem = random_problem(seed, nodes=6 + seed % 5, kinds=2 + seed % 3, groups=2 * (seed % 2))
    strategy = thumbrule.discover(problem)
    if strategy.method != "exact" or strategy.value - no_click_score(problem) < 1e-9:
        return np.nan, np.nan
    aid = thumbrule.explain(strategy)
    return aid.alternatives[-1].share, aid.share


if __name__ == "__main__":
    seed, shares = int(sys.argv[1]) if sys.argv[1:] else 1000, []
    first = seed
    while missing := PROBLEMS - len(shares):
        results = run_jobs(shares_of, zip(range(seed, seed + missing)), "Aids")
        seed, shares = seed + missing, shares + [r for r in results if not np.isnan(r[0])]
    print(f"Seeds {first} to {seed - 1}")
    for name, column in zip(("Best rung", "Default"), np.transpose(shares)):
        low, tenth, median = np.quantile(column, [0, 0.1, 0.5])
        print(f"{name}: median {median:.1%}, tenth percentile {tenth:.1%}, lowest {low:.1%}")
