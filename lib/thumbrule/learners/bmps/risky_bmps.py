"""BMPS for risky choice (Algorithm 1). It is robust when its beliefs learn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from thumbrule.learners.bmps.early_stopping import EarlyStopping
from thumbrule.learners.bmps.weights import Weights, search_weights, tune_cost_weight
from thumbrule.learnt import Learnt
from thumbrule.planning.memo import Memo
from thumbrule.risky.beliefs import Beliefs
from thumbrule.risky.features import DRAWS, voc_features
from thumbrule.risky.games import Chooser, Games, best_clicks, deal, start_games
from thumbrule.risky.task import BINS, Task

EPISODES = 8000


Features = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of the cells seen, and the laws


@dataclass(frozen=True)
class BmpsPolicy:
    weights: Weights
    draws: int = DRAWS
    remembered: Features | None = None  # stands in for `voc_features` during the search

    def stored(self) -> Learnt:
        return Learnt({"weights": list(self.weights), "draws": self.draws}, {})

    def start(self, games: Games) -> Chooser:
        myopic, weights = self.weights.voi1 == 1, np.array(self.weights[:3])
        features = partial(voc_features, games.task, draws=self.draws, myopic=myopic)

        def choose(rows: np.ndarray) -> np.ndarray:
            seen, laws = games.seen[rows], games.beliefs.laws(rows)
            voc = (self.remembered or features)(seen, laws).reshape(-1, 3) @ weights
            voc = voc.reshape(seen.shape) - self.weights.cost * games.task.cost
            return best_clicks(np.where(np.isnan(seen), voc, -np.inf))

        return choose


def _remembered_features(task: Task, draws: int) -> Features:
    """On the same games, good weights click much alike, so most beliefs are met many times."""

    def compute(beliefs: np.ndarray) -> np.ndarray:
        seen, laws = map(np.ascontiguousarray, np.hsplit(beliefs, [task.cells]))
        return voc_features(task, seen, laws, draws).reshape(len(beliefs), -1)

    memo = Memo(task.cells + BINS, 3 * task.cells, chunk=EPISODES)
    return lambda seen, laws: memo(compute, np.hstack([seen, laws]))


def fit_bmps(
    task: Task,
    beliefs: Beliefs,
    seed: int = 0,
    episodes: int = EPISODES,
    calls: int = 24,
    draws: int = DRAWS,
    myopic: bool = False,
) -> BmpsPolicy:
    """The weights that earn most on games dealt from the beliefs, the same games for each try."""
    dealt, laws = deal(task, beliefs, episodes, np.random.default_rng(seed))
    remembered = None if myopic else _remembered_features(task, draws)

    def returns(weights: Weights, heat: slice) -> np.ndarray:
        games = start_games(task, dealt.trials[heat], dealt.beliefs, np.arange(episodes)[heat])
        return games.play(BmpsPolicy(weights, draws, remembered)).expected_returns(laws[heat])

    if myopic:
        return BmpsPolicy(tune_cost_weight(EarlyStopping(returns, episodes), task.cells), draws)
    return BmpsPolicy(
        search_weights(EarlyStopping(returns, episodes), task.cells, calls, seed), draws
    )
