"""How strategies fare when the bias model is itself wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from thumbrule.errors import InputError
from thumbrule.planning.doubts import WIDENING, Doubt, Fault
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import scores
from thumbrule.planning.worlds import Group


def with_doubt(problem: Problem, doubt: float) -> Problem:
    """Multiply by `doubt` the odds that the description is wrong.

    Those are each one-line doubt's, and in any other group the odds against its world that is
    closest to the description.
    """

    def reweighted(group: Group) -> Group:
        described = [problem.description[node] for node in group.nodes]
        errors = [sum(a != b for a, b in zip(kinds, described)) for kinds in group.kinds]
        weights = [
            p * (doubt if e > min(errors) else 1) for p, e in zip(group.probabilities, errors)
        ]
        kept = [(kinds, w / sum(weights)) for kinds, w in zip(group.kinds, weights) if w > 0]
        return Group(group.nodes, *zip(*kept))

    scaled = replace(problem, groups=tuple(map(reweighted, problem.groups)))
    return scaled.with_doubts(_likelier(line, doubt) for line in problem.doubts)


def _likelier(line: Doubt, factor: float) -> Doubt:
    real, unreal = factor * line.chance, 1 - line.chance
    return line._replace(chance=real / (real + unreal) if unreal else 1.0)


def _resized(line: Doubt, factor: float) -> Doubt:
    """The fault `factor` times as large: its extra width, its shift, or its bad outcome's rate."""
    if line.fault is Fault.BLIND:
        return line._replace(rate=min(1.0, factor * line.rate))
    if line.fault is Fault.NARROW:
        return line._replace(size=1 + factor * ((line.size or WIDENING) - 1))
    return line._replace(size=line.size and factor * line.size, sds=factor * line.sds)


def sweep_each_doubt(
    strategies: Mapping[str, Policy], problem: Problem, seed: int = 0
) -> pd.DataFrame:
    """What hangs on each one-line doubt: scores if it alone is false, true, or true and larger."""
    rows = []
    for index, line in enumerate(problem.doubts):
        real = line._replace(chance=1.0)
        cases = {
            "unfounded": line._replace(chance=0.0),
            "real": real,
            "real, and twice as large": _resized(real, 2),
        }
        for case, changed in cases.items():
            truth = problem.with_doubts(
                [*problem.doubts[:index], changed, *problem.doubts[index + 1 :]]
            )
            labels = {"doubt": index + 1, "may_be": line.fault.value, "case": case}
            rows.append(labels | _scored(strategies, truth, seed))
    return pd.DataFrame(rows, columns=["doubt", "may_be", "case", *_columns(strategies)])


def _columns(strategies: Mapping[str, Policy]) -> list[str]:
    return [column for name in strategies for column in (name, f"{name}_se")]


def _scored(strategies: Mapping[str, Policy], truth: Problem, seed: int) -> dict[str, float]:
    found = scores(list(strategies.values()), truth, seed=seed)
    return dict(zip(_columns(strategies), (number for score in found for number in score)))


def sweep_doubt(
    strategies: Mapping[str, Policy], problem: Problem, doubts: Sequence[float], seed: int = 0
) -> pd.DataFrame:
    """Each strategy's score where the description is wrong more, or less, often than modelled."""
    if not doubts or min(doubts) < 0:
        raise InputError(f"doubts must list one or more numbers from 0 up, unlike {list(doubts)}.")
    return pd.DataFrame(
        {"doubt": doubt} | _scored(strategies, with_doubt(problem, doubt), seed) for doubt in doubts
    )
