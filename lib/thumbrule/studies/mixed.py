"""Learning across trials: `measure ~ trial * condition`, with a random intercept per person.

statsmodels and GPBoost fit the models. Only what they lack is worked out here: Satterthwaite's
degrees of freedom, and standard errors that allow for the estimated SD between people.
"""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import optimize, stats
from statsmodels.regression.mixed_linear_model import MixedLM
from statsmodels.tools.numdiff import approx_fprime, approx_hess3

from thumbrule.studies.inference import CannotFit, Result, results_table, sizes


def trial_model(trials: pd.DataFrame, measure: str, names: Sequence[str]) -> pd.DataFrame:
    """Test each term: `trial` is the first condition's slope, and `b vs a` a lead at trial 0.

    A measure that is always 0 or 1 gets a logistic model, and any other a linear one. Data that
    allow no fit raise `CannotFit`.
    """
    n = sizes(trials, measure, names)
    trials = trials[trials["condition"].isin(names)].dropna(subset=measure)
    trials = trials.sort_values(["participant", "trial"])
    design = pd.DataFrame({"intercept": 1.0, "trial": trials["trial"]})
    for name in names[1:]:
        member = trials["condition"] == name
        design[f"{name} vs {names[0]}"] = member
        design[f"trial x {name}"] = trials["trial"].where(member, 0)
    y, person = trials[measure].to_numpy(float), pd.factorize(trials["participant"])[0]
    is_binary = set(y) == {0, 1}
    fit = _logistic if is_binary else _linear
    try:
        beta, se, df = fit(y, design.to_numpy(float), person)
    except np.linalg.LinAlgError:
        raise CannotFit("the trials don't tell its terms apart") from None
    if not (np.isfinite(se) & (se > 0) & (df > 0)).all():
        raise CannotFit("its fit did not converge")
    p = 2 * stats.t.sf(abs(beta / se), df)
    results = {}
    for i, term in enumerate(design.columns):
        results[term] = Result(
            test=f"{'logistic' if is_binary else 'linear'} mixed model",
            compares=term,
            sides="two-sided",
            n=f"{n} of {person.max() + 1} people",
            statistic="Wald z" if is_binary else "t",
            value=beta[i] / se[i],
            df=np.nan if is_binary else df[i],
            p=p[i],
            effect="beta",
            effect_size=beta[i],
        )
    return results_table(results, "term")


def _is_separated(y: np.ndarray, x: np.ndarray) -> bool:
    """Whether some coefficients contradict no trial, and so can grow for ever (Konis, 2007)."""
    signed = np.unique(np.where(y[:, None] == 1, x, -x), axis=0)
    best = optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(len(signed)), bounds=(-1, 1))
    return bool(best.fun < -1e-6)


def _has_no_noise(y: np.ndarray, x: np.ndarray, person: np.ndarray) -> bool:
    columns = pd.DataFrame(np.column_stack([x, y]))
    within = (columns - columns.groupby(person).transform("mean")).to_numpy()
    fitted = within[:, :-1] @ np.linalg.lstsq(within[:, :-1], within[:, -1])[0]
    return bool(np.std(within[:, -1] - fitted) <= 1e-8 * y.std())


def _logistic(y: np.ndarray, x: np.ndarray, person: np.ndarray) -> tuple[np.ndarray, ...]:
    """Maximum likelihood with the Laplace approximation, as lme4's `glmer`."""
    if _is_separated(y, x):
        raise CannotFit("group and trial foretell some scores for certain, as at a ceiling")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "IProgress not found")  # from a progress bar never shown
        try:
            import gpboost
        except (ImportError, OSError):
            raise CannotFit("GPBoost can't be loaded; a Mac needs `brew install libomp`") from None

    model = gpboost.GPModel(
        likelihood="bernoulli_logit",
        group_data=person,
        matrix_inversion_method="cholesky",
        num_parallel_threads=1,
    )
    model.fit(y=y, X=x, params={"delta_rel_conv": 1e-10})
    beta = np.ravel(model.get_coef())
    sd = np.sqrt(np.ravel(model.get_cov_pars()))

    def negative_log_likelihood(point: np.ndarray) -> float:
        return float(model.neg_log_likelihood(point[-1:] ** 2 + 1e-12, y, x @ point[:-1]))

    # GPBoost's own standard errors take the people's SD as known, and so come out too small.
    covariance = np.linalg.pinv(approx_hess3(np.append(beta, sd), negative_log_likelihood, 2e-3))
    return beta, np.sqrt(np.diag(covariance)[:-1]), np.full(len(beta), np.inf)


def _linear(y: np.ndarray, x: np.ndarray, person: np.ndarray) -> tuple[np.ndarray, ...]:
    """REML with Satterthwaite's degrees of freedom, as lmerTest."""
    if _has_no_noise(y, x, person):
        raise CannotFit("person and trial explain the scores exactly, which leaves no noise")
    with warnings.catch_warnings():
        # statsmodels warns whenever people hardly differ, though the fit is then simply OLS.
        warnings.simplefilter("ignore")
        fit = MixedLM(y, x, person).fit(reml=True, method="powell", xtol=1e-6, ftol=1e-10)
    # In units of the residual SD, one step size suits every measure.
    residual_sd = np.sqrt(fit.scale)
    model = _RandomIntercept(y / residual_sd, x, person)
    sds = np.array([np.sqrt(fit.cov_re[0, 0]) / residual_sd, 1.0])
    variances = model.coefficient_variances(sds)
    gradient = approx_fprime(sds, model.coefficient_variances, 1e-4, centered=True)
    sd_covariance = 2 * np.linalg.pinv(approx_hess3(sds, model.deviance, 1e-3))
    df = 2 * variances**2 / np.einsum("ij,jk,ik->i", gradient, sd_covariance, gradient)
    return fit.fe_params, np.sqrt(variances) * residual_sd, df


class _RandomIntercept:
    """The REML criterion as a function of the two SDs: between people, and within."""

    def __init__(self, y: np.ndarray, x: np.ndarray, person: np.ndarray) -> None:
        columns = np.column_stack([x, y - y.mean()])
        self.products = columns.T @ columns
        self.sums = pd.DataFrame(columns).groupby(person).sum().to_numpy()
        self.counts = np.bincount(person)

    def _weighted_products(self, sds: np.ndarray) -> np.ndarray:
        """[X y]' V^-1 [X y], where V is the covariance of the trials."""
        between, within = sds**2
        shrinkage = between / (within + self.counts * between)
        return np.asarray((self.products - (self.sums.T * shrinkage) @ self.sums) / within)

    def coefficient_variances(self, sds: np.ndarray) -> np.ndarray:
        return np.diag(np.linalg.inv(self._weighted_products(sds)[:-1, :-1]))

    def deviance(self, sds: np.ndarray) -> float:
        between, within = sds**2
        products = self._weighted_products(sds)
        xx, xy, yy = products[:-1, :-1], products[:-1, -1], products[-1, -1]
        log_det = (self.counts - 1) * np.log(within) + np.log(within + self.counts * between)
        return float(log_det.sum() + np.linalg.slogdet(xx)[1] + yy - xy @ np.linalg.solve(xx, xy))
