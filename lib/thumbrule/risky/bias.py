"""How people distort a law when they report it (Eq. 9), and the fit of that model to a person.

A *bias* is a row (w_uws, w_rare, k): the weight of utility-weighted sampling, which inflates
extreme payoffs, and the weight and exponent of the distortion of rare ones.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from thumbrule.jit import kernel, step
from thumbrule.risky.task import BINS, MIDPOINTS

PARAMETERS = ["w_uws", "w_rare", "k"]
MEDIAN_BIAS = (0.10, 0.97, 0.79)  # over the authors' 47 fits
DAYS = 50  # in each report
_X = MIDPOINTS / 100

Bounds = tuple[tuple[float, float], ...]
FULL_MODEL = "Both biases"
MODELS: dict[str, Bounds] = {
    "No bias": ((0, 0), (0, 0), (1, 1)),
    "Extreme payoffs only": ((0, 1), (0, 0), (1, 1)),
    "Rare payoffs only": ((0, 0), (0, 1), (0, 10)),
    FULL_MODEL: ((0, 1), (0, 1), (0, 10)),
    "Both, k of 1 or more": ((0, 1), (0, 1), (1, 10)),
}


# As an `inner` it would round otherwise, which changes the fits and so the seeded chains.
@step(fastmath=True, forceinline=True)
def _add_utility_weighted(law: np.ndarray, weight: float, w_uws: float, report: np.ndarray) -> None:
    """Add weight · ((1 - w_uws) · law + w_uws · U(law)) to the report."""
    mean, spread = 0.0, 1e-300
    for i in range(BINS):
        mean += law[i] * _X[i]
    for i in range(BINS):
        spread += law[i] * abs(_X[i] - mean)
    for i in range(BINS):
        report[i] += weight * law[i] * (1 - w_uws + w_uws * abs(_X[i] - mean) / spread)


@kernel(fastmath=True)
def distort(law: np.ndarray, biases: np.ndarray) -> np.ndarray:
    """The shares that a person with each of the biases is expected to report."""
    reports = np.zeros((len(biases), BINS))
    rare, exponents = np.empty(BINS), np.empty(BINS)
    for i in range(BINS):
        exponents[i] = abs(_X[i]) * np.log(max(law[i], 1e-300))
    for person in range(len(biases)):
        w_uws, w_rare, k = biases[person, 0], biases[person, 1], biases[person, 2]
        total = 0.0
        for i in range(BINS):
            rare[i] = np.exp(k * exponents[i])
            total += rare[i]
        for i in range(BINS):
            rare[i] /= total
        _add_utility_weighted(law, 1 - w_rare, w_uws, reports[person])
        _add_utility_weighted(rare, w_rare, w_uws, reports[person])
    return reports


@kernel(fastmath=True)
def log_likelihoods(counts: np.ndarray, law: np.ndarray, biases: np.ndarray) -> np.ndarray:
    """log P(counts | law) under each bias (Eq. 10), without the multinomial coefficient."""
    reports, logs = distort(law, biases), np.zeros(len(biases))
    for i in range(BINS):
        if counts[i] > 0:
            for person in range(len(biases)):
                logs[person] += counts[i] * np.log(max(reports[person, i], 1e-300))
    return logs


def person_nll(reports: np.ndarray, laws: np.ndarray, biases: np.ndarray) -> np.ndarray:
    """The negative log-likelihood of one person's reports of `laws`, under each of the biases."""
    coefficient = special.gammaln(reports.sum(1) + 1).sum() - special.gammaln(reports + 1).sum()
    return np.asarray(
        -coefficient - sum(log_likelihoods(*pair, biases) for pair in zip(reports, laws))
    )


class Fit(NamedTuple):
    bias: np.ndarray
    nll: float


def fit_person(reports: np.ndarray, laws: np.ndarray, bounds: Bounds = MODELS[FULL_MODEL]) -> Fit:
    """Maximum likelihood. The surface has several minima, so a grid finds where to start."""
    free_weights = sum(low < high for low, high in bounds[:2])
    weights = np.linspace(0, 1, 9 if free_weights == 2 else 41)
    steps = weights, weights, np.linspace(0, 1, 61) ** 2
    axes = [np.unique(low + (high - low) * share) for (low, high), share in zip(bounds, steps)]
    grid = np.array(list(product(*axes)))

    def nll(bias: np.ndarray) -> float:
        return float(person_nll(reports, laws, np.array([bias], dtype=float))[0])

    starts = grid[np.argsort(person_nll(reports, laws, grid), kind="stable")[:3]]
    best = min((optimize.minimize(nll, x, bounds=bounds) for x in starts), key=lambda r: r.fun)
    return Fit(best.x, float(best.fun))


def simulated_biases(people: int = 47, seed: int = 0) -> np.ndarray:
    """Simulated people, scattered widely around the median of the real ones."""
    noise = np.random.default_rng(seed).standard_normal((people, 3))
    noise -= np.median(noise, axis=0)
    weights = special.expit(special.logit(MEDIAN_BIAS[:2]) + 2.5 * noise[:, :2])
    return np.column_stack([weights, np.minimum(MEDIAN_BIAS[2] * np.exp(noise[:, 2]), 10)])


def simulate_reports(laws: np.ndarray, bias: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The ten counts that a simulated person reports for each law."""
    return rng.multinomial(DAYS, [distort(law, np.array([bias]))[0] for law in laws])
