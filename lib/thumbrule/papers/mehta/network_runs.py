"""One network's training, and its scores on a planning benchmark."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from thumbrule.learners.neural.arena import Arena
from thumbrule.learners.neural.networks import Network
from thumbrule.learners.neural.planning import NetworkStrategy, PlanningArena, network_strategy
from thumbrule.learners.neural.recipes import Recipe
from thumbrule.learners.neural.training import train
from thumbrule.planning.benchmarks import BENCHMARKS
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import Score, exact_score, simulated_score
from thumbrule.planning.simulation import simulate


@dataclass(frozen=True)
class Run:
    task: str
    robust: bool
    recipe: Recipe
    device: str
    test_episodes: int
    seed: int
    checkpoint: Path

    @property
    def key(self) -> dict[str, Any]:
        return {"task": self.task, "method": self.recipe.method, "robust": self.robust}

    @property
    def is_shown(self) -> bool:
        """The paper's figures of clicks show non-robust DRQN."""
        return self.recipe.method == "drqn" and not self.robust

    def train(self, arena: Arena) -> tuple[Network, pd.DataFrame]:
        network, curve = train(arena, self.recipe, self.seed, self.device, self.checkpoint)
        return network, pd.DataFrame(curve, columns=["episodes", "score"]).assign(**self.key)


def _score(strategy: NetworkStrategy, problem: Problem, episodes: int, seed: int) -> Score:
    """Exact, unless the strategy's tree would take longer than the episodes."""
    state = len(problem.nodes) + strategy.initial_memory(0).shape[1]
    exact = exact_score(strategy, problem, max_cells=5 * episodes * state)
    return simulated_score(strategy, problem, episodes, seed) if exact is None else Score(exact, 0)


def learn_planning(
    run: Run, names: list[str]
) -> tuple[list[dict[str, Any]], pd.DataFrame, dict[str, NetworkStrategy]]:
    """One network for these descriptions: a record for each, its curve, and its strategies."""
    benchmark, episodes = BENCHMARKS[run.task](), run.test_episodes
    problems = {name: benchmark.problem(name) for name in names}
    arena = PlanningArena(list(problems.values()), run.robust, run.recipe.as_published)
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
    return records, curve, strategies
