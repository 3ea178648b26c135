"""What a round earned, less the luck of its looks. That averages zero, and is most of the noise.

A look's luck is judged as if all other values were known. It is then the same whenever the look is
made, so cards that differ only in their order are told apart by little but their costs.
"""

from typing import NamedTuple

import numpy as np

from thumbrule.jit import inner, step


class Deals(NamedTuple):
    """Episodes that every card meets, and the laws that their values were drawn from."""

    boards: np.ndarray  # [episode, node]
    outcomes: np.ndarray  # [episode, node]: which of its values each shows
    worlds: np.ndarray  # [episode, node]: of the node's group
    needed: np.ndarray  # [episode, node]: the value from which it is on the best route
    values: np.ndarray  # [node, k]
    value_count: np.ndarray
    pmf: np.ndarray  # [node, world, k]; a signal's worlds are the values of its subject
    mean: np.ndarray  # [node, world]
    cost: np.ndarray
    subject: np.ndarray
    belief: np.ndarray  # [node, k]: working space
    worth: np.ndarray  # [node]: working space


@inner
def _own_luck(t: Deals, node: int, shown: int, needed: float) -> tuple[float, float]:
    """The luck of a look at a node itself, and its worth after that."""
    luck = max(t.values[node, shown], needed)
    for k in range(t.value_count[node]):
        luck -= t.belief[node, k] * max(t.values[node, k], needed)
        t.belief[node, k] = k == shown
    return luck, t.values[node, shown]


@inner
def _signal_luck(t: Deals, signal: int, shown: int, needed: float) -> tuple[float, float]:
    """The luck of a look at a signal, and its subject's worth after that."""
    subject = t.subject[signal]
    luck, worth, evidence = 0.0, 0.0, 1.0
    for j in range(t.value_count[signal]):
        mass = total = 0.0
        for k in range(t.value_count[subject]):
            joint = t.belief[subject, k] * t.pmf[signal, k, j]
            mass, total = mass + joint, total + joint * t.values[subject, k]
        luck -= max(total, mass * needed)
        if j == shown:
            worth, evidence = total / mass, mass
    for k in range(t.value_count[subject]):
        t.belief[subject, k] *= t.pmf[signal, k, shown] / evidence
    return luck + max(worth, needed), worth


@inner
def _earned(t: Deals, episode: int, clicks: np.ndarray, route: np.ndarray) -> float:
    """Nodes that stayed hidden count at their expected values."""
    total = 0.0
    for node in range(len(route)):
        t.worth[node] = t.mean[node, t.worlds[episode, node]]
    for node in clicks:
        subject = t.subject[node]
        for k in range(t.value_count[subject]):
            t.belief[subject, k] = t.pmf[subject, t.worlds[episode, subject], k]
    for node in clicks:
        subject, shown = t.subject[node], t.outcomes[episode, node]
        if subject == node:
            luck, t.worth[node] = _own_luck(t, node, shown, t.needed[episode, node])
        else:
            luck, t.worth[subject] = _signal_luck(t, node, shown, t.needed[episode, subject])
        total -= luck + t.cost[node]
    for node in range(len(route)):
        if route[node]:
            total += t.worth[node]
    return total


@step
def add_earnings(
    t: Deals,
    first: int,
    click_count: np.ndarray,
    clicks: np.ndarray,
    routes: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add to each card's sum what it earned in its rounds of the episodes from `first` on."""
    for card in range(len(sums)):
        for row in range(routes.shape[1]):
            made = clicks[card, row][: click_count[card, row]]
            sums[card] += _earned(t, first + row, made, routes[card, row])
