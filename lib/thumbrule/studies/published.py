"""The tests of Mehta et al., for comparing a study with theirs. They assume equal spreads.

Where a test could count each trial as a person, a table has both units: `trials` and `people`.
"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

import pandas as pd
import pingouin as pg
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from thumbrule.studies import inference
from thumbrule.studies.inference import Result, pairs_table, results_table
from thumbrule.studies.mixed import trial_model
from thumbrule.studies.tutoring import Analysis, pairs_with_spread


def tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    people, scores = analysis.people, analysis.testable_scores
    u_test = partial(pg.mwu, method="asymptotic")
    by_measure = {
        "contrasts": {measure: _contrasts(people, measure) for measure in scores},
        "rank_tests": {
            measure: pairs_table(people, measure, combinations(analysis.conditions, 2), u_test)
            for measure in analysis.testable_measures
        },
        "models": {measure: anova_models(analysis, measure) for measure in scores},
    }
    tests = {name: pd.concat(parts, names=["measure"]) for name, parts in by_measure.items()}
    return {"omnibus": _omnibus(people), **tests, "clicks": click_tests(analysis)}


def learning(analysis: Analysis) -> pd.DataFrame:
    from_zero = analysis.trials["trial"] - analysis.trials["trial"].min()
    return trial_model(analysis.trials.assign(trial=from_zero), "score", analysis.conditions)


def _omnibus(people: pd.DataFrame) -> pd.DataFrame:
    anova = pg.anova(people, dv="score", between="condition").iloc[0][inference.ANOVA_COLUMNS]
    kruskal = pg.kruskal(people, dv="score", between="condition")
    tests = {
        "anova": inference.f_result("one-way ANOVA", inference.all_groups(people, "score"), *anova),
        "ranks": kruskal_result(people, "score", kruskal),
    }
    return results_table(inference.normality(people) | tests, "question")


def kruskal_result(data: pd.DataFrame, measure: str, kruskal: pd.DataFrame) -> Result:
    """pingouin's `kruskal` of the measure, with its effect size."""
    h, df, p = kruskal.iloc[0][["H", "ddof1", "p_unc"]]
    size = h / (data[measure].count() - 1)
    return Result(
        "Kruskal-Wallis",
        *inference.all_groups(data, measure),
        "H",
        h,
        df,
        p,
        "epsilon squared",
        size,
    )


def chi_square(data: pd.DataFrame, measure: str) -> Result:
    """Whether a yes-or-no measure depends on the condition."""
    counts = pd.crosstab(data["condition"], data[measure])
    test = stats.chi2_contingency(counts, correction=False)
    v = stats.contingency.association(counts.to_numpy())
    heading = ("chi-square", *inference.all_groups(data, measure), "chi-square")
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
    if inference.crossed_with_cost(data):
        design["cost"] = pd.Categorical(data["click_cost"])
        terms |= {f"{term}:cost": f"{name} x cost" for term, name in terms.items()}
        terms["cost"] = "cost"
    table = anova_lm(ols(f"y ~ {' + '.join(terms)}", design).fit(), typ=2)
    table.index = [":".join(sorted(term.split(":"), reverse=True)) for term in table.index]
    within, n = table.loc["Residual", "df"], inference.sizes(data, measure, names)
    results = {}
    for term, name in terms.items():
        f, between, p = table.loc[term, ["F", "df", "PR(>F)"]]
        heading = (name if term == "cost" else f"{name} vs {names[0]}", "any difference", n)
        results[name] = inference.f_result("type II ANOVA", heading, f, between, within, p)
    return results


def _contrasts(people: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Mehta et al. halve each p whatever the sign, and their d uses population variances."""
    pairs = pairs_with_spread(people, measure)
    table = pairs_table(people, measure, pairs, partial(pg.ttest, correction=False))
    groups = people.groupby("condition")[measure]
    mean, variance = groups.mean(), groups.var(ddof=0)
    d = [abs(mean[a] - mean[b]) / ((variance[a] + variance[b]) / 2) ** 0.5 for a, b in pairs]
    return table.assign(p_as_published=table["p"] / 2, d_as_published=d)


def anova_models(analysis: Analysis, measure: str) -> pd.DataFrame:
    """Each group against the first, then the last two alone, crossed with click cost."""
    tests = {
        (unit, model, term): result
        for unit, data in (("people", analysis.people), ("trials", analysis.trials))
        for model, compared in inference.compared_sets(analysis.conditions).items()
        for term, result in two_way_anova(data, measure, compared).items()
    }
    return results_table(tests, "unit", "model", "term")


def click_tests(analysis: Analysis) -> pd.DataFrame:
    """Do the groups open every key node as often? Does the robust tutor's group open more?"""
    people, trials, measures = analysis.people, analysis.trials, analysis.testable_measures
    tests = {}
    if "all_key_nodes" in measures:
        kruskal = pg.kruskal(people, dv="all_key_nodes", between="condition")
        tests["all_key_nodes", "people"] = kruskal_result(people, "all_key_nodes", kruskal)
        tests["all_key_nodes", "trials"] = chi_square(trials, "all_key_nodes")
    if "key_clicks" in measures and {"non_robust", "robust"} <= set(analysis.conditions):
        for unit, data in (("people", people), ("trials", trials)):
            test = inference.pair_result(data, "key_clicks", "non_robust", "robust", _is_lower)
            tests["key_clicks", unit] = test
    return results_table(tests, "measure", "unit")


def _is_lower(x: pd.Series, y: pd.Series) -> pd.DataFrame:
    """A one-sided U test. `pingouin.mwu` would hold every pair of trials in memory."""
    u, p = stats.mannwhitneyu(x, y, alternative="less", method="asymptotic")
    return pd.DataFrame([{"U_val": u, "p_val": p, "alternative": "less"}])
