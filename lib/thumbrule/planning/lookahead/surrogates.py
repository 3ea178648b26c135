"""Each node's Whittle variable, for graphs whose branches are too large for tables.

Alone, a node is worth a click against sure payoffs between two prices. Its surrogate is its value
clamped to those. The best route through surrogates bounds the optimum, and fixed stratified draws
of them tell how much a click lowers that bound.
"""

from typing import NamedTuple

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.beliefs import chance
from thumbrule.planning.graph import Edges
from thumbrule.planning.model import Model
from thumbrule.planning.myopic import stakes, worth_after
from thumbrule.planning.routes import best_onward, best_through


class Looks(NamedTuple):
    """What a click on each node may do to the worth of its subject."""

    change: np.ndarray  # [node, k]
    chance: np.ndarray  # [node, k]
    ends: np.ndarray  # [node, 2]: the least and the greatest change
    drawn: np.ndarray  # [node, draw]: the surrogate, less the worth now
    worth: np.ndarray  # [node]: of the click, less its cost, in a dead heat


@inner
def _gain(looks: Looks, node: int, count: int, lag: float) -> float:
    """What a click adds, if its subject's best route is `lag` behind the best one without it."""
    if not looks.ends[node, 0] < lag < looks.ends[node, 1]:
        return 0.0
    total = 0.0
    for k in range(count):
        total += looks.chance[node, k] * max(looks.change[node, k], lag)
    return total - max(0.0, lag)


@inner
def _price(looks: Looks, node: int, count: int, cost: float, side: float) -> float:
    """The lag (or the lead, if `side` is -1) at which a click just pays, by Newton's method."""
    price = 0.0
    for _ in range(count):
        surplus, slope = -cost, 0.0
        for k in range(count):
            if side * looks.change[node, k] > price:
                surplus += looks.chance[node, k] * (side * looks.change[node, k] - price)
                slope += looks.chance[node, k]
        if surplus <= 1e-9 * cost or slope == 0:
            break
        price += surplus / slope
    return side * price


@inner
def _refresh(
    model: Model,
    posterior: np.ndarray,
    worth: np.ndarray,
    node: int,
    cost: float,
    order: np.ndarray,
    looks: Looks,
) -> None:
    count, draws = model.value_count[node], len(order)
    looks.ends[node, 0] = looks.ends[node, 1] = 0.0
    for k in range(count):
        looks.chance[node, k] = chance(model, posterior, node, k)
        change = worth_after(model, posterior, node, k) - worth[model.subject[node]]
        looks.change[node, k] = change if looks.chance[node, k] > 0 else 0.0
        looks.ends[node, 0] = min(looks.ends[node, 0], looks.change[node, k])
        looks.ends[node, 1] = max(looks.ends[node, 1], looks.change[node, k])
    looks.worth[node] = _gain(looks, node, count, 0.0) - cost
    low, high = _price(looks, node, count, cost, -1.0), _price(looks, node, count, cost, 1.0)
    # Each draw is the mean of its stratum, so that a rare value still has its weight.
    k, left = 0, looks.chance[node, 0] * draws
    for draw in order:
        total, needed = 0.0, 1.0
        while needed > 1e-12:
            taken = needed if k == count - 1 else min(left, needed)
            total += taken * min(max(looks.change[node, k], low), high)
            needed, left = needed - taken, left - taken
            if left <= 0 and k < count - 1:
                k += 1
                left = looks.chance[node, k] * draws
        looks.drawn[node, draw] = total


@kernel
def surrogate_regrets(
    model: Model,
    edges: Edges,
    orders: np.ndarray,
    caution: float,
    seen: np.ndarray,
    means: np.ndarray,
    posteriors: np.ndarray,
    clicks: bool,
) -> np.ndarray:
    """[state, node]: each click's regret, if later clicks cost `caution` times as much as they do.

    `orders` [node, stratum] deals each node's strata to the draws.
    """
    (count, n), draws, shape = seen.shape, orders.shape[1], model.values.shape
    looks = Looks(
        np.empty(shape), np.empty(shape), np.empty((n, 2)), np.empty((n, draws)), np.empty(n)
    )
    result, source, fresh = np.full((count, n + 1), np.inf), np.empty(n, np.int64), np.zeros(n)
    value, onward, through = np.empty(n), np.empty(n + 1), np.empty(n)
    for row in range(count):
        for node in range(n):
            source[node] = -1
        for node in range(n):
            subject = model.subject[node]
            if np.isnan(seen[row, node]) and np.isnan(seen[row, subject]):
                if model.cost[node] == np.inf:
                    continue
                if model.world_count[model.group[node]] > 1 or not fresh[node]:
                    cost, fresh[node] = caution * model.cost[node], 1
                    _refresh(model, posteriors[row], means[row], node, cost, orders[node], looks)
                result[row, node] = model.cost[node]
                if source[subject] < 0 or looks.worth[node] > looks.worth[source[subject]]:
                    source[subject] = node
        result[row, n] = -best_onward(edges, means[row], onward)
        for draw in range(draws):
            for node in range(n):
                change = looks.drawn[source[node], draw] if source[node] >= 0 else 0.0
                value[node] = means[row, node] + change
            best = best_onward(edges, value, onward)
            result[row, n] += best / draws
            if not clicks:
                continue
            best_through(edges, value, onward, through)
            for node in range(n):
                if result[row, node] < np.inf:
                    subject, cost = model.subject[node], caution * model.cost[node]
                    rest, rival = stakes(edges, value, through, best, subject, onward)
                    lag = rival - rest - means[row, subject]
                    gain = _gain(looks, node, model.value_count[node], lag)
                    result[row, node] -= min(gain, cost) / draws
    return result
