"""The `best` strategy: the lookahead that does best in its problem."""

from collections.abc import Iterator
from copy import copy
from itertools import product
from typing import Self

import numpy as np

from thumbrule.learnt import Learnt
from thumbrule.planning.beliefs import nothing_seen, posteriors_of
from thumbrule.planning.lookahead.any_graph import FEW_NODES, AnyGraph
from thumbrule.planning.lookahead.whittle import Whittle
from thumbrule.planning.myopic import myopic_gains
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import TIE, best_totals, route_leads
from thumbrule.planning.scoring import no_click_score, scores
from thumbrule.planning.strategies import GreedyStrategy

SURCHARGES = 0.0, 0.1, 0.3, 0.6  # on a limited click, as shares of the best first click's gain
TRIAL_EFFORT = 0.1  # of a full score
CLOSE_ENOUGH = 0.99  # of its own bound: no other lookahead is then tried
MAX_SEARCHED = 13  # nodes, among which a search of a few is likely to hold all that matter


class BestStrategy(GreedyStrategy):
    """`lookahead` is "tables" (Whittle's integral, if they fit), "surrogates" or "search".

    `opening` is a node to click first, whatever the lookahead says.
    """

    method = "best"

    def __init__(
        self,
        problem: Problem,
        robust: bool,
        lookahead: str = "tables",
        surcharge: float = 0.0,
        opening: int | None = None,
    ) -> None:
        super().__init__(problem, robust)
        whittle = Whittle.if_it_fits(self.believed, surcharge) if lookahead == "tables" else None
        few = len(problem.nodes) if lookahead == "search" else FEW_NODES
        self.planner = whittle or AnyGraph(self.believed, surcharge, few)
        self.lookahead, self.surcharge, self.opening = lookahead, surcharge, opening
        self.slowness = max(1.0, self.planner.work / 40)

    @classmethod
    def chosen(cls, problem: Problem, robust: bool, seed: int = 0) -> Self:
        """Unless the first lookahead is nearly optimal, all that may suit meet the same boards."""
        first = cls(problem, robust)
        candidates = [first, *first._other_openings(), *first._other_lookaheads()]
        if len(candidates) == 1 or first._is_close_to_its_bound(seed):
            return first
        found = scores(candidates, first.believed, seed=seed + 1, effort=TRIAL_EFFORT)
        return candidates[int(np.argmax([score.mean for score in found]))]

    def _is_close_to_its_bound(self, seed: int) -> bool:
        if not (isinstance(self.planner, Whittle) and self.planner.lossless):
            return False
        (found,) = scores([self], self.believed, seed=seed + 1, effort=TRIAL_EFFORT)
        floor = no_click_score(self.believed)
        return found.mean - floor >= CLOSE_ENOUGH * (self.planner.bound() - floor) - TIE

    def _other_openings(self) -> Iterator[Self]:
        """The bound lets a leader be seen only if that turns out to pay, and so puts it off."""
        if not isinstance(self.planner, Whittle) or self.planner.told:
            return
        start, edges = nothing_seen(self.problem), self.problem.graph.edges
        gains = self.planner.gains(start)[0]
        leads = route_leads(edges, self.worths(start))[0, self.believed.model.subject] > TIE
        if gains.max(initial=0, where=leads) > 0 and not leads[gains.argmax()]:
            other = copy(self)
            other.opening = int(np.where(leads, gains, -np.inf).argmax())
            yield other

    def _other_lookaheads(self) -> Iterator[Self]:
        planner, believed, lookaheads = self.planner, self.believed, ["tables"]
        clickable = np.isfinite(believed.model.cost).sum()
        if isinstance(planner, Whittle) and (planner.told or not planner.lossless):
            lookaheads.append("surrogates")
        if clickable <= MAX_SEARCHED:
            lookaheads.append("search")
        shares = SURCHARGES if believed.click_limit < clickable else SURCHARGES[:1]
        _, *others = product(lookaheads, [share * self._first_gain() for share in shares])
        return (type(self)(self.problem, self.robust, *settings) for settings in others)

    def _first_gain(self) -> float:
        model, start = self.believed.model, nothing_seen(self.problem)
        beliefs = self.worths(start), posteriors_of(model, start)
        gains = myopic_gains(model, self.problem.graph.edges, start, *beliefs)
        return float(gains[0].max(initial=0, where=model.cost < np.inf))

    def action_values(self, seen: np.ndarray) -> np.ndarray:
        stop = best_totals(self.problem.graph.edges, self.worths(seen))
        gains = np.column_stack([self.planner.gains(seen), np.zeros(len(seen))])
        if self.opening is not None:
            fresh = np.isnan(seen).all(axis=1)
            gains[fresh, self.opening] = gains[fresh].max(axis=1) + 2 * TIE
        return np.asarray(stop[:, None] + gains)

    def promise(self, seen: np.ndarray) -> np.ndarray:
        return self.planner.promise(seen)

    def learnt(self) -> Learnt:
        keys = "lookahead", "surcharge", "opening"
        return Learnt({key: getattr(self, key) for key in keys}, {})
