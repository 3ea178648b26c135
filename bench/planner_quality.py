"""`python -m bench.planner_quality [small|tables] [FIRST_SEED]`: `best` on fresh problems."""

import sys

import numpy as np

from bench.random_problems import random_problem
from thumbrule.papers.environments import FAMILIES, random_table
from thumbrule.parallel import run_jobs
from thumbrule.planning.exact.solver import optimum
from thumbrule.planning.lookahead.best import BestStrategy
from thumbrule.planning.lookahead.relaxation import upper_bound
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import no_click_score, score


def _shares(problem: Problem, ceiling: float | None) -> tuple[float, float]:
    """Of `best` and of the bound. NaN where the solver doesn't fit, or no click pays."""
    floor = no_click_score(problem)
    if ceiling is None or ceiling - floor < 1e-9:
        return np.nan, np.nan
    earned, bound = score(BestStrategy.chosen(problem, True), problem).mean, upper_bound(problem)
    return (earned - floor) / (ceiling - floor), (bound - floor) / (ceiling - floor)


def small(seed: int) -> tuple[float, float]:
    merging = (0, 0.2, 0.5)[seed // 3 % 3]
    problem = random_problem(seed, 5 + seed % 5, 2 + seed // 9 % 3, seed % 3, merging)
    return _shares(problem, optimum(problem))


def tables(seed: int) -> tuple[float, float]:
    problem = random_table(seed, 7 + seed * 7 % 24, 2 + seed % 5, FAMILIES[seed % 4])
    return _shares(problem, upper_bound(problem))


if __name__ == "__main__":
    job, count = {"small": (small, 200), "tables": (tables, 40)}[sys.argv[1]]
    first = seed = int(sys.argv[2]) if sys.argv[2:] else 5000
    found: list[tuple[float, float]] = []
    while missing := count - len(found):
        results = run_jobs(job, zip(range(seed, seed + missing)), "Problems")
        seed, found = seed + missing, found + [r for r in results if not np.isnan(r[0])]
    shares, bounds = np.array(found).T
    print(f"Seeds {first} to {seed - 1}: mean {shares.mean():.2%}, median {np.median(shares):.2%},")
    print(f"lowest {np.sort(shares)[:3].round(4)}; bound over ceiling at least {bounds.min():.9f}")
