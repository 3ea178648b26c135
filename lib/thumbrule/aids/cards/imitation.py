"""How often a card makes the click that a policy makes."""

import numpy as np

from thumbrule.aids.cards.program import Program
from thumbrule.aids.cards.reader import next_moves
from thumbrule.aids.demonstrations import demonstrate
from thumbrule.planning.distinct import distinct
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.strategies import GreedyStrategy

EPISODES, MAX_STATES = 600, 800


class Imitation:
    """The policy's own decisions, the last stop included.

    A click that ties with its best agrees with it. Where it draws among several, a click agrees as
    often as it would be drawn.
    """

    def __init__(self, policy: Policy, problem: Problem, seed: int) -> None:
        episodes = max(60, int(EPISODES / max(1, len(problem.nodes) / 12)))
        shown = demonstrate(policy, problem, episodes, seed)
        credit = shown.good / shown.good.sum(axis=1, keepdims=True)
        if isinstance(policy, GreedyStrategy):
            credit = policy.best_actions(shown.seen)
        states, numbers = distinct(shown.seen)
        kept = np.maximum.accumulate(numbers) < MAX_STATES  # the first episodes
        self.seen = np.ascontiguousarray(states[: numbers[kept].max() + 1])
        self._credit = np.zeros((len(self.seen), credit.shape[1]))
        np.add.at(self._credit, numbers[kept], credit[kept] / kept.sum())

    def agreement(self, program: Program) -> np.ndarray:
        """For each card, from 0 to 1."""
        clicks = next_moves(program, self.seen).wanted
        return np.asarray(self._credit[np.arange(len(self.seen)), clicks].sum(axis=1))
