"""What a score is measured against: not looking, and the most that looking can earn."""

from functools import cached_property

from thumbrule.errors import TooLargeError
from thumbrule.planning.exact.solver import ExactStrategy
from thumbrule.planning.lookahead.best import BestStrategy
from thumbrule.planning.lookahead.relaxation import upper_bound
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import no_click_score, score
from thumbrule.planning.strategies import PlanningStrategy


def default_strategy(problem: Problem, robust: bool = True, seed: int = 0) -> PlanningStrategy:
    try:
        return ExactStrategy(problem, robust)
    except TooLargeError:
        return BestStrategy.chosen(problem, robust, seed)


class Yardstick:
    """`known` is any strategy at hand. It spares a second solve, if it is the one needed."""

    def __init__(self, problem: Problem, known: object = None) -> None:
        self.problem, self._known, self.floor = problem, known, no_click_score(problem)

    @cached_property
    def strategy(self) -> PlanningStrategy:
        """The best that can be found."""
        known = self._known
        if not (isinstance(known, PlanningStrategy) and known.believed == self.problem):
            return default_strategy(self.problem)
        if isinstance(known, ExactStrategy):
            return known
        try:
            return ExactStrategy(self.problem)
        except TooLargeError:
            return known if isinstance(known, BestStrategy) else default_strategy(self.problem)

    @property
    def optimal(self) -> float | None:
        return self.strategy.value if isinstance(self.strategy, ExactStrategy) else None

    @cached_property
    def bound(self) -> float:
        """No strategy earns more."""
        return upper_bound(self.problem) if self.optimal is None else self.optimal

    @cached_property
    def best_found(self) -> float:
        return score(self.strategy, self.problem).mean

    def share(self, mean: float, ceiling: float | None = None) -> float:
        """The part of what looking can gain, up to the bound unless another ceiling is given."""
        gain = (self.bound if ceiling is None else ceiling) - self.floor
        if gain <= 1e-9 * (1 + abs(self.floor)):
            return 1.0 if mean >= self.floor - 1e-9 * (1 + abs(self.floor)) else 0.0
        return min(1.0, (mean - self.floor) / gain)
