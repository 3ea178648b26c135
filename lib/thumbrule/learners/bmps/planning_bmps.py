"""BMPS for planning, and the myopic rule that is its special case."""

import numpy as np

from thumbrule.errors import TooLargeError
from thumbrule.learners.bmps.early_stopping import EarlyStopping
from thumbrule.learners.bmps.weights import Weights, search_weights, tune_cost_weight
from thumbrule.learnt import Learnt
from thumbrule.planning.beliefs import draw_boards
from thumbrule.planning.problem import Problem
from thumbrule.planning.simulation import play
from thumbrule.planning.strategies import GreedyStrategy
from thumbrule.planning.voc.features import FeatureMap

MAX_EPISODES, MIN_EPISODES = 16_000, 64
WORK_PER_CANDIDATE = 800_000_000  # in the units of FeatureMap.work, were every node clicked
MAX_WORK_PER_EPISODE = 30_000_000


class BmpsStrategy(GreedyStrategy):
    """Click the node of highest estimated VOC, while that is above 0."""

    method = "bmps"

    def __init__(
        self, problem: Problem, robust: bool, weights: Weights, p_thresh: float = 1.0
    ) -> None:
        super().__init__(problem, robust)
        self.weights, self.features = Weights(*weights), FeatureMap(self.believed, p_thresh)
        self.slowness = max(1.0, self.features.work / 300)

    def action_values(self, seen: np.ndarray) -> np.ndarray:
        f, w = self.features(seen), self.weights
        shared = w.vpi * f.vpi[:, None] - w.cost * self.problem.model.cost
        voc = np.zeros((len(seen), seen.shape[1] + 1))
        voc[:, :-1] = np.where(np.isnan(seen), w.voi1 * f.voi1 + w.vpi_sub * f.vpi_sub, -np.inf)
        voc[:, :-1] += shared
        return voc

    def learnt(self) -> Learnt:
        return Learnt({"weights": list(self.weights), "p_thresh": self.features.p_thresh}, {})


class MyopicStrategy(BmpsStrategy):
    method = "myopic"


def _race(strategy: BmpsStrategy, episodes: int | None, seed: int) -> EarlyStopping:
    rng, believed = np.random.default_rng([seed, 1]), strategy.believed
    boards = draw_boards(believed, episodes or _affordable_episodes(strategy), rng)

    def returns(weights: Weights, heat: slice) -> np.ndarray:
        strategy.weights = weights
        return play(strategy, believed, boards[heat], rng).expected

    return EarlyStopping(returns, len(boards))


def _affordable_episodes(strategy: BmpsStrategy) -> int:
    problem = strategy.problem
    work = strategy.features.work * max(1, problem.click_limit)
    if work > MAX_WORK_PER_EPISODE:
        raise TooLargeError(
            "This graph is too deep or too dense for BMPS. Simplify it, or set max_clicks to "
            f"{MAX_WORK_PER_EPISODE // strategy.features.work} or less."
        )
    return int(np.clip(WORK_PER_CANDIDATE // work, MIN_EPISODES, MAX_EPISODES))


def train_bmps(
    problem: Problem,
    robust: bool,
    seed: int = 0,
    calls: int = 24,
    episodes: int | None = None,
    p_thresh: float = 1.0,
) -> BmpsStrategy:
    """Find the weights that do best in the problem as the strategy believes it to be.

    Below 1, `p_thresh` ignores the least likely worlds whatever is at stake, as the paper does.
    """
    strategy = BmpsStrategy(problem, robust, Weights(1, 0, 0, 1), p_thresh)
    race = _race(strategy, episodes, seed)
    strategy.weights = search_weights(race, len(problem.nodes), calls, seed)
    return strategy


def train_myopic(
    problem: Problem, robust: bool, seed: int = 0, episodes: int | None = None
) -> MyopicStrategy:
    strategy = MyopicStrategy(problem, robust, Weights(1, 0, 0, 1))
    race = _race(strategy, episodes, seed)
    strategy.weights = tune_cost_weight(race, len(problem.nodes))
    return strategy
