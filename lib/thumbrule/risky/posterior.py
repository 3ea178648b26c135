"""From a description, ten counts, to the posterior over the true law (Section 6.2.2).

The prior "stocks" is the paper's. The prior "open" is ours: it adds a chance that the payoffs are
of another kind, so that a description which no stock explains is not overruled.
"""

from dataclasses import dataclass
from importlib import import_module

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, logsumexp, softmax

from thumbrule.errors import InputError, TooLargeError, suggestion
from thumbrule.jit import kernel
from thumbrule.risky import other_payoffs
from thumbrule.risky.beliefs import MixtureBeliefs
from thumbrule.risky.bias import log_likelihoods, simulated_biases
from thumbrule.risky.laws import PRIOR, fit_dirichlet, match_moments, stable_family
from thumbrule.risky.task import BINS

MAX_RHAT, MIN_ESS = 1.01, 400  # Vehtari et al. (2021)
MAX_TOTAL = 100_000
KEPT_PER_CHAIN = 1000
MAX_DOUBLINGS = 6
UNSTABLE_LAWS, UNSTABLE_SHARE = 64, 0.1
PRIORS = ("open", "stocks")
EVIDENCE_LAWS, OTHER_LAWS = 4096, 256


class ConvergenceError(InputError):
    """The chains disagree, or hold too few independent draws."""


@dataclass(frozen=True)
class Posterior:
    """`dirichlet` is fitted to `draws`. `rhat` and `ess` are those of the worst bin.

    `other_kind` is the probability that the payoffs are not stock returns.
    """

    draws: np.ndarray
    dirichlet: np.ndarray
    rhat: float
    ess: float
    acceptance: float
    steps: int
    other_kind: float

    @property
    def mean(self) -> np.ndarray:
        return np.asarray(self.draws.mean(axis=0))


def check_counts(counts: ArrayLike, whole: bool = True) -> np.ndarray:
    """A description as an array, or an error that names its fault."""
    try:
        values = np.array(counts, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"A description is a list of {BINS} numbers, not {counts!r}.") from None
    if values.shape != (BINS,):
        given = values.size if values.ndim < 2 else f"a table of shape {values.shape}"
        raise InputError(
            f"A description needs {BINS} counts, one for each 20-point bin from -100 to 100, "
            f"but got {given}."
        )
    for fault, at in ("missing or infinite", ~np.isfinite(values)), ("negative", values < 0):
        if at.any():
            raise InputError(f"The count of bin {at.argmax() + 1} is {fault}: {values[at][0]:g}.")
    if not values.any():
        raise InputError("All ten counts are zero, so they describe nothing.")
    if not whole:
        return values
    if not np.allclose(values, values.round(), rtol=0, atol=1e-6):
        raise InputError(
            "Counts must be whole numbers, since their total says how much was seen. If these are "
            "shares, multiply by the number of payoffs behind them (50 in the paper), and round."
        )
    if values.sum() > MAX_TOTAL:
        raise TooLargeError(f"The counts sum to {values.sum():,.0f}; the limit is {MAX_TOTAL:,}.")
    return values.round()


def _check_biases(biases: ArrayLike | None) -> np.ndarray:
    if biases is None:
        return simulated_biases()
    table = np.array(biases, dtype=float, ndmin=2, order="C")
    shaped = table.ndim == 2 and table.shape[1] == 3 and len(table)
    if not (shaped and ((table >= 0) & (table <= (1, 1, 10))).all()):
        raise InputError("Biases are rows of w_uws (0 to 1), w_rare (0 to 1) and k (0 to 10).")
    return table


@kernel(fastmath=True)
def log_likelihood(counts: np.ndarray, masses: np.ndarray, biases: np.ndarray) -> float:
    """The describer is any one of the people, so their likelihoods are averaged."""
    law, total = np.empty(BINS), masses.sum()
    for i in range(BINS):
        law[i] = masses[i] / total
    logs = log_likelihoods(counts, law, biases)
    largest, average = logs.max(), 0.0
    for log in logs:
        average += np.exp(log - largest) / len(logs)
    return float(largest + np.log(average))


