"""A posterior over worlds, kept as a product of independent groups of nodes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from math import isclose, prod

Kinds = tuple[str, ...]


@dataclass(frozen=True)
class Group:
    """Nodes whose true kinds are uncertain together: world w gives them `kinds[w]`."""

    nodes: tuple[int, ...]
    kinds: tuple[Kinds, ...]
    probabilities: tuple[float, ...]


def marginal(worlds: Iterable[tuple[Kinds, float]], nodes: Sequence[int]) -> Group:
    mass: dict[Kinds, float] = defaultdict(float)
    for kinds, probability in worlds:
        mass[tuple(kinds[node] for node in nodes)] += probability
    total = sum(mass.values())
    return Group(tuple(nodes), tuple(mass), tuple(p / total for p in mass.values()))


def _independent(worlds: list[tuple[Kinds, float]], some: list[int], others: list[int]) -> bool:
    a, b, both = (marginal(worlds, nodes) for nodes in (some, others, some + others))
    if len(both.kinds) != len(a.kinds) * len(b.kinds):
        return False
    joint = dict(zip(both.kinds, both.probabilities))
    return all(
        isclose(joint[x + y], p * q, rel_tol=1e-12)
        for (x, p), (y, q) in product(zip(a.kinds, a.probabilities), zip(b.kinds, b.probabilities))
    )


def factorise(worlds: Iterable[tuple[Kinds, float]], description: Kinds) -> tuple[Group, ...]:
    """Split weighted worlds into independent groups. Nodes that are always as described get none.

    A set of nodes whose kinds determine one another is split off if the rest is independent of it.
    """
    possible = [(kinds, p) for kinds, p in worlds if p > 0]
    alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for node, described in enumerate(description):
        column = [kinds[node] for kinds, _ in possible]
        if set(column) != {described}:
            alike[tuple(map(column.index, column))].append(node)
    rest, groups = list(alike.values()), []
    for nodes in alike.values():
        others = [other[0] for other in rest if other is not nodes]
        if others and _independent(possible, nodes[:1], others):
            groups.append(nodes)
            rest.remove(nodes)
    if rest:
        groups.append(sorted(node for nodes in rest for node in nodes))
    return tuple(marginal(possible, nodes) for nodes in groups)


def multiply_out(groups: Sequence[Group], description: Kinds) -> list[tuple[Kinds, float]]:
    """Every world, as the kinds of all nodes and its probability. Count them first."""
    worlds = []
    for choice in product(*(zip(group.kinds, group.probabilities) for group in groups)):
        kinds = dict(enumerate(description))
        for group, (group_kinds, _) in zip(groups, choice):
            kinds.update(zip(group.nodes, group_kinds))
        worlds.append((tuple(kinds.values()), float(prod(p for _, p in choice))))
    return worlds
