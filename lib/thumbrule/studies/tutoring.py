"""The analysis of one task of a tutor experiment, for any trial table with separate groups.

Where a test could count each trial as a person, a table has both units: `trials` and `people`.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import pandas as pd
import pingouin as pg
from scipy import stats

from thumbrule.studies import flight, inference
from thumbrule.studies.exclusions import idle_share, inattentive
from thumbrule.studies.inference import omnibus_table, pairs_table, results_table
from thumbrule.studies.measures import far_sightedness
from thumbrule.studies.sample import Sample, conditions, describe, person_means

MEASURES = ("score", "expected_score", "agreement", "fsq", "key_clicks", "all_key_nodes", "seconds")
SMALLEST_GROUP = 3  # Shapiro-Wilk needs three values


@dataclass(frozen=True)
class Analysis:
    """One task's analysed sample, each person's means, and the tables that the data allow."""

    sample: Sample
    people: pd.DataFrame
    tables: dict[str, pd.DataFrame]

    @classmethod
    def of(cls, sample: Sample) -> Analysis:
        """The sample with every measure that its columns allow, and no tables yet."""
        measured = replace(sample, trials=with_measures(sample.trials))
        return cls(measured, per_person(measured.trials), {}).with_tables({})

    @property
    def trials(self) -> pd.DataFrame:
        return self.sample.trials

    @property
    def conditions(self) -> list[str]:
        return conditions(self.people)

    @property
    def simulated(self) -> bool:
        return "simulated" in self.trials and bool(self.trials["simulated"].any())

    @property
    def outcomes(self) -> list[str]:
        """The measures of performance that the data allow."""
        return [name for name in ("score", "expected_score", "quotient") if name in self.people]

    @property
    def profile(self) -> list[str]:
        """The measures of strategy that the data allow, and the score."""
        return [name for name in ("fsq", "agreement", "score") if name in self.people]

    @property
    def measures(self) -> list[str]:
        return list(self.people.columns.intersection([*MEASURES, "quotient"]))

    @property
    def testable_measures(self) -> list[str]:
        """The measures on which all the conditions can be compared."""
        present = [name for name in MEASURES if name in self.people]
        return [name for name in present if testable(self.people, name) == self.conditions]

    @property
    def testable_scores(self) -> list[str]:
        return [name for name in self.testable_measures if name in ("score", "expected_score")]

    def large_groups(self) -> Analysis:
        """Only the conditions that are large enough to test. It has nobody if there are none."""
        small = ~self.sample.people["condition"].isin(testable(self.people))
        sample = self.sample.without_people(small, "in a group that can't be tested")
        return Analysis(
            sample, self.people[self.people["participant"].isin(sample.people.index)], {}
        )

    def with_tables(self, tables: Mapping[str, pd.DataFrame]) -> Analysis:
        """Add tables. Those about simulated people say so in every row."""
        stamp = {"simulated": True} if self.simulated else {}
        stamped = {name: table.assign(**stamp) for name, table in tables.items()}
        return Analysis(self.sample, self.people.assign(**stamp), self.tables | stamped)


def analyse(sample: Sample, exclude_idle: bool = True) -> Analysis:
    """Exclusions, group summaries and tests of one task."""
    with_idle = kept = _test_trials(sample)
    if exclude_idle and "clicks" in kept.trials:
        idle = idle_share(kept.trials) > 0.5
        kept = kept.without_people(idle, "no click on more than half of the trials")
    analysis = Analysis.of(kept)
    tables = {"sample": kept.ledger()}
    if len(analysis.people):
        tables["groups"] = describe(analysis.people, analysis.measures)
    if "quotient" in analysis.people and len(kept.people) < len(with_idle.people):
        everyone = Analysis.of(with_idle).people
        if "quotient" in everyone:
            tables["quotients_with_idle"] = describe(everyone, ["quotient"])
    if testable(analysis.people):
        tables |= _tests(analysis.large_groups())
    return analysis.with_tables(tables)


def _test_trials(sample: Sample) -> Sample:
    sample = sample.excluding({"said that they did not attend or try": inattentive(sample.trials)})
    if "block" in sample.trials:
        sample = sample.without_trials(sample.trials["block"] != "test", "not a test trial")
    return sample.without_absentees("no test trial")


def with_measures(trials: pd.DataFrame) -> pd.DataFrame:
    """Add what the clicks on the key nodes show, where the table has both."""
    if _is_bare_flight(trials):
        derived = pd.DataFrame(map(flight.columns_from_values, trials["values"]), trials.index)
        trials = trials.join(derived.drop(columns=trials.columns, errors="ignore"))
    if not {"clicks", "key_nodes"} <= set(trials):
        return trials
    known = trials.dropna(subset="key_nodes")
    measures = [
        (len(set(key) & set(clicks)), set(key) <= set(clicks), far_sightedness(clicks, key))
        for clicks, key in zip(known["clicks"], known["key_nodes"])
    ]
    return trials.join(
        pd.DataFrame(measures, known.index, ["key_clicks", "all_key_nodes", "fsq"], float)
    )


def _is_bare_flight(trials: pd.DataFrame) -> bool:
    if "values" not in trials or set(trials["task"]) != {"flight"}:
        return False
    return all(isinstance(v, dict) and v.keys() == flight.NODES for v in trials["values"])


def per_person(trials: pd.DataFrame) -> pd.DataFrame:
    """Each person's mean of every measure that the trials have, and their quotient."""
    people = person_means(
        trials, trials.columns.intersection([*MEASURES, "benchmark", "click_cost"])
    )
    # A share of a benchmark that is not positive would mean nothing.
    if "benchmark" in people and (people["benchmark"] > 0).all():
        people["quotient"] = 100 * people["score"] / people["benchmark"]
    return people


