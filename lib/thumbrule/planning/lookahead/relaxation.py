"""An upper bound for any problem, from a planner who is given more than a real one has.

It is told the world, sees a node for the price of its cheapest signal, and has no limit on clicks.
Nodes are then independent, and no policy earns more than the best route through their Whittle
variables (Scully and Doval's surrogate prices). Where routes cross, shared nodes count as separate
copies, which can only raise a maximum. So does rounding each variable to a lattice by its chords.
"""

from functools import reduce
from math import prod
from typing import NamedTuple

import numpy as np

from thumbrule.planning.graph import Graph
from thumbrule.planning.lookahead.whittle import PROVING_POINTS, Whittle
from thumbrule.planning.model import Model, extremes, without_signals
from thumbrule.planning.problem import Problem
from thumbrule.planning.routes import best_totals
from thumbrule.planning.symmetry import branches
from thumbrule.planning.voc.formula import read_once_formula

LATTICE = 4096  # steps over the widest route's range
ROUNDING = 1e-5  # of a step: more than floating point loses in the transforms
MAX_WORLDS = 128  # in one term


class Term(NamedTuple):
    """A lattice variable's law in each world of the groups that reach beyond it."""

    first: int  # the lattice point of the first entry
    pmf: np.ndarray  # [world of each of `groups`..., point]
    groups: tuple[int, ...]
    nodes: frozenset[int]


class _Relaxation:
    def __init__(self, problem: Problem) -> None:
        self.model: Model = problem.model
        self.root, self.pmf = without_signals(self.model)
        self.low, self.high = extremes(self.model)
        reach = best_totals(problem.graph.edges, (self.high - self.low)[None])[0]
        self.step = reach / LATTICE or 1.0
        on_a_route = problem.graph.on_a_route
        self.members = {
            group: frozenset(np.flatnonzero((self.root == group) & on_a_route).tolist())
            for group in np.unique(self.root).tolist()
        }

    def of_node(self, node: int) -> Term:
        model, root = self.model, int(self.root[node])
        x = model.values[node, : model.value_count[node]]
        chances = self.pmf[node, : model.world_count[root], : len(x)]
        first = int(np.floor(self.low[node] / self.step))
        t = self.step * np.arange(first - 1, np.ceil(self.high[node] / self.step) + 2)
        looked = chances @ np.maximum.outer(x, t) - model.cost[model.subject == node].min()
        value = np.maximum(looked, np.maximum.outer(chances @ x, t))
        pmf = np.diff(value, 2).clip(0) / self.step
        pmf /= pmf.sum(axis=1, keepdims=True)
        nodes = frozenset([node])
        return self.closed(Term(first, pmf if root else pmf[0], (root,) if root else (), nodes))

    def closed(self, term: Term) -> Term:
        """Average over each group that lies wholly inside the term."""
        for group in term.groups:
            if self.members[group] <= term.nodes:
                prior = self.model.prior[group, : self.model.world_count[group]]
                pmf = np.tensordot(prior, term.pmf, (0, term.groups.index(group)))
                term = term._replace(pmf=pmf, groups=tuple(g for g in term.groups if g != group))
        return term

    def joined(self, a: Term, b: Term, is_sum: bool) -> Term:
        while prod(self.model.world_count[list({*a.groups, *b.groups})].tolist()) > MAX_WORLDS:
            group = max({*a.groups, *b.groups})
            a, b = _best_world(a, group), _best_world(b, group)
        groups = tuple(sorted({*a.groups, *b.groups}))
        x, y = (
            np.expand_dims(t.pmf, [i for i, g in enumerate(groups) if g not in t.groups])
            for t in (a, b)
        )
        if is_sum:
            size = x.shape[-1] + y.shape[-1] - 1
            fast = 1 << size.bit_length()
            pmf = np.fft.irfft(np.fft.rfft(x, fast) * np.fft.rfft(y, fast))[..., :size]
            return Term(a.first + b.first, pmf, groups, a.nodes | b.nodes)
        first = max(a.first, b.first)
        points = np.arange(first, max(a.first + x.shape[-1], b.first + y.shape[-1]))
        below_a = x.cumsum(-1).take(points - a.first, axis=-1, mode="clip")
        below_b = y.cumsum(-1).take(points - b.first, axis=-1, mode="clip")
        return Term(first, np.diff(below_a * below_b, prepend=0), groups, a.nodes | b.nodes)

    def larger(self, a: Term, b: Term) -> Term:
        return self.joined(a, b, is_sum=False)

    def of_branch(self, graph: Graph, nodes: list[int]) -> Term:
        terms = [self.of_node(node) for node in nodes]
        if formula := read_once_formula(graph):
            for left, right, is_sum in list(zip(*formula[:3]))[len(nodes) :]:
                terms.append(self.closed(self.joined(terms[left], terms[right], is_sum)))
            return terms[-1]
        for node in graph.order[:-1]:  # copies share their world, so no group closes on the way
            if onward := [terms[child] for child in graph.children[node]]:
                terms[node] = self.joined(terms[node], reduce(self.larger, onward), is_sum=True)
        return self.closed(reduce(self.larger, (terms[root] for root in graph.children[-1])))


def _best_world(term: Term, group: int) -> Term:
    """One variable that is worth as much against each sure payoff as in the group's best world."""
    if group not in term.groups:
        return term
    beyond = term.pmf[..., ::-1].cumsum(-1).cumsum(-1).max(axis=term.groups.index(group))
    pmf = np.diff(np.diff(beyond, prepend=0), prepend=0)[..., ::-1]
    return term._replace(pmf=pmf, groups=tuple(g for g in term.groups if g != group))


def relaxed_bound(problem: Problem) -> float:
    relaxation, branch = _Relaxation(problem), branches(problem)
    sets = (
        np.flatnonzero((branch == b) & problem.graph.on_a_route).tolist() for b in np.unique(branch)
    )
    terms = (relaxation.of_branch(problem.graph.restricted(s), s) for s in sets)
    total = reduce(lambda a, b: relaxation.closed(relaxation.larger(a, b)), terms)
    mean = total.first + total.pmf @ np.arange(len(total.pmf))
    return float(relaxation.step * (mean + ROUNDING))


def upper_bound(problem: Problem) -> float:
    """A score that no strategy beats: the lower of Whittle's integral and the relaxation."""
    whittle = Whittle.if_it_fits(problem, most_points=PROVING_POINTS)
    return min(relaxed_bound(problem), whittle.bound() if whittle else np.inf)
