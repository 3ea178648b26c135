"""What one click does to the reward for stopping, if nothing else changes."""

import numpy as np

from thumbrule.jit import inner, kernel
from thumbrule.planning.beliefs import chance, expect_nodes, value_index, weigh_worlds
from thumbrule.planning.graph import Edges
from thumbrule.planning.model import Model
from thumbrule.planning.routes import TIE, best_avoiding, best_through


@inner
def worth_after(model: Model, posterior: np.ndarray, node: int, k: int) -> float:
    """The worth of a node, or of a signal's subject, once the node has shown its k-th value."""
    subject, group = model.subject[node], model.group[node]
    if subject == node:
        return float(model.values[node, k])
    total, mass = 0.0, 1e-300
    for world in range(model.world_count[group]):
        weight = posterior[group, world] * model.pmf[node, world, k]
        total, mass = total + weight * model.mean[subject, world], mass + weight
    return total / mass


@inner
def stakes(
    edges: Edges, worth: np.ndarray, through: np.ndarray, best: float, node: int, spare: np.ndarray
) -> tuple[float, float]:
    """The rest of the node's best route, and the best route without it."""
    on_best = through[node] >= best - TIE
    return through[node] - worth[node], best_avoiding(
        edges, worth, node, spare
    ) if on_best else best


@inner
def _gain(
    model: Model, posterior: np.ndarray, node: int, rest: float, rival: float, best: float
) -> float:
    gain = 0.0
    for k in range(model.value_count[node]):
        total = rest + worth_after(model, posterior, node, k)
        gain += chance(model, posterior, node, k) * (max(total, rival) - best)
    return gain


@kernel
def myopic_gains(
    model: Model, edges: Edges, seen: np.ndarray, worths: np.ndarray, posteriors: np.ndarray
) -> np.ndarray:
    """VOI1: a click matters if it moves the node's best route past the best one without it."""
    n = seen.shape[1]
    gains, onward, through = np.zeros(seen.shape), np.empty(n + 1), np.empty(n)
    for row in range(len(seen)):
        best = best_through(edges, worths[row], onward, through)
        for node in range(n):
            subject = model.subject[node]
            if np.isnan(seen[row, node]) and np.isnan(seen[row, subject]):
                rest, rival = stakes(edges, worths[row], through, best, subject, onward)
                gains[row, node] = _gain(model, posteriors[row], node, rest, rival, best)
    return gains


@kernel
def luck_of(model: Model, edges: Edges, boards: np.ndarray, clicks: np.ndarray) -> np.ndarray:
    """For each episode, how much more its clicks added to the best total than was to be expected.

    That averages zero under any policy, so taking it off a return leaves the mean and less noise.
    """
    n = boards.shape[1]
    luck, posterior = np.zeros(len(boards)), model.prior.copy()
    state, worth, onward, through = np.empty(n), np.empty(n), np.empty(n + 1), np.empty(n)
    for episode in range(len(boards)):
        for node in range(n):
            state[node] = np.nan
        for node in clicks[episode]:
            if node < 0:
                break
            if np.isnan(state[model.subject[node]]):
                weigh_worlds(model, state, posterior)
                expect_nodes(model, state, posterior, worth)
                best = best_through(edges, worth, onward, through)
                rest, rival = stakes(edges, worth, through, best, model.subject[node], onward)
                k = value_index(model, node, boards[episode, node])
                gained = max(rest + worth_after(model, posterior, node, k), rival) - best
                luck[episode] += gained - _gain(model, posterior, node, rest, rival, best)
            state[node] = boards[episode, node]
    return luck
