"""DRQN and meta-RL, robust and not, trained and scored on the three sets of benchmarks."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from pydantic import Field, PositiveFloat

from thumbrule.learners.neural.arena import Arena
from thumbrule.learners.neural.networks import Network
from thumbrule.learners.neural.planning import PlanningArena, network_strategy
from thumbrule.learners.neural.recipes import METHODS, recipe_for
from thumbrule.learners.neural.risky import NetworkPolicy, RiskyArena
from thumbrule.learners.neural.training import train
from thumbrule.learners.planning_study import overall_scores
from thumbrule.learners.risky import RiskyStrategy
from thumbrule.parallel import run_jobs
from thumbrule.planning.benchmarks import BENCHMARKS
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import Score, exact_score, simulated_score
from thumbrule.planning.simulation import simulate
from thumbrule.planning.strategies import PlanningStrategy
from thumbrule.risky.benchmarks import SHOWN_BENCHMARK, SHOWN_TASK, Benchmarks
from thumbrule.risky.scoring import Entrant, play_benchmarks
from thumbrule.risky.task import CONDITIONS, Task
from thumbrule.workflow.settings import Settings

# The descriptions on which the paper's figures show non-robust DRQN's clicks.
SHOWN_PLANNING = {"flight": "LMH", "web": "MMH"}


class NeuralSettings(Settings):
    published: bool
    length: PositiveFloat
    device: str
    planning_episodes: int = Field(ge=2)
    risky_episodes: int = Field(ge=2)


class Outcome(NamedTuple):
    records: list[dict[str, Any]]
    curve: pd.DataFrame
    shown: PlanningStrategy | RiskyStrategy | None


@dataclass(frozen=True)
class Run:
    """One network's training."""

    task: str
    method: str
    robust: bool
    settings: NeuralSettings
    seed: int
    checkpoint: Path

    @property
    def key(self) -> dict[str, Any]:
        return {"task": self.task, "method": self.method, "robust": self.robust}

    @property
    def is_shown(self) -> bool:
        return self.method == "drqn" and not self.robust

    def train(self, arena: Arena) -> tuple[Network, pd.DataFrame]:
        kind = "risky" if self.task == "risky" else "planning"
        recipe = recipe_for(self.method, kind, self.settings.published, self.settings.length)
        network, curve = train(arena, recipe, self.seed, self.settings.device, self.checkpoint)
        return network, pd.DataFrame(curve, columns=["episodes", "score"]).assign(**self.key)


def _score(strategy: PlanningStrategy, problem: Problem, episodes: int, seed: int) -> Score:
    """Exact, unless the strategy's tree would take longer than the episodes."""
    state = len(problem.nodes) + strategy.initial_memory(0).shape[1]
    exact = exact_score(strategy, problem, max_cells=5 * episodes * state)
    return simulated_score(strategy, problem, episodes, seed) if exact is None else Score(exact, 0)


