"""Risky choice: episodes, the sampler, and discovery for one description."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bench.harness import Case
from thumbrule.learners.bmps.risky_bmps import BmpsPolicy
from thumbrule.learners.bmps.weights import Weights
from thumbrule.learners.risky import discover
from thumbrule.risky.beliefs import DirichletBeliefs
from thumbrule.risky.bias import simulated_biases
from thumbrule.risky.games import RandomPolicy, RiskyPolicy, deal
from thumbrule.risky.laws import PRIOR
from thumbrule.risky.posterior import run_chain
from thumbrule.risky.task import Task

COUNTS = np.array([0.0, 0, 2, 8, 15, 15, 8, 2, 0, 0])
TASK = Task(alpha=0.15, cost=2)
BATCH = 1000


def _play(policy: RiskyPolicy, episodes: int, task: Task = TASK) -> None:
    beliefs, rng = DirichletBeliefs(PRIOR[None]), np.random.default_rng(0)
    for _ in range(episodes // BATCH):
        deal(task, beliefs, BATCH, rng)[0].play(policy).returns()


def _sample(steps: int) -> None:
    run_chain(COUNTS, simulated_biases(47), steps, np.random.default_rng(0))


def cases() -> Iterator[Case]:
    bmps = BmpsPolicy(Weights(0.4, 0.3, 0.3, 3), draws=1000)
    for size in 1000, 10_000:
        random = partial(_play, RandomPolicy(), 10 * size)
        yield Case(f"Risky choice, {10 * size:,} random episodes", random, 10 * size, 0.022, 2000)
        yield Case(
            f"Risky choice, {size:,} BMPS episodes", partial(_play, bmps, size), size, 3.6, 5000
        )
        steps = 10 * size
        yield Case(
            f"Metropolis-Hastings, {steps:,} steps", partial(_sample, steps), steps, 0.0024, 200
        )
    larger = Task(alpha=0.15, cost=2, events=8, gambles=39)
    yield Case(
        "Risky choice, 1,000 BMPS episodes, 10x the cells", partial(_play, bmps, 1000, larger)
    )
    for method in "bmps", "best":
        yield Case(f"Risky choice, discover {method}", partial(discover, COUNTS, TASK, method))
