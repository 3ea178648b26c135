"""An objective for the weight search that spends its episodes on the close calls."""

from collections.abc import Callable

import numpy as np

from thumbrule.learners.bmps.weights import Weights


class EarlyStopping:
    """The mean of `returns(weights, games)`, where `games` slices one list that all weights share.

    Episodes come in doubling heats, and weights that are clearly behind run no further.
    """

    def __init__(self, returns: Callable[[Weights, slice], np.ndarray], episodes: int) -> None:
        self.returns, self.episodes, self.leader = returns, episodes, np.empty(0)

    def __call__(self, weights: Weights) -> float:
        returns, lead = np.empty(0), np.zeros(1)
        while (done := len(returns)) < self.episodes:
            heat = slice(done, max(2 * done, 24, self.episodes // 32))
            returns = np.concatenate([returns, self.returns(weights, heat)])
            if len(self.leader):
                lead = returns - self.leader[: len(returns)]
            if lead.mean() < -2.5 * lead.std() / len(lead) ** 0.5:
                return float(self.leader.mean() + lead.mean())
        if lead.mean() >= 0:
            self.leader = returns
        return float(returns.mean())
