"""One layout for the tests of a study of one's own: n, sidedness, whose statistic, effect size.

pingouin, SciPy and statsmodels compute; this module only says what was compared. Its tables have
the columns `participant`, `condition` and the measure, and a row per person or per trial.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pingouin as pg
from scipy import stats

from thumbrule.errors import InputError
from thumbrule.studies.sample import conditions

# `pingouin.ttest`, `pingouin.mwu` or `brunner_munzel`, with its options already chosen.
PairTest = Callable[[pd.Series, pd.Series], pd.DataFrame]
_SIGNS = {"less": "<", "greater": ">", "two-sided": "vs"}
ANOVA_COLUMNS = ["F", "ddof1", "ddof2", "p_unc"]


class CannotFit(InputError):
    """The data don't allow a model. The message is the reason."""


class Result(NamedTuple):
    test: str
    compares: str
    sides: str
    n: str
    statistic: str
    value: float
    df: float
    p: float
    effect: str
    effect_size: float


def results_table(results: Mapping[Any, Result], *names: str) -> pd.DataFrame:
    """A row per result, indexed by the keys, whose parts are called `names`."""
    keys = [key if isinstance(key, tuple) else (key,) for key in results]
    index = pd.DataFrame(keys, columns=list(names)).set_index(list(names)).index
    return pd.DataFrame(list(results.values()), index, Result._fields)


def values_of(data: pd.DataFrame, measure: str, condition: str) -> pd.Series:
    return data.loc[data["condition"] == condition, measure].dropna()


def sizes(data: pd.DataFrame, measure: str, names: Sequence[str]) -> str:
    """Such as "54 + 55 people", with the number of rows that lack the measure."""
    data = data[data["condition"].isin(names)]
    unit = "people" if data["participant"].is_unique else "trials"
    counts = " + ".join(str(len(values_of(data, measure, name))) for name in names)
    if missing := data[measure].isna().sum():
        return f"{counts} {unit} ({missing} more lack the measure)"
    return f"{counts} {unit}"


def pair_result(
    data: pd.DataFrame, measure: str, first: str, second: str, test: PairTest
) -> Result:
    """t and d are signed as first minus second. A is the chance that the second is ahead."""
    x, y = values_of(data, measure, first), values_of(data, measure, second)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Precision loss")  # whenever a group doesn't vary
        row = test(x, y).iloc[0]
    heading = (
        f"{first} {_SIGNS[row['alternative']]} {second}",
        "two-sided" if row["alternative"] == "two-sided" else "one-sided",
        sizes(data, measure, [first, second]),
    )
    if "U_val" in row:
        u, p = row["U_val"], row["p_val"]
        a = 1 - u / (len(x) * len(y))
        return Result("Mann-Whitney", *heading, f"U of {first}", u, np.nan, p, f"A of {second}", a)
    if "W_val" in row:
        name = "permuted Brunner-Munzel test" if np.isnan(row["dof"]) else "Brunner-Munzel test"
        w, df, p, a = row[["W_val", "dof", "p_val", "A"]]
        return Result(name, *heading, f"W of {first} - {second}", w, df, p, f"A of {second}", a)
    t, df, p = row["T"], row["dof"], row["p_val"]
    d = np.copysign(row["cohen_d"], t)
    # Where Welch's test has all of Student's degrees of freedom, the two are one test.
    name = "t test" if df == len(x) + len(y) - 2 else "Welch's t test"
    return Result(name, *heading, f"t of {first} - {second}", t, df, p, "d", d)


def pairs_table(
    data: pd.DataFrame, measure: str, pairs: Iterable[tuple[str, str]], test: PairTest
) -> pd.DataFrame:
    """`test` for each pair of conditions. `p_holm` allows for the number of pairs."""
    results = {pair: pair_result(data, measure, *pair, test) for pair in pairs}
    table = results_table(results, "group", "against")
    return table.assign(p_holm=pg.multicomp(table["p"].fillna(1).to_numpy(float), method="holm")[1])


def normality(people: pd.DataFrame) -> dict[str, Result]:
    """A test of the scores of each group in which they vary."""
    spread = people.groupby("condition")["score"].nunique()
    return {
        f"normality of {name}": _shapiro_wilk(people, "score", name)
        for name in conditions(people)
        if spread[name] > 1
    }


def all_groups(data: pd.DataFrame, measure: str) -> tuple[str, str, str]:
    return ", ".join(conditions(data)), "any difference", sizes(data, measure, conditions(data))


def _shapiro_wilk(data: pd.DataFrame, measure: str, condition: str) -> Result:
    x = values_of(data, measure, condition)
    w, p = stats.shapiro(x)  # pingouin's `normality` passes over a group of three
    heading = (f"{condition} vs normal", "any difference", sizes(data, measure, [condition]))
    return Result("Shapiro-Wilk", *heading, "W", w, len(x) - 1, p, "1 - W", 1 - w)


def f_result(
    test: str, heading: tuple[str, str, str], f: float, between: float, within: float, p: float
) -> Result:
    eta = f * between / (f * between + within)
    return Result(test, *heading, f"F({between:g}, df)", f, within, p, "partial eta squared", eta)


def compared_sets(names: Sequence[str]) -> dict[str, Sequence[str]]:
    """The conditions of each factorial model."""
    return {"all groups": names} | ({"last two": names[-2:]} if len(names) > 2 else {})


def crossed_with_cost(data: pd.DataFrame) -> bool:
    """Whether every condition has at least two people at each of several costs."""
    if "click_cost" not in data or data["click_cost"].nunique() < 2:
        return False
    people = data.groupby(["condition", "click_cost"])["participant"].nunique()
    return bool(
        data["click_cost"].notna().all() and (people.unstack(fill_value=0) >= 2).all(axis=None)
    )
