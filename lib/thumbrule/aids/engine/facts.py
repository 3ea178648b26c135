"""What predicates mean in one problem: its sets, relations, extremes and rankings."""

from functools import cached_property
from itertools import compress

import numpy as np

from thumbrule.aids import predicates as p
from thumbrule.aids.predicates import Rank, Relation
from thumbrule.planning.model import extremes, prior_moments
from thumbrule.planning.problem import Problem


class Facts:
    """All of it is known before the first click."""

    def __init__(self, problem: Problem, totals: bool = True) -> None:
        self.totals = totals  # whether the grammar has `termination_return`
        self.problem, self.graph, model = problem, problem.graph, problem.model
        self.means, self.spread = prior_moments(model)
        self.low, self.high = extremes(model)
        self.are_costs = problem.are_costs

    def members(self, fixed: p.Predicate | None) -> np.ndarray:
        """The nodes of a fixed set, or of its negation. None is all nodes."""
        match fixed:
            case p.Not(operand):
                return ~self.members(operand)
            case p.Depth(level):
                return np.asarray(self.graph.depth == level)
            case p.Place():
                return self.graph.is_leaf if fixed is p.Place.LEAF else self.graph.is_root
        return np.ones(len(self.means), dtype=bool)

    def names(self, members: np.ndarray) -> tuple[str, ...]:
        return tuple(compress(self.problem.nodes, members.tolist()))

    @cached_property
    def relatives(self) -> dict[Relation, np.ndarray]:
        """[node, other]: whether `other` is such a relative of `node`."""
        g = self.graph
        itself = np.eye(g.start, dtype=bool)
        family = g.leads_to.T @ g.leads_to | np.outer(g.is_root, g.is_root)
        return {
            Relation.LEAF: g.reaches & g.is_leaf,
            Relation.ROOT: g.reaches.T & g.is_root,
            Relation.PARENT: g.leads_to.T,
            Relation.CHILD: g.leads_to,
            Relation.SIBLING: family & ~itself,
            Relation.BRANCH: g.shares_route,
            Relation.OWN_LEAF: g.shares_route & g.is_leaf,
            Relation.OWN_ROOT: g.shares_route & g.is_root,
            Relation.BRANCH_LEAF: np.where(g.is_leaf[:, None], family, g.reaches) & g.is_leaf,
        }

    def interval(self, value: p.Value) -> tuple[np.ndarray, np.ndarray]:
        """For each node, the lowest and highest values that pass the test."""
        endless = np.full(len(self.means), np.inf)
        match value:
            case p.Extreme(best, on_level):
                peers = (self.graph.depth[:, None] == self.graph.depth) | (not on_level)
                if best:
                    return np.where(peers, self.high, -np.inf).max(axis=1), endless
                return -endless, np.where(peers, self.low, np.inf).min(axis=1)
        return np.full(len(endless), np.finfo(float).tiny), endless

    @cached_property
    def rankings(self) -> dict[Rank, np.ndarray]:
        """The selectors' scores that never change."""
        counts = self.graph.route_counts[:-1]
        return {
            Rank.DEEPEST: self.graph.depth.astype(float),
            Rank.SHALLOWEST: -self.graph.depth.astype(float),
            Rank.MOST_ROUTES: np.array([sorted(counts).index(count) for count in counts], float),
        }
