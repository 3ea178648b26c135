"""Mehta et al.'s comparison of planning methods, over all of a benchmark's descriptions."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from thumbrule.errors import InputError
from thumbrule.learners.bmps.planning_bmps import BmpsStrategy, train_bmps, train_myopic
from thumbrule.learners.bmps.weights import Weights
from thumbrule.papers.limits import check_counts
from thumbrule.parallel import run_jobs
from thumbrule.planning.benchmarks import BENCHMARKS, Benchmark
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.rules import FunctionPolicy
from thumbrule.planning.scoring import score, simulated_score
from thumbrule.planning.simulation import Episodes, play, simulate
from thumbrule.planning.strategies import RandomStrategy

KEY = ["task", "method", "robust"]
METHODS = [(m, r) for m in ("bmps", "exact", "myopic") for r in (True, False)] + [("random", False)]


def _train_and_score(
    task: str,
    names: list[str],
    method: str,
    robust: bool,
    *,
    seed: int,
    search_calls: int,
    training_episodes: int,
    p_thresh: float,
    random_episodes: int,
) -> list[dict[str, object]]:
    """Train on the first of some symmetric descriptions, and score on each."""
    benchmark = BENCHMARKS[task]()
    problems = {name: benchmark.problem(name) for name in names}
    first = problems[names[0]]
    learnt: dict[str, float] = {}
    if method == "random":
        seeds = {name: seed + number for number, name in enumerate(benchmark.descriptions)}
        scores = {
            name: simulated_score(RandomStrategy(p, robust), p, random_episodes, seeds[name])
            for name, p in problems.items()
        }
    elif method == "exact" and robust:
        # Mirror images share their optimum. Only a strategy that is misled can lose by a tie.
        scores = dict.fromkeys(names, score(ExactStrategy(first, robust), first))
    elif method == "exact":
        scores = {name: score(ExactStrategy(p, robust), p) for name, p in problems.items()}
    else:
        if method == "bmps":
            trained = train_bmps(first, robust, seed, search_calls, training_episodes, p_thresh)
        else:
            trained = train_myopic(first, robust, seed, training_episodes)
        learnt = trained.weights._asdict() | {"p_thresh": trained.features.p_thresh}
        scores = {
            name: score(BmpsStrategy(p, robust, trained.weights, learnt["p_thresh"]), p)
            for name, p in problems.items()
        }
    return [
        {
            "task": task,
            "description": name,
            "probability": benchmark.descriptions[name],
            "method": method,
            "robust": robust,
            "score": result.mean,
            "se": result.se,
            **learnt,
        }
        for name, result in scores.items()
    ]


def score_descriptions(
    *,
    seed: int,
    search_calls: int,
    training_episodes: int,
    p_thresh: float,
    share_weights: bool,
    random_episodes: int,
) -> pd.DataFrame:
    """Each method's score in the true environments behind each description, and its weights."""
    check_counts(1, search_calls=search_calls, training_episodes=training_episodes)
    check_counts(2, random_episodes=random_episodes)
    if not 0 < p_thresh <= 1:
        raise InputError(f"p_thresh must be above 0 and at most 1, not {p_thresh!r}.")
    jobs = []
    for method, robust in METHODS:
        for task, make in BENCHMARKS.items():
            sets = make().symmetric_descriptions()
            if not share_weights:
                sets = [[name] for names in sets for name in names]
            jobs += [(task, names, method, robust) for names in sets]
    train_and_score = partial(
        _train_and_score,
        seed=seed,
        search_calls=search_calls,
        training_episodes=training_episodes,
        p_thresh=p_thresh,
        random_episodes=random_episodes,
    )
    results = run_jobs(train_and_score, jobs, "Planning strategies")
    return pd.DataFrame([row for rows in results for row in rows])


def known_optimum(benchmark: Benchmark) -> float:
    """What could be earned if the true environment were given."""
    values = [ExactStrategy(benchmark.environment(name)).value for name in benchmark.environments]
    return float(np.mean(values))


def over_descriptions(by_description: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Each method's expectation of some columns, over the descriptions that it might be given."""
    weighted = by_description[columns].mul(by_description["probability"], axis="index")
    return weighted.groupby([by_description[name] for name in KEY]).sum(min_count=1)


def overall_scores(by_description: pd.DataFrame) -> pd.DataFrame:
    """Average over descriptions by their probabilities, and set beside the two ceilings."""
    # A weighted mean's variance takes each weight twice: once here, and once in the average.
    variance = by_description["probability"] * by_description["se"] ** 2
    means = over_descriptions(by_description.assign(variance=variance), ["score", "variance"])
    table = means[["score"]].assign(se=np.sqrt(means["variance"])).reset_index()
    table.insert(1, "condition", "all")
    bayes = table.query("method == 'exact' and robust").set_index("task")["score"]
    known = {task: known_optimum(BENCHMARKS[task]()) for task in bayes.index}
    table["bayes_optimum"] = table["task"].map(bayes)
    table["known_optimum"] = table["task"].map(known)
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
    check_counts(2, episodes=episodes)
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


def beside_recorded(
    benchmark: Benchmark, policy: Policy, recorded: pd.DataFrame, labels: tuple[str, str]
) -> dict[tuple[str, str], tuple[Problem, Episodes]]:
    """For each recorded board, an episode of `policy` on it, and the recorded episode."""
    rng, episodes = np.random.default_rng(0), {}
    for name, rows in recorded.groupby("environment", sort=False):
        truth, board = benchmark.environment(str(name)), np.array([rows["value"]], dtype=float)
        order = [*rows.dropna(subset="turn").sort_values("turn")["node"], None]
        replay = FunctionPolicy(partial(_next_in, order), truth)
        for label, player in zip(labels, (policy, replay)):
            episodes[str(name), label] = truth, play(player, truth, board, rng)
    return episodes


def _next_in(order: list[str | None], seen: dict[str, float]) -> str | None:
    return order[len(seen)]
