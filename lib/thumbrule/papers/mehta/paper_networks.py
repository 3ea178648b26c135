"""Mehta et al.'s own networks on the planning benchmarks, at the printed sizes and lengths."""

from dataclasses import replace
from itertools import product
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from thumbrule.errors import InputError
from thumbrule.learners.neural.recipes import recipe_for
from thumbrule.papers.limits import check_counts
from thumbrule.papers.mehta.network_runs import Run, learn_planning
from thumbrule.parallel import run_jobs
from thumbrule.planning.beliefs import draw_boards
from thumbrule.planning.benchmarks import BENCHMARKS
from thumbrule.planning.policy import NO_CLICK, Policy
from thumbrule.planning.simulation import play, simulate
from thumbrule.sources import digest

# For the figures of clicks: a description, and an environment of which it is false.
SHOWN = {"flight": ("LMH", "HLM-LMH"), "web": ("MMH", "HMM")}


class Setting(NamedTuple):
    task: str
    method: str
    rate: float
    rate_from: str  # "code" or "paper"


class Tables(NamedTuple):
    scores: pd.DataFrame  # a row for each network
    curves: pd.DataFrame
    clicks: pd.DataFrame


def code_digest() -> str:
    """A hash of all the code that trains and scores these networks."""
    return digest(Path(__file__))


def representatives(task: str) -> dict[str, float]:
    """One description of each set of mirror images, with the probability of the whole set."""
    benchmark, (shown, _), chances = BENCHMARKS[task](), SHOWN[task], {}
    for names in benchmark.symmetric_descriptions():
        name = shown if shown in names else names[0]
        chances[name] = sum(benchmark.descriptions[mirror] for mirror in names)
    return chances


def misplaced_clicked(policy: Policy, episodes: int, seed: int) -> float:
    """Of the nodes that have high variance and were not described so, the share that it clicks."""
    problem = policy.problem
    boards, clicks, *_ = simulate(policy, problem, episodes, seed)
    high = np.isin(boards, problem.distributions["H"].values)
    misplaced = high & (np.array(problem.description) != "H")
    clicked = (clicks[:, :, None] == np.arange(len(problem.nodes))).any(axis=1)
    return float(clicked[misplaced].mean()) if misplaced.any() else np.nan


def _shown_clicks(task: str, policy: Policy, seed: int) -> pd.DataFrame:
    """A board of each environment shown, node by node, with the turn on which it was clicked."""
    rng, boards = np.random.default_rng(seed), []
    for name in SHOWN[task]:
        truth = BENCHMARKS[task]().environment(name)
        (values,), (clicks,), *_ = play(policy, truth, draw_boards(truth, 1, rng), rng)
        turns = {node: turn for turn, node in enumerate(clicks[clicks != NO_CLICK], start=1)}
        columns = {"environment": name, "node": truth.nodes, "value": values}
        boards.append(pd.DataFrame(columns).assign(turn=pd.Series(turns, dtype="Int64")))
    return pd.concat(boards)


def _learn(run: Run, setting: Setting, name: str, probability: float) -> Tables:
    records, curve, strategies = learn_planning(run, [name])
    key = setting._asdict() | {"description": name, "probability": probability}
    found = misplaced_clicked(strategies[name], run.test_episodes // 10 + 2, run.seed)
    clicks = pd.DataFrame()
    if run.is_shown and setting.rate_from == "code" and name == SHOWN[run.task][0]:
        clicks = _shown_clicks(run.task, strategies[name], run.seed).assign(task=run.task)
    scores = pd.DataFrame(records).assign(**key, misplaced_clicked=found)
    return Tables(scores, curve.assign(**key), clicks)


def train_paper_networks(
    settings: list[Setting], checkpoints: Path, *, seed: int, length: float, episodes: int
) -> Tables:
    """A robust and a non-robust network for each setting and each representative description.

    Finished networks stay in `checkpoints`, and are only scored again unless their training
    would now differ.
    """
    check_counts(2, episodes=episodes)
    jobs = []
    for setting, robust in product(settings, (True, False)):
        task, method, rate, rate_from = setting
        if not 0 < rate < 1:
            raise InputError(f"A learning rate must lie between 0 and 1, unlike {rate!r}.")
        recipe = recipe_for(method, "planning", True, length)
        validation = ceil(recipe.validation * min(1, length))
        recipe = replace(recipe, learning_rate=rate, validation=validation)
        for name, probability in representatives(task).items():
            path = checkpoints / f"{task}-{name}-{method}-{rate_from}-{robust}.safetensors"
            run = Run(task, robust, recipe, "cpu", episodes, seed, path)
            jobs.append((run, setting, name, probability))
    return Tables(*map(pd.concat, zip(*run_jobs(_learn, jobs, "The paper's networks"))))
