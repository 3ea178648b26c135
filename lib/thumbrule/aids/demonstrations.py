"""A policy's demonstrations as one table of decisions."""

from typing import NamedTuple

import numpy as np

from thumbrule.planning.policy import NO_CLICK, Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.simulation import simulate


class Demonstrations(NamedTuple):
    """One row per decision, the final stop included, episode by episode."""

    episode: np.ndarray
    turn: np.ndarray
    seen: np.ndarray
    last: np.ndarray
    action: np.ndarray  # a node, or the number of nodes for a stop
    good: np.ndarray  # [decision, action]: whatever the policy might have done

    def subset(self, rows: np.ndarray) -> "Demonstrations":
        return Demonstrations(*(column[rows] for column in self))


def replay(
    policy: Policy, episode: np.ndarray, turn: np.ndarray, seen: np.ndarray, last: np.ndarray
) -> np.ndarray:
    """[decision, action]: what the policy allows at each decision, after the ones before it."""
    allowed = np.zeros((len(turn), seen.shape[1] + 1), dtype=bool)
    memory = policy.initial_memory(episode.max() + 1)
    for now in range(turn.max() + 1):
        rows = np.flatnonzero(turn == now)
        weights, memory[episode[rows]] = policy.act(seen[rows], last[rows], memory[episode[rows]])
        allowed[rows] = weights > 0
    return allowed


def demonstrate(policy: Policy, problem: Problem, count: int, seed: int) -> Demonstrations:
    """A stop that the limit on clicks forces shows nothing, and is left out."""
    n = len(problem.nodes)
    played = simulate(policy, problem, count, seed)
    clicks = np.column_stack([np.full(count, NO_CLICK), played.clicks])
    episode, turn = np.nonzero(
        np.arange(max(1, problem.click_limit)) <= (clicks >= 0).sum(axis=1)[:, None]
    )
    seen_from = np.full((count, n + 1), n + 1)
    np.put_along_axis(seen_from, clicks, np.arange(n + 1), axis=1)
    seen = np.where(seen_from[episode, :n] <= turn[:, None], played.boards[episode], np.nan)
    last, action = clicks[episode, turn], clicks[episode, turn + 1] % (n + 1)
    return Demonstrations(
        episode, turn, seen, last, action, replay(policy, episode, turn, seen, last)
    )
