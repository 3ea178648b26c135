"""A planning problem: a graph, a description of its nodes, and a posterior over worlds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod

from thumbrule.errors import InputError, suggestion
from thumbrule.planning.graph import Graph
from thumbrule.planning.model import Distribution, Model, build_model
from thumbrule.planning.words import Words
from thumbrule.planning.worlds import Group, Kinds, factorise, multiply_out
from thumbrule.showing import html_of

World = Mapping[str, str]


@dataclass(frozen=True, repr=False)
class Problem:
    """Make one with `thumbrule.load`. Nodes are numbered in the order of the description."""

    name: str
    start: str
    nodes: tuple[str, ...]
    graph: Graph
    distributions: Mapping[str, Distribution] = field(hash=False)
    description: Kinds
    groups: tuple[Group, ...] = ()
    click_cost: float = 1.0
    max_clicks: int | None = None
    words: Words = Words()

    @cached_property
    def model(self) -> Model:
        """The problem as arrays, for kernels."""
        return build_model(self.description, self.groups, self.distributions)

    @property
    def click_limit(self) -> int:
        nodes = len(self.nodes)
        return nodes if self.max_clicks is None else min(self.max_clicks, nodes)

    @property
    def world_count(self) -> int:
        return prod(len(group.kinds) for group in self.groups)

    def worlds(self) -> list[tuple[dict[str, str], float]]:
        """Each world's kinds by node, and its probability. There are `world_count` of them."""
        worlds = multiply_out(self.groups, self.description)
        return [(dict(zip(self.nodes, kinds)), p) for kinds, p in worlds]

    def as_described(self) -> Problem:
        """The problem in which the description is true."""
        return replace(self, groups=()) if self.groups else self

    def known(self, world: World) -> Problem:
        """The problem in which `world` is true, and is the description."""
        return replace(self, description=self._kinds(world), groups=())

    def with_worlds(self, worlds: Iterable[tuple[World, float]]) -> Problem:
        """The same description under another posterior, given as (world, weight) pairs."""
        weighted = [(self._kinds(world), float(weight)) for world, weight in worlds]
        if not all(0 <= weight < float("inf") for _, weight in weighted):
            raise InputError("The probabilities of worlds must be finite and not negative.")
        if not any(weight for _, weight in weighted):
            raise InputError("No world can produce this description.")
        return replace(self, groups=factorise(weighted, self.description))

    def with_bias(
        self, prior: Iterable[tuple[World, float]], likelihood: Callable[[World, World], float]
    ) -> Problem:
        """Bayes' rule, for a prior over worlds and `likelihood(description, world)`."""
        description = dict(zip(self.nodes, self.description))
        return self.with_worlds(
            (world, p * likelihood(description, description | dict(world))) for world, p in prior
        )

    def _kinds(self, world: World) -> Kinds:
        kinds = dict(zip(self.nodes, self.description))
        for node, kind in world.items():
            if node not in kinds:
                raise InputError(f"There is no node '{node}'. {suggestion(node, self.nodes)}")
            if kind not in self.distributions:
                cure = suggestion(kind, self.distributions)
                raise InputError(f"There is no distribution '{kind}'. {cure}")
            kinds[node] = kind
        return tuple(kinds.values())

    def __repr__(self) -> str:
        return f"<Problem {self.name!r}: {len(self.nodes)} nodes, {self.world_count} world(s)>"

    def _repr_html_(self) -> str | None:
        return html_of(self)
