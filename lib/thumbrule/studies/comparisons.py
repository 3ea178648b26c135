"""The default tests: each person counts once, and groups may differ in size and spread."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
import pingouin as pg
from scipy import linalg, stats

from thumbrule.studies import inference
from thumbrule.studies.inference import CannotFit, PairTest, Result, pairs_table, results_table
from thumbrule.studies.tutoring import SMALLEST_GROUP, Analysis, pairs_with_spread
from thumbrule.studies.unequal import brunner_munzel, welch_james

BETTER_IF_LOWER = ("regret", "seconds")


class PairTests(NamedTuple):
    """Each test takes two groups and an `alternative`. One-sided, later conditions do better."""

    means: Callable[..., pd.DataFrame]
    ranks: Callable[..., pd.DataFrame]
    one_sided: bool = False

    def of_means(self, measure: str) -> PairTest:
        """A later condition against an earlier one."""
        return self._sided(self.means, "less" if measure in BETTER_IF_LOWER else "greater")

    def of_ranks(self, measure: str) -> PairTest:
        """An earlier condition against a later one."""
        return self._sided(self.ranks, "greater" if measure in BETTER_IF_LOWER else "less")

    def _sided(self, test: Callable[..., pd.DataFrame], side: str) -> PairTest:
        return partial(test, alternative=side if self.one_sided else "two-sided")


TWO_SIDED = PairTests(partial(pg.ttest, correction=True), brunner_munzel)


def contrasts(analysis: Analysis, tests: PairTests) -> pd.DataFrame:
    people = analysis.people
    parts = {
        measure: pairs_table(
            people, measure, pairs_with_spread(people, measure), tests.of_means(measure)
        )
        for measure in analysis.testable_outcomes
    }
    return pd.concat(parts, names=["measure"])


def rank_tests(analysis: Analysis, tests: PairTests) -> pd.DataFrame:
    pairs = list(combinations(analysis.conditions, 2))
    parts = {
        measure: pairs_table(analysis.people, measure, pairs, tests.of_ranks(measure))
        for measure in analysis.testable_measures
    }
    return pd.concat(parts, names=["measure"])


def any_pair(pairs: pd.DataFrame, people: pd.DataFrame, measure: str) -> Result:
    """Whether any two groups differ in rank. Kruskal-Wallis would need them equally spread."""
    row = pairs.loc[[measure]].sort_values("p", kind="stable").iloc[0]
    compares, _, n = inference.all_groups(people, measure)
    test = f"{row['test']}, clearest pair"
    return Result(*row[list(Result._fields)])._replace(
        test=test, compares=compares, n=n, p=row["p_holm"]
    )


def omnibus(analysis: Analysis, ranks: pd.DataFrame) -> pd.DataFrame:
    """Each group's normality of scores, and whether the groups' scores differ at all."""
    people = analysis.people
    tests = inference.normality(people)
    if len(tests) == len(analysis.conditions):  # Welch weighs each group by its spread
        anova = pg.welch_anova(people, dv="score", between="condition").iloc[0]
        heading = inference.all_groups(people, "score")
        result = inference.f_result("Welch's ANOVA", heading, *anova[inference.ANOVA_COLUMNS])
        tests["anova"] = result._replace(effect_size=anova["np2"])
    tests["ranks"] = any_pair(ranks, people, "score")
    return results_table(tests, "question")


def clicks(analysis: Analysis, ranks: pd.DataFrame) -> pd.DataFrame:
    """Do the groups open every key node as often? Do the two tutors' groups open as many?"""
    tests, measures = {}, analysis.testable_measures
    if "all_key_nodes" in measures:
        tests["all_key_nodes", "people"] = any_pair(ranks, analysis.people, "all_key_nodes")
    for (measure, *pair), row in ranks.iterrows():
        if measure == "key_clicks" and set(pair) == {"non_robust", "robust"}:
            tests["key_clicks", "people"] = Result(*row[list(Result._fields)])
    return results_table(tests, "measure", "unit")


