"""A problem's chances as arrays, for kernels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from thumbrule.errors import TooLargeError
from thumbrule.planning.worlds import Group, Kinds

MAX_TABLE = 20_000_000
# The log-likelihood of a value that a world forbids. Being finite, it leaves the worlds that
# explain the most values when none explains them all.
FORBIDDEN = -1e4


@dataclass(frozen=True)
class Distribution:
    values: tuple[float, ...]
    probabilities: tuple[float, ...]


class Model(NamedTuple):
    """Group 0 has one world, and holds the nodes that are certainly as described."""

    values: np.ndarray  # [node, k], ascending, padded with zeros
    value_count: np.ndarray  # [node]
    pmf: np.ndarray  # [node, world of its group, k]
    log_pmf: np.ndarray
    mean: np.ndarray  # [node, world of its group]
    group: np.ndarray  # [node]
    world_count: np.ndarray  # [group]
    prior: np.ndarray  # [group, world]


def build_model(
    description: Kinds, groups: Sequence[Group], laws: Mapping[str, Distribution]
) -> Model:
    n = len(description)
    kinds = [[kind] for kind in description]
    group = np.zeros(n, dtype=np.int64)
    world_count = np.array([1, *(len(g.kinds) for g in groups)], dtype=np.int64)
    prior = np.zeros((len(world_count), world_count.max()))
    prior[0, 0] = 1
    for index, g in enumerate(groups, start=1):
        prior[index, : len(g.kinds)] = g.probabilities
        for node, by_world in zip(g.nodes, zip(*g.kinds)):
            group[node], kinds[node] = index, list(by_world)
    supports = [sorted({v for kind in set(ks) for v in laws[kind].values}) for ks in kinds]
    shape = (n, prior.shape[1], max(map(len, supports)))
    if np.prod(shape) > MAX_TABLE:
        raise TooLargeError(f"Nodes x worlds x values is {shape}; the limit is {MAX_TABLE:,}.")
    values, pmf = np.zeros((n, shape[2])), np.zeros(shape)
    for node, support in enumerate(supports):
        values[node, : len(support)] = support
        for kind in set(kinds[node]):
            worlds = np.flatnonzero(np.array(kinds[node]) == kind)
            columns = np.searchsorted(support, laws[kind].values)
            pmf[node, worlds[:, None], columns] = laws[kind].probabilities
    log_pmf = np.log(pmf, out=np.full(shape, FORBIDDEN), where=pmf > 0)
    value_count = np.array(list(map(len, supports)), dtype=np.int64)
    mean = (pmf * values[:, None]).sum(axis=2)
    return Model(values, value_count, pmf, log_pmf, mean, group, world_count, prior)
