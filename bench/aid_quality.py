"""`python -m bench.aid_quality [FIRST_SEED]`: aids' shares of the optimum on 30 random problems."""

import sys

import numpy as np

import thumbrule
from bench.random_problems import random_problem
from thumbrule.parallel import run_jobs
from thumbrule.planning.scoring import no_click_score

PROBLEMS = 30


def share(seed: int) -> float:
    """NaN where there is nothing to compare with, or where no click is worth making."""
    problem = random_problem(seed, nodes=6 + seed % 5, kinds=2 + seed % 3, groups=2 * (seed % 2))
    strategy = thumbrule.discover(problem)
    if strategy.method != "exact" or strategy.value - no_click_score(problem) < 1e-9:
        return np.nan
    return thumbrule.explain(strategy).share


if __name__ == "__main__":
    seed, shares = int(sys.argv[1]) if sys.argv[1:] else 1000, []
    first = seed
    while missing := PROBLEMS - len(shares):
        results = run_jobs(share, zip(range(seed, seed + missing)), "Aids")
        seed, shares = seed + missing, shares + [r for r in results if not np.isnan(r)]
    low, median = np.quantile(shares, [0, 0.5])
    print(f"Seeds {first} to {seed - 1}: median {median:.2%}, lowest {low:.2%}")
