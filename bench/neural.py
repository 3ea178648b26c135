"""Training the networks: a short run, and one ten times as long."""

from collections.abc import Iterator
from functools import partial

from bench.harness import Case
from thumbrule.learners.neural.arena import Arena
from thumbrule.learners.neural.planning import PlanningArena
from thumbrule.learners.neural.recipes import METHODS, recipe_for
from thumbrule.learners.neural.risky import RiskyArena
from thumbrule.learners.neural.training import train
from thumbrule.planning.benchmarks import flight_planning
from thumbrule.risky.beliefs import DirichletBeliefs
from thumbrule.risky.laws import PRIOR
from thumbrule.risky.task import CONDITIONS


def cases() -> Iterator[Case]:
    arenas: dict[str, Arena] = {
        "planning": PlanningArena([flight_planning().problem("LMH")], robust=True),
        "risky": RiskyArena(CONDITIONS, DirichletBeliefs(PRIOR[None])),
    }
    for (task, arena), method in zip(arenas.items(), METHODS):
        for length in 0.05, 0.5:
            recipe = recipe_for(method, task, length=length)
            name = f"Training {method} on {task}, {recipe.episodes:,} episodes"
            yield Case(name, partial(train, arena, recipe), recipe.episodes)
