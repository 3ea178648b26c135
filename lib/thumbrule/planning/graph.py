"""The acyclic graph of a planning problem. Nodes are 0..n-1, and the start is n.

A signal is a node without edges, and so lies on no route.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np


class Edges(NamedTuple):
    """The graph for kernels: node i leads to `child[first[i]:first[i + 1]]`."""

    order: np.ndarray  # every node after its children, so the start comes last
    first: np.ndarray
    child: np.ndarray


@dataclass(frozen=True)
class Graph:
    children: tuple[tuple[int, ...], ...]

    @property
    def start(self) -> int:
        return len(self.children) - 1

    @cached_property
    def order(self) -> list[int]:
        return list(TopologicalSorter(dict(enumerate(self.children))).static_order())

    @cached_property
    def edges(self) -> Edges:
        first = np.cumsum([0, *map(len, self.children)])
        child = [node for children in self.children for node in sorted(children)]
        return Edges(*(np.array(a, dtype=np.int64) for a in (self.order, first, child)))

    @cached_property
    def leads_to(self) -> np.ndarray:
        """[i, j] is true if j is a child of i, the start left out."""
        matrix = np.zeros((self.start, self.start), dtype=bool)
        for node, children in enumerate(self.children[:-1]):
            matrix[node, list(children)] = True
        return matrix

    @cached_property
    def reaches(self) -> np.ndarray:
        """[i, j] is true if j is a descendant of i."""
        matrix = self.leads_to.copy()
        for node in self.order[:-1]:
            matrix[node] |= matrix[list(self.children[node])].any(axis=0)
        return matrix

    @cached_property
    def shares_route(self) -> np.ndarray:
        """[i, j] is true if j is i, one of its ancestors or one of its descendants."""
        return np.asarray(self.reaches | self.reaches.T | np.eye(self.start, dtype=bool))

    @cached_property
    def depth(self) -> np.ndarray:
        """Each node's level: the moves on the longest way to it."""
        depth = np.zeros(self.start + 1, dtype=np.int64)
        for node in reversed(self.order):
            for child in self.children[node]:
                depth[child] = max(depth[child], depth[node] + 1)
        return depth[:-1]

    @cached_property
    def is_leaf(self) -> np.ndarray:
        return np.asarray(~self.leads_to.any(axis=1) & self.on_a_route)

    @cached_property
    def on_a_route(self) -> np.ndarray:
        return self.depth > 0

    @cached_property
    def is_root(self) -> np.ndarray:
        return np.isin(np.arange(self.start), self.children[-1])

    @cached_property
    def route_counts(self) -> list[int]:
        """The number of routes through each node; the last entry, the start's, counts them all."""
        down, up = [1] * len(self.children), [0] * self.start + [1]
        for node in self.order:
            down[node] = sum(down[child] for child in self.children[node]) or 1
        for node in reversed(self.order):
            for child in self.children[node]:
                up[child] += up[node]
        return [a * b for a, b in zip(up, down)]

    def restricted(self, nodes: Sequence[int]) -> "Graph":
        """Some whole branches, numbered in the order given."""
        number = {node: index for index, node in enumerate(nodes)}
        kept = (self.children[node] for node in (*nodes, self.start))
        return Graph(tuple(tuple(number[c] for c in children if c in number) for children in kept))

    def routes(self, node: int | None = None) -> Iterator[tuple[int, ...]]:
        children = self.children[self.start if node is None else node]
        if not children:
            yield ()
        for child in children:
            yield from ((child, *rest) for rest in self.routes(child))
