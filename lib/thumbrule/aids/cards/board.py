"""What a reader can see and name before any look: nodes, sets and branches, in the order shown."""

from collections.abc import Iterable
from enum import Enum
from functools import cache
from typing import NamedTuple

import numpy as np

from thumbrule.aids.cards.language import Card, CardStep, Count
from thumbrule.planning.amounts import Amounts
from thumbrule.planning.io.layout import order_shown
from thumbrule.planning.model import prior_moments
from thumbrule.planning.problem import Problem
from thumbrule.planning.symmetry import branches

ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"
Nodes = tuple[int, ...]


class Sort(Enum):
    COLUMN = "an attribute or a signal"
    NAMED = "a set of the problem file"
    LEVEL = "the same place on each route"
    EVERYTHING = "all nodes on routes, level by level"
    OPTION = "a row of a table"


class NodeSet(NamedTuple):
    nodes: Nodes
    sort: Sort
    plural: str = ""


def _largest_and_own_first(entry: tuple[str, NodeSet]) -> tuple[int, bool]:
    return -len(entry[1].nodes), entry[1].sort is Sort.LEVEL


class Board:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.model, self.graph = problem, problem.model, problem.graph
        self.amounts = Amounts(problem)
        self.words, self.scale = self.amounts.words, self.amounts.scale
        self.sense = -1.0 if self.amounts.lower_is_better else 1.0  # turns a total into points
        self.means, self.spreads = prior_moments(self.model)
        self.clickable = self.model.cost < np.inf
        self.rank = np.argsort(order_shown(problem))
        self.numbers = {name: node for node, name in enumerate(problem.nodes)}
        labels = branches(problem)
        members = [self.in_order(np.flatnonzero(labels == b)) for b in np.unique(labels)]
        members.sort(key=lambda nodes: min(self.rank[n] for n in nodes if self.graph.is_root[n]))
        self.branches = {self._branch_name(i, nodes): nodes for i, nodes in enumerate(members)}
        routes = np.array([count == 1 for count in self.graph.route_counts[:-1]])
        self.on_one_route = routes[self.model.subject]
        self.routes_are_branches = bool(self.on_one_route.all()) and all(
            sum(self.graph.is_root[list(nodes)]) == 1 for nodes in members
        )
        self.sets = {
            name: found
            for name, found in self._sets().items()
            if name not in self.numbers and found.nodes
        }
        self.lists = cache(self._lists)
        self.covered, self.nodes = cache(self._covered), cache(self._nodes)
        self._flat, self._union = cache(self._flattened), cache(self._united)

    def in_order(self, nodes: Iterable[int]) -> Nodes:
        return tuple(sorted(map(int, nodes), key=self.rank.item))

    def _branch_name(self, index: int, nodes: Nodes) -> str:
        """An option's own name, or else that of the first node that most of its routes pass."""
        if self.problem.table:
            return self.problem.table.options[index]
        counts, depth = self.graph.route_counts, self.graph.depth
        return self.problem.nodes[min(nodes, key=lambda node: (-counts[node], depth[node]))]

    def _sets(self) -> dict[str, NodeSet]:
        problem, numbers = self.problem, self.numbers
        sets = {
            name: NodeSet(self.in_order(map(numbers.__getitem__, set(nodes))), Sort.NAMED, plural)
            for name, plural, nodes in self.words.sets
        }
        if problem.table is None:
            return self._levels() | sets
        sets |= {name: NodeSet(nodes, Sort.OPTION) for name, nodes in self.branches.items()}
        for name, cells, _ in problem.table.columns:
            sets[name] = NodeSet(tuple(numbers[cell] for cell in cells if cell), Sort.COLUMN)
        return sets

    def _levels(self) -> dict[str, NodeSet]:
        """Only levels that every way from the start reaches in the same number of moves."""
        graph, item, items = self.graph, self.words.item, self.words.items
        leaves = self.in_order(np.flatnonzero(graph.is_leaf))
        levels, reached = {}, graph.is_root
        for depth, ordinal in enumerate(ORDINALS, start=1):
            nodes = self.in_order(np.flatnonzero(reached))
            if (graph.depth[reached] != depth).any() or nodes == leaves:
                break
            levels[f"{ordinal} {item}"] = NodeSet(nodes, Sort.LEVEL, f"{ordinal} {items}")
            reached = graph.leads_to[reached].any(axis=0)
        levels[f"last {item}"] = NodeSet(leaves, Sort.LEVEL, f"last {items}")
        every = sorted(self.in_order(np.flatnonzero(graph.on_a_route)), key=graph.depth.item)
        return levels | {f"every {item}": NodeSet(tuple(every), Sort.EVERYTHING)}

    def place_of(self, name: str) -> int:
        """In the order that people would list it: as the problem's author did."""
        return min(self.members(name))

    def members(self, name: str) -> Nodes:
        return (self.numbers[name],) if name in self.numbers else self.sets[name].nodes

    def _nodes(self, names: tuple[str, ...]) -> Nodes:
        return tuple(dict.fromkeys(node for name in names for node in self.members(name)))

    def _lists(self, lists: tuple[tuple[str, ...], ...], each: tuple[str, ...]) -> list[Nodes]:
        """A step's nodes, list by list."""
        found = [self.nodes(names) for names in lists]
        if each:
            found = [tuple(n for n in found[0] if n in self.branches[name]) for name in each]
        return [nodes for nodes in found if nodes]

    def _flattened(self, lists: tuple[tuple[str, ...], ...], each: tuple[str, ...]) -> Nodes:
        return tuple(node for nodes in self.lists(lists, each) for node in nodes)

    def of_step(self, step: CardStep) -> Nodes:
        return self._flat(step.lists, step.each)

    def _united(self, *sequences: Nodes) -> frozenset[int]:
        return frozenset().union(*sequences)

    def looked_at(self, card: Card) -> frozenset[int]:
        return self._union(*map(self.of_step, card.steps))

    def _covered(self, counts: tuple[Count, ...]) -> tuple[np.ndarray, np.ndarray]:
        """[node]: what it counts as while hidden, and its multiplier. 0 if it is left out."""
        hidden, times = np.zeros((2, len(self.means)))
        for count in sorted(counts, key=lambda count: bool(count.names)):
            nodes = list(self.nodes(count.names)) if count.names else self.graph.on_a_route
            hidden[nodes], times[nodes] = count.hidden, count.times
        return hidden, times

    def names_for(self, nodes: Iterable[int]) -> tuple[str, ...]:
        """Whole sets where they fit, and then single nodes."""
        left, names = set(nodes), []
        for name, found in sorted(self.sets.items(), key=_largest_and_own_first):
            worth_naming = len(found.nodes) > (1 if self.problem.table else 3)
            if worth_naming and found.sort is not Sort.EVERYTHING and left >= set(found.nodes):
                names.append(name)
                left -= set(found.nodes)
        return (*names, *(self.problem.nodes[node] for node in self.in_order(left)))
