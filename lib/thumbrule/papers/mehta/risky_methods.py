"""Mehta et al.'s comparison of methods for risky choice, with more baselines and a better one."""

from functools import partial
from typing import Any

import pandas as pd

from thumbrule.learners.bmps.risky_bmps import BmpsPolicy, fit_bmps
from thumbrule.learners.bmps.weights import Weights
from thumbrule.learners.fitted_values import fit_lookahead
from thumbrule.papers.limits import check_counts
from thumbrule.papers.mehta.risky_benchmarks import Benchmarks
from thumbrule.papers.mehta.risky_scoring import Entrant, play_benchmarks
from thumbrule.parallel import run_jobs
from thumbrule.risky.games import RandomPolicy, RiskyPolicy
from thumbrule.risky.task import CONDITIONS, Task

ENTRANTS = (  # the slowest first, so that workers finish together
    Entrant("best", True, "stable posterior"),
    Entrant("bmps_stable", True, "stable posterior"),
    Entrant("bmps", True, "posterior"),
    Entrant("bmps", False, "description"),
    Entrant("bmps_prior", True, "prior"),
    Entrant("bmps_true", False, "truth"),
    Entrant("myopic", True, "posterior"),
    Entrant("myopic", False, "description"),
    Entrant("random", False, "description"),
)


def _fit_and_play(
    benchmarks: Benchmarks,
    rows: list[int],
    task: Task,
    entrant: Entrant,
    *,
    seed: int,
    search_calls: int,
    training_episodes: int,
    feature_draws: int,
    value_rounds: int,
    test_episodes: int,
) -> list[dict[str, object]]:
    beliefs = benchmarks.beliefs(entrant.knowledge).take(rows)
    policy: RiskyPolicy
    if entrant.method == "random":
        policy = RandomPolicy(seed)
    elif entrant.method == "best":
        policy = fit_lookahead(task, beliefs, seed, value_rounds)
    else:
        sizes = training_episodes, search_calls, feature_draws
        policy = fit_bmps(task, beliefs, seed, *sizes, myopic=entrant.method == "myopic")
    weights = policy.weights._asdict() if isinstance(policy, BmpsPolicy) else {}
    records = play_benchmarks(benchmarks, rows, task, entrant, policy, test_episodes, seed)
    return [record | weights for record in records]


def play_entrants(
    benchmarks: Benchmarks,
    *,
    seed: int,
    share_weights: bool,
    search_calls: int,
    training_episodes: int,
    feature_draws: int,
    value_rounds: int,
    test_episodes: int,
) -> pd.DataFrame:
    """Fit each method in each condition, and play it on every benchmark."""
    budget: dict[str, Any] = {
        "search_calls": search_calls,
        "training_episodes": training_episodes,
        "feature_draws": feature_draws,
        "value_rounds": value_rounds,
    }
    check_counts(1, **budget)
    check_counts(2, test_episodes=test_episodes)
    jobs = [
        (benchmarks, rows, task, entrant)
        for entrant in ENTRANTS
        for task in CONDITIONS
        for rows in benchmarks.groups(share_weights)
    ]
    fit_and_play = partial(_fit_and_play, seed=seed, test_episodes=test_episodes, **budget)
    results = run_jobs(fit_and_play, jobs, "Risky-choice strategies")
    return pd.DataFrame([record for records in results for record in records])


def weights_table(records: pd.DataFrame) -> pd.DataFrame:
    columns = ["condition", "benchmark", "method", "robust", *Weights._fields]
    return records.query("world == 'true'")[columns].dropna().reset_index(drop=True)


def risky_bmps_of(weights: pd.DataFrame, task: Task, benchmark: int, robust: bool) -> BmpsPolicy:
    """A policy of `weights_table`."""
    keyed = weights.set_index(["condition", "benchmark", "method", "robust"])
    return BmpsPolicy(Weights(*keyed.loc[task.condition, benchmark, "bmps", robust]))
