"""How strategies fare when the bias model is itself wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from thumbrule.errors import InputError
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import score
from thumbrule.planning.worlds import Group


def with_doubt(problem: Problem, doubt: float) -> Problem:
    """In each group, multiply by `doubt` the odds against the world closest to the description."""

    def reweighted(group: Group) -> Group:
        described = [problem.description[node] for node in group.nodes]
        errors = [sum(a != b for a, b in zip(kinds, described)) for kinds in group.kinds]
        weights = [
            p * (doubt if e > min(errors) else 1) for p, e in zip(group.probabilities, errors)
        ]
        kept = [(kinds, w / sum(weights)) for kinds, w in zip(group.kinds, weights) if w > 0]
        return Group(group.nodes, *zip(*kept))

    return replace(problem, groups=tuple(map(reweighted, problem.groups)))


def sweep_doubt(
    strategies: Mapping[str, Policy], problem: Problem, doubts: Sequence[float], seed: int = 0
) -> pd.DataFrame:
    """Each strategy's score where the description is wrong more, or less, often than modelled."""
    if not doubts or min(doubts) < 0:
        raise InputError(f"doubts must list one or more numbers from 0 up, unlike {list(doubts)}.")
    rows = []
    for doubt in doubts:
        row, truth = {"doubt": doubt}, with_doubt(problem, doubt)
        for name, strategy in strategies.items():
            row[name], row[f"{name}_se"] = score(strategy, truth, seed=seed)
        rows.append(row)
    return pd.DataFrame(rows)
