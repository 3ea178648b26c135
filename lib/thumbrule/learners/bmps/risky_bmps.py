"""BMPS for risky choice (Algorithm 1). It is robust when its beliefs learn."""

from dataclasses import dataclass

import numpy as np

from thumbrule.learners.bmps.early_stopping import EarlyStopping
from thumbrule.learners.bmps.weights import Weights, search_weights, tune_cost_weight
from thumbrule.learnt import Learnt
from thumbrule.risky.beliefs import Beliefs
from thumbrule.risky.features import DRAWS, voc_features
from thumbrule.risky.games import Chooser, Games, best_clicks, deal, start_games
from thumbrule.risky.task import Task

EPISODES = 8000


@dataclass(frozen=True)
class BmpsPolicy:
    weights: Weights
    draws: int = DRAWS

    def stored(self) -> Learnt:
        return Learnt({"weights": list(self.weights), "draws": self.draws}, {})

    def start(self, games: Games) -> Chooser:
        myopic = self.weights.voi1 == 1

        def choose(rows: np.ndarray) -> np.ndarray:
            seen, laws = games.seen[rows], games.beliefs.laws(rows)
            features = voc_features(games.task, seen, laws, self.draws, myopic)
            voc = features @ np.array(self.weights[:3]) - self.weights.cost * games.task.cost
            return best_clicks(np.where(np.isnan(seen), voc, -np.inf))

        return choose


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

    def returns(weights: Weights, heat: slice) -> np.ndarray:
        games = start_games(task, dealt.trials[heat], dealt.beliefs, np.arange(episodes)[heat])
        return games.play(BmpsPolicy(weights, draws)).expected_returns(laws[heat])

    if myopic:
        return BmpsPolicy(tune_cost_weight(EarlyStopping(returns, episodes), task.cells), draws)
    return BmpsPolicy(
        search_weights(EarlyStopping(returns, episodes), task.cells, calls, seed), draws
    )
