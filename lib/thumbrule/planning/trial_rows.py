"""Simulated episodes in the layout of the trial table."""

import numpy as np
import pandas as pd

from thumbrule.planning.distributions import tidy
from thumbrule.planning.policy import NO_CLICK
from thumbrule.planning.problem import Problem
from thumbrule.planning.simulation import Episodes


def trial_rows(problem: Problem, played: Episodes, condition: str, trials: int) -> pd.DataFrame:
    """Each simulated person plays `trials` episodes."""
    nodes, index = np.array(problem.nodes), np.arange(len(played.boards))
    by_depth = np.argsort(problem.graph.depth, kind="stable")
    values = played.boards / problem.node_weights
    return pd.DataFrame(
        {
            "participant": [f"{condition} {1 + i // trials}" for i in index],
            "condition": condition,
            "task": problem.name,
            "trial": 1 + index % trials,
            "score": played.returns,
            "expected_score": played.expected,
            "clicks": [nodes[row[row != NO_CLICK]].tolist() for row in played.clicks],
            "choice": [nodes[by_depth[row[by_depth]]].tolist() for row in played.on_route],
            "values": [dict(zip(problem.nodes, map(tidy, row))) for row in values],
            "simulated": True,
        }
    )
