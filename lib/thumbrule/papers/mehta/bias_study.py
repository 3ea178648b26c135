"""The bias model fitted to everyone in the study of people's reports, beside its sub-models."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from thumbrule.risky.bias import (
    FULL_MODEL,
    MODELS,
    PARAMETERS,
    distort,
    fit_person,
    simulate_reports,
)
from thumbrule.risky.task import MIDPOINTS


class Reports(NamedTuple):
    counts: np.ndarray  # (people, 2 stocks, 10)
    laws: np.ndarray  # the true law behind each report


def simulated_study(laws: np.ndarray, biases: np.ndarray, seed: int) -> Reports:
    """Each simulated person reports on two of the laws."""
    rng = np.random.default_rng(seed)
    shown = np.array([rng.choice(laws, 2, replace=False) for _ in biases])
    return Reports(np.array([simulate_reports(*pair, rng) for pair in zip(shown, biases)]), shown)


def fit_models(reports: Reports) -> pd.DataFrame:
    """One row for each model and person."""
    rows = []
    for model, bounds in MODELS.items():
        free = sum(low < high for low, high in bounds)
        for person, (counts, laws) in enumerate(zip(*reports)):
            bias, nll = fit_person(counts, laws, bounds)
            rows.append((model, free, person, *bias, nll, 2 * nll + 2 * free))
    return pd.DataFrame(rows, columns=["model", "parameters", "person", *PARAMETERS, "nll", "aic"])


def compare_models(fits: pd.DataFrame) -> pd.DataFrame:
    """Totals over people, and how many of them each model suits best. Ties go to the first."""
    table = fits.groupby(["model", "parameters"], sort=False)[["nll", "aic"]].sum().reset_index()
    winners = fits.loc[fits["aic"].round(4).groupby(fits["person"]).idxmin(), "model"]
    return table.assign(best_for=[(winners == model).sum() for model in table["model"]])


def full_model(fits: pd.DataFrame) -> pd.DataFrame:
    return fits.loc[fits["model"] == FULL_MODEL, [*PARAMETERS, "nll"]].reset_index(drop=True)


def fitted_reports(reports: Reports, biases: np.ndarray) -> pd.DataFrame:
    """Each bin's true, reported and fitted share, for each person's first stock."""
    tables = [
        pd.DataFrame(
            {
                "person": person,
                "payoff": MIDPOINTS,
                "true": laws[0],
                "reported": counts[0] / counts[0].sum(),
                "fitted": distort(laws[0], np.array([bias]))[0],
            }
        )
        for person, (counts, laws, bias) in enumerate(zip(*reports, biases))
    ]
    return pd.concat(tables, ignore_index=True)
