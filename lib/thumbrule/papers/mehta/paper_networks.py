"""Mehta et al.'s own networks on the planning benchmarks, at the printed sizes and lengths."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from thumbrule.learners.neural.recipes import recipe_for
from thumbrule.papers.limits import check_counts
from thumbrule.papers.mehta.neural_methods import SHOWN_PLANNING, Outcome, Run, learn_planning
from thumbrule.parallel import run_jobs
from thumbrule.planning.benchmarks import BENCHMARKS


class Setting(NamedTuple):
    task: str
    method: str
    rate: float


def representatives(task: str) -> dict[str, float]:
    """One description of each set of mirror images, with the probability of the whole set."""
    benchmark, chances = BENCHMARKS[task](), {}
    for names in benchmark.symmetric_descriptions():
        name = SHOWN_PLANNING[task] if SHOWN_PLANNING[task] in names else names[0]
        chances[name] = sum(benchmark.descriptions[mirror] for mirror in names)
    return chances


def _learn(run: Run, name: str, probability: float) -> Outcome:
    (record,), curve, shown = learn_planning(run, [name])
    key = {"description": name, "rate": run.recipe.learning_rate}
    return Outcome([record | key | {"probability": probability}], curve.assign(**key), shown)


def train_paper_networks(
    settings: list[Setting], checkpoints: Path, *, seed: int, length: float, episodes: int
) -> list[Outcome]:
    """A robust and a non-robust network for each setting and each representative description.

    Finished networks stay in `checkpoints`, and are only scored again unless their training
    would now differ.
    """
    check_counts(2, episodes=episodes)
    jobs = []
    for (task, method, rate), robust in product(settings, (True, False)):
        recipe = replace(recipe_for(method, "planning", True, length), learning_rate=rate)
        for name, probability in representatives(task).items():
            path = checkpoints / f"{task}-{name}-{method}-{rate:g}-{robust}.safetensors"
            jobs.append((Run(task, robust, recipe, "cpu", episodes, seed, path), name, probability))
    return run_jobs(_learn, jobs, "The paper's networks")
