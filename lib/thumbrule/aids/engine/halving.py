"""Comparing many procedures cheaply: shared episodes, in heats that the losers leave."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.stats import qmc

from thumbrule.aids.engine.compiler import Compiler
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.engine.interpreter import Trials, try_out
from thumbrule.aids.engine.masks import new_view
from thumbrule.aids.procedure import Procedure
from thumbrule.planning.beliefs import boards_at, worlds_at

SURVIVAL = 0.2


def pareto_front(lengths: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The entries that beat every shorter one, shortest first."""
    order = np.lexsort((-scores, lengths))
    record = np.maximum.accumulate(scores[order])
    return order[np.append(True, record[1:] > record[:-1] + 1e-9)]


class Halving:
    """`work` counts what has been simulated, so that budgets don't depend on the machine."""

    def __init__(self, facts: Facts, seed: int, scale: int = 1) -> None:
        self.problem, self.compiler, self.work = facts.problem, Compiler(facts), 0
        n, model = len(facts.means), facts.problem.model
        self._work_per_decision = 4 * n + len(facts.graph.edges.child) + model.prior.size // 4
        first = scale * (64 if self._work_per_decision < 250 else 16)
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
        rules = self.problem.click_cost, self.problem.click_limit
        returns, decisions = try_out(tests, new_view(tests), steps, table, trials, *rules)
        self.work += (decisions + returns.size) * self._work_per_decision
        return returns

    def estimate(self, procedure: Procedure) -> float:
        return float(self.returns([procedure], end=self.heats[-2]).mean())

    def run(
        self, procedures: Sequence[Procedure], length: Callable[[Procedure], int]
    ) -> dict[Procedure, float]:
        """The scores of those that last: the best, and the best for their length."""
        entrants = sorted(procedures, key=length)
        totals = np.zeros(len(entrants))
        for first, end in zip([0, *self.heats], self.heats):
            totals += self.returns(entrants, first, end).sum(axis=1)
            # Equal totals mean equal behaviour, so only the shortest goes on.
            _, kept = np.unique(totals.round(6), return_index=True)
            if end < self.heats[-1]:
                lengths = np.array([length(entrants[index]) for index in kept])
                front = kept[pareto_front(lengths, totals[kept])]
                kept = np.union1d(kept[-max(4, int(SURVIVAL * len(kept))) :], front[-6:])
            kept.sort()
            entrants, totals = [entrants[index] for index in kept], totals[kept]
        return dict(zip(entrants, (totals / self.heats[-1]).tolist()))
