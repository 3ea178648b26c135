"""Payoffs that are not stock returns: the part of the "open" prior that a description can move.

Their law is a symmetric Dirichlet of unknown concentration, so it may fill one bin or all ten. The
bias model was fitted to reports of stocks alone, so here the counts are taken as a fair sample.
"""

import numpy as np
from scipy.special import gammaln, logsumexp, softmax

from thumbrule.risky.task import BINS

CHANCE = 0.05  # before the description is read
CONCENTRATIONS = np.geomspace(0.001, 1, 13)  # equally likely
SMALLEST_SHARE = 1e-6  # no payoff is ever impossible, so Bayes' rule always has an answer


def _log_likelihoods(counts: np.ndarray) -> np.ndarray:
    """The Dirichlet-multinomial for each concentration, without the multinomial coefficient."""
    each, total = CONCENTRATIONS[:, None], BINS * CONCENTRATIONS
    by_bin = (gammaln(each + counts) - gammaln(each)).sum(axis=1)
    return np.asarray(by_bin + gammaln(total) - gammaln(total + counts.sum()))


def log_marginal(counts: np.ndarray) -> float:
    """log P(counts | the payoffs are of this kind)."""
    return float(logsumexp(_log_likelihoods(counts), b=1 / len(CONCENTRATIONS)))


def draw_posterior(counts: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Independent laws given the counts."""
    concentrations = rng.choice(CONCENTRATIONS, (size, 1), p=softmax(_log_likelihoods(counts)))
    masses = rng.gamma(concentrations + counts)
    masses += SMALLEST_SHARE * masses.sum(axis=1, keepdims=True)
    return np.asarray(masses / masses.sum(axis=1, keepdims=True))