def check_prior(prior: str) -> None:
    if prior not in PRIORS:
        raise InputError(f"There is no prior '{prior}'. {suggestion(str(prior), PRIORS)}")


def chance_of_other_kind(counts: np.ndarray, biases: np.ndarray, prior: str) -> float:
    """P(the payoffs are not stock returns | counts), from each kind's marginal likelihood."""
    check_prior(prior)
    if prior == "stocks":
        return 0.0
    stocks = np.random.default_rng(0).dirichlet(PRIOR, EVIDENCE_LAWS)
    as_stocks = logsumexp(
        [log_likelihood(counts, law, biases) for law in stocks], b=1 / len(stocks)
    )
    return float(
        expit(logit(other_payoffs.CHANCE) + other_payoffs.log_marginal(counts) - as_stocks)
    )


@kernel
def _walk(
    counts: np.ndarray,
    biases: np.ndarray,
    masses: np.ndarray,
    keep: np.ndarray,
    fresh: np.ndarray,
    log_uniforms: np.ndarray,
    path: np.ndarray,
) -> int:
    """Metropolis-Hastings steps from `masses`, which moves along. Returns the moves accepted."""
    current, accepted, proposal = log_likelihood(counts, masses, biases), 0, np.empty(BINS)
    for step in range(len(path)):
        for i in range(BINS):
            proposal[i] = masses[i] * keep[step, i] + fresh[step, i]
        proposed = log_likelihood(counts, proposal, biases)
        moves = log_uniforms[step] < proposed - current
        if moves:
            current, accepted = proposed, accepted + 1
        for i in range(BINS):
            path[step, i] = masses[i] = proposal[i] if moves else masses[i]
    return accepted


