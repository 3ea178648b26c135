"""A problem's chances and costs as arrays, for kernels. Values are in points: weighted."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from thumbrule.errors import TooLargeError
from thumbrule.planning.distributions import Distribution
from thumbrule.planning.grids import Grid, shared_grid, signal_grid
from thumbrule.planning.worlds import Group, Kinds

MAX_TABLE = 20_000_000
MAX_SIGNAL_VALUES = 2_000
# The log-likelihood of a value that a world forbids. Being finite, it leaves the worlds that
# explain the most values when none explains them all.
FORBIDDEN = -1e4


class Model(NamedTuple):
    """Nodes are independent once each group's world is given.

    Group 0 has one world, and holds the nodes that are certainly as described. A node with signals
    forms a group with them, whose worlds are that node's values. If the node's kind is in doubt,
    that group is the child of the group that holds the doubt.
    """

    values: np.ndarray  # [node, k], ascending, padded with zeros
    smooth: np.ndarray  # [node, k]: whether the value stands for the real numbers around it
    value_count: np.ndarray  # [node]
    pmf: np.ndarray  # [node, world of its group, k]
    log_pmf: np.ndarray
    mean: np.ndarray  # [node, world of its group]
    cost: np.ndarray  # [node]; infinite if it can't be looked at
    subject: np.ndarray  # [node]: the node that a signal is about, and for others their own number
    group: np.ndarray  # [node]
    world_count: np.ndarray  # [group]
    prior: np.ndarray  # [group, world]
    parent: np.ndarray  # [group]: 0 if it has none. Parents come before their children
    link: np.ndarray  # [group, world of its parent, world]; empty if no group has a parent


def _in_points(grid: Grid, weight: float) -> Grid:
    order = slice(None, None, 1 if weight > 0 else -1)
    return Grid(grid.values[order] * weight + 0.0, grid.smooth[order], grid.chances[:, order])


def _padded(arrays: Sequence[np.ndarray]) -> np.ndarray:
    shape = len(arrays), *map(int, np.max([array.shape for array in arrays], axis=0))
    if prod(shape) > MAX_TABLE:
        raise TooLargeError(f"Nodes x worlds x values is {shape}; the limit is {MAX_TABLE:,}.")
    stack = np.zeros(shape, dtype=arrays[0].dtype)
    for index, array in enumerate(arrays):
        stack[index][tuple(slice(size) for size in array.shape)] = array
    return stack


def _by_world(laws: Sequence[Distribution], weight: float) -> Grid:
    distinct = {law: index for index, law in enumerate(dict.fromkeys(laws))}
    grid = _in_points(shared_grid(tuple(distinct)), weight)
    return grid._replace(chances=grid.chances[[distinct[law] for law in laws]])


def _of_signal(laws: Sequence[Distribution], noise: Distribution, weight: float) -> Grid:
    grid = _in_points(signal_grid(tuple(dict.fromkeys(laws)), noise), weight)
    if len(grid.values) > MAX_SIGNAL_VALUES:
        raise TooLargeError(
            f"A signal can show {len(grid.values):,} values; the limit is {MAX_SIGNAL_VALUES:,}. "
            "Give its noise fewer values, or a mean and an sd."
        )
    return grid if weight > 0 else grid._replace(chances=grid.chances[::-1])


def build_model(
    description: Kinds,
    groups: Sequence[Group],
    kinds: Mapping[str, Distribution],
    weights: Sequence[float],
    costs: Sequence[float],
    subjects: Sequence[int],
) -> Model:
    laws, group = [[kinds[kind]] for kind in description], np.zeros(len(description), np.int64)
    priors = [np.ones(1), *(np.array(g.probabilities) for g in groups)]
    for index, g in enumerate(groups, start=1):
        for node, by_world in zip(g.nodes, zip(*g.kinds)):
            group[node], laws[node] = index, [kinds[kind] for kind in by_world]
    grids = list(map(_by_world, laws, weights))
    parents, links = [0] * len(priors), [np.zeros((0, 0))] * len(priors)
    signals = {node: subject for node, subject in enumerate(subjects) if node != subject}
    for subject in sorted(set(signals.values())):
        parent, chances = group[subject], grids[subject].chances
        group[subject] = len(priors)
        priors.append(priors[parent] @ chances)
        parents.append(parent if len(chances) > 1 else 0)
        links.append(chances if len(chances) > 1 else np.zeros((0, 0)))
        grids[subject] = grids[subject]._replace(chances=np.eye(chances.shape[1]))
    for node, subject in signals.items():
        group[node] = group[subject]
        grids[node] = _of_signal(laws[subject], laws[node][0], weights[node])
    values, smooth, pmf = (_padded(arrays) for arrays in zip(*grids))
    return Model(
        values=values,
        smooth=smooth,
        value_count=np.array([len(grid.values) for grid in grids], dtype=np.int64),
        pmf=pmf,
        log_pmf=np.log(pmf, out=np.full(pmf.shape, FORBIDDEN), where=pmf > 0),
        mean=(pmf * values[:, None]).sum(axis=2),
        cost=np.array(costs, dtype=float),
        subject=np.array(subjects, dtype=np.int64),
        group=group,
        world_count=np.array(list(map(len, priors)), dtype=np.int64),
        prior=_padded(priors),
        parent=np.array(parents, dtype=np.int64),
        link=_padded(links),
    )


def root_groups(model: Model) -> np.ndarray:
    """[node]: its group or, if that has one, the group's parent. 0 if nothing is in doubt."""
    root = np.where(model.parent[model.group] > 0, model.parent[model.group], model.group)
    return np.where(model.world_count[root] > 1, root, 0)


def prior_chances(model: Model) -> np.ndarray:
    """[node, k]: the chance of each value before anything is seen."""
    return np.asarray(np.einsum("nw,nwk->nk", model.prior[model.group], model.pmf))


def prior_moments(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Each node's mean and standard deviation before anything is seen."""
    chances = prior_chances(model)
    mean = (chances * model.values).sum(axis=1)
    return mean, np.sqrt((chances * (model.values - mean[:, None]) ** 2).sum(axis=1))


def extremes(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Each node's lowest and highest value."""
    return model.values[:, 0], model.values[np.arange(len(model.values)), model.value_count - 1]


def most_gains(model: Model) -> np.ndarray:
    """[node]: what seeing it adds in a dead heat. If it teaches nothing, it never adds more."""
    above_mean = (model.values - prior_moments(model)[0][:, None]).clip(0)
    return np.asarray((prior_chances(model) * above_mean).sum(axis=1))


def without_signals(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Each node's group of doubts, and its chances [node, world, k], as if it had no signals."""
    groups, pmf = model.group.copy(), model.pmf.copy()
    for node in np.flatnonzero(np.bincount(model.subject) > 1):
        own = model.group[node]
        groups[node], pmf[node] = model.parent[own], 0
        chances = model.link[own] if groups[node] else model.prior[own, None]
        width = min(chances.shape[1], pmf.shape[2])
        pmf[node, : len(chances), :width] = chances[:, :width]
    return groups, pmf
