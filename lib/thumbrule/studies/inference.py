"""One layout for the tests of a study of one's own: n, sidedness, whose statistic, effect size.

pingouin, SciPy and statsmodels compute; this module only says what was compared. Its tables have
the columns `participant`, `condition` and the measure, and a row per person or per trial.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multitest import multipletests

from thumbrule.studies.sample import conditions

# `pingouin.ttest` or `pingouin.mwu`, with its options already chosen.
PairTest = Callable[[pd.Series, pd.Series], pd.DataFrame]
_SIGNS = {"less": "<", "greater": ">", "two-sided": "vs"}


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
    t, df, p = row["T"], row["dof"], row["p_val"]
    d = np.copysign(row["cohen_d"], t)
    return Result("t test", *heading, f"t of {first} - {second}", t, df, p, "d", d)


def pairs_table(
    data: pd.DataFrame, measure: str, pairs: Iterable[tuple[str, str]], test: PairTest
) -> pd.DataFrame:
    """`test` for each pair of conditions. `p_holm` allows for the number of pairs."""
    results = {pair: pair_result(data, measure, *pair, test) for pair in pairs}
    table = results_table(results, "group", "against")
    return table.assign(p_holm=multipletests(table["p"].fillna(1), method="holm")[1])


def omnibus_table(people: pd.DataFrame, anova: pd.DataFrame, kruskal: pd.DataFrame) -> pd.DataFrame:
    """Each group's normality of scores, then pingouin's `anova` and `kruskal` of them."""
    spread = people.groupby("condition")["score"].nunique()
    tests = {
        f"normality of {name}": _shapiro_wilk(people, "score", name)
        for name in conditions(people)
        if spread[name] > 1
    }
    f, between, within, p = anova.iloc[0][["F", "ddof1", "ddof2", "p_unc"]]
    tests["anova"] = _f_result("one-way ANOVA", _omnibus(people, "score"), f, between, within, p)
    tests["ranks"] = kruskal_result(people, "score", kruskal)
    return results_table(tests, "question")


def _omnibus(data: pd.DataFrame, measure: str) -> tuple[str, str, str]:
    return ", ".join(conditions(data)), "any difference", sizes(data, measure, conditions(data))


def _shapiro_wilk(data: pd.DataFrame, measure: str, condition: str) -> Result:
    x = values_of(data, measure, condition)
    w, p = stats.shapiro(x)  # pingouin's `normality` passes over a group of three
    heading = (f"{condition} vs normal", "any difference", sizes(data, measure, [condition]))
    return Result("Shapiro-Wilk", *heading, "W", w, len(x) - 1, p, "1 - W", 1 - w)


def _f_result(
    test: str, heading: tuple[str, str, str], f: float, between: float, within: float, p: float
) -> Result:
    eta = f * between / (f * between + within)
    return Result(test, *heading, f"F({between:g}, df)", f, within, p, "partial eta squared", eta)


def kruskal_result(data: pd.DataFrame, measure: str, kruskal: pd.DataFrame) -> Result:
    """pingouin's `kruskal` of the measure, with its effect size."""
    h, df, p = kruskal.iloc[0][["H", "ddof1", "p_unc"]]
    size = h / (data[measure].count() - 1)
    return Result(
        "Kruskal-Wallis", *_omnibus(data, measure), "H", h, df, p, "epsilon squared", size
    )


def chi_square(data: pd.DataFrame, measure: str) -> Result:
    """Whether a yes-or-no measure depends on the condition."""
    counts = pd.crosstab(data["condition"], data[measure])
    test = stats.chi2_contingency(counts, correction=False)
    v = stats.contingency.association(counts.to_numpy())
    heading = ("chi-square", *_omnibus(data, measure), "chi-square")
    return Result(*heading, test.statistic, test.dof, test.pvalue, "Cramer's V", v)


def two_way_anova(data: pd.DataFrame, measure: str, names: Sequence[str]) -> dict[str, Result]:
    """Type II tests of a 0/1 term for each condition against the first, crossed with click cost.

    The cost is left out unless every condition has at least two people at each of several costs.
    """
    data = data[data["condition"].isin(names)]
    # The formula sees only names made here, never the user's.
    terms = {f"g{number}": name for number, name in enumerate(names[1:])}
    design = pd.DataFrame({term: data["condition"] == name for term, name in terms.items()})
    design = design.astype(float).assign(y=data[measure])
    if _crossed_with_cost(data):
        design["cost"] = pd.Categorical(data["click_cost"])
        terms |= {f"{term}:cost": f"{name} x cost" for term, name in terms.items()}
        terms["cost"] = "cost"
    table = anova_lm(ols(f"y ~ {' + '.join(terms)}", design).fit(), typ=2)
    table.index = [":".join(sorted(term.split(":"), reverse=True)) for term in table.index]
    within, n = table.loc["Residual", "df"], sizes(data, measure, names)
    results = {}
    for term, name in terms.items():
        f, between, p = table.loc[term, ["F", "df", "PR(>F)"]]
        heading = (name if term == "cost" else f"{name} vs {names[0]}", "any difference", n)
        results[name] = _f_result("type II ANOVA", heading, f, between, within, p)
    return results


def _crossed_with_cost(data: pd.DataFrame) -> bool:
    if "click_cost" not in data or data["click_cost"].nunique() < 2:
        return False
    people = data.groupby(["condition", "click_cost"])["participant"].nunique()
    return bool(
        data["click_cost"].notna().all() and (people.unstack(fill_value=0) >= 2).all(axis=None)
    )
