"""The best plan that clicks only a few nodes, found by trying all that they can show."""

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.beliefs import chance
from thumbrule.planning.graph import Edges
from thumbrule.planning.model import Model
from thumbrule.planning.routes import best_onward


@inner
def _suppose(
    model: Model, nodes: np.ndarray, codes: np.ndarray, now: np.ndarray, posterior: np.ndarray
) -> bool:
    """The posterior if the nodes show these values (code 0 is hidden). False if they can't."""
    for node in nodes:
        for world in range(model.world_count[model.group[node]]):
            posterior[model.group[node], world] = now[model.group[node], world]
    for i in range(len(nodes)):
        if codes[i]:
            node, group = nodes[i], model.group[nodes[i]]
            p = chance(model, posterior, node, codes[i] - 1)
            if p == 0:
                return False
            for world in range(model.world_count[group]):
                posterior[group, world] *= model.pmf[node, world, codes[i] - 1] / p
    return True


@inner
def _search(
    model: Model,
    edges: Edges,
    nodes: np.ndarray,
    moved: np.ndarray,
    clicks_left: int,
    now: np.ndarray,
    means: np.ndarray,
    space: tuple[np.ndarray, ...],
    gains: np.ndarray,
) -> None:
    """Backward induction over the nodes' states. `moved` are the nodes that they tell about."""
    value, codes, strides, drift, posterior, worth, onward = space
    states = 1
    for i in range(len(nodes)):
        node = nodes[i]
        strides[i], codes[i], drift[i] = states, model.value_count[node], means[node]
        states *= model.value_count[node] + 1
        for k in range(model.value_count[node]):  # coarse values must keep the true mean
            drift[i] -= chance(model, now, node, k) * model.values[node, k]
    for node in range(len(worth)):
        worth[node] = means[node]
    for state in range(states - 1, -1, -1):
        clicks = 0
        for i in range(len(nodes)):
            clicks += codes[i] > 0
        if clicks <= clicks_left and _suppose(model, nodes, codes, now, posterior):
            for node in moved:
                worth[node] = 0.0
                for world in range(model.world_count[model.group[node]]):
                    worth[node] += posterior[model.group[node], world] * model.mean[node, world]
            for i in range(len(nodes)):
                if codes[i]:
                    worth[nodes[i]] = model.values[nodes[i], codes[i] - 1] + drift[i]
            value[state] = stop = best_onward(edges, worth, onward)
            for i in range(len(nodes)):
                if not codes[i] and clicks < clicks_left:
                    total = -model.cost[nodes[i]]
                    for k in range(model.value_count[nodes[i]]):
                        p = chance(model, posterior, nodes[i], k)
                        total += p * value[state + (k + 1) * strides[i]] if p > 0 else 0.0
                    value[state], gains[nodes[i]] = max(value[state], total), total - stop
        for i in range(len(nodes)):  # count down
            codes[i] = codes[i] - 1 if codes[i] else model.value_count[nodes[i]]
            if codes[i] < model.value_count[nodes[i]]:
                break


@kernel
def shortlist_gains(
    model: Model,
    edges: Edges,
    ranking: np.ndarray,
    most_states: int,
    clicks_left: np.ndarray,
    seen: np.ndarray,
    means: np.ndarray,
    posteriors: np.ndarray,
) -> np.ndarray:
    """[state, node]: a click's gain over stopping, among as many of `ranking`'s first as fit.

    A ranking ends at -1. Nodes that are left out get -inf.
    """
    count, n = seen.shape
    gains, moved = np.full((count, n), -np.inf), np.empty(n, np.int64)
    counters = np.empty(n, np.int64), np.empty(n, np.int64)
    beliefs = np.empty(n), model.prior.copy(), np.empty(n), np.empty(n + 1)
    space = (np.empty(most_states), *counters, *beliefs)
    for row in range(count):
        size, states, touched = 0, 1, 0
        while size < n and ranking[row, size] >= 0:
            states *= model.value_count[ranking[row, size]] + 1
            if states > most_states:
                break
            size += 1
        nodes = ranking[row, :size]
        for node in range(n):
            for listed in nodes:
                taught = model.group[node] > 0 and model.group[node] == model.group[listed]
                if np.isnan(seen[row, node]) and (taught or node == listed):
                    moved[touched], touched = node, touched + 1
                    break
        now, left = posteriors[row], clicks_left[row]
        _search(model, edges, nodes, moved[:touched], left, now, means[row], space, gains[row])
    return gains