def run_chain(
    counts: np.ndarray, biases: np.ndarray, steps: int, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Up to KEPT_PER_CHAIN evenly spaced laws after a warm-up, and the acceptance rate.

    A Dirichlet law is ten gamma masses over their sum. A proposal swaps a random part of each mass
    for a fresh one. That leaves the prior unchanged, so the likelihood alone decides on it, and a
    bin near zero can't trap the chain as it does under a Dirichlet proposal.
    """
    thinning = -(-steps // KEPT_PER_CHAIN)
    block = thinning * max(1, min(steps, KEPT_PER_CHAIN) // 10)
    blocks = -(-steps // block)
    # The more was seen, the narrower the posterior, and the smaller the smallest useful move.
    smallest = min(0.1, 10 / counts.sum())
    masses, path, kept, accepted = rng.gamma(PRIOR), np.empty((block, BINS)), [], 0
    for _ in range(blocks):
        swapped = 0.99 * smallest ** rng.random((block, 1))
        keep, fresh = rng.beta((1 - swapped) * PRIOR, swapped * PRIOR), rng.gamma(swapped * PRIOR)
        accepted += _walk(counts, biases, masses, keep, fresh, -rng.exponential(size=block), path)
        kept.append(path[::thinning] / path[::thinning].sum(axis=1, keepdims=True))
    return np.concatenate(kept[blocks // 10 :]), accepted / (blocks * block)


def infer(
    counts: ArrayLike,
    biases: ArrayLike | None = None,
    steps: int = 10_000,
    chains: int = 4,
    seed: int | tuple[int, ...] = 0,
    prior: str = "open",
) -> Posterior:
    """The posterior given a description, by a person whose bias is one of `biases`.

    Without `biases`, simulated people stand in. Chains of `steps` steps that haven't converged
    are run again at twice the length, up to MAX_DOUBLINGS times, and then it is an error.

    Parameters
    ----------
    counts : array_like
        How often a payoff is said to fall in each of the ten bins.
    biases : array_like, optional
        Rows of `w_uws`, `w_rare` and `k`.
    steps, chains, seed : int
        Of the sampler.
    prior : {"open", "stocks"}
        "stocks" is the paper's, which takes any payoffs for stock returns.

    Returns
    -------
    Posterior

    Examples
    --------
    >>> losses = infer([25, 25, 0, 0, 0, 0, 0, 0, 0, 0], steps=1000)
    >>> round(losses.other_kind, 2), losses.mean[:3].round(1).tolist()
    (1.0, [0.5, 0.5, 0.0])
    """
    array_stats = import_module("arviz_stats.base").array_stats  # slow to import

    counts, biases = check_counts(counts), _check_biases(biases)
    if chains < 2 or steps < 10:
        raise InputError(
            "Convergence can be judged only from 2 or more chains of 10 or more steps."
        )
    rng, other_kind = np.random.default_rng(seed), chance_of_other_kind(counts, biases, prior)
    for length in (steps * 2**doublings for doublings in range(MAX_DOUBLINGS + 1)):
        paths, rates = zip(*(run_chain(counts, biases, length, rng) for _ in range(chains)))
        laws = np.array(paths)
        if other_kind:
            other = rng.random(laws.shape[:2]) < other_kind
            laws[other] = other_payoffs.draw_posterior(counts, other.sum(), rng)
        by_bin = np.moveaxis(laws, 2, 0)
        rhat, ess = array_stats.rhat(by_bin).max(), array_stats.ess(by_bin).min()
        if rhat <= MAX_RHAT and ess >= MIN_ESS:
            draws, rate = rng.permutation(np.concatenate(laws)), float(np.mean(rates))
            # Maximum likelihood, the paper's fit, would be ruled by bins that are all but empty.
            dirichlet = fit_dirichlet(draws) if prior == "stocks" else match_moments(draws)
            return Posterior(draws, dirichlet, float(rhat), float(ess), rate, length, other_kind)
    raise ConvergenceError(
        f"The sampler has not converged after {chains} chains of {length:,} steps: R-hat is "
        f"{rhat:.3f} (at most {MAX_RHAT} is needed) and the effective sample size {ess:.0f} (at "
        f"least {MIN_ESS}). Raise `steps`. Counts that sum to far more than 50 are slow to mix."
    )


def infer_mixture(descriptions: np.ndarray, biases: ArrayLike | None = None) -> MixtureBeliefs:
    """Exact Bayes for each description, over the stable laws that the Dirichlet prior stands for.

    Some draws from that prior are mixed in, so that payoffs which no stable law explains can
    still move the belief.
    """
    stable, biases = stable_family(), _check_biases(biases)
    family = np.vstack([stable, np.random.default_rng(0).dirichlet(PRIOR, UNSTABLE_LAWS)])
    sizes = len(stable), UNSTABLE_LAWS
    prior = np.repeat(np.divide([1 - UNSTABLE_SHARE, UNSTABLE_SHARE], sizes), sizes)
    checked = map(check_counts, descriptions)
    logs = [[log_likelihood(counts, law, biases) for law in family] for counts in checked]
    return MixtureBeliefs(softmax(logs + np.log(prior), axis=1), family)


def infer_either_kind(
    counts: ArrayLike, biases: ArrayLike | None = None, seed: int = 0, prior: str = "open"
) -> MixtureBeliefs:
    """`infer_mixture` for one description, with laws of the other kind as far as it suggests."""
    counts, biases = check_counts(counts), _check_biases(biases)
    other_kind = chance_of_other_kind(counts, biases, prior)
    stocks = infer_mixture(counts[None], biases)
    if not other_kind:
        return stocks
    others = other_payoffs.draw_posterior(counts, OTHER_LAWS, np.random.default_rng(seed))
    weights = np.append((1 - other_kind) * stocks.weights, [other_kind / OTHER_LAWS] * OTHER_LAWS)
    return MixtureBeliefs(weights[None], np.vstack([stocks.family, others]))