def models(analysis: Analysis) -> pd.DataFrame:
    """Each group against the first, then the last two alone, crossed with click cost."""
    tests = {
        (measure, "people", model, term): result
        for measure in analysis.testable_scores
        for model, names in inference.compared_sets(analysis.conditions).items()
        for term, result in _factorial(analysis.people, measure, names)
    }
    return results_table(tests, "measure", "unit", "model", "term")


def _factorial(
    people: pd.DataFrame, measure: str, names: Sequence[str]
) -> Iterator[tuple[str, Result]]:
    people = people[people["condition"].isin(names)].dropna(subset=measure)
    cost = people["click_cost"] if inference.crossed_with_cost(people) else np.zeros(len(people))
    groups = people.groupby([pd.Categorical(people["condition"], names), cost], observed=True)
    cells = groups[measure].agg(["mean", "var", "count"])
    costs, each = len(cells) // len(names), np.eye(len(names))
    over_costs, between_costs = np.ones((1, costs)), linalg.helmert(costs)
    terms = {}
    for number, name in enumerate(names[1:], start=1):
        terms[name] = np.kron(each[number] - each[0], over_costs)
        terms[f"{name} x cost"] = np.kron(each[number] - each[0], between_costs)
    terms["cost"] = np.kron(np.ones(len(names)), between_costs)
    for term, rows in terms.items():
        if len(rows) and np.linalg.matrix_rank(rows * cells["var"].to_numpy()) == len(rows):
            compares = term if term == "cost" else f"{term} vs {names[0]}"
            heading = compares, "any difference", inference.sizes(people, measure, names)
            result = inference.f_result("Welch-James ANOVA", heading, *welch_james(cells, rows))
            yield term, result._replace(effect_size=_partial_eta_squared(cells, rows))


def _partial_eta_squared(cells: pd.DataFrame, contrasts: np.ndarray) -> float:
    """From the sums of squares, since Welch's degrees of freedom would inflate it."""
    leads, sizes = contrasts @ cells["mean"].to_numpy(), cells["count"].to_numpy()
    explained = leads @ np.linalg.solve(contrasts / sizes @ contrasts.T, leads)
    return float(explained / (explained + cells["var"] @ (sizes - 1)))


def learning(analysis: Analysis) -> pd.DataFrame:
    """A line through each person's scores, and t tests of the lines' starts and slopes.

    Unlike a random intercept, this lets people learn at their own rates, and groups be as noisy
    as they are. With complete data its estimates are the mixed model's.
    """
    lines, (first, *others) = _lines(analysis.trials), analysis.conditions
    for name in analysis.conditions:
        own = lines[lines["condition"] == name]
        if len(own) < SMALLEST_GROUP:
            raise CannotFit(f"fewer than three people in '{name}' have several trials")
        if own["slope"].nunique() < 2 or own["start"].nunique() < 2:
            raise CannotFit(
                f"everyone in '{name}' starts or changes alike, as at a ceiling or without noise"
            )
    slopes = inference.values_of(lines, "slope", first)
    test = stats.ttest_1samp(slopes, 0)
    heading = "one-sample t test", "trial", "two-sided", inference.sizes(lines, "slope", [first])
    results = {
        "trial": Result(*heading, "t", test.statistic, test.df, test.pvalue, "beta", slopes.mean())
    }
    means = lines.groupby("condition")[["start", "slope"]].mean()
    for name in others:
        for term, part in (f"{name} vs {first}", "start"), (f"trial x {name}", "slope"):
            result = inference.pair_result(lines, part, name, first, TWO_SIDED.means)
            beta = means.loc[name, part] - means.loc[first, part]
            results[term] = result._replace(compares=term, effect="beta", effect_size=beta)
    return results_table(results, "term")


def _lines(trials: pd.DataFrame) -> pd.DataFrame:
    """Each person's least-squares line: its height at the study's first trial, and its slope."""
    first, lines = trials["trial"].min(), []
    for (person, condition), rows in trials.groupby(["participant", "condition"]):
        if len(rows) > 1:
            slope, start = np.polyfit(rows["trial"] - first, rows["score"], 1).round(10)
            lines.append((person, condition, start, slope))
    return pd.DataFrame(lines, columns=["participant", "condition", "start", "slope"])
