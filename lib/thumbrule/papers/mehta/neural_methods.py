"""DRQN and meta-RL, robust and not, trained and scored on the three sets of benchmarks."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from thumbrule.learners.neural.recipes import METHODS, recipe_for
from thumbrule.learners.neural.risky import NetworkPolicy, RiskyArena
from thumbrule.learners.risky import RiskyStrategy
from thumbrule.papers.limits import check_counts
from thumbrule.papers.mehta.network_runs import Run, learn_planning
from thumbrule.papers.mehta.planning_methods import KEY, over_descriptions, overall_scores
from thumbrule.papers.mehta.risky_benchmarks import SHOWN_BENCHMARK, SHOWN_TASK, Benchmarks
from thumbrule.papers.mehta.risky_scoring import Entrant, play_benchmarks
from thumbrule.parallel import run_jobs
from thumbrule.planning.benchmarks import BENCHMARKS
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.risky.task import CONDITIONS, Task


class RiskyCases(NamedTuple):
    benchmarks: Benchmarks
    tasks: list[Task]
    rows: list[int]


Cases = RiskyCases | list[str]  # in planning, the names of descriptions


class Outcome(NamedTuple):
    records: list[dict[str, Any]]
    curve: pd.DataFrame
    shown: RiskyStrategy | None = None


def _learn_risky(run: Run, benchmarks: Benchmarks, tasks: list[Task], rows: list[int]) -> Outcome:
    entrant = Entrant(run.recipe.method, run.robust, "posterior" if run.robust else "description")
    beliefs, episodes = benchmarks.beliefs(entrant.knowledge), run.test_episodes
    network, curve = run.train(RiskyArena(tasks, beliefs.take(rows), run.recipe.as_published))
    policy, records, shown = NetworkPolicy(network), [], None
    for task in tasks:
        records += play_benchmarks(benchmarks, rows, task, entrant, policy, episodes, run.seed)
    if run.is_shown and SHOWN_TASK in tasks and SHOWN_BENCHMARK in rows:
        told = beliefs.take([SHOWN_BENCHMARK])
        shown = RiskyStrategy(SHOWN_TASK, run.recipe.method, run.robust, told, policy)
    return Outcome([run.key | record for record in records], curve, shown)


def _learn(run: Run, cases: Cases) -> Outcome:
    if isinstance(cases, RiskyCases):
        return _learn_risky(run, cases.benchmarks, cases.tasks, cases.rows)
    records, curve, _ = learn_planning(run, cases)
    return Outcome(records, curve)


def _cases(task: str, benchmarks: Benchmarks, shared: bool) -> Sequence[Cases]:
    """What each network of a task learns: one learns it all, or else each learns one benchmark."""
    if task == "risky":
        conditions = [list(CONDITIONS)] if shared else [[condition] for condition in CONDITIONS]
        pairs = product(conditions, benchmarks.groups(shared))
        return [RiskyCases(benchmarks, tasks, rows) for tasks, rows in pairs]
    names = list(BENCHMARKS[task]().descriptions)
    return [names] if shared else [[name] for name in names]


class Results(NamedTuple):
    planning: pd.DataFrame  # by description
    risky: pd.DataFrame  # the records of `play_benchmarks`
    curves: pd.DataFrame
    shown: RiskyStrategy  # for the figure of clicks


def train_networks(
    benchmarks: Benchmarks,
    checkpoints: Path,
    *,
    seed: int,
    published: bool,
    length: float,
    device: str,
    planning_episodes: int,
    risky_episodes: int,
) -> Results:
    """Every network of a profile. Its checkpoints are removed once all have finished."""
    check_counts(2, planning_episodes=planning_episodes, risky_episodes=risky_episodes)
    jobs: list[tuple[Run, Cases]] = []
    for task, method, robust in product(("risky", *BENCHMARKS), METHODS, (False, True)):
        episodes = risky_episodes if task == "risky" else planning_episodes
        recipe = recipe_for(method, "risky" if task == "risky" else "planning", published, length)
        for cases in _cases(task, benchmarks, shared=not published):
            path = checkpoints / f"{len(jobs)}.safetensors"
            run = Run(task, robust, recipe, device, episodes, seed, path)
            jobs.append((run, cases))
    outcomes = run_jobs(_learn, jobs, "Networks")
    for run, _ in jobs:
        run.checkpoint.unlink(missing_ok=True)
    records = [record for outcome in outcomes for record in outcome.records]
    curves = pd.concat(outcome.curve for outcome in outcomes)
    return Results(
        pd.DataFrame([record for record in records if record["task"] != "risky"]),
        pd.DataFrame([record for record in records if record["task"] == "risky"]),
        curves.groupby(["task", "method", "robust", "episodes"], as_index=False).mean(),
        next(outcome.shown for outcome in outcomes if outcome.shown),
    )


def as_described(planning: pd.DataFrame) -> pd.DataFrame:
    """The non-robust networks in the environment that they were told of, beside its optimum."""
    rows = planning.dropna(subset="as_described")
    optima = {
        (task, name): ExactStrategy(BENCHMARKS[task]().environment(name)).value
        for task, name in set(zip(rows["task"], rows["description"]))
    }
    rows = rows.assign(optimum=[optima[key] for key in zip(rows["task"], rows["description"])])
    table = over_descriptions(rows, ["as_described", "optimum"]).droplevel("robust")
    return table.assign(share=table["as_described"] / table["optimum"])


def planning_summary(planning: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """`overall_scores` of the networks and the other methods together.

    For the networks, `variance` is that of one episode's return.
    """
    table = overall_scores(pd.concat([others, planning], ignore_index=True))
    table = table.join(over_descriptions(planning, ["square"]), on=KEY)
    table["variance"] = table.pop("square") - table["score"] ** 2
    return table
