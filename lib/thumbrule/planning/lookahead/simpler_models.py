"""Smaller models to plan with: fewer nodes, fewer values, or some worlds given."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from thumbrule.planning.model import FORBIDDEN, Model, prior_chances

_BY_NODE = "values", "smooth", "value_count", "pmf", "log_pmf", "mean", "cost"


def restricted(model: Model, nodes: np.ndarray) -> Model:
    """Some nodes, with their signals among them, and the groups that they are in."""
    own = model.group[nodes]
    groups = np.unique([0, *own, *model.parent[own]])
    return model._replace(
        **{field: getattr(model, field)[nodes] for field in _BY_NODE},
        subject=np.searchsorted(nodes, model.subject[nodes]),
        group=np.searchsorted(groups, own),
        world_count=model.world_count[groups],
        prior=model.prior[groups],
        parent=np.searchsorted(groups, model.parent[groups]),
        link=model.link[groups],
    )


def given(model: Model, worlds: Mapping[int, int]) -> Model:
    """The model in which these groups are known to be in these worlds."""
    prior = model.prior.copy()
    for group, world in worlds.items():
        prior[group] = np.arange(prior.shape[1]) == world
        for child in np.flatnonzero(model.parent == group):
            prior[child, : model.link.shape[2]] = model.link[child, world]
    return model._replace(prior=prior)


@lru_cache(256)
def _bin_starts(values: tuple[float, ...], chances: tuple[float, ...], bins: int) -> list[int]:
    """Ward's rule: merge the neighbours that lose the least variance. It spares rare extremes."""
    starts, mean, mass = list(range(len(values))), np.array(values), np.array(chances) + 1e-300
    while len(starts) > bins:
        i = int(np.argmin(np.diff(mean) ** 2 / (1 / mass[:-1] + 1 / mass[1:])))
        mean[i] = np.average(mean[i : i + 2], weights=mass[i : i + 2])
        mass[i] += mass[i + 1]
        mean, mass = np.delete(mean, i + 1), np.delete(mass, i + 1)
        del starts[i + 1]
    return starts


def coarsened(model: Model, nodes: np.ndarray, bins: int) -> Model:
    """The model in which these nodes show only which of a few ranges their value is in."""
    values, pmf, counts = model.values.copy(), model.pmf.copy(), model.value_count.copy()
    chances = prior_chances(model) + 1e-300
    for node in nodes[counts[nodes] > bins]:
        x, p = model.values[node, : counts[node]], chances[node, : counts[node]]
        starts = _bin_starts(tuple(x), tuple(p), bins)
        values[node], pmf[node], counts[node] = 0, 0, bins
        values[node, :bins] = np.add.reduceat(p * x, starts) / np.add.reduceat(p, starts)
        pmf[node, :, :bins] = np.add.reduceat(model.pmf[node], starts, axis=1)
    log_pmf = np.log(pmf, out=np.full(pmf.shape, FORBIDDEN), where=pmf > 0)
    return model._replace(values=values, pmf=pmf, log_pmf=log_pmf, value_count=counts)
