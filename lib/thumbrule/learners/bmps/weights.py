"""BMPS's weights, and the search for them. Any task that can score a weight vector can use it."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np


class Weights(NamedTuple):
    """VOC = voi1·VOI1 + vpi·VPI + vpi_sub·VPIsub - cost·λ. The first three sum to 1."""

    voi1: float
    vpi: float
    vpi_sub: float
    cost: float


Objective = Callable[[Weights], float]

# So few points can't tell the model's length scales finely, so it takes the likeliest of a grid.
_LENGTH_SCALES, _NOISE = list(product((0.3, 1.0), repeat=3)), 0.01
_CANDIDATES = 1000
# Good weights crowd near the myopic corner, where a uniform design would rarely look.
_FIRST_POINTS = ((0.0, 0.5, 0.0), (0.35, 0.1, 0.0), (0.35, 0.9, 0.0), (0.7, 0.5, 0.3))


def _weights(point: np.ndarray, max_cost_weight: float) -> Weights:
    """Map the unit cube onto the simplex and [1, max], finest where the weights are myopic."""
    far_sighted, vpi_share, cost = float(point[0]) ** 2, float(point[1]), float(point[2])
    return Weights(
        voi1=1 - far_sighted,
        vpi=far_sighted * vpi_share,
        vpi_sub=far_sighted * (1 - vpi_share),
        cost=float(max_cost_weight ** (cost**2)),
    )


def _most_promising(
    points: np.ndarray, scores: list[float], rng: np.random.Generator
) -> np.ndarray:
    """Of many random points, the one whose expected improvement is highest."""
    from scipy.stats import norm, rankdata
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import Matern

    # Ranks, because bad weights lose far more than good weights differ by.
    ranks = rankdata(scores)
    model = partial(GaussianProcessRegressor, alpha=_NOISE, optimizer=None, normalize_y=True)
    fits = (model(Matern(scales, nu=2.5)).fit(points, ranks) for scales in _LENGTH_SCALES)
    likeliest = max(fits, key=lambda fit: fit.log_marginal_likelihood_value_)
    candidates = rng.random((_CANDIDATES, 3))
    mean, sd = likeliest.predict(candidates, return_std=True)
    lead = (mean - ranks.max()) / sd
    return np.asarray(candidates[np.argmax(sd * (lead * norm.cdf(lead) + norm.pdf(lead)))])


def search_weights(
    objective: Objective, max_cost_weight: float, calls: int = 30, seed: int = 0
) -> Weights:
    """The best weights that Bayesian optimisation sees in `calls` evaluations of `objective`."""
    rng = np.random.default_rng(seed)
    at_random = rng.random((max(0, min(10, calls // 2) - len(_FIRST_POINTS)), 3))
    points = np.vstack([_FIRST_POINTS[:calls], at_random])
    scores = [objective(_weights(point, max_cost_weight)) for point in points]
    while len(points) < calls:
        points = np.vstack([points, _most_promising(points, scores, rng)])
        scores.append(objective(_weights(points[-1], max_cost_weight)))
    return _weights(points[np.argmax(scores)], max_cost_weight)


def tune_cost_weight(objective: Objective, max_cost_weight: float, calls: int = 13) -> Weights:
    """The best myopic rule. Cost weights below 1 count too: they make up for short sight."""
    grid = max_cost_weight ** np.linspace(-1, 1, calls)
    return max((Weights(1.0, 0.0, 0.0, float(cost)) for cost in grid), key=objective)
