"""Mehta et al.'s comparison of methods for risky choice, with more baselines and a better one."""

import pandas as pd
from pydantic import Field, PositiveInt

from thumbrule.learners.bmps.risky_bmps import BmpsPolicy, fit_bmps
from thumbrule.learners.bmps.weights import Weights
from thumbrule.learners.fitted_values import fit_lookahead
from thumbrule.parallel import run_jobs
from thumbrule.risky.beliefs import Beliefs
from thumbrule.risky.benchmarks import Benchmarks
from thumbrule.risky.games import RandomPolicy, RiskyPolicy
from thumbrule.risky.scoring import Entrant, play_benchmarks
from thumbrule.risky.task import CONDITIONS, Task
from thumbrule.workflow.settings import Settings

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


class RiskySettings(Settings):
    share_weights: bool
    search_calls: PositiveInt
    training_episodes: PositiveInt
    feature_draws: PositiveInt
    value_rounds: PositiveInt
    test_episodes: int = Field(ge=2)


def _fit(
    method: str, task: Task, beliefs: Beliefs, settings: RiskySettings, seed: int
) -> RiskyPolicy:
    if method == "random":
        return RandomPolicy(seed)
    if method == "best":
        return fit_lookahead(task, beliefs, seed, settings.value_rounds)
    sizes = settings.training_episodes, settings.search_calls, settings.feature_draws
    return fit_bmps(task, beliefs, seed, *sizes, myopic=method == "myopic")


def _fit_and_play(
    benchmarks: Benchmarks,
    rows: list[int],
    task: Task,
    entrant: Entrant,
    settings: RiskySettings,
    seed: int,
) -> list[dict[str, object]]:
    beliefs = benchmarks.beliefs(entrant.knowledge).take(rows)
    policy = _fit(entrant.method, task, beliefs, settings, seed)
    weights = policy.weights._asdict() if isinstance(policy, BmpsPolicy) else {}
    records = play_benchmarks(benchmarks, rows, task, entrant, policy, settings.test_episodes, seed)
    return [record | weights for record in records]


def play_entrants(benchmarks: Benchmarks, settings: RiskySettings, seed: int) -> pd.DataFrame:
    """Fit each method in each condition, and play it on every benchmark."""
    jobs = [
        (benchmarks, rows, task, entrant, settings, seed)
        for entrant in ENTRANTS
        for task in CONDITIONS
        for rows in benchmarks.groups(settings.share_weights)
    ]
    results = run_jobs(_fit_and_play, jobs, "Risky-choice strategies")
    return pd.DataFrame([record for records in results for record in records])


def weights_table(records: pd.DataFrame) -> pd.DataFrame:
    columns = ["condition", "benchmark", "method", "robust", *Weights._fields]
    return records.query("world == 'true'")[columns].dropna().reset_index(drop=True)


def risky_bmps_of(weights: pd.DataFrame, task: Task, benchmark: int, robust: bool) -> BmpsPolicy:
    """A policy of `weights_table`."""
    keyed = weights.set_index(["condition", "benchmark", "method", "robust"])
    return BmpsPolicy(Weights(*keyed.loc[task.condition, benchmark, "bmps", robust]))