def testable(people: pd.DataFrame, measure: str = "score") -> list[str]:
    """The conditions that are large enough to be compared, or none if nothing can be."""
    counts = people.groupby("condition")[measure].count()
    names = [name for name in conditions(people) if counts[name] >= SMALLEST_GROUP]
    varies = people[people["condition"].isin(names)].groupby("condition")[measure].nunique() > 1
    return names if len(names) > 1 and varies.any() else []


def _tests(analysis: Analysis) -> dict[str, pd.DataFrame]:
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
    anova = pg.anova(people, dv="score", between="condition")
    kruskal = pg.kruskal(people, dv="score", between="condition")
    tables = {"omnibus": omnibus_table(people, anova, kruskal)}
    tables |= {name: pd.concat(parts, names=["measure"]) for name, parts in by_measure.items()}
    if len(clicks := click_tests(analysis)):
        tables["clicks"] = clicks
    return tables


def pairs_with_spread(people: pd.DataFrame, measure: str) -> list[tuple[str, str]]:
    """Each condition against each earlier one, unless neither varies: a t test needs spread."""
    varies = people.groupby("condition")[measure].nunique() > 1
    return [(b, a) for a, b in combinations(conditions(people), 2) if varies[a] or varies[b]]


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
    models = {"all groups": analysis.conditions}
    if len(analysis.conditions) > 2:
        models["last two"] = analysis.conditions[-2:]
    tests = {
        (unit, model, term): result
        for unit, data in (("people", analysis.people), ("trials", analysis.trials))
        for model, compared in models.items()
        for term, result in inference.two_way_anova(data, measure, compared).items()
    }
    return results_table(tests, "unit", "model", "term")


def click_tests(analysis: Analysis) -> pd.DataFrame:
    """Do the groups open every key node as often? Does the robust tutor's group open more?"""
    people, trials, measures = analysis.people, analysis.trials, analysis.testable_measures
    tests = {}
    if "all_key_nodes" in measures:
        kruskal = pg.kruskal(people, dv="all_key_nodes", between="condition")
        tests["all_key_nodes", "people"] = inference.kruskal_result(
            people, "all_key_nodes", kruskal
        )
        tests["all_key_nodes", "trials"] = inference.chi_square(trials, "all_key_nodes")
    if "key_clicks" in measures and {"non_robust", "robust"} <= set(analysis.conditions):
        for unit, data in (("people", people), ("trials", trials)):
            test = inference.pair_result(data, "key_clicks", "non_robust", "robust", _is_lower)
            tests["key_clicks", unit] = test
    return results_table(tests, "measure", "unit")


def _is_lower(x: pd.Series, y: pd.Series) -> pd.DataFrame:
    """A one-sided U test. `pingouin.mwu` would hold every pair of trials in memory."""
    u, p = stats.mannwhitneyu(x, y, alternative="less", method="asymptotic")
    return pd.DataFrame([{"U_val": u, "p_val": p, "alternative": "less"}])
