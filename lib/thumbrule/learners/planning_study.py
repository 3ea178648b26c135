"""Mehta et al.'s comparison of planning methods, over all of a benchmark's descriptions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from thumbrule.learners.bmps.planning_bmps import BmpsStrategy, train_bmps, train_myopic
from thumbrule.learners.bmps.weights import Weights
from thumbrule.parallel import run_jobs
from thumbrule.planning.beliefs import draw_boards
from thumbrule.planning.benchmarks import BENCHMARKS, Benchmark
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import score, simulated_score
from thumbrule.planning.simulation import Episodes, play, simulate
from thumbrule.planning.strategies import RandomStrategy
from thumbrule.workflow.settings import Settings

METHODS = [(m, r) for m in ("bmps", "exact", "myopic") for r in (True, False)] + [("random", False)]


class StrategySettings(Settings):
    search_calls: PositiveInt
    training_episodes: PositiveInt
    p_thresh: float = Field(gt=0, le=1)
    share_weights: bool
    random_episodes: int = Field(ge=2)


class EpisodeSettings(Settings):
    flight_episodes: int = Field(ge=2)
    web_episodes: int = Field(ge=2)


def _train_and_score(
    task: str, names: list[str], method: str, robust: bool, settings: StrategySettings, seed: int
) -> list[dict[str, object]]:
    """Train on the first of some symmetric descriptions, and score on each."""
    benchmark, rows = BENCHMARKS[task](), []
    first, episodes = benchmark.problem(names[0]), settings.training_episodes
    learnt: dict[str, float] = {}
    if method == "bmps":
        trained = train_bmps(
            first, robust, seed, settings.search_calls, episodes, settings.p_thresh
        )
    elif method == "myopic":
        trained = train_myopic(first, robust, seed, episodes)
    for index, name in enumerate(names):
        problem = benchmark.problem(name)
        if method == "random":
            fresh = seed + list(benchmark.descriptions).index(name)
            policy = RandomStrategy(problem, robust)
            result = simulated_score(policy, problem, settings.random_episodes, fresh)
        elif method != "exact":
            learnt = trained.weights._asdict() | {"p_thresh": trained.features.p_thresh}
            result = score(
                BmpsStrategy(problem, robust, trained.weights, learnt["p_thresh"]), problem
            )
        elif index == 0 or not robust:  # only a strategy that is misled can lose by a tie
            result = score(ExactStrategy(problem, robust), problem)
        row = {"task": task, "description": name, "probability": benchmark.descriptions[name]}
        rows.append(
            row
            | {"method": method, "robust": robust, "score": result.mean, "se": result.se}
            | learnt
        )
    return rows


def score_descriptions(settings: StrategySettings, seed: int) -> pd.DataFrame:
    """Each method's score in the true environments behind each description, and its weights."""
    jobs = []
    for method, robust in METHODS:
        for task, make in BENCHMARKS.items():
            sets = make().symmetric_descriptions()
            if not settings.share_weights:
                sets = [[name] for names in sets for name in names]
            jobs += [(task, names, method, robust, settings, seed) for names in sets]
    results = run_jobs(_train_and_score, jobs, "Planning strategies")
    return pd.DataFrame([row for rows in results for row in rows])


def known_optimum(benchmark: Benchmark) -> float:
    """What could be earned if the true environment were given."""
    values = [ExactStrategy(benchmark.environment(name)).value for name in benchmark.environments]
    return float(np.mean(values))


def overall_scores(by_description: pd.DataFrame) -> pd.DataFrame:
    """Average over descriptions by their probabilities, and set beside the two ceilings."""
    p = by_description["probability"]
    weighted = by_description.assign(
        score=p * by_description["score"], se=(p * by_description["se"]) ** 2
    )
    table = weighted.groupby(["task", "method", "robust"], as_index=False)[["score", "se"]].sum()
    table["se"] **= 0.5
    table.insert(1, "condition", "all")
    bayes = table.query("method == 'exact' and robust").set_index("task")["score"]
    known = {task: known_optimum(BENCHMARKS[task]()) for task in bayes.index}
    table["bayes_optimum"], table["known_optimum"] = (
        table["task"].map(bayes),
        table["task"].map(known),
    )
    table["share_of_optimum"] = table["score"] / table["bayes_optimum"]
    table["relative_robustness"] = table["score"] / table["known_optimum"]
    return table


def planning_bmps_by_description(
    by_description: pd.DataFrame, benchmark: Benchmark, robust: bool
) -> dict[str, BmpsStrategy]:
    """Each description's BMPS strategy, from the weights that `score_descriptions` found."""
    rows = by_description.query(
        f"task == '{benchmark.task}' and method == 'bmps' and robust == {robust}"
    )
    return {
        row["description"]: BmpsStrategy(
            benchmark.problem(row["description"]),
            robust,
            Weights(*row[list(Weights._fields)]),
            row["p_thresh"],
        )
        for _, row in rows.iterrows()
    }


def sample_returns(
    benchmark: Benchmark, strategies: Mapping[str, Policy], episodes: int, rng: np.random.Generator
) -> np.ndarray:
    """Returns of independent episodes, each with its own description, environment and board."""
    counts = rng.multinomial(episodes, list(benchmark.descriptions.values()))
    return np.concatenate(
        [
            simulate(
                strategies[name], benchmark.problem(name), count, int(rng.integers(2**31))
            ).returns
            for name, count in zip(benchmark.descriptions, counts)
            if count
        ]
    )


def side_by_side(
    benchmark: Benchmark, environments: list[str], strategies: Mapping[str, Policy], seed: int
) -> dict[tuple[str, str], tuple[Problem, Episodes]]:
    """One episode per environment and labelled strategy; strategies meet the same board."""
    rng, episodes = np.random.default_rng(seed), {}
    for name in environments:
        truth = benchmark.environment(name)
        board = draw_boards(truth, 1, rng)
        for label, strategy in strategies.items():
            episodes[name, label] = truth, play(strategy, truth, board, rng)
    return episodes
