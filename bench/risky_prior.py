"""What the default prior earns far from stock returns, and what it costs on people's descriptions.

Run from the project's root: python bench/risky_prior.py far, or human [RESULTS_FOLDER].
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from thumbrule.learners.methods import TrainingOptions, train_policy
from thumbrule.learners.risky import discover
from thumbrule.papers.mehta.risky_benchmarks import Benchmarks
from thumbrule.papers.mehta.risky_methods import risky_bmps_of
from thumbrule.risky.beliefs import Beliefs, DirichletBeliefs
from thumbrule.risky.bias import DAYS
from thumbrule.risky.games import RiskyPolicy, start_games
from thumbrule.risky.posterior import infer, infer_either_kind
from thumbrule.risky.task import BINS, CONDITIONS, MIDPOINTS, Task

SUPPORTS = [[0], [0, 1], [1, 2, 3], [0, 1, 2, 3, 4], [3, 4]]  # losses; gains mirror them
EXTREMES = [[0, 9], [0, 1, 8, 9]]
EPISODES = 100  # per description and condition


def far_descriptions(rng: np.random.Generator) -> Iterator[np.ndarray]:
    gains = [[BINS - 1 - index for index in support] for support in SUPPORTS]
    for support in SUPPORTS + gains + EXTREMES:
        counts = np.zeros(BINS, int)
        counts[support] = rng.multinomial(DAYS, rng.dirichlet(np.full(len(support), 2)))
        yield counts


def far() -> None:
    shares = []
    for counts in far_descriptions(np.random.default_rng(0)):
        blind = counts @ MIDPOINTS / DAYS
        default, trusting = (
            discover(counts, robust=robust, length=0.3).score(counts, 2000).mean - blind
            for robust in (True, False)
        )
        shares.append(default / trusting)
        print(counts, f"gains {default:.2f} of {trusting:.2f}", flush=True)
    print(f"Share of what trusting gains: median {np.median(shares):.0%}, least {min(shares):.0%}")


def human(results: str = "data/results") -> None:
    """Each policy is one fitted under the paper's prior, so that only the beliefs differ."""
    marks = Benchmarks.load(Path(results, "risky_posterior/benchmarks.npz"))
    weights = pd.read_csv(Path(results, "risky_strategies/weights.csv"))
    rows = list(range(len(marks)))
    posteriors = [infer(counts, steps=2000) for counts in marks.counts]
    print("Taken for another kind:", sum(p.other_kind > 0.5 for p in posteriors), "of", len(rows))
    dirichlets = [DirichletBeliefs(p.dirichlet[None]) for p in posteriors]
    mixtures = [infer_either_kind(counts) for counts in marks.counts]

    def each(knowledge: str) -> list[Beliefs]:
        return [marks.beliefs(knowledge).take([row]) for row in rows]

    def score(task: Task, policy: RiskyPolicy, beliefs: list[Beliefs]) -> np.ndarray:
        tests, first = marks.test_trials(task, rows, "true", EPISODES, 0), np.zeros(EPISODES, int)
        return np.concatenate(
            [
                start_games(task, trials, believed, first).play(policy).expected_returns(laws)
                for believed, (trials, laws) in zip(beliefs, tests)
            ]
        )

    tables = []
    for task in CONDITIONS:
        best = train_policy(
            "best", task, marks.beliefs("stable posterior"), TrainingOptions(length=0.5)
        )
        trusting, robust = (risky_bmps_of(weights, task, 0, flag) for flag in (False, True))
        returns = {
            "BMPS, trusting": score(task, trusting, each("description")),
            "BMPS, stocks": score(task, robust, each("posterior")),
            "BMPS, open": score(task, robust, list(dirichlets)),
            "best, open": score(task, best, list(mixtures)),
        }
        tables.append(pd.DataFrame(returns))
    table = pd.concat(tables)
    lead = table.sub(table["BMPS, trusting"], axis="index")
    print(pd.DataFrame({"score": table.mean(), "lead": lead.mean(), "se": lead.sem()}).round(2))


if __name__ == "__main__":
    {"far": far, "human": human}[sys.argv[1]](*sys.argv[2:])
