"""`best` beside the papers' planning methods, on the same boards."""

from typing import Any

import pandas as pd

from thumbrule.learners.bmps.planning_bmps import train_bmps, train_myopic
from thumbrule.parallel import run_jobs
from thumbrule.planning.lookahead.best import BestStrategy
from thumbrule.planning.lookahead.relaxation import upper_bound
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import no_click_score, simulated_score


def _rows(problem: Problem, calls: int, episodes: int, seed: int) -> list[dict[str, Any]]:
    strategies = (
        BestStrategy.chosen(problem, True, seed),
        train_bmps(problem, True, seed, calls, episodes // 2),
        train_myopic(problem, True, seed, episodes // 2),
    )
    shared = {"problem": problem.name, "no_click": no_click_score(problem)}
    shared["bound"] = upper_bound(problem)
    rows = []
    for strategy in strategies:
        mean, se = simulated_score(strategy, problem, episodes, seed, judge=strategies[0])
        rows.append(shared | {"method": strategy.method, "score": mean, "se": se})
    return rows


def compare_planners(problems: list[Problem], calls: int, episodes: int, seed: int) -> pd.DataFrame:
    """A row for each problem and method. BMPS tries `calls` sets of weights."""
    jobs = [(problem, calls, episodes, seed) for problem in problems]
    return pd.DataFrame([row for rows in run_jobs(_rows, jobs, "Planners") for row in rows])