def _learn_planning(run: Run, names: list[str]) -> Outcome:
    benchmark, episodes = BENCHMARKS[run.task](), run.settings.planning_episodes
    problems = {name: benchmark.problem(name) for name in names}
    arena = PlanningArena(list(problems.values()), run.robust, run.settings.published)
    network, curve = run.train(arena)
    strategies = {name: network_strategy(p, run.robust, network) for name, p in problems.items()}
    records = []
    for name, strategy in strategies.items():
        seed = run.seed + 1 + list(benchmark.descriptions).index(name)
        score = _score(strategy, strategy.problem, episodes, seed)
        returns = simulate(strategy, strategy.problem, episodes // 10 + 2, seed).returns
        record = {"description": name, "probability": benchmark.descriptions[name]}
        record |= {"score": score.mean, "se": score.se, "square": returns.var() + score.mean**2}
        if not run.robust:
            record["as_described"] = _score(strategy, strategy.believed, episodes, seed).mean
        records.append(run.key | record)
    return Outcome(
        records, curve, strategies.get(SHOWN_PLANNING[run.task]) if run.is_shown else None
    )


def _learn_risky(run: Run, benchmarks: Benchmarks, tasks: list[Task], rows: list[int]) -> Outcome:
    entrant = Entrant(run.method, run.robust, "posterior" if run.robust else "description")
    beliefs, episodes = benchmarks.beliefs(entrant.knowledge), run.settings.risky_episodes
    network, curve = run.train(RiskyArena(tasks, beliefs.take(rows), run.settings.published))
    policy, records, shown = NetworkPolicy(network), [], None
    for task in tasks:
        records += play_benchmarks(benchmarks, rows, task, entrant, policy, episodes, run.seed)
    if run.is_shown and SHOWN_TASK in tasks and SHOWN_BENCHMARK in rows:
        told = beliefs.take([SHOWN_BENCHMARK])
        shown = RiskyStrategy(SHOWN_TASK, run.method, run.robust, told, policy)
    return Outcome([run.key | record for record in records], curve, shown)


def _learn(run: Run, *cases: Any) -> Outcome:
    return _learn_risky(run, *cases) if run.task == "risky" else _learn_planning(run, *cases)


def _cases(task: str, benchmarks: Benchmarks, shared: bool) -> list[tuple[Any, ...]]:
    """What each network of a task learns: one learns it all, or else each learns one benchmark."""
    if task == "risky":
        conditions = [list(CONDITIONS)] if shared else [[condition] for condition in CONDITIONS]
        return [(benchmarks, *case) for case in product(conditions, benchmarks.groups(shared))]
    names = list(BENCHMARKS[task]().descriptions)
    return [(names,)] if shared else [([name],) for name in names]


class Results(NamedTuple):
    planning: pd.DataFrame  # by description
    risky: pd.DataFrame  # the records of `play_benchmarks`
    curves: pd.DataFrame
    shown: dict[str, PlanningStrategy | RiskyStrategy]


def train_networks(
    benchmarks: Benchmarks, settings: NeuralSettings, seed: int, checkpoints: Path
) -> Results:
    """Every network of a profile. Its checkpoints are removed once all have finished."""
    jobs: list[tuple[Any, ...]] = []
    for task, method, robust in product(("risky", *BENCHMARKS), METHODS, (False, True)):
        for case in _cases(task, benchmarks, shared=not settings.published):
            path = checkpoints / f"{len(jobs)}.safetensors"
            jobs.append((Run(task, method, robust, settings, seed, path), *case))
    outcomes = run_jobs(_learn, jobs, "Networks")
    for run, *_ in jobs:
        run.checkpoint.unlink(missing_ok=True)
    records = [record for outcome in outcomes for record in outcome.records]
    curves = pd.concat(outcome.curve for outcome in outcomes)
    return Results(
        pd.DataFrame([record for record in records if record["task"] != "risky"]),
        pd.DataFrame([record for record in records if record["task"] == "risky"]),
        curves.groupby(["task", "method", "robust", "episodes"], as_index=False).mean(),
        {job[0].task: outcome.shown for job, outcome in zip(jobs, outcomes) if outcome.shown},
    )


def as_described(planning: pd.DataFrame) -> pd.DataFrame:
    """The non-robust networks in the environment that they were told of, beside its optimum."""
    rows = planning.dropna(subset="as_described")
    optima = {
        (task, name): ExactStrategy(BENCHMARKS[task]().environment(name)).value
        for task, name in set(zip(rows["task"], rows["description"]))
    }
    rows = rows.assign(optimum=[optima[key] for key in zip(rows["task"], rows["description"])])
    weighted = rows[["as_described", "optimum"]].mul(rows["probability"], axis=0)
    table = weighted.groupby([rows["task"], rows["method"]]).sum()
    return table.assign(share=table["as_described"] / table["optimum"])


def planning_summary(planning: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """`overall_scores` of the networks and the other methods together.

    For the networks, `variance` is that of one episode's return.
    """
    table, key = overall_scores(pd.concat([others, planning])), ["task", "method", "robust"]
    weighted = planning.assign(variance=planning["square"] * planning["probability"])
    table = table.join(weighted.groupby(key)["variance"].sum(), on=key)
    return table.assign(variance=table["variance"] - table["score"] ** 2)
