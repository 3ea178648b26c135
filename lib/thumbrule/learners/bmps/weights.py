"""BMPS's weights, and the search for them. Any task that can score a weight vector can use it."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Weights(NamedTuple):
    """VOC = voi1·VOI1 + vpi·VPI + vpi_sub·VPIsub - cost·λ. The first three sum to 1."""

    voi1: float
    vpi: float
    vpi_sub: float
    cost: float


Objective = Callable[[Weights], float]

_CUBE = [(0.0, 1.0)] * 3
# Good weights crowd near the myopic corner, where a uniform design would rarely look.
_FIRST_POINTS = ((0.0, 0.5, 0.0), (0.35, 0.1, 0.0), (0.35, 0.9, 0.0), (0.7, 0.5, 0.3))


def _weights(point: list[float], max_cost_weight: float) -> Weights:
    """Map the unit cube onto the simplex and [1, max], finest where the weights are myopic."""
    far_sighted, vpi_share, cost = float(point[0]) ** 2, float(point[1]), float(point[2])
    return Weights(
        voi1=1 - far_sighted,
        vpi=far_sighted * vpi_share,
        vpi_sub=far_sighted * (1 - vpi_share),
        cost=float(max_cost_weight ** (cost**2)),
    )


def search_weights(
    objective: Objective, max_cost_weight: float, calls: int = 30, seed: int = 0
) -> Weights:
    """The best weights that Bayesian optimisation sees in `calls` evaluations of `objective`."""
    from scipy.stats import rankdata
    from skopt import Optimizer
    from skopt.utils import cook_estimator

    rng = np.random.RandomState(seed)
    points = [list(point) for point in _FIRST_POINTS][:calls]
    points += rng.random_sample((max(0, min(10, calls // 2) - len(points)), 3)).tolist()
    scores = [objective(_weights(point, max_cost_weight)) for point in points]
    while len(points) < calls:
        # Optimizer's own call to this passes `n_jobs`, which fails from scikit-learn 1.10 on.
        model = cook_estimator("GP", _CUBE, random_state=rng.randint(np.iinfo(np.int32).max))
        optimizer = Optimizer(
            _CUBE,
            model,
            n_initial_points=0,
            acq_func="EI",
            acq_optimizer="sampling",
            acq_optimizer_kwargs={"n_points": 1000},
            random_state=rng,
        )
        with warnings.catch_warnings(action="ignore"):  # a flat objective upsets the fit
            # Ranks, because bad weights lose far more than good weights differ by.
            optimizer.tell(points, (-rankdata(scores)).tolist())
            points.append(optimizer.ask())
        scores.append(objective(_weights(points[-1], max_cost_weight)))
    return _weights(points[int(np.argmax(scores))], max_cost_weight)


def tune_cost_weight(objective: Objective, max_cost_weight: float, calls: int = 13) -> Weights:
    """The best myopic rule. Cost weights below 1 count too: they make up for short sight."""
    grid = max_cost_weight ** np.linspace(-1, 1, calls)
    return max((Weights(1.0, 0.0, 0.0, float(cost)) for cost in grid), key=objective)
