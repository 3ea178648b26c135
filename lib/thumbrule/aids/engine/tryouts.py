"""Comparing many procedures cheaply, on shared episodes."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import qmc

from thumbrule.aids.engine.compiler import Compiler
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.engine.interpreter import Trials, try_out
from thumbrule.aids.engine.masks import new_view
from thumbrule.aids.procedure import Procedure
from thumbrule.planning.beliefs import boards_at, worlds_at


class Tryouts:
    """`heats` are rising numbers of episodes, for rough and for close comparisons."""

    def __init__(self, facts: Facts, seed: int) -> None:
        self.problem, self.compiler = facts.problem, Compiler(facts)
        n, model = len(facts.means), facts.problem.model
        work = 4 * n + len(facts.graph.edges.child) + model.prior.size // 4
        first = 64 if work < 250 else 16
        self.heats = [first * 4**heat for heat in range(4)]
        # Sobol points are balanced over each heat.
        draws = qmc.Sobol(2 * n + len(model.prior), rng=seed).random(self.heats[-1])
        worlds, values, clocks = (a.copy() for a in np.split(draws, [len(model.prior), -n], axis=1))
        boards = boards_at(model, worlds, values)
        self.trials = Trials(boards, worlds_at(model, worlds), -np.log1p(-clocks))

    def returns(
        self, procedures: Sequence[Procedure], first: int = 0, end: int | None = None
    ) -> np.ndarray:
        """[procedure, episode]."""
        steps, table = self.compiler.procedures(procedures)
        tests, trials = self.compiler.tests(), Trials(*(a[first:end] for a in self.trials))
        return try_out(tests, new_view(tests), steps, table, trials, self.problem.click_limit)

    def estimate(self, procedure: Procedure) -> float:
        return float(self.returns([procedure], end=self.heats[-2]).mean())
