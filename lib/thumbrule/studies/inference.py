"""The tests, each with its n, its sidedness, whose statistic it gives and an effect size.

Each takes a table with the columns `participant`, `condition` and the measure. A table with a row
per person gives a test on people; one with a row per trial gives the papers' tests on trials.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pingouin
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from thumbrule.studies.sample import conditions

Alternative = Literal["less", "greater", "two-sided"]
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


def _groups(data: pd.DataFrame, measure: str, names: Sequence[str]) -> list[np.ndarray]:
    """Each condition's values. Sorted, so that the order of rows cannot change a last digit."""
    values, condition = data[measure].to_numpy(float), data["condition"].to_numpy()
    return [np.sort(values[(condition == name) & ~np.isnan(values)]) for name in names]


def sizes(data: pd.DataFrame, measure: str, names: Sequence[str]) -> str:
    """Such as "54 + 55 people", with the number of rows that lack the measure."""
    data = data[data["condition"].isin(names)]
    unit = "people" if data["participant"].is_unique else "trials"
    counts = " + ".join(str(len(group)) for group in _groups(data, measure, names))
    missing = int(data[measure].isna().sum())
    return f"{counts} {unit}" + (f" ({missing} more lack the measure)" if missing else "")


def _pair(
    data: pd.DataFrame, measure: str, first: str, second: str, alternative: Alternative
) -> tuple[str, str, str]:
    sides = "two-sided" if alternative == "two-sided" else "one-sided"
    return f"{first} {_SIGNS[alternative]} {second}", sides, sizes(data, measure, [first, second])


def _omnibus(data: pd.DataFrame, measure: str) -> tuple[str, str, str]:
    return ", ".join(conditions(data)), "any difference", sizes(data, measure, conditions(data))


def mann_whitney(
    data: pd.DataFrame, measure: str, first: str, second: str, alternative: Alternative
) -> Result:
    """The first group's U. A is the chance that a value of the second beats one of the first."""
    x, y = _groups(data, measure, [first, second])
    u, p = stats.mannwhitneyu(x, y, alternative=alternative, method="asymptotic")
    heading = _pair(data, measure, first, second, alternative)
    a = 1 - u / (len(x) * len(y))
    return Result("Mann-Whitney", *heading, f"U of {first}", u, np.nan, p, f"A of {second}", a)


def t_test(
    data: pd.DataFrame, measure: str, first: str, second: str, alternative: Alternative
) -> Result:
    """Student's t and Cohen's d, both with the pooled SD and signed as first minus second."""
    x, y = _groups(data, measure, [first, second])
    test = stats.ttest_ind(x, y, alternative=alternative)
    d = pingouin.compute_effsize(x, y, eftype="cohen")
    heading = _pair(data, measure, first, second, alternative)
    statistic = f"t of {first} - {second}"
    return Result("t test", *heading, statistic, test.statistic, test.df, test.pvalue, "d", d)


def wilcoxon(data: pd.DataFrame, measure: str, first: str, second: str) -> Result:
    """The signed-rank test on those who have a row in both conditions."""
    wide = data.pivot(index="participant", columns="condition", values=measure)
    pairs = wide[[first, second]].dropna()
    gains = (pairs[second] - pairs[first]).round(10)
    test = pingouin.wilcoxon(gains).iloc[0]
    n = f"{len(pairs)} people ({len(wide) - len(pairs)} more lack one of the two)"
    heading = ("Wilcoxon", f"{first} vs {second}", "two-sided", n, "smaller rank sum W")
    return Result(*heading, test["W_val"], np.nan, test["p_val"], f"r of {second}", test["RBC"])


def correlation(data: pd.DataFrame, first: str, second: str) -> Result:
    pairs = data[[first, second]].dropna()
    r, p = stats.pearsonr(pairs[first], pairs[second])
    heading = ("Pearson", f"{first} with {second}", "two-sided", f"{len(pairs)} people")
    return Result(*heading, "r", r, len(pairs) - 2, p, "r", r)


def shapiro_wilk(data: pd.DataFrame, measure: str, condition: str) -> Result:
    (x,) = _groups(data, measure, [condition])
    w, p = stats.shapiro(x)
    heading = (f"{condition} vs normal", "any difference", sizes(data, measure, [condition]))
    return Result("Shapiro-Wilk", *heading, "W", w, len(x) - 1, p, "1 - W", 1 - w)


def anova(data: pd.DataFrame, measure: str) -> Result:
    """One-way ANOVA. `df` is that of the residuals."""
    groups = _groups(data, measure, conditions(data))
    f, p = stats.f_oneway(*groups)
    between, within = len(groups) - 1, sum(map(len, groups)) - len(groups)
    return _f_result("one-way ANOVA", _omnibus(data, measure), f, between, within, p)


def _f_result(
    test: str, heading: tuple[str, str, str], f: float, between: float, within: float, p: float
) -> Result:
    eta = f * between / (f * between + within)
    return Result(test, *heading, f"F({between:g}, df)", f, within, p, "partial eta squared", eta)


def kruskal_wallis(data: pd.DataFrame, measure: str) -> Result:
    groups = _groups(data, measure, conditions(data))
    h, p = stats.kruskal(*groups)
    size = h / (sum(map(len, groups)) - 1)
    heading = _omnibus(data, measure)
    return Result("Kruskal-Wallis", *heading, "H", h, len(groups) - 1, p, "epsilon squared", size)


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
