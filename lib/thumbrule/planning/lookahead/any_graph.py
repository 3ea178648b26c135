"""Planning on any graph: surrogates pick the clicks, and a search of a few has the last word."""

import numpy as np

from thumbrule.planning.beliefs import posteriors_of, worths
from thumbrule.planning.lookahead.shortlist import shortlist_gains
from thumbrule.planning.lookahead.simpler_models import coarsened
from thumbrule.planning.lookahead.surrogates import surrogate_regrets
from thumbrule.planning.model import root_groups
from thumbrule.planning.myopic import myopic_gains
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import TIE

DRAWS = 32
CAUTION = 1.5  # surrogates overrate later clicks, so they are told that those cost more
BINS = 4, 12  # of a node's values: one search goes deep, and one sees what gives a world away
SEARCH_CELLS = 120_000  # states x nodes, in each search
FEW_NODES, FEW_CLICKS = 6, 2  # with no more than these left, the search alone decides
BONUS = 0.3  # in the ranking, as a share of a click's cost


class AnyGraph:
    def __init__(self, problem: Problem, surcharge: float = 0.0, few: int = FEW_NODES) -> None:
        self.few = few
        self.problem, n = problem, len(problem.nodes)
        self._priced = problem.model._replace(cost=problem.model.cost + surcharge)
        model, root = problem.model, root_groups(problem.model)
        self._teaches = (root > 0) & (np.bincount(root)[root] > 1)
        finer = self._teaches & (model.value_count > BINS[0])
        self._coarse = [coarsened(model, np.arange(n), BINS[0])]
        if finer.any():
            rest = coarsened(model, np.flatnonzero(~finer), BINS[0])
            self._coarse.append(coarsened(rest, np.flatnonzero(finer), BINS[1]))
        self._orders = np.random.default_rng(0).permuted(np.tile(np.arange(DRAWS), (n, 1)), axis=1)
        edges = n + len(problem.graph.edges.child)
        self.work = DRAWS * edges * (3 + int(problem.graph.depth.max()))

    def _regrets(
        self, seen: np.ndarray, means: np.ndarray, posteriors: np.ndarray, clicks: bool
    ) -> np.ndarray:
        edges = self.problem.graph.edges
        return surrogate_regrets(
            self._priced, edges, self._orders, CAUTION, seen, means, posteriors, clicks
        )

    def promise(self, seen: np.ndarray) -> np.ndarray:
        model = self.problem.model
        return self._regrets(seen, worths(model, seen), posteriors_of(model, seen), False)[:, -1]

    def _ranking(self, regrets: np.ndarray, myopic: np.ndarray) -> np.ndarray:
        """Least wasteful first.

        Regrets miss that a node may pay only together with others on its routes, or by what it
        tells about its group. Such nodes move up.
        """
        model, known = self.problem.model, regrets < np.inf
        waste = np.divide(
            regrets, model.cost + TIE, out=np.full(regrets.shape, np.inf), where=known
        )
        waste -= 1e-3 * myopic / (myopic.max(axis=1, keepdims=True) + TIE)
        waste -= BONUS * self._teaches
        first = model.subject[waste.argmin(axis=1)]
        waste -= BONUS * self.problem.graph.shares_route[first][:, model.subject]
        ranking = np.argsort(waste, axis=1, kind="stable")
        return np.where(np.take_along_axis(known, ranking, axis=1), ranking, -1)

    def gains(self, seen: np.ndarray) -> np.ndarray:
        """[state, node]: each click's estimated value, less that of stopping."""
        model, edges = self.problem.model, self.problem.graph.edges
        means, posteriors = worths(model, seen), posteriors_of(model, seen)
        regrets = self._regrets(seen, means, posteriors, True)
        myopic = myopic_gains(model, edges, seen, means, posteriors)
        useful, left = regrets[:, :-1] < np.inf, self.problem.click_limit - np.isfinite(seen).sum(1)
        gains = regrets[:, -1:] - regrets[:, :-1]
        gains += 1e-4 * myopic  # among clicks with no regret, the one that tells most
        few = (useful.sum(axis=1) <= self.few) | (left <= FEW_CLICKS)
        rows = np.flatnonzero(few | (gains.max(axis=1) <= TIE))
        ranking = self._ranking(regrets[rows, :-1], myopic[rows])
        states = seen[rows], means[rows], posteriors[rows]
        most = SEARCH_CELLS // seen.shape[1]
        searched = [
            shortlist_gains(coarse, edges, ranking, most, left[rows], *states)
            for coarse in self._coarse
        ]
        once = np.where(useful, myopic - model.cost, -np.inf)
        gains[rows] = np.max([*searched, once[rows]], axis=0)
        # No click is worse than a waste of its cost.
        wasted = gains.max(axis=1, keepdims=True).clip(0) - model.cost - 2 * TIE
        return np.where(np.isnan(seen), np.maximum(gains, wasted), -np.inf)
