"""A planning problem: a graph, a description of its nodes, and a posterior over worlds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod

from thumbrule.errors import InputError, suggestion
from thumbrule.planning.distributions import Distribution
from thumbrule.planning.doubts import Doubt, stated, worlds_of_doubts
from thumbrule.planning.graph import Graph
from thumbrule.planning.model import Model, build_model, extremes
from thumbrule.planning.table import Table
from thumbrule.planning.words import Words
from thumbrule.planning.worlds import Group, Kinds, factorise, multiply_out
from thumbrule.showing import html_of

World = Mapping[str, str]
NEVER = float("inf")  # the cost of a node that can't be looked at


@dataclass(frozen=True, repr=False)
class Problem:
    """A planning problem. Make one with `thumbrule.load`.

    Attributes
    ----------
    name : str
    nodes : tuple of str
        In the order of the description, and then the signals.
    world_count : int
        The number of ways in which the nodes' kinds may truly be.

    Examples
    --------
    >>> import thumbrule
    >>> thumbrule.load("web")
    <Problem 'Web of Cash': 12 nodes, 8 world(s)>
    """

    name: str
    start: str
    nodes: tuple[str, ...]
    graph: Graph
    distributions: Mapping[str, Distribution] = field(hash=False)
    description: Kinds  # of a signal, the kind of its noise
    groups: tuple[Group, ...] = ()
    click_cost: float = 1.0
    max_clicks: int | None = None
    words: Words = Words()
    # By name, for the nodes that depart from `click_cost`, from a weight of 1, or that are signals.
    click_costs: Mapping[str, float] = field(default_factory=dict, hash=False)
    weights: Mapping[str, float] = field(default_factory=dict, hash=False)
    signals: Mapping[str, str] = field(default_factory=dict, hash=False)
    table: Table | None = None
    new_world_each_round: bool = False  # in a study; or else a person keeps one world
    doubts: tuple[Doubt, ...] = field(default=(), compare=False)  # where some groups came from

    @cached_property
    def model(self) -> Model:
        """The problem as arrays, for kernels."""
        costs = [self.click_costs.get(node, self.click_cost) for node in self.nodes]
        subjects = [self.nodes.index(self.signals.get(node, node)) for node in self.nodes]
        return build_model(
            self.description, self.groups, self.distributions, self.node_weights, costs, subjects
        )

    @cached_property
    def node_weights(self) -> tuple[float, ...]:
        """What turns each node's own unit into points. A signal has the weight of its subject."""
        return tuple(self.weights.get(self.signals.get(node, node), 1.0) for node in self.nodes)

    @cached_property
    def are_costs(self) -> bool:
        """Whether every value that was stated is a cost."""
        model = (self.as_described() if self.doubts else self).model
        low, high = (ends[self.graph.on_a_route] for ends in extremes(model))
        return bool(high.max() <= 0 and low.min() < 0)

    @property
    def click_limit(self) -> int:
        nodes = len(self.nodes) - list(self.click_costs.values()).count(NEVER)
        return nodes if self.max_clicks is None else min(self.max_clicks, nodes)

    @property
    def world_count(self) -> int:
        return prod(len(group.kinds) for group in self.groups)

    def worlds(self) -> list[tuple[dict[str, str], float]]:
        """Every world, multiplied out. Look at `world_count` first.

        Returns
        -------
        list of (dict, float)
            Each world's kinds by node, and its probability.

        Examples
        --------
        >>> import thumbrule
        >>> [round(p, 2) for _, p in thumbrule.load("road_trip").worlds()]
        [0.33, 0.33, 0.33]
        """
        worlds = multiply_out(self.groups, self.description)
        return [(dict(zip(self.nodes, kinds)), p) for kinds, p in worlds]

    def as_described(self) -> Problem:
        """The problem in which the description is true."""
        return replace(self, groups=(), doubts=()) if self.groups else self

    def known(self, world: World) -> Problem:
        """The problem in which one world is true, and is the description.

        Parameters
        ----------
        world : mapping of str to str
            Kinds by node. Nodes that it leaves out are as described.

        Returns
        -------
        Problem

        Examples
        --------
        >>> import thumbrule
        >>> thumbrule.load("web").known({"A3": "M", "A4": "M"}).world_count
        1
        """
        return replace(self, description=self._kinds(world), groups=(), doubts=())

    def with_worlds(self, worlds: Iterable[tuple[World, float]]) -> Problem:
        """The same description under another posterior, given as (world, weight) pairs."""
        weighted = [(self._kinds(world), float(weight)) for world, weight in worlds]
        if not all(0 <= weight < float("inf") for _, weight in weighted):
            raise InputError("The probabilities of worlds must be finite and not negative.")
        if not any(weight for _, weight in weighted):
            raise InputError("No world can produce this description.")
        return replace(self, groups=factorise(weighted, self.description), doubts=())

    def with_bias(
        self, prior: Iterable[tuple[World, float]], likelihood: Callable[[World, World], float]
    ) -> Problem:
        """The same description under the posterior that Bayes' rule gives.

        Parameters
        ----------
        prior : iterable of (mapping, float)
            Worlds, as kinds by node, and their probabilities.
        likelihood : callable
            `likelihood(description, world)`: how often that world is described like that.

        Returns
        -------
        Problem

        Examples
        --------
        >>> import thumbrule
        >>> prior = [({}, 0.5), ({"A3": "M"}, 0.5)]
        >>> doubted = thumbrule.load("web").with_bias(prior, lambda d, w: 0.9 if d == w else 0.3)
        >>> [round(p, 2) for _, p in doubted.worlds()]
        [0.75, 0.25]
        """
        description = dict(zip(self.nodes, self.description))
        return self.with_worlds(
            (world, p * likelihood(description, description | dict(world))) for world, p in prior
        )

    def with_doubts(self, doubts: Iterable[Doubt]) -> Problem:
        """The same problem with these one-line doubts, in place of any that it had."""
        doubts, former = tuple(doubts), {node for doubt in self.doubts for node in doubt.nodes}
        kept = tuple(group for group in self.groups if not former & set(group.nodes))
        doubted = {node for doubt in doubts for node in doubt.nodes}
        for node in sorted(doubted & {node for group in kept for node in group.nodes}):
            raise InputError(
                f"doubts: `bias` or `worlds` covers '{self.nodes[node]}' too. Keep one."
            )
        groups, kinds = worlds_of_doubts(
            doubts, self.description, self.distributions, self.node_weights
        )
        return replace(self, groups=kept + groups, distributions=kinds, doubts=doubts)

    @property
    def assumptions(self) -> list[str]:
        """Each one-line doubt in words, with its defaults filled in."""

        def about(nodes: tuple[int, ...]) -> str:
            names = [self.nodes[node] for node in nodes]
            return ", ".join(
                names if len(names) <= 3 else [*names[:2], f"and {len(names) - 2} more"]
            )

        return [stated(doubt, about(doubt.nodes)) for doubt in self.doubts]

    def _kinds(self, world: World) -> Kinds:
        kinds = dict(zip(self.nodes, self.description))
        for node, kind in world.items():
            if node not in kinds:
                raise InputError(f"There is no node '{node}'. {suggestion(node, self.nodes)}")
            if node in self.signals and kind != kinds[node]:
                raise InputError(f"'{node}' is a signal. Only the node it is about can be doubted.")
            if kind not in self.distributions:
                cure = suggestion(kind, self.distributions)
                raise InputError(f"There is no distribution '{kind}'. {cure}")
            kinds[node] = kind
        return tuple(kinds.values())

    def __repr__(self) -> str:
        return f"<Problem {self.name!r}: {len(self.nodes)} nodes, {self.world_count} world(s)>"

    def _repr_html_(self) -> str | None:
        return html_of(self)
